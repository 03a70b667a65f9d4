"""Scenarios, as someone who writes them meets them."""
import csv
import io

import harness
from harness import ROOT, Case, by_name, settings

NODE = 'local Node = class("Node", { "next" })\n'


class ScenarioCase(Case):
    def run_script(self, script, *options, status=0):
        return self.heaplab("run", self.write("story.lua", script), *options, status=status)

    def holds(self, script, *options):
        self.assertRegex(self.run_script(NODE + script, *options).stdout, r"expectations? held")

    def printed(self, script, *options):
        return self.run_script(script, *options).stdout.split("\n")[0]

    def refuses(self, script, line, words, *options, status=2):
        message = self.run_script(script, *options, status=status).stderr
        self.assertIn(f"{self.folder}/story.lua:{line}: ", message)
        self.assertIn(words, message)


class Stories(ScenarioCase):
    def test_the_referee_and_the_collector_agree_on_a_long_chain_of_dependent_handles(self):
        result = self.json("compare", ROOT / "tests/workloads/dependent-chain.lua",
                           "--strategy", "none")
        self.assertEqual(result["truth"]["live_objects"], 32001)

    def test_a_variable_is_not_a_root(self):
        for use in ["a.next = nil", "keep(a)", "generation(a)", "root.x = a", "Node().next = a"]:
            self.refuses(NODE + f'local a = Node "lonely"\ncollect(0)\n{use}', 4,
                         "'lonely' has been collected")

    def test_a_compaction_or_a_sweep_can_be_forced(self):
        self.holds('''Node(); local a = keep(Node())
            collect(0, "sweep"); expect(moved(a), false); expect(heap().compacted, false)
            collect(1, "compact"); expect(moved(a), true); expect(generation(a), 2)
            collect(0); expect(moved(a), false)
            local big, bigger = Node { size = "100k" }, keep(Node { size = "200k" })
            collect(); expect(moved(bigger), false); expect(generation(bigger), "loh")
            collect(2, "compact large"); expect(moved(bigger), true)
            expect(generation(Node { heap = "pinned" }), "poh")
            local frozen = Node { heap = "frozen", slots = 0 }
            collect(); expect(generation(frozen), "frozen")''')

    def test_weak_roots_finalizers_and_resurrection(self):
        self.holds('''local Phoenix = class("Phoenix", { resurrect = "nest" })
            local bird, key, value = Phoenix(), keep(Node()), Node()
            hold("short", "weak", bird); hold("long", "long weak", bird)
            hold("pair", "dependent", key, value)
            collect(); expect(root.short, nil); expect(root.long, bird); expect(root.nest, nil)
            expect(value_of "pair", value)
            finalize(); expect(root.nest, bird)
            root.nest = nil; drop(key); collect()
            expect(alive(bird), false); expect(alive(value), false)''')

    def test_a_throw_ends_the_bodies_that_it_unwinds(self):
        self.holds('''local Outer, Inner, trail = method "Outer", method "Inner", ""
            local fault, held = keep(Node()), Node()
            expect(Outer(function(word)
              catch(2, Node)
              Inner(function()
                locals[1] = held; collect(); expect(alive(held))
                Inner(function() throw(fault); trail = trail .. "a" end)
                trail = trail .. "b"
              end)
              expect(locals[2], fault)
              return word
            end, "caught"), "caught")
            expect(trail, ""); collect(); expect(alive(held), false)
            thread(2); enter(Inner); local other = Node(); locals[1] = other
            thread(1); collect(); expect(alive(other))
            thread(2, end_thread); collect(); expect(alive(other), false)''')

    def test_events_and_beliefs(self):
        self.holds('''profiler "jvmti-tag"; listen()
            local dead, a = Node(), keep(Node { size = 40 })
            local from, id = address(a), believes("jvmti-tag", a).id
            collect(0, "compact")
            local range = events("MovedReferences2")[1].ranges[1]
            expect(range.from, from); expect(range.to, address(a)); expect(range.length, 40)
            expect(believes("jvmti-tag").tracked, 1); expect(#events "ObjectFree", 0)
            listen(); collect(0)
            expect(events()[1].object, dead); expect(events()[1].name, "ObjectFree")
            expect(believes("jvmti-tag", a).id, id); expect(believes("jvmti-tag").bytes, 40)''')

    def test_objects_keep_their_identity_through_many_collections(self):
        script = self.write("churn.lua", '''settings "gc.gen0=4k gc.gen1=4k gc.gen2=8k"
            local Node = class("Node", { "next" })
            local shelf, mirror = keep(Node { slots = 50 }), {}
            for _ = 1, 3000 do
              local slot = math.random(#shelf)
              expect(shelf[slot], mirror[slot])
              mirror[slot] = Node { size = math.random(16, 200) }
              shelf[slot] = mirror[slot]
            end
            expect(heap().collections > 50)''')
        for preset in ["none", "dotnet-server", "hotspot"]:
            result = self.json("compare", script, "--strategy", "side-table,jvmti-tag",
                               *settings(vm_preset=preset))
            self.assertEqual({each["verdict"] for each in result["strategies"]}, {"exact"})
            self.assertEqual(result["truth"]["live_objects"], 51)

    def test_it_is_a_source_for_every_verb(self):
        path = self.write("a story.lua", NODE + "keep(Node { size = 48 }); Node()")
        self.assertEqual(by_name(self.json("compare", path))["header-tag"]["live_bytes"], 48)
        self.assertEqual(self.json("live", path)["types"][0]["bytes"], 48)
        self.assertEqual(len(self.json("gcstats", path)["collections"]), 2)
        self.heaplab("sweep", path, "--vary", "gc.gen0=4k,8k", "--strategy", "side-table")
        for verb, name in [("record", "run.hlt"), ("export", "run.csv")]:
            self.heaplab(verb, path, "-o", self.folder / name)
            self.assertEqual(self.json("live", self.folder / name)["types"][0]["bytes"], 48)

    def test_the_command_line_overrides_its_settings_and_seed(self):
        path = self.write("own.lua", 'settings "gc.gen0=8k gc.gen1=9k"\nseed(5)\n' + NODE)
        own = self.json("run", path)
        self.assertEqual((own["seed"], own["settings"]["gc.gen0"]), (5, 8192))
        given = self.json("run", path, "--seed", 1, *settings(gc_gen0="4m"))
        self.assertEqual(given["seed"], 1)
        self.assertEqual([given["settings"][key] for key in ["gc.gen0", "gc.gen1"]],
                         [4 << 20, 9216])


