"""`explain` on recordings. A toy run's own explanation is the truth about its recording. A real
runtime's is held to `gcstats`, to its own heap graph, and to what the strategies track."""
from harness import BUILD, ROOT, Case, by_name, main, settings

STORED = ROOT / "tests/trace"
TINY = ["random-graph", *settings(random_steps=900, gc_gen0="4k", gc_gen1="4k", gc_context=256)]


def picked(rows, *keys):
    return [[row[key] for key in keys] for row in rows]


def links(result):
    """Those that survivors hold."""
    return {(each["id"], link["to"]) for each in result["objects"] if each["after"]
            for link in each["references"]}


def gaps(result):
    return " ".join(result["cannot_tell"])


class OfTheToy(Case):
    def test_a_recording_tells_what_the_run_itself_does(self):
        path = self.folder / "run.hlt"
        self.heaplab("record", *TINY, "--graph", "-o", path)
        total, fates = self.json("explain", path)["collections_total"], set()
        for number in 1, 2, total // 2, total - 1:
            with self.subTest(number):
                options = ["--gc", number, "--strategy=side-table"]
                run = self.json("explain", *TINY, *options)
                file = self.json("explain", path, *options)
                self.assertLessEqual(run.keys() - {"background"}, file.keys())
                self.assert_alike(run, file)
                fates |= {each["fate"] for each in file["objects"]}
        self.assertLessEqual({"moved", "died", "older"}, fates)

    def assert_alike(self, run, file):
        keys = "index", "generation", "reason", "moved_bytes", "objects_before", "objects_after"
        self.assertEqual(picked([file["collection"]], *keys), picked([run["collection"]], *keys))
        self.assertTrue(file["complete"])
        for each in run["objects"]:
            each["fate"] = each["fate"].replace("pinned", "stayed")
        keys = "id", "type", "size", "fate", "before", "after"
        self.assertEqual(sorted(picked(file["objects"], *keys)),
                         picked([each for each in run["objects"] if each["before"]], *keys))
        keys = "name", "collected", "objects_before", "survived_objects", "objects_after"
        self.assertEqual(picked(file["generations"][:3], *keys),
                         picked(run["generations"][:3], *keys))
        self.assertCountEqual(file["types"], run["types"])
        for moment in "before", "after":
            self.assertEqual(file["strategies"][0][moment], run["strategies"][0][moment])
        if file["graph"]:
            self.assertLessEqual(links(run), links(file))

    def test_an_embedded_program_has_its_roots(self):
        path = self.folder / "shop.hlt"
        self.heaplab(path, program=BUILD / "examples/record")
        result = self.json("explain", path, "--gc=2")
        self.assertEqual(result["graph"], {"objects": 400, "references": 399})
        self.assertEqual(result["root_counts"], {"static or strong handle": 1, "static": 1})
        self.assertIn("Of 2,200 objects in the collected generations, 400 survive.",
                      self.heaplab("explain", path, "--gc=2").stdout)


class OfRealRuntimes(Case):
    def test_every_stored_recording_agrees_with_gcstats(self):
        for path in sorted(STORED.glob("version*/*.hlt")):
            listed = self.json("gcstats", path)["collections"]
            for expected in listed[:1] + listed[1:][-1:]:
                with self.subTest(path.name, collection=expected["index"]):
                    got = self.json("explain", path, "--gc", expected["index"])["collection"]
                    keys = "generation", "reason", "pause_ns"
                    self.assertEqual(picked([got], *keys, "bytes_after"),
                                     picked([expected], *keys, "after_bytes"))
            if listed:
                self.assertRegex(self.heaplab("explain", path).stdout,
                                 f"(?s)collection {listed[0]['index']} of .*cannot tell")

    def test_a_background_collection_is_told_from_the_young_ones_inside_it(self):
        path = STORED / "version2/clr-background.hlt"
        listed = self.json("gcstats", path)["collections"]
        first = next(each["index"] for each in listed if each["kind"] == "background")
        for number in first, first + 1:
            result = self.json("explain", path, "--gc", number)
            collection, table = result["collection"], by_name(result)["side-table"]
            self.assertEqual(collection["background"], number == first)
            self.assertEqual(result["generations"][2]["collected"], number == first)
            self.assertEqual((table["before"]["tracked"], table["after"]["tracked"]),
                             (collection["objects_before"], collection["objects_after"]))
            if number == first:
                self.assertLess(collection["objects_after"], collection["objects_before"])

    def test_dotnet_s_graph_has_the_objects_that_its_ranges_leave(self):
        path = STORED / "version1/clr-graph.hlt"
        result = self.json("explain", path, "--gc", self.json("live", path)["as_of"]["collection"])
        self.assertEqual(result["graph"]["objects"], result["collection"]["objects_after"])
        self.assertEqual(sum(result["root_counts"].values()), result["roots_total"])
        self.assertEqual([step["title"] for step in result["steps"]],
                         ["Why", "Roots", "Survivors", "Ranges", "Outcome"])

    def test_samples_are_not_passed_off_as_the_heap(self):
        result = self.json("explain", STORED / "version1/clr-sampled.hlt", "--gc=2")
        for key in "objects_before", "moved_bytes", "compacts":
            self.assertIsNone(result["collection"][key])
        self.assertEqual({each["objects"] for each in result["regions"]["before"]}, {None})
        self.assertEqual(result["collection"]["samples_before"], len(result["objects"]))
        self.assertRegex(gaps(result), "not a sample.*lacks events that they need: side-table")

    def test_a_jvm_has_deaths_but_no_addresses(self):
        path = STORED / "version1/jvm.hlt"
        live = self.json("live", path)
        result = self.json("explain", path, "--gc", live["as_of"]["collection"])
        self.assertEqual(result["collection"]["objects_after"], live["live_objects"])
        self.assertEqual((result["regions"]["before"], result["generations"]), ([], []))
        self.assertIn("JVMTI shows none", gaps(result))
        self.assertIn("until they are old",
                      gaps(self.json("explain", STORED / "version2/jvm-stalls.hlt", "--gc=3")))

    def test_what_it_lacks_is_refused(self):
        path = STORED / "version1/jvm.hlt"
        for option, words in [("--gc=99", "jvm.hlt: there is no collection 99: it holds 3"),
                              ("--strategy=side-table", "jvm.hlt: side-table cannot run on it"),
                              ("--lines=1", "is not a scenario")]:
            self.assertIn(words, self.heaplab("explain", path, option, status=2).stderr)

    def test_a_file_that_is_cut_short_gives_a_warning(self):
        whole = (STORED / "version2/clr-background.hlt").read_bytes()
        result = self.json("explain", self.write("cut.hlt", whole[:-9]))
        self.assertRegex(result["warnings"][0], "the recording is used up to that point")


main()
