"""Recordings as a source, and the verbs live and export. It needs no runtime."""
import csv
import subprocess

import harness
from harness import by_name, settings

VERSION1 = harness.ROOT / "tests/trace/version1"
SERVER = ["server", *settings(server_requests=2000, server_cache=500, gc_gen0="256k")]
LIFETIMES = ('type,size,dies_at\nKept,24,\n"Pair<A, B>",32,\nGone,40,4\nGone,100000,4\n'
             "Kept,56,\n=cmd(),16,\n")


def counts(result):
    return {row["type"]: (row["objects"], row["bytes"]) for row in result["types"]}


class RecordingCase(harness.Case):
    def record(self, *arguments, name="toy.hlt"):
        path = self.folder / name
        self.heaplab("record", "-o", path, *arguments)
        return path

    def refusal(self, *arguments):
        done = self.heaplab(*arguments, status=2)
        self.assertEqual(done.stdout, "")
        return done.stderr


class Compare(RecordingCase):
    def test_a_toy_recording_gives_the_live_runs_figures(self):
        for strategy, *options in [["side-table"], ["header-tag"],
                                   ["sampled", *settings(sample_interval="8k")],
                                   ["sampled", *settings(profiler_surface="clr",
                                                         sample_interval="8k")]]:
            with self.subTest(strategy=strategy, options=options):
                options = [*SERVER, "--seed", 5, "--strategy", strategy, *options]
                live = self.json("compare", *options)["strategies"][0]
                again = self.json("compare", self.record(*options), "--strategy", strategy)
                self.assertIn(live["verdict"], ["exact", "estimate"])
                for key in live.keys() - {"checks", "event_digest", "own_run_live_objects",
                                          "own_run_live_bytes"}:
                    self.assertEqual(again["strategies"][0][key], live[key], key)

    def test_its_truth_is_the_referees_and_is_labelled(self):
        path = self.record(*SERVER)
        result = self.json("compare", path)
        truth = self.json("compare", *SERVER)["truth"]
        self.assertAlmostEqual(result["truth"].pop("survival"), truth.pop("survival"), delta=0.01)
        self.assertAlmostEqual(result["truth"].pop("objects_per_range") /
                               truth.pop("objects_per_range"), 1, delta=0.1)
        self.assertEqual(result["truth"], {**truth, "derived": True, "derived_from": "ranges"})
        self.assertEqual([by_name(result)[name]["verdict"]
                          for name in ["header-tag", "side-table", "sampled"]],
                         ["exact", "exact", "estimate"])
        self.assertIn("Truth derived from the ranges", self.heaplab("compare", path).stdout)
        self.assertEqual(self.json("run", path)["live_objects"], result["truth"]["live_objects"])

    def test_the_same_run_gives_the_same_file(self):
        first, second = (self.record(*SERVER, name=name) for name in ["a.hlt", "b.hlt"])
        self.assertEqual(first.read_bytes(), second.read_bytes())

    def test_what_needs_more_than_samples_is_not_applicable(self):
        result = self.json("compare", VERSION1 / "clr-sampled.hlt")
        self.assertIsNone(result["truth"]["live_bytes"])
        self.assertEqual(by_name(result)["side-table"]["verdict"], "n/a")
        self.assertIn("does not hold every allocation", by_name(result)["side-table"]["note"])
        denser = self.json("compare", VERSION1 / "clr-sampled.hlt", *settings(sample_interval=64))
        self.assertIn("taken every 102400 bytes", by_name(denser)["sampled"]["note"])

    def test_it_can_be_timed(self):
        for strategies in ["side-table,sampled", "side-table", "header-tag"]:
            result = self.json("compare", VERSION1 / "clr.hlt", "--time", "--strategy", strategies)
            self.assertTrue(all(each["time"]["cpu_ns"] > 0 for each in result["strategies"]))

    def test_a_setting_of_the_toy_gets_a_warning(self):
        done = self.heaplab("compare", VERSION1 / "toy.hlt", *settings(gc_gen0="1m"))
        self.assertIn("gc.gen0 cannot change a recording", done.stderr)


