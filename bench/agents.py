"""The suites that time the agents in real programs. An agent runs as `heaplab record` would run it,
recorder and census at exit included. Each run's result is checked, and so is its recording."""
import functools
import json
import math
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import dotnet
from suite import Comparison, Request, Suite, Unavailable, Variant, WrongAnswer, expect

HERE = Path(__file__).resolve().parent
H2_JAR = Path("/usr/share/java/h2.jar")
H2_ARGUMENTS = ["-cp", str(H2_JAR), "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:x",
                "-script", str(HERE / "h2.sql")]

NO_AGENT = "no agent"
EMPTY_AGENT = "empty callbacks"
SAMPLE_INTERVAL = 512 * 1024
GCSTATS_TARGET = {"none": 1.03}


@functools.cache
def abilities(build: Path) -> dict[str, dict[str, str]]:
    listed = json.loads(subprocess.check_output([build / "heaplab", "list", "--format", "json"]))
    return {strategy["name"]: strategy["answers"] for strategy in listed["strategies"]}


def hosted(build: Path, runtime: str, chosen: list[str], usual: list[str]) -> list[str]:
    """The strategies that the user chose, less those that this runtime cannot host."""
    return [name for name in chosen or usual if abilities(build)[name][runtime] != "no"]


@dataclass(frozen=True)
class Kept:
    """What a program is known to hold when it exits."""
    type: str
    fewest: int
    most: float
    bytes_each: int

    def bounds(self, sampled: bool) -> tuple[float, float]:
        """A sampler gets six standard deviations."""
        slack = 6 * math.sqrt(self.fewest * SAMPLE_INTERVAL / self.bytes_each) if sampled else 0
        return self.fewest - slack, self.most + slack


@dataclass(frozen=True)
class Program:
    build: Path
    folder: Path
    command: list[str]
    environment: dict[str, str]
    check: Callable[[str], None]
    kept: Kept

    def variant(self, name: str, environment: dict[str, str],
                also_check: Callable[[str], None] = lambda output: None) -> Variant:
        def check(output: str) -> None:
            self.check(output)
            also_check(output)
        return Variant(name, self.command, check, {**self.environment, **environment})

    def recorded(self, agent: dict[str, str], strategy: str,
                 read: Callable[[Path], None] = lambda recording: None) -> Variant:
        recording = self.folder / "run.hlt"

        def check(output: str) -> None:
            expect("whether there is a recording", recording.exists(), True)
            counts = abilities(self.build)[strategy]["counts"]
            if counts != "none":
                self.check_census(recording, sampled=counts == "estimated")
            else:
                self.check_pauses(recording)
            read(recording)
            recording.unlink()
        return self.variant(strategy, {**agent, "HEAPLAB_OUTPUT": str(recording),
                                       "HEAPLAB_STRATEGY": strategy}, check)

    def check_pauses(self, recording: Path) -> None:
        stats = json.loads(subprocess.check_output(
            [self.build / "heaplab", "gcstats", recording, "--format", "json"]))
        expect("whether it has timed pauses", stats["summary"]["pause_ns"] > 0, True)
        expect("the collections that heaplab forced", stats["by_heaplab"]["count"], 0)

    def check_census(self, recording: Path, sampled: bool) -> None:
        live = subprocess.run([self.build / "heaplab", "live", recording, "--format", "json"],
                              capture_output=True, text=True)
        expect(f"the exit status of `live` (after {live.stderr!r})", live.returncode, 0)
        found = sum(row["objects"] for row in json.loads(live.stdout)["types"]
                    if row["type"] == self.kept.type)
        low, high = self.kept.bounds(sampled)
        if not low <= found <= high:
            raise WrongAnswer(f"it counts {found} of {self.kept.type}, not {low} to {high}")


def require_dotnet() -> dotnet.Sdk:
    sdk = dotnet.find_sdk()
    if not sdk:
        raise Unavailable("there is no .NET 10 SDK on the PATH")
    return sdk


DOTNET_SETTINGS = {**dotnet.ENVIRONMENT, "DOTNET_gcServer": "0"}


