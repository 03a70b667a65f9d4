"""What the .NET tests share: the SDK, and the scenes compiled once."""
import functools
import os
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