class Mistakes(ScenarioCase):
    def test_a_failed_expectation_gives_its_line_and_exit_1(self):
        for script, words in [("expect(generation(Node()), 1)", "expected 1, but got 0"),
                              ('expect(1 > 2, "too few")', "too few: expected true, but got false"),
                              ('expect(Node "a", nil)', "expected nil, but got a"),
                              ('expect("1", 1)', 'expected 1, but got "1"'),
                              ("pcall(expect, false)", "expected true")]:
            self.refuses(NODE + script, 2, words, status=1)
        self.heaplab("compare", self.folder / "story.lua", status=1)

    def test_each_mistake_names_its_line_and_cause(self):
        for script, words in [
                ("x = = 1", "unexpected symbol"), ("colect()", "colect"),
                ("error({})", "not a string"), ('error("plain", 0)', "plain"),
                ("Node().nxt = nil", "no field 'nxt'"), ("Node()[2] = nil", "no slot 2"),
                ("Node()[0] = nil", "from 1"), ("Node().next = 5", "not a number"),
                ("Node { sise = 32 }", "'sise'"), ("Node { size = 8 }", "from 16 bytes"),
                ("Node { size = 16, slots = 2 }", "too small"), ("Node { size = 20.5 }", "whole"),
                ('Node { heap = "frozen" }', "no slots"),
                ('class "A" { size = 32 } ()', "brackets"),
                ('class("A", { "x", "x" })', "twice"), ('class "\\xff"', "UTF-8"),
                ("collect(3)", "from 0 to 2"), ('collect("quickly")', "'quickly'"),
                ('collect("compact", "sweep")', "not both"), ("drop(Node())", "neither keep"),
                ("keep(Node)", "not a class"), ("Node.new()", "calling the class makes one"),
                ("expect(alive)", "always true"), ("Node()[0] = nil", "count from 1"),
                ("collectgarbage()", "collect() collects"), ('io.write("a")', "can print()"),
                ("os.time()", "no clock"), ('require "a"', "one file"),
                ("print(Node() .. nil)", "concatenate a nil"),
                ("locals[1] = nil", "no method is running"),
                ("leave()", "no method is running"), ('settings "gc.gen0=1k"', "must come first"),
                ('profiler "nope"', "unknown strategy"), ('believes "sampled"', "not running"),
                ('Node(); profiler "sampled"', "before the first object"),
                ("events()", "listen()"), ('listen(); events "Moved"', "MovedReferences2"),
                ("local function f() return 1 + f() end f()", "stack overflow")]:
            with self.subTest(script):
                self.refuses(NODE + script, 2, words)
        self.refuses('\nsettings "gc.gen00=1"', 2, "unknown setting 'gc.gen00'")

    def test_files_as_people_save_them(self):
        script = '#!/usr/bin/env heaplab\n-- caf\u00e9\n\n' + NODE + 'expect(Node "\u00e9", nil)'
        for ending in ["\n", "\r\n", "\r"]:
            self.refuses("\ufeff" + script.replace("\n", ending), 5, "but got \u00e9", status=1)
        self.refuses(script.encode("utf-16"), 1, "save it as UTF-8")
        self.refuses(b"\x1bLuaT\x00", 1, "binary")
        self.assertIn("allocates no objects", self.run_script("").stdout)
        long = self.write("a very long name " * 8 + ".LUA", "\nerror('here')")
        self.assertIn(f"{long}:2: here", self.heaplab("run", long, status=2).stderr)

    def test_objects_join_text_by_name(self):
        self.holds('expect(Node "head" .. " is a " .. Node .. 1, "head is a Node1")')

    def test_text_does_nothing_to_a_terminal(self):
        self.assertEqual(self.printed(r'print("\27[2J", 1)'), "?[2J\t1")


