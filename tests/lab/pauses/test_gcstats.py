"""`gcstats` as a user runs it. test_pauses.c holds each figure to the referee's."""
import csv
import io

import harness
from harness import SMALL, Case, settings

STORED = harness.ROOT / "tests/trace/version1"
DECODE = ["System.GC.AddMemoryPressure", "Imaging.Bitmap.Decode", "Gallery.Viewer.Show",
          "Gallery.Program.Main"]


def groups(stats):
    return [(group["function"], group["not_forced"], group["count"])
            for group in stats["induced_stacks"]]


def topics(stats):
    return [finding["topic"] for finding in stats["advice"]]


class Toy(Case):
    def test_it_points_at_the_library_that_adds_pressure(self):
        # 4 MiB of pressure is 32 photos, and closing an album after 500 starts the count again.
        stats = self.json("gcstats", "induced", *settings(induced_photos=1000))
        self.assertEqual(groups(stats), [("Imaging.Bitmap.Decode", True, 2 * (500 // 32)),
                                         ("Gallery.Album.Close", False, 2)])
        self.assertEqual(stats["induced_stacks"][0]["stack"], DECODE)
        self.assertEqual([(row["count"], row["induced"], row["not_forced"])
                          for row in stats["generations"]], [(0, 0, 0), (0, 0, 0), (32, 32, 30)])
        self.assertEqual([(row["reason"], row["induced"]) for row in stats["collections"][-4:]],
                         [("InducedNotForced", True), ("Induced", True), ("Heaplab", False),
                          ("Heaplab", False)])

    def test_the_text_ends_with_the_advice_and_fits(self):
        text = self.heaplab("gcstats", "induced", *settings(induced_photos=200)).stdout
        self.assertRegex(" ".join(text.split("What to look at first")[1].split()),
                         "Look at Imaging.Bitmap.Decode, which caused 6 .*AddMemoryPressure")
        self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_the_advice_follows_the_cause(self):
        quiet = settings(induced_photos=400, induced_pressure=0)
        young = self.json("gcstats", "induced", *quiet, *settings(gc_gen0="64k"))
        self.assertEqual(topics(young), ["young"])
        self.assertIn("a heap snapshot would not help", young["advice"][0]["text"])
        self.assertEqual(topics(self.json("gcstats", "induced", *quiet)), ["none"])
        self.assertEqual(topics(self.json("gcstats", "induced", *quiet,
                                          *settings(gc_every=200)))[0], "full")
        large = self.write("large.csv", "type,size,dies_at\n" +
                           "".join(f"Frame,1000000,{row + 3}\n" for row in range(60)))
        self.assertEqual(topics(self.json("gcstats", large))[0], "large-objects")

    def test_the_share_is_survivors_over_all_the_work(self):
        stats, run = self.json("gcstats", "server", *SMALL), self.json("run", "server", *SMALL)
        self.assertEqual(len(stats["collections"]), run["collections"])
        paused = sum(row["pause_work"] for row in stats["collections"][:-2])
        self.assertAlmostEqual(stats["summary"]["paused_share"],
                               paused / (paused + run["bytes_allocated"]), places=5)
        self.assertIsNone(stats["summary"]["pause_ns"])

    def test_the_headline_accounts_for_every_row(self):
        stats = self.json("gcstats", "server", *SMALL)
        text = self.heaplab("gcstats", "server", *SMALL).stdout
        rows = len(stats["collections"])
        self.assertIn(f"{rows} collections: {rows - 2} of the program's (0 induced), and 2 that "
                      "heaplab forced", text)
        self.assertRegex(text, rf"\nprogram +{rows - 2} .*\nheaplab +2 .*\nall +{rows} ")
        for key in "count", "pause_work", "allocated_bytes":
            self.assertEqual(stats["total"][key], stats["summary"][key] + stats["by_heaplab"][key])

    def test_time_measures_the_same_collections(self):
        counted = self.json("gcstats", "induced", *SMALL)
        timed = self.json("gcstats", "induced", *SMALL, "--time", *settings(time_runs=3))
        summary = timed["summary"]
        self.assertEqual(groups(timed), groups(counted))
        self.assertEqual((timed["measure"], summary["runs"]), ("time", 3))
        self.assertTrue(0 < summary["min_total_pause_ns"] <= summary["pause_ns"]
                        <= summary["max_total_pause_ns"])
        self.assertTrue(all(row["pause_ns"] > 0 for row in timed["collections"]))

    def test_a_tag_word_fills_the_heap_sooner(self):
        plain, tagged = (self.json("gcstats", "binary-trees", *SMALL, *strategy)["summary"]["count"]
                         for strategy in ([], ["--strategy", "header-tag"]))
        self.assertGreater(tagged, plain)

    def test_tenured_bytes_are_those_that_reach_gen2(self):
        scenario = self.write("ages.lua", """
            Node = class "Node"
            keep(Node { size = 1000 })  collect(1)
            keep(Node { size = 200 })   collect(1)  collect(1)
            keep(Node { size = 48 })    collect(2)""")
        for collector, tenured in [("sliding", [0, 1000, 200, 0, 48, 0]),
                                   ("copying", [0, 0, 1000, 248, 0, 0])]:
            stats = self.json("gcstats", scenario, *settings(gc_collector=collector, gc_tenuring=2))
            self.assertEqual([row["tenured_bytes"] for row in stats["collections"]], tenured)
            self.assertEqual(stats["summary"]["tenured_bytes"], sum(tenured[:4]))

    def test_csv_has_a_row_for_each_collection(self):
        rows = self.json("gcstats", "induced", *SMALL)["collections"]
        text = self.heaplab("gcstats", "induced", *SMALL, "--format", "csv").stdout
        table = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual([list(row) for row in table], [list(row) for row in rows])
        self.assertEqual([(row["reason"], int(row["after_bytes"]), row["pause_ns"])
                          for row in table],
                         [(row["reason"], row["after_bytes"], "") for row in rows])


class Recordings(Case):
    def record(self, *options):
        path = self.folder / "toy.hlt"
        self.heaplab("record", "-o", path, "induced", *SMALL, *options)
        return path

    def test_a_recording_gives_what_its_source_does(self):
        direct = self.json("gcstats", "induced", *SMALL)
        for strategy in "none", "side-table":
            recorded = self.json("gcstats", self.record("--strategy", strategy))
            for key in "collections", "summary", "induced_stacks", "advice":
                self.assertEqual(recorded[key], direct[key])

    def test_the_jvmti_surface_keeps_the_stacks_and_guesses_nothing(self):
        stats = self.json("gcstats", self.record("--strategy", "sampled"))
        self.assertEqual(groups(stats), groups(self.json("gcstats", "induced", *SMALL)))
        self.assertEqual({(row["generation"], row["after_bytes"], row["pause_work"])
                          for row in stats["collections"]}, {(None, None, None)})
        self.assertEqual(stats["by_heaplab"]["count"], 2)

    def test_what_a_recording_cannot_give_is_refused(self):
        path = self.record()
        self.assertIn("holds no times", self.heaplab("gcstats", path, "--time", status=2).stderr)
        self.assertIn("record with --strategy none",
                      self.heaplab("gcstats", path, "--strategy", "none", status=2).stderr)

    def test_files_without_stacks_still_keep_our_collections_apart(self):
        for name, own in ("toy", 2), ("clr", 1), ("jvm", 1):
            stats = self.json("gcstats", STORED / f"{name}.hlt")
            self.assertGreaterEqual(stats["by_heaplab"]["count"], own, name)
            self.assertTrue(stats["collections"][-1]["by_heaplab"], name)
            self.assertEqual([group for group in stats["induced_stacks"] if group["stack"]], [])

    def test_the_stored_dotnet_storm(self):
        stats = self.json("gcstats", STORED / "clr-pauses.hlt")
        rows = stats["collections"]
        # As the program printed them.
        self.assertEqual([sum(row["generation"] >= generation for row in rows)
                          for generation in range(3)], [43, 37, 17])
        self.assertEqual(rows[-1]["free_bytes"], 2136784)
        self.assertAlmostEqual(stats["summary"]["pause_ns"] / 100373000, 1, delta=0.1)
        self.assertEqual({row["kind"] for row in rows}, {"blocking", "background", "foreground"})
        self.assertEqual({row["function"] for row in rows if row["not_forced"]}, {DECODE[1]})

    def test_the_stored_java_storm(self):
        stats = self.json("gcstats", STORED / "jvm-pauses.hlt")
        self.assertEqual(groups(stats),
                         [("shop.Pauses.trim", False, 12), ("shop.Pauses.flush", False, 2)])

    def test_a_file_that_is_cut_short_gives_its_start(self):
        whole = (STORED / "clr-pauses.hlt").read_bytes()
        stats = self.json("gcstats", self.write("cut.hlt", whole[:len(whole) // 2]))
        self.assertIn("cut short", stats["warnings"][0])
        self.assertLess(len(stats["collections"]), 43)


if __name__ == "__main__":
    harness.main()
