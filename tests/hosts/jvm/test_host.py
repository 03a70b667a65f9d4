"""Unmodified JVMTI agents under `run`, `compare` and `sweep`, with no JVM."""
import json
import os

from harness import BUILD, SMALL, by_name, main, settings
from hosted import HostCase, agent, needs_cpp, said

OURS = str(BUILD / "libheaplab-jvm.so")
SCHEDULES = [{}, {"vm_preset": "hotspot"}, {"vm_frees": "last"},
             {"vm_frees": "trickle", "vm_interrupt": 0.05, "vm_handover": 0.05, "vm_unload": 1,
              "vm_resurrect": 0.1}]


class Pricing(HostCase):
    def priced(self, source, *binaries, more=(), **options):
        """The outcomes of the binaries alone."""
        words = [word for binary in binaries for word in ("--agentpath", binary)]
        return self.json("compare", source, "--strategy", "none", *words, *more,
                         **options)["strategies"][1:]

    def test_our_agent_passes_under_every_schedule(self):
        for schedule in SCHEDULES:
            outcomes = self.priced("random-graph", f"{OURS}=sample.interval=1k",
                                   f"{OURS}=strategy=weak-handle",
                                   f"{OURS}=strategy=priority,sample.interval=1k", agent("tracker"),
                                   more=SMALL + settings(random_steps=6000, **schedule))
            self.assertEqual([(each["verdict"], each["misuse"]) for each in outcomes],
                             [("estimate", None), ("exact", None)] * 2, (schedule, outcomes))
            self.assertTrue(all(each["checks"] for each in outcomes))

    def test_late_loading_is_for_agents_that_can_and_ours_needs_an_invitation(self):
        words = {"more": SMALL + settings(random_steps=6000, vm_attach=50)}
        outcome, = self.priced("random-graph", agent("tracker"), **words)
        self.assertEqual((outcome["verdict"], outcome["misuse"]), ("exact", None))
        outcome, = self.priced("random-graph", OURS, **words)
        self.assertEqual((outcome["verdict"], outcome["note"]),
                         ("unchecked", "Agent_OnAttach returned -1"))

    def test_a_wrong_answer_is_caught(self):
        outcome, = self.priced(self.shop(300), agent("tracker", "forgetful"), status=1)
        self.assertEqual(outcome["verdict"], "wrong")
        self.assertIn("which is not in the heap", outcome["note"])

    def test_the_price_is_the_agents_and_not_the_hosts(self):
        few, many = (self.priced(self.shop(rounds), agent("tracker"))[0] for rounds in (210, 420))
        deaths = few["own_run_live_objects"] - many["own_run_live_objects"] + 630
        self.assertEqual(many["callbacks"] - few["callbacks"], 630 + deaths)
        self.assertEqual(many["queries"] - few["queries"], 630)
        self.assertEqual(many["profiler_peak_bytes"] - few["profiler_peak_bytes"], 630 * 24)
        self.assertEqual(many["profiler_bytes"] - few["profiler_bytes"], (630 - deaths) * 24)
        self.assertGreater(many["runtime_peak_bytes"], few["runtime_peak_bytes"])
        self.assertIsNone(many["entries_touched"])

    def test_memory_that_cannot_be_counted_is_unknown(self):
        plain, mapper = self.priced(self.shop(5), agent("faults"), agent("faults", "mmap"))
        self.assertEqual((plain["verdict"], mapper["name"]), ("unchecked", "libfaults.so#2"))
        self.assertGreater(plain["memory_peak_bytes"], 0)
        self.assertIsNone(mapper["memory_peak_bytes"])

    @needs_cpp
    def test_results_are_the_same_each_time_and_however_many_run_at_once(self):
        binaries = [agent("histogram"), agent("worker"), agent("tracker"), OURS]
        self.assertEqual(*(self.priced("server", *binaries, more=SMALL + ["--jobs", jobs])
                           for jobs in (1, 4)))

    def test_an_object_that_the_agent_holds_is_alive_to_the_referee(self):
        outcome, = self.priced(self.shop(2000), agent("faults", "global"), more=SMALL)
        self.assertEqual(outcome["own_run_live_objects"], 6000)

    def test_a_crash_spares_the_other_strategies(self):
        result = self.json("compare", self.shop(5), "--strategy", "jvmti-tag", "--agentpath",
                           agent("faults", "crash"), status=2)
        self.assertEqual(by_name(result)["jvmti-tag"]["verdict"], "exact")
        self.assertIn("SIGSEGV", by_name(result)["libfaults.so"]["note"])

    def test_a_sweep_prices_it_at_each_point_and_does_not_rank_it(self):
        words = ["sweep", "binary-trees", "--vary", "trees.depth=4,6", "--strategy", "jvmti-tag",
                 "--agentpath", agent("tracker")]
        small, large = self.json(*words, "--time", *settings(time_runs=1))["points"]
        self.assertLess(*(by_name(point)["libtracker.so"]["work"] for point in (small, large)))
        self.assertEqual(large["winners"], {"memory": [], "cpu": []})
        self.assertRegex(self.heaplab(*words, "--details").stdout, r"libtracker.so +[\d.]+ k\+")

    def test_a_recording_drives_it(self):
        source = self.shop(500)
        self.heaplab("record", "-o", "jvm.hlt", source, "--strategy", "jvmti-tag")
        self.heaplab("record", "-o", "clr.hlt", source, "--strategy", "side-table")
        played, replayed = (self.priced(each, agent("tracker"))[0] for each in (source, "jvm.hlt"))
        for key in ["verdict", "live_bytes", "callbacks", "queries"]:
            self.assertEqual(played[key], replayed[key], key)
        self.assertEqual(self.priced("clr.hlt", agent("tracker"))[0]["verdict"], "n/a")
        run = self.heaplab("run", "jvm.hlt", "--agentpath", agent("worker"),
                           *settings(jvm_dump_at=100))
        self.assertIn("dumped 100 objects at 100", said(run.stdout))
        self.assertIn("not implemented here: ForceGarbageCollection", run.stdout)


