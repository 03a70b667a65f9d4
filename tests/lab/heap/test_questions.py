"""live, diff and why as a user meets them, on toy sources and stored recordings."""
import csv
import io
import unittest

import harness
from harness import ROOT, SMALL, Case, settings

STORED = ROOT / "tests/trace/version1"
LEAK = ["leak", *SMALL, *settings(leak_pages=20000, gc_gen0="1m")]
SAMPLED = ["--strategy", "sampled", *settings(sample_interval="2k")]
LONG_NAME = ("Very.Long.Name.Space.Dictionary<" + "Other.Long.Name.Space.Élément, " * 20
             + "Z>.Entry[]")
needs_lua = unittest.skipUnless(harness.HAS_LUA, "this build has no Lua")

# Eight rounds of a leak, of a larger jump, of a cache that turns over, and of a growing queue.
ROUNDS = """
local Leak, Jump, Cache, Queue = class "Leak", class "Jump", class "Cache", class "Queue"
for round = 1, 8 do
  for i = 1, 10 do keep(Leak { size = 100 }) end
  for i = 1, round == 4 and 50 or 0 do keep(Jump { size = 400 }) end
  for i = 1, 20 do root["cache" .. i] = Cache { size = 1000 } end
  for i = 1, 5 * round do root["queue" .. i] = Queue { size = 100 } end
  collect()
end
"""

HOLDERS = """
local Box, Prize = class("Box", { "a", "b" }), class("App.Prize", { size = 100 })
local Key, Doomed = class "Key", class("Doomed", { "a", finalizer = true })
local outer = keep(Box())
outer.a = Box()
outer.a.a = Prize()
hold("weak", "weak", outer.a.a)
hold("long", "long weak", outer.a.a)
outer.b = Key()
hold("alive", "dependent", outer.b, Prize())
hold("dead", "dependent", Key(), Prize())
pin(Prize())
Doomed().a = Prize()
method "Work" (function()
  locals[1] = Prize()
  collect()
end)
"""

STATICS = """
local Pair, Prize = class("Pair", { "first", "second", slots = 4 }), class "Prize"
local pair = hold("Shop.Cache.entries", "static", Pair())
pair.first = Prize()
pair.second = Prize()
pair[4] = Prize()
keep(pair.first)
method "Work" (function()
  locals[1] = pair.second
  collect()
end)
"""


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


class QuestionCase(Case):
    def record(self, *arguments):
        self.heaplab("record", "-o", self.folder / "run.hlt", *arguments)
        return self.folder / "run.hlt"

    def refusal(self, *arguments):
        return self.heaplab(*arguments, status=2).stderr


class Live(QuestionCase):
    def test_estimates_carry_intervals_that_hold_the_truth(self):
        for by in "type", "site", "generation", "age":
            truth = {row[by]: row["bytes"]
                     for row in self.json("live", *LEAK, "--by", by)[by + "s"]}
            rows = self.json("live", *LEAK, *SAMPLED, "--by", by)[by + "s"]
            covered = [row["bytes_low"] <= truth[row[by]] <= row["bytes_high"] for row in rows]
            self.assertGreater(sum(covered), 0.7 * len(rows), by)
            self.assertTrue(all(row["bytes_low"] <= row["bytes"] <= row["bytes_high"]
                                for row in rows))

    def test_a_recording_of_samples_answers_as_its_run_does(self):
        for surface in "clr", "jvmti":
            run = ["server", *SMALL, *SAMPLED, *settings(profiler_surface=surface)]
            path = self.record(*run, "--stacks")
            for question, key in [(["live"], "types"), (["live", "--by", "site"], "stacks"),
                                  (["live", "--by", "age", "--at", 3], "ages"),
                                  (["diff", "--from", 2, "--to", 6], "total")]:
                with self.subTest((surface, question)):
                    recorded, direct = self.json(*question, path)[key], self.json(*question,
                                                                                  *run)[key]
                    if key == "total":  # JVMTI does not tell which collections were full
                        del recorded["steadiness"], direct["steadiness"]
                    self.assertEqual(recorded, direct)

    def test_folded_stacks_add_up(self):
        result = self.json("live", "server", *SMALL, "--by", "site")
        lines = self.heaplab("live", "server", *SMALL, "--format", "folded").stdout.splitlines()
        self.assertEqual(lines, [f"{';'.join(row['frames'] + [row['type']])} {row['bytes']}"
                                 for row in result["stacks"]])
        self.assertEqual(sum(row["bytes"] for row in result["stacks"]), result["live_bytes"])
        self.assertTrue(any(line.startswith("Server.Handle;Server.Cache.Lookup;")
                            for line in lines))

    def test_snapshot_tells_generations(self):
        exact, walked = (self.json("live", "server", *SMALL, "--by", "generation", "--strategy",
                                   name)["generations"]
                         for name in ("side-table", "snapshot"))
        self.assertEqual(walked, exact)

    def test_names_fit_the_line_and_stay_text(self):
        source = self.write("names.csv", f'type,size,dies_at\n"{LONG_NAME}",64,\n=a;b,32,\n')
        for words in ["live"], ["diff"], ["why", "--type", LONG_NAME]:
            text = self.heaplab(*words, source).stdout
            self.assertLessEqual(max(len(line.replace(str(source), ""))
                                     for line in text.splitlines()), 100)
        self.assertRegex(self.heaplab("live", source).stdout,
                         r"Dictionary<Élément, .*\.\.\..*Z>\.Entry\[\]\n")
        self.assertEqual(self.json("live", source)["types"][0]["type"], LONG_NAME)
        self.assertIn("=a:b 32\n", self.heaplab("live", source, "--format", "folded").stdout)
        self.assertIn("'=a;b", [row["type"] for row in rows_of(self.heaplab("diff", source,
                                                                            "--format", "csv"))])


