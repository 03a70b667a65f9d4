"""`gcstats` on real Java programs."""
import harness
from java import JavaCase, on_every_jdk


class Pauses(JavaCase):
    def gcstats(self, *options, collector="Serial", flags=()):
        """Returns the JVM's own count too."""
        done = self.record(self.scene("", "-Xmn16m", *flags, collector=collector, main="Pauses"),
                           *options)
        return self.json("gcstats", self.recording), int(done.stdout)

    def asked(self, stats):
        return {group["function"]: group["count"] for group in stats["induced_stacks"]}

    def test_each_pause_is_listed_and_each_request_has_its_stack(self):
        stats, count = self.gcstats("--strategy", "none")
        self.assertEqual(len(stats["collections"]), count)
        self.assertEqual(self.asked(stats), {"shop.Pauses.trim": 12, "shop.Pauses.flush": 2})
        self.assertIn(["java.lang.Runtime.gc", "java.lang.System.gc", "shop.Pauses.trim",
                       "shop.Pauses.main"], [group["stack"] for group in stats["induced_stacks"]])
        self.assertEqual(stats["by_heaplab"]["count"], 0)
        self.assertTrue(0 < stats["summary"]["paused_share"] < 1)

        self.assertGreater(count, 14)
        for pause in stats["collections"]:
            self.assertGreater(pause["pause_ns"], 0)
            self.assertEqual((pause["reason"], pause["generation"], pause["kind"]),
                             ("Induced", 2, "blocking") if pause["induced"]
                             else ("Allocation Failure", 0, "blocking"))
            for key in "gen0_before_bytes", "promoted_bytes", "fragmentation":
                self.assertIsNone(pause[key])

    def test_the_agents_own_collections_are_not_the_programs(self):
        stats, _ = self.gcstats("--strategy", "sampled", collector="G1")
        self.assertEqual(self.asked(stats), {"shop.Pauses.trim": 12, "shop.Pauses.flush": 2})
        self.assertEqual([(pause["reason"], pause["induced"]) for pause in stats["collections"]
                          if pause["by_heaplab"]], [("Heaplab", False)])

    def test_a_request_that_the_jvm_ignores_is_blamed_for_nothing(self):
        stats, count = self.gcstats("--strategy", "none", flags=["-XX:+DisableExplicitGC"])
        self.assertGreater(count, 0)
        self.assertEqual(stats["induced_stacks"], [])

    def test_calls_are_refused_before_the_program_runs(self):
        done = self.record(self.scene("", main="Pauses"), "--calls", "shop", status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("--calls is for .NET and the toy", done.stderr)


on_every_jdk(globals(), "Pauses")

if __name__ == "__main__":
    harness.main()
