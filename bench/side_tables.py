"""The suites `tables` and `replay`: finds each one's input, and runs its program in tables/."""
import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import dotnet
from agents import DOTNET_SETTINGS, require_dotnet
from suite import Unavailable

ROOT = Path(__file__).resolve().parents[1]


def compiler_lifetimes() -> Path:
    path = Path(os.environ.get("HEAPLAB_DATA", ROOT / "../shared/data")) / "lifetimes/csc.csv.zst"
    if not path.exists():
        raise Unavailable(f"there is no {path}")
    return path


def compiler_recording(build: Path) -> Path:
    """Made once, and kept in the build folder."""
    kept = build / "bench/compiler.hlt"
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            command = require_dotnet().compiler_run(Path(folder, "classes.dll"))
            fresh = Path(folder, kept.name)
            subprocess.run(command, check=True, env={
                **DOTNET_SETTINGS, **dotnet.profiler_environment(build / "libheaplab-clr.so"),
                "HEAPLAB_OUTPUT": str(fresh), "HEAPLAB_STRATEGY": "side-table"})
            fresh.rename(kept)
    return kept


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["tables", "replay"])
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()
    build = options.build.resolve()
    try:
        command = ([build / "bench/tables/synthetic", compiler_lifetimes()]
                   if options.suite == "tables" else
                   [build / "bench/tables/recorded", compiler_recording(build)])
    except Unavailable as reason:
        print(f"skipped, because {reason}")
        return 0
    return subprocess.run([*map(str, command), *(["--full"] if options.full else [])]).returncode


if __name__ == "__main__":
    sys.exit(main())
