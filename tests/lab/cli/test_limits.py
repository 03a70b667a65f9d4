"""Past a limit the refusal is clear and small, and a result that cannot be written does no harm."""
import os
import resource
import signal
import struct
import subprocess
import time

from harness import HEAPLAB, ROOT, SMALL, Case, main, settings

HEADER = "type,size,dies_at\n"
GIB = 2 ** 30


class Limits(Case):
    def measured(self, *arguments):
        """The exit status, the message, and the peak of resident memory in MiB."""
        with subprocess.Popen([HEAPLAB, *map(str, arguments)], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True) as process:
            message = process.stderr.read()
            _, ending, usage = os.wait4(process.pid, 0)
        return os.waitstatus_to_exitcode(ending), message, usage.ru_maxrss / 1024

    def small_run(self):
        trace = self.write("small.trace", "a T1 O3 S16 N0\n+ T1 O3\n- T1 O3\n")
        return self.measured("compare", trace, "-j1")[2]

    def refuses(self, path, cause):
        status, message, peak = self.measured("compare", path, "-j1")
        self.assertEqual(status, 2, message)
        self.assertIn(path.name, message)
        self.assertIn(cause, message)
        self.assertLess(peak, self.small_run() + 8)

    def test_large_numbers_in_a_trace_cost_no_more_than_small_ones(self):
        n = 10 ** 15
        trace = self.write("a.trace", f"a T{n} O{n} S16 N0 C{n}\n+ T{n} O{n}\n- T{n} O{n}\n")
        status, message, peak = self.measured("compare", trace, "-j1")
        self.assertEqual(status, 0, message)
        self.assertLess(peak, self.small_run() + 2)

    def test_an_object_or_its_slots(self):
        self.refuses(self.write("a.csv", f"{HEADER}A,{64 * GIB + 1},\n"), "limit of 64 GiB")
        self.refuses(self.write("a.trace", f"a T1 O1 S{64 * GIB} N{2 ** 32}\n"),
                     "limit of 4294967295")

    def test_a_name(self):
        self.refuses(self.write("a.csv", HEADER + "A" * 4097 + ",24,\n"), "longer than 4096")
        self.heaplab("run", self.write("a.csv", HEADER + "A" * 4096 + ",24,\n"))

    def test_a_line_that_unpacks_to_many_gigabytes(self):
        frame = subprocess.check_output(["zstd", "-c"], input=b"A" * 2 ** 22)
        self.refuses(self.write("a.csv.zst", frame * 10000), "longer than 65536")

    def test_a_compressed_file_that_asks_for_a_vast_window(self):
        packed = subprocess.check_output(["zstd", "-c", "--long=31"], input=HEADER.encode())
        self.refuses(self.write("a.csv.zst", packed), "compress it again without --long")

    def test_a_block_that_claims_gigabytes(self):
        start = b"\x89HLT\r\n\x1a\n" + struct.pack("<II", 1, 0)
        for packed, plain in [(10, 2 ** 32 - 1), (2 ** 32 - 1, 10)]:
            path = self.write("a.hlt", start + struct.pack("<QII", 0, packed, plain) + bytes(10))
            self.refuses(path, "its size is impossible")

    def test_a_heap(self):
        path = self.write("a.csv", f"{HEADER}A,{60 * GIB},\n")
        status, message, peak = self.measured("compare", path, "-j1", *settings(gc_limit="8g"))
        self.assertEqual(status, 2)
        self.assertRegex(message, "a.csv:2: .*heap is full")
        self.assertLess(peak, self.small_run() + 8)

    def test_a_replayed_heap(self):
        for verb, *options in [["compare"], ["sweep", "--vary", "seed=1"], ["run"], ["export"],
                               ["live"], ["diff"]]:
            with self.subTest(verb):
                command = [verb, ROOT / "tests/trace/version1/toy-graph.hlt", *options]
                done = self.heaplab(*command, *settings(replay_objects=10), status=2)
                self.assertIn("raise replay.objects", done.stderr)


