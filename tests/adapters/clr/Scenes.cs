// The programs that the agent's tests profile. The first argument picks one.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Shop;

sealed class Order
{
    public Order Next;
    public long Number;
}

sealed class Receipt
{
    public long Number;
}

sealed class Ledger;

record struct Coin(long Value, long Year);

sealed class Größe;

sealed class Shelf<T>
{
    public sealed class Label;
    public sealed class Slot<U>;
}

// Every other one comes back to life, once.
sealed class Phoenix(bool rises)
{
    public static Phoenix Risen;
    public static int Finalized;

    ~Phoenix()
    {
        Interlocked.Increment(ref Finalized);
        if (rises)
            Risen = this;
    }
}

sealed class Listener : EventListener
{
    protected override void OnEventSourceCreated(EventSource source)
    {
        if (source.Name == "Microsoft-Windows-DotNETRuntime")
            EnableEvents(source, EventLevel.Informational, (EventKeywords)1);
    }
}

static class Scenes
{
    static Order orders;
    static object[] exhibits;
    static object sink; // an object that goes nowhere is never allocated

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void TakeOrders(int count)
    {
        for (int i = 0; i < count; i++) {
            orders = new Order { Next = orders, Number = i };
            for (int j = 0; j < 3; j++)
                sink = new Receipt { Number = j };
        }
        sink = null;
    }

    // Asks for background collections, and allocates while they would run.
    static void Keep(int count)
    {
        for (int round = 0; round < 4; round++) {
            TakeOrders(count / 4);
            GC.Collect(2, GCCollectionMode.Forced, blocking: false);
        }
        GC.Collect();
        Console.WriteLine($"background={GC.GetGCMemoryInfo(GCKind.Background).Index > 0}");
    }

    static unsafe void Names()
    {
        Type deep = typeof(Order);
        for (int i = 0; i < 100; i++)
            deep = typeof(List<>).MakeGenericType(deep);
        exhibits = [
            new Größe(), new Order[1], new Order[1, 1], new Order[1][,], new int*[1],
            new Shelf<int>(), new Shelf<Order[]>.Label(), new Shelf<string>.Slot<Shelf<byte>>(),
            new Dictionary<string, Order> { ["key"] = null }, (3, 4L),
            Activator.CreateInstance(deep),
        ];
    }

    // Unoptimised code boxes by a short cut that the runtime does not announce.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static object Mint(long value) => new Coin(value, 2000);

    // Runs of boxes: between other objects, up to a thread's end, and up to a collection.
    static void Boxes()
    {
        exhibits = new object[30_000];
        var thread = new Thread(() => {
            for (int i = 0; i < 10_000; i++)
                exhibits[i] = Mint(i);
        });
        thread.Start();
        thread.Join();
        for (int i = 10_000; i < exhibits.Length; i++) {
            if (i % 7 == 0)
                sink = i % 49 == 0 ? GC.AllocateArray<byte>(i, pinned: true) : new byte[i % 100];
            if (i % 5000 == 0)
                GC.Collect(0);
            exhibits[i] = Mint(i);
        }
    }

    // Starting a no-GC region suspends the program and then does not collect. One thread has just
    // made boxes, and another allocates next.
    static void Truce()
    {
        exhibits = new object[20];
        for (int i = 0; i < exhibits.Length; i++) {
            int turn = 0;
            var thread = new Thread(() => {
                Volatile.Write(ref turn, 1);
                while (Volatile.Read(ref turn) != 2)
                    Thread.Yield();
                TakeOrders(100);
            });
            thread.Start();
            while (Volatile.Read(ref turn) != 1)
                Thread.Yield();
            for (int j = 0; j < 1000; j++)
                exhibits[i] = Mint(j);
            GC.TryStartNoGCRegion(1 << 20, disallowFullBlockingGC: true);
            Volatile.Write(ref turn, 2);
            thread.Join();
            GC.EndNoGCRegion();
        }
    }

    // Pins that outlast collections, large and pinned heaps, finalizers and dependent handles.
    static void Stir(int seed, int steps)
    {
        var random = new Random(seed);
        var held = new object[2000];
        var pins = new GCHandle[32];
        var attached = new ConditionalWeakTable<object, Order>();
        for (int step = 0; step < steps; step++) {
            object made = random.Next(1000) switch {
                0 => new byte[85_000 + random.Next(100_000)],
                1 => new byte[84_970 + random.Next(12)],
                < 6 => GC.AllocateArray<byte>(random.Next(3000), pinned: true),
                < 16 => new Phoenix(step % 2 == 0),
                < 100 => Mint(step),
                < 300 => new string('x', random.Next(1, 60)),
                < 600 => new byte[random.Next(300)],
                _ => new Order { Next = held[random.Next(held.Length)] as Order },
            };
            sink = made;
            if (random.Next(8) == 0)
                held[random.Next(held.Length)] = made;
            if (random.Next(500) == 0)
                attached.Add(made, new Order());
            if (made is byte[] && random.Next(100) == 0) {
                ref GCHandle pin = ref pins[random.Next(pins.Length)];
                if (pin.IsAllocated)
                    pin.Free();
                pin = GCHandle.Alloc(made, GCHandleType.Pinned);
            }
            // Asked to compact without blocking, .NET 10 now and then hangs, with no profiler too.
            if (random.Next(20_000) == 0) {
                (int generation, int manner) = (random.Next(3), random.Next(4));
                GC.Collect(generation, GCCollectionMode.Forced, blocking: manner >= 2,
                           compacting: manner == 3);
            }
        }
        foreach (GCHandle pin in pins.Where(pin => pin.IsAllocated && soaking))
            pin.Free();
    }

