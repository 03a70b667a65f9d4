// The programs of trees.c.
using System;

class Node
{
    public Node Left, Right;
}

sealed class WideNode : Node
{
    public int I { get; set; }
    public int J { get; set; }
}

static class Trees
{
    const int MinDepth = 4, TreesDepth = 18;
    const int GCBenchDepth = 16, GCBenchRounds = 8, Doubles = 500_000;
    static readonly bool Wide = Environment.GetCommandLineArgs()[1] == "gcbench";

    static Node NewNode() => Wide ? new WideNode() : new Node();

    static Node GrowBottomUp(int depth)
    {
        if (depth == 0)
            return NewNode();
        Node left = GrowBottomUp(depth - 1), right = GrowBottomUp(depth - 1), node = NewNode();
        node.Left = left;
        node.Right = right;
        return node;
    }

    static Node GrowTopDown(int depth, Node node)
    {
        if (depth > 0) {
            node.Left = NewNode();
            node.Right = NewNode();
            GrowTopDown(depth - 1, node.Left);
            GrowTopDown(depth - 1, node.Right);
        }
        return node;
    }

    static long Count(Node node) => node.Left == null ? 1 : 1 + Count(node.Left) + Count(node.Right);

    static void BinaryTrees()
    {
        long nodes = Count(GrowBottomUp(TreesDepth + 1));
        Node longLived = GrowBottomUp(TreesDepth);
        for (int depth = MinDepth; depth <= TreesDepth; depth += 2)
            for (long trees = 1L << (TreesDepth - depth + MinDepth); trees > 0; trees--)
                nodes += Count(GrowBottomUp(depth));
        Console.WriteLine($"{nodes + Count(longLived)} nodes");
    }

    static long NodesInTree(int depth) => (2L << depth) - 1;

    static void GCBench()
    {
        long nodes = Count(GrowBottomUp(GCBenchDepth + 2));
        Node longLived = GrowTopDown(GCBenchDepth, NewNode());
        var array = new double[Doubles];
        for (int i = 0; i < Doubles / 2; i++)
            array[i] = i;
        for (int depth = MinDepth; depth <= GCBenchDepth; depth += 2) {
            long trees = 2 * NodesInTree(GCBenchDepth + 2) / NodesInTree(depth);
            for (long i = 1; i < trees; i++)
                GrowTopDown(depth, NewNode());
            nodes += Count(GrowTopDown(depth, NewNode()));
            for (long i = 1; i < trees; i++)
                GrowBottomUp(depth);
            nodes += Count(GrowBottomUp(depth));
        }
        Console.WriteLine($"{nodes + (long)array[1000] + Count(longLived)} nodes");
    }

    static void Main()
    {
        if (!Wide)
            BinaryTrees();
        for (int round = 0; Wide && round < GCBenchRounds; round++)
            GCBench();
    }
}