class Sandbox(ScenarioCase):
    def test_nothing_reaches_outside(self):
        self.holds('''for _, name in ipairs { "io", "os", "package", "require", "dofile", "load",
                "loadfile", "debug", "collectgarbage", "coroutine", "warn", "xpcall" } do
              expect(_G[name], nil, name); expect(_ENV[name], nil, name)
            end
            expect(("").dump, nil); expect(math.sin, nil); expect(getmetatable(Node), false)''')

    def test_a_runaway_loop_stops(self):
        for loop in ["while true do end",
                     "while true do pcall(function() repeat until false end) end",
                     "while true do Node() end", "while true do collect() end",
                     "table.move({}, 1, 1 << 60, 2)",
                     'string.rep("a", 99):find(("a*"):rep(20) .. "b")',
                     "local function len() return 1 << 60 end "
                     "table.insert(setmetatable({}, { __len = len }), 1, 1)",
                     "local x <close> = setmetatable({}, { __close = print }) repeat until false"]:
            with self.subTest(loop):
                self.refuses(NODE + loop, 2, "raise scenario.steps",
                             *settings(scenario_steps="300k"))
        self.refuses('settings "scenario.steps=5k"\nwhile true do end', 2, "limit of 5000 steps")
        self.holds('expect((""):rep(1 << 60), "")')

    def test_runaway_memory_stops(self):
        for greed in ['local t = {} for i = 1, 1e9 do t[i] = i end', 'string.rep("x", 1 << 30)',
                      'local s = "x" while true do pcall(function() s = s .. s end) end',
                      "while true do keep(Node()) end", 'Node { size = "10g" }',
                      'while true do keep(Node { size = "80k" }) end',
                      'while true do class "Again" end']:
            with self.subTest(greed):
                self.refuses(NODE + greed, 2, "limit of 4MiB of memory",
                             *settings(scenario_memory="4m"))

    def test_tables_are_walked_in_order(self):
        script = NODE + '''local a, b, seen = Node "a", Node "b", {}
            local t = { [b] = 1, [a] = 1, zebra = 1, apple = 1, [true] = 1, [10] = 1, [2.5] = 1, 1 }
            for key in next, t do seen[#seen + 1] = tostring(key) end
            for key in pairs(t) do seen[#seen + 1] = tostring(key); t.zebra = nil end
            print(table.concat(seen, " "))'''
        self.assertEqual(self.printed(script),
                         "1 2.5 10 apple zebra true a b 1 2.5 10 apple true a b")
        self.refuses("for _ in pairs { [{}] = 1, [{}] = 2 } do end", 1, "no order")

    def test_sorting_is_stable(self):
        self.holds('''local t = {}
            for i = 1, 1000 do t[i] = { key = math.random(5), place = i } end
            table.sort(t, function(a, b) return a.key < b.key end)
            for i = 2, 1000 do
              expect(t[i - 1].key * 1e4 + t[i - 1].place < t[i].key * 1e4 + t[i].place)
            end
            t = { 3, 1, 2 }; table.sort(t); expect(table.concat(t), "123")''')

    def test_no_address_is_shown(self):
        script = NODE + 'print({}, tostring(print), ("%s %s"):format({}, Node()))'
        self.assertEqual(self.printed(script), "table\tfunction\ttable object #1")
        self.refuses('("%5p"):format("")', 1, "address")

    def test_luas_collector_cannot_be_seen(self):
        self.refuses('setmetatable({}, { __gc = print })', 1, "__gc")
        self.refuses('setmetatable({}, { __mode = "v" })', 1, "__mode")
        self.holds('''local meta = { __index = function() return 7 end }
            local t = setmetatable({ {} }, meta)
            expect(getmetatable(t), meta); expect(t.other, 7)
            meta.__mode = "v"
            for _ = 1, 20000 do local _ = {} end
            expect(type(t[1]), "table")''')

    def test_random_numbers_come_from_the_seed(self):
        script = "print(math.random(1000), math.random(-5, 5), math.random() < 1)"
        self.assertEqual(self.printed(script), "981\t3\ttrue")
        self.assertEqual(self.printed("seed(2) " + script), self.printed(script, "--seed", 2))
        self.assertNotEqual(self.printed(script), self.printed(script, "--seed", 2))

    def test_random_integers_can_have_all_64_bits(self):
        for bounds in "0", "math.mininteger, math.maxinteger":
            self.holds(f'''local some, all = 0, ~0
                for _ = 1, 64 do
                  local bits = math.random({bounds})
                  some, all = some | bits, all & bits
                end
                expect(some, ~0); expect(all, 0)''')
        script = "print(math.random(0))"
        self.assertEqual(self.printed(script), self.printed(script))
        self.assertNotEqual(self.printed(script), self.printed(script, "--seed", 2))
        for bounds, words in ("-1", "is empty"), ("1, 0", "is empty"), ("1, 2, 3", "wrong number"):
            self.refuses(f"math.random({bounds})", 1, words)


