"""The C# compiler's recording, beside the toy's run of its lifetimes."""
import harness
from figures import figures
from csharp import SDK, WORKSTATION, DotnetCase, environment

# The runtime sizes gen0 from the processor's cache, and the figures depend on it.
BUDGET = {"DOTNET_GCgen0size": "1000000"}


class Compiler(DotnetCase):
    def test_the_file_is_small_and_the_toy_is_like_the_runtime(self):
        lifetimes, toy_recording = self.folder / "csc.csv", self.folder / "toy.hlt"
        self.record(SDK.compiler_run(self.folder / "classes.dll"), patience=900,
                    env=environment(WORKSTATION, BUDGET))
        self.heaplab("export", self.recording, "-o", lifetimes)
        self.heaplab("record", "-o", toy_recording, lifetimes)
        real, toy = figures(self, self.recording), figures(self, toy_recording)

        self.assertGreater(real["objects"], 2_000_000)
        self.assertLessEqual(real["bytes_per_object"], 0.25)
        self.assertEqual(toy["objects"], real["objects"])
        # The figures of full collections turn on when the runtime chose to run one, which varies.
        for name in ["objects_per_range_gen0", "overlapping_share", "survival_gen0",
                     "survival_gen1"]:
            self.assertAlmostEqual(toy[name], real[name], delta=0.2 * real[name], msg=name)


harness.main()
