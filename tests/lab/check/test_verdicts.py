"""Whom `check` blames and when it withholds a pass; waivers, several findings, and folders."""
import json
import os
import unittest
from unittest import mock
from xml.etree import ElementTree

from checking import FIXED, HERE, CheckCase, wrong
from harness import main

MISHAPS = HERE / "libmishaps.so"
needs_jdk = unittest.skipUnless(MISHAPS.exists(), "there is no JDK")


def agent(deeds):
    return ["--agentpath", f"{MISHAPS}={deeds}"]


def kinds(profiler):
    return [failure["kind"] for failure in [profiler["failure"], *profiler["other_failures"]]]


class VerdictCase(CheckCase):
    def setUp(self):
        super().setUp()
        # Leaving in mid-run would be a leak to the sanitized build.
        self.enterContext(mock.patch.dict(os.environ, LSAN_OPTIONS="detect_leaks=0"))
        self.short = self.write("short.lua", 'Node = class "Node"\n'
                                "for i = 1, 15 do root[i] = Node { size = 32 } end\n")

    def junit(self, *arguments, status):
        """Each test case's name, with the tag and type of what went wrong."""
        done = self.heaplab("check", *arguments, "--format=junit", status=status, cwd=self.folder)
        suite = ElementTree.fromstring(done.stdout)[0]
        cases = [(case.get("name"), *[f"{part.tag} {part.get('type')}" for part in case
                                      if part.tag != "system-out"]) for case in suite]
        self.assertEqual([int(suite.get(key)) for key in ["tests", "failures", "errors"]],
                         [len(suite), *(len(suite.findall(f"*/{tag}"))
                                        for tag in ["failure", "error"])])
        return cases


@needs_jdk
class Blame(VerdictCase):
    def test_a_binary_without_answers_is_unjudged_unless_conduct_is_enough(self):
        done = self.heaplab("check", *agent(""), self.short, status=2)
        self.assertRegex(done.stdout, "(?s)UNJUDGED.*heaplab_query.*--conduct-only")
        self.assertEqual(self.junit(*agent(""), self.short, status=2),
                         [("libmishaps.so", "error unjudged")])
        self.assertEqual(self.check(*agent(""), self.short, "--conduct-only")["verdict"], "passed")

    def test_an_end_after_a_gap_is_inconclusive_and_is_a_failure_without_it(self):
        for deed in ["crash", "exit", "fatal", "hang"]:
            with self.subTest(deed):
                limit = ["--time-limit=400ms"] * (deed == "hang")
                profiler = self.check(*agent(f"gap,{deed}"), self.short, *limit, status=2)
                self.assertEqual(profiler["verdict"], "inconclusive")
                self.assertIn("not implemented here: RedefineClasses", profiler["note"])
                self.check(*agent(deed), self.short, *limit, status=1)

    def test_a_gap_that_other_runs_survived_may_still_be_the_cause(self):
        profiler = self.check(*agent("trusting"), status=2)
        self.assertGreater(profiler["runs"], 1)
        self.assertEqual((profiler["verdict"], kinds(profiler)), ("inconclusive", ["crash"]))
        self.assertIn("not implemented here: GetAvailableProcessors", profiler["note"])

    def test_a_gap_does_not_excuse_a_leak(self):
        self.assertEqual(kinds(self.check(*agent("gap,leak"), self.short, status=1)), ["leak"])

    def test_a_crash_that_shrinks_to_a_case_without_the_gap_is_a_failure(self):
        self.write("short.lua", self.short.read_text().replace("15", "1").replace(
            "for", "for i = 1, 30 do collect(0) end for"))
        self.assertEqual(kinds(self.check(*agent("lack-if-odd,crash"), self.short, status=1)),
                         ["crash"])

    def test_the_thread_that_ended_the_process_is_named(self):
        for deed, words in [("thread", "SIGILL (Illegal instruction)"),
                            ("thread-quits", "with status 4")]:
            words += " on its own thread 'helper'"
            self.assertIn(words, self.check(*agent(deed), self.short,
                                            status=1)["failure"]["message"])
            self.assertIn(words, self.heaplab("run", *agent(deed), self.short, status=2).stderr)

    def test_run_and_compare_notice_a_hang(self):
        for verb in [["run"], ["compare", "--strategy=none"]]:
            done = self.heaplab(*verb, *agent("gap,hang"), "--time-limit=300ms", self.short,
                                status=2, timeout=60)
            self.assertRegex(" ".join((done.stdout + done.stderr).split()),
                             "hung during SampledObjectAlloc, and was stopped after 0.3 s.*"
                             "RedefineClasses")

    def test_their_limit_is_for_one_callback_and_not_for_the_run(self):
        self.write("short.lua", self.short.read_text().replace("15", "75"))
        self.heaplab("run", *agent("dawdle"), "--time-limit=1s", self.short)

    def test_only_events_that_it_enabled_are_counted(self):
        profiler = self.check(*agent(""), self.short, "--set=vm.attach=5", "--conduct-only")
        self.assertEqual(profiler["events"], {"SampledObjectAlloc": 10, "VMDeath": 1})


