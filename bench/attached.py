"""What the suites for attaching share. A program runs for the whole suite, and each variant times
one stretch of its life, so starting it and compiling its code are in no figure."""
import contextlib
import json
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from ratios import ratio_of
from suite import Comparison, Cost, Request, Suite, Variant, expect, measure

NEVER, ATTACHED, DETACHED = "never attached", "attached", "detached"

# Two processes differ by this much even when nothing has been done to either.
SAME_SPEED = 1.03
CONTROL_PAIRS = 12


@dataclass(frozen=True)
class Service:
    pid: int
    work: Callable[[], None]  # has it do one fixed batch, and checks the result


def start(request: Request, command: list[str],
          environment: dict[str, str]) -> "subprocess.Popen[str]":
    """The program is killed when the suite ends."""
    process = request.cleanup.enter_context(subprocess.Popen(
        command, env={**environment, "TMPDIR": str(request.folder)}, cwd=request.folder, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    request.cleanup.callback(process.kill)
    return process


def ask(process: "subprocess.Popen[str]", line: str) -> str:
    assert process.stdin and process.stdout
    print(line, file=process.stdin, flush=True)
    return process.stdout.readline().strip()


def timed(pid: int, action: Callable[[], object]) -> Cost:
    """The CPU time and the resident size are those of that process."""
    cpu_clock = ~pid << 3 | 2  # what clock_getcpuclockid gives on Linux
    cpu, began = time.clock_gettime(cpu_clock), time.monotonic()
    action()
    elapsed, cpu = time.monotonic() - began, time.clock_gettime(cpu_clock) - cpu
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return Cost(cpu, elapsed, pages / 256)


def recording_of(request: Request) -> Path:
    return request.folder / "attached.hlt"


@contextlib.contextmanager
def attached(request: Request, pid: int, *options: str) -> Iterator[None]:
    """The block runs between the first census and the last."""
    command = [str(request.build / "heaplab"), "record", "--pid", str(pid), "-o",
               str(recording_of(request)), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as heaplab:
        assert heaplab.stderr
        said = []
        for line in heaplab.stderr:
            said.append(line)
            if "attached to process" in line:
                break
        try:
            expect(f"whether heaplab attached (after {said})", "attached to" in said[-1], True)
            yield
        finally:
            heaplab.send_signal(signal.SIGTERM)
            said += heaplab.stderr.readlines()
    expect(f"heaplab's status and warnings (after {said})",
           (heaplab.returncode, "warning" in "".join(said)), (0, False))


def snapshot(request: Request) -> None:
    subprocess.run([request.build / "heaplab", "snapshot", recording_of(request)], check=True,
                   capture_output=True)


def census_cost(request: Request, pid: int, first: bool, *options: str) -> Cost:
    """Of a session's first census, attaching included, or of its second."""
    with contextlib.ExitStack() as session:
        cost = timed(pid, lambda: session.enter_context(
            attached(request, pid, "--set", "record.exit_census=0", *options)))
        if not first:
            cost = timed(pid, lambda: snapshot(request))
    return cost


def live_objects(request: Request, kind: str) -> int:
    live = json.loads(subprocess.check_output(
        [request.build / "heaplab", "live", recording_of(request), "--format", "json"]))
    return sum(row["objects"] for row in live["types"] if row["type"] == kind)


def windows(request: Request, about: str, launch: Callable[[], Service], kept: tuple[str, int],
            target: float) -> Suite:
    """One process is attached to and left by turns, and a second is never touched. `kept` is a type
    and the fewest objects of it that a census must find. Each timed batch follows one that is not,
    so that what a census or a rest has done to caches and budgets has worn off."""
    watched, untouched = launch(), launch()
    options = [word for name in request.strategies[:1] for word in ("--strategy", name)]

    def batch(service: Service) -> Cost:
        service.work()
        return timed(service.pid, service.work)

    def batch_while_attached() -> Cost:
        with attached(request, watched.pid, *options):
            cost = batch(watched)
        expect(f"whether it counts {kept[1]} of {kept[0]}",
               live_objects(request, kept[0]) >= kept[1], True)
        return cost

    # Two processes need not be equally fast, and that must not be taken for the agent's remains.
    control = Suite(about, [Variant(NEVER, measure=lambda: batch(untouched)),
                            Variant(DETACHED, measure=lambda: batch(watched))], [])
    seconds = {name: [cost.seconds for cost in costs]
               for name, costs in measure(control, request.pairs or CONTROL_PAIRS).items()}
    before = ratio_of(seconds[DETACHED], seconds[NEVER])
    about += (f"\n  before any attach, the ratio of the two processes' CPU was {before.median:.2f} "
              f"({before.low:.2f} to {before.high:.2f})")

    batch_while_attached()
    return Suite(about, [Variant(NEVER, measure=lambda: batch(untouched)),
                         Variant(DETACHED, measure=lambda: batch(watched)),
                         Variant(ATTACHED, measure=batch_while_attached)],
                 [Comparison(ATTACHED, DETACHED, target, "elapsed_seconds"),
                  Comparison(ATTACHED, DETACHED, target),
                  Comparison(DETACHED, NEVER, SAME_SPEED)])
