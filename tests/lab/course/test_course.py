"""The lessons, `learn` and `mark`, as students and a teacher use them."""
import csv
import io
import os
import re
import shutil
from xml.etree import ElementTree

from harness import ROOT, Case, main, settings

LESSONS = ROOT / "docs/lessons"
# These are the answers that docs/lessons/discussion.md gives reasons for.
KEY = {
    "0a-roots": {"survivors": "config, path, request", "at-once": "yes", "last": "none"},
    "0b-marking": {"marked": "a, b, c", "cut": "2"},
    "0c-sweeping": {"swept": "none", "hole": "128", "compacted": "b, c"},
    "0d-copying": {"moved": "leaf, right, left, top", "lowest": "top", "bytes": "128"},
    "1-promotion": {"where": "1", "gen0": "old, child", "gen1": "none"},
    "2-write-barrier": {"survivors": "parent, host, guest"},
    "3-pinning": {"moved": "first, second, third", "wasted": "24", "released": "buffer, third"},
    "4-large-objects": {"pinned": "no", "unpinned": "yes"},
    "5-ranges": {"eager": "at a", "patient": "at b"},
    "6-tag-cost": {"held": "2048"},
    "7-sampling": {"small": "64.5", "big": "1", "exact": "no"},
    "8-spans": {"collected": "none", "sampled": "c"},
    "9-background-marking": {"grey": "cache, middle", "survivors": "head, cache, middle, last",
                             "next": "head, middle, last"},
}
QUIZ = """-- Quiz
local Node = class("Node", { size = 1000 })
local a, b, c = keep(Node "a"), Node "b", keep(Node "c")
ask("who", "Who survives?", { a, b, c })
ask("bytes", "How many bytes survive?", { within = 0.1 })
collect(0)
answer("who", alive)
answer("bytes", heap().gen1.bytes)
print("The collection is over.")
ask("again", "Does `a` survive another?")
collect(0)
answer("again", alive(a))
"""
RIGHT = "name: Zoë\nquiz/who: a, c\nquiz/bytes: 2000\nquiz/again: yes\n"


class CourseCase(Case):
    def setUp(self):
        super().setUp()
        for name in "lessons", "class":
            (self.folder / name).mkdir()
        self.write("lessons/quiz.lua", QUIZ)

    def mark(self, *words, lessons="lessons", status=0):
        return self.heaplab("mark", "class", "--lessons", lessons, *words, status=status,
                            cwd=self.folder, errors="replace", timeout=120)

    def rows(self, **options):
        table = self.mark("--format", "csv", **options).stdout
        return {row["file"]: row for row in csv.DictReader(io.StringIO(table))}

    def learn(self, typed, *words, lessons="lessons", status=0):
        return self.heaplab("learn", lessons, *words, input=typed, status=status, cwd=self.folder)


class Lessons(CourseCase):
    def test_a_student_who_knows_the_discussion_earns_every_point(self):
        answers = {f"{lesson}/{name}": text for lesson in KEY for name, text in KEY[lesson].items()}
        shown = self.learn("\n".join(["Zoë", *answers.values()]), "-o", "class/zoe.txt",
                           lessons=LESSONS).stdout
        self.assertIn(f"{len(answers)} of the {len(answers)} are right", shown)
        self.assertEqual(self.rows(lessons=LESSONS)["zoe.txt"], {
            "file": "zoe.txt", "name": "Zoë", "credit": str(len(answers)),
            "out_of": str(len(answers)), "unreadable": "false", "note": "",
            **dict.fromkeys(answers, "1")})

    def test_each_has_a_title_a_discussion_and_no_written_answer(self):
        self.assertEqual(self.json("run", LESSONS)["passed"], len(KEY))
        self.assertEqual(re.findall(r"^## (.*)", (LESSONS / "discussion.md").read_text(), re.M),
                         list(KEY))
        for name in KEY:
            with self.subTest(name):
                text = (LESSONS / f"{name}.lua").read_text()
                self.assertRegex(text, r"\A-- [A-Z][^.\n]*\n-- ")
                self.assertNotRegex(text, r'answer\("[\w-]+", (true|false|\d|")')
                self.assertIn(f"/{name}.lua)", (ROOT / "docs/guides/teaching.md").read_text())
                self.heaplab("explain", LESSONS / f"{name}.lua")

    def test_the_barrier_is_what_saves_the_child(self):
        lesson = LESSONS / "2-write-barrier.lua"
        self.assertIn("an object was lost", self.heaplab("run", lesson).stdout)
        self.assertIn("an object was lost", self.heaplab("compare", lesson, status=2).stderr)
        self.assertIn("child",
                      self.json("run", lesson, *settings(gc_barrier=1))["questions"][0]["answer"])
        saved = self.json("explain", lesson, "--gc", 2, *settings(gc_barrier=1))
        self.assertEqual(saved["objects"][1]["reached"]["by"], "card")


