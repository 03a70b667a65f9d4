// Programs that behave as real services do. The first argument picks one.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

public sealed class Node { public Node Next; public long Value = 1; }
public sealed class Item { public object Tag; public int[] Data = new int[4]; }
public sealed class Mortal { ~Mortal() { } }
public sealed class Quote { public byte[] Body = new byte[1000]; }
public sealed class Early { public long Value = 1; }
public sealed class Late { public long Value = 1; }
public sealed class Baked { public long Value; }
public sealed class Boiled { public long Value; }
public sealed class Fried { public long Value; }
public sealed class Buried { public long Value; }
public record struct Coin(long Value, long Year);

public static class Services
{
    static volatile object sink;
    static List<object> kept = new();

    // Unoptimised code boxes by a short cut that .NET 10 does not announce.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static object Mint(long value) => new Coin(value, 2000);

    // A large live heap and much large garbage, so .NET runs many background collections.
    static void Background(int nodes, int rounds)
    {
        var table = new Node[nodes];
        var coins = new object[rounds];
        kept.AddRange([table, coins]);
        for (int i = 0; i < nodes; i++)
            table[i] = new Node();
        var dice = new Random(1);
        for (int i = 0; i < rounds; i++) {
            sink = new byte[200_000];
            for (int j = 0; j < 200; j++)
                sink = new byte[200];
            for (int j = 0; j < 20; j++)
                table[dice.Next(nodes)] = new Node();
            coins[i] = Mint(i);
        }
        GC.Collect();
        Console.WriteLine($"{GC.GetTotalAllocatedBytes(true)} " +
                          $"{GC.GetGCMemoryInfo(GCKind.Background).Index} " +
                          $"{GC.GetGCMemoryInfo(GCKind.FullBlocking).Index}");
    }

    static void Work(int thread, long end)
    {
        var items = new Item[200];
        for (int i = 1; Environment.TickCount64 < end; i++) {
            var item = items[i % 200] = new Item { Tag = "s" + i };
            if (i % 500 == 0) new Mortal();
            if (i % 3000 == 0) item.Tag = GC.AllocateArray<byte>(100, pinned: true);
            if (i % 5000 == 0) item.Tag = new byte[200_000];
            if (i % 9000 == 0) new Thread(() => new Item()) { IsBackground = true }.Start();
            if (i % 10000 == 0 && thread == 0) GC.Collect();
        }
    }

    // Enough threads that server GC changes its number of heaps.
    static void Busy()
    {
        long end = Environment.TickCount64 + 600;
        var threads = Enumerable.Range(0, 16).Select(n => new Thread(() => Work(n, end))).ToList();
        threads.ForEach(each => each.Start());
        threads.ForEach(each => each.Join());
    }

    // Like an ASP.NET host: a cache that leaks, and is disposed of when a signal says to stop.
    static void Host()
    {
        using var stop = new ManualResetEventSlim();
        void Stop(PosixSignalContext signal) { signal.Cancel = true; stop.Set(); }
        using var term = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Stop);
        using var interrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, Stop);
        for (int i = 0; i < 400_000; i++) {
            sink = new byte[500];
            if (i % 20 == 0)
                kept.Add(new Quote());
            if (i == 100_000 || i == 300_000)
                GC.Collect(0);
        }
        Console.WriteLine($"{GC.CollectionCount(0)}");
        stop.Wait();
        kept = null;
        GC.Collect();
    }

    // A collection inside a region would make EndNoGCRegion throw.
    static void Regions()
    {
        for (int i = 0; i < 2; i++) {
            GC.TryStartNoGCRegion(20_000_000);
            Thread.Sleep(300);
            GC.EndNoGCRegion();
        }
        for (int i = 0; i < 100; i++) kept.Add(new Early());
        GC.Collect();
        Console.WriteLine(GC.GetGCMemoryInfo().Index);
        for (int i = 0; i < 200; i++) kept.Add(new Late());
        GC.Collect();
        Console.WriteLine(GC.GetGCMemoryInfo().Index);
    }

    // One of these keeps a frame pointer and the other does not.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    public static object Boil() => new Boiled();

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    public static object Fry() => new Fried();

    // The call to Keep stops the JIT from making the other a tail call.
    static DynamicMethod Wrap(string name, System.Reflection.MethodInfo callee)
    {
        var method = new DynamicMethod(name, typeof(object), [], typeof(Services).Module);
        var code = method.GetILGenerator();
        code.Emit(OpCodes.Call, callee);
        code.Emit(OpCodes.Dup);
        code.Emit(OpCodes.Call, typeof(Services).GetMethod(nameof(Keep)));
        code.Emit(OpCodes.Ret);
        return method;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Keep(object made) => sink = made;

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static object Dig(int depth) => depth == 0 ? new Buried() : Dig(depth - 1);

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void Emitted()
    {
        Func<object>[] makers = [
            Expression.Lambda<Func<object>>(Expression.New(typeof(Baked)), "Oven", null).Compile(),
            Wrap("Pot", typeof(Services).GetMethod(nameof(Boil))).CreateDelegate<Func<object>>(),
            Wrap("Stove", Wrap("Pan", typeof(Services).GetMethod(nameof(Fry))))
                .CreateDelegate<Func<object>>(),
        ];
        for (int i = 0; i < 700; i++)
            foreach (var make in makers)
                kept.Add(make());
        kept.Add(Dig(400));
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void Main(string[] words)
    {
        switch (words[0]) {
        case "background": Background(int.Parse(words[1]), int.Parse(words[2])); break;
        case "busy": Busy(); break;
        case "host": Host(); break;
        case "regions": Regions(); break;
        case "emitted": Emitted(); break;
        default: throw new ArgumentException(words[0]);
        }
    }
}