class Files(RecordingCase):
    def test_files_of_version_1_still_open(self):
        for name, runtime, objects, kept, count in [
            ("toy.hlt", "toy", 5069, "App.Visit", 500),
            ("clr.hlt", "clr", 12094, "Shop.Order", 1000),
            ("clr-sampled.hlt", "clr", None, "Shop.Order", 96015),
            ("jvm.hlt", "jvm", 4818, "shop.Order", 7),
        ]:
            with self.subTest(name):
                result = self.json("compare", VERSION1 / name)
                self.assertEqual(result["warnings"], [])
                self.assertEqual(result["recording"]["runtime"], runtime)
                self.assertEqual(result["truth"]["objects_allocated"], objects)
                census = counts(self.json("live", VERSION1 / name))
                replayed = counts(self.json("live", VERSION1 / name, "--seed", 1))
                self.assertEqual(census[kept][0], count)
                self.assertEqual(replayed, census)

    def test_no_verb_shows_the_arguments_that_version_1_kept(self):
        # The file holds "dotnet Scenes.dll keep 1000".
        path = VERSION1 / "clr.hlt"
        self.assertEqual(self.json("run", path)["recording"]["program"], "dotnet Scenes.dll")
        for verb, *options in [["run"], ["gcstats"], ["live"], ["compare", "--strategy", "none"]]:
            for form in ["text", "json", "csv"]:
                with self.subTest(verb, form=form):
                    done = self.heaplab(verb, path, *options, "--format", form)
                    self.assertNotIn("keep 1000", " ".join((done.stdout + done.stderr).split()))

    def test_a_cut_or_damaged_file_opens_with_a_warning(self):
        whole = (VERSION1 / "jvm.hlt").read_bytes()
        middle = len(whole) - 200
        for content, warning in [(whole[:middle], "cut short"),
                                 (whole[:middle] + b"!" + whole[middle + 1:], "is damaged")]:
            done = self.heaplab("live", self.write("part.hlt", content), "--format", "json")
            self.assertIn(warning, done.stderr)
            self.assertIn(warning, done.stdout)
            self.assertIn('"objects": 1000', done.stdout)

    def test_what_is_no_recording_is_refused(self):
        whole = (VERSION1 / "toy.hlt").read_bytes()
        for content, message in [(b"", "too short"), (LIFETIMES, "not a heaplab recording"),
                                 (whole[:8] + b"\x03" + whole[9:], "format version 3"),
                                 (whole[:30], "its header cannot be read")]:
            for verb in ["compare", "run", "live", "export"]:
                self.assertRegex(self.refusal(verb, self.write("bad.hlt", content)),
                                 f"bad.hlt: .*{message}")

    def test_a_failed_run_leaves_the_old_recording(self):
        old = self.write("old.hlt", "precious")
        self.refusal("record", "-o", old, self.write("bad.csv", "type,size,dies_at\nA,x,\n"))
        self.assertIn("a recording already",
                      self.refusal("record", "-o", old, VERSION1 / "toy.hlt"))
        self.assertIn("leave out vm.attach",
                      self.refusal("record", "-o", old, "leak", "--set", "vm.attach=5"))
        self.assertEqual(old.read_text(), "precious")


