"""`check --profile` passes sound profilers of each kind, and names each planted mistake."""
import subprocess
import xml.etree.ElementTree as ElementTree

from harness import main
from profiling import AGENT, CLR, PLUGIN, SHORT, ProfileCase

# Each of the agent's mistakes: its finding, and a pattern for the message.
FLAWS = {
    "unweighted": ("wrong-weight", r"with no weights.* 3\.1% for objects of 128 B"),
    "max": ("wrong-weight", r"greater of the size and the interval.* 63\.2% for objects of 4\.00"),
    "interval": ("wrong-weight", r"which stand for .* 97\.7% for objects of 128 B"),
    "sum": ("biased", r"too high for"),
    "averaged": ("biased", r"too low for objects of 8\.00 KiB and 128 B from one site"),
    "lost": ("lost-samples", r"wrote nothing to heap\.folded for Traps\.\w+.* was sent 1 sample"),
    "full": ("lost-samples", r"Of its [\d,]+ figures, \d+ are wrong"),
    "narrow": ("lost-samples", r"which stand for 4,718,592,000.* a counter too narrow"),
    "small": ("lost-samples", r"wrote nothing to heap\.folded for Traps\.Ordinary0 .* left out"),
    "undead": ("wrong-liveness", r"at heap\.folded:\d+, .* every such object has been collected"),
    "strong": ("wrong-liveness", r"strong references keep [\d,]+ objects alive"),
    "reversed": ("wrong-stack", r"wrong order: folded stacks start with the outermost"),
    "caller": ("wrong-stack", r"is not where the program allocated.*; it did allocate"),
    "previous": ("wrong-stack", r"is not where the program allocated.*; it did allocate"),
    "element": ("wrong-stack", r"names none of the program's types; it did allocate \S+\[\]"),
    "nameless": ("wrong-stack", r'has the frame "\?"'),
    "typeless": ("wrong-stack", r'has the frame "java\.lang\.Thing'),
    "garbled": ("bad-profile", r'at heap\.folded:1, .* ends with "bytes"'),
    "silent": ("no-profile", r"had not written heap\.folded"),
    "empty": ("no-profile", r"left heap\.folded empty"),
}


class Sound(ProfileCase):
    def test_a_tracker_is_held_to_the_truth_in_the_whole_plan(self):
        self.assertGreater(self.assert_passes("exact", PLUGIN)["profiles"], 100)

    def test_each_measure_is_exact_in_each_format(self):
        for measure, name in [("allocated-bytes", "-"), ("live-bytes", "heap.pb.gz"),
                              ("samples", "heap.pb.gz"), ("live-samples", "heap.folded")]:
            with self.subTest(measure):
                self.assert_passes("exact", AGENT, *SHORT, OF=measure, TO=name)
        self.assert_passes("exact", CLR, *SHORT)

    def test_a_dotnet_profiler_may_weight_by_the_sampled_byte(self):
        self.assert_passes("statistical", CLR, *SHORT, MODE="offsets", OF="allocated-bytes")

    def test_the_report_says_what_the_profile_leaves_out(self):
        for detail, words in [("sites", "by site and type:"), ("types", "(it has no stacks)"),
                              ("untyped", "(it has no types)"), ("shallow", "cut at 20 frames")]:
            arguments = self.arguments(AGENT, *SHORT, DETAIL=detail)
            self.assertIn(words, self.heaplab(*arguments, **self.options).stdout)

    def test_a_profiler_that_thins_its_samples_passes_within_a_margin(self):
        for profiler, keep, seed in [(AGENT, "half", 2), (AGENT, "priority", 3),
                                     (PLUGIN, "poisson", 4)]:
            profile = self.assert_passes("statistical", profiler, *SHORT, "--seed", seed, KEEP=keep)
            self.assertEqual(len(profile["errors"]), 10)
            for each in profile["errors"]:
                self.assertTrue(abs(each["error"]) <= each["margin"] <= 0.25, each)


