from harness import DATA, Case, main, needs_data, settings
from test_accuracy import jfr_run


class ThousandSeeds(Case):
    def passes(self, source, strategies, *options, status=0):
        result = self.json("compare", source, "--strategy", strategies, "--seeds", 1000, *options,
                           *settings(sample_interval="32k", sample_queue=256), status=status)
        for each in result["strategies"]:
            accuracy = each["accuracy"]
            print(f"# {each['name']} on {str(source).split('/')[-1]} {' '.join(options)}:",
                  *(f"{key} {accuracy[key]:.4f}" for key in ["bias", "rms_error", "coverage"]))
        return [abs(each["accuracy"]["bias"]) <= 0.01
                and 0.92 <= each["accuracy"]["coverage"] <= 0.98 for each in result["strategies"]]

    def test_built_in_patterns(self):
        for workload in ["periodic", "mixed"]:
            self.assertEqual(self.passes(workload, "sampled,priority"), [True, True])

    @needs_data
    def test_real_programs(self):
        for name in ["csc", "h2"]:
            self.assertEqual(self.passes(DATA / f"lifetimes/{name}.csv.zst", "sampled,priority"),
                             [True, True])

    def test_a_share_of_objects_of_very_different_sizes(self):
        for share in [0.001, 0.01, 0.1, 0.5, 0.9]:
            result = self.json("compare", "mixed", "--strategy", "side-table", "--seeds", 200,
                               *settings(track_fraction=share))
            coverage = result["strategies"][0]["accuracy"]["coverage"]
            print(f"# side-table on mixed, following {share}: coverage {coverage:.3f}")
            self.assertGreaterEqual(coverage, 0.95)

    def test_each_classic_mistake_fails(self):
        self.assertEqual(self.passes("periodic", "sampled", "--set=sample.gaps=fixed"), [False])
        self.assertEqual(self.passes("mixed", "sampled", "--set=sample.weight=max", status=1),
                         [False])

    def test_old_object_on_200_000_leaked_arrays(self):
        old, fixed = (self.json(*jfr_run(rule))["strategies"][0]["accuracy"]["samples_per_tenth"]
                      for rule in ["old", "fixed"])
        self.assertGreater(old[0], 0.9 * sum(old))
        self.assertTrue(all(8 <= count <= 50 for count in fixed), fixed)


main()
