// A leak: every page subscribes to a static event, and none unsubscribes when it closes.
// The history beside it is a decoy. It is larger at first, but it is bounded.
using System;
using System.Collections.Generic;

namespace Dashboard;

static class Prices
{
    public static event Action<decimal> Changed;

    public static void Publish(decimal price) => Changed?.Invoke(price);
}

sealed class Page
{
    readonly byte[] pixels = new byte[2000];

    public Page() => Prices.Changed += Redraw;

    public void Close()
    {
        // Missing: Prices.Changed -= Redraw;
    }

    void Redraw(decimal price) => pixels[0] = (byte)price;
}

sealed class Visit
{
    public readonly string Text = new('x', 500);
}

static class Program
{
    static readonly Queue<Visit> history = new();

    static void ShowPage()
    {
        var page = new Page();
        Prices.Publish(42);
        page.Close();
    }

    static void Browse()
    {
        history.Enqueue(new Visit());
        if (history.Count > 1000)
            history.Dequeue();
    }

    static void Main()
    {
        for (int hour = 0; hour < 10; hour++)
        {
            for (int i = 0; i < 50; i++)
                ShowPage();
            for (int i = 0; i < 700; i++)
                Browse();
            GC.Collect(); // For a service, `record --snapshot-every` does this.
        }
    }
}