class Diff(QuestionCase):
    def test_the_planted_leak_comes_first_and_the_decoy_nowhere(self):
        for options in ([], SAMPLED, settings(vm_preset="dotnet-server"),
                        [*SAMPLED, *settings(vm_preset="hotspot")]):
            suspects = self.json("diff", *LEAK, *options, "--from", 1)["suspects"]
            self.assertEqual((suspects[0]["site"], suspects[0]["suspect"]), ("App.OpenPage", 1))
            self.assertNotIn("App.Visit", [each["type"] for each in suspects])

    def test_without_the_leak_there_is_no_suspect(self):
        self.assertIn("No leak suspects",
                      self.heaplab("diff", *LEAK, *settings(leak_share=0)).stdout)

    @needs_lua
    def test_steady_growth_beats_size(self):
        source = self.write("rounds.lua", ROUNDS)
        for strategy in "side-table", "snapshot":
            result = self.json("diff", source, "--strategy", strategy, "--from", 1, "--to", 8)
            self.assertEqual([each["type"] for each in result["suspects"]], ["Leak", "Queue"])
            self.assertEqual(result["types"][0]["type"], "Jump")

    @needs_lua
    def test_only_identity_sees_a_cache_turn_over(self):
        words = ["diff", self.write("rounds.lua", ROUNDS), "--from", 2, "--to", 3]
        for strategy, expected in (("header-tag", ("20", "0", "20", "0")),
                                   ("snapshot", ("", "", "", "0"))):
            rows = rows_of(self.heaplab(*words, "--strategy", strategy, "--format", "csv"))
            cache = next(row for row in rows if row["type"] == "Cache")
            self.assertEqual(tuple(cache[part + "_objects"]
                                   for part in ("new", "survived", "died", "net")), expected)
        self.assertIn("cannot show which",
                      " ".join(self.heaplab(*words, "--strategy", "snapshot").stdout.split()))

    def test_no_change_is_said_in_words(self):
        source = self.write("still.csv", "type,size,dies_at\nA,16,\n")
        for strategy, words in ("side-table", "No new or dead"), ("snapshot", "No type changed"):
            text = self.heaplab("diff", source, "--strategy", strategy).stdout
            self.assertIn(words, text.splitlines()[-1])

    def test_a_dropped_sample_is_no_death(self):
        result = self.json("diff", "steady", *SMALL, "--strategy", "priority", "--from", 1,
                           *settings(sample_interval="1k", sample_queue=16))
        self.assertLess(result["total"]["survived_objects"], result["total"]["before_objects"])
        self.assertEqual(result["total"]["died_objects"], 0)


class Settings(QuestionCase):
    def test_a_recording_lists_none_of_the_toys(self):
        for verb in "live", "diff", "gcstats", "run", "compare":
            listed = self.json(verb, ROOT / "examples/compiler.hlt",
                               *(["--strategy", "none"] if verb == "compare" else []))["settings"]
            self.assertEqual([key for key in listed if key.split(".")[0] in
                              ("gc", "vm", "ranges", "referee", "leak", "scenario")], [], verb)
            self.assertIn("sample.interval", listed)
        self.assertIn("gc.gen0", self.json("live", "leak", *SMALL)["settings"])


