from harness import SMALL, Case, by_name, main, settings

TRAPS = settings(sample_interval="32k", periodic_live="2m", mixed_live="2m")


def jfr_run(rule, arrays=200000):
    return ["compare", "steady", "--strategy", "old-object", "--seeds", 1, "--set",
            f"old-object.rule={rule}", *settings(gc_context="32k", steady_arrays=arrays)]


class Accuracy(Case):
    def accuracy(self, workload, strategy, *options, status=0):
        result = self.json("compare", workload, "--strategy", strategy, "--seeds", 100, *options,
                           status=status)
        return result["strategies"][0]["accuracy"]

    def test_sound_estimators_are_unbiased_and_their_intervals_hold(self):
        for workload in ["periodic", "mixed"]:
            for strategy in ["sampled", "priority"]:
                accuracy = self.accuracy(workload, strategy, *TRAPS, *settings(sample_queue=32))
                with self.subTest(workload=workload, strategy=strategy):
                    self.assertEqual(accuracy["seeds"], 100)
                    self.assertLess(abs(accuracy["bias"]), 4 * accuracy["rms_error"] / 10)
                    self.assertTrue(0.05 < accuracy["rms_error"] < 0.35)
                    self.assertGreater(accuracy["coverage"], 0.87)

    def test_priority_knows_what_it_may_have_missed_after_the_heap_shrinks(self):
        rows = "".join(f"A,4000,{5000 if i % 400 else ''}\n" for i in range(5000))
        path = self.write("spike.csv", "type,size,dies_at\n" + rows)
        self.assertGreater(self.accuracy(path, "priority", *TRAPS)["coverage"], 0.87)

    def test_an_estimate_from_nothing_is_never_certain(self):
        result = self.json("compare", "leak", "--strategy", "side-table,sampled", *SMALL,
                           *settings(track_fraction=0.000001, sample_interval="1g"))
        for strategy in result["strategies"]:
            self.assertEqual(strategy["live_bytes"], 0)
            self.assertGreater(strategy["live_bytes_high"], result["truth"]["live_bytes"])

    def test_a_fixed_stride_never_meets_what_the_periodic_workload_keeps(self):
        accuracy = self.accuracy("periodic", "sampled", *TRAPS, *settings(sample_gaps="fixed"))
        self.assertEqual((accuracy["bias"], accuracy["coverage"]), (-1, 0))

    def test_weighing_by_max_is_wrong_and_worst_at_the_interval(self):
        accuracy = self.accuracy("mixed", "sampled", *TRAPS, *settings(sample_weight="max"),
                                 status=1)
        types = {each["name"]: each for each in accuracy["types"]}
        sites = {each["name"]: each for each in accuracy["sites"]}
        self.assertAlmostEqual(types["Mixed.Medium"]["bias"], -0.368, delta=0.06)
        self.assertEqual(types["Mixed.Large"]["bias"], 0)
        self.assertEqual(sites["Mixed.MakeMedium"]["bias"], types["Mixed.Medium"]["bias"])

    def test_a_share_of_the_objects_is_an_estimate_too(self):
        result = self.json("compare", "leak", "--strategy", "header-tag,side-table,jvmti-tag",
                           "--seeds", 16, *SMALL, *settings(track_fraction=0.25))
        for strategy in result["strategies"]:
            self.assertEqual(strategy["verdict"], "estimate")
            self.assertAlmostEqual(strategy["tracked_objects"] / result["truth"]["live_objects"],
                                   0.25, delta=0.04)
            self.assertAlmostEqual(strategy["accuracy"]["bias"], 0, delta=0.05)
            self.assertGreater(strategy["accuracy"]["rms_error"], 0)

    def test_a_share_s_interval_allows_for_the_large_objects_that_it_passed_over(self):
        for strategy, share in [("side-table", 0.001), ("side-table", 0.1), ("side-table", 0.9),
                                ("header-tag", 0.01), ("jvmti-tag", 0.01)]:
            with self.subTest(strategy, share=share):
                accuracy = self.accuracy("mixed", strategy,
                                         *settings(mixed_live="1300k", track_fraction=share))
                self.assertGreater(accuracy["coverage"], 0.92)

    def test_and_is_no_wider_than_it_must_be_where_all_are_alike(self):
        result = self.json("compare", "steady", "--strategy", "side-table",
                           *settings(steady_arrays=10000, track_fraction=0.1))["strategies"][0]
        # 1,000 of 10,000 objects give a relative deviation of 3%, so the interval is 12% wide.
        width = (result["live_bytes_high"] - result["live_bytes_low"]) / result["live_bytes"]
        self.assertAlmostEqual(width, 0.12, delta=0.01)

    def test_a_share_shows_an_interval_for_its_total_alone(self):
        options = ["mixed", *settings(mixed_live="1300k", track_fraction=0.01)]
        compared = self.json("compare", *options, "--strategy", "side-table")["strategies"][0]
        self.heaplab("record", *options, "-o", self.folder / "share.hlt")
        for source in [options, [self.folder / "share.hlt"]]:
            live = self.json("live", *source)
            self.assertEqual(live["live_bytes_high"], compared["live_bytes_high"])
            self.assertEqual(live["types"][0].keys(), {"type", "objects", "bytes"})

    def test_an_interval_from_a_single_sample_holds(self):
        # The chance of a sample is 15%, where an uncorrected score interval is at its worst.
        path = self.write("few.csv", "type,size,dies_at\n" + "A,100,\n" * 850)
        self.assertGreater(self.accuracy(path, "sampled", "--seeds", 1000)["coverage"], 0.94)

    def test_the_first_of_many_seeds_is_the_run_that_was_refereed(self):
        result = self.json("compare", "leak", "--strategy", "priority", "--seeds", 1, "--seed", 7,
                           *SMALL, *settings(sample_interval="1k"))
        priority = result["strategies"][0]
        self.assertAlmostEqual(priority["accuracy"]["bias"],
                               priority["live_bytes"] / result["truth"]["live_bytes"] - 1, places=5)

    def test_a_leak_is_ranked_first_once_it_outweighs_the_decoy(self):
        for pages, expected in [(3000, 0), (40000, 1)]:
            accuracy = self.accuracy("leak", "priority",
                                     *settings(leak_pages=pages, sample_interval="8k"))
            self.assertEqual(accuracy["leak_ranked_first"], expected)

    def test_text_shows_it_within_100_columns(self):
        text = self.heaplab("compare", "leak", "--seeds", 3, *SMALL).stdout
        for part in ["sampled, over 3 seeds", "site App.History.Add", "each tenth", "planted leak"]:
            self.assertIn(part, text)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)


