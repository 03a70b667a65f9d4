"""A real program, the H2 database, with the JVM as referee."""
import unittest
from pathlib import Path

import harness
import java

H2 = Path("/usr/share/java/h2.jar")
SCRIPT = harness.ROOT / "bench/h2.sql"


@unittest.skipUnless(H2.exists(), "needs the H2 database (libh2-java)")
class Database(java.JavaCase):
    def verify(self, collector, script, *arguments):
        command = [self.java, f"-XX:+Use{collector}GC", "-Xmx1g", "-Xmn64m", "-cp", H2,
                   "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:x", "-script", script]
        return self.agreed(self.record(command, "--verify", *arguments, patience=900))

    def test_samples_on_each_collector(self):
        for collector in java.COLLECTORS:
            with self.subTest(collector):
                self.assertGreater(self.verify(collector, SCRIPT, "--snapshot-every", "1s"), 1000)

    def test_every_object_of_a_smaller_table_on_each_collector(self):
        script = self.write("small.sql", SCRIPT.read_text().replace("60000", "6000"))
        for collector in java.COLLECTORS:
            with self.subTest(collector):
                self.assertGreater(self.verify(collector, script, *java.EVERY_OBJECT), 2_000_000)


java.on_every_jdk(globals(), "Database")
harness.main()
