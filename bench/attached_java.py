"""What it costs a running JVM to be attached to."""
import dataclasses
import functools
import shutil
import socket
import subprocess
from pathlib import Path

from agents import H2_JAR, HERE
from attached import Service, ask, census_cost, live_objects, start, timed, windows
from suite import Comparison, Cost, Request, Suite, Unavailable, Variant, expect


def build(request: Request, name: str, heap: str) -> tuple[list[str], str]:
    """Gives the command and the JVM's version. The heap's size is fixed, since G1 would shrink it
    at each census, and the time to grow it again would be in the next figure."""
    java, javac = shutil.which("java"), shutil.which("javac")
    if not (java and javac and (request.build / "libheaplab-jvm.so").exists()):
        raise Unavailable("it needs a JDK on the PATH, and libheaplab-jvm.so")
    subprocess.run([javac, "-d", request.folder, HERE / f"{name}.java"], check=True)
    version = subprocess.check_output([java, "--version"], text=True).splitlines()[0]
    return [java, "-XX:+UseG1GC", f"-Xms{heap}", f"-Xmx{heap}", "-XX:+AlwaysPreTouch",
            "-XX:+EnableDynamicAgentLoading", "-cp", f"{request.folder}:{H2_JAR}", name], version


def socket_of(pid: int) -> Path:
    return Path(f"/tmp/.java_pid{pid}")


def start_jvm(request: Request, command: list[str]) -> "subprocess.Popen[str]":
    process = start(request, command, {})
    request.cleanup.callback(socket_of(process.pid).unlink, missing_ok=True)
    return process


def h2(request: Request) -> Suite:
    transfers, warming_batches = 20_000, 8
    if not H2_JAR.exists():
        raise Unavailable(f"there is no {H2_JAR}")
    command, version = build(request, "Bank", "256m")

    def launch() -> Service:
        process = start_jvm(request, command)

        def work() -> None:
            expect("the sum of the balances", ask(process, str(transfers)), str(60_000 * 100))
        for _ in range(warming_batches):
            work()
        return Service(process.pid, work)
    suite = windows(request, f"{transfers:,} transactions in H2, between two censuses; {version}, "
                    "G1", launch, ("org.h2.result.DefaultRow", 60_000), round(1 / 0.95, 3))
    return dataclasses.replace(suite, pairs=40)


def class_histogram(pid: int) -> str:
    """Sends the request that jcmd sends. Starting jcmd's own JVM is left out."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(socket_of(pid)))
        connection.sendall(b"1\0jcmd\0GC.class_histogram\0\0\0")
        return connection.makefile().read()


def census_suite(request: Request, about: str, variants: dict[str, tuple[bool, list[str]]],
                 targets: dict[str, float], pairs: int) -> Suite:
    """Each variant says whether it is a session's first census, and gives `record`'s options."""
    kept, baseline = 10_000_000, "class_histogram"
    (java, *arguments), version = build(request, "Standing", "512m")
    process = start_jvm(request, [java, "-XX:+StartAttachListener", *arguments, str(kept)])
    expect("the program's answer", ask(process, ""), str(kept))

    at_rest = timed(process.pid, lambda: class_histogram(process.pid)).mebibytes

    def histogram() -> Cost:
        """The memory of the session before may still be on its way back to the system."""
        cost = timed(process.pid, lambda: expect(
            "whether the JVM counts them all", f" {kept} " in class_histogram(process.pid), True))
        return dataclasses.replace(cost, mebibytes=at_rest)

    def census(first: bool, options: list[str]) -> Cost:
        cost = census_cost(request, process.pid, first, *options)
        expect("the objects", live_objects(request, "Standing$Kept"), kept)
        return cost

    ours = [Variant(name, measure=functools.partial(census, *how))
            for name, how in variants.items()]
    return Suite(f"{about} of 10 million objects; {version}, G1",
                 [ours[0], Variant(baseline, measure=histogram), *ours[1:]],
                 [*(Comparison(name, baseline, targets.get(name), "elapsed_seconds")
                    for name in variants),
                  *(Comparison(name, baseline) for name in variants),
                  *(Comparison(name, baseline, None, "mebibytes") for name in variants)], pairs)


def counts(request: Request) -> Suite:
    """The first census is no mere count: it also draws samples from the heap."""
    return census_suite(request, "a census",
                        {"later census": (False, []), "first census": (True, [])},
                        {"later census": 2}, 12)


def tags_and_graph(request: Request) -> Suite:
    tags = ["--strategy", "jvmti-tag"]
    return census_suite(request, "the tags and the graph",
                        {"first with tags": (True, tags), "later with tags": (False, tags),
                         "with --graph": (True, ["--graph"])}, {}, 3)
