// Known answers for live, diff and why.
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

public class Holders {
    static final class Kept { final byte[] load = new byte[1000]; }
    static final class Dropped { }
    static final class Swapped { }
    static final class Soft { }
    static final class Beside { }
    static final class Local { }
    static final class Owner { Kept[] all; }
    static final class Link { Link next; }

    // The fields of interfaces come before a reference's own in JVMTI's numbering.
    interface Named { String FIRST = "a", SECOND = "b"; }
    interface Numbered extends Named { int THIRD = 3; }
    static final class Entry extends WeakReference<Kept> implements Numbered, Named {
        final Beside beside = new Beside();
        Entry(Kept kept) { super(kept); }
    }

    static Entry weak;
    static SoftReference<Soft> soft;
    static Owner owner;
    static Link list;
    static Object[] dropped = new Object[70], swapped = new Object[50];

    static Kept makeKept() { return new Kept(); }

    static void swap() {
        for (int i = 0; i < swapped.length; i++)
            swapped[i] = new Swapped();
    }

    static void first() {
        owner = new Owner();
        owner.all = new Kept[3000];
        for (int i = 0; i < owner.all.length; i++)
            owner.all[i] = makeKept();
        weak = new Entry(owner.all[0]);
        soft = new SoftReference<>(new Soft());
        for (int i = 0; i < dropped.length; i++)
            dropped[i] = new Dropped();
        swap();
        for (int i = 0; i < 20000; i++) {
            Link link = new Link();
            link.next = list;
            list = link;
        }
    }

    public static void main(String[] arguments) {
        Local local = new Local();
        first();
        Owner nearer = owner; // The static is shown all the same.
        System.gc();
        dropped = null;
        swap();
        System.gc();
        Reference.reachabilityFence(local);
        Reference.reachabilityFence(nearer);
    }
}
