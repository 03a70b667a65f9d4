"""A billion allocations under the referee: 190 runs of five million, and one ten times as long."""
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import harness
from harness import HEAPLAB, Case

STEPS = 13_200_000
PRESETS = ["none", "dotnet-regions", "dotnet-segments", "dotnet-server", "hotspot"]
# The exact ones cost three times as much, so they get one run in eleven each.
STRATEGIES = ["side-table", "header-tag", *["sampled"] * 9]


class Toy(Case):
    def soak(self, seed, strategy, preset, steps):
        """Returns the objects allocated, and the peak memory in MiB."""
        command = [HEAPLAB, "compare", "random-graph", "--strategy", strategy, "--jobs", "1",
                   "--seed", str(seed), "--format", "json",
                   *harness.settings(vm_preset=preset, random_steps=steps, sample_interval="16k")]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0, command)
        result = json.loads(output)
        self.assertIn(harness.by_name(result)[strategy]["verdict"], ("exact", "estimate"))
        return result["truth"]["objects_allocated"], usage.ru_maxrss / 1024

    def test_nothing_disagrees_and_memory_is_flat(self):
        runs = [(0, "sampled", "hotspot", 10 * STEPS),
                *((seed, STRATEGIES[seed % 11], PRESETS[seed % 5], STEPS)
                  for seed in range(1, 191))]
        with ThreadPoolExecutor(2) as pool:
            objects, (long_peak, *peaks) = zip(*pool.map(lambda run: self.soak(*run), runs))
        print(f"# {sum(objects):,} allocations; peaks of {min(peaks):.0f} to {max(peaks):.0f} MiB, "
              f"and {long_peak:.0f} MiB in the long run")
        self.assertGreaterEqual(sum(objects), 10 ** 9)
        self.assertLess(long_peak, 1.25 * max(peaks))


harness.main()