class AddressSpace(Case):
    """A sanitized program cannot start under `ulimit -v`, so these run in the release build."""

    def outcomes(self, *command):
        """The exit statuses under a range of limits, each with the right result or a message."""
        expected, statuses = self.heaplab(*command).stdout, set()
        for mebibytes in [48, 64, 96, 128, 192, 256, 1024]:
            limit = (mebibytes << 20,) * 2
            done = subprocess.run(
                [HEAPLAB, *map(str, command)], capture_output=True, text=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))
            statuses.add(done.returncode)
            with self.subTest(command[0], mebibytes=mebibytes):
                if done.returncode == 0:
                    self.assertEqual(done.stdout, expected)
                else:
                    self.assertEqual((done.returncode, done.stdout), (2, ""))
                    self.assertIn("memory", done.stderr)
        return statuses

    def test_less_of_it_starts_no_collections(self):
        self.assertEqual(self.outcomes("run", "mixed", *settings(gc_gen0="64m", gc_loh="64m")),
                         {0, 2})

    def test_a_comparison_is_whole_or_refused(self):
        self.assertEqual(self.outcomes("compare", "mixed", "--strategy", "jvmti-tag", "-j1",
                                       "--format", "json"), {0, 2})


class Writing(Case):
    COMMANDS = [["compare", "leak", "--strategy", "none"], ["run", "leak"], ["list"],
                ["sweep", "leak", "--strategy", "none", "--vary", "seed=1,2"], ["gcstats", "leak"],
                ["live", "leak"], ["live", "leak", "--format", "pprof"], ["diff", "leak"],
                ["why", "leak", "--type", "Page"], ["calls", "leak"], ["explain", "leak"],
                ["export", "leak"], ["check", "leak", "--strategy", "side-table"]]

    def commands(self):
        return [command + (SMALL if command[1:] else []) for command in self.COMMANDS]

    def test_a_limit_on_file_size_is_an_error_and_leaves_the_old_result(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

        path = self.write("résultat 1", "good")
        for command in self.commands() + [["record", "leak", *SMALL]]:
            with self.subTest(command[0]):
                done = self.heaplab(*command, "-o", path, status=2, preexec_fn=small_disk)
                self.assertRegex(done.stderr, "cannot write|limit")
                self.assertEqual(path.read_text(), "good")
                self.assertEqual(list(self.folder.iterdir()), [path])
        with path.open("w") as redirected:
            done = subprocess.run([HEAPLAB, "list"], stdout=redirected, stderr=subprocess.PIPE,
                                  preexec_fn=small_disk)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"File too large", done.stderr)
        done = self.heaplab("record", "-o", self.folder / "a.hlt", "--", "echo", "started",
                            status=2, preexec_fn=small_disk)
        self.assertEqual(done.stdout, "")

    def test_a_recorded_program_meets_that_limit_as_it_would_alone(self):
        self.heaplab("record", "-o", "a.hlt", "--", "sh", "-c", "ulimit -f 0; echo > file",
                     status=-signal.SIGXFSZ, cwd=self.folder)

    def test_an_interruption_leaves_the_old_result_and_no_draft(self):
        path = self.write("result", "good")
        for verb, ending in [("record", signal.SIGINT), ("run", signal.SIGTERM),
                             ("run", signal.SIGHUP)]:
            with self.subTest(ending), subprocess.Popen(
                    [HEAPLAB, verb, *settings(server_requests="1t"), "server", "-o", path]) as run:
                while not list(self.folder.glob("*.part")) and run.poll() is None:
                    time.sleep(0.005)
                run.send_signal(ending)
                self.assertEqual(run.wait(), -ending)
                self.assertEqual(list(self.folder.iterdir()), [path])
                self.assertEqual(path.read_text(), "good")

    def test_a_full_standard_output_is_an_error(self):
        for command in self.commands() + [["--help"], ["--version"], ["live", "--help"]]:
            with self.subTest(command[0]), open("/dev/full", "w") as full:
                done = subprocess.run([HEAPLAB, *command], stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, 2)
                self.assertIn(b"No space left", done.stderr)

    def test_a_closed_pipe_ends_quietly(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for command in self.commands():
            for inherited in [signal.SIG_DFL, signal.SIG_IGN]:
                with self.subTest(command[0], inherited=inherited):
                    done = subprocess.run(
                        [HEAPLAB, *command], stdout=writing, stderr=subprocess.PIPE,
                        preexec_fn=lambda: signal.signal(signal.SIGPIPE, inherited))
                    self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))


main()
