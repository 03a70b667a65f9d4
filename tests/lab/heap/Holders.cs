// Known answers for live, diff and why.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Known;

sealed class Kept { public readonly byte[] Load = new byte[1000]; }
sealed class Dropped { }
sealed class Swapped { }
sealed class Key { }
sealed class Attached { }
sealed class Local { }
sealed class Owner { public Kept[] All; }
sealed class Link { public Link Next; }

static class Program
{
    const MethodImplOptions Apart = MethodImplOptions.NoInlining;
    static Owner owner;
    static Link list;
    static Key key;
    static object[] dropped, swapped;
    static WeakReference weak;
    static readonly ConditionalWeakTable<Key, Attached> table = new();

    [MethodImpl(Apart)]
    static Kept MakeKept() => new();

    [MethodImpl(Apart)]
    static object[] Many<T>(int count) where T : new()
    {
        var all = new object[count];
        for (int i = 0; i < count; i++)
            all[i] = new T();
        return all;
    }

    [MethodImpl(Apart)]
    static void First()
    {
        owner = new Owner { All = new Kept[3000] };
        for (int i = 0; i < owner.All.Length; i++)
            owner.All[i] = MakeKept();
        weak = new WeakReference(owner.All[0]);
        dropped = Many<Dropped>(70);
        swapped = Many<Swapped>(50);
        table.Add(key = new Key(), new Attached());
        table.Add(new Key(), new Attached());
        for (int i = 0; i < 20000; i++)
            list = new Link { Next = list };
        GCHandle.Alloc(new ushort[123], GCHandleType.Pinned);
    }

    [MethodImpl(Apart)]
    static void Second()
    {
        dropped = null;
        swapped = Many<Swapped>(50);
    }

    // The arguments are a command that asks heaplab for one.
    static void Census(string[] args) => Process.Start(args[0], args[1..]).WaitForExit();

    static void Main(string[] args)
    {
        var local = new Local();
        First();
        Census(args);
        Second();
        Census(args);
        GC.KeepAlive(local);
    }
}
