"""The options that the help and the manual show for a verb are those that it accepts."""
import functools
import json
import re
import subprocess

from harness import BUILD, HEAPLAB, ROOT, SMALL, Case, main

PLUGIN = BUILD / "examples/tagged.so"
TINY = ["random-graph", "--set", "random.steps=300", "--set", "gc.gen0=8k"]


@functools.cache
def help_of(*verb):
    """The head of each line of help, such as "--seed": "N"."""
    text = subprocess.run([HEAPLAB, *verb, "--help"], capture_output=True, text=True).stdout
    heads = re.findall(r"^  (?:(-.), )?(\S+) (\S*)", text, re.M)
    return {name: value for letter, word, value in heads for name in [letter, word] if name}


def verbs():
    return [name for name in help_of() if not name.startswith("-")]


class Documented(Case):
    def test_every_command_in_the_manual_has_only_its_verb_s_options(self):
        pattern = rf"(?:heaplab |dev run |`)({'|'.join(verbs())}) ([^`#|\n]*)"
        found = {(verb, option) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
                 if page.name != "CHANGELOG.md"
                 for verb, rest in re.findall(pattern, page.read_text().replace("\\\n", ""))
                 for option in re.findall(r"(?<!\S)(--[a-z-]+|-[a-z])", rest.split("-- ")[0])}
        self.assertGreater(len(found), 30)
        self.assertEqual({(verb, option) for verb, option in found
                          if option not in [*help_of(verb), "--help"]}, set())

    def test_a_verb_accepts_every_option_and_choice_in_its_help(self):
        """The command line is read in full, and the verb then misses a source or a file."""
        samples = {"--strategy": "header-tag", "--plugin": PLUGIN, "--set": "gc.gen1=64k",
                   "--vary": "seed=1", "--shard": "1/1", "--tolerance": "0%", "--waive": "leak",
                   "--clr-guid": "{6C1B7A52-3E0D-4F86-9A41-68656170AB01}"}
        partners = {"--tolerance": ["--baseline=missing"], "--clr-guid": ["--clr-profiler=missing"]}
        files = ["--baseline", "--agentpath", "--clr-profiler"]
        needs = {"record": ["-o", "a.hlt"], "why": ["--type", "A"]}
        for verb in verbs():
            for option, value in help_of(verb).items():
                sample = "missing" if option in files else samples.get(option, 1)
                for choice in value.split("|") if "|" in value else [sample]:
                    words = [verb, option, *[choice] * bool(value), *partners.get(option, [])]
                    with self.subTest(words):
                        done = self.heaplab(*words, *needs.get(verb, []), "missing.csv",
                                            status=2, cwd=self.folder)
                        self.assertRegex(done.stderr, "missing|list takes no source|"
                                         "for a real program|a source is run once|has no pages")

    def test_help_lists_a_verb_s_own_formats(self):
        self.assertEqual([help_of(verb).get("--format") for verb in ["check", "why", "export"]],
                         ["text|json|junit", "text|json|csv", None])


class Spellings(Case):
    def test_a_value_may_be_joined_and_options_may_stand_anywhere(self):
        plain = self.json("compare", *TINY, "--strategy", "sampled", "--seed", 7, "--jobs", 2)
        self.assertEqual(plain["seed"], 7)
        for words in [["--seed=7", "-j2", *TINY], ["-j", 2, *TINY, "--seed", 1, "--seed", 7],
                      ["-j=2", "--seed=7", *TINY[1:], "--", TINY[0]]]:
            self.heaplab("compare", "--strategy=sampled", "--format=json", "-oa.json", *words,
                         cwd=self.folder)
            self.assertEqual(json.loads((self.folder / "a.json").read_text()), plain)

    def test_a_plug_in_s_setting_may_come_before_it(self):
        result = self.json("run", "--set", "tagged.interval=1k", *TINY, "--plugin", PLUGIN)
        self.assertEqual(result["settings"]["tagged.interval"], 1024)

    def test_mistakes_are_named(self):
        for words, message in [(["check", "--time", "5"], "check has no option '--time'"),
                               (["compare", "--see=5"], "no option '--see'"),
                               (["compare", "--strat"], "no option '--strat'"),
                               (["compare", "-x"], "no option '-x'"),
                               (["live", "-j2"], "live has no option '-j2'"),
                               (["compare", "--time=1"], "--time takes no value"),
                               (["compare", "-j"], "-j needs a value"),
                               (["compare", "-j0"], "--jobs cannot be '0'"),
                               (["compare", "--", "--time"], "'--time'"),
                               (["compare", "--baseline=a", "--baseline=b"], "--baseline once")]:
            with self.subTest(words):
                self.assertIn(message, self.heaplab(*words, status=2).stderr)


class Effects(Case):
    def test_run_attaches_the_strategy(self):
        tagged = self.json("compare", "leak", *SMALL, "--strategy", "header-tag")["strategies"][0]
        plain, under = (self.json("run", "leak", *SMALL, *words)["collections"]
                        for words in [[], ["--strategy", "header-tag"]])
        self.assertEqual(under, tagged["collections"])
        self.assertGreater(under, plain)

    def test_check_finds_the_same_however_many_runs_go_at_once(self):
        faulty = BUILD / "examples/gallery/survivors-ignored.so"
        for words, status in [(["--strategy", "side-table"], 0), (["--plugin", faulty], 1)]:
            alone, together = (self.json("check", jobs, *words, status=status, cwd=self.folder)
                               for jobs in ["-j1", "-j5"])
            self.assertEqual(together, alone)


main()
