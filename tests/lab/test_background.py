"""Every verb follows a background collection on the toy, and agrees with the others about it."""
import harness
from harness import ROOT, SMALL, Case, settings

BUSY = [*SMALL, *settings(vm_preset="dotnet-regions", gc_gen0="16k", gc_gen1="16k", gc_gen2="64k")]
STORIES = ROOT / "tests/referee/background.lua"


class Verbs(Case):
    def collections(self, *source):
        return self.json("gcstats", *source)["collections"]

    def record(self, strategy):
        path = self.folder / f"{strategy}.hlt"
        self.heaplab("record", "server", *BUSY, "--strategy", strategy, "-o", path)
        return path

    def test_the_stories_hold_under_each_strategy_that_leaves_them_on(self):
        names = "side-table,side-census,weak-handle,header-id,header-free,sampled"
        result = self.json("compare", STORIES, "--strategy", names, "--set", "gc.verify=1")
        self.assertEqual({row["verdict"] for row in result["strategies"]}, {"exact", "estimate"})

    def test_a_recording_has_the_same_collections_and_replays(self):
        def outline(rows):
            return [(row["index"], row["generation"], row["kind"]) for row in rows]

        direct, path = outline(self.collections("server", *BUSY)), self.record("side-table")
        self.assertEqual({kind for *_, kind in direct}, {"blocking", "background", "foreground"})
        self.assertEqual(outline(self.collections(path)), direct)
        for row in self.json("compare", path, "--strategy", "side-table,side-hash")["strategies"]:
            self.assertEqual(row["verdict"], "exact")

    def test_live_and_diff_mean_the_same_collections_as_in_a_recording(self):
        rows, path = self.collections("server", *BUSY), self.record("side-table")
        inner = [row["index"] for row in rows if row["kind"] == "foreground"][-1]
        *_, earlier, outer = [row["index"] for row in rows[:inner] if row["kind"] == "background"]
        for number in earlier, outer:
            totals = [self.json("live", *source, "--at", number)["live_bytes"]
                      for source in (["server", *BUSY], [path])]
            self.assertEqual(*totals)
        for end in outer, inner:
            totals = [self.json("diff", *source, "--from", earlier, "--to", end)["total"]
                      for source in (["server", *BUSY], [path])]
            self.assertEqual(*totals)
        refusal = self.heaplab("diff", "server", *BUSY, "--from", outer, "--to", inner, status=2)
        self.assertIn("ran in the background", refusal.stderr)

    def test_explain_tells_it_from_the_first_pause_to_the_late_ranges(self):
        rows = self.collections("server", *BUSY)
        inner = [row["index"] for row in rows if row["kind"] == "foreground"][0]
        outer = [row["index"] for row in rows[:inner] if row["kind"] == "background"][-1]
        result = self.json("explain", "server", *BUSY, "--gc", outer)
        self.assertTrue(result["collection"]["background"])
        self.assertEqual({plug["to"] - plug["from"] for plug in result["plugs"]}, {0})
        self.assertGreater(result["background"]["young_collections"], 0)
        self.assertEqual([step["title"] for step in result["steps"]][:5], [
            "First pause", "Mark in slices", "Second pause", "Sweep in slices", "Late ranges"])
        young = self.json("explain", "server", *BUSY, "--gc", inner)["collection"]
        self.assertFalse(young.get("background"))


if __name__ == "__main__":
    harness.main()
