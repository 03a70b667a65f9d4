"""What `check` says, and how it ends. Whole passes take too long to be here: see test_whole.py."""
import json
import os
import re
from unittest import mock
from xml.etree import ElementTree

from checking import HERE, TAGGED, CheckCase, wrong
from harness import main

SHORT = """
Node = class "Node"
for i = 1, 5 do root[i] = Node { size = 24 } end
"""


def odd(deed):
    return ["--plugin", HERE / "odd.so", "--set", f"odd.deed={deed}"]


class Findings(CheckCase):
    def failure(self, deed, *options):
        failure = self.check(*odd(deed), *options, status=1)["failure"]
        self.assertEqual(failure["operations"], 3)
        self.assertTrue(failure["repeats"])
        return failure

    def test_a_crash_names_the_callback_the_code_and_the_last_words(self):
        failure = self.failure("abort")
        self.assertRegex(failure["message"], "crashed with SIGABRT .* in ObjectAllocated")
        self.assertEqual(failure["code"]["binary"], str((HERE / "odd.so").resolve()))
        self.assertIn("last words", failure["output"])

    def test_a_call_of_exit_is_no_pass(self):
        # Leaving in mid-run would be a leak to the sanitized build.
        with mock.patch.dict(os.environ, LSAN_OPTIONS="detect_leaks=0"):
            self.assertIn("ended the process with status 0", self.failure("exit")["message"])

    def test_a_hang_is_found_whether_it_spins_or_sleeps(self):
        for deed in ["spin", "sleep"]:
            done = self.heaplab("check", *odd(deed), "--time-limit=600ms",
                                self.write("short.lua", SHORT), status=1)
            self.assertIn("hung in ObjectAllocated, and was stopped after 0.6 s", done.stdout)
            self.assertIn("--time-limit 600ms", done.stdout)

    def test_each_misuse_is_named(self):
        for deed, kind, words in [
            ("give-up", "gave-up", "gave up: three is too many"),
            ("leak-handle", "leak", "1 handle was still held"),
            ("leak-memory", "leak", "40 bytes from the host's allocators"),
            ("free-twice", "bad-handle", "DestroyHandle was called from ObjectAllocated with a"),
            ("no-flag", "forbidden-call", "DoStackSnapshot was called from ObjectAllocated, with"),
        ]:
            failure = self.check(*odd(deed), self.write("short.lua", SHORT), status=1)["failure"]
            self.assertEqual(failure["kind"], kind)
            self.assertIn(words, failure["message"])

    def test_an_age_must_stay_right_for_life(self):
        for in_list, words in [(0, "changed its `site` or `birth`, which are now 0 and 1"),
                               (1, "lists id 1 with the wrong type, size, site or age")]:
            failure = self.check("--plugin", HERE / "ageless.so",
                                 f"--set=ageless.in_list={in_list}", status=1)["failure"]
            self.assertEqual((failure["kind"], failure["operations"]), ("wrong-description", 1))
            self.assertIn(words, failure["message"])


class Evidence(CheckCase):
    def short(self, *arguments, status):
        return self.heaplab("check", *arguments, self.write("short.lua", SHORT),
                            status=status).stdout

    def test_a_profiler_without_answers_is_unjudged(self):
        text = self.short(*odd("nothing"), status=2)
        self.assertRegex(text, "(?s)odd: UNJUDGED.*to be judged +give its strategy.*--conduct-only")

    def test_a_pass_on_conduct_alone_says_so(self):
        text = self.short(*odd("nothing"), "--conduct-only", status=0)
        self.assertRegex(text, "answers +NOT checked")
        self.assertRegex(text, "events +5 ObjectAllocated")
        self.assertNotIn("chatter", text)

    def test_nothing_is_inconclusive(self):
        unreached = "No event reached the profiler"
        self.assertIn(unreached, self.short(*odd("deaf"), "--conduct-only", status=2))
        self.assertIn(unreached, self.short("--strategy=none", status=2))
        self.assertIn("refused every run: not today", self.short(*odd("refuse"), status=2))
        self.assertIn("could not start: not today", self.short(*odd("no-start"), status=2))
        self.assertIn("refused every run", self.short(*odd("no-start"), "--set=vm.attach=1",
                                                      status=2))
        self.assertIn("tracked no object", self.short("--strategy=sampled", status=2))
        self.short("--strategy=sampled", "--conduct-only", status=0)

    def test_sizes_are_scaled_to_a_long_interval(self):
        profiler = self.check(*wrong("weight-by-max"), "--set=gallery.interval=2m", status=1)
        self.assertEqual(profiler["sample_interval"], 2 << 20)
        self.assertEqual(profiler["failure"]["kind"], "wrong-weight")

    def test_a_failure_outranks_an_inconclusive_check(self):
        text = self.short("--strategy=none,side-table", *odd("exit"), status=1)
        self.assertIn("1 passed, 1 failed, 1 inconclusive", text)


