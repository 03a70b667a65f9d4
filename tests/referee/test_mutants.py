import sys

from harness import BUILD, ROOT, Case, main

sys.path.insert(0, str(ROOT / "tools"))
import mutants  # noqa: E402


class Mutants(Case):
    def test_every_mutant_still_changes_exactly_one_place(self):
        listed = mutants.read_mutants()
        self.assertGreaterEqual(len(listed), 40)
        for mutant in listed:
            self.assertNotEqual(mutant.mutated_text(), mutant.path.read_text(), mutant.heading)

    def assert_the_toy_is_blamed(self, words, finding):
        [mutant] = [each for each in mutants.read_mutants() if words in each.heading]
        outcome, note = mutants.Tester(BUILD).outcome([["--strategy=header-tag"]], mutant)
        self.assertEqual(outcome, "killed", note)
        self.assertIn(finding, note)

    def test_check_finds_a_full_collection_that_is_not(self):
        self.assert_the_toy_is_blamed("a full collection takes in only", "asked to collect gen2")

    def test_check_does_not_blame_a_strategy_that_was_misled(self):
        self.assert_the_toy_is_blamed("overlapping shown addresses", "overlaps another")

    def test_check_does_not_blame_a_strategy_for_a_crash_of_the_toy(self):
        self.assert_the_toy_is_blamed("dead objects keep their start", "without any profiler")


main()
