"""Who is ranked against whom, and what a win rests on."""
import math
import statistics

from harness import ROOT, SMALL, Case, by_name, main, settings

T_FOR_THREE_ROUNDS = 4.303


class Ranking(Case):
    def text(self, *words):
        return " ".join(self.heaplab("compare", *SMALL, *words).stdout.split())

    def test_each_group_has_its_own_winner_and_work_names_none(self):
        result = self.json("compare", *SMALL)
        rows = by_name(result)
        self.assertEqual([rows[name]["group"] for name in
                          ("none", "header-tag", "jvmti-tag", "snapshot", "sampled")],
                         [None, "deaths", "deaths", "counts", "estimates"])
        self.assertEqual(list(result["winners"]), ["memory"])
        for group in "deaths", "estimates":
            memory = {name: row["memory_peak_bytes"] for name, row in rows.items()
                      if row["group"] == group and row["live_bytes"] is not None}
            self.assertEqual([name for name in result["winners"]["memory"] if name in memory],
                             [min(memory, key=memory.get)])

    def test_a_strategy_with_no_rival_wins_nothing(self):
        unlike = ["--strategy", "side-table,snapshot,sampled"]
        self.assertEqual(self.json("compare", *SMALL, *unlike)["winners"], {"memory": []})
        self.assertTrue(self.text(*unlike).endswith("so none is ranked."))
        self.assertNotIn("ranked", self.text("--strategy", "side-table"))

    def test_a_rival_that_stops_loses(self):
        result = self.json("compare", *SMALL, "--strategy", "header-tag,side-hash",
                           *settings(profiler_limit="200k"))
        self.assertIsNotNone(by_name(result)["side-hash"]["stopped_after_objects"])
        self.assertEqual(result["winners"]["memory"], ["header-tag"])

    def test_the_interval_follows_from_the_samples_of_each_round(self):
        result = self.json("compare", *SMALL, "--strategy", "none,side-table,weak-handle",
                           "--time", *settings(time_runs=3))
        times = {name: row["time"] for name, row in by_name(result).items()}
        for time in times.values():
            logarithms = [math.log(own / baseline) for own, baseline in
                          zip(time["samples_ns"], times["none"]["samples_ns"], strict=True)]
            mean = statistics.mean(logarithms)
            margin = T_FOR_THREE_ROUNDS * statistics.stdev(logarithms) / math.sqrt(3)
            for key, expected in ("ratio", mean), ("ratio_low", mean - margin), \
                                 ("ratio_high", mean + margin):
                self.assertAlmostEqual(math.log(time[key]), expected, places=5)
            self.assertEqual(time["cpu_ns"], statistics.median(time["samples_ns"]))
            self.assertTrue(0 < time["pause_ns"] < time["cpu_ns"])
        del times["none"]
        best = min(times.values(), key=lambda time: time["ratio"])
        self.assertEqual(result["winners"]["cpu"],
                         [name for name in times if times[name]["ratio_low"] <= best["ratio_high"]])

    def test_one_round_has_no_interval_and_so_no_winner(self):
        result = self.json("compare", *SMALL, "--strategy", "side-table,weak-handle", "--time",
                           *settings(time_runs=1))
        self.assertIsNone(result["strategies"][0]["time"]["ratio_low"])
        self.assertEqual(result["winners"]["cpu"], ["side-table", "weak-handle"])

    def test_every_built_in_strategy_does_the_same_job_when_it_is_timed(self):
        recordings = sorted((ROOT / "tests/trace/version2").glob("*.hlt"))
        self.assertTrue(recordings)
        for source in ["server", *SMALL], ["random-graph", *SMALL], *zip(recordings):
            result = self.json("compare", *source, "--time", *settings(time_runs=1))
            self.assertEqual({row["time"]["same_job"] for row in result["strategies"]
                              if "time" in row}, {True}, source)

    def test_rounds_go_on_only_while_a_place_is_open(self):
        result = self.json("compare", *SMALL, "--time")
        times = {name: row["time"] for name, row in by_name(result).items()}
        self.assertEqual(times["none"]["runs"], max(time["runs"] for time in times.values()))
        self.assertEqual(times["snapshot"]["runs"], 5)
        self.assertTrue(all(3 <= time["runs"] <= 15 for time in times.values()))

    def test_the_default_text_is_one_table_and_a_short_conclusion(self):
        text = self.heaplab("compare", *SMALL, "--time", *settings(time_runs=2)).stdout
        self.assertEqual(text.count("\nstrategy "), 1)
        self.assertRegex(text, r"(?s)\nLeast memory: [^.]*(\.\d[^.]*)*\.\nLeast CPU: .*\.\n$")
        self.assertLessEqual(max(map(len, text.splitlines())), 100)


