// What observer.c watches: one object of each shape of name, among garbage, through a collection.
using System;
using System.Collections.Generic;

namespace Shop
{
    public class Order { public object Next; }
    public class Shelf<T> { public class Slot<U> { public T Item; public U Label; } }
    public class Crème { }
}

public static class Observed
{
    static readonly List<object> kept = new(100);
    static object dropped;

    static void Keep(object item)
    {
        dropped = new Shop.Order();
        kept.Add(item);
    }

    // For overlapper.c. .NET needs a gen2 of some size, and may still make one of them blocking.
    static void CollectInBackground()
    {
        for (int i = 0; i < 400_000; i++) Keep(new Shop.Order());
        GC.Collect();
        GC.Collect();
        for (int tries = 0; tries < 3; tries++)
        {
            GC.Collect(2, GCCollectionMode.Forced, blocking: false);
            GC.Collect(); // which waits for it
        }
    }

    public static void Main(string[] arguments)
    {
        if (arguments.Length > 0) { CollectInBackground(); return; }
        Keep(new Shop.Order { Next = kept });
        Keep(new Shop.Order[7]);
        Keep(new Shop.Order[3, 4]);
        Keep(new Shop.Order[5][]);
        Keep(new Shop.Crème());
        Keep(new Shop.Shelf<string>.Slot<Shop.Order>());
        Keep(new Shop.Shelf<int>.Slot<byte[]>[2]);
        Keep(new List<Shop.Order>());
        Keep(new Shop.Shelf<Shop.Order>[400_000]);
        dropped = null;
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
    }
}