class Suites(ScenarioCase):
    def test_a_folder_runs_in_order_and_ends_with_the_worst(self):
        (self.folder / "sub folder").mkdir()
        self.assertIn("no .lua scenario", self.heaplab("run", self.folder, status=2).stderr)
        self.write("b.lua", 'settings "gc.every=1"\n' + NODE +
                   "Node(); Node(); expect(heap().collections, 1)")
        self.write("sub folder/c.lua", NODE + "Node(); Node(); expect(heap().collections, 0)")
        self.write(".#b.lua", "an editor's lock")
        self.write("notes.txt", "no scenario")
        self.assertIn("2 passed, 0 failed", self.heaplab("run", self.folder).stdout)
        self.write("a.lua", "\nexpect(1, 2)")
        self.assertIn("a.lua:2: expected 2", self.heaplab("run", self.folder, status=1).stdout)
        self.write("z.lua", "nonsense")
        rows = self.json("run", self.folder, status=2)["scenarios"]
        self.assertEqual([row["result"] for row in rows], ["failed", "passed", "passed", "error"])
        table = self.heaplab("run", self.folder, "--format", "csv", status=2).stdout
        self.assertEqual([row["scenario"] for row in csv.DictReader(io.StringIO(table))],
                         [row["scenario"] for row in rows])

    def test_a_scenario_that_checks_nothing_does_not_pass(self):
        for name, script in (("empty", ""), ("idle", NODE + "Node(); collect()"),
                             ("skipped", "if false then expect(true) end"),
                             ("quiz", 'ask("q", "Is it?"); answer("q", true)')):
            self.write(f"{name}.lua", script)
        result = self.json("run", self.folder, status=1)
        self.assertEqual((result["passed"], result["failed"]), (0, 4))
        for row in result["scenarios"]:
            self.assertRegex(row["message"], "checks nothing.*`check DIR`")


