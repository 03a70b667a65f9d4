"""No output destroys an input or a recording that is still open, and recordings are private."""
import fcntl
import os
import shutil
import signal
import stat
import subprocess
import time
import unittest

from harness import BUILD, HAS_LUA, HEAPLAB, SMALL, Case, main

LIFETIMES = "type,size,dies_at\nA,24,\nB,24,2\n"
PLUGIN = BUILD / "examples/gallery/last-batch.so"
VERBS = [["compare"], ["sweep", "--vary", "seed=1,2"], ["check"], ["run"], ["record"], ["gcstats"],
         ["live"], ["diff"], ["why", "--type", "A"], ["explain"], ["calls"], ["export"]]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


class Inputs(Case):
    def spellings(self, path):
        (self.folder / "link").symlink_to(path)
        os.link(path, self.folder / "twin")
        return [path, path.parent / ".." / path.parent.name / path.name, self.folder / "link",
                self.folder / "twin"]

    def assert_spared(self, path, commands, message):
        before = path.read_bytes()
        for output in self.spellings(path):
            for verb, *rest in commands:
                with self.subTest(verb, output=output):
                    done = self.heaplab(verb, "-o", output, *rest, status=2, cwd=self.folder)
                    self.assertRegex(done.stderr, message)
                    self.assertEqual((done.stdout, path.read_bytes()), ("", before))

    def test_the_source(self):
        path = self.write("a.csv", LIFETIMES)
        self.assert_spared(path, [[*verb, "a.csv"] for verb in VERBS], "is the source")

    def test_a_plug_in(self):
        path = self.write("mine.so", PLUGIN.read_bytes())
        self.assert_spared(path, [[*verb, "--plugin", path] for verb in [
            ["list"], ["check"], ["compare", "leak"], ["record", "leak"]]], "is a plug-in")

    def test_a_foreign_profiler(self):
        path = self.write("theirs.so", (BUILD / "libheaplab-clr.so").read_bytes())
        self.assert_spared(path, [["run", "leak", "--clr-profiler", path]], "is a profiler")

    def test_the_baseline(self):
        command = ["compare", "leak", *SMALL, "--strategy", "none", "--format", "json"]
        path = self.write("old.json", self.heaplab(*command).stdout)
        self.assert_spared(path, [[*command, "--baseline", path]], "is the baseline")

    @unittest.skipUnless(HAS_LUA, "needs Lua")
    def test_a_scenario_in_a_folder(self):
        (self.folder / "stories/more").mkdir(parents=True)
        self.write("stories/a.lua", "expect(true)")
        path = self.write("stories/more/b.lua", "expect(true)")
        self.assert_spared(path, [["run", "stories"]], "is a scenario")
        self.heaplab("run", "stories", "-o", "stories/result.txt", cwd=self.folder)

    @unittest.skipUnless(HAS_LUA, "needs Lua")
    def test_a_saved_case_that_was_edited(self):
        def check(*source):
            return self.json("check", "--plugin", PLUGIN, *source, status=1, cwd=self.folder)

        # Longer, and without its first line, it is shrunk again, to the text that gave it its name.
        path = self.folder / check()["profilers"][0]["failure"]["file"]
        edited = "-- My notes.\n" + path.read_text() + "for _ = 1, 100 do Node { size = 24 } end\n"
        path.write_text(edited)
        check(path)
        self.assertEqual(path.read_text(), edited)

    def test_a_word_of_the_recorded_command(self):
        path = self.write("old.hlt", "a recording that the program reads")
        self.assert_spared(path, [["record", "--", "cat", "old.hlt"]], "is part of the command")

    def test_a_file_that_only_a_script_names(self):
        self.assert_spared(self.write("app.jar", "PK, and all the rest of an archive"),
                           [["record", "--", "sh", "-c", "cat app.jar"]], "is not a recording")

    def test_a_link_does_not_make_a_file_a_recording(self):
        (self.folder / "app.hlt").symlink_to(self.write("app.jar", "PK"))
        done = self.heaplab("record", "-o", self.folder / "app.hlt", "--", "true", status=2)
        self.assertIn("is not a recording", done.stderr)

    def test_an_empty_file_or_a_recording_of_any_name_may_be_replaced(self):
        path = self.write("result", "")
        self.heaplab("record", "-o", path, "--", "true")
        self.heaplab("record", "-o", path, self.write("a.csv", LIFETIMES))
        self.heaplab("record", "-o", path, "--", "true")

    def test_heaplab_itself(self):
        copy = shutil.copy(HEAPLAB, self.folder)
        self.heaplab("list", "-o", copy, program=copy, status=2)
        self.heaplab("--version", program=copy)


class OpenRecording(Case):
    def hold(self, path):
        """Locks the file as an agent does."""
        file = path.open()
        self.addCleanup(file.close)
        fcntl.flock(file, fcntl.LOCK_EX)

    def test_no_verb_replaces_it(self):
        source, path = self.write("a.csv", LIFETIMES), self.write("app.hlt", "so far")
        self.hold(path)
        for verb in VERBS:
            with self.subTest(verb):
                done = self.heaplab(*verb, source, "-o", path, status=2)
                self.assertIn("still being recorded", done.stderr)
                self.assertEqual(path.read_text(), "so far")

    def test_nor_one_that_starts_during_the_run(self):
        path = self.folder / "app.hlt"
        command = [HEAPLAB, "record", "server", "--set", "server.requests=300k", "-o", path]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            while not list(self.folder.iterdir()) and run.poll() is None:
                time.sleep(0.001)
            run.send_signal(signal.SIGSTOP)
            self.hold(self.write("app.hlt", "so far"))
            run.send_signal(signal.SIGCONT)
            self.assertIn("still being recorded", run.stderr.read())
        self.assertEqual(list(self.folder.iterdir()), [path])
        self.assertEqual(path.read_text(), "so far")


class Modes(Case):
    def test_a_new_recording_is_private_and_other_results_follow_the_umask(self):
        source = self.write("a.csv", LIFETIMES)
        for verb, expected in [("record", 0o600), ("run", 0o644)]:
            self.heaplab(verb, source, "-o", self.folder / verb, umask=0o022)
            self.assertEqual(mode(self.folder / verb), expected)

    def test_a_replaced_file_keeps_its_mode(self):
        source, path = self.write("a.csv", LIFETIMES), self.write("old", "")
        for verb in ["record", "run"]:
            for kept in [0o600, 0o664]:
                path.chmod(kept)
                self.heaplab(verb, source, "-o", path, umask=0o022)
                self.assertEqual(mode(path), kept)


main()
