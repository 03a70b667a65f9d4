"""The gallery and the built-in strategies, beyond the one seed of the quick tests."""
from checking import FIXED, GALLERY, CheckCase, wrong
from harness import main, settings


class Long(CheckCase):
    def test_every_right_twin_passes_everything(self):
        for name in GALLERY:
            with self.subTest(name):
                self.assertEqual(self.check(*wrong(name), FIXED)["verdict"], "passed")

    def test_the_gallery_is_caught_from_other_seeds(self):
        for seed in [2, 3]:
            for name, (kind, _) in GALLERY.items():
                with self.subTest(name=name, seed=seed):
                    failure = self.check(*wrong(name), "--seed", seed, status=1)["failure"]
                    self.assertRegex(failure["kind"], f"^{kind}$")
                    self.assertLessEqual(failure["operations"], 10)

    def test_the_built_in_strategies_pass_with_more_effort(self):
        self.heaplab("check", "--effort", 2, "--seed", 2, cwd=self.folder)

    def test_a_weight_must_undo_both_of_two_filters(self):
        """As in grafana/pyroscope-dotnet pull request 246."""
        arguments = ["compare", "steady", "--strategy=second-filter", *wrong("second-filter"),
                     *settings(gallery_interval="100k", steady_arrays=100000)]
        [right] = self.json(*arguments, FIXED, "--seeds", 50)["strategies"]
        self.assertLess(abs(right["accuracy"]["bias"]), 0.04)
        [mistaken] = self.json(*arguments, status=1)["strategies"]
        self.assertAlmostEqual(mistaken["live_objects"], 1000, delta=300)

    def test_ranges_on_real_threads(self):
        self.heaplab("check", "--strategy", "side-table,side-hash", "--set", "ranges.parallel=1",
                     cwd=self.folder)


main()
