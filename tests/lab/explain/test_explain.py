"""An explanation's parts come from different places, so they are held to each other."""
import json
import unittest

import harness
from harness import ROOT, SMALL, Case, by_name, settings

LESSONS = ROOT / "docs/lessons"
TINY = settings(random_steps=900, random_roots=20, gc_gen0="8k", gc_gen1="8k", gc_context=256,
                sample_interval=300, sample_queue=8)


class ExplainCase(Case):
    def setUp(self):
        super().setUp()
        self.objects = {}

    def explain(self, *arguments, **options):
        result = self.json("explain", *arguments, **options)
        self.objects = {each["label"]: each for each in result["objects"]}
        return result


class Workloads(ExplainCase):
    def test_it_says_when_a_tag_may_have_moved_the_collections(self):
        text = self.heaplab("explain", "server", *SMALL, "--strategy", "header-tag").stdout
        self.assertIn("earlier than in `gcstats`", " ".join(text.split()))

    def check_plan(self, result):
        plug_of = {member: plug for plug in result["plugs"] for member in plug["objects"]}
        for each in result["objects"]:
            plug = plug_of.get(each["id"])
            self.assertEqual(plug is not None, each["fate"] in ("moved", "stayed", "pinned"), each)
            if plug:
                self.assertEqual(each["after"]["address"] - each["before"]["address"],
                                 plug["to"] - plug["from"])
                self.assertEqual(each["reached"] is not None, result["complete"], each)
        delivered = sum(each["length"] for callback in result["callbacks"]
                        for each in callback["ranges"])
        self.assertEqual(delivered, sum(plug["length"] for plug in result["plugs"]))
        self.assertEqual(delivered, sum(each["survived_bytes"] for each in result["generations"]))
        self.assertEqual(result["collection"]["objects_after"],
                         sum(each["objects_after"] for each in result["generations"]))

    def check_lives(self, result):
        number = result["collection"]["index"]
        for each in result["objects"]:
            self.assertEqual(each["fate"] == "died", each["died_in"] == number, each)
            for when, upto in [("before", number - 1), ("after", number)]:
                places = [place for place in each["life"] if place["collection"] <= upto]
                if each[when]:
                    self.assertEqual(places[-1]["address"], each[when]["address"])

    def check_beliefs(self, result):
        for name in ["header-tag", "side-table"]:
            strategy = by_name(result)[name]
            ids = [{entry["object"]: entry["id"] for entry in strategy[when]["entries"]}
                   for when in ["before", "after"]]
            self.assertLessEqual(ids[1].items(), ids[0].items())
            self.assertEqual(set(ids[1]),
                             {each["id"] for each in result["objects"] if each["after"]})

    def test_the_parts_agree_on_random_programs(self):
        fates = set()
        presets = ["none", "none", "dotnet-segments", "dotnet-server", "hotspot"]
        for seed, preset in enumerate(presets):
            for number in [1, 2, 4]:
                with self.subTest(seed=seed, preset=preset, number=number):
                    result = self.explain("random-graph", "--gc", number, "--seed", seed, *TINY,
                                          "--strategy", "header-tag,side-table,sampled,old-object",
                                          *settings(vm_preset=preset))
                    self.assertTrue(result["complete"])
                    self.check_plan(result)
                    self.check_lives(result)
                    self.check_beliefs(result)
                    fates |= {each["fate"] for each in result["objects"]}
        self.assertLessEqual({"moved", "stayed", "died", "older", "gone", "unborn"}, fates)

    @unittest.skipUnless(harness.HAS_LUA, "needs Lua")
    def test_a_tag_is_shown_only_where_it_cannot_move_a_collection(self):
        story = 'settings "gc.gen0=4k"; local Node = class "Node"; for _ = 1, %d do Node() end'
        for nodes, has_tag in [(5, True), (2000, False)]:
            path = self.write("story.lua", story % nodes)
            result = self.explain(path)
            self.assertEqual("header-tag" in by_name(result), has_tag)
            self.assertEqual(len(result["collections"]),
                             len(self.json("gcstats", path)["collections"]))

    def test_hard_schedules_and_other_strategies(self):
        for setting in ["gc.addresses=vast", "vm.attach=5", "vm.unload=1", "vm.background=1",
                        "vm.interrupt=0.3", "vm.frozen=0.2", "vm.pinned=0.2", "ranges.parallel=1"]:
            options = ["random-graph", "--gc", 3, "--set", setting, *TINY,
                       "--strategy", "side-hash,snapshot,weak-handle,jvmti-tag,priority",
                       *settings(ranges_threads=3, ranges_batch=2)]
            with self.subTest(setting):
                self.check_lives(self.explain(*options))
                self.assertIn("\npriority, on JVMTI\n", self.heaplab("explain", *options).stdout)

    def test_a_large_heap_is_summarised(self):
        options = ["server", "--gc", 3, *SMALL, *settings(sample_interval="8k")]
        result = self.explain(*options)
        self.assertFalse(result["complete"])
        self.assertLess(len(result["objects"]), result["collection"]["objects_before"])
        self.check_plan(result)
        self.check_lives(result)
        self.assertIn("budget of 128 KiB", result["collection"]["why"])
        text = self.heaplab("explain", *options).stdout
        self.assertIn(f"{result['plugs_total']:,} plugs", text)
        self.assertLess(len(text.splitlines()), 160)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_by_default_the_collections_are_those_of_a_plain_run(self):
        result = self.explain("server", *SMALL)
        plain = self.json("gcstats", "server", *SMALL)["collections"]
        self.assertEqual([(each["generation"], each["reason"]) for each in result["collections"]],
                         [(each["generation"], each["reason"]) for each in plain])

    def test_what_cannot_be_explained_is_refused(self):
        for arguments, words in [(["random-graph", "--gc", 999, *TINY], "no collection 999"),
                                 (["server", "--gc", 0], "at least 1"),
                                 (["server", "--format", "csv"], "not a table")]:
            self.assertIn(words, self.heaplab("explain", *arguments, status=2).stderr)