class Learning(CourseCase):
    def test_no_answer_is_shown_before_the_predictions_that_it_would_give_away(self):
        for typed, revealed in ("a\n", 0), ("a\n2000\n", 2), ("a\n2000\nn\n", 3):
            (self.folder / "answers.txt").unlink(missing_ok=True)
            shown = self.learn("Zoë\n" + typed).stdout
            self.assertEqual(shown.count("the run gives"), revealed)
            self.assertEqual("\nThe collection is over." in shown, revealed == 3)
        self.assertIn("Wrong (line 4): you predicted a; the run gives a, c.", shown)
        self.assertIn("1 of the 3 are right", shown)

    def test_it_asks_again_after_a_slip_and_goes_on_where_it_stopped(self):
        shown = self.learn("Zoë\nd\n\nC,a\n").stdout
        self.assertIn("'d' is not understood", shown)
        self.assertIn("has 1 of the 3 predictions", shown)
        self.assertNotIn("Line 4", self.learn("2,000\nY\n").stdout)
        self.assertNotIn("Line", self.learn("b\n").stdout)
        self.assertEqual((self.folder / "answers.txt").read_text(), RIGHT)

    def test_it_adds_to_an_answers_file_and_to_nothing_else(self):
        path = self.write("old.txt", "# mine\nname: Zoë\nother/q: 3".encode("utf-16"))
        self.learn("a\n", "-o", path)
        self.assertEqual(path.read_text(), "# mine\nname: Zoë\nother/q: 3\nquiz/who: a\n")
        essay = self.write("essay.txt", "An essay\n")
        self.assertIn("essay.txt: line 1", self.learn("Zoë\n", "-o", essay, status=2).stderr)
        self.assertIn("is a lesson", self.learn("Zoë\n", "-o", "lessons/quiz.lua", status=2).stderr)
        self.assertEqual(essay.read_text(), "An essay\n")


