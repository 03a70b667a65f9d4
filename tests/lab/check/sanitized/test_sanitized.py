"""A profiler that was built with a sanitizer, checked by a heaplab that was not."""
import os
import re
import shutil
import subprocess
import unittest

from harness import BUILD, HEAPLAB, Case, main

HERE = BUILD / "tests/lab/check/sanitized"
WAYS = [["--plugin"], ["--agentpath"],
        ["--clr-guid={CF0D821E-299B-5307-A3D8-B283C03916AA}", "--clr-profiler"]]

PAIR = """
Node = class "Node"
for i = 1, 4 do
  thread(i % 2 + 1)
  root[i] = Node { size = 32 }
end
"""

# Its collections order the threads' allocations, and nothing else does.
BUSY = """
Node = class "Node"
for round = 1, 3 do
  for i = 1, 12 do
    thread(i % 3 + 1)
    root[i] = Node { size = 32 }
  end
  collect(0)
end
"""


@unittest.skipUnless((HERE / "thread.so").exists(), "needs gcc, g++ and a JDK")
class Sanitized(Case):
    def check(self, sanitizer, way, mistake, *arguments, status, **options):
        library = HERE / f"{sanitizer}.so"
        runtime = re.search(r"/\S*lib[at]san\S*", subprocess.check_output(["ldd", library],
                                                                          text=True))[0]
        return self.json("check", "--conduct-only", *way, library, *arguments, status=status,
                         cwd=self.folder, env={**os.environ, "LD_PRELOAD": runtime,
                                               "MISTAKE": mistake}, **options)["profilers"][0]

    def test_a_race_between_allocating_threads_is_found(self):
        pair = self.write("pair.lua", PAIR)
        for way in WAYS:
            with self.subTest(way[-1]):
                failure = self.check("thread", way, "no-lock", pair, status=1)["failure"]
                self.assertEqual(failure["message"], "a sanitizer reported: data race")
                self.assertIn("tally.cc", failure["output"])

    def test_its_own_programs_find_the_race_and_the_command_repeats_it(self):
        failure = self.check("thread", ["--agentpath"], "no-lock", status=1)["failure"]
        self.assertLessEqual(failure["operations"], 4)
        again = subprocess.run(f"MISTAKE=no-lock {failure['command']}", shell=True,
                               cwd=self.folder, capture_output=True, text=True)
        self.assertIn(failure["message"], again.stdout)

    def test_a_sound_profiler_passes_under_both(self):
        for sanitizer in ["address", "thread"]:
            for way in WAYS:
                with self.subTest(sanitizer=sanitizer, way=way[-1]):
                    profiler = self.check(sanitizer, way, "", self.write("busy.lua", BUSY),
                                          status=0)
                    self.assertEqual(profiler["real_threads"], sanitizer == "thread")

    def test_it_passes_wherever_the_program_lies_and_whatever_it_is_called(self):
        (self.folder / "heaplab").mkdir()
        for name in "heaplab/heaplab", "other name":
            self.check("thread", ["--plugin"], "", self.write("busy.lua", BUSY), status=0,
                       program=shutil.copy(HEAPLAB, self.folder / name))

    def test_a_use_after_free_is_found(self):
        failure = self.check("address", ["--agentpath"], "kept-pointer",
                             self.write("pair.lua", PAIR), status=1)["failure"]
        self.assertEqual(failure["message"], "a sanitizer reported: heap-use-after-free")

    def test_a_runtime_that_was_not_preloaded_is_no_fault_of_the_profiler(self):
        for sanitizer in ["address", "thread"]:
            for way in WAYS:
                with self.subTest(sanitizer=sanitizer, way=way[-1]):
                    done = self.heaplab("check", *way, HERE / f"{sanitizer}.so", status=2)
                    self.assertIn("LD_PRELOAD", done.stdout + done.stderr)


main()
