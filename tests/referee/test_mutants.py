import sys

from harness import ROOT, Case, main

sys.path.insert(0, str(ROOT / "tools"))
import mutants  # noqa: E402


class Mutants(Case):
    def test_every_mutant_still_changes_exactly_one_place(self):
        listed = mutants.read_mutants()
        self.assertGreaterEqual(len(listed), 40)
        for mutant in listed:
            self.assertNotEqual(mutant.mutated_text(), mutant.path.read_text(), mutant.heading)


main()
