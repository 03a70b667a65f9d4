// A leak: logging out forgets to take the session out of a static map.
// The weak map beside it is a decoy. It knows every session too, but holds none.
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

public class Sessions {
    static final class Session {
        final long[] cart = new long[500];
    }

    static final Map<Session, Boolean> greeted = new WeakHashMap<>();
    static final Map<Integer, Session> byUser = new HashMap<>();

    static void logIn(int user) {
        Session session = new Session();
        byUser.put(user, session);
        greeted.put(session, true);
    }

    static void logOut(int user) {
        // Missing: byUser.remove(user);
    }

    public static void main(String[] arguments) {
        for (int hour = 0, user = 0; hour < 10; hour++) {
            for (int i = 0; i < 1000; i++, user++) {
                logIn(user);
                logOut(user);
            }
            System.gc(); // For a service, `record --snapshot-every` does this.
        }
    }
}
