import os

from checking import HERE, TAGGED, wrong
from harness import BUILD, SMALL, Case, by_name, main

EVERY_OBJECT = ["--set", "tagged.interval=0", "--plugin", TAGGED, *SMALL]


class Verbs(Case):
    def test_compare_judges_it_after_the_others(self):
        result = self.json("compare", "leak", "--strategy=jvmti-tag", *EVERY_OBJECT)
        _, tagged = result["strategies"]
        self.assertEqual((tagged["name"], tagged["verdict"]), ("tagged", "exact"))
        self.assertEqual(tagged["live_bytes"], result["truth"]["live_bytes"])
        self.assertEqual(result["settings"]["tagged.interval"], 0)

    def test_without_strategy_it_joins_them_all_and_with_its_name_it_is_alone(self):
        arguments = ["compare", "steady", "--plugin", TAGGED, *SMALL]
        self.assertLessEqual({"side-table", "tagged"}, set(by_name(self.json(*arguments))))
        self.assertEqual(list(by_name(self.json(*arguments, "--strategy=tagged"))), ["tagged"])

    def test_compare_finds_a_wrong_one(self):
        result = self.json("compare", "steady", "--strategy=unweighted", *wrong("unweighted"),
                           *SMALL, status=1)
        self.assertEqual(result["strategies"][0]["verdict"], "wrong")

    def test_sweep_varies_its_setting(self):
        done = self.heaplab("sweep", "steady", "--vary=tagged.interval=1k,64k", "--strategy=tagged",
                            "--plugin", TAGGED, "--format=csv", *SMALL)
        self.assertEqual(done.stdout.count(",estimate,"), 2)

    def test_run_attaches_it(self):
        done = self.heaplab("run", "steady", "--plugin", HERE / "odd.so", *SMALL)
        self.assertIn("chatter", done.stdout)

    def test_one_that_hangs_is_named_and_leaves_no_draft(self):
        for verb, deed in [(["run"], "spin"), (["compare", "--strategy=sampled"], "sleep")]:
            done = self.heaplab(*verb, "steady", "--plugin", HERE / "odd.so", *SMALL,
                                f"--set=odd.deed={deed}", "--time-limit=300ms",
                                "-o", self.folder / "result.txt", status=2, timeout=60)
            self.assertIn("the plug-in odd hung during ObjectAllocated, and was stopped after "
                          "0.3 s", done.stderr)
            self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_time_limit_is_for_one_callback_and_not_for_the_run(self):
        many = self.write("many.csv", "type,size,dies_at\n" + "A,16,\n" * 150)
        self.heaplab("run", many, "--plugin", HERE / "odd.so", "--set=odd.deed=dawdle",
                     "--time-limit=500ms")

    def test_live_and_record_take_it(self):
        truth = self.json("live", "leak", *SMALL)["types"]
        self.assertEqual(self.json("live", "leak", *EVERY_OBJECT)["types"], truth)
        self.heaplab("record", "-o", self.folder / "leak.hlt", "leak", *EVERY_OBJECT)
        self.assertEqual(self.json("live", self.folder / "leak.hlt")["types"], truth)

    def test_a_bare_file_name_is_in_this_folder(self):
        done = self.heaplab("list", f"--plugin={TAGGED.name}", cwd=TAGGED.parent)
        self.assertIn("tagged.interval", done.stdout)


class Refusals(Case):
    def refused(self, *paths):
        words = [word for path in paths for word in ("--plugin", path)]
        message = self.heaplab("run", "steady", *words, status=2).stderr
        self.assertIn(os.fspath(paths[-1]), message)
        return message

    def test_each_flaw_is_named(self):
        for flaw, words in {
            "abi": "built for plug-in ABI 77, but heaplab 0.2.0 has ABI 1; rebuild it",
            "entry": "it lacks HL_PLUGIN(strategy)",
            "size": "must set .size",
            "name": "needs a name of up to 40 letters",
            "taken": "there is a strategy named sampled already",
            "list": "claims answers, but has no `list`",
            "find": "has no `find_address`",
            "setting": "flawed.mode needs choices made of letters",
            "clash": "gc.gen0 exists already, with another meaning",
        }.items():
            self.assertIn(words, self.refused(HERE / f"flawed-{flaw}.so"))

    def test_check_survives_a_static_constructor(self):
        for flaw, words in {"abort": "crashed with SIGABRT (Aborted)", "pause": "hung"}.items():
            done = self.heaplab("check", "--plugin", HERE / f"flawed-{flaw}.so", status=2)
            self.assertIn(f"flawed-{flaw}.so: it {words} while it was being loaded", done.stderr)

    def test_other_files(self):
        self.assertIn("No such file", self.refused(self.folder / "missing.so"))
        self.assertIn("cannot be loaded", self.refused(self.write("text.so", "text")))
        self.assertIn("use --clr-profiler", self.refused(BUILD / "libheaplab-clr.so"))
        self.assertIn("named tagged already", self.refused(TAGGED, TAGGED))

    def test_nothing_is_read_past_the_size_of_an_older_strategy(self):
        result = self.json("compare", "steady", "--strategy=flawed", "--plugin",
                           HERE / "flawed-old.so", *SMALL)
        self.assertEqual(result["strategies"][0]["verdict"], "unchecked")


main()
