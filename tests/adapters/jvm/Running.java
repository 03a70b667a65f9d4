// A program to attach to. It obeys each line of its input, and answers with one.
package shop;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Deque;

public final class Running {
    // The fields of interfaces and superclasses come before a class's own in JVMTI's numbering.
    interface Named { String FIRST = "a", SECOND = "b"; }
    static class Store { static int stores; Object owner = "me"; }
    static final class Branch extends Store implements Named {
        static final Branch main = new Branch();
        int number;
        final Deque<Order> orders = new ArrayDeque<>();
    }

    static volatile boolean churning;

    static void churn() {
        churning = true;
        for (int i = 0; i < 2; i++) {
            Thread thread = new Thread(() -> {
                for (int made = 0; churning; made++) {
                    Scenes.sink = new byte[made % 1000];
                    if (made % 1000 == 0)
                        java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
                }
            });
            thread.setDaemon(true);
            thread.start();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Deque<Order> orders = Branch.main.orders;
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = input.readLine()) != null; System.out.println(orders.size())) {
            String[] words = line.split(" ");
            int count = words.length > 1 ? Integer.parseInt(words[1]) : 0;
            switch (words[0]) {
            case "keep" -> { while (count-- > 0) orders.addLast(new Order()); }
            case "drop" -> { while (count-- > 0) orders.removeFirst(); }
            case "churn" -> churn();
            case "exit" -> System.exit(count);
            default -> throw new IllegalArgumentException(line);
            }
        }
    }
}
