// Programs whose heaps and collections are known. Each argument runs one, in order.
package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public final class Cases {
    static final class Leak { final byte[] body = new byte[1000]; }
    static final class Holder { final byte[] body = new byte[100_000]; }
    static final class Memo { final byte[] load = new byte[20_000_000]; }
    static final class Chunk { long a, b, c, d, e, f, g, h; Chunk next; }
    static final class Node { Node next; long a, b; }
    static final class Quote { long price; }

    static final List<Object> kept = new ArrayList<>();
    static final ClassValue<Memo> memos = new ClassValue<>() {
        protected Memo computeValue(Class<?> type) { return new Memo(); }
    };
    static Chunk head;
    static volatile Object sink;

    // Leaks at a constant rate, among twenty times as much garbage.
    static void steady() {
        for (int i = 0; i < 30_000; i++) {
            kept.add(new Leak());
            for (int j = 0; j < 20; j++)
                sink = new long[123];
        }
        sink = null;
    }

    // JDK 17's sampler favours the small objects between the large ones.
    static void skewed() {
        for (int i = 0; i < 400; i++)
            kept.add(new Holder());
    }

    // Only the fields of Class objects hold these.
    static void perClass() {
        memos.get(String.class);
        memos.get(Cases.class);
        memos.get(int.class);
    }

    // In a heap of 96 MiB, a concurrent collector cannot keep up with this.
    static void stall() {
        Node[] nodes = new Node[1_000_000];
        for (int i = 0; i < nodes.length; i++)
            nodes[i] = new Node();
        Random dice = new Random(1);
        for (int i = 0; i < 1000; i++) {
            for (int j = 0; j < 200; j++)
                sink = new byte[2000];
            for (int j = 0; j < 100; j++)
                nodes[dice.nextInt(nodes.length)] = new Node();
        }
    }

    // The heap stays full to the end, so the JVM cannot even shut down.
    static void fillStatic() {
        for (;;) {
            Chunk chunk = new Chunk();
            chunk.next = head;
            head = chunk;
        }
    }

    // The error itself frees the heap.
    static void fillLocal() {
        for (List<Holder> holders = new ArrayList<>();;)
            holders.add(new Holder());
    }

    // There are many hooks because the JVM starts them in no particular order.
    static void service() throws Exception {
        for (int i = 0; i < 20_000; i++)
            kept.add(new Quote());
        for (int i = 0; i < 20; i++)
            Runtime.getRuntime().addShutdownHook(new Thread(kept::clear));
        if (Runtime.version().feature() >= 21) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            var unstarted = Class.forName("java.lang.Thread$Builder")
                .getMethod("unstarted", Runnable.class);
            for (int i = 0; i < 20; i++)
                Runtime.getRuntime().addShutdownHook(
                    (Thread) unstarted.invoke(builder, (Runnable) kept::clear));
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("stopped")));
    }

    static void startGarbageMakers() throws InterruptedException {
        for (int i = 0; i < 4; i++) {
            Thread thread = new Thread(() -> {
                for (;;)
                    sink = new Node();
            });
            thread.setDaemon(true);
            thread.start();
        }
        Thread.sleep(100);
    }

    static void waitForInput() throws Exception {
        System.out.println(ProcessHandle.current().pid());
        System.in.read();
    }

    public static void main(String[] words) throws Exception {
        for (String word : words) {
            switch (word) {
            case "steady" -> steady();
            case "skewed" -> skewed();
            case "per-class" -> perClass();
            case "stall" -> stall();
            case "fill-static" -> fillStatic();
            case "fill-local" -> fillLocal();
            case "service" -> service();
            case "busy" -> startGarbageMakers();
            case "longs" -> kept.add(new long[300_000_000]);
            case "more-longs" -> kept.add(new long[540_000_000]);
            case "references" -> kept.add(new Quote[600_000_000]);
            case "collect" -> System.gc();
            case "wait" -> waitForInput();
            case "exit" -> System.exit(3);
            default -> throw new IllegalArgumentException(word);
            }
        }
    }
}
