package shop;

import java.lang.management.ManagementFactory;

/** Collections whose causes are known. Prints how many the JVM counted. */
public class Pauses {
    static final Object[] ring = new Object[1024];

    static void trim() { System.gc(); }

    static void flush() { Runtime.getRuntime().gc(); }

    public static void main(String[] words) {
        var collectors = ManagementFactory.getGarbageCollectorMXBeans();
        for (int i = 0; i < 100_000; i++) ring[i % ring.length] = new byte[1000];
        for (int i = 0; i < 12; i++) trim();
        for (int i = 0; i < 2; i++) flush();
        long count = 0;
        for (var collector : collectors) count += collector.getCollectionCount();
        System.out.println(count);
    }
}
