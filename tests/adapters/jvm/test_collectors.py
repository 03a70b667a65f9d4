"""Default answers on each JDK and collector, held to the JVM's own histogram and GC log.
The argument Quick runs a few of those pairs, and Rest the others."""
import os
import re
import signal
import subprocess

import harness
import java
from record_case import PATIENCE

MIB = 1 << 20
ELEMENTS = {"B": "byte", "C": "char", "D": "double", "F": "float", "I": "int", "J": "long",
            "S": "short", "Z": "boolean"}


def type_name(name):
    """From the histogram's spelling to ours."""
    element = name.lstrip("[")
    depth = len(name) - len(element)
    return (ELEMENTS.get(element, element[1:-1]) if depth else name) + "[]" * depth


def by_type(result):
    return {row["type"]: row for row in result["types"]}


class Collector(java.JavaCase):
    collector = None

    def case(self, words, *flags):
        return self.scene(words, *flags, collector=self.collector, main="Cases")

    def why(self, name):
        return self.json("why", self.recording, "--type", name)

    def record_with_histogram(self, words, *options):
        """Gives the objects and bytes of each type, as jcmd saw them just before the end."""
        process = self.start_recording(self.case(f"{words} collect wait"), *options)
        printed = subprocess.check_output(
            [self.home / "bin/jcmd", process.stdout.readline().strip(), "GC.class_histogram"],
            text=True)
        self.finish(process)
        return {type_name(name): (int(objects), int(size)) for objects, size, name
                in re.findall(r"^ *\d+: +(\d+) +(\d+) +(\S+)", printed, re.M)
                if "jdk.internal.vm.Filler" not in name}

    def record_with_log(self, words, *flags):
        """Gives our statistics, and the JVM's log up to the last collection that they have."""
        log = self.folder / "gc.log"
        self.record(self.case(words, f"-Xlog:gc,gc+phases,gc+stats:file={log}:none", *flags))
        stats = self.json("gcstats", self.recording)
        return stats, log.read_text().split(f"GC({len(stats['collections'])})")[0]

    def test_live_and_why_give_the_jvms_histogram(self):
        truth = self.record_with_histogram("skewed per-class", "--graph")
        live = self.json("live", self.recording)
        self.assertEqual((live["counted"], live["estimate"]), (True, False))
        for name, count in ("shop.Cases$Holder", 400), ("shop.Cases$Memo", 3):
            row = by_type(live)[name]
            self.assertEqual((row["objects"], row["bytes"]), (count, truth[name][1]))
        memo = self.why("Memo")
        self.assertEqual((memo["objects"], memo["objects_without_path"]), (3, 0))
        self.assertAlmostEqual(memo["retained_bytes"], 60_000_000, delta=200)
        # The JDK's own threads may clear a few references between the two walks.
        self.assertAlmostEqual(memo["heap_objects"], live["live_objects"], delta=50)
        self.assertAlmostEqual(memo["heap_bytes"], live["live_bytes"], delta=5000)
        # The exit makes a few objects. JDK 17 fills gaps with int[], as each collection sees fit.
        self.assertAlmostEqual(live["live_objects"], sum(row[0] for row in truth.values()),
                               delta=500)
        self.assertAlmostEqual(live["live_bytes"] - by_type(live)["int[]"]["bytes"],
                               sum(row[1] for row in truth.values()) - truth["int[]"][1],
                               delta=50_000)

        sites = self.json("live", self.recording, "--by", "site")
        self.assertAlmostEqual(sum(row["objects"] for row in sites["stacks"]
                                   if row["type"] == "shop.Cases$Holder"), 400, delta=1)
        self.assertAlmostEqual(sum(row["bytes"] for row in sites["sites"]), live["live_bytes"],
                               delta=len(sites["sites"]))

    def test_garbage_of_busy_threads_is_not_counted(self):
        for strategy in "sampled", "none":
            self.record(self.case("busy"), "--graph", "--strategy", strategy)
            # A thread that comes late may allocate up to its next sample: 512 KiB on average.
            self.assertLess(self.why("shop.Cases$Node")["bytes"], 8 * MIB)

    def test_diff_puts_a_steady_leak_first_at_its_size(self):
        for heap in "-Xmx128m", "-Xmx4g":  # with many collections, and with hardly any
            with self.subTest(heap):
                self.record(self.case("steady", heap))
                diff = self.json("diff", self.recording)
                self.assertEqual(by_type(diff)["shop.Cases$Leak"]["net_objects"], 30_000)
                self.assertTrue(30_000 * 1016 < by_type(diff)["byte[]"]["net_bytes"] < 31_500_000)
                first = diff["suspects"][0]
                self.assertEqual((first["type"], first["site"]),
                                 ("byte[]", "shop.Cases$Leak.<init>"))
                self.assertNotIn("long[]", [each["type"] for each in diff["suspects"]])

    def test_no_collection_passes_young_garbage_off_as_alive(self):
        self.record(self.case("collect steady", "-Xmx128m"), "--set", "sample.interval=64k")
        rows = self.json("gcstats", self.recording)["collections"]
        self.assertGreaterEqual(self.json("live", self.recording)["as_of"]["collection"],
                                [row["index"] for row in rows if row["by_heaplab"]][-1])
        garbage = []
        for row in [row for row in rows if not row["induced"] and not row["by_heaplab"]][:8]:
            if row["name"] == "Minor Collection":
                refusal = self.heaplab("diff", self.recording, "--from", row["index"], status=2)
                self.assertIn("does not show which objects are alive", refusal.stderr)
                return
            if row["name"] != "Major Collection" and row["after_bytes"] is not None:
                live = by_type(self.json("live", self.recording, "--at", row["index"]))
                garbage.append(live.get("long[]", {"bytes": 0})["bytes"])
        # Deaths come late if the machine is busy, so one clean answer is all that is certain.
        self.assertLess(min(garbage), MIB)

    def test_every_collection_is_as_in_the_log(self):
        stats, log = self.record_with_log("steady collect", "-Xmx128m")
        rows = stats["collections"]
        self.assertEqual(sorted(row["gc_id"] for row in rows),
                         sorted(set(map(int, re.findall(r"GC\((\d+)\)", log)))))
        self.assertEqual({row["function"] for row in rows if row["induced"]}, {"shop.Cases.main"})
        self.assertGreater(stats["summary"]["count"], 4)
        # The recording may end in the middle of a collection that began after the last census.
        for row in rows[:max(row["index"] for row in rows if row["by_heaplab"])]:
            lines = "\n".join(re.findall(rf"^GC\({row['gc_id']}\) (.*)", log, re.M))
            sizes = re.findall(r"^(?:Pause|Concurrent|\w+ Collection).* (\d+)M\S*->(\d+)M", lines,
                               re.M)
            self.assertEqual([row["before_bytes"], row["after_bytes"]],
                             [int(sizes[0][0]) * MIB, int(sizes[-1][1]) * MIB] if sizes
                             else [None, None])
            self.assertAlmostEqual(row["pause_ns"] / 1e6, sum(map(float, re.findall(
                r"^(?:\w: )?Pause .* ([\d.]+)ms", lines, re.M))))
            self.assertTrue(row["cause"] and row["generation"] in (0, 1, 2), row)
            if self.collector == "Shenandoah":
                self.assertIn(row["cause"], re.sub(r" \(\d[^)]*\)| \(margin[^)]*\)", "", log))
            elif not row["name"].startswith("Concurrent"):
                self.assertIn(f"{row['name']} ({row['cause']})", lines)

    def test_stalls_are_those_of_the_log_and_come_first(self):
        stats, log = self.record_with_log("stall", "-Xmx96m")
        waits = re.findall(r"^\w+ Stall \(.*\) ([\d.]+)ms", log, re.M)
        waits += re.findall(r"^ *([1-9]\d*) of +\d+ ms \(.*\): [^<]", log, re.M)
        self.assertEqual(stats["stalls"]["count"], len(waits))
        self.assertAlmostEqual(stats["stalls"]["max_ns"] / 1e6, max(map(float, waits), default=0))
        topics = [each["topic"] for each in stats["advice"]]
        self.assertNotIn("harmless", topics)
        if self.collector == "Z":
            self.assertAlmostEqual(stats["stalls"]["total_ns"] / 1e6 / sum(map(float, waits)), 1,
                                   delta=0.05)
            self.assertEqual(topics[0], "stalls")

    def test_the_heap_is_shown_at_the_first_out_of_memory_error(self):
        for words, name, filler in [("fill-static", "Chunk", "shop.Cases$Chunk"),
                                    ("fill-local", "Holder", "byte[]")]:
            with self.subTest(words):
                done = self.record(self.case(words, "-Xmx24m"), "--graph", status=1)
                self.assertEqual(done.stdout, "")
                self.assertNotIn("warning", done.stderr)
                live, why = self.json("live", self.recording), self.why(name)
                diff = self.json("diff", self.recording)
                self.assertTrue(live["as_of"]["out_of_memory"])
                self.assertEqual([why["as_of"], diff["to"]], [live["as_of"]] * 2)
                self.assertEqual([live["types"][0]["type"], diff["suspects"][0]["type"]],
                                 [filler] * 2)
                self.assertEqual(why["objects"], by_type(live)[f"shop.Cases${name}"]["objects"])
                self.assertGreater(why["retained_bytes"], 12 * MIB)

    def test_the_last_census_comes_before_the_shutdown_hooks(self):
        for ending, stop, status in [("", None, 0), ("exit", None, 3),
                                     ("wait", signal.SIGTERM, 143), ("wait", signal.SIGINT, 130)]:
            with self.subTest(ending=ending, stop=stop):
                process = self.start_recording(self.case(f"service {ending}"), "--graph")
                if stop:
                    os.kill(int(process.stdout.readline()), stop)
                    process.wait(PATIENCE)
                self.assertEqual(self.finish(process, status).stdout, "stopped\n")
                quote = "shop.Cases$Quote"
                self.assertEqual([by_type(self.json("live", self.recording))[quote]["objects"],
                                  by_type(self.json("diff", self.recording))[quote]["net_objects"],
                                  self.why("Quote")["objects"]], [20_000] * 3)

    def test_checked_jni_has_nothing_to_say(self):
        done = self.record(self.case("per-class collect", "-Xcheck:jni"), "--graph", "--stacks")
        self.assertEqual(done.stdout, "")
        self.assertNotIn("WARNING", done.stderr)
        self.assertEqual(self.why("Memo")["objects"], 3)


java.on_every_collector(globals(), "Collector")
harness.main()
