// Keeps as many objects of 24 bytes as its argument says, and answers each line with their number.
import java.io.BufferedReader;
import java.io.InputStreamReader;

public class Standing {
    static final class Kept {
        Kept next;
        long value;
    }

    // One long list would keep a parallel collector's threads from sharing the work.
    static final Kept[] lists = new Kept[10_000];

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[0]);
        for (int i = 0; i < count; i++) {
            Kept kept = new Kept();
            int list = (int) ((long) i * lists.length / count);
            kept.next = lists[list];
            lists[list] = kept;
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        while (input.readLine() != null)
            System.out.println(count);
    }
}
