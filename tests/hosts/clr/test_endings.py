"""A run of a binary that is cut short from outside. Both hosts share this code."""
import os
import signal
import subprocess
import time
from pathlib import Path

from harness import HEAPLAB, SMALL, main
from strangers import GUID, HostCase, library


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


class Endings(HostCase):
    def start(self, name, *arguments, mode="", **options):
        process = subprocess.Popen(
            [HEAPLAB, *arguments, "--clr-profiler", library(name), "--clr-guid", GUID],
            env={**os.environ, "MODE": mode, "TMPDIR": str(self.folder)}, cwd=self.folder,
            start_new_session=True, **{"stderr": subprocess.PIPE, **options})
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        for _ in range(6000):
            if found := condition():
                return found
            time.sleep(0.01)
        self.fail("it never happened")

    def interrupt(self, arguments, send, number):
        """Returns the files that are left, but for the one that a plain run lets it write."""
        process = self.start("faulty", *arguments, "-o", "result", mode="hang")
        mark = self.wait_until(lambda: next(self.folder.rglob("*.pid"), None))
        send(process.pid, number)
        self.assertEqual((process.wait(60), process.stderr.read()), (-number, b""))
        self.wait_until(lambda: not is_running(mark.stem))
        (self.folder / mark.name).unlink(missing_ok=True)
        return list(self.folder.iterdir())

    def test_a_signal_leaves_no_process_and_no_file(self):
        for arguments in (["check", "--time-limit=1000"], ["run", "steady", *SMALL],
                          ["compare", "steady", "--strategy=none", *SMALL]):
            for send, number in ((os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)):
                with self.subTest(verb=arguments[0], signal=number):
                    self.assertEqual(self.interrupt(arguments, send, number), [])

    def test_a_reader_that_has_gone_ends_it_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        process = self.start("tracker", "run", "steady", *SMALL, stdout=writer)
        self.assertEqual((process.wait(60), process.stderr.read()), (-signal.SIGPIPE, b""))

    def test_a_broken_pipe_of_its_own_is_a_crash(self):
        done = self.under("faulty", "run", "steady", *SMALL, mode="own-pipe", status=2)
        self.assertIn("crashed with SIGPIPE", done.stderr)


main()
