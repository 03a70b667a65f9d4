"""A hundred million refereed allocations on each collector, and under background collections."""
import collections
import itertools

import harness
from harness import Case

ALLOCATIONS = 10 ** 8

# The runs take these in turn. Small budgets bring overflow, tenuring and full collections.
BUDGETS = ["", "gc.gen0=256k gc.gen1=32k gc.gen2=1m gc.region=128k",
           "gc.gen0=1m gc.gen1=1m gc.tenuring=2 vm.resurrect=0.001 vm.pinned=0.001"]
SOURCES = [("random-graph", "random.steps=3m"), ("server", ""), ("binary-trees", ""),
           ("gcperfsim", "")]
# A run with no strategy costs far less, and the collector is refereed all the same.
STRATEGIES = ["side-table", "none", "sampled", "none", "header-tag", "none", "none"]
# These leave background collections on.
BESIDE_BACKGROUND = ["side-table", "sampled", "side-census", "sampled", "sampled"]


class Collectors(Case):
    def soak(self, collector, strategies=STRATEGIES):
        """Returns how many collections of each kind there were."""
        allocations, kinds = 0, collections.Counter()
        turns = zip(itertools.count(1), *map(itertools.cycle, [BUDGETS, SOURCES, strategies]))
        while allocations < ALLOCATIONS:
            seed, budgets, (source, size), strategy = next(turns)
            words = f"{collector} {budgets} {size} sample.interval=16k".split()
            run = [source, "--seed", seed, *(f"--set={word}" for word in words)]
            result = self.json("compare", *run, "--strategy", strategy, "--jobs", 1)
            row = harness.by_name(result)[strategy]
            verdicts = ["unchecked"] if strategy == "none" else ["exact", "estimate"]
            self.assertIn(row["verdict"], verdicts, (source, seed, words))
            allocations += result["truth"]["objects_allocated"]
            if strategies is BESIDE_BACKGROUND:
                listed = self.json("gcstats", *run)["collections"]
                self.assertEqual(len(listed), row["collections"], run)
                kinds.update(each["kind"] for each in listed)
            else:
                kinds["blocking"] += row["collections"]
        print(f"# {collector}: {allocations:,} allocations in {seed} runs; collections:",
              ", ".join(f"{count:,} {kind}" for kind, count in kinds.items()))
        return kinds

    def test_sliding(self):
        self.soak("gc.collector=sliding")

    def test_copying(self):
        self.soak("gc.collector=copying")

    def test_background(self):
        kinds = self.soak("vm.background=1", BESIDE_BACKGROUND)
        self.assertGreater(min(kinds["background"], kinds["foreground"]), 100)


harness.main()