class Story(CheckCase):
    def test_it_says_where_the_object_was_which_range_came_and_what_the_profiler_said(self):
        failure = self.check(*wrong("last-batch"), status=1)["failure"]
        marked = "\n".join(line["text"] for line in failure["story"] if line["marked"])
        number = failure["object"]
        self.assertRegex(marked, re.compile(
            rf"object {number} \w+ at (0x\w+) in gen\d; the profiler calls it id {number}\n"
            rf"24 bytes at \1 -> (0x\w+): object {number}\n.*"
            rf"object {number} moved to \2 in gen\d; the profiler does not know it", re.S))
        self.assertEqual(list(failure["settings"]), ["ranges.batch"])

        again = json.loads(self.repeat(failure, "--format=json").stdout)["profilers"][0]["failure"]
        self.assertEqual(again["story"], failure["story"])
        self.assertEqual([path.name for path in self.folder.iterdir()], [failure["file"]])

    def test_the_same_seed_gives_the_same_bytes(self):
        first, second = (self.heaplab("check", *wrong("end-included"), status=1, cwd=self.folder)
                         for _ in range(2))
        self.assertEqual(first.stdout, second.stdout)
        self.assertEqual([line for line in first.stdout.splitlines()
                          if len(line) > 100 and "repeat with" not in line], [])

    def test_a_failure_on_a_workload_is_shrunk_too(self):
        failure = self.check(*wrong("end-included"), "server", "--set=server.requests=3",
                             "--set=server.cache=3", status=1)["failure"]
        self.assertGreater(failure["operations_at_first"], 100)
        self.assertLessEqual(failure["operations"], 10)
        self.assertIn(failure["message"], " ".join(self.repeat(failure).stdout.split()))

    def test_a_long_saved_case_is_repeated_as_it_stands(self):
        failure = self.check(*odd("thirtieth"), status=1)["failure"]
        self.assertEqual(failure["operations"], 30)
        again = json.loads(self.repeat(failure, "--format=json").stdout)["profilers"][0]["failure"]
        self.assertEqual((again["command"], again["file"]), (failure["command"], None))

    def test_the_command_survives_awkward_names(self):
        plugin = self.write("it's $here;.so", wrong("unweighted")[1].read_bytes())
        failure = self.check("--plugin", plugin, "--save", "-a `b`", status=1)["failure"]
        self.assertIn("wrong-weight", self.repeat(failure).stdout)

    def test_a_case_that_cannot_be_saved_is_still_told(self):
        done = self.heaplab("check", *wrong("unweighted"), "--save", self.write("file", "") / "x",
                            status=1)
        self.assertRegex(done.stdout, "(?s)has weight 1.*not saved +cannot make")


class Formats(CheckCase):
    def test_junit_is_well_formed_whatever_the_profiler_prints(self):
        self.heaplab("check", "--strategy=none,side-table", *odd("abort"), "--format=junit",
                     "-o", self.folder / "out.xml", self.write("short.lua", SHORT), status=1)
        suite = ElementTree.parse(self.folder / "out.xml").getroot()[0]
        self.assertEqual([suite.get(key) for key in ["tests", "failures", "errors"]],
                         ["3", "1", "1"])
        self.assertEqual([[part.tag for part in case] for case in suite],
                         [["error", "system-out"], ["system-out"], ["failure", "system-out"]])
        self.assertEqual(suite[2][0].get("type"), "crash")
        self.assertIn('last words <&"> ?[31m ?', suite[2][0].text)

    def test_bad_usage(self):
        for arguments, words in [
            (["check", "--format=csv"], "the formats are text, json, junit"),
            (["compare", "--format=junit"], "unknown format 'junit'"),
            (["check", "--effort=0"], "--effort cannot be '0'"),
            (["check", "--effort=2", "server"], "a source is run once"),
            (["check", "--time-limit=soon"], "--time-limit takes a time"),
            (["check", "--plugin", TAGGED, "missing.lua"], "missing.lua: No such file"),
        ]:
            self.assertIn(words, self.heaplab(*arguments, status=2).stderr)


main()
