"""Recordings of real runtimes keep the contract, and replay to what the runtime itself said."""
import harness
from figures import figures
from csharp import SEGMENTS, SERVER, WORKSTATION, DotnetCase, environment, scene
from java import COLLECTORS, EVERY_OBJECT, JavaCase

NO_EXIT_CENSUS = harness.settings(record_exit_census=0)


def assert_replay_gives_the_census(case, *options):
    census, replayed = (case.json("live", case.recording, *options, *more)
                        for more in [[], ["--seed", 1]])
    case.assertEqual(census["as_of"]["kind"], "census")
    case.assertGreater(len(census["types"]), 1)
    case.assertEqual(replayed["types"], census["types"])


class Dotnet(DotnetCase):
    def test_every_collector_keeps_the_contract(self):
        for collector in [WORKSTATION], [SERVER], [WORKSTATION, SEGMENTS], [SERVER, SEGMENTS]:
            with self.subTest(collector):
                self.record(scene("storm 10000"), env=environment(*collector))
                self.assertGreater(figures(self, self.recording)["ranges"], 1000)
                assert_replay_gives_the_census(self)
                result = harness.by_name(self.json("compare", self.recording))
                self.assertEqual(result["side-table"]["verdict"], "exact")
                self.assertEqual(result["header-tag"]["verdict"], "exact")
                self.assertEqual(result["sampled"]["verdict"], "estimate")

    def test_the_derived_walk_is_the_real_one(self):
        self.record(scene("storm 10000"), "--strategy", "header-tag")
        self.assertGreater(figures(self, self.recording)["ranges"], 1000)
        assert_replay_gives_the_census(self)

    def test_background_collections_keep_the_contract(self):
        for collector in WORKSTATION, SERVER:
            self.record(scene("storm 30000"), "--strategy", "sampled",
                        *harness.settings(sample_interval="100k"), env=environment(collector))
            self.assertGreater(figures(self, self.recording)["objects"], 100)
            result = harness.by_name(self.json("compare", self.recording))
            self.assertEqual(result["sampled"]["verdict"], "estimate")

    def test_samples_answer_as_of_the_programs_own_collection(self):
        self.record(scene("keep 1000000"), "--strategy", "sampled", *NO_EXIT_CENSUS,
                    *harness.settings(sample_interval="100k"))
        self.assertEqual(self.json("live", self.recording)["as_of"]["kind"], "full collection")
        self.assertAlmostEqual(self.orders(), 1_000_000, delta=300_000)  # five deviations


class Java(JavaCase):
    def test_every_collector_keeps_the_contract(self):
        for collector in COLLECTORS:
            with self.subTest(collector):
                self.record(self.scene("storm 3000", collector=collector), *EVERY_OBJECT)
                self.assertGreater(figures(self, self.recording)["objects"], 36_000)
                assert_replay_gives_the_census(self, "--strategy", "sampled")
                result = harness.by_name(self.json("compare", self.recording))
                self.assertEqual(result["sampled"]["verdict"], "exact")
                self.assertEqual(result["side-table"]["verdict"], "n/a")

    def test_export_needs_every_object(self):
        exported = self.folder / "app.csv"
        self.record(self.scene("keep 4321"))
        self.assertIn("--set sample.interval=0",
                      self.heaplab("export", self.recording, status=2).stderr)
        self.record(self.scene("keep 4321"), *EVERY_OBJECT)
        self.heaplab("export", self.recording, "-o", exported)
        self.assertEqual(self.live(exported, "--strategy", "side-table")["shop.Order"], 4321)


harness.main()
