"""Whatever a class, method or object is called, its name stays text in every verb and format."""
import csv
import io
import json
import unittest

import harness
from harness import Case

FORMULAS = ["=cmd()", " =1+1", '@SUM(1,"a")', "-2+3"]
CONTROLS = ["a\x1b[2J", "b\x07", "c\x9b2J", "d\x7f", "e\rf", "g\nh", "i\u202ej", "k\u2067l"]
PLAIN = ["Crème.Brûlée<T>", "</script>", "a;b", "en\u2013dash"]
NAMES = FORMULAS + CONTROLS + PLAIN
ACTIVE = "[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"

STORY = """
local Prize = class "Prize"
for _, name in ipairs { %s } do
  method(name)(function()
    keep(class(name, { "prize" })(name)).prize = Prize()
    collect()
  end)
end
""" % ", ".join('"%s"' % "".join(f"\\{byte:03}" for byte in name.encode()) for name in NAMES)

TABLES = [["gcstats"], ["live"], ["live", "--by", "site"], ["diff"], ["why", "--type", "Prize"],
          ["calls"], ["calls", "--view", "counts"]]


@unittest.skipUnless(harness.HAS_LUA, "this build has no Lua")
class Names(Case):
    def output(self, *words):
        """Through a file, because reading a pipe as text would hide a carriage return."""
        self.heaplab(*words, self.write("names.lua", STORY), "-o", self.folder / "out")
        return (self.folder / "out").read_bytes().decode()

    def cells(self, *words):
        return list(csv.reader(io.StringIO(self.output(*words, "--format", "csv"))))

    def test_nothing_acts_on_a_terminal(self):
        questions = [[*words, "--format", kind]
                     for words in TABLES for kind in ("text", "json", "csv")]
        questions += [["explain", "--gc", len(NAMES), "--format", kind]
                      for kind in ("text", "json")]
        for words in *questions, ["live", "--format", "folded"], ["calls", "--view", "trace"]:
            with self.subTest(words):
                text = self.output(*words)
                self.assertIn("Crème.Brûlée<T>", text)
                self.assertNotRegex(text, ACTIVE)

    def test_no_cell_is_a_formula(self):
        for words in TABLES:
            cells = [cell for row in self.cells(*words) for cell in row]
            self.assertEqual([cell for cell in cells if cell.lstrip().startswith(tuple("=@+"))
                              or cell.startswith("-2+")], [], words)

    def test_csv_guards_formulas_and_replaces_only_controls(self):
        self.assertCountEqual(
            [row[0] for row in self.cells("live")[1:]],
            ["Prize", *("'" + name for name in FORMULAS), *PLAIN,
             "a?[2J", "b?", "c?2J", "d?", "e?f", "g?h", "i?j", "k?l"])

    def test_json_keeps_every_name(self):
        rows = json.loads(self.output("live", "--format", "json"))["types"]
        self.assertCountEqual([row["type"] for row in rows], ["Prize", *NAMES])


harness.main()