@needs_jdk
class SettingAside(VerdictCase):
    def test_keep_going_reports_each_finding_once_and_each_can_be_repeated(self):
        self.assertEqual(kinds(self.check(*agent("late,leak"), status=1)), ["forbidden-call"])
        profiler = self.check(*agent("late,leak"), "--keep-going", status=1)
        self.assertEqual(kinds(profiler), ["forbidden-call", "leak"])
        self.assertGreater(profiler["runs"], 100)
        again = self.repeat(profiler["other_failures"][0], "--format=json")
        self.assertIn("leak", kinds(json.loads(again.stdout)["profilers"][0]))
        self.assertEqual(
            [case[1] for case in self.junit(*agent("late,leak"), "--keep-going", self.short,
                                            status=1)], ["failure forbidden-call", "failure leak"])

    def test_keep_going_does_not_wait_out_every_hang(self):
        profiler = self.check(*agent("hang"), "--keep-going", "--time-limit=200ms", status=1)
        self.assertEqual((kinds(profiler), profiler["cut_short"]), (["hang"], True))

    def test_a_waiver_hides_its_own_kind_alone_and_is_shown(self):
        arguments = [*agent("late,leak"), self.short, "--conduct-only", "--waive=forbidden-call"]
        failure = self.check(*arguments, status=1)["failure"]
        self.assertIn("FAILED (leak)", self.repeat(failure).stdout)
        text = self.heaplab("check", *arguments, "--waive=leak", "--waive=hang").stdout
        self.assertRegex(" ".join(text.split()),
                         "waived forbidden-call, in 1 run; the first time, ForceGarbageCollection.*"
                         "leak, in 1 run.* hang, which was never found")

    def test_right_answers_before_a_waived_wrong_one_earn_no_pass(self):
        # An object far larger than the interval does have the weight 1.
        source = self.write("weights.lua", 'Node = class "Node"\nroot[1] = Node { size = 65536 }\n'
                                           "for i = 2, 200 do root[i] = Node { size = 64 } end\n")
        profiler = self.check(*wrong("unweighted"), source, "--waive=wrong-weight", status=2)
        self.assertEqual((profiler["verdict"], profiler["answers_checked"]), ("unjudged", 1))
        self.assertIn("a wrong answer in every run", profiler["note"])
        self.check(*wrong("frozen-dropped"), "--waive=wrong-liveness")

    def test_an_unknown_kind_is_refused(self):
        self.assertRegex(self.heaplab("check", "--waive=leaks", status=2).stderr,
                         "wrong-id, .* leak, .* hang")


class Folders(VerdictCase):
    def setUp(self):
        super().setUp()
        self.plugin = wrong("unweighted")
        self.case = self.check(*self.plugin, "--save=cases", status=1)["failure"]["file"]
        self.write("cases/a.lua", "collect(0)\n")
        self.write("cases/z.lua", (self.folder / self.case).read_text())

    def test_every_case_is_replayed(self):
        profiler = self.check(*self.plugin, "cases", status=1)
        self.assertEqual([(each["source"], each["verdict"]) for each in profiler["sources"]],
                         [("cases/a.lua", "passed"), (self.case, "failed"),
                          ("cases/z.lua", "failed")])
        self.assertEqual(self.repeat(profiler["other_failures"][0]).returncode, 1)
        self.assertEqual(self.junit(*self.plugin, "cases", status=1),
                         [("unweighted: cases/a.lua",),
                          (f"unweighted: {self.case}", "failure wrong-weight"),
                          ("unweighted: cases/z.lua", "failure wrong-weight")])
        self.assertEqual(self.check(*self.plugin, FIXED, "cases")["runs"], 3)

    def test_run_does_not_pass_a_profiler_on_a_saved_case(self):
        done = self.heaplab("run", "cases", *self.plugin, status=2, cwd=self.folder)
        self.assertIn(f"error   {self.case}: this case was saved by `heaplab check`", done.stdout)
        done = self.heaplab("run", "cases", status=1, cwd=self.folder)
        self.assertIn("give the folder to `check DIR`", done.stdout)

    def test_a_folder_that_cannot_be_run_whole_is_refused(self):
        (self.folder / "empty").mkdir()
        self.write("cases/b.lua", "\nsettings 'gc.no=1'")
        for words, message in [(["empty"], "there is no .lua scenario"),
                               (["cases"], "cases/b.lua:2"),
                               (["cases", "-o", self.case], "will not replace it")]:
            done = self.heaplab("check", *self.plugin, *words, status=2, cwd=self.folder)
            self.assertIn(message, done.stderr)


class Settings(VerdictCase):
    def test_what_is_switched_off_happens_in_no_run(self):
        self.check(*wrong("frozen-dropped"), "--set=vm.frozen=0")

    def test_sparse_objects_change_nothing_that_a_profiler_sees(self):
        sparse, whole = (self.check("--strategy=sampled", f"--set=gc.sparse={on}") for on in [1, 0])
        self.assertEqual(sparse, whole)


main()
