"""What a suite is made of, and how it is measured.

A round runs every variant once, and the next round runs them in reverse, so a machine that drifts
favours none. A pair is two variants' runs in one round: list those that a target compares side by
side."""
import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Literal

ROOT = Path(__file__).resolve().parents[1]
RUN_SECONDS = 600


class Unavailable(Exception):
    """The suite needs something that this machine lacks."""


class WrongAnswer(Exception):
    """A run failed or computed something else, so its time means nothing."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise WrongAnswer(f"{what} is {found!r}, not {wanted!r}")


def compiler_lifetimes() -> Path:
    path = Path(os.environ.get("HEAPLAB_DATA", ROOT / "../shared/data")) / "lifetimes/csc.csv.zst"
    if not path.exists():
        raise Unavailable(f"there is no {path}")
    return path


@dataclass(frozen=True)
class Variant:
    name: str
    command: list[str] = field(default_factory=list)
    check: Callable[[str], None] = lambda output: None  # gets the run's output; not timed
    environment: dict[str, str] = field(default_factory=dict)
    is_slow: bool = False  # and so runs in only the first half of the rounds
    measure: "Callable[[], Cost] | None" = None  # in place of a command


@dataclass(frozen=True)
class Comparison:
    variant: str
    baseline: str
    target: float | None = None
    cost: Literal["seconds", "elapsed_seconds", "mebibytes"] = "seconds"  # a field of Cost


@dataclass(frozen=True)
class Suite:
    about: str  # the program, its settings and the runtime's version
    variants: list[Variant]
    comparisons: list[Comparison]
    pairs: int = 20  # the fewest that settle its targets


@dataclass(frozen=True)
class Request:
    """What the user asked of a suite."""
    build: Path
    folder: Path  # empty, and the suite's own
    strategies: list[str]  # in place of its usual ones
    full: bool
    pairs: int | None = None
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)  # after the suite


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU, on all its threads
    elapsed_seconds: float
    mebibytes: float  # its peak resident size


def run(variant: Variant) -> Cost:
    """The caller's environment is left out, since a setting there could change the runtime or load
    an agent into the baseline."""
    if variant.measure:
        return variant.measure()
    environment = {"PATH": os.environ["PATH"], **variant.environment}
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        started = time.monotonic()
        process = subprocess.Popen(variant.command, env=environment, stdout=out, stderr=errors)
        watchdog = threading.Timer(RUN_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.monotonic() - started
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        try:
            expect(f"the exit status (after {errors.read()[-500:]!r})", process.returncode, 0)
            variant.check(out.read())
        except WrongAnswer as wrong:
            raise WrongAnswer(f"{variant.name}: {wrong}") from None
    return Cost(usage.ru_utime + usage.ru_stime, elapsed, usage.ru_maxrss / 1024)


def measure(suite: Suite, rounds: int) -> dict[str, list[Cost]]:
    """Each variant's costs, by round."""
    costs: dict[str, list[Cost]] = {variant.name: [] for variant in suite.variants}
    for number in range(rounds):
        if sys.stderr.isatty():
            print(f"round {number + 1} of {rounds}", end="\r", file=sys.stderr)
        for variant in suite.variants[::-1 if number % 2 else 1]:
            if not variant.is_slow or 2 * number < rounds:
                costs[variant.name].append(run(variant))
    return costs
