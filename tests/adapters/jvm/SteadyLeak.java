/**
 * Leaks arrays of 1 KiB at an even rate. An array's length tells its tenth of the run. Aligned to 16
 * bytes, all have one size: under JFR's old rule, larger arrays would push out all the others.
 */
public class SteadyLeak {
    static final int ARRAYS = 200_000;
    static final byte[][] kept = new byte[ARRAYS][];

    public static void main(String[] arguments) {
        for (int i = 0; i < ARRAYS; i++)
            kept[i] = new byte[999 + i / (ARRAYS / 10)];
        // JFR reports nothing until a collection has cleared one of its samples.
        java.util.Arrays.fill(kept, ARRAYS - ARRAYS / 25, ARRAYS, null);
        System.gc();
    }
}
