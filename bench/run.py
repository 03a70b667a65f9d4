"""Times named suites and prints each comparison as a ratio, with its 95% interval.
Exits 1 if a run gave a wrong answer; a missed target is a result, not a failure."""
import argparse
import contextlib
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

import agents
import attached_dotnet
import attached_java
import collector
import collector_fidelity
import cycles
import fidelity
import playground
import referee
import release
import side_tables
from ratios import ratio_of
from suite import Cost, Request, Suite, Unavailable, WrongAnswer, measure

# A suite either describes what to time, or times it and prints its own report.
SUITES: dict[str, Callable[[Request], Suite | None]] = {
    "binary-trees": collector.binary_trees,
    "gcbench": collector.gcbench,
    "referee": referee.referee,
    "compare": release.compare,
    "player": release.player,
    "tables": side_tables.tables,
    "replay": side_tables.replay,
    "lifetimes": side_tables.lifetimes,
    "churn": agents.churn,
    "compiler": agents.compiler,
    "h2": agents.h2,
    "attached-churn": attached_dotnet.churn,
    "attached-aspnet": attached_dotnet.aspnet,
    "census-dotnet": attached_dotnet.census,
    "attached-h2": attached_java.h2,
    "census-java": attached_java.counts,
    "census-java-tags": attached_java.tags_and_graph,
    "cycles": cycles.cycles,
    "playground": playground.lessons,
    "beside-csharp": fidelity.csharp,
    "beside-fsharp": fidelity.fsharp,
    "beside-churn": fidelity.churn,
    "collections-dotnet": collector_fidelity.on_dotnet,
    "collections-hotspot": collector_fidelity.on_hotspot,
}
QUICK = ["binary-trees", "gcbench", "referee", "compare", "player", "tables", "replay", "lifetimes"]

ROW = "  {:<20} {:<20} {:>13} {:>13} {:>6}  {:<14} {}"
FIGURES = {"seconds": "{:.2f} s", "elapsed_seconds": "{:.2f} s wall", "mebibytes": "{:.1f} MiB"}


def describe_machine(build: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2 ** 30
    version = subprocess.run([build / "heaplab", "--version"], capture_output=True, text=True)
    return (f"{version.stdout.strip()}; {model[1] if model else platform.machine()}, "
            f"{len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB; "
            f"Linux {platform.release()}, {' '.join(platform.libc_ver())}")


def report(suite: Suite, costs: dict[str, list[Cost]]) -> None:
    print(ROW.format("variant", "against", "median", "against", "ratio", "95% interval", "target"))
    for comparison in suite.comparisons:
        ours, theirs = ([getattr(cost, comparison.cost) for cost in costs[name]]
                        for name in (comparison.variant, comparison.baseline))
        shown = FIGURES[comparison.cost]
        ratio, target = ratio_of(ours, theirs), comparison.target
        verdict = f"{target} {ratio.verdict(target, suite.pairs)}" if target else ""
        print(ROW.format(comparison.variant, comparison.baseline,
                         shown.format(statistics.median(ours)),
                         shown.format(statistics.median(theirs)), f"{ratio.median:.2f}",
                         f"{ratio.low:.2f} to {ratio.high:.2f}", verdict).rstrip())
    counts = sorted({len(each) for each in costs.values()}, reverse=True)
    pairs = " pairs, and for the slow ones ".join(map(str, counts))
    print(f"  {pairs} pairs; the machine's load average was {os.getloadavg()[1]:.1f}")


def run_suite(name: str, options: argparse.Namespace) -> bool:
    """Returns whether every answer was right."""
    print(f"\n{name}:", end=" ", flush=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        try:
            suite = SUITES[name](Request(options.build.resolve(), Path(folder), options.strategy,
                                         options.full, options.pairs, cleanup))
            if suite:
                print(suite.about, flush=True)
                report(suite, measure(suite, options.pairs or suite.pairs))
        except Unavailable as reason:
            print(f"skipped, because {reason}")
        except (WrongAnswer, subprocess.SubprocessError) as wrong:
            print(f"\n{name}: {wrong}", file=sys.stderr)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)} (default: the quick ones)")
    parser.add_argument("--full", action="store_true",
                        help="add the big cases, and the slow suites")
    parser.add_argument("--pairs", type=int,
                        help="how many (default: the fewest that settle the suite's targets)")
    parser.add_argument("--strategy", type=lambda text: text.split(","), default=[], metavar="A,B",
                        help="time these in place of each suite's usual ones")
    parser.add_argument("--build", type=Path, default=agents.HERE.parent / "build",
                        help="the build to time")
    options = parser.parse_args()
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name!r}; there are {', '.join(SUITES)}")
    if options.pairs is not None and options.pairs < 1:
        parser.error("--pairs must be at least 1")
    build = options.build.resolve()
    known = agents.abilities(build)
    for name in options.strategy:
        if name not in known:
            parser.error(f"there is no strategy {name!r}; there are {', '.join(known)}")
    print(describe_machine(build))
    usual = list(SUITES) if options.full else QUICK
    right = [run_suite(name, options) for name in options.suites or usual]
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
