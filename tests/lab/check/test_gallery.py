"""Each wrong profiler is caught for its own reason, shrunk, and repeated by the printed command."""
from checking import FIXED, GALLERY, CheckCase, gallery_sources, wrong
from harness import ROOT, main


class Gallery(CheckCase):
    def test_each_is_caught_and_its_twin_passes_the_same_case(self):
        for name in GALLERY:
            with self.subTest(name):
                self.assert_caught(name, *["--time-limit=1s"] * (GALLERY[name][0] == "hang"))

    def test_the_skeletons_pass_everything(self):
        for name in ["survivors-ignored", "lock-across-call"]:
            self.assertGreater(self.check(*wrong(name), FIXED)["answers_checked"], 10000)

    def test_each_is_tested_and_explained(self):
        sources = gallery_sources()
        self.assertEqual(sorted(sources), sorted(GALLERY))
        self.assertGreaterEqual(sum("JVMTI_SAMPLER_PLUGIN" in text for text in sources.values()), 5)
        pitfalls = (ROOT / "docs/pitfalls.md").read_text()
        self.assertEqual([name for name in GALLERY if f"gallery/{name}.c" not in pitfalls], [])


main()
