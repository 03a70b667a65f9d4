"""live, diff and why on a C# and a Java program whose heaps are known."""
import functools
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from harness import ROOT, settings

sys.path += [str(ROOT / "tests/adapters/clr"), str(ROOT / "tests/adapters/jvm")]
from csharp import SDK, SERVER, DotnetCase, environment  # noqa: E402
from java import JavaCase  # noqa: E402

HERE = Path(__file__).resolve().parent
FOLDER = tempfile.TemporaryDirectory()
EVERYTHING = ["--stacks", "--graph", *settings(record_exit_census=0)]


def steps(path):
    return [step["type"] for step in path["steps"]]


class Answers:
    asks_heaplab = False  # for its censuses; otherwise its own collections serve

    def why(self, name):
        return self.json("why", self.recording, "--type", name)

    def changes(self):
        """Between the two collections that the program asks for."""
        return {row["type"]: row
                for row in self.json("diff", self.recording, "--from", self.first())["types"]}

    def first(self):
        return next(each["index"] for each in self.json("gcstats", self.recording)["collections"]
                    if (each["by_heaplab"] if self.asks_heaplab
                        else each["induced"] and not each["by_heaplab"]))

    def check_identity(self):
        changes = self.changes()
        for name, expected in (("Kept", (0, 3000, 0)), ("Dropped", (0, 0, 70)),
                               ("Swapped", (50, 0, 50))):
            row = changes[self.prefix + name]
            self.assertEqual((row["new_objects"], row["survived_objects"], row["died_objects"]),
                             expected)
        self.assertEqual(self.json("live", self.recording, "--at", self.first(), "--by",
                                   "age")["ages"][0]["age"], 1)

    def kept_stack(self, *options):
        stacks = self.json("live", self.recording, "--by", "site", *options)["stacks"]
        return next(row for row in stacks if row["type"] == self.prefix + "Kept")

    def check_graph(self, main):
        kept = self.why("Kept")
        self.assertEqual([(path["objects"], steps(path)[-3:]) for path in kept["paths"]],
                         [(3000, [self.prefix + name for name in ("Owner", "Kept[]", "Kept")])])
        self.assertEqual([(each["type"], each["holds"]) for each in kept["dominators"][:2]],
                         [(self.prefix + "Kept[]", 3000), (self.prefix + "Owner", 3000)])
        self.assertAlmostEqual(kept["retained_bytes"] / 3000, 1040, delta=8)
        [chain] = self.why("Link")["paths"]
        self.assertEqual((chain["objects"], chain["longest"] - chain["shortest"]), (20000, 19999))
        [local] = self.why("Local")["paths"]
        self.assertEqual((local["root"], local["method"]), ("stack", main))
        self.assertEqual(self.why("Dropped")["objects"], 0)
        self.assertEqual(self.json("why", self.recording, "--type", "Dropped", "--at",
                                   self.first())["objects"], 70)


@functools.cache
def csharp():
    return SDK.build(HERE / "Holders.cs", Path(FOLDER.name))


class CSharp(Answers, DotnetCase):
    prefix = "Known."
    asks_heaplab = True

    def holders(self):
        return [*csharp(), harness.HEAPLAB, "snapshot", self.recording]

    def test_every_object(self):
        self.record(self.holders(), *EVERYTHING)
        self.assert_legal()
        self.check_identity()
        self.check_graph("Known.Program.Main")
        stack = self.kept_stack()
        self.assertEqual((stack["objects"], stack["frames"]),
                         (3000,
                          ["Known.Program." + name for name in ("Main", "First", "MakeKept")]))
        [attached] = self.why("Attached")["paths"]
        self.assertEqual([(step["type"], step["dependent"]) for step in attached["steps"][-2:]],
                         [("Known.Key", False), ("Known.Attached", True)])
        self.assertEqual(attached["objects"], 1)
        self.assertIn("pinned handle",
                      [path["root"] for path in self.why("System.UInt16[]")["paths"]])
        generations = self.json("live", self.recording, "--by", "generation")
        self.assertEqual(sum(row["objects"] for row in generations["generations"]),
                         generations["live_objects"])
        self.assertGreater({row["generation"]: row["objects"]
                            for row in generations["generations"]}["gen2"], 26000)

    def test_samples_under_server_gc(self):
        self.record(self.holders(), *EVERYTHING, "--strategy", "sampled",
                    *settings(sample_interval="100k"),
                    env=environment(SERVER))
        self.check_graph("Known.Program.Main")
        top = self.json("live", self.recording, "--by", "site")["stacks"][0]
        self.assertEqual((top["type"], top["frames"][:2]),
                         ("System.Byte[]", ["Known.Program.Main", "Known.Program.First"]))
        self.assertLess(top["bytes_low"], top["bytes"])

    def test_a_graph_needs_no_strategy(self):
        self.record(self.holders(), "--graph", "--strategy", "none")
        self.assertEqual(self.why("Kept")["objects"], 3000)


@functools.cache
def java_classes(home):
    subprocess.run([home / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", FOLDER.name,
                    HERE / "Holders.java"], check=True)
    return FOLDER.name


class Java(Answers, JavaCase):
    prefix = "Holders$"

    def holders(self, collector):
        return [self.java, "-Xmx256m", f"-XX:+Use{collector}GC", "-cp", java_classes(self.home),
                "Holders"]

    def test_every_object(self):
        self.record(self.holders("Serial"), *EVERYTHING, *settings(sample_interval=0))
        self.check_identity()
        self.check_graph("Holders.main")
        stack = self.kept_stack()
        self.assertEqual((stack["objects"], stack["frames"]),
                         (3000, ["Holders.main", "Holders.first", "Holders.makeKept"]))
        for name, static, fields in (("Soft", "Holders.soft", ["referent", None]),
                                     ("Beside", "Holders.weak", ["beside", None]),
                                     ("Kept", "Holders.owner", ["all", None, None])):
            [path] = self.why(name)["paths"]
            self.assertEqual((path["static"], [step["field"] for step in path["steps"]]),
                             (static, fields))
        self.assertIn("never tells an object's generation",
                      self.heaplab("live", self.recording, "--by", "generation", status=2).stderr)

    def test_snapshots_give_net_counts_from_their_censuses(self):
        self.record(self.holders("G1"), *EVERYTHING, "--strategy", "snapshot")
        changes = self.changes()
        self.assertEqual([(changes[self.prefix + name]["net_objects"],
                           changes[self.prefix + name]["new_objects"])
                          for name in ("Dropped", "Swapped")], [(-70, None), (0, None)])
        self.check_graph("Holders.main")

    def test_a_graph_needs_no_strategy(self):
        self.record(self.holders("Z"), "--graph", "--strategy", "none")
        self.assertEqual(self.why("Kept")["objects"], 3000)


harness.main()
