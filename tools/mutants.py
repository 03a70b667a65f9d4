"""Plants each fault in mutants.txt in a copy of its file, links that into heaplab, and runs
`heaplab check` until something is found. Fails if a mutant survives that is not marked harmless.

Usage: mutants.py BUILD_FOLDER [WORD...]

With words, it takes only the mutants whose heading contains one of them."""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORNERS = str(ROOT / "tests/referee/corners.lua")
BACKGROUND = str(ROOT / "tests/referee/background.lua")


@dataclass
class Mutant:
    heading: str
    old: str
    new: str
    harmless: str  # the reason, or empty

    @property
    def path(self) -> Path:
        return ROOT / self.heading.split(":")[0]

    def mutated_text(self) -> str:
        text = self.path.read_text()
        if text.count(self.old) != 1 or self.old == self.new:
            raise ValueError(f"{self.heading}: must change exactly one place")
        return text.replace(self.old, self.new)


def read_mutants() -> list[Mutant]:
    mutants = []
    for paragraph in (ROOT / "tools/mutants.txt").read_text().split("\n\n")[1:]:
        heading, *lines = paragraph.splitlines()
        old, new, reason = ([line[2:] for line in lines if line[0] == mark] for mark in "-+=")
        mutants.append(Mutant(heading, "\n".join(old), "\n".join(new), " ".join(reason)))
    return mutants


def run_check(program: Path, arguments: list[str]) -> list[dict[str, object]]:
    """Gives the report on each profiler. Failing cases are saved in a folder that then goes."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([program, "check", *arguments, "--format", "json"],
                              cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        raise RuntimeError(f"check {arguments} gave no report: {done.stderr}")
    return list(json.loads(done.stdout)["profilers"])


class Tester:
    def __init__(self, build: Path):
        self.build = build
        self.commands = [shlex.split(line) for line in subprocess.check_output(
            ["ninja", "-t", "commands", "heaplab"], cwd=build, text=True).splitlines()]

    def choose_checks(self) -> list[list[str]]:
        """Gives check's arguments for each run, having seen them all pass without a mutant."""
        # These reach what check's own programs do not.
        corners = [[CORNERS, "--strategy=side-table"],
                   [CORNERS, "--strategy=side-table", "--set=gc.compact=never"],
                   [CORNERS, "--strategy=side-table", "--set=gc.collector=copying",
                    "--set=gc.tenuring=1"],
                   [CORNERS, "--strategy=sampled", "--set=vm.background=1"],
                   [BACKGROUND, "--strategy=side-table"],
                   [CORNERS, "--plugin", str(self.build / "tests/referee/forcer.so"),
                    "--conduct-only"]]
        built_in = run_check(self.build / "heaplab", [])
        others = [run_check(self.build / "heaplab", each)[0] for each in corners]
        if any(report["verdict"] != "passed" for report in built_in + others):
            sys.exit("check does not pass even without a mutant")
        first, *rest = ([f"--strategy={report['name']}"] for report in built_in)
        return [first, *corners, *rest]

    def link(self, mutant: Mutant, folder: Path) -> Path:
        """The mutant's object comes before the archives, so the linker leaves the original out."""
        source, program = folder / "mutant.c", folder / "heaplab"
        source.write_text(mutant.mutated_text())
        compiler = next(words for words in self.commands
                        if words[-2] == "-c" and (self.build / words[-1]).resolve() == mutant.path)
        subprocess.run([*compiler[:compiler.index("-MD")], "-w", "-O1", "-c", source,
                        "-o", folder / "mutant.o"], cwd=self.build, check=True)
        linker = self.commands[-1]
        output = linker.index("-o")
        subprocess.run([*linker[:output], "-s", "-o", program, folder / "mutant.o",
                        *linker[output + 2:]], cwd=self.build, check=True)
        return program

    def outcome(self, checks: list[list[str]], mutant: Mutant) -> tuple[str, str]:
        with tempfile.TemporaryDirectory() as folder:
            program = self.link(mutant, Path(folder))
            for arguments in checks:
                report, = run_check(program, arguments)
                failure = report["failure"]
                if report["verdict"] == "inconclusive":
                    return "killed", str(report["note"])
                if isinstance(failure, dict):
                    return "killed, blaming a strategy", f"{report['name']}: {failure['message']}"
        return "survived, harmless" if mutant.harmless else "SURVIVED", mutant.harmless


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build, *words = sys.argv[1:]
    mutants = [each for each in read_mutants()
               if not words or any(word in each.heading for word in words)]
    if not mutants:
        sys.exit("no mutant has any of those words in its heading")
    tester = Tester(Path(build).resolve())
    test = partial(tester.outcome, tester.choose_checks())
    totals: Counter[str] = Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for mutant, (outcome, detail) in zip(mutants, pool.map(test, mutants)):
            print(f"{mutant.heading}\n    {outcome}: {detail}", flush=True)
            totals[outcome] += 1
    print(f"{len(mutants)} mutants:", "; ".join(f"{n} {name}" for name, n in totals.most_common()))
    sys.exit("SURVIVED" in totals)


if __name__ == "__main__":
    main()
