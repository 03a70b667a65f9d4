from harness import SMALL, Case, by_name, main, settings

WORKLOADS = ["server", "leak", "binary-trees", "gcbench", "gcperfsim", "random-graph", "survival"]


class Workloads(Case):
    def test_binary_trees_prints_the_benchmark_s_checks(self):
        lines = self.heaplab("run", "binary-trees", *settings(trees_depth=10)).stdout.splitlines()
        self.assertEqual(lines[:6], ["stretch tree of depth 11\t check: 4095",
                                     "1024\t trees of depth 4\t check: 31744",
                                     "256\t trees of depth 6\t check: 32512",
                                     "64\t trees of depth 8\t check: 32704",
                                     "16\t trees of depth 10\t check: 32752",
                                     "long lived tree of depth 10\t check: 2047"])
        self.assertIn("135,854 objects", lines[6])

    def test_exact_strategies_are_exact_on_every_workload(self):
        for workload in WORKLOADS:
            result = self.json("compare", workload, "--strategy", "header-tag,side-table", *SMALL)
            for strategy in result["strategies"]:
                with self.subTest(workload=workload, strategy=strategy["name"]):
                    self.assertEqual(strategy["verdict"], "exact")
                    self.assertEqual(strategy["live_bytes"], strategy["own_run_live_bytes"])
                    self.assertGreater(strategy["collections"], 2)
                    self.assertGreater(strategy["checks"], result["truth"]["objects_allocated"])

    def test_gcperfsim_holds_its_live_size_and_its_shares(self):
        result = self.json("compare", "gcperfsim", "--strategy", "side-table", *settings(
            gcperfsim_tagb="40m", gcperfsim_tlgb="8m", gcperfsim_sohfi=5, gcperfsim_at="simple"))
        self.assertAlmostEqual(result["truth"]["live_bytes"] / 2**20, 8, delta=0.5)
        self.assertAlmostEqual(result["truth"]["bytes_allocated"] / 2**20, 48, delta=0.5)
        large = self.json("run", "gcperfsim", *settings(
            gcperfsim_tagb="150m", gcperfsim_tlgb=0, gcperfsim_lohar=1000, gcperfsim_at="simple"))
        self.assertAlmostEqual(large["objects_allocated"], 150 * 2**20 / 153600, delta=40)
        done = self.heaplab("run", "gcperfsim", "--set=gcperfsim.sohsr.min=5000", status=2)
        self.assertIn("gcperfsim.sohsr.min is more than gcperfsim.sohsr.max", done.stderr)

    def test_sampling_everything_is_exact_on_both_surfaces(self):
        for surface in ["jvmti", "clr"]:
            result = self.json("compare", "--strategy", "sampled", *SMALL,
                               *settings(sample_interval=0, profiler_surface=surface))
            sampled = result["strategies"][0]
            self.assertEqual((sampled["surface"], sampled["verdict"]), (surface, "exact"))
            self.assertEqual(sampled["live_bytes"], result["truth"]["live_bytes"])
            self.assertEqual(sampled["live_bytes_high"], sampled["live_bytes"])

    def test_an_estimate_is_near_the_truth_on_both_surfaces(self):
        for surface in ["jvmti", "clr"]:
            result = self.json("compare", "leak", "--strategy", "sampled", *SMALL,
                               *settings(sample_interval=512, profiler_surface=surface))
            sampled, truth = result["strategies"][0], result["truth"]["live_bytes"]
            self.assertEqual(sampled["verdict"], "estimate")
            self.assertAlmostEqual(sampled["live_bytes"] / truth, 1, delta=0.1)
            self.assertAlmostEqual(sampled["live_bytes_high"] / sampled["live_bytes"], 1.05,
                                   delta=0.03)

    def test_nothing_is_free(self):
        result = self.json("compare", "binary-trees", *SMALL, "--strategy",
                           "none,header-tag,side-table")
        none, tag, table = by_name(result).values()
        self.assertEqual((none["work"], none["memory_peak_bytes"]), (0, 0))
        self.assertEqual(tag["heap_overhead_bytes"], 8 * result["truth"]["live_objects"])
        self.assertGreater(tag["collections"], none["collections"])
        self.assertEqual(table["collections"], none["collections"])
        self.assertEqual((table["heap_overhead_bytes"], table["runtime_visits"]), (0, 0))
        self.assertTrue(0 < table["identity_bytes"] < table["profiler_bytes"]
                        < table["profiler_peak_bytes"])

    def test_a_full_heap_ends_the_run_and_names_the_setting(self):
        done = self.heaplab("compare", "leak", *settings(gc_region="128k", gc_limit="512k"),
                            status=2)
        self.assertRegex(done.stderr, "the heap is full.*gc.limit")


class Survival(Case):
    SIZES = settings(gc_gen0="256k", gc_region="128k", survival_objects=40000)

    def measure(self, *options):
        """gen0's survival rate in the collections that allocation started, and the warnings."""
        stats = self.json("gcstats", "survival", *self.SIZES, *options)
        rows = [row for row in stats["collections"] if not row["induced"]]
        self.assertGreater(len(rows), 3)
        promoted, before = (sum(row[f"gen0_{part}_bytes"] for row in rows)
                            for part in ["promoted", "before"])
        return promoted / before, stats["warnings"]

    def test_the_measured_survival_is_the_setting_whatever_the_live_size(self):
        for live in "512k", "2m":
            for share in 0, 0.02, 0.3, 0.75, 1:
                with self.subTest(live=live, share=share):
                    rate, warnings = self.measure(*settings(survival_share=share,
                                                            survival_live=live))
                    self.assertAlmostEqual(rate, share, delta=min(0.01, share / 8))
                    self.assertEqual(warnings, [])

    def test_the_live_size_is_the_setting_whatever_the_share(self):
        for share in 0, 0.5:
            result = self.json("compare", "survival", "--strategy", "none", *self.SIZES,
                               *settings(survival_share=share, survival_live="1m"))
            self.assertAlmostEqual(result["truth"]["live_bytes"], 2**20, delta=72)

    def test_it_warns_when_the_live_size_is_too_small_for_the_share(self):
        for options in (settings(survival_live="64k"),
                        settings(survival_live="200k", gc_doubling="64k")):
            rate, [warning] = self.measure(*settings(survival_share=0.5), *options)
            self.assertLess(rate, 0.45)
            self.assertIn("less than survival.share survives", warning)


main()
