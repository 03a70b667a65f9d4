"""`record --pid` and `snapshot` on each JDK and collector."""
import os
import re
import signal
import subprocess
import unittest
from pathlib import Path

import harness
import java
from attach_case import AttachingCase
from harness import HEAPLAB, settings

H2 = Path("/usr/share/java/h2.jar")
TAGS = ["--strategy", "jvmti-tag"]


class AttachCase(java.JavaCase, AttachingCase):
    collector = "G1"

    def start_jvm(self, command):
        """A JVM that is killed leaves its socket behind."""
        self.program = self.start(command)
        self.addCleanup(Path(f"/tmp/.java_pid{self.program.pid}").unlink, missing_ok=True)

    def run_program(self, *flags, launcher=()):
        self.start_jvm([*launcher, *self.scene("", "-Xmn8m", *flags, collector=self.collector,
                                               main="Running")])
        self.assertEqual(self.program.stdout.readline(), "ready\n")

    def attach_with_tags(self, *options):
        heaplab = self.start_attaching(*TAGS, *options)
        self.assertRegex(heaplab.stderr.readline(), r"jvmti-tag tags every .* For [\d,]+ objects")
        self.assertIn("attached to process", heaplab.stderr.readline())
        return heaplab

    def jcmd(self, *words):
        return subprocess.check_output([self.home / "bin/jcmd", "-J-XX:TieredStopAtLevel=1",
                                        str(self.program.pid), *words], text=True)

    def assert_ends_well(self, status=0):
        """From JDK 21 on, the JVM itself warns of any agent that is loaded late."""
        done = self.finish(self.program, status)
        self.assertEqual(done.stdout, "")
        self.assertEqual(re.sub(r"WARNING: .*(agent|serviceability tool).*\n", "", done.stderr), "")


class Cell(AttachCase):
    def test_counts_are_exact_and_samples_or_tags_give_identity(self):
        self.run_program()
        self.tell("keep 200000", "churn")
        heaplab = self.attach("--verify", "--graph", *settings(sample_interval="4k"))
        self.tell("drop 60000", "keep 50000")
        self.heaplab("snapshot", self.recording)
        self.assertEqual(self.change_of("shop.Order")["after_objects"], 190_000)
        self.tell("keep 50000")
        done = self.detach(heaplab)
        self.assertGreater(self.agreed(done), 2000)
        self.assertIn("censuses: 3", done.stderr)
        self.assertNotIn("warning", done.stderr)
        row = self.change_of("shop.Order")
        self.assertEqual((row["before_objects"], row["after_objects"]), (200_000, 240_000))
        for found, expected in zip(self.fates(), [100_000, 140_000, 60_000]):
            self.assertAlmostEqual(found, expected, delta=30_000)  # six standard deviations
        self.assertLess(row["died_bytes_low"], row["died_bytes"])
        self.assertIn(("shop.Order", "shop.Running.main"),
                      [(group["type"], group["site"])
                       for group in self.json("diff", self.recording)["groups"]])
        [path] = self.json("why", self.recording, "--type", "Order")["paths"]
        self.assertEqual((path["static"], [step["field"] for step in path["steps"]]),
                         ("shop.Running$Branch.main", ["orders", "elements", None, None]))

        self.tell("drop 230000")
        heaplab = self.attach_with_tags("--verify", *settings(sample_interval="4k"))
        self.tell("drop 3000", "keep 205000")
        self.assertGreater(self.agreed(self.detach(heaplab)), 30_000)
        self.assertEqual(self.fates(), [205_000, 7000, 3000])
        diff = self.json("diff", self.recording)
        self.assertFalse(diff["estimate"])
        self.assertIn(("shop.Order", "shop.Running.main"),
                      [(group["type"], group["site"]) for group in diff["groups"]])
        self.assert_ends_well()


