"""The suites `tables` and `replay`: finds each one's input, and runs its program in tables/."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import dotnet
from agents import DOTNET_SETTINGS, require_dotnet
from suite import Request, Unavailable, expect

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
                "HEAPLAB_OUTPUT": str(fresh), "HEAPLAB_STRATEGY": "side-table",
                "DOTNET_gcConcurrent": "0"})  # the baselines take no late ranges
            fresh.rename(kept)
    return kept


def run_program(request: Request, name: str, source: Path) -> None:
    sys.stdout.flush()
    done = subprocess.run([str(request.build / "bench/tables" / name), str(source),
                           *(["--full"] if request.full else [])])
    expect("the exit status", done.returncode, 0)


def tables(request: Request) -> None:
    run_program(request, "synthetic", compiler_lifetimes())


def replay(request: Request) -> None:
    run_program(request, "recorded", compiler_recording(request.build))
