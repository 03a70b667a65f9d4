import csv
import json
import re

from harness import ROOT, SMALL, Case, by_name, main, settings

PAIR = ["--strategy", "header-tag,side-sorted"]
GRID = ["sweep", "leak", *SMALL, *PAIR, "--vary", "track.fraction=0.01,0.1,1", "--vary", "seed=1,2"]


class Sweep(Case):
    def axis(self, text):
        result = self.json("sweep", self.write("a.trace", ""), "--strategy", "none", "--vary", text)
        return result["vary"][text.split("=")[0]]

    def test_ranges(self):
        self.assertEqual(self.axis("gc.gen0=1k..8k"), [1024, 2048, 4096, 8192])
        self.assertEqual(self.axis("gc.every=0..3,10..30:+15"), [0, 1, 2, 3, 10, 25, 30])
        self.assertEqual(self.axis("track.fraction=0.001..1:x10"), [0.001, 0.01, 0.1, 1])
        self.assertEqual(self.axis("gc.compact=never,auto"), ["never", "auto"])

    def test_a_point_is_the_comparison_with_those_settings(self):
        point = self.json(*GRID)["points"][3]
        self.assertEqual(point["values"], {"track.fraction": 0.1, "seed": 2})
        alone = self.json("compare", "leak", *SMALL, *PAIR, "--seed", 2,
                          *settings(track_fraction=0.1))
        self.assertEqual(point["strategies"], alone["strategies"])

    def test_it_says_where_the_winner_changes(self):
        command = ["sweep", "leak", *PAIR, *settings(leak_pages=5000), "--vary",
                   "track.fraction=0.001,0.01,0.9,1"]
        result = self.json(*command)
        for point, winner in zip(result["points"], ["side-sorted"] * 2 + ["header-tag"] * 2):
            memory = {name: each["memory_peak_bytes"] for name, each in by_name(point).items()}
            self.assertEqual((min(memory, key=memory.get), point["winners"]["memory"]),
                             (winner, [winner]))
        sentence = ("Memory: side-sorted wins from track.fraction=0.001 to 0.01; "
                    "header-tag wins from track.fraction=0.9 to 1.")
        self.assertEqual(result["crossovers"], [sentence])
        text = self.heaplab(*command).stdout
        self.assertIn(sentence, " ".join(text.split()))
        self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_it_says_once_why_a_strategy_cannot_run(self):
        text = self.heaplab("sweep", ROOT / "tests/trace/version1/clr.hlt", "--vary", "seed=1,2",
                            "--strategy", "side-table,jvmti-tag").stdout
        self.assertEqual(text.count("jvmti-tag cannot run here: it needs JVMTI"), 1)

    def test_it_is_silent_about_ties(self):
        once = self.json(*GRID, "--time", *settings(time_runs=1))
        self.assertEqual({len(point["winners"]["cpu"]) for point in once["points"]}, {2})
        self.assertEqual({sentence[:6] for sentence in once["crossovers"]}, {"Memory"})

    def test_each_group_is_a_contest_of_its_own(self):
        result = self.json("sweep", "leak", *SMALL, "--vary", "seed=1,2", "--strategy",
                           "side-sorted,side-hash,snapshot,sampled,priority")
        deaths, samplers = result["crossovers"]
        self.assertEqual(deaths, "Memory, of those that report every death: side-sorted wins at "
                                 "every point.")
        self.assertRegex(samplers, "^Memory, of the samplers: (sampled|priority) wins")
        self.assertEqual(result["points"][0]["exact_winners"], {"memory": ["side-sorted"]})

    def test_the_shards_rows_together_are_the_whole(self):
        def lines(*options):
            return self.heaplab(*GRID, "--format", "csv", *options).stdout.splitlines()
        header, *whole = lines("--jobs", 1)
        shards = [lines("--shard", f"{index}/4", "--jobs", 3) for index in range(1, 5)]
        self.assertEqual({shard[0] for shard in shards}, {header})
        self.assertEqual(sorted(row for shard in shards for row in shard[1:]), sorted(whole))
        self.assertEqual(len(whole), 12)

    def test_a_stopped_first_point_does_not_lose_the_time_columns(self):
        text = self.heaplab("sweep", "leak", *SMALL, "--strategy", "side-table", "--time",
                            "--vary", "profiler.limit=1k,0", "--format", "csv").stdout
        self.assertEqual([row["runs"] for row in csv.DictReader(text.splitlines())], ["", "5"])

    def test_a_csv_row_holds_what_is_needed_to_repeat_it(self):
        row = list(csv.DictReader(self.heaplab(*GRID, "--format", "csv").stdout.splitlines()))[7]
        again = self.json("compare", row["source"], "--seed", row["seed"], "--strategy",
                          row["name"], *(f"--set={each}" for each in row["settings"].split()))
        self.assertEqual(again["strategies"][0]["event_digest"], row["event_digest"])

    def test_a_mistake_is_refused_before_any_run(self):
        for options, hint in [
            ([], "needs something to vary"), (["--vary", "gc.gen0"], "KEY=a,b,c"),
            (["--vary", "gen0=1k"], "gc.gen0, gc.gen1"), (["--vary", "gc.gen0=4k,"], "cannot be"),
            (["--vary", "gc.gen0=4k..1k"], "upward"), (["--vary", "gc.limit=0..4m"], "start at 0"),
            (["--vary", "gc.every=1..9:0"], "step"), (["--vary", "seed=1..1t"], "more than 256"),
            (["--vary", "gc.compact=auto..never"], "commas"),
            (["--vary", "seed=1", "--vary", "seed=2"], "twice"),
            (["--vary", "leak.pages=1,2"], "no effect on server"),
            (["--vary", "seed=1..200", "--vary", "gc.every=1..200"], "--shard"),
            (["--vary", "seed=1", "--shard", "0/2"], "at least 1"),
            (["--vary", "seed=1", "--shard", "3/2"], "at most 2"),
            (["--vary", "seed=1", "--tolerance", "5"], "percentage"),
            (["--vary", "seed=1", "--tolerance", "5%"], "goes with --baseline"),
        ]:
            with self.subTest(options):
                self.assertIn(hint, self.heaplab("sweep", "server", *options, status=2).stderr)


