"""The release build is gcc at -O3 with jemalloc; the other is clang at -O1 with ASan's malloc."""
import os
import unittest

from harness import SMALL, Case, main, settings

OTHER = os.environ.get("HEAPLAB_OTHER_BUILD")


class Determinism(Case):
    @unittest.skipUnless(OTHER, "./dev test makes the second build")
    def test_json_is_the_same_from_another_compiler_and_optimisation_level(self):
        for workload in self.json("list")["workloads"]:
            for surface in ["jvmti", "clr"][:2 if workload["name"] == "random-graph" else 1]:
                command = ["compare", workload["name"], "--format", "json", *SMALL,
                           *settings(sample_interval="1k", profiler_surface=surface)]
                with self.subTest(workload["name"]):
                    self.assertEqual(self.heaplab(*command).stdout,
                                     self.heaplab(*command, program=OTHER).stdout)

    def test_json_is_the_same_on_every_run_with_any_number_of_jobs(self):
        outputs = {self.heaplab("compare", *SMALL, "--format", "json", "--jobs", jobs).stdout
                   for jobs in [1, 1, 2, 4]}
        self.assertEqual(len(outputs), 1)

    def test_another_seed_changes_every_digest(self):
        for workload in ["server", "random-graph"]:
            first, second = (self.json("compare", workload, *SMALL, "--seed", seed)["strategies"]
                             for seed in [1, 2])
            for one, other in zip(first, second):
                self.assertNotEqual(one["event_digest"], other["event_digest"], one["name"])


main()