class Why(QuestionCase):
    @needs_lua
    def test_each_kind_of_root_is_named_and_weak_ones_hold_nothing(self):
        source = self.write("holders.lua", HOLDERS)
        for path in source, self.record(source, "--graph"):
            result = self.json("why", path, "--type", "Prize", "--at", 1)
            self.assertEqual((result["type"], result["objects"], result["retained_bytes"]),
                             ("App.Prize", 5, 500))
            rows = rows_of(self.heaplab("why", path, "--type", "Prize", "--at", 1, "--format",
                                        "csv"))
            self.assertCountEqual([(row["root"], row["method"], row["steps"]) for row in rows], [
                ("static or strong handle", "", "Box.a (repeats through a) -> App.Prize"),
                ("static or strong handle", "",
                 "Box.b -> Key -> App.Prize (by a dependent handle)"),
                ("pinned handle", "", "App.Prize"),
                ("finalizer queue", "", "Doomed.a -> App.Prize"),
                ("stack", "Work", "App.Prize")])
            self.assertEqual({each["type"]: each["holds"] for each in result["dominators"]},
                             {"Box": 2, "Key": 1, "Doomed": 1})

    @needs_lua
    def test_a_static_is_shown_rather_than_a_nearer_local_and_fields_part_paths(self):
        source = self.write("statics.lua", STATICS)
        for path in source, self.record(source, "--graph"):
            ask = ["why", path, "--type", "Prize", "--at", 1]
            rows = rows_of(self.heaplab(*ask, "--format", "csv"))
            self.assertCountEqual([(row["root"], row["static"], row["steps"]) for row in rows], [
                ("static", "Shop.Cache.entries", "Shop.Cache.entries -> Pair.first -> Prize"),
                ("static", "Shop.Cache.entries", "Shop.Cache.entries -> Pair.second -> Prize"),
                ("static", "Shop.Cache.entries", "Shop.Cache.entries -> Pair -> Prize")])
            self.assertIn("  root: static Shop.Cache.entries\n  -> Pair.second\n  -> Prize\n",
                          self.heaplab(*ask).stdout)

    def test_the_leak_hangs_from_one_list(self):
        result = self.json("why", *LEAK, "--type", "App.Page")
        [path] = result["paths"]
        self.assertEqual((path["root"], path["static"]), ("static", "App.Events.subscribers"))
        self.assertEqual([(step["type"], step["field"], step["repeat"], step["repeat_field"])
                          for step in path["steps"]],
                         [("App.EventHandler", "target", 1, "next"), ("App.Page", None, 0, None)])
        self.assertEqual(path["longest"], result["objects"] + 1)

    def test_a_name_that_is_close_gets_a_hint(self):
        text = self.heaplab("why", "leak", *SMALL, "--type", "handler").stdout
        self.assertRegex(text, r"0 objects of handler.*\n.*App.EventHandler")
        twins = self.write("twins.csv", "type,size,dies_at\nA.Twin,16,\nB.Twin,16,\n")
        self.assertIn("A.Twin; B.Twin", self.refusal("why", twins, "--type", "Twin"))


@needs_lua
class LateAttach(QuestionCase):
    STORY = """
        settings "vm.attach=3 sample.interval=0"
        local Early, Late = class "Early", class("Late", { "next" })
        local early = keep(Early()) keep(Early()) keep(Early())
        collect()
        local Make = method "Make"
        for round = 1, 4 do
          Make(function() keep(Late()).next = early end)
          collect()
        end"""
    ANSWERERS = [["--strategy", name, *settings(profiler_surface=surface)] for name, surface in [
        ("side-table", "clr"), ("header-tag", "clr"), ("sampled", "clr"), ("sampled", "jvmti")]]

    def ask(self, verb, *options):
        return self.json(verb, self.write("late.lua", self.STORY), *options)

    def test_later_objects_have_their_sites_and_ages(self):
        for answerer in self.ANSWERERS:
            with self.subTest(answerer):
                result = self.ask("live", *answerer, "--by", "site")
                self.assertIn("vm.attach", result["warnings"][0])
                self.assertEqual([(row["type"], row["frames"], row["objects"])
                                  for row in result["stacks"]], [("Late", ["Make"], 4)])
                ages = self.ask("live", *answerer, "--by", "age", "--at", 4)["ages"]
                self.assertEqual([(row["age"], row["objects"]) for row in ages],
                                 [(1, 1), (2, 1), (3, 1), (4, 1)])

    def test_diff_tells_them_apart(self):
        for answerer in self.ANSWERERS:
            [row] = self.ask("diff", *answerer, "--from", 1, "--to", 4)["groups"]
            self.assertEqual((row["site"], row["survived_objects"], row["new_objects"]),
                             ("Make", 1, 3))

    def test_why_sees_the_earlier_objects_too(self):
        result = self.ask("why", "--type", "Early", "--at", 2)
        self.assertEqual((result["objects"], result["heap_objects"]), (3, 5))

    def test_a_run_that_nobody_heard_has_no_answer(self):
        source = self.write("late.lua", self.STORY)
        for words in ["live"], ["diff"], ["why", "--type", "Early"]:
            self.assertIn("lower vm.attach", self.refusal(*words, source, *settings(vm_attach=99)))