class Baseline(Case):
    def test_a_figure_that_grew_past_the_tolerance_is_a_regression(self):
        old = self.json(*GRID)
        for mark in ["", "\N{BYTE ORDER MARK}"]:
            self.heaplab(*GRID, "--baseline", self.write("old.json", mark + json.dumps(old)))
        old["points"][4]["strategies"][1]["work"] /= 1.04
        path = self.write("old.json", json.dumps(old))
        self.heaplab(*GRID, "--baseline", path, "--tolerance", "5%")
        done = self.heaplab(*GRID, "--baseline", path, "--tolerance", "3%", status=1)
        self.assertEqual(re.findall(r"regression: (\S+) at (.*): (\w+) went", done.stderr),
                         [("side-sorted", '{"track.fraction": 1.0, "seed": 1}', "work")])

    def test_compare_takes_one_too_and_a_lost_verdict_regresses(self):
        command = ["compare", "leak", *SMALL, *PAIR]
        path = self.write("old.json", json.dumps(self.json(*command)))
        done = self.heaplab(*command, "--baseline", path, *settings(profiler_limit="1k"), status=1)
        self.assertIn("another profiler.limit", done.stderr)
        self.assertIn("from exact to unchecked", done.stderr)

    def test_a_strategy_that_stopped_regresses_only_by_stopping_sooner(self):
        command = ["compare", "leak", *SMALL, "--strategy", "jvmti-tag"]
        old = self.json(*command, *settings(profiler_limit="100k"))
        path = self.write("old.json", json.dumps(old))
        self.heaplab(*command, "--baseline", path)
        self.heaplab(*command, "--baseline", path, *settings(profiler_limit="20k"), status=1)

    def test_results_that_0_1_0_wrote_still_open_and_keep_their_keys(self):
        def keys(value, path=""):
            if isinstance(value, list):
                return {path} | {key for each in value for key in keys(each, path)}
            return {path} | {key for name in (value if isinstance(value, dict) else [])
                             for key in keys(value[name], f"{path}/{name}")}
        # Work names no winner; the changelog has the upgrade step.
        withdrawn = {"/points/winners/work", "/points/exact_winners/work"}
        for verb, *options in [["compare", "--seeds", 2], ["sweep", "--vary", "seed=1,2"]]:
            stored = ROOT / f"tests/lab/schema1/{verb}.json"
            done = self.heaplab(verb, "leak", "--strategy", "priority", *settings(leak_pages=5000),
                                *options, "--baseline", stored, "--tolerance", "900%",
                                "--format", "json")
            self.assertRegex(done.stderr, "compared with the baseline: [12]; not in it: 0;")
            self.assertLessEqual(keys(json.loads(stored.read_text())) - withdrawn,
                                 keys(json.loads(done.stdout)))

    def test_a_figure_that_cannot_be_compared_is_an_error(self):
        whole = json.dumps(self.json(*GRID))
        for key, values in [("work", [..., "12", None, -1, True]), ("memory_peak_bytes", [..., ""]),
                            ("stopped_after_objects", [..., "no"]), ("verdict", [..., "Exact"]),
                            ("name", [..., 7])]:
            for value in values:
                old = json.loads(whole)
                strategy = old["points"][4]["strategies"][1]
                strategy[key] = value
                if value is ...:
                    del strategy[key]
                with self.subTest(key, value=value):
                    path = self.write("old.json", json.dumps(old))
                    self.assertRegex(self.heaplab(*GRID, "--baseline", path, status=2).stderr,
                                     rf'old.json: points\[4\].strategies\[1\] .*"{key}" is')

    def test_a_figure_that_only_one_side_knows_does_not_pass(self):
        old = self.json(*GRID)
        old["points"][0]["strategies"][0]["profiler_bytes"] = None
        done = self.heaplab(*GRID, "--baseline", self.write("old.json", json.dumps(old)), status=1)
        self.assertIn("profiler_bytes is unknown in the baseline", done.stderr)

    def test_a_baseline_that_checks_nothing_is_an_error(self):
        other = json.dumps(self.json("compare", "leak", *SMALL, *PAIR))
        for content, hint in [(other, "none of these"), ('{\n"a": }', "old.json:2:"),
                              ("[]", "not a JSON result")]:
            done = self.heaplab(*GRID, "--baseline", self.write("old.json", content), status=2)
            self.assertIn(hint, done.stderr)


main()
