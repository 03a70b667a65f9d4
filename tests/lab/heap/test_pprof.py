"""The real pprof reads our profiles, and finds in them what `live` and the referee say."""
import re
import shutil
import subprocess
import unittest

import harness
from harness import SMALL, Case

SOURCE = ["server", *SMALL]


@unittest.skipUnless(shutil.which("go"), "needs Go, for `go tool pprof`")
class Pprof(Case):
    def setUp(self):
        super().setUp()
        self.profile = self.folder / "heap.pb.gz"
        self.heaplab("live", *SOURCE, "--format", "pprof", "-o", self.profile)

    def top(self, *options):
        """Function -> its own figure, and that with its callees'."""
        done = subprocess.run(["go", "tool", "pprof", "-top", "-nodefraction=0", *options,
                               self.profile],
                              capture_output=True, text=True, check=True, cwd=self.folder)
        self.assertEqual(done.stderr, "")
        rows = re.findall(r"^ *(\d+)B? +\S+% +\S+% +(\d+)B? +\S+% +(.+)$", done.stdout, re.M)
        return {name: (int(own), int(total)) for own, total, name in rows}

    def test_all_four_measures_add_up_to_the_truth(self):
        truth = self.json("compare", *SOURCE, "--strategy", "none")["truth"]
        for measure, key in [("alloc_objects", "objects_allocated"),
                             ("alloc_space", "bytes_allocated"),
                             ("inuse_objects", "live_objects"), ("inuse_space", "live_bytes")]:
            top = self.top(f"-sample_index={measure}", *["-unit=B"] * measure.endswith("space"))
            self.assertEqual(sum(own for own, _ in top.values()), truth[key], measure)

    def test_stacks_and_types_are_those_of_live(self):
        stacks = self.json("live", *SOURCE, "--by", "site")["stacks"]
        self.assertEqual(self.top("-unit=B")["Server.Handle"][1],
                         sum(row["bytes"] for row in stacks if "Server.Handle" in row["frames"]))
        self.assertEqual(self.top("-unit=B",
                                  "-tagfocus=type=^Server.Row$")["Server.Cache.Lookup"][0],
                         sum(row["bytes"] for row in stacks if row["type"] == "Server.Row"))


harness.main()
