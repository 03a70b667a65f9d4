// The programs that the agent's tests profile. The first argument picks one.
package shop;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

final class Order {
    Order next;
}

final class Receipt {}

final class Basket implements Cloneable {
    Order order = new Order();

    Basket copy() throws CloneNotSupportedException {
        Basket copy = (Basket) clone();
        copy.order = new Order();
        return copy;
    }
}

final class Shelf implements Supplier<Object> {
    static Object stock = new Order();

    public Object get() {
        return stock;
    }
}

final class Größe {}

public final class Scenes {
    static final class Label {}

    static Order orders;
    static Object[] exhibits;
    static volatile Object sink; // an object that goes nowhere is never allocated

    static void takeOrders(int count) {
        for (int i = 0; i < count; i++) {
            Order order = new Order();
            order.next = orders;
            orders = order;
            for (int j = 0; j < 3; j++)
                sink = new Receipt();
        }
        sink = null;
    }

    static void stir(int seed, long steps) {
        Random random = new Random(seed);
        Object[] held = new Object[2000];
        for (long step = 0; step < steps; step++) {
            Object made = random.nextInt(2000) == 0 ? new long[100_000]
                        : random.nextBoolean() ? new byte[random.nextInt(2000)] : new Order();
            sink = made;
            if (random.nextInt(8) == 0)
                held[random.nextInt(held.length)] = made;
        }
    }

    static List<Thread> startStirring(int count, long steps) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int seed = i;
            Thread thread = new Thread(() -> stir(seed, steps));
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        }
        return threads;
    }

    // Waves of threads, with a class to unload and a collection while each is at work.
    static void storm(int steps) throws Exception {
        for (int wave = 0; wave < 3; wave++) {
            List<Thread> threads = startStirring(4, steps);
            sink = Proxy.newProxyInstance(new URLClassLoader(new URL[0]),
                                          new Class<?>[] {Runnable.class}, (p, m, a) -> null);
            System.gc();
            for (Thread thread : threads)
                thread.join();
        }
    }

    static void soak(int seconds) throws Exception {
        for (long start = System.nanoTime(); System.nanoTime() - start < seconds * 1e9;)
            storm(30_000);
    }

    // Other threads go on allocating and collecting while the JVM ends.
    static void leaveBusy(String how) throws Exception {
        startStirring(3, Long.MAX_VALUE);
        Thread collector = new Thread(() -> {
            for (;;)
                System.gc();
        });
        collector.setDaemon(true);
        collector.start();
        Thread.sleep(100);
        Runtime runtime = Runtime.getRuntime();
        switch (how) {
        case "exit" -> new Thread(() -> System.exit(7)).start();
        case "halt" -> runtime.halt(7);
        case "halt-in-hook" -> runtime.addShutdownHook(new Thread(() -> runtime.halt(7)));
        default -> {}
        }
    }

    // A clone is announced while it is still empty, and is then given a young object to hold.
    static void cloneBaskets(int count) throws Exception {
        Basket[] held = new Basket[1000];
        for (int i = 0; i < count; i++) {
            Basket earlier = held[i % held.length];
            if (earlier != null && earlier.order.getClass() != Order.class)
                throw new IllegalStateException("the heap is corrupt");
            held[i % held.length] = new Basket().copy();
        }
        exhibits = held;
    }

    // A class is announced before it has static fields, and one is then given a young object.
    static void defineShelves(int count) throws Exception {
        byte[] code = Scenes.class.getResourceAsStream("Shelf.class").readAllBytes();
        Supplier<?>[] shelves = new Supplier<?>[count];
        for (int i = 0; i < count; i++) {
            Class<?> type = MethodHandles.lookup().defineHiddenClass(code, true).lookupClass();
            shelves[i] = (Supplier<?>) type.getDeclaredConstructor().newInstance();
        }
        System.gc();
        for (Supplier<?> shelf : shelves)
            if (shelf.get().getClass() != Order.class)
                throw new IllegalStateException("the heap is corrupt");
        exhibits = shelves;
    }

    static void serve() throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        do {
            takeOrders(1000);
            System.out.println("ready " + ProcessHandle.current().pid());
        } while (input.readLine() != null);
    }

    static void exhaustHeap() {
        try {
            takeOrders(Integer.MAX_VALUE);
        } catch (OutOfMemoryError error) {
            orders = null;
            System.out.println("recovered");
        }
    }

    static Process startScene(String... scene) throws Exception {
        List<String> command = new ArrayList<>(List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-cp",
            System.getProperty("java.class.path"), "shop.Scenes"));
        command.addAll(Arrays.asList(scene));
        return new ProcessBuilder(command).inheritIO().start();
    }

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < arguments.length; i++) {
            switch (arguments[i]) {
            case "keep" -> takeOrders(Integer.parseInt(arguments[++i]));
            case "drop" -> orders = null;
            case "collect" -> System.gc();
            case "names" -> exhibits = new Object[] {
                new Größe(), new Label(), new Order[1][1], new byte[1], (Runnable) () -> {}};
            case "storm" -> storm(Integer.parseInt(arguments[++i]));
            case "soak" -> soak(Integer.parseInt(arguments[++i]));
            case "leave-busy" -> leaveBusy(arguments[++i]);
            case "clone" -> cloneBaskets(Integer.parseInt(arguments[++i]));
            case "define" -> defineShelves(Integer.parseInt(arguments[++i]));
            case "serve" -> serve();
            case "exhaust" -> exhaustHeap();
            case "child" -> startScene("keep", arguments[++i]).waitFor();
            case "orphan" -> startScene("outlive", "" + ProcessHandle.current().pid());
            case "outlive" -> {
                ProcessHandle.of(Long.parseLong(arguments[++i])).ifPresent(p -> p.onExit().join());
                startScene("keep", "3").waitFor();
            }
            case "property" -> System.out.println(System.getProperty(arguments[++i]));
            case "exit" -> System.exit(Integer.parseInt(arguments[++i]));
            case "halt" -> Runtime.getRuntime().halt(0);
            default -> throw new IllegalArgumentException(arguments[i]);
            }
        }
    }
}
