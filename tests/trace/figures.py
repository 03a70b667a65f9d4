"""The contract checker's verdict on a recording, and the figures that it measures."""
import subprocess
import sys

from harness import BUILD, ROOT

sys.path += [str(ROOT / "tests/adapters/clr"), str(ROOT / "tests/adapters/jvm")]


def figures(case, path):
    """Fails the test if the recording breaks the contract."""
    done = subprocess.run([BUILD / "bench/replay", path], capture_output=True, text=True)
    case.assertEqual((done.returncode, done.stderr), (0, ""))
    return {name: float(value) for name, value in map(str.split, done.stdout.splitlines())}
