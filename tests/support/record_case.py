"""Tests that run a real program under an agent, on either runtime."""
import os
import re
import shutil
import signal
import subprocess
import time

from harness import HEAPLAB, Case

PATIENCE = 60


class RecordCase(Case):
    order_type = None  # the class that the runtime's scenes keep

    def setUp(self):
        super().setUp()
        self.recording = self.folder / "app.hlt"

    def start(self, command, **options):
        """In a process group of its own, which does not outlast the test."""
        process = subprocess.Popen(
            list(map(str, command)), text=True, start_new_session=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=self.folder, **options)
        self.addCleanup(self.end, process)
        return process

    def end(self, process):
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        with process:
            pass

    def finish(self, process, status=0, patience=PATIENCE):
        out, errors = process.communicate(timeout=patience)
        self.assertEqual(process.returncode, status, out[-2000:] + errors[-4000:])
        return subprocess.CompletedProcess(process.args, status, out, errors)

    def start_recording(self, command, *arguments, program=HEAPLAB, **options):
        return self.start([program, "record", "-o", self.recording, *arguments, "--", *command],
                          **options)

    def record(self, command, *arguments, status=0, patience=PATIENCE, **options):
        return self.finish(self.start_recording(command, *arguments, **options), status, patience)

    def install(self, agent, name="planted"):
        """A copy of the program with this agent beside it."""
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        shutil.copy(agent, folder)
        return shutil.copy(HEAPLAB, folder)

    def live(self, path=None):
        types = self.json("live", path or self.recording)["types"]
        return {row["type"]: row["objects"] for row in types}

    def orders(self, path=None):
        return self.live(path).get(self.order_type, 0)

    def agreed(self, done):
        found = re.search(r"([\d,]+) checks agreed and none disagreed", done.stderr)
        self.assertTrue(found, done.stderr)
        return int(found[1].replace(",", ""))

    def eventually(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