class Recordings(QuestionCase):
    @needs_lua
    def test_a_class_id_that_is_used_again_has_the_new_name(self):
        source = self.write("unload.lua", """
            settings "vm.unload=1"
            local First, Second, Other = class "First", class "Second", class "Other"
            root.a = First() collect()
            root.a = nil collect()
            root.b = Second() root.c = Other() collect()""")
        for path in source, self.record(source, "--stacks", "--graph"):
            rows = self.json("diff", path, "--from", 1)["types"]
            self.assertEqual({row["type"]: row["net_objects"] for row in rows},
                             {"First": -1, "Second": 1, "Other": 1})
        for strategy in "side-table", "sampled", "none":
            path = self.record(source, "--graph", "--strategy", strategy)
            self.assertEqual([self.json("why", path, "--type", name)["objects"]
                              for name in ("First", "Second", "Other")], [0, 1, 1])

    def test_stored_stacks_and_graphs_still_open(self):
        for name, kept, site, count in [("clr-graph.hlt", "Dashboard.Page",
                                         "Dashboard.Program.ShowPage", 500),
                                        ("toy-graph.hlt", "App.Visit", "App.History.Add", 300)]:
            self.assertEqual(self.json("why", STORED / name, "--type", kept)["objects"], count)
            stacks = self.json("live", STORED / name, "--by", "site")["stacks"]
            self.assertEqual([(row["frames"][-1], row["objects"]) for row in stacks
                              if row["type"] == kept], [(site, count)])

    def test_older_files_answer_what_they_can(self):
        self.assertIn("record with --stacks", self.json("diff", STORED / "clr.hlt")["notes"][0])
        self.assertTrue(self.json("live", STORED / "clr-sampled.hlt", "--by", "site")["sites"])
        self.assertIn("not recorded", self.heaplab("live", STORED / "clr-sampled.hlt").stdout)

    @needs_lua
    def test_a_leak_that_ends_with_its_method_is_not_passed_over(self):
        story = self.write("local.lua", """
            local Node = class("Node", { "next" })
            method "Main" (function()
              for round = 1, 6 do
                for i = 1, 10 do local node = Node(); node.next = locals[1]; locals[1] = node end
                collect()
              end
            end)""")
        self.assertRegex(self.json("diff", story)["notes"][0], "use --to 6")
        earlier = self.json("diff", story, "--to", 6)
        self.assertEqual((earlier["notes"], earlier["suspects"][0]["type"]), ([], "Node"))
        self.assertIn("--at N", self.heaplab("why", story, "--type", "Node").stdout)
        self.assertNotIn("--at N", self.heaplab("why", story, "--type", "Node", "--at", 6).stdout)

    def test_a_refusal_says_what_would_help(self):
        leak, old = ["leak", *SMALL], STORED / "clr.hlt"
        cut = self.write("cut.hlt", (STORED / "clr-graph.hlt").read_bytes()[:400])
        for words, message in [
            (["live", old, "--by", "site"], "record with --stacks"),
            (["live", old, "--format", "pprof"], "record with --stacks"),
            (["why", old, "--type", "Order"], "record with --graph"),
            (["why", cut, "--type", "Page"], "no heap graph was taken.*--snapshot-every"),
            (["diff", cut], "--snapshot-every"),
            (["why", *leak], "needs --type"),
            (["why", *leak, "--type", "Page", "--at", 1],
             "1 is not one; the nearest full collections are"),
            (["live", *leak, "--at", 999], "no collection 999"),
            (["live", *leak, "--by", "colour"], "type, site, generation or age"),
            (["live", *leak, "--by", "age", "--strategy", "snapshot"], "no identity"),
            (["live", *leak, "--at", 1, "--strategy", "snapshot"], "needs a full collection"),
            (["live", *leak, "--by", "generation", "--strategy", "jvmti-tag"], "JVMTI"),
            (["diff", *leak, "--from", 3, "--to", 3], "earlier"),
            (["diff", *leak, "--format", "pprof"], "formats are text, json, csv"),
        ]:
            self.assertRegex(self.refusal(*words), message)


harness.main()
