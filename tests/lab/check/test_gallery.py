"""Each wrong profiler is caught for its own reason, shrunk, and repeated by the printed command."""
import re
import signal
import subprocess

from checking import FIXED, GALLERY, HERE, CheckCase, gallery_sources, wrong
from harness import main


class Gallery(CheckCase):
    def test_each_is_caught_and_its_twin_passes_the_same_case(self):
        for name in GALLERY:
            with self.subTest(name):
                self.assert_caught(name, *["--time-limit=1s"] * (GALLERY[name][0] == "hang"))

    def test_the_skeletons_pass_everything(self):
        for name in ["survivors-ignored", "address-reused", "lock-across-call"]:
            self.assertGreater(self.check(*wrong(name), FIXED)["answers_checked"], 10000)

    def test_each_is_tested_and_explained(self):
        sources = gallery_sources()
        self.assertEqual(sorted(sources), sorted(GALLERY))
        self.assertGreaterEqual(sum("JVMTI_SAMPLER_PLUGIN" in text for text in sources.values()), 5)
        self.assertEqual([name for name, text in sources.items()
                          if "\n * Remedy: " not in text.partition("*/")[0]], [])


class Function(CheckCase):
    def by_function(self, name, settings=""):
        return subprocess.run([HERE / "by_function", wrong(name)[1], settings], cwd=self.folder,
                              capture_output=True, text=True)

    def assert_agrees(self, name, settings, status):
        """Only the verb saves a case, and so only it has a command to repeat."""
        verb = self.heaplab("check", *wrong(name), *[f"--set={settings}"] * bool(settings),
                            status=status, cwd=self.folder)
        function = self.by_function(name, settings)
        self.assertEqual((function.returncode, function.stdout, function.stderr),
                         (status, re.sub(r"  repeat with .*\n", "", verb.stdout), ""))

    def test_it_gives_the_report_of_the_verb(self):
        for name, (kind, _) in GALLERY.items():
            if kind not in ["crash", "hang", "kept-array"]:
                with self.subTest(name):
                    self.assert_agrees(name, "", 1)
        self.assert_agrees("unweighted", "gallery.fixed=1", 0)

    def test_reading_a_kept_array_stops_the_caller(self):
        self.assertEqual(self.by_function("array-kept").returncode, -signal.SIGSEGV)


main()