class Marking(CourseCase):
    def test_each_question_earns_its_own_credit(self):
        cases = {"who: c,a": "100", "who: a": "000", "who: a, b, c": "000", "who: none": "000",
                 "who: ,": "000", "bytes: 2199": "010", "bytes: 1801.5": "010",
                 "bytes: 2201": "000", "bytes: nan": "000", "bytes: 20,00": "000",
                 "again: y": "001", "again: no": "000", "again: yes, no": "000",
                 "again: yes\nquiz/again: no": "000", "again: no\nquiz/again: yes": "000",
                 "again: no\nquiz/again: yes\nquiz/again: yes": "000",
                 "again: yes\nquiz/again: YES": "001", "again: yes\ncredit: 3\nnonsense": "001"}
        for number, text in enumerate(cases):
            self.write(f"class/{number}.txt", f"quiz/{text}")
        rows = self.rows(status=2)
        for number, (text, credit) in enumerate(cases.items()):
            row = rows[f"{number}.txt"]
            self.assertEqual(row["quiz/who"] + row["quiz/bytes"] + row["quiz/again"], credit, text)
            self.assertEqual(int(row["credit"]), credit.count("1"))
        self.assertIn("line 2: line 1 has another answer", rows["13.txt"]["note"])
        self.assertIn("line 3: this is not", rows["17.txt"]["note"])

    def test_the_teachers_copy_decides(self):
        self.write("class/zoe.txt", RIGHT + "quiz/dropped: yes\n")
        self.assertIn("do not ask the question on line 5", self.rows()["zoe.txt"]["note"])
        self.write("lessons/quiz.lua", QUIZ.replace('Node "b"', 'keep(Node "b")'))
        result = self.json("mark", "class", "--lessons", "lessons/quiz.lua", cwd=self.folder)
        self.assertEqual(result["files"][0]["answers"], {
            "quiz/who": {"given": "a, c", "credit": 0},
            "quiz/bytes": {"given": "2000", "credit": 0},
            "quiz/again": {"given": "yes", "credit": 1}})
        self.assertEqual([(each["answer"], each["right"]) for each in result["questions"]],
                         [("a, b, c", 0), ("3000", 0), ("yes", 1)])

    def test_files_as_students_save_them(self):
        (self.folder / "class/Zoë_17_submission").mkdir()
        files = {"bom.txt": RIGHT.encode("utf-8-sig"), "crlf.TXT": RIGHT.replace("\n", "\r\n"),
                 "cr": RIGHT.replace("\n", "\r"), "le.txt": RIGHT.encode("utf-16"),
                 "be.txt": ("\ufeff" + RIGHT).encode("utf-16-be"),
                 "answers (1).txt.txt": RIGHT.replace(" ", "\u00a0").rstrip(),
                 "Zoë_17_submission/answers.txt": RIGHT,
                 "typed.txt": "\n  Name : Zoë \nQuiz/Who:C , A,\n\tquiz/bytes:\t2,000\n"
                              "quiz/again: Yes\n\n"}
        for name, content in files.items():
            self.write(f"class/{name}", content)
        self.write("class/.DS_Store", b"\0")
        self.assertEqual({name: (row["name"], row["credit"], row["note"])
                          for name, row in self.rows().items()},
                         dict.fromkeys(files, ("Zoë", "3", "")))

    def test_a_file_that_cannot_be_read_earns_nothing_and_stops_no_other(self):
        causes = {"empty.txt": ("", "it is empty"), "blank.txt": ("name: Zoë", "no question"),
                  "code.lua": ("while true do end", "line 1: this is not"),
                  "word.docx": (b"PK\3\4\0" + RIGHT.encode(), "save it as plain"),
                  "mac.rtf": ("{\\rtf1\n" + RIGHT, "save it as plain"),
                  "cut.txt": (RIGHT.encode("utf-16")[:-1], "UTF-16 is damaged"),
                  "huge.txt": (RIGHT * 5000, "larger than 256 KiB"),
                  "pipe": (None, "not an ordinary file"), "link": (None, "No such file")}
        for name, (content, _) in causes.items():
            if content is not None:
                self.write(f"class/{name}", content)
        os.mkfifo(self.folder / "class/pipe")
        (self.folder / "class/link").symlink_to("nowhere")
        self.write("class/zoe.txt", RIGHT)
        rows, text = self.rows(status=2), self.mark(status=2).stdout
        junit = self.mark("--format", "junit", status=2)
        errors = {suite.get("name"): suite.get("errors")
                  for suite in ElementTree.fromstring(junit.stdout)}
        self.assertEqual((rows["zoe.txt"]["credit"], errors["zoe.txt"]), ("3", "0"))
        for name, (_, cause) in causes.items():
            self.assertEqual((rows[name]["credit"], errors[name]), ("0", "3"))
            self.assertIn(cause, rows[name]["note"])
            self.assertIn(f"{name} earns nothing: ", text)
            self.assertIn(f"{name} earns nothing: ", junit.stderr)

    def test_students_text_stays_text(self):
        name = '=1+1,"</property>&\x1b[2J\uffff'
        self.write("class/@<a>.txt", f"name: {name}\nquiz/who: ]]><b>\nquiz/again: no\n"
                                     "quiz/bytes: 2000")
        self.write("class/latin.txt", RIGHT.encode("latin-1"))
        rows = self.rows()
        self.assertEqual(rows["'@<a>.txt"]["name"], "'" + name.replace("\x1b", "?"))
        self.assertEqual((rows["latin.txt"]["name"], rows["latin.txt"]["credit"]), ("Zo?", "3"))
        self.assertNotIn("\x1b", self.mark().stdout)
        suite = ElementTree.fromstring(self.mark("--format", "junit").stdout)[0]
        self.assertEqual(suite.attrib, {"name": "@<a>.txt", "tests": "3", "failures": "2",
                                        "errors": "0"})
        self.assertEqual(suite.find("*/property").get("value"), '=1+1,"</property>&?[2J???')
        cases = suite.iter("testcase")
        self.assertEqual([[each.get("message") for each in case] for case in cases],
                         [["the answer on line 2 cannot be marked"], [], ["'no' is wrong"]])
        self.assertIn("']]><b>' is not understood", suite.find("system-out").text)

    def test_the_teachers_mistakes_are_named_and_replace_nothing(self):
        self.assertIn("no file in this folder", self.mark(status=2).stderr)
        zoe = self.write("class/zoe.txt", RIGHT)
        self.assertIn("--lessons DIR", self.heaplab("mark", zoe, status=2).stderr)
        self.assertIn("nowhere: No such file", self.mark(lessons="nowhere", status=2).stderr)
        self.assertIn("asks a question", self.mark(lessons="class", status=2).stderr)
        for target in zoe, "lessons/quiz.lua":
            self.assertIn("will not replace", self.mark("-o", target, status=2).stderr)
        shutil.copytree(self.folder / "lessons", self.folder / "lessons/old")
        self.assertIn("both ask quiz/who", self.mark(status=2).stderr)
        self.write("lessons/old/quiz.lua", "\nexpect(1, 2)")
        self.assertIn("quiz.lua:2: expected 2", self.mark(status=2).stderr)


if __name__ == "__main__":
    main()
