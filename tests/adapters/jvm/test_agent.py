"""The Java agent inside every JDK that is installed."""
import json
import os
import re

import harness
import java
from java import AGENT, COLLECTORS, EVERY_OBJECT, PLANTED_AGENT

NO_EXIT_CENSUS = ["--set", "record.exit_census=0"]


class Agent(java.JavaCase):
    def planted(self, command, *arguments, status=0, **variables):
        return self.record(command, *arguments, status=status, env=os.environ | variables,
                           program=self.install(PLANTED_AGENT))

    def test_live_gives_the_number_kept_on_each_collector(self):
        for collector in COLLECTORS:
            with self.subTest(collector):
                self.record(self.scene("keep 12345", collector=collector), *EVERY_OBJECT)
                live = self.live()
                self.assertEqual(live["shop.Order"], 12345)
                self.assertNotIn("shop.Receipt", live)

    def test_the_programs_own_collection_is_a_census(self):
        self.record(self.scene("keep 700 collect keep 50", collector="Z"), *EVERY_OBJECT,
                    *NO_EXIT_CENSUS)
        self.assertEqual(self.orders(), 700)

    def test_a_halt_has_a_census_too(self):
        self.record(self.scene("keep 700 halt", collector="Z"), *EVERY_OBJECT)
        self.assertEqual(self.orders(), 700)

    def test_a_collection_that_did_not_happen_is_no_census(self):
        self.record(self.scene("keep 700 collect", "-XX:+DisableExplicitGC"), *EVERY_OBJECT,
                    *NO_EXIT_CENSUS)
        self.assertIn("full collection", self.heaplab("live", self.recording, status=2).stderr)
        done = self.record(self.scene("keep 1", "-XX:+UnlockExperimentalVMOptions",
                                      collector="Epsilon"))
        self.assertIn("did not collect", done.stderr)

    def test_an_estimate_is_near_the_truth(self):
        # 16 MB at 16 KiB is 1,000 samples: 16% is five standard deviations.
        self.record(self.scene("keep 1000000"), "--set", "sample.interval=16k")
        self.assertAlmostEqual(self.orders(), 1000000, delta=160000)

    def test_names_read_as_in_java(self):
        self.record(self.scene("names"), *EVERY_OBJECT)
        live = self.live()
        for name in ["shop.Größe", "shop.Scenes$Label", "shop.Order[][]", "shop.Order[]"]:
            self.assertEqual(live[name], 1, name)
        self.assertLessEqual({"byte[]", "java.lang.String"}, live.keys())
        counted = self.json("live", self.recording)
        self.assertTrue(counted["counted"])
        self.assertLessEqual(live.keys(), {row["type"] for row in counted["types"]})
        self.assertTrue(any("Scenes$$Lambda" in name for name in live))

    def test_verify_agrees_with_many_threads_on_each_collector(self):
        for collector in COLLECTORS:
            with self.subTest(collector):
                done = self.record(self.scene("storm 4000", "-Xmx64m", collector=collector),
                                   "--verify", "--snapshot-every", "50ms", *EVERY_OBJECT)
                self.assertGreater(self.agreed(done), 2 * 12 * 4000)
                self.assertRegex(done.stderr, r"[1-9][\d,]+ objects were never announced")

    def test_verify_agrees_on_samples_and_jni_is_used_rightly(self):
        done = self.record(self.scene("storm 20000", "-Xcheck:jni"), "--verify")
        self.assertGreater(self.agreed(done), 500)
        self.assertEqual(done.stdout, "")

    def test_clones_are_counted_and_survive_censuses_on_zgc(self):
        self.record(self.scene("clone 30000", collector="Z"), "--verify", "--snapshot-every", "5ms",
                    *EVERY_OBJECT)
        self.assertEqual(self.live()["shop.Basket"], 1000)

    def test_new_classes_keep_their_statics_through_censuses_on_zgc(self):
        self.record(self.scene("define 150", collector="Z"), "--snapshot-every", "5ms",
                    *EVERY_OBJECT)
        self.assertEqual(self.orders(), 150)

    def test_verify_catches_planted_faults(self):
        for fault, finding in [("missed death", "its death was not reported"),
                               ("invented death", "reported dead, but is still in the heap"),
                               ("mixed-up tags", "the profiler now calls it id")]:
            with self.subTest(fault):
                done = self.planted(self.scene("keep 1000"), "--verify", *EVERY_OBJECT, status=1,
                                    PLANTED=fault)
                self.assertIn(finding, done.stderr)

    def test_the_rest_of_the_surface(self):
        done = self.planted(self.scene("keep 1000"), PLANTED="probe")
        self.assertEqual(json.loads(done.stdout), {
            "inits": 1, "threads_started": 1, "threads_ended": 1, "open_pauses": 0, "frees": 3000,
            "frames": ["shop.Scenes.takeOrders", "shop.Scenes.main"],
            "orders_walked": 1000, "orders_tagged": 1, "foreign_tags": 0, "tag": 2, "bytes": 16,
            "same_class": 1, "order_gone": 0, "receipt_gone": 1,
            "class_of_cleared": "invalid argument",
            "collect_at_death": "not allowed at this moment"})

    def test_a_busy_program_ends_however_it_likes(self):
        for collector in ["G1", "Z"]:
            for how, status in [("return", 0), ("exit", 7), ("halt", 7), ("halt-in-hook", 7)]:
                with self.subTest(collector=collector, how=how):
                    done = self.record(self.scene(f"leave-busy {how}", collector=collector),
                                       "--snapshot-every", "10ms", "--set", "sample.interval=4k",
                                       status=status)
                    self.assertNotIn("warning", done.stderr)

    def test_a_full_java_heap_is_the_programs_own_business(self):
        done = self.record(self.scene("exhaust keep 10", "-Xmx16m"), "--verify")
        self.assertEqual(done.stdout, "recovered\n")

    def test_the_program_outlives_the_agents_memory(self):
        for ration in [60, 150]:
            with self.subTest(ration):
                done = self.planted(self.scene("keep 20000 collect names property os.name"),
                                    *EVERY_OBJECT, RATION=str(ration))
                self.assertEqual(done.stdout, "Linux\n")
                self.assertIn("memory", done.stderr)

    def test_agentpath_works_without_the_launcher(self):
        option = f"-agentpath:{AGENT}=output=é,, b.hlt,sample.interval=0"
        done = self.finish(self.start(self.scene("keep 40 child 9", option)))
        self.assertEqual(done.stderr, "")
        self.assertEqual(self.orders(self.folder / "é, b.hlt"), 40)

    def test_children_keep_off_the_file_without_the_launcher(self):
        variables = {"JAVA_TOOL_OPTIONS": f'"-agentpath:{AGENT}"', "HEAPLAB_OUTPUT": "app.hlt",
                     "HEAPLAB_SET": "sample.interval=0"}
        # The orphan's own child starts when the first process has gone.
        process = self.start(self.scene("keep 40 orphan"), env=os.environ | variables)
        process.wait()
        self.finish(process)
        self.assertEqual(self.orders(), 40)
        others = [path for path in self.folder.iterdir() if re.match(r"app\.\d+\.hlt", path.name)]
        self.assertEqual(sorted(map(self.orders, others)), [0, 3])

    def test_a_bad_option_stops_the_jvm_before_the_program(self):
        done = self.finish(self.start(self.scene("property os.name", f"-agentpath:{AGENT}=x=1")), 2)
        self.assertEqual(done.stdout, "")
        self.assertIn("heaplab: unknown setting 'x'", done.stderr)


java.on_every_jdk(globals(), "Agent")
harness.main()
