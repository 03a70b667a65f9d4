"""What the .NET tests share: the SDK, and the scenes compiled once."""
import functools
import hashlib
import os
import struct
import sys
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT
from record_case import RecordCase

sys.path.append(str(ROOT / "bench"))
import dotnet  # noqa: E402

AGENT = BUILD / "libheaplab-clr.so"
PLANTED_AGENT = BUILD / "tests/adapters/clr/libheaplab-clr.so"
SDK = dotnet.find_sdk()
BY_HAND = dotnet.profiler_environment(AGENT)

WORKSTATION = {"DOTNET_gcServer": "0"}
SERVER = {"DOTNET_gcServer": "1"}
# With a fixed number of heaps, ranges come from several threads from the first collection on.
EVERY_HEAP = {"DOTNET_GCDynamicAdaptationMode": "0"}
SEGMENTS = {"DOTNET_GCName": "libclrgc.so"}


# Version -> folder. None stands for the SDK's own runtime.
OLDER = [Path(root) for root in os.environ.get("HEAPLAB_DOTNET_ROOTS", "").split(":") if root]
RUNTIMES = {10: None, **{int(version.name.split(".")[0]): root for root in OLDER
                         for version in root.glob("shared/Microsoft.NETCore.App/*")}}


@functools.cache
def compiled_scenes(program="Scenes", version=10):
    folder = tempfile.TemporaryDirectory()
    return folder, SDK.build(Path(__file__).with_name(f"{program}.cs"), Path(folder.name),
                             RUNTIMES[version])


def scene(words, program="Scenes", version=10):
    return [*compiled_scenes(program, version)[1], *words.split()]


def single_file(program):
    """The program as one file with .NET inside. `dotnet publish` would need the network for that.

    The assemblies and then their list follow the host, in which two hashes mark the places for
    the program's name and the list's offset."""
    dotnet, assembly = (Path(word).resolve() for word in scene("", program))
    host, = dotnet.parent.glob("packs/Microsoft.NETCore.App.Host.*/10.*/**/singlefilehost")
    name = hashlib.sha256(b"foobar").hexdigest().encode()
    whole = bytearray(host.read_bytes().replace(name, assembly.name.encode().ljust(64, b"\0")))
    mark = whole.index(hashlib.sha256(b".net core bundle\n").digest())
    entries = []
    for each in [assembly, *dotnet.parent.glob("shared/Microsoft.NETCore.App/10.*/*.dll")]:
        whole += bytes(-len(whole) % 4096)
        entries.append(struct.pack("<qqqBB", len(whole), each.stat().st_size, 0, 1, len(each.name))
                       + each.name.encode())
        whole += each.read_bytes()
    whole[mark - 8:mark] = struct.pack("<q", len(whole))
    return bytes(whole + struct.pack("<IIi2s40x", 6, 0, len(entries), b"\1x") + b"".join(entries))


def environment(*parts, **more):
    whole = {"PATH": os.environ["PATH"], **dotnet.ENVIRONMENT, **more}
    for part in parts:
        whole.update(part)
    return whole


@unittest.skipUnless(SDK, "needs the .NET 10 SDK")
class DotnetCase(RecordCase):
    order_type = "Shop.Order"

    def start(self, command, env=None, **options):
        return super().start(command, env=env or environment(), **options)

    def assert_legal(self):
        """Replaying the recording runs the contract checker."""
        done = self.heaplab("compare", self.recording, "--strategy", "none")
        self.assertEqual(done.stderr, "")
