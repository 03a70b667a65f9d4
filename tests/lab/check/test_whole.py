"""Whole checks of our own profilers."""
import shutil
import subprocess
import unittest

from checking import CheckCase
from harness import BUILD, ROOT, main

JVM_AGENT, CLR_AGENT = BUILD / "libheaplab-jvm.so", BUILD / "libheaplab-clr.so"
needs_jdk = unittest.skipUnless(JVM_AGENT.exists(), "there is no JDK")


class Ours(CheckCase):
    def assert_thorough(self, profiler, refused=()):
        self.assertEqual(profiler["verdict"], "passed", profiler)
        self.assertGreater(profiler["answers_checked"], 1000)
        self.assertEqual([name for name, runs in profiler["schedules"].items() if runs < 4],
                         list(refused))

    def test_every_built_in_strategy_passes(self):
        profilers = self.json("check", cwd=self.folder)["profilers"]
        listed = [strategy["name"] for strategy in self.json("list")["strategies"]]
        self.assertEqual(["none"] + [profiler["name"] for profiler in profilers], listed)
        for profiler in profilers:
            self.assert_thorough(profiler)
        self.assertLessEqual({"dotnet-regions", "dotnet-segments", "dotnet-server", "hotspot"},
                             set(profilers[0]["schedules"]))

    @needs_jdk
    def test_our_java_agent_passes_as_a_foreign_binary(self):
        profiler = self.check("--agentpath", JVM_AGENT)
        self.assert_thorough(profiler, refused=["attach"])  # it needs an invitation to attach
        self.assertEqual(profiler["sample_interval"], 512 * 1024)
        self.assertGreater(profiler["events"]["SampledObjectAlloc"], 500)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_our_dotnet_agent_passes_as_a_foreign_binary(self):
        self.assert_thorough(self.check("--clr-profiler", CLR_AGENT))
        self.assertEqual(list(self.folder.iterdir()), [])

    @needs_jdk
    def test_a_foreign_failure_is_repeated_by_its_command(self):
        failure = self.check("--agentpath", f"{JVM_AGENT}=sample.weight=max,sample.interval=1k",
                             status=1)["failure"]
        self.assertEqual((failure["kind"], failure["operations"]), ("wrong-weight", 1))
        self.assertIn(failure["message"], self.repeat(failure).stdout)

    @needs_jdk
    def test_an_agent_without_answers_is_checked_for_its_conduct(self):
        agent = BUILD / "tests/hosts/jvm/libfaults.so"
        for fault, kind in [("crash", "crash"), ("stale", "bad-handle"), ("weak", "leak"),
                            ("sealed", "forbidden-call")]:
            failure = self.check("--agentpath", f"{agent}={fault}", status=1)["failure"]
            self.assertEqual(failure["kind"], kind)
            self.assertLessEqual(failure["operations"], 10)

    def test_the_example_builds_on_its_own_and_passes(self):
        project = shutil.copytree(ROOT / "examples/plugin", self.folder / "mine")
        for command in [["meson", "setup", "build", f"-Dheaplab={ROOT}"], ["ninja", "-C", "build"]]:
            subprocess.run(command, cwd=project, check=True, capture_output=True)
        self.assert_thorough(self.check("--plugin", project / "build/tagged.so"))


main()
