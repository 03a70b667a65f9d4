"""Ten minutes of a many-threaded program on each runtime, side by side, with every object
verified."""
import os
import statistics
import sys
import time
import unittest
from pathlib import Path

import harness
from harness import ROOT

sys.path += [str(ROOT / "tests/adapters/clr"), str(ROOT / "tests/adapters/jvm")]
import csharp  # noqa: E402
from java import EVERY_OBJECT, JavaCase  # noqa: E402

SECONDS, READINGS = int(os.environ.get("HEAPLAB_SOAK_SECONDS", 600)), 100


def resident_mebibytes(recorder):
    """Of the program that it runs."""
    program = Path(f"/proc/{recorder.pid}/task/{recorder.pid}/children").read_text().split()[0]
    pages = int(Path(f"/proc/{program}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2 ** 20


@unittest.skipUnless(csharp.SDK, "needs the .NET 10 SDK")
class Runtimes(JavaCase):
    def test_nothing_disagrees_and_memory_is_flat(self):
        programs = {
            ".NET": (csharp.scene(f"soak {SECONDS}"), [], csharp.environment(csharp.SERVER)),
            "Java": (self.scene(f"soak {SECONDS}", collector="G1"), EVERY_OBJECT, None)}
        recorders, readings = {}, {name: [] for name in programs}
        for name, (command, options, environment) in programs.items():
            self.recording = self.folder / f"{name}.hlt"
            recorders[name] = self.start_recording(command, "--verify", *options, env=environment)
        started = time.monotonic()
        for reading in range(1, READINGS):
            time.sleep(max(0, started + SECONDS * reading / READINGS - time.monotonic()))
            for name, recorder in recorders.items():
                if recorder.poll() is not None:
                    self.fail(f"{name} ended early: {recorder.communicate()}")
                readings[name].append(resident_mebibytes(recorder))
        for name, recorder in recorders.items():
            done = self.finish(recorder, patience=300)
            checks = self.agreed(done)
            self.assertNotIn("skipped", done.stderr)
            early, late = (statistics.median(part)
                           for part in (readings[name][20:40], readings[name][-20:]))
            print(f"# {name}: {checks:,} checks; {early:.0f} MiB early, {late:.0f} MiB late")
            self.assertGreater(checks, 1000 * SECONDS)
            self.assertLess(late, 1.2 * early)


harness.main()