class Questions(ScenarioCase):
    def test_the_answers_come_from_the_run(self):
        story = self.write("story.lua", NODE + '''local a, b = keep(Node "a"), Node "b"
            ask("who", "Who survives?", { a, b })
            ask("moves", "Does `a` move?")
            ask("where", "Where is `a`?", { 0, 1, 2 })
            ask("bytes", "How many bytes?", { within = 0.25 })
            collect(0, "sweep")
            answer("who", alive); answer("moves", moved(a))
            answer("where", generation(a)); answer("bytes", heap().allocated)''')
        questions = self.json("run", story)["questions"]
        self.assertEqual(questions[0], {
            "id": "who", "text": "Who survives?", "kind": "several", "choices": ["a", "b"],
            "answer": ["a"], "within": 0, "asked_line": 3, "answered_line": 8})
        self.assertEqual([(each["kind"], each["choices"], each["answer"], each["within"])
                          for each in questions[1:]],
                         [("one", ["yes", "no"], ["no"], 0), ("one", ["0", "1", "2"], ["1"], 0),
                          ("number", [], 32, 0.25)])
        varied = self.write("varied.lua", story.read_text().replace('Node "b"', 'keep(Node "b")'))
        self.assertEqual(self.json("run", varied)["questions"][0]["answer"], ["a", "b"])
        self.assertIn("Who survives?\n  a\n", self.heaplab("run", story).stdout)

    def test_a_question_that_could_not_be_marked_is_refused(self):
        for script, words in [
                ('ask("q", "Is it?")', "ends without its answer"),
                ('answer("q", true)', "has not been asked"),
                ('ask("Is it so?", "q")', "id comes before its text"),
                ('ask("q", "A"); ask("Q", "B")', "asked already"),
                ('ask("q", "A"); answer("q", 1); answer("q", 2)', "answered on line 1"),
                ('ask("q", "A\\nB")', "one line"),
                ('ask("q", "A", { "a, b" })', "no comma"),
                ('ask("q", "A", { "None" })', "cannot be a choice"),
                ('ask("q", "A", { "a", "A" })', "a choice twice"),
                ('ask("q", "A", { "a", nil, "b" })', "none of them nil"),
                ('ask("q", "A", { whithin = 0.1 })', "or `within`"),
                ('ask("q", "A", { within = 10 })', "between 0 and 1"),
                ('ask("q", "A", { ("abcdefghijklmnopq"):byte(1, -1) })', "at most 16 choices"),
                ('for i = 1, 101 do ask("q" .. i, "A") end', "at most 100"),
                ('ask("q", "A", { "a" }); answer("q", "b")', "not one of the choices"),
                ('ask("q", "A"); answer("q", 0.5)', "needs a margin"),
                ('ask("q", "A"); answer("q", 0/0)', "true, false or a number"),
                ('ask("q", "A"); answer("q")', "true, false or a number")]:
            with self.subTest(script):
                self.refuses(script, 1, words)


if __name__ == "__main__":
    harness.main()
