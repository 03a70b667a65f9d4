// Programs whose collections and calls are known. The first argument names the scene.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Threading;

namespace Imaging
{
    static class Bitmap
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        public static void Decode()
        {
            GC.AddMemoryPressure(64 << 20);
            GC.RemoveMemoryPressure(64 << 20);
        }
    }
}

namespace Shop
{
    class Receipt { }

    static class Till
    {
        static int Add(int a, int b) => a + b;

        // Long enough to be compiled again while it runs, with Add inlined if that were allowed.
        public static int Sum(int count)
        {
            int sum = 0;
            for (int i = 0; i < count; i++) sum = Add(sum, 1);
            return sum;
        }

        public static double Scale(double a, float b, long c) => a * b + c;
        public static object Print() => new Receipt();
    }

    static class Errors
    {
        static void Mark() { }
        static void Fail() => throw new InvalidOperationException();
        static bool Accept() => true;

        static void Descend(int depth)
        {
            try { if (depth == 0) Fail(); else Descend(depth - 1); }
            finally { Mark(); }
        }

        public static void Finally() { try { Descend(1); } catch (Exception) { Mark(); } Mark(); }

        static void Sink(int depth) { if (depth == 0) Fail(); else Sink(depth - 1); Mark(); }
        public static void Deep() { try { Sink(2); } catch (Exception) { } Mark(); }

        public static void Halfway(int depth)
        {
            if (depth == 0) Fail();
            try { Halfway(depth - 1); } catch (Exception) when (depth == 3) { Mark(); }
            Mark();
        }

        static void Pass() { try { Fail(); } catch (Exception) { throw; } }
        public static void Rethrow() { try { Pass(); } catch (Exception) { } Mark(); }

        // The inner call throws from its handler, and the outer call of the same method catches.
        public static void Recursive(bool outer)
        {
            try { if (outer) Recursive(false); else Fail(); }
            catch (Exception) { if (!outer) Fail(); }
            Mark();
        }

        static void Relay(int depth)
        {
            try { if (depth == 0) Fail(); else Relay(depth - 1); }
            catch (Exception) { Mark(); throw; }
        }
        public static void Relayed() { try { Relay(2); } catch (Exception) { } Mark(); }

        static void Spoil(int depth)
        {
            try { if (depth == 0) Fail(); else Spoil(depth - 1); }
            finally { Fail(); }
        }
        public static void Spoiled() { try { Spoil(1); } catch (Exception) { } Mark(); }

        public static void FromOwnHandler()
        {
            try { try { Fail(); } catch (Exception) { Fail(); } }
            catch (Exception) { Mark(); }
            Mark();
        }

        static void Replace() { try { Fail(); } finally { Fail(); } }
        public static void FromFinally() { try { Replace(); } catch (Exception) { } Mark(); }

        static void Swallow() { try { Fail(); } catch (Exception) { } }
        static void Tidy() { try { Fail(); } finally { Swallow(); } }
        public static void InsideFinally() { try { Tidy(); } catch (Exception) { } Mark(); }

        static bool Broken() { Fail(); return true; }
        public static void Filtered()
        {
            try { Pass(); }
            catch (Exception) when (Broken()) { }
            catch (Exception) when (Accept()) { }
            Mark();
        }

        static int Compare(int a, int b) { Fail(); return 0; }
        public static void ThroughLibrary()
        {
            try { new List<int> { 2, 1 }.Sort(Compare); } catch (Exception) { }
            Mark();
        }

        public static void ThroughReflection()
        {
            try { ((Action)Fail).Method.Invoke(null, null); } catch (Exception) { }
            Mark();
        }
    }
}

namespace Shopping
{
    static class Neighbour
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        public static void Wave() { }
    }
}

static class Pauses
{
    static readonly object[] ring = new object[1024];
    static readonly List<byte[]> kept = new();

    static void Churn(int megabytes)
    {
        for (int i = 0; i < megabytes * 1024; i++) ring[i % ring.Length] = new byte[1000];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void CollectYoung() { GC.Collect(1); kept.Add(null); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void CollectAll() { GC.Collect(); kept.Add(null); }

    static object Describe(GCKind kind)
    {
        var info = GC.GetGCMemoryInfo(kind);
        return new
        {
            index = info.Index, generation = info.Generation, after = info.HeapSizeBytes,
            free = info.FragmentedBytes, promoted = info.PromotedBytes,
            gen0_before = info.GenerationInfo[0].SizeBeforeBytes,
            loh_free = info.GenerationInfo[3].FragmentationAfterBytes,
        };
    }

    // Prints the runtime's own account.
    static void Storm()
    {
        for (int i = 0; i < 20000; i++) kept.Add(new byte[i % 500 == 0 ? 100000 : 500]);
        Churn(40);
        for (int i = 0; i < 3; i++) CollectYoung();
        for (int i = 0; i < kept.Count; i += 1000) kept[i] = null;
        for (int i = 0; i < 2; i++) CollectAll();

        // The runtime spaces these by the time that the last one took.
        for (int wanted = GC.CollectionCount(2) + 12; GC.CollectionCount(2) < wanted; Thread.Sleep(1))
        {
            Imaging.Bitmap.Decode();
            Churn(1);
        }
        CollectAll();
        long allocated = GC.GetTotalAllocatedBytes(true);
        var account = new
        {
            counts = new[] { GC.CollectionCount(0), GC.CollectionCount(1), GC.CollectionCount(2) },
            allocated,
            pause_ns = GC.GetTotalPauseDuration().Ticks * 100,
            full = Describe(GCKind.FullBlocking),
            background = Describe(GCKind.Background),
        };
        Console.WriteLine(JsonSerializer.Serialize(account));
    }

    static void Calls()
    {
        Console.WriteLine(Shop.Till.Sum(200000) + " " + Shop.Till.Scale(1.5, 2, 3));
        Shopping.Neighbour.Wave();
        for (int i = 0; i < 2; i++)
        {
            var thread = new Thread(() => Shop.Till.Print());
            thread.Start();
            thread.Join();
        }
    }

    static void Exceptions()
    {
        Shop.Errors.Finally();
        Shop.Errors.Deep();
        Shop.Errors.Halfway(4);
        Shop.Errors.Rethrow();
        Shop.Errors.Recursive(true);
        Shop.Errors.Relayed();
        Shop.Errors.Spoiled();
        Shop.Errors.FromOwnHandler();
        Shop.Errors.FromFinally();
        Shop.Errors.InsideFinally();
        Shop.Errors.Filtered();
        Shop.Errors.ThroughLibrary();
        Shop.Errors.ThroughReflection();
    }

    static void Main(string[] words)
    {
        switch (words[0])
        {
            case "storm": Storm(); break;
            case "calls": Calls(); break;
            case "exceptions": Exceptions(); break;
            case "idle": Thread.Sleep(int.Parse(words[1])); break;
        }
    }
}