    // Later waves of threads inherit the slots of earlier ones.
    static void Storm(int steps)
    {
        for (int wave = 0; wave < 3; wave++) {
            Thread[] threads = [.. Enumerable.Range(8 * wave, 8)
                                             .Select(seed => new Thread(() => Stir(seed, steps)))];
            Array.ForEach(threads, thread => thread.Start());
            Array.ForEach(threads, thread => thread.Join());
            GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Console.WriteLine($"server={GCSettings.IsServerGC}");
        Console.WriteLine($"segments={File.ReadAllText("/proc/self/maps").Contains("libclrgc.so")}");
        Console.WriteLine($"frozen={GC.GetGeneration("a literal") == int.MaxValue}");
        Console.WriteLine($"resurrected={Phoenix.Risen != null}");
    }

    static bool soaking; // so the program itself must not leak

    static void Soak(int seconds)
    {
        soaking = true;
        Console.SetOut(TextWriter.Null);
        for (long end = Environment.TickCount64 + 1000L * seconds; Environment.TickCount64 < end;)
            Storm(30_000);
    }

    static void Serve()
    {
        TakeOrders(1000);
        Console.WriteLine("ready");
        while (Console.ReadLine() != null)
            TakeOrders(1000);
    }

    // Other threads go on allocating and collecting while the runtime shuts down.
    static int LeaveBusy(bool abruptly)
    {
        exhibits = [.. Enumerable.Range(0, 1000).Select(_ => new Ledger())];
        for (int i = 0; i < 3; i++) {
            int seed = i;
            new Thread(() => Stir(seed, int.MaxValue)) { IsBackground = true }.Start();
        }
        while (GC.CollectionCount(0) < 3)
            Thread.Sleep(1);
        if (abruptly)
            Environment.Exit(7);
        return 7;
    }

    // The end of another EventPipe session looks to the agent like the end of its own.
    static void Listen()
    {
        using (new Listener())
            Keep(2000);
        Keep(2000);
    }

    static void Spawn()
    {
        TakeOrders(1000);
        Process.Start(Environment.ProcessPath, [typeof(Scenes).Assembly.Location, "keep", "40"])
               .WaitForExit();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference UsePlugin(string name)
    {
        TypeBuilder builder = AssemblyBuilder
            .DefineDynamicAssembly(new AssemblyName(name), AssemblyBuilderAccess.RunAndCollect)
            .DefineDynamicModule(name).DefineType(name, TypeAttributes.Public);
        ILGenerator code = builder
            .DefineMethod("Make", MethodAttributes.Public | MethodAttributes.Static, typeof(object), [])
            .GetILGenerator();
        code.Emit(OpCodes.Newobj, builder.DefineDefaultConstructor(MethodAttributes.Public));
        code.Emit(OpCodes.Ret);
        Type type = builder.CreateType();
        sink = type.GetMethod("Make").CreateDelegate<Func<object>>()();
        return new WeakReference(type, trackResurrection: true);
    }

    // Classes come and go, and the runtime gives their ids to later ones.
    static void Unload()
    {
        for (int i = 0; i < 8; i++) {
            WeakReference plugin = UsePlugin($"Plugin.Gone{i}");
            sink = null;
            for (int after = 0; after < 3; after += plugin.IsAlive ? 0 : 1) {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
        UsePlugin("Plugin.Last");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fail() => throw new InvalidOperationException();

    // Something for every callback of the surface.
    static void Tour()
    {
        try {
            Fail();
        } catch (InvalidOperationException) {
            TakeOrders(100);
        }
        GCHandle.Alloc(new short[1], GCHandleType.Pinned);
        exhibits = [GC.AllocateArray<short>(100, pinned: true), new short[50_000]];
        var thread = new Thread(() => new Phoenix(rises: false));
        thread.Start();
        thread.Join();
        var attached = new ConditionalWeakTable<object, Order> { { orders, new Order() } };
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        GC.WaitForPendingFinalizers();
        GC.KeepAlive(attached);
        sink = new byte[84_975];
        sink = new byte[84_976];
    }

    static int Main(string[] arguments)
    {
        switch (arguments[0]) {
        case "keep": Keep(int.Parse(arguments[1])); break;
        case "boxes": Boxes(); break;
        case "truce": Truce(); break;
        case "names": Names(); break;
        case "storm": Storm(int.Parse(arguments[1])); break;
        case "soak": Soak(int.Parse(arguments[1])); break;
        case "serve": Serve(); break;
        case "return-busy": return LeaveBusy(abruptly: false);
        case "exit-busy": return LeaveBusy(abruptly: true);
        case "listen": Listen(); break;
        case "spawn": Spawn(); break;
        case "unload": Unload(); break;
        case "tour": Tour(); break;
        default: throw new ArgumentException(arguments[0]);
        }
        return 0;
    }
}