class Mistakes(ProfileCase):
    def test_each_of_the_agents_mistakes_is_named(self):
        for flaw, (kind, pattern) in FLAWS.items():
            with self.subTest(flaw):
                self.assert_fails(kind, pattern, AGENT, *SHORT, "--set=steady.arrays=0", FLAW=flaw)

    def test_a_full_table_is_found_at_the_usual_interval_too(self):
        self.assert_fails("lost-samples", "a table may be full", AGENT, *SHORT, FLAW="full",
                          INTERVAL="524288")
        self.assert_passes("exact", AGENT, *SHORT, KEEP="priority", INTERVAL="524288")

    def test_pprof_and_the_clr_are_judged_alike(self):
        self.assert_fails("wrong-stack", "in sample 1 of p.gz, .* lists the innermost first",
                          AGENT, *SHORT, "--set=steady.arrays=0", FLAW="reversed", TO="p.gz")
        self.assert_fails("bad-profile", "cut short", AGENT, *SHORT, FLAW="unclosed", TO="p.gz")
        self.assert_fails("wrong-weight", r"63\.2% for objects of 100 KiB", CLR, *SHORT, FLAW="max")

    def test_thinning_does_not_hide_a_bias(self):
        self.assert_fails("biased", "too low", AGENT, *SHORT, KEEP="half", FLAW="max")
        self.assert_fails("wrong-weight", r"the profile has \d+\.\d% for objects of 2\.00 KiB; ",
                          PLUGIN, *SHORT, KEEP="poisson", FLAW="unweighted")
        self.assert_fails("biased", "for objects of [^;]* in a cycle of [^;]*, over", PLUGIN,
                          *SHORT, FLAW="stride")

    def test_the_wrong_measure_is_recognised(self):
        self.assert_fails("wrong-liveness", "use --profile-of allocated-bytes", AGENT, *SHORT,
                          OF="allocated-bytes", measure="live-bytes")
        self.assert_fails("wrong-weight", "use --profile-of samples", AGENT, *SHORT,
                          OF="samples", measure="allocated-bytes")

    def test_a_mistake_that_needs_a_hard_schedule_is_shrunk_and_repeats(self):
        failure = self.assert_fails("lost-samples", "still alive", PLUGIN, FLAW="last-batch")
        self.assertLessEqual(failure["operations"], 10)
        again = subprocess.run(failure["command"], shell=True, capture_output=True, text=True,
                               **self.options)
        self.assertEqual(again.returncode, 1)
        self.assertIn(failure["message"], " ".join(again.stdout.split()))

    def test_a_finding_in_the_traps_repeats_and_reaches_junit(self):
        self.write("case.lua", "-- It allocates nothing.\n")
        failure = self.assert_fails("wrong-weight", "greater", AGENT, ".", "--seed", 7, FLAW="max")
        self.assertRegex(failure["command"], " heap.folded --profile-of live-bytes --seed 7$")
        arguments = self.arguments(AGENT, ".", "--format", "junit", FLAW="max")
        suite = ElementTree.fromstring(self.heaplab(*arguments, status=1, **self.options).stdout)
        self.assertEqual([each.get("type") for each in suite.iter("failure")], ["wrong-weight"])

    def test_waived_weights_leave_the_sites_to_be_judged(self):
        arguments = self.arguments(AGENT, *SHORT, "--waive", "wrong-weight", FLAW="max")
        text = " ".join(self.heaplab(*arguments, **self.options).stdout.split())
        self.assertIn("are at true sites, but their values were NOT confirmed", text)
        result = self.check(AGENT, *SHORT, "--waive", "no-profile", status=2, FLAW="silent")
        self.assertEqual(result["verdict"], "unjudged")

    def test_what_cannot_be_judged_is_inconclusive(self):
        for reason, arguments, variables in [
                ("how many samples it should have", [CLR], {"MODE": "ticks", "OF": "samples"}),
                ("without vm.attach", [AGENT, "--set", "vm.attach=3"], {}),
                ("over 8 MiB", [AGENT], {"INTERVAL": "100000000"})]:
            result = self.check(*arguments, *SHORT, status=2, **variables)
            self.assertEqual(result["verdict"], "inconclusive")
            self.assertIn(reason, result["failure"]["message"])


class Files(ProfileCase):
    def test_a_right_profile_from_an_earlier_check_does_not_pass(self):
        path = self.folder / "heap.folded"
        self.assert_passes("exact", AGENT, *SHORT, TO=str(path))
        earlier = path.read_bytes()
        self.assert_fails("no-profile", "from before this check", AGENT, *SHORT, TO=str(path),
                          FLAW="silent")
        self.assertEqual(path.read_bytes(), earlier)
        # The agent appends to it.
        self.assert_passes("exact", AGENT, *SHORT, TO=str(path))

    def test_a_relative_name_is_in_the_profilers_own_folder(self):
        mine = self.write("heap.folded", "Traps.Program.Main 1\n")
        self.assert_fails("no-profile", "had not written heap.folded.*has other.folded", PLUGIN,
                          *SHORT, TO="other.folded", named="heap.folded")
        self.assertEqual(list(self.folder.iterdir()), [mine])

    def test_what_is_no_profile_never_passes(self):
        self.assert_fails("bad-profile", "not a plain file", AGENT, *SHORT, named=self.folder)
        self.assert_fails("no-profile", "left standard output empty", AGENT, *SHORT, named="-")
        self.assert_fails("no-profile", "nothing in standard output names", AGENT, *SHORT, TO="-",
                          FLAW="empty")

    def test_the_options_go_together(self):
        for arguments, words in [([*AGENT, "--profile", "p"], "--profile-of is missing"),
                                 ([*AGENT, "--profile-of", "samples"], "--profile is missing"),
                                 ([*AGENT, "--profile", ""], "needs the name of a file"),
                                 (["--profile", "p", "--profile-of", "samples"], "needs --agent")]:
            self.assertIn(words, self.heaplab("check", *arguments, status=2).stderr)


if __name__ == "__main__":
    main()
