import os
import subprocess

from harness import HEAPLAB, Case, main, settings


class FullSize(Case):
    def test_exact_strategies_on_every_workload_at_its_default_size(self):
        allocated = {}
        for workload in self.json("list")["workloads"]:
            result = self.json("compare", workload["name"], "--strategy", "header-tag,side-table")
            self.assertEqual([each["verdict"] for each in result["strategies"]], ["exact"] * 2)
            allocated[workload["name"]] = result["truth"]["objects_allocated"]
        self.assertEqual(allocated["binary-trees"], 14985902)
        self.assertEqual(allocated["gcbench"], 15333862 + 1)

    def peak_memory(self, requests):
        child = subprocess.Popen([HEAPLAB, "compare", "--strategy", "side-table", "--jobs", "1",
                                  *settings(server_requests=requests, gc_gen2="4m")],
                                 stdout=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        self.assertEqual(child.returncode, 0)
        return usage.ru_maxrss

    def test_the_referee_s_memory_follows_the_heap_and_not_the_length_of_the_run(self):
        self.assertLess(self.peak_memory(1000000), 1.5 * self.peak_memory(100000))


main()
