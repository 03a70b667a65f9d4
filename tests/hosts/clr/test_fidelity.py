"""One binary, unchanged, on .NET and on the host: it must see the same."""
import functools
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import HEAPLAB, main
from strangers import GUID, HostCase, library, sets

sys.path.append(str(Path(__file__).parents[2] / "adapters/clr"))
from csharp import SDK, dotnet, environment  # noqa: E402

FACT = re.compile(r"(new|class|alive|event|shutdown:|own thread:) ")


@functools.cache
def program():
    """The command, a recording of it, and that recording as a lifetimes file."""
    folder = tempfile.TemporaryDirectory()
    command = SDK.build(Path(__file__).with_name("Observed.cs"), Path(folder.name))
    recording, lifetimes = Path(folder.name, "o.hlt"), Path(folder.name, "o.csv")
    for words in (["record", "-o", recording, "--", *command],
                  ["export", recording, "-o", lifetimes]):
        subprocess.run([HEAPLAB, *words], env=environment(), check=True, capture_output=True)
    return command, recording, lifetimes, folder


@functools.cache
def on_dotnet(name, mode, *arguments):
    env = environment(dotnet.profiler_environment(library(name)), {"CORECLR_PROFILER": GUID},
                      MODE=mode, DOTNET_gcServer="0")
    return subprocess.run([*program()[0], *arguments], env=env, check=True, capture_output=True,
                          text=True, timeout=300).stdout


def facts(output):
    return {line for line in output.splitlines() if FACT.match(line)}


def order_of_first_collection(output, leaving_out):
    """Each step where it first comes: how many batches there are depends on the heap."""
    steps = re.search(r"^collection: (.*)", output, re.M)[1].split()
    return [step for step in dict.fromkeys(steps) if step not in leaving_out]


@unittest.skipUnless(SDK, "needs the .NET 10 SDK")
class Fidelity(HostCase):
    maxDiff = None

    def on_toy(self, mode):
        return self.under("observer", "run", program()[2], *sets("gc.compact=always"),
                          mode=mode).stdout

    def test_the_toy_shows_the_same_classes_objects_payloads_and_errors(self):
        for mode, sample in (("", "event 303: "), ("ticks", "event 10: ")):
            real = facts(on_dotnet("observer", mode))
            self.assertGreater(len(real), 70)
            self.assertIn(sample + "Shop.Shelf`1[Shop.Order][] of 3125 KiB in heap 1", str(real))
            self.assertEqual(facts(self.on_toy(mode)), real)

    def test_a_collection_is_told_in_the_same_order(self):
        # The toy raises GCTriggered before the suspension, as server GC does.
        self.assertEqual(order_of_first_collection(self.on_toy(""), {"35"}),
                         order_of_first_collection(on_dotnet("observer", ""), {"35"}))

    def test_a_background_collection_is_told_in_the_same_pauses(self):
        scenario = self.folder / "overlapped.lua"
        scenario.write_text('settings "vm.preset=dotnet-regions"\n'
                            'keep(class "Kept"()) collect(2, "not forced") advance "end"')
        for mode, pauses in ("ranges", 3), ("basic", 2):
            with self.subTest(mode):
                real = on_dotnet("overlapper", mode, "background")
                self.assertEqual(real.count("suspend"), pauses, real)
                self.assertEqual(self.under("overlapper", "run", scenario, mode=mode).stdout
                                 .splitlines()[0], real.strip())
        scenario.write_text('settings "vm.preset=dotnet-regions"\n'
                            'collect(2, "not forced") expect(background(), nil)')
        self.assertEqual(on_dotnet("overlapper", "decoy", "background"), "")
        self.under("overlapper", "run", scenario, mode="decoy")

    def test_every_class_that_the_host_loads_is_loaded_on_dotnet(self):
        here, real = (set(re.findall("^loaded .*", output, re.M))
                      for output in (self.on_toy(""), on_dotnet("observer", "")))
        self.assertEqual(len(here), 6)
        self.assertEqual(here - real, set())

    def test_a_recording_shows_the_same_but_cannot_collect(self):
        here = facts(self.under("observer", "run", program()[1]).stdout)
        self.assertEqual(here ^ facts(on_dotnet("observer", "")),
                         {"own thread: ForceGC 0", "own thread: ForceGC 8013135B"})

    def test_batches_come_in_the_same_forms(self):
        def forms(output):
            old, new = map(int, re.search(r"(\d+) old and (\d+) new", output).groups())
            return old > 0, new > 0, old == new

        for mode in ("", "old", "repeats"):
            here = self.row("tracker", program()[1], mode=mode)
            self.assertEqual(here["verdict"], "exact")
            self.assertEqual(forms(here["printed"]), forms(on_dotnet("tracker", mode)))


main()
