"""The file that `--format html` writes. test_pages.py opens it in a browser."""
import re

from harness import ROOT, SMALL, main
from page_case import PageCase, embedded_in

RECORDINGS = ROOT / "tests/trace/version1"


class Html(PageCase):
    def test_a_page_holds_the_json_of_its_verb(self):
        for command in (["compare", "leak", "--strategy", "side-table,sampled"],
                        ["sweep", "leak", "--strategy", "sampled", "--vary", "leak.pages=100,200"],
                        ["gcstats", "induced"], ["live", "server", "--by", "site"],
                        ["live", "leak", "--by", "age"], ["explain", "leak"]):
            with self.subTest(command):
                self.assertEqual(embedded_in(self.page(*command, *SMALL)),
                                 self.json(*command, *SMALL))

    def test_live_goes_by_site_where_it_can(self):
        for arguments, by in ((["leak", *SMALL], "site"), ([RECORDINGS / "clr.hlt"], "type"),
                              (["leak", *SMALL, "--strategy", "snapshot"], "type")):
            self.assertEqual(embedded_in(self.page("live", *arguments))["by"], by)

    def test_it_refers_to_no_other_file_and_credits_its_library(self):
        text = self.page("gcstats", RECORDINGS / "clr-pauses.hlt").read_text("utf-8")
        self.assertEqual(re.findall(r'<\w+[^<>]* (?:src|href)="([^"]*)"', text), ["data:,"])
        self.assertRegex(text, "Copyright.*Mike Bostock")
        self.assertIn("Redistribution and use in source and binary forms", text)

    def test_other_verbs_refuse_it(self):
        for verb in "run", "diff":
            done = self.heaplab(verb, "leak", "--format", "html", status=2)
            self.assertIn("unknown format 'html'", done.stderr)


if __name__ == "__main__":
    main()
