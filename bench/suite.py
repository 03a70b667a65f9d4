"""What a suite is made of, and how it is measured.

A round runs every variant once, and the next round runs them in reverse, so a machine that drifts
favours none. A pair is two variants' runs in one round: list those that a target compares side by
side."""
import os
import resource
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Callable

RUN_SECONDS = 600


class Unavailable(Exception):
    """The suite needs something that this machine lacks."""


class WrongAnswer(Exception):
    """A run failed or computed something else, so its time means nothing."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise WrongAnswer(f"{what} is {found!r}, not {wanted!r}")


@dataclass(frozen=True)
class Variant:
    name: str
    command: list[str]
    check: Callable[[str], None]  # gets the run's output; not timed
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    variant: str
    baseline: str
    target: float | None = None


@dataclass(frozen=True)
class Suite:
    about: str  # the program, its settings and the runtime's version
    variants: list[Variant]
    comparisons: list[Comparison]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(variant: Variant) -> float:
    """Returns the CPU seconds of all its threads. The caller's environment is left out, since a
    setting there could change the runtime or load an agent into the baseline."""
    environment = {"PATH": os.environ["PATH"], **variant.environment}
    before = children_cpu()
    done = subprocess.run(variant.command, env=environment, capture_output=True, text=True,
                          timeout=RUN_SECONDS)
    seconds = children_cpu() - before
    try:
        expect(f"the exit status (after {done.stderr[-500:]!r})", done.returncode, 0)
        variant.check(done.stdout)
    except WrongAnswer as wrong:
        raise WrongAnswer(f"{variant.name}: {wrong}") from None
    return seconds


def measure(suite: Suite, rounds: int) -> dict[str, list[float]]:
    """Each variant's seconds, by round."""
    times: dict[str, list[float]] = {variant.name: [] for variant in suite.variants}
    for number in range(rounds):
        if sys.stderr.isatty():
            print(f"round {number + 1} of {rounds}", end="\r", file=sys.stderr)
        for variant in suite.variants[::-1 if number % 2 else 1]:
            times[variant.name].append(run(variant))
    return times
