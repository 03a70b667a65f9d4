// The programs of trees.c.
public class Trees {
    static class Node {
        Node left, right;
    }

    static final class WideNode extends Node {
        int i, j;
    }

    static final int MIN_DEPTH = 4, TREES_DEPTH = 18;
    static final int GCBENCH_DEPTH = 16, GCBENCH_ROUNDS = 8, DOUBLES = 500_000;
    static final boolean WIDE = System.getProperty("program").equals("gcbench");

    static Node newNode() {
        return WIDE ? new WideNode() : new Node();
    }

    static Node growBottomUp(int depth) {
        if (depth == 0)
            return newNode();
        Node left = growBottomUp(depth - 1), right = growBottomUp(depth - 1), node = newNode();
        node.left = left;
        node.right = right;
        return node;
    }

    static Node growTopDown(int depth, Node node) {
        if (depth > 0) {
            node.left = newNode();
            node.right = newNode();
            growTopDown(depth - 1, node.left);
            growTopDown(depth - 1, node.right);
        }
        return node;
    }

    static long count(Node node) {
        return node.left == null ? 1 : 1 + count(node.left) + count(node.right);
    }

    static void binaryTrees() {
        long nodes = count(growBottomUp(TREES_DEPTH + 1));
        Node longLived = growBottomUp(TREES_DEPTH);
        for (int depth = MIN_DEPTH; depth <= TREES_DEPTH; depth += 2)
            for (long trees = 1L << (TREES_DEPTH - depth + MIN_DEPTH); trees > 0; trees--)
                nodes += count(growBottomUp(depth));
        System.out.println(nodes + count(longLived) + " nodes");
    }

    static long nodesInTree(int depth) {
        return (2L << depth) - 1;
    }

    static void gcbench() {
        long nodes = count(growBottomUp(GCBENCH_DEPTH + 2));
        Node longLived = growTopDown(GCBENCH_DEPTH, newNode());
        double[] array = new double[DOUBLES];
        for (int i = 0; i < DOUBLES / 2; i++)
            array[i] = i;
        for (int depth = MIN_DEPTH; depth <= GCBENCH_DEPTH; depth += 2) {
            long trees = 2 * nodesInTree(GCBENCH_DEPTH + 2) / nodesInTree(depth);
            for (long i = 1; i < trees; i++)
                growTopDown(depth, newNode());
            nodes += count(growTopDown(depth, newNode()));
            for (long i = 1; i < trees; i++)
                growBottomUp(depth);
            nodes += count(growBottomUp(depth));
        }
        System.out.println(nodes + (long) array[1000] + count(longLived) + " nodes");
    }

    public static void main(String[] arguments) {
        if (!WIDE)
            binaryTrees();
        for (int round = 0; WIDE && round < GCBENCH_ROUNDS; round++)
            gcbench();
    }
}
