"""Default answers on each .NET, with its collectors as users run them, held to the runtime's own
figures. The names of the classes that CI runs start with Quick, and the others with Rest."""
import os
import signal
import subprocess

import harness
from csharp import RUNTIMES, SERVER, WORKSTATION, DotnetCase, environment, scene
from harness import DATA, by_name, needs_data

QUICK = [(8, "Workstation"), (10, "Server")]


class Cell(DotnetCase):
    version = 10
    collector = SERVER
    full_size = False

    def setUp(self):
        if self.version not in RUNTIMES:
            self.skipTest(f"needs .NET {self.version}")
        super().setUp()

    def start_service(self, words, *options):
        return self.start_recording(scene(words, "Services", self.version), *options,
                                    env=environment(self.collector))

    def record_service(self, words, *options, status=0):
        return self.finish(self.start_service(words, *options), status, patience=600)

    def record_background(self, *options):
        """Gives the run, the bytes allocated, and the numbers of the last collections."""
        size = "1000000 6000" if self.full_size else "200000 1500"
        done = self.record_service(f"background {size}", *options)
        return done, *map(int, done.stdout.split())

    def counts(self, *options):
        return {row["type"]: row["objects"]
                for row in self.json("live", self.recording, *options)["types"]}

    def verdicts(self, strategies):
        done = self.heaplab("compare", self.recording, "--strategy", strategies)
        self.assertEqual(done.stderr, "")
        result = self.json("compare", self.recording, "--strategy", strategies)
        return [each["verdict"] for each in by_name(result).values()]

    def test_background_collections_go_on_and_the_table_is_exact(self):
        done, _, last_background, _ = self.record_background("--verify")
        self.assertGreater(last_background, 0)
        self.assertGreater(self.agreed(done), 1_000_000)
        self.assertIn("; 0 objects were never announced", done.stderr)
        self.assertEqual(self.verdicts("side-sorted"), ["exact"])

    def test_every_verb_counts_a_background_collection_as_the_runtime_does(self):
        _, allocated, last_background, last_blocking = self.record_background()
        stats = self.json("gcstats", self.recording)
        kinds = {each["index"]: each["kind"] for each in stats["collections"]}
        self.assertEqual((kinds[last_background], kinds[last_blocking]), ("background", "blocking"))
        self.assertAlmostEqual(stats["total"]["allocated_bytes"] / allocated, 1, delta=0.005)
        self.assertEqual(stats["added_by_heaplab"]["count"],
                         list(kinds.values()).count("background"))
        self.assertEqual(self.json("live", self.recording, "--at", last_background)["as_of"],
                         {"kind": "full collection", "collection": last_background})
        # Of all the garbage arrays, only the latest and a few of the runtime's own may be left.
        self.assertLess(self.counts("--at", last_background)["System.Byte[]"], 50)

    def test_allocation_is_counted_under_every_kind_of_strategy(self):
        # Sampled counts gen0 by its samples, and this is more than five of their deviations.
        for strategy, slack in [("none", 0.005), ("sampled", 0.05)][:1 + (self.version >= 10)]:
            _, allocated, *_ = self.record_background("--strategy", strategy)
            stats = self.json("gcstats", self.recording)
            self.assertAlmostEqual(stats["total"]["allocated_bytes"] / allocated, 1, delta=slack)
            self.assertEqual(stats["added_by_heaplab"]["count"], 0)

    def test_a_busy_program_replays(self):
        for _ in range(10 if self.full_size else 1):
            self.record_service("busy")
            self.assertEqual(self.verdicts("side-table"), ["exact"])

    def test_sampled_is_right_or_refused(self):
        if self.version < 10:
            done = self.record_service("regions", "--strategy", "sampled", status=2)
            self.assertIn("does not sample allocations", done.stderr)
            self.assertEqual(done.stdout, "")
            return
        for _ in range(10 if self.full_size else 1):
            self.agreed(self.record_service("busy", "--strategy", "sampled", "--verify"))
            self.assertEqual(self.verdicts("sampled"), ["estimate"])

    def stop_host(self, send, number, *options):
        """Gives the number of the last collection before the signal."""
        host = self.start_service("host", *options)
        last = int(host.stdout.readline())
        send(host.pid, number)
        self.finish(host)
        return last

    def test_a_service_is_counted_before_it_is_told_to_stop(self):
        self.stop_host(os.kill, signal.SIGTERM)
        self.assertEqual(self.counts()["Quote"], 20_000)
        diff = self.json("diff", self.recording)
        quotes = next(row for row in diff["types"] if row["type"] == "Quote")
        self.assertEqual(quotes["after_objects"], 20_000)
        self.stop_host(os.kill, signal.SIGTERM, "--graph")
        self.assertEqual(self.json("why", self.recording, "--type", "Quote")["objects"], 20_000)

    def test_after_a_signal_to_the_group_the_last_collection_before_it_answers(self):
        last = self.stop_host(os.killpg, signal.SIGINT)
        as_of = self.json("live", self.recording)["as_of"]
        self.assertEqual((as_of["collection"], as_of["before_stop_signal"]), (last, True))
        self.assertGreater(self.counts()["Quote"], 15_000)
        self.assertEqual(self.json("diff", self.recording)["to"], as_of)
        self.assertIn("before the program was told to stop",
                      " ".join(self.heaplab("live", self.recording).stdout.split()))

    def test_a_signal_to_the_group_is_dated_rightly_when_the_launcher_gets_no_core(self):
        def starve_and_signal(launcher, number):
            core = min(os.sched_getaffinity(0))
            os.sched_setaffinity(launcher, {core})
            os.sched_setscheduler(launcher, os.SCHED_IDLE, os.sched_param(0))
            with subprocess.Popen(["taskset", "-c", str(core), "timeout", "0.3", "sh", "-c",
                                   "echo; while :; do :; done"], stdout=subprocess.PIPE) as rival:
                rival.stdout.readline()
                os.killpg(launcher, number)

        last = self.stop_host(starve_and_signal, signal.SIGINT)
        self.assertEqual(self.json("live", self.recording)["as_of"]["collection"], last)

    def test_no_gc_regions_are_left_alone_and_keep_their_numbers(self):
        done = self.record_service("regions", "--strategy", "side-table",
                                   "--snapshot-every", "200ms")
        first, second = map(int, done.stdout.split())
        listed = [each["index"] for each in self.json("gcstats", self.recording)["collections"]]
        self.assertEqual(listed[-3:], [first, second, second + 1])
        for number, late in (first, None), (second, 200):
            counts = self.counts("--at", number)
            self.assertEqual((counts["Early"], counts.get("Late")), (100, late))
        for unused in set(range(1, first)) - set(listed):
            self.assertIn("no-GC region",
                          self.heaplab("live", self.recording, "--at", unused, status=2).stderr)
        self.heaplab("diff", self.recording)

    def test_stacks_name_dynamic_methods_and_show_where_they_are_cut(self):
        self.record_service("emitted", "--stacks")
        lines = self.heaplab("live", self.recording, "--format", "folded").stdout.splitlines()
        for stack in "Oven;Baked", "Pot;Services.Boil;Boiled", "Stove;Pan;Services.Fry;Fried":
            self.assertIn(f"Services.Main;Services.Emitted;{stack} 16800", lines)
        buried, = (line for line in lines if line.endswith(";Buried 24"))
        self.assertTrue(buried.startswith("(more frames);Services.Dig;"))

    def test_the_other_exact_strategies_agree_with_the_runtime(self):
        for strategy in "header-tag", "weak-handle":
            done = self.record_service("emitted", "--verify", "--strategy", strategy)
            self.assertGreater(self.agreed(done), 2100)
            self.assertEqual(self.counts()["Baked"], 700)