class Lookups(Case):
    def test_they_come_at_the_chosen_rate_and_are_answered_alike_with_the_referee_off(self):
        recording = self.folder / "a.hlt"
        self.heaplab("record", "server", *SMALL, "--strategy", "side-table", "-o", recording)
        for source in ["server", *SMALL], ["random-graph", *SMALL], [recording]:
            result = self.json("compare", *source, "--time",
                               *settings(time_runs=1, lookup_rate=0.25))
            rows = {name: row for name, row in by_name(result).items() if row["verdict"] != "n/a"}
            for name, row in rows.items():
                with self.subTest(name, source=source[0]):
                    self.assertAlmostEqual(row["lookups"] / result["truth"]["objects_allocated"],
                                           0.25, delta=0.03)
                    self.assertTrue(row["time"]["same_job"])
                    if row["group"] == "deaths":
                        self.assertEqual(row["lookups_answered"], row["lookups"])
            self.assertEqual(rows["snapshot"]["lookups_answered"], 0)

    def test_a_recording_of_samples_cannot_have_them(self):
        recording = self.folder / "a.hlt"
        self.heaplab("record", "server", *SMALL, "--strategy", "sampled", "-o", recording)
        done = self.heaplab("compare", recording, *settings(lookup_rate=1), status=2)
        self.assertIn("lookup.rate needs a recording of every object", done.stderr)


class Survival(Case):
    def test_the_measured_share_is_the_chosen_one_until_the_ring_is_too_small(self):
        points = self.json("sweep", "survival", *SMALL, "--strategy", "none",
                           "--vary", "survival.live=1m,8k", "--vary", "survival.share=0.1,0.6")
        measured = [point["truth"]["survival"] for point in points["points"]]
        for found, wanted in zip(measured, [0.1, 0.6, 8 / 144, 8 / 144], strict=True):
            self.assertAlmostEqual(found, wanted, delta=0.02)


class Ranges(Case):
    def sweep(self, source, *options):
        return self.json("sweep", source, "--strategy", "side-table", *options,
                         "--vary", "gc.collector=sliding,copying")["points"]

    def test_copying_parts_the_neighbours_of_a_tree(self):
        sliding, copying = (point["truth"]["objects_per_range"] for point in self.sweep(
            "binary-trees", *SMALL, "--set", "gc.gen2=1g"))
        self.assertGreater(sliding, 100)
        self.assertLess(copying, 5)

    def test_a_lifetimes_file_is_copied_in_allocation_order_and_says_so(self):
        # Of every four objects, three live on. The dead hand their roots on, out of order.
        rows = "".join(f"T,32,{row + 7 if row % 4 == 0 else ''}\n" for row in range(1, 4000))
        path = self.write("lives.csv", "type,size,dies_at\n" + rows + "T,32,\n" * 8)
        sliding, copying = self.sweep(path, "--set", "gc.gen0=16k")
        for point in sliding, copying:
            self.assertGreater(point["truth"]["objects_per_range"], 2.9)
        self.assertEqual(sliding["warnings"], [])
        self.assertIn("allocation order", copying["warnings"][0])


main()