class Live(RecordingCase):
    def test_it_lists_types_by_bytes_for_a_source_and_its_recording(self):
        source = self.write("few.csv", LIFETIMES)
        expected = [("Kept", (2, 80)), ("Pair<A, B>", (1, 32)), ("=cmd()", (1, 16))]
        for path in source, self.record(source):
            for options in [[], ["--strategy", "header-tag"],
                            ["--strategy", "sampled", *settings(sample_interval=0)]]:
                self.assertEqual(list(counts(self.json("live", path, *options)).items()), expected)
        self.assertEqual(self.heaplab("live", source, "--format", "csv").stdout,
                         'type,objects,bytes\nKept,2,80\n"Pair<A, B>",1,32\n\'=cmd(),1,16\n')
        self.assertRegex(self.heaplab("live", source).stdout, r"\n +2 +80 B +62.5% +Kept\n")

    def test_an_estimate_says_so(self):
        result = self.json("live", VERSION1 / "clr-sampled.hlt")
        self.assertTrue(result["estimate"])
        self.assertLess(result["live_bytes_low"], result["live_bytes"])
        self.assertIn("95% interval", self.heaplab("live", VERSION1 / "clr-sampled.hlt").stdout)

    def test_the_narrow_interval_that_version_1_stored_for_a_share_is_not_shown(self):
        result = self.json("live", VERSION1 / "toy-share.hlt")
        self.assertEqual((result["estimate"], result["live_bytes_high"]), (True, None))
        self.assertNotIn("interval", self.heaplab("live", VERSION1 / "toy-share.hlt").stdout)

    def test_it_says_why_it_cannot_answer(self):
        whole = (VERSION1 / "clr.hlt").read_bytes()
        for arguments, message in [
            ([self.write("early.hlt", whole[:400])], "no full collection.*--snapshot-every"),
            ([VERSION1 / "jvm.hlt", "--strategy", "side-table"], "needs object addresses"),
            ([self.record(*SERVER, "--strategy", "none")], "record with another --strategy"),
            (["server", "--strategy", "none"], "tracks no objects"),
            (["server", "--strategy", "sampled,side-table"], "one strategy"),
        ]:
            self.assertRegex(self.refusal("live", *arguments), message)


class Export(RecordingCase):
    def test_a_lifetimes_file_comes_back_as_it_was(self):
        rows = "".join(f"T{i % 7},{1000 + i},{(i // 100 + 1) * 100 if i % 3 else ''}\n"
                       for i in range(1000))
        source = self.write("in.csv", "type,size,dies_at\n" + rows)
        self.assertEqual(self.heaplab("export", source, *settings(gc_gen0="64k")).stdout,
                         source.read_text())

    def test_the_toy_reaches_the_same_end_as_the_source(self):
        for source in [SERVER, [VERSION1 / "clr.hlt"], [VERSION1 / "toy.hlt"]]:
            for name in ["out.csv", "out.csv.zst"]:
                self.heaplab("export", *source, "-o", self.folder / name)
                self.assertEqual(counts(self.json("live", self.folder / name)),
                                 counts(self.json("live", *source)))
        unpacked = subprocess.run(["zstd", "-dc", self.folder / "out.csv.zst"], check=True,
                                  capture_output=True)
        self.assertEqual(unpacked.stdout, (self.folder / "out.csv").read_bytes())

    def test_java_deaths_are_dated_to_their_pause(self):
        rows = list(csv.DictReader(self.heaplab("export", VERSION1 / "jvm.hlt").stdout.split("\n")))
        deaths = [row["dies_at"] for row in rows if row["type"] == "shop.Order"]
        self.assertEqual(len(rows), 4818)
        self.assertEqual(deaths[1000:], [""] * 7)
        self.assertEqual(len(set(deaths[:1000])), 1)
        self.assertGreater(int(deaths[0]), 4028)

    def test_a_sampled_recording_is_refused_with_the_option_to_use(self):
        out = self.folder / "out.csv"
        self.assertIn("record with --strategy side-table",
                      self.refusal("export", VERSION1 / "clr-sampled.hlt", "-o", out))
        self.assertIn("raise export.objects",
                      self.refusal("export", VERSION1 / "clr.hlt", *settings(export_objects=9)))
        self.assertIn("writes .csv", self.refusal("export", "server", "-o", self.folder / "a.hlt"))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_full_disk_is_an_error(self):
        self.assertIn("cannot write", self.refusal("export", *SERVER, "-o", "/dev/full"))


harness.main()
