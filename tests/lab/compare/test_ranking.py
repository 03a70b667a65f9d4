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


main()
