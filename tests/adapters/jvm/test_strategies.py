"""The strategies that Java can host, and the JDK's own old-object sampler beside ours."""
import functools
import json
import subprocess

import harness
import java
from harness import settings

JFR_SETTINGS = """<configuration version="2.0"><event name="jdk.OldObjectSample">
<setting name="enabled">true</setting><setting name="cutoff">0 ns</setting>
</event></configuration>"""


def shape_of(tenths):
    if tenths[0] > 0.9 * sum(tenths):
        return "nearly all in the first tenth"
    return "in every tenth" if min(tenths) > 0 and max(tenths) < sum(tenths) / 3 else "uneven"


@functools.cache
def toy_shape(rule):
    printed = subprocess.check_output([
        harness.HEAPLAB, "compare", "steady", "--strategy", "old-object", "--seeds", "1",
        "--format", "json", "--set", f"old-object.rule={rule}", *settings(gc_context="32k")])
    return shape_of(json.loads(printed)["strategies"][0]["accuracy"]["samples_per_tenth"])


class Strategies(java.JavaCase):
    def test_exact_ones_count_what_was_kept(self):
        for strategy in ["jvmti-tag", "weak-handle", "snapshot"]:
            with self.subTest(strategy):
                verify = [] if strategy == "snapshot" else ["--verify"]
                done = self.record(self.scene("keep 9000 collect keep 3345", collector="G1"),
                                   "--strategy", strategy, *verify)
                self.assertEqual(self.orders(), 12345)
                self.assertTrue(not verify or self.agreed(done) > 12345)

    def test_a_plug_in_is_loaded_by_the_agent_with_its_settings(self):
        plugin = harness.BUILD / "examples/tagged.so"
        done = self.record(self.scene("keep 9000 collect keep 3345"), "--verify", "--plugin",
                           plugin, *settings(tagged_interval=0))
        self.assertEqual(self.live(None, "--plugin", plugin)["shop.Order"], 12345)
        self.assertGreater(self.agreed(done), 12345)

    def test_bounded_ones_stay_within_their_queue(self):
        for strategy in ["priority", "old-object"]:
            with self.subTest(strategy):
                done = self.record(self.scene("keep 300000"), "--strategy", strategy, "--verify",
                                   *settings(sample_interval="4k", sample_queue=200))
                self.assertGreater(self.agreed(done), 200)
                low, high = (100000, 600000) if strategy == "priority" else (20, 200)
                self.assertTrue(low <= self.orders() <= high, self.orders())

    def test_a_strategy_at_its_limit_stops_and_the_program_goes_on(self):
        done = self.record(self.scene("keep 100000"), "--strategy", "weak-handle",
                           *settings(profiler_limit="1m"))
        self.assertIn("profiler.limit=1MiB", done.stderr)

    def real_jfr_tenths(self):
        configuration = self.write("old.jfc", JFR_SETTINGS)
        recording = self.folder / "leak.jfr"
        subprocess.run([self.home / "bin/javac", "-d", self.folder, java.HERE / "SteadyLeak.java"],
                       check=True)
        self.finish(self.start([
            self.java, "-XX:+UseSerialGC", "-Xmx512m", "-Xmn32m", "-XX:TLABSize=32k",
            "-XX:-ResizeTLAB", "-XX:ObjectAlignmentInBytes=16", "-cp", self.folder,
            f"-XX:StartFlightRecording=settings={configuration},filename={recording}",
            "SteadyLeak"]))
        printed = subprocess.check_output([self.home / "bin/jfr", "print", "--json", recording])
        lengths = [event["values"].get("arrayElements")
                   for event in json.loads(printed)["recording"]["events"]]
        return [lengths.count(999 + tenth) for tenth in range(10)]

    def test_real_jfr_follows_one_of_our_rules(self):
        real = self.real_jfr_tenths()
        self.assertGreater(sum(real), 150)
        matches = [rule for rule in ["old", "fixed"] if toy_shape(rule) == shape_of(real)]
        print(f"# JFR in {self.home.name} gave {real}: old-object.rule={','.join(matches)}")
        self.assertEqual(len(matches), 1, real)


java.on_every_jdk(globals(), "Strategies")
harness.main()
