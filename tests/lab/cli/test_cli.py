import csv
import json
import os
import pty
import resource
import signal
import subprocess

from harness import HEAPLAB, SMALL, Case, by_name, main, settings

THREE = ["--strategy", "none,header-tag,side-table,sampled"]


class Compare(Case):
    def test_json_has_the_promised_keys(self):
        result = self.json("compare", *SMALL, *THREE, "--seed", 5)
        self.assertEqual([result[key] for key in ["schema", "version", "source", "seed"]],
                         [1, "0.2.0", "server", 5])
        self.assertEqual(result["settings"]["sample.interval"], 524288)
        self.assertLessEqual({"objects_allocated", "bytes_allocated", "live_objects", "live_bytes"},
                             set(result["truth"]))
        self.assertEqual({name: each["verdict"] for name, each in by_name(result).items()},
                         {"none": "unchecked", "header-tag": "exact", "side-table": "exact",
                          "sampled": "estimate"})
        for strategy in result["strategies"]:
            self.assertLessEqual(
                {"live_objects", "live_bytes", "heap_overhead_bytes", "runtime_bytes",
                 "profiler_bytes", "profiler_peak_bytes", "identity_bytes", "collections",
                 "callbacks", "work", "event_digest"}, set(strategy))
            self.assertNotIn("time", strategy)
            self.assertEqual(strategy["work"], strategy["callbacks"] + strategy["queries"]
                             + strategy["runtime_visits"] + strategy["entries_touched"])

    def test_text_fits_100_columns_and_ends_with_the_winners(self):
        strategies = by_name(self.json("compare", *SMALL, *THREE))
        exact = ["header-tag", "side-table"]
        least_memory = min(exact, key=lambda name: strategies[name]["memory_peak_bytes"])
        text = self.heaplab("compare", *SMALL, *THREE, "--time", *settings(time_runs=1)).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.assertRegex(" ".join(text.split()),
                         rf"Least memory: {least_memory} \(.*\) among those that report every "
                         r"death\. Least CPU: header-tag and side-table tie among those.*\.$")

    def test_csv_has_the_same_figures_as_json(self):
        rows = list(csv.DictReader(
            self.heaplab("compare", *SMALL, *THREE, "--format=csv").stdout.splitlines()))
        strategies = self.json("compare", *SMALL, *THREE)["strategies"]
        self.assertEqual(len(rows), 4)
        for row, strategy in zip(rows, strategies):
            answers = strategy.pop("answers")
            del strategy["unranked"]  # a part of the conclusion, which CSV does not have
            for key, value in (strategy | answers).items():
                text = value if isinstance(value, str) else json.dumps(value)
                self.assertEqual(row[key], "" if value is None else text)

    def test_time_adds_a_median_and_leaves_the_counts_alone(self):
        timed = self.json("compare", "leak", *SMALL, *THREE, "--time", *settings(time_runs=3))
        for strategy in timed["strategies"]:
            time = strategy.pop("time")
            strategy["unranked"].pop("cpu", None)
            self.assertEqual(time["runs"], 3)
            self.assertTrue(time["min_ns"] <= time["cpu_ns"] <= time["max_ns"])
        self.assertEqual(timed["strategies"],
                         self.json("compare", "leak", *SMALL, *THREE)["strategies"])

    def test_progress_shows_on_a_terminal_only(self):
        self.assertEqual(self.heaplab("compare", *SMALL, *THREE).stderr, "")
        ours, theirs = pty.openpty()
        endless = subprocess.Popen([HEAPLAB, "run", "server", *settings(server_requests="1t")],
                                   stderr=theirs)
        os.close(theirs)
        shown = b""
        try:
            while b"objects" not in shown:
                shown += os.read(ours, 100)
        finally:
            endless.kill()
            endless.wait()
            os.close(ours)
        self.assertRegex(shown.decode(), r"server: [\d.]+ [kM] objects")


class Usage(Case):
    def test_a_mistake_lists_what_would_do(self):
        for arguments, hint in [
            (["compare", "--strategy", "side_table"], "side-table, side-sorted"),
            (["compare", "--set", "gc.gen=1"], "gc.gen0, gc.gen1"),
            (["compare", "--set", "gc.compact=yes"], "auto, always, never"),
            (["compare", "--format", "xml"], "text, json, csv"),
            (["compare", "sever"], "server, leak"),
            (["compare", "missing.csv"], "missing.csv: No such file"),
            (["compare", "--seed", "-1"], "whole number"),
            (["compare", "--seed"], "needs a value"),
            (["compare", "leak", "server"], "one source"),
            (["compare", "--fast"], "no option '--fast'"),
            (["run"], "needs a source"),
            (["why", "leak", "--strategy", "sampled"], "no option '--strategy'"),
            (["compar"], "compare, "),
            ([], "Usage"),
        ]:
            with self.subTest(arguments):
                done = self.heaplab(*arguments, status=2)
                self.assertIn(hint, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_help_version_and_list(self):
        self.assertEqual(self.heaplab("--version").stdout, "heaplab 0.2.0\n")
        for arguments, part in [(["--help"], "compare [SOURCE]"), (["run", "-h"], "--seed N"),
                                (["list"], "random-graph")]:
            text = self.heaplab(*arguments).stdout
            self.assertIn(part, text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_every_listed_default_can_be_set(self):
        defaults = {each["name"]: each["default"] for each in self.json("list")["settings"]}
        assignments = [f"--set={key}={value}" for key, value in defaults.items()]
        of_agents = [each for each in assignments if each.startswith("--set=record.")]
        self.assertIn("--set=record.graph=0", of_agents)
        self.heaplab("record", "-o", self.folder / "a.hlt", *of_agents, "--", "true")
        result = self.json("run", self.write("empty.trace", ""),
                           *(each for each in assignments if each not in of_agents))
        self.assertEqual(result["settings"], {key: value for key, value in defaults.items()
                                              if not key.startswith("record.")})


class Output(Case):
    def test_a_result_replaces_the_old_one_only_when_it_is_whole(self):
        path = self.write("résultat 1.json", "good")
        command = ["compare", *SMALL, *THREE, "--format", "json", "-o", path]

        def small_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        done = self.heaplab(*command, status=2, preexec_fn=small_disk)
        self.assertIn("cannot write", done.stderr)
        self.assertEqual(path.read_text(), "good")
        self.assertEqual(self.heaplab(*command).stdout, "")
        self.assertEqual(json.loads(path.read_text())["source"], "server")
        self.assertEqual(list(self.folder.iterdir()), [path])

    def test_the_source_is_never_replaced(self):
        path = self.write("a.csv", "type,size,dies_at\nA,24,\n")
        self.heaplab("compare", path, "-o", self.folder / "./a.csv", status=2)
        self.assertEqual(path.read_text(), "type,size,dies_at\nA,24,\n")

    def test_a_missing_folder_is_found_before_the_run(self):
        done = self.heaplab("compare", *settings(server_requests="1t"), "-o",
                            self.folder / "no/result.txt", status=2)
        self.assertIn("No such file", done.stderr)

    def test_a_source_s_name_stays_text(self):
        self.write("=1+1.trace", "")
        text = self.heaplab("compare", "=1+1.trace", "--format", "csv", cwd=self.folder).stdout
        self.assertEqual(next(csv.DictReader(text.splitlines()))["source"], "'=1+1.trace")
        path = self.write("\x1b[2J.trace", "")
        self.assertNotIn("\x1b", self.heaplab("compare", path).stdout)


main()
