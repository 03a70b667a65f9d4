"""The strategies that keep an id in each object's header, through the program's verbs."""
from harness import ROOT, SMALL, Case, by_name, main, settings

DOTNET = ROOT / "tests/trace/version1/clr.hlt"
BACKGROUND = ROOT / "tests/trace/version2/clr-background.hlt"


class HeaderCase(Case):
    def compare(self, source, strategies, *options):
        small = SMALL if isinstance(source, str) else []
        return by_name(self.json("compare", source, "--strategy", strategies, *small, *options))

    def record(self, *options):
        path = self.folder / "toy.hlt"
        self.heaplab("record", "-o", path, "server", *SMALL, *options)
        return path


class HeaderId(HeaderCase):
    def test_it_pays_for_allocations_and_for_nothing_else(self):
        result = self.json("compare", "server", *SMALL, "--strategy", "header-id")
        [row], allocated = result["strategies"], result["truth"]["objects_allocated"]
        self.assertEqual((row["verdict"], row["live_bytes"]),
                         ("exact", result["truth"]["live_bytes"]))
        self.assertEqual((row["callbacks"], row["runtime_visits"], row["entries_touched"]),
                         (allocated, 0, 0))
        self.assertEqual(row["profiler_peak_bytes"], 8)

    def test_it_can_follow_a_share(self):
        rows = self.compare("leak", "header-id,none", *settings(track_fraction=0.5))
        row = rows["header-id"]
        self.assertEqual(row["verdict"], "estimate")
        self.assertAlmostEqual(row["live_objects"] / row["own_run_live_objects"], 1, delta=0.1)

    def test_it_is_exact_on_recordings(self):
        for path in self.record(), DOTNET, BACKGROUND:
            self.assertEqual(self.compare(path, "header-id")["header-id"]["verdict"], "exact")

    def test_live_and_diff_answer_as_if_it_heard_of_deaths(self):
        questions = [(["live", "--by", "site"], "stacks"), (["live", "--by", "age"], "ages"),
                     (["live", "--at", 3], "types"), (["diff"], "groups"),
                     (["diff", "--from", 2, "--to", 5], "groups")]
        for source in ["server", *SMALL], [self.record(*settings(record_stacks=1))]:
            for (verb, *options), key in questions:
                with self.subTest(source=source[0], verb=verb, options=options):
                    ours, theirs = (self.json(verb, *source, *options, "--strategy", name)[key]
                                    for name in ["header-id", "header-tag"])
                    self.assertGreater(len(ours), 1)
                    self.assertEqual(ours, theirs)

    def test_explain_does_not_say_that_it_walked(self):
        result = self.json("explain", "server", *SMALL, "--strategy", "header-id")
        self.assertIn("heard of no deaths", by_name(result)["header-id"]["text"])


main()