@unittest.skipUnless(harness.HAS_LUA, "this build has no Lua")
class Scenarios(ExplainCase):
    def test_a_profiler_that_loses_a_survivor_is_called_wrong(self):
        faulty = harness.BUILD / "examples/gallery/survivors-ignored.so"
        for fixed, wrong in (0, ["survivors-ignored"]), (1, []):
            result = self.explain(LESSONS / "0c-sweeping.lua", "--plugin", faulty,
                                  *settings(gallery_fixed=fixed))
            self.assertEqual([each["name"] for each in result["strategies"]
                              if each["text"].startswith("It is wrong: ")], wrong)

    def test_an_object_is_followed_through_its_life(self):
        result = self.explain(LESSONS / "1-promotion.lua", "--gc", 2)
        self.assertEqual({name: each["fate"] for name, each in self.objects.items()},
                         {"litter": "gone", "old": "older", "child": "older", "young": "died"})
        old = self.objects["old"]
        self.assertEqual([(place["collection"], place["generation"]) for place in old["life"]],
                         [(0, "gen0"), (1, "gen1")])
        self.assertEqual((old["born_after"], old["died_in"]), (0, 3))
        self.assertEqual(result["collections_total"], 5)
        last = self.explain(LESSONS / "1-promotion.lua", "--gc", 5)
        self.assertIn("ending", last["collection"]["why"])

    def test_a_span_is_seen_to_move(self):
        sampler = by_name(self.explain(LESSONS / "8-spans.lua"))["old-object"]
        spans = {when: [(entry["object"], entry["span"]) for entry in sampler[when]["entries"]]
                 for when in ["before", "after", "next"]}
        self.assertEqual(spans, {"before": [(1, 1000), (2, 3000), (3, 1000)],
                                 "after": [(1, 1000), (None, 3000), (3, 1000)],
                                 "next": [(1, 1000), (3, 4000), (4, 1000)]})
        self.assertEqual(sampler["next_sample"]["label"], "d")

    def test_each_way_of_being_reached(self):
        result = self.explain(self.write("ways.lua", '''
            local Node, Mortal = class("Node", { "next" }), class("Mortal", { finalizer = true })
            local old = keep(Node "old"); collect(0)
            Node "litter"; old.next = Node "carded"; old.next.next = Node "held"
            hold(1, "dependent", pin(Node "key"), Node "value"); hold(2, "weak", Mortal "mortal")
            collect(0, "compact")'''), "--gc", 2)
        self.assertEqual({name: each["reached"]["by"] for name, each in self.objects.items()
                          if each["reached"]},
                         {"carded": "card", "held": "reference", "key": "root",
                          "value": "dependent", "mortal": "finalizer"})
        self.assertEqual(self.objects["key"]["fate"], "pinned")
        self.assertEqual([root["kind"] for root in result["roots"] if root["cleared"]], ["weak"])
        self.assertEqual(result["cards"][0]["references"], [{"from": 1, "slot": 1, "to": 3}])
        self.assertIn((1, 3), [(each["holder"], each["object"]) for each in result["relocations"]])

    def test_a_lost_object_is_explained(self):
        result = self.explain(LESSONS / "2-write-barrier.lua", "--gc", 2)
        self.assertEqual((self.objects["child"]["fate"], result["cards"]), ("died", []))
        self.assertIn("an object was lost", result["stopped"])

    def test_names_stay_text(self):
        path = self.write("names.lua", r'keep(class "List<T>\27[0m" "</script>\n%s")')
        self.assertEqual(self.explain(path)["objects"][0]["name"], "</script>\n%s")
        self.assertIn("[</script>?%s]", self.heaplab("explain", path).stdout)

    def test_many_named_objects_give_a_small_result(self):
        path = self.write("many.lua", '''local Node = class("Node", { slots = 2 })
            for i = 1, 6000 do if i % 2 == 0 then keep(Node("n" .. i)) else Node() end end''')
        text = self.heaplab("explain", path, "--format", "json").stdout
        result = json.loads(text)
        self.assertEqual((result["plugs_total"], len(result["plugs"])), (3000, 2000))
        self.assertLess(len(text), 2 << 20)