def dotnet_suite(about: str, program: Program, strategies: list[str],
                 targets: dict[str, float]) -> Suite:
    agent = dotnet.profiler_environment(program.build / "libheaplab-clr.so")
    variants = [program.variant(NO_AGENT, {}),
                *(program.recorded(agent, strategy) for strategy in strategies)]
    comparisons = [Comparison(name, NO_AGENT, targets.get(name)) for name in strategies]
    if "side-table" in strategies:
        empty = dotnet.profiler_environment(program.build / "bench/libempty-clr-agent.so")
        variants.append(program.variant(EMPTY_AGENT, empty, lambda output: expect(
            "the first line", output.splitlines()[:1], ["the empty agent is listening"])))
        comparisons += [Comparison(EMPTY_AGENT, NO_AGENT),
                        Comparison("side-table", EMPTY_AGENT, 1.25)]
    return Suite(f"{about}; {require_dotnet().version}, workstation GC", variants, comparisons)


def compiler_program(request: Request, command_for: Callable[[Path], list[str]]) -> Program:
    library = request.folder / "generated.dll"
    command = command_for(library)
    subprocess.run(command, env=DOTNET_SETTINGS, check=True)
    wanted = library.read_bytes()
    library.unlink()

    def check(output: str) -> None:
        expect("whether it wrote the same library",
               library.exists() and library.read_bytes() == wanted, True)
        library.unlink()
    kept = Kept("System.String", 1000, math.inf, 50)
    return Program(request.build, request.folder, command, DOTNET_SETTINGS, check, kept)


def compiler(request: Request) -> Suite:
    return dotnet_suite("the C# compiler on 1,000 classes",
                        compiler_program(request, require_dotnet().compiler_run),
                        hosted(request.build, "on_dotnet", request.strategies,
                               ["sampled", "none", "header-tag", "side-table"]),
                        {"sampled": 1.15, **GCSTATS_TARGET})


def churn_program(request: Request, passing: int) -> Program:
    command = [*require_dotnet().build(HERE / "Churn.cs", request.folder), str(passing)]
    total = sum(range(2_000_000)) + sum(range(passing - 1024, passing))

    def check(output: str) -> None:
        expect("the sum", output.splitlines()[-1:], [str(total)])
    kept = Kept("Churn.Kept", 2_000_000, 2_000_000, 32)
    return Program(request.build, request.folder, command, DOTNET_SETTINGS, check, kept)


def churn(request: Request) -> Suite:
    return dotnet_suite("30 million short-lived objects beside 2 million long-lived",
                        churn_program(request, 30_000_000),
                        hosted(request.build, "on_dotnet", request.strategies,
                               ["sampled", "none", "side-table"]),
                        GCSTATS_TARGET)


def h2(request: Request) -> Suite:
    build, folder, chosen = request.build, request.folder, request.strategies
    java = shutil.which("java")
    library = build / "libheaplab-jvm.so"
    if not (java and library.exists() and H2_JAR.exists()):
        raise Unavailable(f"it needs java on the PATH, {library.name} and {H2_JAR}")
    command = [java, "-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xmn64m", *H2_ARGUMENTS,
               "-showResults"]

    def check(output: str) -> None:
        results = [line for line in output.splitlines() if line.startswith("-->")]
        expect("the groups and the join", (len(results), results[-1:]), (1001, ["--> 60000"]))
    kept = Kept("java.lang.String", 1000, math.inf, 24)
    program = Program(build, folder, command, {}, check, kept)
    agent = {"JAVA_TOOL_OPTIONS": f'"-agentpath:{library}"'}
    strategies = hosted(build, "on_java", chosen, ["sampled", "none"])
    variants = [program.variant(NO_AGENT, {}),
                *(program.recorded(agent, strategy) for strategy in strategies)]
    version = subprocess.run([java, "--version"], capture_output=True, text=True).stdout
    targets = {"sampled": 1.05, **GCSTATS_TARGET}
    return Suite(f"H2 on 60,000 rows; {version.splitlines()[0]}, Serial GC", variants, [
        Comparison(name, NO_AGENT, targets.get(name)) for name in strategies])
