"""The toy's collectors against malloc and free, and against three other collectors. Each runs the
same program, in its own default configuration unless its name says otherwise."""
import shutil
import subprocess
from pathlib import Path

import dotnet
from suite import Comparison, Request, Suite, Unavailable, Variant, expect

SOURCES = Path(__file__).resolve().parent / "collector"
OURS, IDLE, MALLOC = "heaplab", "with idle profilers", "jemalloc"
COPYING, SERIAL = "heaplab, copying", "Java Serial"


def nodes_in_tree(depth: int) -> int:
    return (2 << depth) - 1


def rivals(request: Request, program: str) -> dict[str, tuple[list[str], dict[str, str]]]:
    """The command and environment of each one that this machine has."""
    found: dict[str, tuple[list[str], dict[str, str]]] = {}
    boehm = request.build / "bench/collector/trees-boehm"
    if boehm.exists():
        found["Boehm, 64 MiB heap"] = [str(boehm), program, "64"], {}
    if shutil.which("javac"):
        subprocess.run(["javac", "-d", request.folder, SOURCES / "Trees.java"], check=True)
        found[SERIAL] = ["java", "-XX:+UseSerialGC", "-cp", str(request.folder),
                         f"-Dprogram={program}", "Trees"], {}
    if sdk := dotnet.find_sdk():
        found[".NET workstation"] = ([*sdk.build(SOURCES / "Trees.cs", request.folder), program],
                                     {**dotnet.ENVIRONMENT, "DOTNET_gcConcurrent": "0"})
    return found


def suite_for(request: Request, program: str, about: str, output: str) -> Suite:
    def check(printed: str) -> None:
        expect("the output", printed, output)
    ours, malloc = (request.build / f"bench/collector/trees-{name}" for name in (OURS, MALLOC))
    if not malloc.exists():
        raise Unavailable("the build has no jemalloc")
    others = rivals(request, program)
    variants = [Variant(IDLE, [str(ours), program, "idle-profilers"], check),
                Variant(OURS, [str(ours), program], check),
                Variant(COPYING, [str(ours), program, "gc.collector=copying"], check),
                Variant(MALLOC, [str(malloc), program], check),
                *(Variant(name, command, check, environment)
                  for name, (command, environment) in others.items())]
    comparisons = [Comparison(OURS, MALLOC, 0.5),
                   *(Comparison(OURS, name, 1) for name in others),
                   Comparison(IDLE, OURS, 1.02),
                   Comparison(OURS, MALLOC, 2.5, cost="mebibytes"),
                   *(Comparison(OURS, name, cost="mebibytes") for name in others),
                   Comparison(COPYING, MALLOC, 0.4),
                   Comparison(COPYING, MALLOC, cost="mebibytes"),
                   *([Comparison(COPYING, SERIAL, 1), Comparison(COPYING, SERIAL, cost="mebibytes")]
                     if SERIAL in others else [])]
    return Suite(about, variants, comparisons, pairs=30 if request.full else 8)


def binary_trees(request: Request) -> Suite:
    nodes = nodes_in_tree(19) + nodes_in_tree(18) + sum(
        nodes_in_tree(depth) << (22 - depth) for depth in range(4, 19, 2))
    return suite_for(request, "binary-trees", "68 million nodes, at depth 18", f"{nodes} nodes\n")


def gcbench(request: Request) -> Suite:
    nodes = nodes_in_tree(18) + nodes_in_tree(16) + 1000 + sum(
        2 * nodes_in_tree(depth) for depth in range(4, 17, 2))
    return suite_for(request, "gcbench", "Boehm's GCBench, eight times", f"{nodes} nodes\n" * 8)
