"""Times named suites and prints each comparison as a ratio of CPU times, with its 95% interval.
Exits 1 if a run gave a wrong answer; a missed target is a result, not a failure."""
import argparse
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
from ratios import ENOUGH_PAIRS, ratio_of
from suite import Suite, Unavailable, WrongAnswer, measure

# Each takes the build folder, an empty folder of its own, and the strategies that the user chose.
SUITES: dict[str, Callable[[Path, Path, list[str]], Suite]] = {
    "churn": agents.churn,
    "compiler": agents.compiler,
    "h2": agents.h2,
}

ROW = "  {:<16} {:<16} {:>7} {:>7} {:>6}  {:<14} {}"


def describe_machine(build: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2 ** 30
    version = subprocess.run([build / "heaplab", "--version"], capture_output=True, text=True)
    return (f"{version.stdout.strip()}; {model[1] if model else platform.machine()}, "
            f"{len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB; "
            f"Linux {platform.release()}, {' '.join(platform.libc_ver())}")


def report(suite: Suite, times: dict[str, list[float]]) -> None:
    print(ROW.format("variant", "against", "CPU s", "against", "ratio", "95% interval", "target"))
    for comparison in suite.comparisons:
        ours, theirs = times[comparison.variant], times[comparison.baseline]
        ratio, target = ratio_of(ours, theirs), comparison.target
        print(ROW.format(comparison.variant, comparison.baseline, f"{statistics.median(ours):.2f}",
                         f"{statistics.median(theirs):.2f}", f"{ratio.median:.2f}",
                         f"{ratio.low:.2f} to {ratio.high:.2f}",
                         f"{target} {ratio.verdict(target)}" if target else "").rstrip())
    print(f"  {ratio.pairs} pairs; the machine's load average was {os.getloadavg()[1]:.1f}")


def run_suite(name: str, build: Path, pairs: int, strategies: list[str]) -> bool:
    """Returns whether every answer was right."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            suite = SUITES[name](build, Path(folder), strategies)
            print(f"\n{name}: {suite.about}", flush=True)
            report(suite, measure(suite, pairs))
        except Unavailable as reason:
            print(f"\n{name}: skipped, because {reason}")
        except (WrongAnswer, subprocess.SubprocessError) as wrong:
            print(f"{name}: {wrong}", file=sys.stderr)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--pairs", type=int, default=ENOUGH_PAIRS,
                        help="how many (default: %(default)s, the fewest that settle a target)")
    parser.add_argument("--strategy", type=lambda text: text.split(","), default=[], metavar="A,B",
                        help="time these in place of each suite's usual ones")
    parser.add_argument("--build", type=Path, default=agents.HERE.parent / "build",
                        help="the build to time")
    options = parser.parse_args()
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name!r}; there are {', '.join(SUITES)}")
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")
    build = options.build.resolve()
    known = agents.abilities(build)
    for name in options.strategy:
        if name not in known:
            parser.error(f"there is no strategy {name!r}; there are {', '.join(known)}")
    print(describe_machine(build))
    right = [run_suite(name, build, options.pairs, options.strategy)
             for name in options.suites or SUITES]
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