@needs_data
class QuickStoredRecordings(harness.Case):
    def verdict(self, name, strategy):
        result = self.json("compare", DATA / "../cases" / name, "--strategy", strategy)
        return by_name(result)[strategy]["verdict"]

    def test_objects_that_the_first_release_announced_twice_count_once(self):
        self.assertEqual(self.verdict("busy-overlap.hlt", "side-table"), "exact")

    def test_every_verb_counts_them_once(self):
        path = DATA / "../cases/busy-overlap.hlt"
        truth = self.json("compare", path, "--strategy", "none")["truth"]
        with subprocess.Popen([harness.HEAPLAB, "export", path], stdout=subprocess.PIPE) as export:
            rows = sum(1 for _ in export.stdout) - 1
        self.assertEqual(rows, truth["objects_allocated"])

    def test_a_sample_may_take_a_swept_samples_address(self):
        self.assertEqual(self.verdict("busy-sampled.hlt", "sampled"), "estimate")


def add_cells(tests):
    for version in 8, 9, 10:
        for name, collector in ("Workstation", WORKSTATION), ("Server", SERVER):
            for suite in ["Rest", "Quick"][:1 + ((version, name) in QUICK)]:
                title = f"{suite}{name}OnDotnet{version}"
                globals()[title] = type(title, (tests,), {
                    "version": version, "collector": collector, "full_size": suite == "Rest"})


add_cells(globals().pop("Cell"))
harness.main()
