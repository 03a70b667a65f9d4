"""The toy's collections beside those of a real runtime, on the same program. Nothing is timed.

The toy plays the lifetimes of one recorded run. A real figure is the median of ten runs."""
import json
import os
import re
import statistics
import subprocess
import zipfile
from pathlib import Path

import agents
from suite import Request, Unavailable, expect

RUNS = 10
TOLERANCE = 0.2
MIB = 2 ** 20

Figures = dict[str, float]


def output_of(*command: object, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                          env={"PATH": os.environ["PATH"], **(environment or {})})
    expect(f"the exit status of {command[0]} (after {done.stderr[-500:]!r})", done.returncode, 0)
    return done.stdout


def report(about: str, runs: list[Figures], toy: Figures) -> None:
    print(f"{about}\n  {'':<28}{'real':>8}  {'range':<18}{'toy':>8}  within {TOLERANCE:.0%}")
    for name, figure in toy.items():
        found = [run[name] for run in runs if name in run]
        if found:
            median = statistics.median(found)
            verdict = "yes" if abs(figure - median) <= TOLERANCE * median else "no"
            print(f"  {name:<28}{median:>8.3g}  {f'{min(found):.3g} to {max(found):.3g}':<18}"
                  f"{figure:>8.3g}  {verdict}", flush=True)


def replayed(request: Request, recording: Path) -> Figures:
    lines = output_of(request.build / "bench/replay", recording).splitlines()
    wanted = "collections_", "objects_per_range", "overlapping_", "survival_"
    return {name: float(value) for name, value in map(str.split, lines) if name.startswith(wanted)}


def on_dotnet(request: Request) -> None:
    sdk, heaplab = agents.require_dotnet(), request.build / "heaplab"
    command = sdk.compiler_run(request.folder / "generated.dll")
    real, toy = request.folder / "real.hlt", request.folder / "toy.hlt"
    lifetimes = request.folder / "lifetimes.csv.zst"
    for server, collector in enumerate(["workstation", "server"]):
        # .NET would otherwise size gen0 from the processor's cache. The number is hexadecimal.
        environment = {**agents.DOTNET_SETTINGS, "DOTNET_gcServer": str(server),
                       "DOTNET_GCgen0size": "1000000"}
        runs = []
        for _ in range(request.pairs or RUNS):
            output_of(heaplab, "record", "-o", real, "--strategy", "side-table", "--", *command,
                      environment=environment)
            runs.append(replayed(request, real))
        output_of(heaplab, "export", real, "-o", lifetimes)
        output_of(heaplab, "record", "-o", toy, lifetimes)
        report(f"the C# compiler on 1,000 classes; {sdk.version}, {collector} GC", runs,
               replayed(request, toy))


# The heap is small enough for H2 to need a full collection. The optimising compiler is left out,
# since it removes allocations and a recording then differs from run to run.
SERIAL = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms64m", "-Xmx64m", "-Xmn20m"]
SAME_SIZES = ["gc.collector=copying", "gc.doubling=0", "gc.gen0=16MiB", "gc.gen1=2MiB",
              "gc.gen2=44MiB"]

LOGGED_COLLECTION = re.compile(
    r"From: \d+K\(\d+K\)->(?P<survivors>\d+)K.*\n"
    r".*Tenured: (?P<old_before>\d+)K\(\d+K\)->(?P<old_after>\d+)K.*\n"
    r".*Pause Young")


def generational_figures(young: list[tuple[int, int]], full: int) -> Figures:
    """`young` has the bytes that survived each young collection, and those that it tenured."""
    return {"young collections": len(young), "full collections": full,
            "MiB surviving young ones": sum(survived for survived, _ in young) / MIB,
            "MiB tenured by them": sum(tenured for _, tenured in young) / MIB}


def logged_figures(log: str) -> Figures:
    young = []
    for found in LOGGED_COLLECTION.finditer(log):
        tenured = 1024 * (int(found["old_after"]) - int(found["old_before"]))
        young.append((1024 * int(found["survivors"]) + tenured, tenured))
    expect("the young collections that were understood", len(young), log.count("Pause Young"))
    return generational_figures(young, log.count("Pause Full"))


def toy_figures(request: Request, lifetimes: Path) -> Figures:
    settings = [word for setting in SAME_SIZES for word in ("--set", setting)]
    result = json.loads(output_of(request.build / "heaplab", "gcstats", lifetimes, *settings,
                                  "--format", "json"))
    own = [each for each in result["collections"] if not each["by_heaplab"]]
    young = [(each["promoted_bytes"], each["tenured_bytes"]) for each in own
             if each["generation"] < 2]
    return generational_figures(young, len(own) - len(young))


def lifetimes_of(request: Request, name: str, command: list[str]) -> Path:
    """Following every object takes minutes, so the file is kept in the build folder."""
    kept, recording = request.build / f"bench/{name}.csv.zst", request.folder / "java.hlt"
    if not kept.exists():
        output_of(request.build / "heaplab", "record", "-o", recording, "--strategy", "sampled",
                  "--set", "sample.interval=0", "--", *command)
        output_of(request.build / "heaplab", "export", recording, "-o", kept)
    return kept


def on_hotspot(request: Request) -> None:
    homes = [Path(home) for home in os.environ.get("HEAPLAB_JAVA_HOMES", "").split(":")
             if Path(home, "lib/src.zip").exists()]
    if not (homes and agents.H2_JAR.exists()):
        raise Unavailable(f"it needs {agents.H2_JAR}, and a JDK with its sources")
    with zipfile.ZipFile(homes[-1] / "lib/src.zip") as archive:
        archive.extractall(request.folder, [name for name in archive.namelist()
                                            if name.startswith("java.base/java/util/concurrent/")])
    module, log = request.folder / "java.base", request.folder / "gc.log"
    java = [str(homes[-1] / "bin/java"), *SERIAL]
    version = output_of(java[0], "--version").splitlines()[0]
    programs = {
        "h2": agents.H2_ARGUMENTS,
        "javac": ["-m", "jdk.compiler/com.sun.tools.javac.Main", "--patch-module",
                  f"java.base={module}", "-implicit:none", "-nowarn", "-d", str(request.folder),
                  *map(str, sorted(module.glob("java/util/concurrent/*.java")))]}
    for name, arguments in programs.items():
        runs = []
        for _ in range(request.pairs or RUNS):
            output_of(*java, f"-Xlog:gc,gc+heap:file={log}::filecount=0", *arguments)
            runs.append(logged_figures(log.read_text()))
        report(f"{name}; {version}, Serial GC", runs,
               toy_figures(request, lifetimes_of(request, name, [*java, *arguments])))
