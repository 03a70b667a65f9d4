"""A hundred million refereed allocations on each collector."""
import itertools

import harness
from harness import Case

ALLOCATIONS = 10 ** 8

# The runs take these in turn. Small budgets bring overflow, tenuring and full collections.
BUDGETS = ["", "gc.gen0=256k gc.gen1=32k gc.gen2=1m gc.region=128k",
           "gc.gen0=1m gc.gen1=1m gc.tenuring=2 vm.resurrect=0.001 vm.pinned=0.001"]
SOURCES = [("random-graph", "random.steps=3m"), ("server", ""), ("binary-trees", ""),
           ("gcperfsim", "")]
STRATEGIES = ["side-table", "sampled", "header-tag", "sampled", "sampled"]


class Collectors(Case):
    def soak(self, collector):
        allocations = collections = 0
        turns = zip(itertools.count(1), *map(itertools.cycle, [BUDGETS, SOURCES, STRATEGIES]))
        while allocations < ALLOCATIONS:
            seed, budgets, (source, size), strategy = next(turns)
            words = f"{collector} {budgets} {size} sample.interval=16k".split()
            result = self.json("compare", source, "--strategy", strategy, "--jobs", 1,
                               "--seed", seed, *(f"--set={word}" for word in words))
            row = harness.by_name(result)[strategy]
            self.assertIn(row["verdict"], ("exact", "estimate"), (source, seed, words))
            allocations += result["truth"]["objects_allocated"]
            collections += row["collections"]
        print(f"# {collector}: {allocations:,} allocations and {collections:,} collections "
              f"in {seed} runs")

    def test_sliding(self):
        self.soak("gc.collector=sliding")

    def test_copying(self):
        self.soak("gc.collector=copying")


harness.main()