class OldObject(Case):
    def tenths(self, rule):
        return self.json(*jfr_run(rule, 100000))["strategies"][0]["accuracy"]["samples_per_tenth"]

    def test_the_old_rule_and_graalvm_s_keep_the_first_samples(self):
        for rule in ["old", "graal"]:
            self.assertEqual(self.tenths(rule), [254, 0, 0, 0, 0, 0, 0, 0, 0, 2])

    def test_handing_spans_on_spreads_the_samples(self):
        for rule in ["fixed", "shared"]:
            tenths = self.tenths(rule)
            self.assertEqual(sum(tenths), 256)
            self.assertTrue(all(8 <= count <= 50 for count in tenths), tenths)

    def test_live_does_not_pass_its_samples_off_as_the_heap(self):
        command = ["live", "leak", "--strategy", "old-object", *SMALL]
        live = self.json(*command)
        self.assertEqual((live["samples_only"], live["live_bytes"]), (True, None))
        self.assertIn("no weights", " ".join(self.heaplab(*command).stdout.split()))

    def test_every_rule_is_refereed_and_bounded_on_both_surfaces(self):
        for surface in ["jvmti", "clr"]:
            result = self.json("sweep", "server", "--strategy", "old-object", *SMALL, "--vary",
                               "old-object.rule=fixed,old,graal,shared",
                               *settings(profiler_surface=surface, sample_queue=8,
                                         sample_interval="1k"))
            for point in result["points"]:
                strategy = point["strategies"][0]
                self.assertEqual((strategy["verdict"], strategy["live_bytes"]), ("estimate", None))
                self.assertLessEqual(strategy["tracked_objects"], 8)
                self.assertLess(strategy["runtime_peak_bytes"], 1024)


class Abilities(Case):
    def test_list_and_compare_say_what_each_can_answer(self):
        listed = {name: each["answers"] for name, each in by_name(self.json("list")).items()}
        compared = by_name(self.json("compare", "leak", *SMALL))
        self.assertEqual({name: each["answers"] for name, each in compared.items()}, listed)
        self.assertEqual([listed["snapshot"][key] for key in ["counts", "identity", "deaths"]],
                         ["exact", False, False])
        self.assertEqual([listed[name]["on_dotnet"] for name in ["header-tag", "jvmti-tag"]],
                         ["unsupported", "no"])
        self.assertEqual([listed[name]["on_java"] for name in ["side-table", "weak-handle"]],
                         ["no", "yes"])


class Budget(Case):
    def test_each_strategy_stops_within_the_limit_and_says_where(self):
        options = settings(gc_gen0="128k", leak_pages=4000, leak_share=1, sample_interval=64,
                           sample_queue=4000, profiler_limit="100k", gc_context=64)
        result = self.json("compare", "leak", *options)
        for strategy in result["strategies"][1:]:
            with self.subTest(strategy["name"]):
                self.assertEqual(strategy["verdict"], "unchecked")
                self.assertIn("profiler.limit=100KiB", strategy["note"])
                self.assertLessEqual(strategy["memory_peak_bytes"], 100 * 1024)
                self.assertLessEqual(strategy["stopped_tracking_objects"],
                                     strategy["stopped_after_objects"])
        text = self.heaplab("compare", "leak", *options, "--strategy", "header-tag").stdout
        self.assertRegex(text, r"header-tag stopped after [\d,]+ allocations, while tracking 1\d,")

    def test_a_stopped_strategy_costs_no_more(self):
        works = {self.json("compare", "leak", "--strategy", "jvmti-tag",
                           *settings(gc_gen0="128k", leak_pages=pages, profiler_limit="100k"))
                 ["strategies"][0]["work"] for pages in [2000, 4000]}
        self.assertEqual(len(works), 1)

    def test_a_limit_of_exactly_the_peak_is_enough(self):
        for name in ["header-tag", "side-table", "jvmti-tag"]:
            command = ["compare", "leak", *SMALL, "--strategy", name]
            peak = self.json(*command)["strategies"][0]["memory_peak_bytes"]
            verdicts = [self.json(*command, *settings(profiler_limit=limit))["strategies"][0]
                        ["verdict"] for limit in [peak, peak - 1, 1]]
            self.assertEqual(verdicts, ["exact", "unchecked", "unchecked"], name)


if __name__ == "__main__":
    main()
