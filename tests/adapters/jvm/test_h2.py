"""A real program, the H2 database, with the JVM as referee."""
import unittest
from pathlib import Path

import harness
import java

H2 = Path("/usr/share/java/h2.jar")


@unittest.skipUnless(H2.exists(), "needs the H2 database (libh2-java)")
class Database(java.JavaCase):
    def verify(self, collector, *arguments):
        command = [self.java, f"-XX:+Use{collector}GC", "-Xmx1g", "-Xmn64m", "-cp", H2,
                   "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:x", "-script",
                   harness.ROOT / "bench/h2.sql"]
        return self.agreed(self.record(command, "--verify", *arguments, patience=900))

    def test_samples_on_each_collector(self):
        for collector in java.COLLECTORS:
            with self.subTest(collector):
                self.assertGreater(self.verify(collector, "--snapshot-every", "500ms"), 1000)

    def test_every_object_on_each_collector(self):
        for collector in java.COLLECTORS:
            with self.subTest(collector):
                self.assertGreater(self.verify(collector, *java.EVERY_OBJECT), 10_000_000)


java.on_every_jdk(globals(), "Database")
harness.main()