class Running(HostCase):
    def run_fault(self, name, status=0):
        return self.heaplab("run", self.shop(10), "--agentpath", agent("faults", name),
                            "--format", "json", status=status)

    def test_threads_take_turns_by_the_allocation_clock(self):
        source = self.write("ten.csv", "type,size,dies_at\n" + "A,16,\n" * 1000)
        done = self.heaplab("run", source, "--agentpath", agent("worker"),
                            *settings(jvm_dump_at=500, jvm_allocations_per_ms=100))
        self.assertEqual(said(done.stdout), [
            "started at 0, on another thread", "spun until 10", "slept until 209", "timer at 400",
            "dumped 500 objects at 500", "woken by 1 pauses at 500", "timer at 800",
            "woken by 2 pauses at 1000", "joined"])

    @needs_cpp
    def test_a_dump_sees_garbage_in_the_heap_but_not_among_the_reachable(self):
        source = self.write("some.csv", "type,size,dies_at\nbyte[],17,1\nbyte[],1001,\nx.É,33,\n")
        done = self.heaplab("run", source, "--agentpath", agent("histogram"),
                            *settings(jvm_dump_at=2))
        self.assertEqual(said(done.stdout), ["[B 2 1018 2 1018 1 1001", "Lx/É; 1 33 1 33 1 33",
                                             "[B 2 1018 1 1001 1 1001"])

    @needs_cpp
    def test_following_references_reaches_all_that_the_collector_kept(self):
        for source in ["server", "random-graph"]:
            done = self.heaplab("run", source, "--agentpath", agent("histogram"), *SMALL,
                                "--format", "json")
            rows = [list(map(int, line.split()[-6:])) for line in said(done.stderr)]
            self.assertEqual([row[2:4] for row in rows], [row[4:] for row in rows])
            self.assertEqual(sum(row[4] for row in rows), json.loads(done.stdout)["live_objects"])

    def test_unimplemented_slots_fail_and_are_named(self):
        done = self.run_fault("stubs")
        self.assertEqual(said(done.stderr), ["98 98", "0", "-1 1", "1"])
        self.assertCountEqual(json.loads(done.stdout)["unimplemented"].split(", "), [
            "RedefineClasses", "a function of a later JDK", "CallStaticDoubleMethod",
            "MonitorEnter", "GetModule", "the ClassFileLoadHook event"])

    def test_misuse_is_named(self):
        self.assertIsNone(json.loads(self.run_fault("none").stdout)["misuse"])
        for fault, words in {"stale": "SetTag was given a reference that was deleted",
                             "sealed": "was called in GarbageCollectionStart or Finish",
                             "locked": "raw monitor 'table'", "late": "in VMDeath",
                             "twice": "Deallocate was given memory that was deallocated already",
                             "destroyed": "RawMonitorEnter was given a raw monitor that was destr",
                             "global": "leaked 30 global"}.items():
            self.assertIn(words, json.loads(self.run_fault(fault).stdout)["misuse"])

    def test_a_refusal_is_a_finding_if_it_leaves_the_agent_without_an_answer(self):
        for fault, words in {"early": "SetHeapSamplingInterval was called in the start phase",
                             "posthumous": "IterateThroughHeap was called after VMDeath",
                             "incapable": "without the capability can_get_source_file_name",
                             "unattached": "GetPhase was called on a thread that is not attached",
                             "unattached-lock": "RawMonitorEnter was called on a thread"}.items():
            self.assertIn(words, json.loads(self.run_fault(fault).stdout)["misuse"])
        report = self.heaplab("run", self.shop(1), "--agentpath", agent("faults", "hopeful")).stdout
        self.assertRegex(report, r"AddCapabilities \(error 98\),\s+DestroyRawMonitor\s+\(error")
        self.assertNotIn("misused", report)

    def test_memory_leaks_if_it_grows_while_types_and_stacks_repeat(self):
        """Each of 200 methods allocates in each of six rounds, and half of the objects stay."""
        source = self.write("rounds.lua", """
            local Thing, methods = class "Thing", {}
            for i = 1, 200 do methods[i] = method("M.m" .. i) end
            for round = 1, 6 do
              for i = 1, 200 do
                methods[i](function() if i % 2 == 0 then keep(Thing()) else Thing() end end)
              end
              collect()
            end""")

        def misuse(way, dump_at):
            return self.json("run", source, "--agentpath", agent("hoarder", way),
                             *settings(jvm_dump_at=dump_at))["misuse"]
        self.assertIn("800 callbacks that brought no new", misuse("for-each-sample", 0))
        self.assertIn("each left the same 200 blocks", misuse("for-each-report", 300))
        self.assertIsNone(misuse("for-each-report", 0))
        for way in ["for-each-method", "for-each-object", "for-the-first-report"]:
            for dump_at in [100, 300]:
                self.assertIsNone(misuse(way, dump_at), way)

    def test_weak_references_leak_only_if_there_was_a_chance_to_sweep_them(self):
        words = ["run", self.shop(10), "--agentpath", agent("faults", "weak")]
        self.assertIsNone(self.json(*words)["misuse"])
        self.assertIn("leaked 19 weak", self.json(*words, *settings(gc_every=9))["misuse"])

    def test_an_agent_that_ends_the_process_is_an_error(self):
        for fault, words in {"crash": "SIGSEGV (Segmentation fault) during SampledObjectAlloc",
                             "exit": "status 3", "fatal": "FatalError: no?way",
                             "wait": "deadlock", "refuse": "Agent_OnLoad returned -1"}.items():
            done = self.run_fault(fault, status=2)
            self.assertIn(words, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_its_destructors_run_and_it_hears_of_a_full_heap(self):
        done = self.heaplab("run", self.shop(10), "--agentpath", agent("tracker"))
        self.assertEqual(said(done.stdout), ["19 deaths, 2 classes"])
        source = self.write("big.csv", "type,size,dies_at\n" + "A,1000000,\n" * 20)
        done = self.heaplab("run", source, "--agentpath", agent("tracker"),
                            *settings(gc_limit="8m", gc_region="1m"), status=2)
        self.assertIn("exhausted: Java heap space", said(done.stdout))

    def test_our_agent_records_the_toy_as_if_it_were_java(self):
        self.heaplab("run", self.shop(10), "--agentpath",
                     f"{OURS}=output=inner.hlt,sample.interval=0")
        self.assertEqual(self.json("run", "inner.hlt")["bytes_allocated"], 10 * (24 + 40 + 32))

    def test_check_sends_dumps_to_an_agent_with_threads(self):
        report = self.heaplab("check", "--conduct-only", "--agentpath", agent("worker")).stdout
        self.assertRegex(report, r"[1-9]\d*\sDataDumpRequest")
        self.assertEqual(report.count("DataDumpRequest"), 1)

    def test_check_gives_a_sampler_hundreds_of_samples_in_one_run(self):
        report = self.heaplab("check", "--agentpath", agent("faults", "many"), status=1).stdout
        self.assertIn("SIGABRT (Aborted) in SampledObjectAlloc", report)

    def test_bad_usage(self):
        text = self.write("text.so", "no library")
        for words, message in [
                (["--agentpath", "missing.so=x"], "cannot open missing.so: No such file"),
                (["--agentpath", text], f"cannot load {os.path.realpath(text)}"),
                (["--agentpath", BUILD / "libheaplab-clr.so"], "does not export Agent_OnLoad"),
                (["--agentpath", OURS, "--agentpath", OURS], "run takes one profiler"),
                (["--clr-guid", "x"], "goes with one --clr-profiler")]:
            self.assertIn(message, self.heaplab("run", self.shop(1), *words, status=2).stderr)


class LikeProductionAgents(HostCase):
    def run_agent(self, name, options=None, status=0):
        """Every second one of 1,000 objects dies at once, and a millisecond is 100 of them."""
        rows = "".join(f"A,16,{number if number % 2 == 0 else ''}\n" for number in range(1, 1001))
        return self.heaplab("run", self.write("half.csv", "type,size,dies_at\n" + rows),
                            "--agentpath", agent(name, options),
                            *settings(gc_every=300, jvm_allocations_per_ms=100), status=status)

    def assert_says(self, way, lines, unrepeatable=None):
        report = self.run_agent("blocker", way).stdout
        self.assertEqual(said(report), lines + ["finished at 1000"], way)
        self.assertNotRegex(report, "misused|not implemented")
        if unrepeatable:
            self.assertIn(unrepeatable, " ".join(report.split()))
        else:
            self.assertNotIn("Another run", report)

    def test_threads_that_wait_for_each_other_are_repeatable(self):
        for _ in range(3):
            self.assert_says("condition", ["swept 150 at 300", "swept 150 at 600",
                                           "swept 150 at 900", "swept 50 at 1000",
                                           "swept 0 at 1000"])
            self.assert_says("lock", ["unlocked at 0"])
            self.assert_says("attach", ["first 0 0 at 200", "second 1 0 at 400"])
        self.assert_says("poll", [])

    def test_other_threads_run_and_are_said_not_to_be_repeatable(self):
        self.assert_says("spin", [], "ran on without waiting")
        self.assert_says("pipe", ["read x"], "real time or for input")
        done = self.run_agent("blocker", "unseen")
        self.assertEqual([line.split(" at ")[0] for line in said(done.stdout)],
                         ["first 0 0", "second 1 0", "finished"])
        self.assertIn("did not see start", " ".join(done.stdout.split()))

    def test_a_lock_that_a_pause_needs_must_not_be_held_across_a_call(self):
        self.assertIn("deadlock: a callback of a collection",
                      self.run_agent("blocker", "safepoint", status=2).stderr)

    def test_what_profilers_know_of_hotspots_insides_holds(self):
        done = self.run_agent("insider")
        self.assertEqual(said(done.stdout), [
            "1 JVM, this one; it cannot create one", "1 key has the thread",
            "called from _ZNK12MemAllocator8allocateEv",
            "called from _ZN18InterpreterRuntime4_newEP10JavaThreadP12ConstantPooli",
            "50 of 100 are dead"])
        self.assertNotIn("not implemented", done.stdout)
        self.assertIn("here: AsyncGetCallTrace", self.run_agent("insider", "async").stdout)


class ThreadLocals(HostCase):
    def setUp(self):
        super().setUp()
        self.threads = self.write("threads.lua", """
            Node = class "Node"
            for i = 1, 12 do
              thread(i % 3 + 1)
              Node { size = 32 }
              if i == 5 or i == 7 then end_thread() collect(0) end
            end""")

    def test_each_thread_has_its_own_until_its_destructors_have_run(self):
        for way in [None, "contended"]:
            report = self.heaplab("run", self.threads, "--agentpath", agent("locals", way)).stdout
            self.assertEqual(said(report), ["ended after 2 samples", "ended after 3 samples",
                                            "12 samples on 5 threads"], way)
            self.assertNotRegex(report, "misused|Another run")

    def test_compare_sees_no_misuse(self):
        result = self.json("compare", self.threads, "--strategy=none", "--agentpath",
                           agent("locals"))
        outcome = by_name(result)["liblocals.so"]
        self.assertEqual((outcome["verdict"], outcome["misuse"]), ("unchecked", None))

    def test_check_passes_it_and_still_blames_a_shared_jni_env(self):
        self.heaplab("check", "--conduct-only", "--agentpath", agent("locals"))
        report = self.heaplab("check", "--agentpath", agent("locals", "shared"), self.threads,
                              status=1).stdout
        self.assertIn("another thread's JNIEnv", report)


if __name__ == "__main__":
    main()
