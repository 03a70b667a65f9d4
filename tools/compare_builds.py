"""Runs every verb in every format under two builds of heaplab, and lists the commands whose output
or exit status differs. It is for a change that should alter no result.

Usage: compare_builds.py OLD_PROGRAM NEW_PROGRAM [WORD...]

With words, it runs only the commands that contain one of them."""
import difflib
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[1]
SMALL = " --set gc.gen0=128k --set gc.gen1=128k --set gc.region=128k"
SERVER = "server --set server.requests=600 --set server.cache=200" + SMALL
LEAK = "leak --set leak.pages=1500" + SMALL
INDUCED = "induced --set induced.photos=100" + SMALL
SCENARIO = "docs/tour.lua"
CLR, SAMPLED, GRAPH, CALLS, JVM, TOY = (
    f"tests/trace/version1/{name}.hlt"
    for name in ["clr", "clr-sampled", "clr-graph", "clr-calls", "jvm", "toy"])
BACKGROUND, STALLS, FULL = (f"tests/trace/version2/{name}.hlt"
                            for name in ["clr-background", "jvm-stalls", "jvm-out-of-memory"])
PLAIN = ["text", "json", "csv"]

# Each command runs once in each format of its group.
GROUPS = [
    ([*PLAIN, "html"], [
        *(f"compare {source}" for source in [SERVER, SCENARIO, CLR, SAMPLED, JVM, BACKGROUND,
                                             "tests/fuzz/seeds/plain.csv"]),
        f"compare {LEAK} --strategy sampled,priority --seeds 5 --set sample.interval=8k",
        f"compare {LEAK} --strategy side-table,side-hash --set profiler.limit=64k",
        f"sweep {LEAK} --strategy header-tag,side-table --vary track.fraction=0.01,1",
        f"sweep {CLR} --strategy sampled --vary sample.interval=4k,64k",
        *(f"gcstats {source}" for source in [INDUCED, CLR, JVM, STALLS, BACKGROUND]),
        *(f"live {source} --by {by}" for source in [LEAK, SAMPLED, FULL]
          for by in ["type", "site", "age", "generation"]),
        f"live {BACKGROUND}", f"live {BACKGROUND} --at 8", f"live {TOY} --strategy snapshot",
        f"explain {SCENARIO} --gc 2", f"explain {LEAK} --gc 3"]),
    (PLAIN, [
        *(f"run {source}" for source in [SERVER, SCENARIO, "docs/lessons", CLR, STALLS]),
        *(f"diff {source}" for source in [LEAK, f"{LEAK} --strategy sampled", CLR, FULL,
                                          BACKGROUND]),
        f"why {LEAK} --type byte[]", f"why {GRAPH} --type System.String",
        *(f"calls {source} --view {view}" for source in [SERVER, CALLS]
          for view in ["log", "counts"]),
        "list"]),
    (["text", "json", "junit"], ["check --strategy side-table", f"check {LEAK} --strategy sampled",
                                 f"check {CLR} --strategy header-tag"]),
    (["folded", "pprof"], [f"live {LEAK}", f"live {SAMPLED}"]),
]
OTHERS = [f"calls {SERVER} --view trace", f"export {LEAK}", f"export {CLR}",
          f"record {LEAK} --stacks --graph -o FILE", f"record {SERVER} --strategy sampled -o FILE",
          f"live {CLR} --at 999", f"explain {CLR}", "compare missing.csv", f"why {CLR} --type A"]


def commands() -> Iterator[str]:
    for formats, group in GROUPS:
        yield from (f"{command} --format {name}" for command in group for name in formats)
    yield from OTHERS


def result_of(program: str, command: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "out.hlt")
        words = [str(file) if word == "FILE" else word for word in command.split()]
        done = subprocess.run([Path(program).resolve(), *words], capture_output=True, cwd=ROOT)
        written = file.read_bytes() if file.exists() else b""
    return b"status %d\n" % done.returncode + done.stdout + done.stderr + written


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    old, new, *words = sys.argv[1:]
    chosen = [each for each in commands() if not words or any(word in each for word in words)]
    differing = 0
    for command in chosen:
        before, after = result_of(old, command), result_of(new, command)
        if before != after:
            differing += 1
            lines = (result.decode(errors="replace").splitlines() for result in [before, after])
            changes = list(difflib.unified_diff(next(lines), next(lines), n=0, lineterm=""))
            print(command, *(f"    {line[:150]}" for line in changes[2:8]), sep="\n")
    print(f"{differing} of {len(chosen)} commands differ")
    sys.exit(differing > 0)


if __name__ == "__main__":
    main()
