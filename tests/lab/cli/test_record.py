"""What `record` does around any command. It needs no runtime."""
import os
import pty
import signal
import subprocess
import sys
import time

import harness


class Record(harness.Case):
    def record(self, *arguments, **options):
        return self.heaplab("record", "-o", "a.hlt", *arguments, cwd=self.folder, **options)

    def command(self, script):
        return [harness.HEAPLAB, "record", "-o", self.folder / "a.hlt", "--", "sh", "-c", script]

    def test_input_output_and_status_are_the_commands_own(self):
        done = self.record("--", "sh", "-c", 'cat; echo "$@"; exit 7', "sh", "--seed", "--", "",
                           input="in\n", status=7)
        self.assertEqual(done.stdout, "in\n--seed -- \n")
        self.assertIn("no .NET or Java runtime loaded the agent", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_death_by_a_signal_is_passed_on(self):
        self.record("--", "sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)

    def test_signals_reach_the_command(self):
        for name in ["HUP", "TERM", "USR2"]:
            script = f"trap 'exit 9' {name}; echo ready; for i in $(seq 999); do sleep 0.02; done"
            with subprocess.Popen(self.command(script), stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL) as process:
                process.stdout.readline()
                process.send_signal(signal.Signals[f"SIG{name}"])
                self.assertEqual(process.wait(), 9)

    def test_a_signal_to_the_group_arrives_once(self):
        """Python's C handler writes a byte for each signal, where a shell would merge them."""
        script = ("import os, signal; from_handler, to_main = os.pipe2(os.O_NONBLOCK);"
                  "signal.signal(signal.SIGTERM, lambda *_: None); signal.set_wakeup_fd(to_main);"
                  "print(flush=True); input(); print(len(os.read(from_handler, 99)))")
        with subprocess.Popen([*self.command('exec "$0" "$@"'), sys.executable, "-c", script],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                              stderr=subprocess.DEVNULL, start_new_session=True) as process:
            process.stdout.readline()
            for send in os.killpg, os.kill, os.killpg:
                send(process.pid, signal.SIGTERM)
                time.sleep(0.5)
            self.assertEqual(process.communicate("\n")[0], "3\n")

    def test_ctrl_c_arrives_once(self):
        command = self.command("n=0; trap 'n=$((n + 1))' INT; echo ready;"
                               "while [ $n = 0 ]; do sleep 0.02; done; sleep 0.2; exit $n")
        process, terminal = pty.fork()
        if process == 0:
            os.execv(command[0], command)
        self.addCleanup(os.close, terminal)
        os.read(terminal, 100)
        os.write(terminal, b"\x03")
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), 1)

    def test_a_period_reaches_the_agent_in_milliseconds(self):
        for text, period in [("250ms", 250), ("1.5s", 1500), ("2", 2000), ("5m", 300000)]:
            done = self.record("--snapshot-every", text, "--", "printenv", "HEAPLAB_SET")
            self.assertEqual(done.stdout.split(), [f"record.every_ms={period}"])

    def test_verify_fails_when_no_runtime_starts(self):
        self.assertIn("nothing was checked", self.record("--verify", "--", "true", status=1).stderr)

    def test_a_mistake_is_refused_before_the_command_starts(self):
        for arguments, message in [
            (["--snapshot-every", "0"], "--snapshot-every takes a time"),
            (["--snapshot-every", "nan"], "--snapshot-every takes a time"),
            (["--snapshot-every", "3 weeks"], "--snapshot-every takes a time"),
            (["--strategy", "none,sampled"], "one strategy"),
            (["--strategy", "smapled"], "unknown strategy"),
            (["--set", "gc.gen0=1m"], "a setting of the toy"),
            (["-o", "missing/a.hlt"], "No such file"),
            (["-o", "/dev/null"], "not a regular file"),
            (["-o", "-"], "needs a file"),
            (["server"], "a SOURCE, or `--`"),
        ]:
            with self.subTest(arguments):
                done = self.record(*arguments, "--", "echo", "started", status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")


harness.main()
