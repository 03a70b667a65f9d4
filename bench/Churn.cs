// Close to the worst case for a profiler of allocations: as many objects of 32 bytes as its argument
// says, which die at once, beside 2 million that live to the end, and no other work.
// With the arguments "serve N" it keeps N objects instead, and each line of input asks for a batch.
using System;

namespace Churn;

sealed class Kept
{
    public Kept Next;
    public long Value;
}

sealed class Passing
{
    public long Value, Unused = 0;
}

static class Program
{
    static Kept kept;

    // An object that goes nowhere is never allocated.
    static readonly Passing[] recent = new Passing[1024];

    static void Batch(int passing)
    {
        for (int i = 0; i < passing; i++)
            recent[i % 1024] = new Passing { Value = i };
        long sum = 0;
        foreach (Passing each in recent)
            sum += each.Value;
        Console.WriteLine(sum);
    }

    static void Serve(int count)
    {
        while (count-- > 0)
            kept = new Kept { Next = kept, Value = count };
        while (Console.ReadLine() is string line)
            Batch(int.Parse(line));
    }

    static void Main(string[] args)
    {
        if (args[0] == "serve")
        {
            Serve(int.Parse(args[1]));
            return;
        }
        int passing = int.Parse(args[0]);
        for (int i = 0; i < 2_000_000; i++)
            kept = new Kept { Next = kept, Value = i };
        for (int i = 0; i < passing; i++)
            recent[i % 1024] = new Passing { Value = i };

        long sum = 0;
        for (Kept each = kept; each != null; each = each.Next)
            sum += each.Value;
        foreach (Passing each in recent)
            sum += each.Value;
        Console.WriteLine(sum);
    }
}
