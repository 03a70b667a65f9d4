"""`record --pid` and `snapshot` on each .NET. Every process that is attached to is the test's own.
The names of the classes that CI runs start with Quick, and the others with Rest."""
import os
import re
import resource
import signal
import stat
import subprocess
import time
from pathlib import Path

import harness
from attach_case import AttachingCase
from csharp import (BY_HAND, RUNTIMES, SDK, SEGMENTS, SERVER, WORKSTATION, DotnetCase, environment,
                    scene, single_file)
from harness import HEAPLAB

COLLECTORS = {"Workstation": WORKSTATION, "Server": SERVER, "Segments": SEGMENTS}


class AttachCase(DotnetCase, AttachingCase):
    version = 10
    collector = WORKSTATION

    def setUp(self):
        if self.version not in RUNTIMES:
            self.skipTest(f"needs .NET {self.version}")
        super().setUp()

    def run_program(self, *launcher, **variables):
        """Its diagnostics socket goes in the test's folder, since a killed runtime leaves that."""
        self.program = self.start([*launcher, *scene("", "Running", self.version)],
                                  env=environment(self.collector, TMPDIR=".", **variables))
        self.assertEqual(self.program.stdout.readline(), "ready\n")

    def assert_ends_well(self):
        done = self.finish(self.program)
        self.assertEqual((done.stdout, done.stderr), ("", ""))


class Cell(AttachCase):
    def test_identity_is_exact_and_background_collections_go_on(self):
        self.run_program()
        self.tell("keep 10000", "churn", "background")
        heaplab = self.attach("--verify", "--set", "sample.interval=100k")
        self.tell("drop 3000", "keep 5000")
        before = int(self.tell("background"))
        self.heaplab("snapshot", self.recording)
        self.assertEqual(self.orders(), 12_000)
        self.tell("compact", "keep 10000")
        self.assertGreater(int(self.tell("background")), before)
        done = self.detach(heaplab)
        self.assertGreater(self.agreed(done), 100_000)
        self.assertIn("censuses: 3", done.stderr)
        self.assertNotIn("warning", done.stderr)
        self.assertEqual(self.fates(), [15_000, 7000, 3000])
        diff = self.json("diff", self.recording)
        self.assertEqual([(row["type"], row["site"]) for row in diff["suspects"][:1]],
                         [("System.Byte[]", "Shop.Running.Keep")])
        sites = self.json("live", self.recording, "--by", "site")
        kept, = (row["bytes"] for row in sites["sites"] if row["site"] == "Shop.Running.Keep")
        self.assertAlmostEqual(kept / (15_000 * 456), 1, delta=0.65)  # five standard deviations
        self.assertEqual(sites["live_bytes"], diff["total"]["after_bytes"])
        self.assert_legal()
        stats = self.json("gcstats", self.recording)["collections"]
        self.assertEqual(stats[0]["index"], 1)
        self.assertIn("background", [each["kind"] for each in stats])
        self.tell("rest")
        self.assert_ends_well()

    def test_an_open_no_gc_region_is_left_open(self):
        self.run_program()
        self.assertEqual(self.tell("open"), "True")
        self.assertIn("is in a no-GC region", self.refusal("--for", "10ms"))
        self.tell("keep 5", "close")
        self.finish(self.start_attaching("--for", "10ms"))
        self.assertEqual(self.fates(), [0, 5, 0])
        self.assert_ends_well()

    def holders(self, name):
        """The static, and then each field on the way to the objects of that class."""
        path, = self.json("why", self.recording, "--type", name)["paths"]
        return [path["static"], *(step["field"] for step in path["steps"][:-1])]

    def test_why_names_statics_and_fields_with_background_collections_on(self):
        self.run_program()
        self.tell("keep 15000", "churn")
        heaplab = self.attach("--graph")
        before = int(self.tell("hold", "compact", "background"))
        self.heaplab("snapshot", self.recording)
        self.assertGreater(int(self.tell("background")), before)
        self.tell("rest")
        for name, expected in {
            "Shop.Order": ["Shop.Cache.entries", "_items", None],
            "Shop.Inherited": ["Shop.Cache.holder", "inherited"],
            "Shop.Embedded": ["Shop.Cache.holder", "outer.Inner.Target"],
            "Shop.InArray": ["Shop.Cache.holder", "outers", "Inner.Target"],
            "Shop.InPair": ["Shop.Cache.holder", "pair.value"],
            "Shop.InOtherModule": ["Shop.Cache.holder", "segment._array", None],
            "Shop.InBox": ["Shop.Cache.holder", "boxed", "Target"],
            "Shop.InStaticStruct": ["Shop.Cache.outer", "Inner.Target"],
            "Shop.InGenericStatic": ["(unnamed)"],
            "Shop.Dependent": ["Shop.Cache.holder", None],
            "Shop.OnStackToo": ["Shop.Cache.shared"],
        }.items():
            with self.subTest(name):
                self.assertEqual(self.holders(name), expected)
        self.assertNotIn("note", self.detach(heaplab).stderr)
        self.assert_ends_well()


