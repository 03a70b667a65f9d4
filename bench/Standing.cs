// Churn.cs as a program that goes on running. It keeps as many objects of 32 bytes as its argument
// says. Then, for each line of input, it makes that many which die at once, and prints a sum.
using System;
using System.Linq;

namespace Standing;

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

    static void Churn(int count)
    {
        for (int i = 0; i < count; i++)
            recent[i % 1024] = new Passing { Value = i };
    }

    static void Main(string[] args)
    {
        for (int i = int.Parse(args[0]); i > 0; i--)
            kept = new Kept { Next = kept, Value = i };
        while (Console.ReadLine() is string line)
        {
            Churn(int.Parse(line));
            Console.WriteLine(recent.Sum(each => each.Value));
        }
    }
}
