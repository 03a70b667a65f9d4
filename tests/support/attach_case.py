"""Tests of `record --pid`, on either runtime. Every process that is attached to is the test's own,
and obeys a command for each line of its input."""
import signal
import subprocess

from harness import HEAPLAB
from record_case import RecordCase


class AttachingCase(RecordCase):
    program = None

    def tell(self, *lines):
        for line in lines:
            print(line, file=self.program.stdin, flush=True)
            answer = self.program.stdout.readline()
            self.assertTrue(answer, f"the program died at '{line}'")
        return answer.strip()

    def start_attaching(self, *options, pid=None):
        return self.start([HEAPLAB, "record", "--pid", pid or self.program.pid, "-o",
                           self.recording, *options])

    def attach(self, *options):
        heaplab = self.start_attaching(*options)
        self.assertIn("attached to process", heaplab.stderr.readline())
        return heaplab

    def detach(self, heaplab):
        heaplab.send_signal(signal.SIGINT)
        return self.finish(heaplab)

    def refusal(self, *options, pid=None):
        return self.finish(self.start_attaching(*options, pid=pid), status=2).stderr

    def change_of(self, name, *options):
        return next(row for row in self.json("diff", self.recording, *options)["types"]
                    if row["type"] == name)

    def fates(self, *options):
        row = self.change_of(self.order_type, *options)
        return [row[f"{part}_objects"] for part in ("new", "survived", "died")]

    def has_agent_thread(self):
        done = subprocess.run(["ps", "-To", "comm", "-p", str(self.program.pid)],
                              capture_output=True, text=True)
        return "heaplab" in done.stdout