class QuickSessions(AttachCase):
    def test_the_agent_leaves_however_heaplab_ends_and_can_come_again(self):
        self.run_program()
        self.tell("keep 100", "churn", "rest")
        files = Path(f"/proc/{self.program.pid}/fd")
        before = len(list(files.iterdir()))
        for round, ending in enumerate([signal.SIGKILL, signal.SIGTERM, signal.SIGHUP]):
            heaplab = self.attach()
            self.assertTrue(self.has_agent_thread())
            self.tell("keep 100")
            heaplab.send_signal(ending)
            self.finish(heaplab, status=-ending if ending == signal.SIGKILL else 0)
            self.eventually(lambda: not self.has_agent_thread())
            self.assertEqual(len(list(files.iterdir())), before)
            self.assertEqual(self.fates(), [100, 100 + 100 * round, 0])
            self.assertIn("no process is recording",
                          self.heaplab("snapshot", self.recording, status=2).stderr)
        self.assertIn("censuses: 2", self.finish(self.start_attaching("--for", "50ms")).stderr)
        self.assertEqual(stat.S_IMODE(self.recording.stat().st_mode), 0o600)
        self.assert_ends_well()

    def test_a_program_that_exits_ends_the_session_with_a_census(self):
        self.run_program()
        heaplab = self.attach()
        self.tell(*["keep 700", "compact"] * 40)  # These full collections are no censuses.
        self.assert_ends_well()
        self.assertIn("ended before heaplab asked", self.finish(heaplab).stderr)
        self.assertEqual(self.fates(), [28_000, 0, 0])

    def test_a_refusal_leaves_the_program_and_an_older_recording_alone(self):
        self.run_program()
        self.recording.write_text("older")
        for options, reason in [(["--strategy", "side-table"], "must be loaded when the program"),
                                (["--strategy", "sampled"], "must be loaded when the program"),
                                (["--strategy", "snapshot"], "would turn background GC off"),
                                (["--strategy", "jvmti-tag"], "cannot run on this runtime"),
                                (["--set", "sample.interval=1k"], "sample.interval=100k or more"),
                                (["--calls", "Shop"], "cannot be used with --pid")]:
            self.assertIn(reason, self.refusal(*options))
        thread = max(map(int, os.listdir(f"/proc/{self.program.pid}/task")))
        self.assertIn(f"a thread of process {self.program.pid}", self.refusal(pid=thread))
        self.program.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.program.pid, os.WSTOPPED)
        self.assertIn("it is stopped", self.refusal())
        self.program.send_signal(signal.SIGCONT)
        self.assertEqual(self.recording.read_text(), "older")
        heaplab = self.attach()
        self.assertRegex(self.refusal(), "still (being )?(writ|record)")
        self.recording = self.write("notes.txt", "mine")
        self.assertIn("is not a recording", self.refusal())
        self.detach(heaplab)
        self.assert_ends_well()

    def test_processes_that_cannot_be_attached_to_are_unharmed(self):
        for variables, reason in [({"DOTNET_EnableDiagnostics": "0"}, "no diagnostics socket"),
                                  ({"DOTNET_EnableDiagnostics_Profiler": "0"}, "Profiler=0"),
                                  (BY_HAND, "already has a profiler")]:
            self.run_program(**variables)
            self.assertIn(reason, self.refusal())
            self.assertEqual(self.tell("keep 5", "count"), "5")
            self.assert_ends_well()
        self.assertEqual(self.orders(self.folder / "heaplab.hlt"), 5)
        cat = self.start(["cat"])
        self.assertIn("neither .NET nor Java", self.refusal(pid=cat.pid))
        self.finish(cat)
        self.assertIn("no such process", self.refusal(pid=cat.pid))
        if os.geteuid() == 0:  # Only root can start a process as another user.
            other = subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=65534)
            with other:
                self.assertIn("belongs to another user", self.refusal(pid=other.pid))
            self.assertEqual(other.returncode, 0)
        self.assertFalse(self.recording.exists())

    def test_a_runtime_that_is_still_starting_is_named_as_such(self):
        self.program = self.start(scene("", "Running"), env=environment(
            TMPDIR=".", DOTNET_DefaultDiagnosticPortSuspend="1"))
        self.eventually(lambda: list(self.folder.glob("dotnet-diagnostic-*")))
        self.assertIn("still starting", self.refusal())
        self.program.kill()
        self.finish(self.program, -signal.SIGKILL)

    def test_the_agent_detaches_when_its_recording_cannot_grow(self):
        self.run_program("prlimit", "--fsize=200000", DOTNET_EnableWriteXorExecute="0")
        heaplab = self.attach("--graph", "--snapshot-every", "20ms")
        self.assertIn("reached its size limit", self.finish(heaplab).stderr)
        self.eventually(lambda: not self.has_agent_thread())
        self.assert_ends_well()

    def test_snapshot_does_not_make_a_program_spin_that_has_no_descriptor_left(self):
        self.run_program()
        heaplab = self.attach()
        timer, = (thread for thread in Path(f"/proc/{self.program.pid}/task").iterdir()
                  if (thread / "comm").read_text() == "heaplab-timer\n")

        def sleeps():
            return int(re.search(r"\nvoluntary\S+\s(\d+)", (timer / "status").read_text())[1])

        limits = resource.prlimit(self.program.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(self.program.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
        before = sleeps()
        snapshot = self.start([HEAPLAB, "snapshot", self.recording])
        self.eventually(lambda: sleeps() > before + 10)
        resource.prlimit(self.program.pid, resource.RLIMIT_NOFILE, limits)
        self.finish(snapshot)
        self.assertIn("censuses: 3", self.detach(heaplab).stderr)
        self.assert_ends_well()

    def test_a_program_with_the_runtime_linked_into_it(self):
        program = self.write("Running", single_file("Running"))
        program.chmod(0o700)
        self.program = self.start([program], env=environment(TMPDIR="."))
        self.assertEqual(self.program.stdout.readline(), "ready\n")
        self.assertNotIn("libcoreclr", Path(f"/proc/{self.program.pid}/maps").read_text())
        heaplab = self.attach("--graph", "--verify")
        self.tell("keep 70")
        self.detach(heaplab)
        self.assertEqual(self.fates(), [70, 0, 0])
        self.assert_ends_well()

    def test_snapshot_reaches_a_program_that_heaplab_started(self):
        self.run_program(HEAPLAB, "record", "-o", self.recording, "--")
        link = self.folder / "other name.hlt"
        link.symlink_to(self.recording)
        for path, orders in (self.recording, 30), (link, 60):
            self.tell("keep 30")
            self.heaplab("snapshot", path)
            self.assertEqual(self.orders(), orders)
        self.finish(self.program)
        self.assertIn("No such file", self.heaplab("snapshot", "missing.hlt", status=2).stderr)


class RestSessions(AttachCase):
    def test_many_sessions_amid_collections_leave_no_memory_behind(self):
        def resident():
            return int(Path(f"/proc/{self.program.pid}/statm").read_text().split()[1]) * 4096

        self.run_program()
        self.tell("keep 20000", "churn")
        sizes = []
        for _ in range(20):
            done = self.finish(self.start_attaching("--for", "30ms", "--verify", "--graph"))
            self.assertGreater(self.agreed(done), 40_000)
            self.assert_legal()
            sizes.append(resident())
        self.assertLess(min(sizes[-5:]), max(sizes[:5]) + 8 * 2**20, sizes)
        self.tell("rest")
        self.assert_ends_well()

    def test_the_program_may_exit_while_the_agent_detaches(self):
        for delay in range(0, 40, 4):
            self.run_program()
            self.tell("keep 15000", "churn")
            heaplab = self.attach("--graph")
            heaplab.send_signal(signal.SIGINT)
            time.sleep(delay / 200)
            self.assert_ends_well()
            self.finish(heaplab)
            self.assertEqual(self.orders(), 15_000)

    def test_the_program_may_exit_while_the_agent_arrives(self):
        for delay in range(60):
            self.run_program()
            heaplab = self.start_attaching()
            time.sleep(delay % 20 / 3000)
            self.finish(self.program, patience=20)  # The agent would wait 30 s for a census.
            heaplab.communicate()
            if heaplab.returncode == 0:
                self.assertEqual(self.json("live", self.recording)["as_of"]["kind"], "census")

    def test_the_compiler_writes_the_same_file_when_it_is_attached_to(self):
        output = self.folder / "big.dll"
        command = SDK.compiler_run(output, 400)
        self.finish(self.start(command), patience=600)
        expected = output.read_bytes()
        self.program = self.start(command, env=environment(TMPDIR="."))
        self.eventually(lambda: "CodeAnalysis.CSharp" in
                        Path(f"/proc/{self.program.pid}/maps").read_text())
        heaplab = self.attach("--verify", "--graph", "--snapshot-every", "2s")
        self.finish(self.program, patience=600)
        self.assertGreater(self.agreed(self.finish(heaplab)), 50_000)
        self.assertEqual(output.read_bytes(), expected)


def add_cells(tests):
    quick = {(8, "Workstation"), (10, "Workstation"), (10, "Server")}
    for version in 8, 9, 10:
        for name, collector in COLLECTORS.items():
            title = f"{'Quick' if (version, name) in quick else 'Rest'}{name}OnDotnet{version}"
            globals()[title] = type(title, (tests,), {"version": version, "collector": collector})


add_cells(globals().pop("Cell"))
harness.main()
