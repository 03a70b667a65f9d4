"""`calls` as a user runs it. test_pauses.c holds the log to what really ran."""
import collections
import csv
import io
import json

import harness
from harness import SMALL, Case, settings

STORED = harness.ROOT / "tests/trace/version1"
ONE_PHOTO = ["induced", *settings(induced_photos=1)]
SERVER = ["server", *SMALL, *settings(server_requests=300)]


class Views(Case):
    def test_the_log_is_indented_and_filtered(self):
        self.assertEqual(self.heaplab("calls", *ONE_PHOTO, "--filter",
                                      "Imaging.*,Gallery.Viewer.Show").stdout.splitlines()[1:], [
            "",
            "thread 1",
            "  jit Gallery.Viewer.Show",
            "  enter Gallery.Viewer.Show",
            "    jit Imaging.Bitmap.Decode",
            "    enter Imaging.Bitmap.Decode",
            "      load Imaging.Bitmap",
            "    leave Imaging.Bitmap.Decode",
            "    jit Imaging.Bitmap.Dispose",
            "    enter Imaging.Bitmap.Dispose",
            "    leave Imaging.Bitmap.Dispose",
            "  leave Gallery.Viewer.Show"])

    def test_a_namespace_is_a_whole_word(self):
        self.assertIn("There are none",
                      self.heaplab("calls", *ONE_PHOTO, "--filter", "Imag").stdout)

    def test_the_counts_are_the_logs(self):
        steps = self.json("calls", *SERVER)["events"]
        result = self.json("calls", *SERVER, "--view", "counts")
        for event, key in [("enter", "calls"), ("unwound", "unwound"), ("jit", "compilations"),
                           ("load", "loads"), ("throw", "throws")]:
            chosen = [step for step in steps if step["event"] == event]
            self.assertTrue(chosen, event)
            for rows, by in (result["counts"], "name"), (result["threads"], "thread"):
                self.assertEqual({row[by]: row[key] for row in rows if row[key]},
                                 collections.Counter(step[by] for step in chosen))

    def test_the_trace_nests_and_moves_forward_on_every_thread(self):
        events = json.loads(self.heaplab("calls", *SERVER, "--view", "trace").stdout)["traceEvents"]
        stacks, clocks = collections.defaultdict(list), collections.Counter()
        for event in events:
            if event["ph"] == "B":
                stacks[event["tid"]].append(event["name"])
            elif event["ph"] == "E":
                self.assertEqual(stacks[event["tid"]].pop(), event["name"])
            if event["ph"] != "M":
                self.assertGreaterEqual(event["ts"], clocks[event["tid"]])
                clocks[event["tid"]] = event["ts"] + event.get("dur", 0)
        self.assertGreater(len(stacks), 1)
        self.assertFalse(any(stacks.values()))
        self.assertEqual({event["ph"] for event in events}, set("MBEXi"))

    def test_counts_have_no_table_without_rows(self):
        source = self.write("no-calls.csv", "type,size,dies_at\nA,16,\n")
        text = self.heaplab("calls", source, "--view", "counts").stdout
        self.assertRegex(text, r"loaded +thrown +class\n +1 +0 +A\n")
        self.assertNotIn("method", text)

    def test_csv_has_the_rows_of_json(self):
        for view, key in ("log", "events"), ("counts", "counts"):
            rows = self.json("calls", *ONE_PHOTO, "--view", view)[key]
            text = self.heaplab("calls", *ONE_PHOTO, "--view", view, "--format", "csv").stdout
            self.assertEqual(list(csv.DictReader(io.StringIO(text))),
                             [{name: "" if value is None else str(value)
                               for name, value in row.items()} for row in rows])

    def test_bad_options_are_refused(self):
        for options, message in [(["--view", "tree"], "--view takes log, counts or trace"),
                                 (["--view", "trace", "--format", "csv"], "is JSON"),
                                 (["--filter", ""], "not a list of namespaces"),
                                 (["--filter", "A,,B"], "not a list of namespaces"),
                                 (["--filter", "Sho*"], "not a list of namespaces"),
                                 (["--filter", "A" * 1001], "more than 1000 bytes"),
                                 (["--filter", "A", "--filter", "B"], "separated by commas")]:
            self.assertIn(message, self.heaplab("calls", *ONE_PHOTO, *options, status=2).stderr)


class Recordings(Case):
    def test_a_recording_gives_what_its_source_does(self):
        path = self.folder / "toy.hlt"
        for strategy, namespaces in ("side-table", "*"), ("sampled", "System"):
            self.heaplab("record", "-o", path, *SERVER, "--strategy", strategy,
                         "--calls", namespaces)
            self.assertEqual(self.json("calls", path)["events"],
                             self.json("calls", *SERVER, "--filter", namespaces)["events"])
            self.heaplab("compare", path, "--strategy", strategy)

    def test_the_error_names_the_option(self):
        for name in "clr", "toy", "jvm":
            self.assertIn("--calls NAMESPACE",
                          self.heaplab("calls", STORED / f"{name}.hlt", status=2).stderr)

    def test_the_stored_dotnet_exceptions(self):
        steps = self.json("calls", STORED / "clr-calls.hlt")["events"]
        ends = collections.Counter(step["event"] for step in steps
                                   if step["name"] == "Shop.Errors.Fail")
        self.assertEqual(ends, {"jit": 1, "enter": 20, "unwound": 20})
        self.assertEqual(sum(step["event"] == "enter" and step["depth"] == 0 for step in steps), 13)


if __name__ == "__main__":
    harness.main()