class Sessions(AttachCase):
    def test_the_agent_leaves_however_heaplab_ends_and_can_come_again(self):
        self.run_program("-Xcheck:jni")
        self.tell("keep 100")
        outputs = self.jcmd("VM.log", "list")
        files = Path(f"/proc/{self.program.pid}/fd")
        before = len(list(files.iterdir()))
        for round, ending in enumerate([signal.SIGKILL, signal.SIGTERM]):
            heaplab = self.attach()
            self.assertTrue(self.has_agent_thread())
            self.tell("keep 100")
            heaplab.send_signal(ending)
            self.finish(heaplab, status=-ending if ending == signal.SIGKILL else 0)
            self.eventually(lambda: not self.has_agent_thread())
            self.assertLessEqual(len(list(files.iterdir())), before)
            row = self.change_of("shop.Order")
            self.assertEqual((row["before_objects"], row["after_objects"]),
                             (100 + 100 * round, 200 + 100 * round))
        for options in ["--strategy", "none"], settings(record_exit_census=0):
            self.finish(self.start_attaching("--for", "10ms", *options))
        self.assertEqual(self.json("live", self.recording)["as_of"]["kind"], "census")
        self.assertEqual(self.jcmd("VM.log", "list"), outputs)
        self.assert_ends_well()

    def test_growth_that_no_sample_shows_is_still_new(self):
        self.run_program()
        self.tell("keep 100")
        heaplab = self.attach(*settings(sample_interval="1g"))
        self.tell("keep 70")
        self.detach(heaplab)
        self.assertEqual(self.fates(), [70, 100, 0])
        self.assertIn("estimated from samples", self.heaplab("diff", self.recording).stdout)
        total = self.json("diff", self.recording)["total"]
        self.assertLessEqual(total["survived_bytes_high"],
                             max(total["before_bytes"], total["survived_bytes"]))

    def assert_fates_after_keeping(self, before, after):
        self.run_program()
        self.tell(f"keep {before}")
        heaplab = self.attach(*settings(sample_interval="64k"))
        self.tell(f"keep {after}")
        self.detach(heaplab)
        self.assertEqual(self.fates(), [after, before, 0])

    def test_samples_of_old_objects_do_not_absorb_a_few_new_ones(self):
        self.assert_fates_after_keeping(200000, 70)

    def test_samples_of_new_objects_do_not_displace_a_few_old_ones(self):
        self.assert_fates_after_keeping(70, 200000)

    def test_a_program_that_exits_ends_the_session_with_a_census(self):
        self.run_program()
        heaplab = self.attach()
        self.tell("keep 70")
        print("exit 7", file=self.program.stdin, flush=True)
        self.assert_ends_well(7)
        self.assertIn("ended before heaplab asked", self.finish(heaplab).stderr)
        self.assertEqual(self.fates(), [70, 0, 0])

    def test_a_refusal_leaves_the_program_able_to_be_attached_to(self):
        self.run_program()
        self.assertIn("a JVM never shows", self.refusal("--strategy", "side-table"))
        self.assertIn("does not announce every", self.refusal("--strategy", "weak-handle"))
        heaplab = self.attach()
        self.recording = self.folder / "second.hlt"
        self.assertIn("heaplab is recording it already", self.refusal())
        self.detach(heaplab)
        self.assert_ends_well()

    def test_no_signal_goes_to_a_jvm_that_would_die_or_print(self):
        for flags, reason in [(["-XX:+DisableAttachMechanism"], "DisableAttachMechanism"),
                              (["-XX:+DisableAttachMechanism", "-XX:-UsePerfData"], "hsperfdata"),
                              (["-XX:-EnableDynamicAgentLoading"], "EnableDynamicAgentLoading")]:
            self.run_program(*flags)
            self.assertIn(reason, self.refusal())
            self.assertEqual(self.tell("keep 5"), "5")
            self.assert_ends_well()

    def test_under_xrs_only_an_open_listener_will_do(self):
        self.run_program("-Xrs")
        self.finish(self.start_attaching("--for", "10ms"))
        os.unlink(f"/tmp/.java_pid{self.program.pid}")
        self.assertIn("-Xrs", self.refusal())
        self.assertEqual(self.tell("keep 5"), "5")
        self.assert_ends_well()

    def test_a_jvm_that_is_still_starting_gets_no_signal(self):
        self.start_jvm(self.scene("", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PauseAtStartup",
                                  main="Running"))
        paused = self.folder / f"vm.paused.{self.program.pid}"
        self.eventually(paused.exists)
        self.assertIn("still starting", self.refusal())
        paused.unlink()
        self.assertEqual(self.program.stdout.readline(), "ready\n")
        self.assert_ends_well()

    def test_snapshot_and_tags_work_from_the_start_too(self):
        self.run_program(launcher=[HEAPLAB, "record", "-o", self.recording, "--verify", *TAGS,
                                   "--"])
        self.tell("keep 1000")
        self.heaplab("snapshot", self.recording)
        self.tell("drop 300", "keep 500")
        done = self.finish(self.program)
        self.assertIn("For each million objects", done.stderr)
        self.assertGreater(self.agreed(done), 10_000)
        self.assertEqual(self.fates(), [500, 700, 300])


class Soak(AttachCase):
    def test_many_sessions_amid_collections_leave_no_memory_behind(self):
        def allocated_kib():
            """The resident size would also count what malloc keeps for later."""
            self.jcmd("GC.run")
            return int(re.search(r"outstanding allocations: (\d+)K", self.jcmd("VM.info"))[1])

        def run_sessions(count):
            for round in range(count):
                done = self.finish(self.start_attaching("--for", "30ms", "--verify", "--graph",
                                                        *(TAGS if round % 2 else [])))
                self.assertGreater(self.agreed(done), 100_000 if round % 2 else 0)

        self.run_program("-Xms256m", "-XX:TieredStopAtLevel=1")
        self.tell("keep 100000", "churn")
        run_sessions(4)
        before = allocated_kib()
        run_sessions(10)
        self.assertLess(allocated_kib(), before + 4096)
        self.assert_ends_well()

    @unittest.skipUnless(H2.exists(), "needs the H2 database (libh2-java)")
    def test_the_h2_server_with_its_defaults(self):
        self.start_jvm([self.java, "-Dh2.bindAddress=127.0.0.1", "-cp", H2, "org.h2.tools.Server",
                        "-tcp", "-tcpPort", "0", "-ifNotExists", "-baseDir", self.folder])
        port = re.search(r":(\d+) ", self.program.stdout.readline())[1]
        script = self.write("small.sql", (harness.ROOT / "bench/h2.sql").read_text()
                            .replace("60000", "20000"))
        heaplab = self.attach("--verify", "--graph", "--snapshot-every", "3s")
        self.finish(self.start([self.java, "-cp", H2, "org.h2.tools.RunScript", "-script", script,
                                "-url", f"jdbc:h2:tcp://127.0.0.1:{port}/mem:x;DB_CLOSE_DELAY=-1"]),
                    patience=600)
        self.assertGreater(self.agreed(self.detach(heaplab)), 100)
        self.assertGreaterEqual(self.change_of("org.h2.result.DefaultRow")["net_objects"], 20_000)
        paths = self.json("why", self.recording, "--type", "DefaultRow")["paths"]
        self.assertEqual(paths[0]["root"], "static")
        self.program.terminate()
        self.finish(self.program, 128 + signal.SIGTERM)


java.on_every_collector(globals(), "Cell")
java.on_every_jdk(globals(), "Sessions", "Soak")
harness.main()
