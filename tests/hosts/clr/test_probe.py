"""The real runtime is the specification: the probe must get the same results from the host."""
import functools
import os
import socket
import struct
import subprocess
import sys
import tempfile
import unittest
import uuid
from fnmatch import fnmatchcase
from pathlib import Path

from harness import HAS_LUA, HEAPLAB, main
from strangers import GUID, library

sys.path.append(str(Path(__file__).parents[2] / "adapters/clr"))
from csharp import SDK, WORKSTATION, dotnet, environment  # noqa: E402

HERE = Path(__file__).parent
NOT_IMPLEMENTED = "8013135B"

# A cell is a moment and a call. The lists below hold patterns for both.

# These crash or hang .NET, so only the host is asked, and it must refuse.
FATAL = [("Allocation*", "Get[AC]*(newborn)"), ("Allocation*", "GetObjectSize*(newborn)"),
         ("Allocation*", "EnumerateObjectReferences(newborn)"),
         ("*SuspendRuntime", "ForceGC"), ("*SuspendRuntime", "SuspendRuntime"),
         ("*SuspendRuntime", "EventPipeStopSession*")]

# On both, these wait for the collection, which waits for the probe.
WAITING = [("own thread in a collection", call) for call in
           ("EnumThreads", "EnumerateGCHeapObjects", "EventPipeStopSession*", "ForceGC")]

# docs/reference/hosts.md lists the differences. The host collects for a profiler only in Shutdown.
NO_COLLECTION = [(moment, "ForceGC") for moment in
                 ("own thread", "own thread after EventPipeStopSession", "bare * hook", "*Attach*")]
# .NET answers these from memory that the collector is rewriting, and the host refuses them.
IN_TRANSIT = [(moment, f"{call}({argument}*")
              for moment in ("MovedReferences2", "SurvivingReferences2", "GCBulk*")
              for call in ("Get*", "IsFrozenObject", "EnumerateObjectReferences", "*Handle")
              for argument in ("array", "object", "frozen")]
IN_TRANSIT.append(("FinalizeableObjectQueued", "EnumerateObjectReferences(*"))

# These would change what a later moment of the same run is there to show.
KEEPING_THE_ATTACH_PLAIN = [("InitializeForAttach", call) for call in (
    "EventPipeStopSession*", "SetEventMask2(MONITOR_GC *", "SetEventMask2(low 80 *")]

UNTRIED = WAITING + NO_COLLECTION + KEEPING_THE_ATTACH_PLAIN
RUNS = [(mode, flags) for mode in ("", "attach") for flags in ("all", "basic", "none")]


def is_in(patterns, cell):
    return any(fnmatchcase(cell[0], moment) and fnmatchcase(cell[1], call)
               for moment, call in patterns)


def is_refusal(result):
    return len(result.split()[-1]) == 8 and result.split()[-1].startswith("8")


def cells(output):
    rows = (line.split("\t") for line in output.splitlines())
    return {(row[0], row[1]): row[2] for row in rows if len(row) == 3}


def variables(mode, flags, untried):
    return {"MODE": mode, "FLAGS": flags, "SKIP": "\n".join(map("\t".join, untried))}


def attach(folder):
    """Sends the diagnostics protocol's AttachProfiler to the one runtime that uses the folder."""
    path = f"{library('probe')}\0".encode("utf-16le")
    payload = (struct.pack("<I", 60_000) + uuid.UUID(GUID).bytes_le +
               struct.pack("<I", len(path) // 2) + path + struct.pack("<I", 0))
    with socket.socket(socket.AF_UNIX) as channel:
        channel.settimeout(120)
        channel.connect(str(next(folder.glob("dotnet-diagnostic-*"))))
        channel.sendall(b"DOTNET_IPC_V1\0" + struct.pack("<HBBH", 20 + len(payload), 3, 1, 0))
        channel.sendall(payload)
        channel.recv(64)


@functools.cache
def program():
    folder = tempfile.TemporaryDirectory()
    return folder, SDK.build(HERE / "Probed.cs", Path(folder.name))


@functools.cache
def on_dotnet(mode, flags):
    loading = {} if mode else {**dotnet.profiler_environment(library("probe")),
                               "CORECLR_PROFILER": GUID}
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "out"), "w+") as output:
        # With tiers, another thread would compile while the probe is at work.
        env = environment(loading, WORKSTATION, variables(mode, flags, UNTRIED + FATAL),
                          TMPDIR=folder, DOTNET_TieredCompilation="0")
        with subprocess.Popen([*program()[1], *mode.split()], env=env, stdin=subprocess.PIPE,
                              stdout=output, stderr=subprocess.PIPE) as process:
            try:
                if mode:
                    process.stderr.readline()
                    attach(Path(folder))
                process.communicate(timeout=120)
            finally:
                process.kill()
        output.seek(0)
        text = output.read()
    assert text.endswith("the end\n"), f".NET stopped at: {text[-200:]}"
    return cells(text)


def on_toy(*arguments, **more):
    done = subprocess.run([HEAPLAB, "run", HERE / "probed.lua", *arguments], timeout=120,
                          env={**os.environ, **more}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-300:] + done.stderr
    return cells(done.stdout)


@functools.cache
def on_host(mode, flags, **more):
    return on_toy("--clr-profiler", library("probe"), "--clr-guid", GUID,
                  *(["--set", "vm.attach=4"] if mode else []), **variables(mode, flags, UNTRIED),
                  **more)


@unittest.skipUnless(SDK and HAS_LUA, "needs the .NET 10 SDK and Lua")
class Probe(unittest.TestCase):
    def assert_agree(self, real, here, refused=is_refusal):
        wrong = [f"{cell}: {real.get(cell)} on .NET, but {here.get(cell)}"
                 for cell in {**real, **here}
                 if real.get(cell) != here.get(cell) and not (
                     is_in(FATAL + IN_TRANSIT, cell) and (cell not in here or refused(here[cell])))]
        self.assertFalse(wrong[:30], f"{len(wrong)} of {len(real)} results differ")

    def test_the_host_gives_the_same_results(self):
        for mode, flags in RUNS:
            with self.subTest(mode=mode, flags=flags):
                self.assertGreater(len(on_dotnet(mode, flags)), 5000)
                self.assert_agree(on_dotnet(mode, flags), on_host(mode, flags))

    def test_the_plug_in_surface_refuses_the_same_calls(self):
        for flags in ("all", "basic"):
            here = on_toy("--plugin", library("probe_plugin"), FLAGS=flags)
            real = {cell: "refused" if is_refusal(result) else "answered"
                    for cell, result in on_dotnet("", flags).items() if cell in here}
            self.assertGreater(len(here), 400)
            self.assert_agree(real, here, refused=lambda result: result == "refused")

    def test_each_listed_difference_is_one(self):
        real, here = on_dotnet("", "all"), on_host("", "all")
        for moment in {moment for moment, _ in IN_TRANSIT}:
            self.assertTrue(any(fnmatchcase(cell[0], moment) and real.get(cell) != result
                                for cell, result in here.items()), moment)
        for pattern in FATAL:
            self.assertTrue(any(is_in([pattern], cell) for cell in here), pattern)

    def test_every_slot_that_the_probe_leaves_out_is_unimplemented(self):
        others = {call: result for (moment, call), result
                  in on_host("", "all", OTHER_SLOTS="1").items() if moment == "untried"}
        self.assertGreater(len(others), 50)
        self.assertEqual({call for call in others if others[call] != NOT_IMPLEMENTED}, set())


if __name__ == "__main__":
    main()
