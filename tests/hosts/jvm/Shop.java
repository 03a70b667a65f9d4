package shop;

/** Makes the allocations that shop_lifetimes in hosted.py lists. */
public class Shop {
    static class Order {
        long number;
    }

    static class Line {
        long price, count, tax;
    }

    static Object[] kept;
    static Object last;

    public static void main(String[] arguments) {
        int rounds = Integer.parseInt(arguments[0]);
        kept = new Object[3 * rounds];
        for (int i = 0; i < rounds; i++) {
            hold(3 * i, new Order(), i % 3 == 0);
            hold(3 * i + 1, new Line(), i % 7 == 0);
            hold(3 * i + 2, new Line[2 * (i % 5)], i % 2 == 0);
        }
        last = null;
        System.gc();
    }

    static void hold(int place, Object object, boolean forGood) {
        last = object;
        kept[place] = forGood ? object : null;
    }
}
