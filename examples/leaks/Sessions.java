// A service with a leak: logging out forgets to take the session out of a static map.
// The weak map beside it is a decoy. It knows every session too, but holds none.
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;

public class Sessions {
    static final class Session {
        final long[] cart = new long[10_000];
    }

    static final Map<Session, Boolean> greeted = new WeakHashMap<>();
    static final Map<UUID, Session> byToken = new HashMap<>();

    static UUID logIn() {
        UUID token = UUID.randomUUID();
        Session session = new Session();
        byToken.put(token, session);
        greeted.put(session, true);
        return token;
    }

    static void logOut(UUID token) {
        // Missing: byToken.remove(token);
    }

    static void visit(HttpExchange exchange) throws IOException {
        logOut(logIn());
        exchange.sendResponseHeaders(204, -1);
        exchange.close();
    }

    // The argument is the address to listen at, such as http://127.0.0.1:5081.
    public static void main(String[] arguments) throws IOException {
        URI address = URI.create(arguments[0]);
        HttpServer server =
            HttpServer.create(new InetSocketAddress(address.getHost(), address.getPort()), 0);
        server.createContext("/visit", Sessions::visit);
        server.start();
    }
}
