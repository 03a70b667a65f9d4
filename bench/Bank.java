// H2 under load. For each line of input it makes that many transfers between accounts, each in a
// transaction with a report, and then prints the sum of all balances, which never changes.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Random;

public class Bank {
    static final int ACCOUNTS = 60_000;

    static long first(PreparedStatement query) throws Exception {
        try (ResultSet rows = query.executeQuery()) {
            rows.next();
            return rows.getLong(1);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Connection bank = DriverManager.getConnection("jdbc:h2:mem:bank");
        bank.createStatement().execute(
            "CREATE TABLE account(id INT PRIMARY KEY, owner VARCHAR(64), balance BIGINT) AS "
            + "SELECT X, CONCAT('owner-', X), 100 FROM SYSTEM_RANGE(0, " + (ACCOUNTS - 1) + ")");
        bank.setAutoCommit(false);
        var pay = bank.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?");
        var report = bank.prepareStatement(
            "SELECT MAX(balance), MIN(UPPER(owner)) FROM account WHERE id BETWEEN ?1 AND ?1 + 20");
        var total = bank.prepareStatement("SELECT SUM(balance) FROM account");
        Random random = new Random(1);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; System.out.println(first(total))) {
            for (int left = Integer.parseInt(line); left > 0; left--) {
                for (int amount : new int[] {-5, 5}) {
                    pay.setInt(1, amount);
                    pay.setInt(2, random.nextInt(ACCOUNTS));
                    pay.executeUpdate();
                }
                report.setInt(1, random.nextInt(ACCOUNTS));
                first(report);
                bank.commit();
            }
        }
    }
}
