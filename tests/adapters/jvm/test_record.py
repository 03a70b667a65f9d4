"""The launcher around a real JVM: files, signals, scripts and the environment."""
import os
import resource
import shlex
import signal
import subprocess

import harness
import java
from java import AGENT, EVERY_OBJECT
from record_case import PATIENCE


class Record(java.JavaCase):
    def script(self, *lines):
        path = self.write("start.sh", "\n".join(["#!/bin/sh", *lines, ""]))
        path.chmod(0o755)
        return [path]

    def files(self):
        return sorted(path.name for path in self.folder.glob("*.hlt"))

    def serve(self, command, *arguments):
        """Gives the launcher, and the JVM's process id."""
        process = self.start_recording(command, *EVERY_OBJECT, *arguments)
        return process, int(process.stdout.readline().split()[1])

    def answers(self, count):
        asked = subprocess.run([harness.HEAPLAB, "live", self.recording], capture_output=True)
        return asked.returncode == 0 and self.orders() == count

    def test_the_exit_status_passes_through_a_script(self):
        command = self.script(shlex.join(self.scene("keep 5 exit 42")), "exit $?")
        self.record(command, *EVERY_OBJECT, status=42)
        self.assertEqual(self.orders(), 5)

    def test_sigterm_ends_the_program_with_a_census(self):
        process, _ = self.serve(self.scene("serve", collector="Z"))
        process.terminate()
        process.wait(PATIENCE)
        self.finish(process, 128 + signal.SIGTERM)
        self.assertEqual(self.orders(), 1000)

    def test_sigterm_reaches_the_jvm_behind_a_script(self):
        process, jvm = self.serve(self.script(shlex.join(self.scene("serve")), "echo after"))
        process.terminate()
        process.wait(PATIENCE)
        self.assertRaises(ProcessLookupError, os.kill, jvm, 0)
        self.assertNotIn("warning", self.finish(process, -signal.SIGTERM).stderr)
        self.assertEqual(self.orders(), 1000)

    def test_censuses_can_be_read_while_it_runs_and_after_kill_9(self):
        process, jvm = self.serve(self.scene("serve", collector="G1"), "--snapshot-every", "0.1s")
        self.eventually(lambda: self.answers(1000))
        print(file=process.stdin, flush=True)
        self.eventually(lambda: self.answers(2000))
        os.kill(jvm, signal.SIGKILL)
        self.assertIn("warning", self.finish(process, -signal.SIGKILL).stderr)
        self.assertEqual(self.orders(), 2000)

    def test_a_child_has_a_file_of_its_own(self):
        done = self.record(self.scene("keep 40 child 9"), *EVERY_OBJECT)
        child, parent = self.files()
        self.assertEqual((self.orders(self.folder / child), self.orders()), (9, 40))
        self.assertIn(child, done.stderr)

    def test_the_first_program_of_a_script_has_the_name(self):
        self.record(self.script(f"{shlex.quote(self.java)} -version",
                                shlex.join(self.scene("keep 1")), shlex.join(self.scene("keep 2"))),
                    *EVERY_OBJECT)
        self.assertEqual([self.orders(self.folder / name) for name in self.files()], [2, 1])

    def test_a_file_that_is_being_recorded_is_not_replaced(self):
        process, _ = self.serve(self.scene("serve"))
        done = self.record(self.scene("keep 2"), *EVERY_OBJECT)
        self.finish(process)
        self.assertEqual([self.orders(self.folder / name) for name in self.files()], [2, 1000])
        self.assertIn(self.files()[0], done.stderr)

    def test_a_run_that_fails_to_start_leaves_the_old_recording(self):
        self.recording.write_text("the old one")
        for command, arguments, status, message in [
            (["no-such-program"], [], 2, "cannot run no-such-program"),
            ([self.java, "-Xnonsense"], [], 1, "no .NET or Java runtime loaded the agent"),
            ([self.java, "-Xmx1k"], [], 1, "ran no program"),
            ([self.java, "NoSuchClass"], [], 1, "ran no program"),
            (self.scene("property os.name"), ["--strategy", "side-table"], 2, "never shows"),
            (self.script(shlex.join(self.scene("property os.name")), "true"),
             ["--strategy", "header-tag"], 2, "header-tag cannot run on this runtime"),
        ]:
            with self.subTest(command):
                done = self.record(command, *arguments, status=status)
                self.assertIn(message, done.stderr)
                self.assertNotIn("Linux", done.stdout)
                self.assertEqual(self.files(), ["app.hlt"])
                self.assertEqual(self.recording.read_text(), "the old one")

    def test_a_run_that_starts_replaces_it_through_a_link(self):
        target = self.write("target.hlt", "the old one")
        self.recording.symlink_to(target)
        self.record(self.scene("keep 2"), *EVERY_OBJECT)
        self.assertEqual(self.orders(target), 2)

    def test_java_tool_options_are_kept(self):
        done = self.record(self.scene("property greeting"),
                           env=os.environ | {"JAVA_TOOL_OPTIONS": "-Dgreeting='good day'"})
        self.assertEqual(done.stdout, "good day\n")
        self.assertEqual(self.files(), ["app.hlt"])

    def test_awkward_paths_survive_a_change_of_folder(self):
        self.recording = "é, 'b' = \"c\".hlt"
        self.record(self.script("cd /", shlex.join(self.scene("keep 2"))), *EVERY_OBJECT,
                    program=self.install(AGENT, "ü, 'x' \"y\""))
        self.assertEqual(self.orders(self.folder / self.recording), 2)

    def test_the_program_carries_on_when_the_file_cannot_grow(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))
        done = self.record(self.scene("keep 10 collect storm 6000 property os.name"), *EVERY_OBJECT,
                           preexec_fn=limit)
        self.assertEqual(done.stdout, "Linux\n")
        self.assertRegex(done.stderr, "warning: .*limit")
        self.assertGreaterEqual(self.orders(), 10)

    def test_verify_fails_if_nothing_was_checked(self):
        done = self.record(self.scene("keep 1"), "--verify", "--strategy", "none", status=1)
        self.assertIn("nothing was checked", done.stderr)


harness.main()
