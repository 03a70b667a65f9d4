"""Profilers built for CoreCLR, driven from the toy and from recordings."""
import re

from harness import ROOT, SMALL, main
from strangers import GUID, SCHEDULES, HostCase, library, sets

GRAPH = ["random-graph", *sets("random.steps=2000 gc.every=97")]
SERVER = ["server", *sets("server.requests=400 server.cache=100 gc.gen0=128k")]
REAL_THREADS = "ranges.parallel=1 ranges.threads=3 ranges.batch=2"


def numbers(printed):
    return {word: int(number) for number, word in re.findall(r"(\d+) ([a-z]+)", printed)}


class Objects(HostCase):
    def assert_tracked(self, row):
        """The tracker aborts if a class, length or header is not where the ranges say."""
        self.assertEqual((row["verdict"], row["misuse"]), ("exact", None))
        self.assertGreater(numbers(row["printed"])["checks"], 100)

    def test_memory_moves_with_the_objects_under_every_schedule(self):
        self.assertGreater(len(SCHEDULES), 20)
        for schedule in [*SCHEDULES.values(), REAL_THREADS]:
            with self.subTest(schedule):
                self.assert_tracked(self.row("tracker", *GRAPH, *sets(schedule)))

    def test_a_recording_drives_a_profiler(self):
        self.assert_tracked(self.row("tracker", ROOT / "tests/trace/version1/clr.hlt"))

    def test_a_recording_without_every_allocation_says_so(self):
        row = self.row("tracker", ROOT / "tests/trace/version1/clr-sampled.hlt")
        self.assertEqual(row["verdict"], "n/a")
        self.assertIn("does not hold every allocation", row["note"])

    def test_addresses_depend_on_the_seed_alone(self):
        first, again, other = (self.row("tracker", *GRAPH, "--seed", seed)["printed"]
                               for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_a_batch_is_repeated_in_its_old_form_unless_the_new_one_fails(self):
        new, old, both = (numbers(self.row("tracker", *GRAPH, mode=mode)["printed"])
                          for mode in ("", "old", "repeats"))
        batches = new["new"]
        self.assertGreater(batches, 0)
        self.assertEqual([(each["old"], each["new"]) for each in (new, old, both)],
                         [(0, batches), (batches, 0), (batches, batches)])

    def test_old_lengths_cannot_say_four_gigabytes(self):
        row = self.row("tracker", *GRAPH, *sets("gc.addresses=vast"), mode="old", status=1)
        self.assertEqual(row["verdict"], "wrong")

    def test_the_price_is_the_binarys_and_not_the_hosts(self):
        row = self.row("faulty", *GRAPH, mode="deaf")
        # LoadAsNotificationOnly, Initialize and Shutdown.
        self.assertEqual((row["callbacks"], row["queries"], row["runtime_visits"]), (3, 0, 0))


class InCollections(HostCase):
    def test_a_handle_that_was_a_root_may_be_given_up_before_the_collection_ends(self):
        for mode in ("", "ranges"):
            with self.subTest(mode):
                self.under("swapper", "check", "--conduct-only", mode=mode, cwd=self.folder)
                row = self.row("swapper", *GRAPH, *sets(REAL_THREADS * (not mode)), mode=mode)
                self.assertEqual(row["misuse"], None)
                self.assertGreater(numbers(row["printed"])["swaps"], 5)

    def test_a_background_collection_has_a_pause_for_gc_prep(self):
        source = ["server", *SMALL, *sets("gc.every=50")]
        for background in (0, 1):
            row = self.row("swapper", *source, *sets(f"vm.background={background}"), mode="basic")
            self.assertEqual(numbers(row["printed"])["preparations"] > 0, background)


class Threads(HostCase):
    def traced(self, *arguments, **options):
        row = self.row("tracer", *arguments, **options)
        counts = numbers(row["printed"])
        self.assertEqual((counts["disagreed"], row["misuse"]), (0, None))
        self.assertGreater(min(counts["agreed"], counts["calls"]), 50)
        return counts, row["printed"]

    def test_both_kinds_of_hook_agree_with_the_stack_on_each_thread(self):
        for mode in ("", "bare"):
            counts, printed = self.traced(*SERVER, mode=mode)
            self.assertGreater(counts["threads"], 1)
            self.assertRegex(printed, r"deepest Server(\.Cache)?::\w+\n")

    def test_a_thread_that_ends_runs_its_destructors(self):
        counts, _ = self.traced(*GRAPH, *sets("vm.handover=0.02"))
        self.assertGreater(counts["ended"], 5)

    def test_a_late_start_shows_no_unknown_thread_or_frame(self):
        self.traced(*GRAPH, *sets("vm.attach=100 vm.handover=0.02"))

    def test_a_thread_of_its_own_can_stop_the_program_and_walk_its_stacks(self):
        counts, _ = self.traced(*SERVER, mode="sampler")
        self.assertGreaterEqual(counts["sampled"], 100)


class Attaching(HostCase):
    def said(self, mode, *arguments):
        source = self.write("ten.csv", "type,size,dies_at\n" + "A,24,\n" * 10)
        printed = self.row("attacher", source, *arguments, mode=mode)["printed"]
        return re.findall(r"^> (.*)", printed, re.M)

    def test_it_finds_what_came_before_it_and_is_not_told_of_that(self):
        self.assertEqual(self.said("attach", *sets("vm.attach=6")), [
            "allocations gave 80004005, and calls 8013136f",
            "found 7 objects, 2 threads, 2 modules", "told of 2 collections, 0 threads, 0 modules"])

    def test_it_gets_initialize_if_it_cannot_attach_or_need_not(self):
        for arguments in (["", *sets("vm.attach=6")], ["attach"]):
            self.assertEqual(self.said(*arguments), [
                "allocations gave 0, and calls 0", "told of 2 collections, 2 threads, 2 modules"])

    def test_check_attaches_it_and_failing_to_attach_is_no_fault(self):
        check = ["attacher", "check", "--conduct-only"]
        self.assertNotIn("it refused", self.under(*check, mode="attach").stdout)
        report = " ".join(self.under(*check, mode="attach-or-fail").stdout.split())
        self.assertRegex(report, "passed .* its InitializeForAttach failed .error 0x80004005")


class Faults(HostCase):
    def check(self, mode, status, *arguments):
        done = self.under("faulty", "check", *arguments, mode=mode, status=status, cwd=self.folder)
        return " ".join(done.stdout.split())

    def test_a_right_profiler_passes_and_a_missing_slot_is_named(self):
        self.assertRegex(self.check("lacking", 0, "--conduct-only"),
                         "passed .* unimplemented RequestReJIT$")

    def test_a_crash_for_want_of_an_interface_is_inconclusive(self):
        self.assertRegex(self.check("rewrites", 2), "INCONCLUSIVE.* the interface IMetaDataEmit")

    def test_each_fault_is_found(self):
        for mode, kind, words in [
            ("crash", "crash", "SIGSEGV (Segmentation fault) in GarbageCollectionStarted"),
            ("balanced", "crash", "vm.background=1"),
            ("no-arrays", "crash", "new Item[] of"),
            ("few-bounds", "crash", "gc.heaps="),
            ("leak", "leak", "weak handles were never passed to DestroyHandle"),
            ("strong", "leak", "strong or pinned handles were never passed"),
            ("double-free", "bad-handle", "DestroyHandle was called"),
            ("force-gc", "forbidden-call", "ForceGC was called from ObjectAllocated"),
            ("in-transit", "forbidden-call", "GetClassFromObject was called from MovedReferences2"),
            ("size-in-suspension", "forbidden-call",
             "GetObjectSize2 was called from RuntimeSuspendFinished"),
            ("own-thread", "forbidden-call", "GetObjectSize2 was called from a thread of its own"),
            ("other-stack", "forbidden-call", "for another thread, without SuspendRuntime"),
            ("late-gc", "forbidden-call", "to add MONITOR_GC"),
            ("suspends", "misuse", "returned without ResumeRuntime"),
            ("kept-array", "kept-array", "read the old starts of a range callback"),
            ("stale-address", "stale-address", "GetObjectSize2 was called"),
            ("stale-class", "misuse", "which is not a current ClassID"),
        ]:
            with self.subTest(mode):
                report = self.check(mode, 1)
                self.assertIn(f"FAILED ({kind})", report)
                self.assertIn(words, report)

    def test_a_thread_of_its_own_is_not_blamed_for_the_moment(self):
        self.assertIn("passed", self.check("poller", 0, "--conduct-only"))

    def test_a_hang_is_found(self):
        self.assertIn("hung in GarbageCollectionStarted", self.check("hang", 1, "--time-limit", 1))

    def test_what_the_host_alone_hears_does_not_count(self):
        self.assertIn("No event reached the profiler", self.check("deaf", 2))

    def test_every_slot_survives_null_arguments(self):
        lacking = self.row("faulty", *GRAPH, mode="everything")["unimplemented"]
        for slot in ("GetCodeInfo", "GetILFunctionBody", "CloseEnum"):
            self.assertRegex(str(lacking), rf"\b{slot}\b")

    def test_a_profiler_that_does_not_start_is_told_why(self):
        for mode, words in (("refuses", "its Initialize failed (error 0x80004005)"),
                            ("ancient", "did not create an ICorProfilerCallback2")):
            self.assertIn(words, self.under("faulty", "run", *GRAPH, mode=mode, status=2).stderr)

    def test_the_class_id_is_checked(self):
        def run(*guid, status=2):
            return self.heaplab("run", *GRAPH, "--clr-profiler", library("faulty"), *guid,
                                status=status).stderr

        run("--clr-guid", GUID.strip("{}").lower(), status=0)
        self.assertIn("set --clr-guid", run())
        self.assertIn("refused the class id", run("--clr-guid", GUID.replace("AA}", "AB}")))
        for text in ("", "{", GUID[:-1], GUID.replace("C", "G"), GUID.replace("-299B", "-+99B")):
            self.assertIn("is not a class id", run("--clr-guid", text))


class OwnAgent(HostCase):
    def test_it_passes_check_with_a_header_tag_and_with_samples(self):
        for strategy in ("header-tag", "sampled"):
            self.assert_agent_passes(HEAPLAB_STRATEGY=strategy)

    def test_its_side_table_follows_background_collections(self):
        opening = 'settings "vm.background=1" Node = class "Node" '
        for story in ('Node { size = 24 } collect(2, "not forced") Node { size = 45 }',
                      'collect(2, "not forced") Node { size = 24 }'):  # leaves the heap empty
            self.agent("check", "--conduct-only", self.write("story.lua", opening + story),
                       HEAPLAB_STRATEGY="side-table")

    def test_its_recording_has_the_sources_names_sizes_and_last_census(self):
        source = self.write("names.csv", "type,size,dies_at\n" + "".join(
            f'"{name}",{size},\n' for size, name in enumerate(
                ["Shop.Order", "System.Byte[]", "Shop.Crème[][,]", "N.Program.<>c", "void*[]",
                 "N.Map<System.String, N.List<A[]>>.Entry[]", "N.Outer<A>.Inner<B, C>"], 41)))
        self.agent("run", source, *sets(REAL_THREADS))
        self.assertEqual(self.json("live", self.folder / "heaplab.hlt")["types"],
                         self.json("live", source)["types"])


main()
