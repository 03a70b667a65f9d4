"""Stored recordings of format version 2 give what their JVMs' logs said. It needs no runtime."""
import harness

STORED = harness.ROOT / "tests/trace/version2"
STALLS = STORED / "jvm-stalls.hlt"  # Cases.java: stall, on JDK 25 with ZGC
FULL = STORED / "jvm-out-of-memory.hlt"  # skewed collect fill-local, on JDK 17 with G1
# A service that keeps 3,000 quotes, on .NET 10, stopped by a signal to its process group.
BACKGROUND = STORED / "clr-background.hlt"
HOLDER = "shop.Cases$Holder"
MIB = 1 << 20


def row_of(result, name):
    return next(row for row in result["types"] if row["type"] == name)


class Stored(harness.Case):
    def test_they_open_whole_and_replay(self):
        for path in STALLS, FULL:
            result = self.json("compare", path)
            self.assertEqual(result["warnings"], [])
            self.assertEqual(result["recording"]["program"], "java shop.Cases")
            self.assertEqual(harness.by_name(result)["sampled"]["verdict"], "estimate")

    def test_stalls_come_first(self):
        stats = self.json("gcstats", STALLS)
        self.assertEqual((stats["total"]["count"], stats["stalls"]["count"]), (21, 30))
        self.assertAlmostEqual(stats["stalls"]["total_ns"] / 1e6, 395, delta=1)
        self.assertEqual(stats["advice"][0]["topic"], "stalls")
        self.assertEqual(stats["added_by_heaplab"]["count"], 1)

    def test_a_collection_that_frees_no_sample_is_no_baseline(self):
        self.assertRegex(self.heaplab("diff", STALLS, "--from", 3, status=2).stderr,
                         "collection 3 does not show which objects are alive.* 21")

    def test_every_verb_has_one_number_for_a_collection(self):
        rows = self.json("gcstats", FULL)["collections"]
        self.assertEqual(sorted(row["gc_id"] for row in rows), list(range(27)))
        self.assertEqual([rows[7][key] for key in ("name", "cause", "before_bytes", "pause_ns")],
                         ["Pause Full", "System.gc()", 41 * MIB, 10_133_000])
        self.assertEqual([row["index"] for row in rows if row["by_heaplab"]], [23, 27])
        self.assertEqual(self.json("live", FULL)["as_of"],
                         {"kind": "census", "collection": 23, "out_of_memory": True})
        self.assertEqual([row_of(self.json("live", FULL, "--at", at), HOLDER)["objects"]
                          for at in (8, 23, 27)], [400, 611, 400])

    def test_the_samplers_own_answer_can_still_be_had(self):
        sampled = self.json("live", FULL, "--strategy", "sampled")
        self.assertFalse(sampled["counted"])
        self.assertGreater(row_of(sampled, HOLDER)["objects"], 100_000)

    def test_growth_is_counted_wherever_there_is_a_census(self):
        self.assertEqual(self.json("diff", FULL)["from"], {"kind": "start", "collection": 0})
        self.assertEqual(row_of(self.json("diff", FULL, "--from", 8), HOLDER)["net_objects"], 211)
        young = row_of(self.json("diff", FULL, "--from", 2), HOLDER)
        self.assertEqual(young["after_objects"], 611)
        self.assertTrue(400 < young["net_objects"] <= 611, young)

    def test_late_ranges_an_unused_number_and_a_stop_signal(self):
        result = self.json("compare", BACKGROUND, "--strategy", "side-table,side-hash")
        self.assertEqual(result["warnings"], [])
        self.assertEqual([each["verdict"] for each in result["strategies"]], ["exact", "exact"])
        stats = self.json("gcstats", BACKGROUND)
        self.assertEqual([each["index"] for each in stats["collections"]], list(range(2, 11)))
        self.assertEqual(stats["added_by_heaplab"]["count"], 2)
        live = self.json("live", BACKGROUND)
        self.assertEqual(live["as_of"],
                         {"kind": "collection", "collection": 9, "before_stop_signal": True})
        self.assertEqual(row_of(live, "Quote")["objects"], 3000)


harness.main()
