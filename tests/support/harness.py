"""What every end-to-end test imports. Tests use the built program as a user would."""
import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HEAPLAB_BUILD", ROOT / "build"))
DATA = Path(os.environ.get("HEAPLAB_DATA", ROOT / "../shared/data"))
HEAPLAB = BUILD / "heaplab"
HAS_LUA = os.environ.get("HEAPLAB_HAS_LUA") != "false"

needs_data = unittest.skipUnless(DATA.is_dir(), "the shared test data is not here")


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def heaplab(self, *arguments, status=0, program=HEAPLAB, **options):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True,
                              **options)
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-4000:])
        return done

    def json(self, *arguments, **options):
        return json.loads(self.heaplab(*arguments, "--format", "json", **options).stdout)


def settings(**values):
    """settings(gc_gen0="64k") gives ["--set", "gc.gen0=64k"]."""
    return [word for key, value in values.items()
            for word in ("--set", f"{key.replace('_', '.', 1)}={value}")]


# Every built-in workload, small enough for the sanitized build.
SMALL = settings(gc_gen0="128k", gc_gen1="128k", gc_region="128k", server_requests=800,
                 server_cache=300, leak_pages=2000, trees_depth=8, gcbench_depth=7,
                 random_steps=20000, gcperfsim_tagb="2m", gcperfsim_tlgb="512k",
                 periodic_live="200k", mixed_live="200k", steady_arrays=1000,
                 induced_photos=200, survival_live="256k", survival_objects=10000)


def by_name(result):
    return {strategy["name"]: strategy for strategy in result["strategies"]}


def cases_in(suite):
    for entry in suite:
        yield from cases_in(entry) if isinstance(entry, unittest.TestSuite) else [entry]


def main():
    """Runs the calling file's tests, or those whose names hold an argument, and prints TAP."""
    # Under nohup, or in the background, these arrive ignored, and programs would inherit that.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    suite = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    cases = [case for case in cases_in(suite)
             if len(sys.argv) == 1 or any(word in case.id() for word in sys.argv[1:])]
    print(f"1..{len(cases)}")
    failed = False
    for number, case in enumerate(cases, 1):
        result = unittest.TestResult()
        case.run(result)
        name = case.id().removeprefix("__main__.")
        skip = f" # SKIP {result.skipped[0][1]}" if result.skipped else ""
        print(f"{'ok' if result.wasSuccessful() else 'not ok'} {number} - {name}{skip}", flush=True)
        for where, trace in result.errors + result.failures:
            print(where, trace, sep="\n", file=sys.stderr)
            failed = True
    sys.exit(failed)
