"""The installed manual: its commands print what it shows, its links lead somewhere, and its
generated pages are those of this program."""
import re
import sys
import unittest

import harness
from harness import HEAPLAB, ROOT
from reader import follow, manual
from record_case import RecordCase

FOLLOWED = ["README.md", "docs/reference/scenarios.md",
            *(f"docs/guides/{name}.md" for name in
              ["tour", "tag-or-table", "experiments", "profilers", "embedding", "teaching"])]


def pages():
    return sorted(manual().rglob("*.md"))


@unittest.skipUnless(harness.HAS_LUA, "this build has no Lua")
class Commands(RecordCase):
    def follow_all(self, slow):
        for page in FOLLOWED:
            self.setUp()
            with self.subTest(page):
                follow(self, page, slow=slow)

    def test_the_quick_ones(self):
        self.follow_all(slow=False)

    def test_the_whole_manual(self):
        self.follow_all(slow=True)


class Pages(harness.Case):
    def test_every_page_with_commands_is_followed(self):
        self.assertCountEqual([str(page.relative_to(manual())) for page in pages()
                               if re.search(r"^```sh( fails| slow)?$", page.read_text(), re.M)],
                              [*FOLLOWED, "docs/guides/leaks-and-pauses.md"])

    def test_every_link_leads_somewhere(self):
        for page in pages():
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, [
                            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                            for title in re.findall(r"^#+ (.*)", target.read_text(), re.M)])

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page for page in ROOT.glob("docs/*/*.md") if page.parent.name != "lessons"
                          and f"({page.relative_to(ROOT)})" not in readme], [])

    def test_the_code_names_only_pages_that_exist(self):
        sources = [path for folder in ROOT.iterdir() if not folder.name.startswith(("build", "."))
                   for ending in ("c", "h", "py", "html", "md")
                   for path in folder.rglob(f"*.{ending}")]
        named = {name for path in sources
                 for name in re.findall(r"docs/[a-z/-]+\.md", path.read_text(errors="replace"))}
        self.assertGreater(len(named), 10)
        self.assertEqual([name for name in named if not (ROOT / name).exists()], [])

    def test_the_generated_reference_is_current(self):
        for name in "commands", "settings":
            made = self.heaplab(ROOT / "packaging/reference.py", HEAPLAB, name,
                                program=sys.executable).stdout
            self.assertEqual((ROOT / f"docs/reference/{name}.md").read_text(), made,
                             "run ./dev reference")


harness.main()
