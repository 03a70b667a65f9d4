"""side-census on each .NET, with background collections on. The names of the classes that CI runs
start with Quick, and the others with Rest."""
import re

import harness
from csharp import (PLANTED_AGENT, RUNTIMES, SEGMENTS, SERVER, WORKSTATION, DotnetCase,
                    environment, scene)
from harness import by_name

COLLECTORS = {"Workstation": WORKSTATION, "Server": SERVER, "Segments": SEGMENTS}


class CensusCase(DotnetCase):
    version = 10
    collector = WORKSTATION
    stretch = 2

    def setUp(self):
        if self.version not in RUNTIMES:
            self.skipTest(f"needs .NET {self.version}")
        super().setUp()

    def record_censuses(self, *options, planted=None, status=0):
        more = {"program": self.install(PLANTED_AGENT)} if planted else {}
        return self.record(scene(str(self.stretch), "Census", self.version), "--strategy",
                           "side-census", "--snapshot-every", "200ms", *options, status=status,
                           env=environment(self.collector, PLANTED=planted or ""), **more)

    def assert_background_goes_on(self, first, second):
        stats = self.json("gcstats", self.recording)
        background = [each["index"] for each in stats["collections"]
                      if each["kind"] == "background"]
        self.assertTrue(any(first < number < second for number in background), background)
        self.assertTrue(any(second < number for number in background), background)
        self.assertGreater(stats["added_by_heaplab"]["count"], 0)

    def assert_fates(self, first, second):
        diff = self.json("diff", self.recording, "--from", first, "--to", second)
        fates = {row["type"]: [row[f"{part}_objects"] for part in ("new", "survived", "died")]
                 for row in diff["types"]}
        self.assertEqual(fates["Order"], [5000, 7000, 3000])
        self.assertEqual(fates["Old[]"], [0, 0, 3000])
        self.assertEqual(fates["Large[]"], [40, 0, 40])
        self.assertEqual(fates["Pinned[]"], [400, 0, 400])
        self.assertEqual(fates["Young[]"], [400, 0, 400])


class Cell(CensusCase):
    def test_the_walk_is_the_runtimes_heap_dump_and_background_collections_go_on(self):
        done = self.record_censuses(planted="heap dump")
        censuses = re.findall(r"^dump (\d+) walk (\d+) (\w+)$", done.stderr, re.MULTILINE)
        self.assertGreaterEqual(len(censuses), 2)
        for dumped, walked, verdict in censuses:
            self.assertEqual((walked, verdict), (dumped, "same"))
        self.assertGreater(int(censuses[-1][0]), 112_000)
        first, second = map(int, done.stdout.split())
        self.assert_background_goes_on(first, second)
        self.assert_fates(first, second)
        self.assertEqual(self.heaplab("diff", self.recording).stderr, "")  # It replays the samples.

    def test_it_agrees_with_weak_handles(self):
        done = self.record_censuses("--verify")
        self.assertGreater(self.agreed(done), 300_000)
        self.assert_background_goes_on(*map(int, done.stdout.split()))


class QuickAnswers(CensusCase):
    def test_a_recording_answers_at_its_censuses_and_says_what_it_cannot(self):
        done = self.record_censuses()
        first, second = map(int, done.stdout.split())
        self.assertNotIn("turned off", done.stderr)
        self.assert_fates(first, second)
        for at, orders in (first, 10_000), (second, 12_000):
            rows = self.json("live", self.recording, "--at", at)["types"]
            self.assertIn(("Order", orders), [(row["type"], row["objects"]) for row in rows])
        whole = self.json("diff", self.recording)
        self.assertEqual((whole["from"]["kind"], whole["to"]["kind"]), ("census", "census"))
        captured = self.json("run", self.recording)["recording"]["captured"]
        self.assertEqual({"allocations", "ranges", "census objects"} & set(captured),
                         {"census objects"})
        rows = by_name(self.json("compare", self.recording, "--strategy", "side-census"))
        self.assertEqual(rows["side-census"]["verdict"], "n/a")
        self.assertIn("`record --strategy side-table` keeps those", rows["side-census"]["note"])
        kinds = self.json("gcstats", self.recording)["collections"]
        background = next(each["index"] for each in kinds if each["kind"] == "background")
        for words, reason in [(["live", "--at", background], "this needs a census"),
                              (["live", "--by", "age"], "first meets an object at a census"),
                              (["diff", "--set", "replay.objects=1000"], "raise replay.objects")]:
            self.assertIn(reason, self.heaplab(*words, self.recording, status=2).stderr)

    def test_verify_sees_an_id_pass_to_an_object_in_swept_memory(self):
        self.stretch = 20
        done = self.record_censuses("--verify", planted="reuse ignored", status=1)
        # The new object has the dead one's id. Which half of that shows first depends on timing.
        self.assertRegex(" ".join(done.stderr.split()),
                         "never tracked, but the profiler now calls it|its death was not reported")

    def test_verify_takes_up_the_objects_that_a_census_meets_unannounced(self):
        done = self.record_censuses("--verify", planted="births hidden")
        self.assertGreater(self.agreed(done), 300_000)
        self.assertRegex(done.stderr, r"; [\d,]{3,} objects were never announced")


class RestAnswers(CensusCase):
    def test_with_no_census_the_message_says_how_to_get_one(self):
        self.record(scene("keep 10"), "--strategy", "side-census", "--set", "record.exit_census=0")
        self.assertIn("holds no census", self.heaplab("live", self.recording, status=2).stderr)

    def test_a_single_census_is_compared_with_the_start(self):
        self.record(scene("keep 1000"), "--strategy", "side-census")
        rows = {row["type"]: row for row in self.json("diff", self.recording)["types"]}
        self.assertEqual(rows["Shop.Order"]["new_objects"], 1000)

    def test_it_is_exact_with_many_threads_unloaded_classes_and_a_graph(self):
        for words, *options in ["storm 4000"], ["unload", "--graph"], ["storm 2000", "--graph"]:
            with self.subTest(words):
                done = self.record(scene(words), "--strategy", "side-census", "--verify",
                                   "--snapshot-every", "50ms", *options, env=environment(SERVER))
                self.assertGreater(self.agreed(done), 1000)
                self.assertGreater(len(self.json("diff", self.recording)["types"]), 1)

    def test_a_census_that_waits_out_no_gc_regions_is_exact(self):
        done = self.record(scene("regions", "Services"), "--strategy", "side-census", "--verify",
                           "--snapshot-every", "200ms")
        self.assertGreater(self.agreed(done), 300)
        self.assertEqual(self.live()["Late"], 200)


def add_cells(tests):
    for version in 8, 9, 10:
        for name, collector in COLLECTORS.items():
            for suite in ["Rest", "Quick"][:1 + (version != 9 and name != "Segments")]:
                title = f"{suite}{name}OnDotnet{version}"
                globals()[title] = type(title, (tests,), {
                    "version": version, "collector": collector,
                    "stretch": 2 if suite == "Quick" else 30})


add_cells(globals().pop("Cell"))
harness.main()
