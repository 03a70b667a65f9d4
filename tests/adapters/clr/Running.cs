// A program to attach to. It obeys one line of input at a time, and answers each with a line.
#pragma warning disable CS0649 // Some fields are there only to move the others.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Shop
{
    class Order { public long Number; public byte[] Note; }

    // Each of these is held in one way only, so `why` has one path to find.
    class Inherited { }
    class Embedded { }
    class InArray { }
    class InPair { }
    class InOtherModule { }
    class InBox { }
    class InStaticStruct { }
    class InGenericStatic { }
    class Dependent { }
    class OnStackToo { }

    struct Inner { public int Count; public object Spare, Target; }
    struct Outer { public long Stamp; public object Spare; public Inner Inner; }

    class Base { protected object spare = ""; object inherited = new Inherited(); public object Peek() => inherited; }

    class Holder<T> : Base
    {
        public Outer outer;
        public Outer[] outers = new Outer[3];
        public KeyValuePair<long, T> pair;
        public ArraySegment<InOtherModule> segment;
        public object boxed;
    }

    static class Registry<T> { public static T only; }

    static class Cache
    {
        public static List<Order> entries = new();
        public static Holder<InPair> holder;
        public static Outer outer;
        public static ConditionalWeakTable<object, Dependent> table = new();
        public static OnStackToo shared;
    }

    static class Running
    {
        static volatile bool busy;
        static volatile object garbage;
        static readonly object[] ring = new object[20_000];

        [MethodImpl(MethodImplOptions.NoInlining)]
        static void Keep(int count)
        {
            for (int i = 0; i < count; i++)
                Cache.entries.Add(new Order { Number = i, Note = new byte[400] });
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        static void Hold()
        {
            var holder = Cache.holder = new() { pair = new(1, new InPair()) };
            holder.outer.Inner.Target = new Embedded();
            holder.outers[2].Inner.Target = new InArray();
            holder.segment = new(new[] { new InOtherModule() });
            holder.boxed = new Inner { Target = new InBox() };
            Cache.outer.Inner.Target = new InStaticStruct();
            Cache.table.Add(holder, new Dependent());
            Registry<InGenericStatic>.only = new();
        }

        // Makes collections of every kind, back to back, on threads that come and go.
        static void Churn()
        {
            for (int round = 0; busy; round++)
            {
                var worker = new Thread(() =>
                {
                    for (int i = 0; i < ring.Length; i++)
                        garbage = ring[i] = new int[i % 30];
                });
                worker.Start();
                worker.Join();
                GC.Collect(round % 3, GCCollectionMode.Forced, blocking: round % 3 < 2);
                Thread.Sleep(5);
            }
        }

        // The number of the latest background collection, after one more was asked for.
        static long Background()
        {
            long before = GC.GetGCMemoryInfo(GCKind.Background).Index;
            for (int tries = 0; tries < 2000 && GC.GetGCMemoryInfo(GCKind.Background).Index == before; tries++)
            {
                if (tries % 20 == 0)
                    GC.Collect(2, GCCollectionMode.Forced, blocking: false);
                Thread.Sleep(5);
            }
            return GC.GetGCMemoryInfo(GCKind.Background).Index;
        }

        static void Main()
        {
            var shared = Cache.shared = new OnStackToo();
            Thread churning = null;
            Console.WriteLine("ready");
            while (Console.ReadLine()?.Split() is [var verb, .. var rest])
            {
                object answer = "done";
                switch (verb)
                {
                    case "keep": Keep(int.Parse(rest[0])); break;
                    case "drop": Cache.entries.RemoveRange(0, int.Parse(rest[0])); break;
                    case "hold": Hold(); break;
                    case "compact": GC.Collect(2, GCCollectionMode.Forced, true, true); break;
                    case "background": answer = Background(); break;
                    case "count": answer = Cache.entries.Count; break;
                    case "churn": busy = true; (churning = new Thread(Churn) { IsBackground = true }).Start(); break;
                    case "open": answer = GC.TryStartNoGCRegion(16 << 20); break;
                    case "close": GC.EndNoGCRegion(); break;
                    case "rest": busy = false; churning.Join(); break;
                }
                Console.WriteLine(answer);
            }
            GC.KeepAlive(shared);
        }
    }
}