@unittest.skipUnless(harness.HAS_LUA, "this build has no Lua")
class Lines(ExplainCase):
    TOUR = ROOT / "docs/tour.lua"

    def test_the_heap_after_a_line_is_the_one_that_the_next_collection_finds(self):
        outline = self.json("explain", self.TOUR, "--outline")
        lines = [each["line"] for each in outline["collections"]]
        self.assertEqual([line and line["number"] for line in lines], [9, 21, None, None])
        before = self.explain(self.TOUR, "--lines", outline["first_runs"][18])
        collection = self.explain(self.TOUR, "--gc", 2, "--strategy", "none")
        for key in "roots", "cards":
            self.assertEqual(before[key], collection[key])
        for key in "before", "references", "life", "birth":
            self.assertEqual([each[key] for each in before["objects"]],
                             [each[key] for each in collection["objects"]])
        self.assertEqual([each["fate"] for each in before["objects"]],
                         ["present"] * 10 + ["unborn"] * 2)

    def test_a_line_tells_what_it_did(self):
        runs = self.json("explain", self.TOUR, "--outline")["first_runs"]
        self.assertEqual(self.explain(self.TOUR, "--lines", runs[17])["steps"][0]["text"],
                         "It allocates third (Order, 64 B) in gen0. Slot 1 of cache now refers to "
                         "third. The write barrier marks its card as dirty.")
        self.assertIn("[log][first]", self.heaplab("explain", self.TOUR, "--lines", 9).stdout)

    def test_a_run_that_fails_keeps_its_outline(self):
        path = self.write("loud.lua", 'class "A"\nfor i = 1, 9000 do print(i) end\nexpect(false)')
        outline = self.json("explain", path, "--outline", status=1)
        self.assertIn("loud.lua:3", outline["stopped"])
        self.assertEqual(outline["printed"][1], {"run": 3, "text": "2\n"})
        self.assertFalse(outline["printed_all"])

    def test_what_has_no_such_line_is_refused(self):
        for arguments, message in [([self.TOUR, "--lines", 21], "ends after running 20 lines"),
                                   (["server", "--lines", 1], "not a scenario"),
                                   ([self.TOUR, "--lines", 1, "--gc", 1], "only one"),
                                   ([self.TOUR, "--outline"], "--format json")]:
            self.assertIn(message, self.heaplab("explain", *arguments, status=2).stderr)

    def test_a_compaction_that_moves_nothing_is_not_called_a_sweep(self):
        path = self.write("still.lua", 'local A = class "A" keep(A()) A() collect(0, "compact")')
        step = self.explain(path)["steps"][5]
        self.assertEqual(step["title"], "Compact")
        self.assertIn("compacts, but no plug has to slide", step["text"])


@unittest.skipUnless(harness.HAS_LUA, "needs Lua")
class Copying(ExplainCase):
    STORY = """settings "gc.collector=copying gc.tenuring=1"
        Node = class("Node", { "next" })
        old = keep(Node "old")
        collect(0)
        Node "dead"
        c, d = Node "c", Node "d"
        a, b = keep(Node "a"), keep(Node "b")
        a.next, b.next = c, d
        collect(0)"""

    def test_the_order_of_reaching_is_that_of_the_copies(self):
        result = self.explain(self.write("story.lua", self.STORY), "--gc", 2)
        young = [self.objects[name] for name in "abcd"]
        self.assertEqual([each["reached"]["order"] for each in young], [2, 3, 4, 5])
        self.assertEqual(sorted(young, key=lambda each: each["after"]["address"]), young)
        self.assertEqual([each.get("age") for each in [*young, self.objects["old"]]],
                         [1, 1, 1, 1, None])
        collection, extent = result["collection"], young[0]["extent"]
        self.assertEqual([collection[key] for key in ["copies", "tenuring_threshold",
                                                      "survivor_bytes", "tenured_bytes"]],
                         [True, 1, 4 * extent, extent])
        self.assertEqual([(step["title"], step.get("up_to")) for step in result["steps"][2:6]],
                         [("Copy", 3), ("Scan", None), ("Ranges", None), ("Release", None)])

    def test_the_text_speaks_of_copying_but_for_a_full_collection(self):
        path = self.write("story.lua", self.STORY)
        young, full = (self.heaplab("explain", path, "--gc", number).stdout for number in [2, 3])
        self.assertIn("3 ranges for 5 survivors", " ".join(young.split()))
        self.assertIn("[a][b][c][d]", young)
        self.assertNotRegex(young, "plug|[Mm]arking|slide")
        self.assertIn("3. Marking", full)

    def test_a_lifetimes_file_is_not_said_to_be_scanned(self):
        path = self.write("lives.csv", "type,size,dies_at\n" + "T,32,\n" * 80)
        result = self.explain(path, *settings(gc_collector="copying", gc_gen0="1k"))
        self.assertEqual([step["title"] for step in result["steps"][2:4]], ["Copy", "Ranges"])
        self.assertIn("allocation order", result["steps"][2]["text"])


if __name__ == "__main__":
    harness.main()
