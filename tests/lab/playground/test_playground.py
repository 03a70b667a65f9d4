"""The playground, as a student uses it: from disk, in a browser. `./dev playground` builds it."""
import base64
import csv
import gzip
import json
import unittest

from browser import PHONE
from browser_case import BrowserCase
from harness import BUILD, ROOT, main, settings

PAGE = BUILD / "playground.html"
LESSONS = ROOT / "docs/lessons"
LIMITS = settings(scenario_steps=10000000, scenario_memory="48MiB")
EDITOR = "document.querySelector('.CodeMirror').CodeMirror"
# Notes each question that the page puts to its engine, with the engine's reply.
EAVESDROP = """(post => { window.heard = []; Worker.prototype.postMessage = function (request) {
  const note = ({ data }) => heard.push([request, data]);
  if (request.question) this.addEventListener("message", note, { once: true });
  post.call(this, request); }; })(Worker.prototype.postMessage)"""

STORY = """local Node = class("Node", { "next", size = 64 })
local function make(name)
  return Node(name)
end
make "litter"
local head = keep(make "head")
collect(0)
head.next = make "tail"
print("so far, so good")
"""


def take_memory(result):
    """Removes the sizes of the strategies' memory, and returns them."""
    return [state.pop(key) for strategy in result["strategies"]
            for state in [strategy, *map(strategy.get, ["before", "after", "next"])] if state
            for key in ("peak_bytes", "memory_bytes") if key in state]


@unittest.skipUnless(PAGE.exists(), "./dev playground has not been run")
class PlaygroundCase(BrowserCase):
    def start(self, text=None, **options):
        self.visit(PAGE.as_uri(), **options)
        if text is not None:
            self.open_file("story.lua", text)

    def settle(self):
        self.browser.wait_until_drawn()

    def text(self, selector):
        return " ".join(self.browser.each(selector, "e.closest('[hidden]') ? '' : e.textContent"))

    def press(self, *keys):
        for key in keys:
            self.browser.press(key)
            self.settle()

    def click(self, selector):
        self.browser.click(selector)
        self.settle()

    def choose(self, menu, value):
        self.browser.each(menu, f"(e.value = {json.dumps(value)},"
                          " e.dispatchEvent(new Event('change')))")
        self.settle()

    def open_file(self, name, content):
        self.browser.each("main", "e.ariaBusy = 'true'")
        self.browser.choose_file("#file", self.write(name, content))
        self.settle()

    def source(self):
        return self.browser.evaluate(f"{EDITOR}.getValue()")

    def drawn(self):
        return self.browser.each("#heap .object", "e.__data__.label")

    def place(self):
        return " ".join([self.text(".steps h1"), self.text(".steps [aria-current]")]).strip()

    def costs(self):
        return {title: rest for title, *rest in
                self.browser.each("#costs dl div", "[...e.children].map(each => each.textContent)")}

    def predict(self, value):
        """Fills in the open question."""
        if isinstance(value, list):
            for choice in value:
                self.browser.each("#questions .open label",
                                  f"e.textContent === {json.dumps(choice)} && e.click()")
        else:
            self.browser.each("#questions .open input", f"e.value = {value}")
        self.browser.each("#questions .open button", "e.click()")

    def take_lesson(self, name):
        """Predicts what the program finds, and so opens all of the lesson."""
        self.choose("#documents", name)
        questions = self.json("run", LESSONS / f"{name}.lua").get("questions", [])
        for question in questions:
            self.browser.each("#questions article:last-child > button", "e.click()")
            self.settle()
            self.predict(question["answer"])
        return questions


class Engine(PlaygroundCase):
    def assert_same_as_native(self, least):
        heard = self.browser.evaluate("heard.splice(0)")
        self.assertGreaterEqual(len(heard), least)
        for request, reply in heard:
            self.write(request["file"], request["text"])
            question = ["--" + request["question"], request["number"]]
            chosen = [word for each in request["settings"].split() for word in ("--set", each)]
            found = json.loads(reply)
            native = self.json("explain", request["file"], "--strategy", request["strategy"],
                               *question[:1 + (request["question"] != "outline")], *LIMITS, *chosen,
                               cwd=self.folder)
            # The program also declares the settings of sources that the playground does not have.
            self.assertLessEqual(found.pop("settings").items(), native.pop("settings").items())
            # A profiler's own memory holds pointers, and WebAssembly's are half as long.
            for size, native_size in zip(take_memory(found), take_memory(native), strict=True):
                self.assertTrue(native_size / 2 <= size <= native_size, (size, native_size))
            self.assertEqual(found, native, (request["file"], question))

    def visit_collections(self, most):
        self.browser.each(".stepper", "e.focus()")
        self.press("Home")
        for _ in range(most):
            self.browser.each("#later-collection", "e.click()")
            self.settle()
        self.press("End")

    def test_every_lesson_gives_the_programs_json(self):
        self.start()
        self.browser.evaluate(EAVESDROP)
        for lesson in sorted(LESSONS.glob("*.lua")):
            with self.subTest(lesson.name):
                questions = self.take_lesson(lesson.stem)
                self.visit_collections(2)
                self.assertEqual(len(self.browser.each("#questions .right")), len(questions))
                self.assertEqual(self.text("#problem"), "")
                self.assert_same_as_native(least=5)

    def test_every_menu_gives_the_programs_json(self):
        self.start()
        self.choose("#documents", "scenario")
        self.click("#later-collection")
        self.browser.evaluate(EAVESDROP)
        for menu in "#collector", "#profiler":
            for value in self.browser.each(f"{menu} option", "e.value")[::-1]:
                self.choose(menu, value)
                self.assertEqual(self.text("#problem"), "", value)
                self.assert_same_as_native(least=2)

    def test_a_large_heap_gives_the_programs_json(self):
        self.start()
        self.browser.evaluate(EAVESDROP)
        self.open_file("large.lua", """settings "gc.gen0=64k gc.sparse=1 ranges.threads=2"
            local Node = class("Node", { "next", size = 40 })
            for i = 1, 3000 do root[math.random(500)] = Node() end
            for i = 1, 3 do Node { size = "1m" } collect() end""")
        self.visit_collections(2)
        self.assertEqual(len(self.browser.each("#heap.summary")), 0)  # 500 objects are left
        self.assert_same_as_native(least=6)


class Stepping(PlaygroundCase):
    def test_the_whole_program_forward_and_back(self):
        self.start(STORY)
        self.browser.tab_to("[aria-label=next]")
        self.press("Home")
        seen = []
        while True:
            seen.append((self.place(), self.browser.each(".running .CodeMirror-linenumber"),
                         self.drawn(), self.text("#printed")))
            if self.browser.focused("e.ariaDisabled") == "true":
                break
            self.press("Enter")
        places = [place for place, *_ in seen]
        phases = ["1 Why", "2 Roots", "3 Mark", "4 Plan", "5 Relocate", "6 Compact"]
        self.assertEqual(places[:20], [
            "Start", *(f"Line {line}" for line in (1, 4, 5, 3, 6, 3, 6)),
            *(f"Collection 1 of 3: gen0 {phase}" for phase in phases),
            *(f"Line {line}" for line in (7, 8, 3, 8, 9)), "Collection 2 of 3: gen2 1 Why"])
        self.assertEqual(len(places), 31)
        self.assertEqual(seen[8][1:], (["7"], ["litter", "head"], ""))
        self.assertEqual(seen[18][1:], (["9"], ["head", "tail"], "so far, so good\n"))
        for place, _, drawn, printed in seen[-2::-1]:
            self.press("ArrowLeft")
            self.assertEqual((self.place(), self.drawn(), self.text("#printed")),
                             (place, drawn, printed))
        self.assertEqual(self.browser.focused("e.ariaLabel"), "next")

    def test_collections_come_in_the_order_of_the_run(self):
        self.start('settings "gc.every=1"\nlocal A = class "A"\nfor i = 1, 1100 do A() end')
        self.browser.each(".stepper", "e.focus()")
        self.press("End", "ArrowLeft", "ArrowLeft")
        self.assertRegex(self.place(), r"Collection 1,\d\d\d of")

        self.choose("#documents", "scenario")
        self.choose("#collector", "background")
        order = [each["index"] for each in self.json(
            "explain", ROOT / "lab/playground/sandbox.lua", "--outline",
            *settings(vm_background=1))["collections"]]
        self.assertNotEqual(order, sorted(order))
        self.press("Home")
        for index in order:
            self.click("#later-collection")
            self.assertIn(f"Collection {index} of", self.place())

    def test_an_object_is_followed_through_its_life(self):
        self.start(STORY)
        self.browser.tab_to("#strip")
        self.press("ArrowDown")
        self.assertEqual(self.text("#life b"), "litter")
        self.assertEqual(self.browser.each("#life small"), ["line 3", "collection 1"])
        self.click("#life li:last-child button")
        self.assertIn("does not reach it", self.text("#life p"))
        self.press("End")
        self.assertIn("already been freed", self.text("#life p"))
        self.assertIn("write barrier", (self.press("ArrowLeft"), self.text("#caption"))[1])
        self.assertEqual(len(self.browser.each("#heap .card")), 1)

    def test_the_menus_change_the_heap_and_the_costs(self):
        self.start()
        self.choose("#documents", "scenario")
        self.click("#later-collection")
        self.press("6")
        self.assertEqual(self.browser.each("#callbacks, #beliefs *"), [])
        moved, collections = self.costs()["moved"][0], self.costs()["collections"][0]
        self.choose("#collector", "sweeping")
        self.assertRegex(self.place(), "Collection 1 .* Sweep")
        self.assertEqual(self.costs()["moved"], ["0 B", f"▼ was {moved}"])
        self.choose("#nursery", "4MiB")
        self.assertEqual(self.costs()["collections"], ["0", f"▼ was {collections}"])
        self.choose("#profiler", "side-table")
        self.assertIn("side-table: The referee checked", self.text("#costs"))
        self.assertIn("GarbageCollectionFinished", self.text("#callbacks"))
        self.assertEqual(self.text("#beliefs h3")[:10], "side-table")
        self.look("playground-profiler")

    def test_at_phone_width_nothing_overflows_and_the_newest_object_shows(self):
        self.start(size=PHONE)
        self.look("playground-phone")
        self.choose("#documents", "scenario")
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), PHONE[0])
        newest = self.browser.each("#heap .object", "e.getBoundingClientRect().toJSON()")[-1]
        self.assertTrue(0 < newest["left"] < newest["right"] < PHONE[0], newest)
        self.assertGreater(self.browser.each("#strip", "e.scrollLeft")[0], 0)
        self.click("[aria-label=next]")
        self.assertIn("Why", self.place())


class Lessons(PlaygroundCase):
    def test_nothing_is_given_away_before_a_prediction(self):
        self.start()
        first, *_ = self.json("run", LESSONS / "0a-roots.lua")["questions"]
        self.look("playground-lesson")
        self.browser.tab_to("#strip")
        self.press("ArrowDown", "End", "PageDown")
        self.click("#later-collection")
        self.assertEqual(self.place(), f"Line {first['asked_line']}")
        self.assertEqual(len(self.browser.each("#life li")), 1)
        self.assertEqual(self.browser.each("#costs dd, #discussion, .marks i"), [])

        self.browser.tab_to("#questions input")
        self.press(" ")
        self.browser.tab_to("#questions button")
        self.press("Enter")
        self.assertIn(f"You predicted {first['choices'][0]}. Step on", self.text(".outcome"))
        self.assertEqual(self.browser.focused("e.ariaLabel"), "next")
        self.press("Enter", "Enter", "Enter")
        self.look("playground-marking")
        self.assertEqual(self.browser.each("#questions :is(.right, .wrong)"), [])
        self.press("Enter", "Enter", "Enter", "Enter", "Enter")
        self.assertIn(f"The run gave {', '.join(first['answer'])}.", self.text(".wrong"))
        self.browser.reload()
        self.assertEqual(self.browser.each(f"[data-question={first['id']}] input"), [])

    def test_saved_answers_are_marked_and_practice_is_left_out(self):
        self.start()
        questions = self.take_lesson("0a-roots") + self.take_lesson("6-tag-cost")
        self.press("End")
        self.assertEqual(set(self.browser.each("#beliefs .belief")), {"tracked"})
        self.choose("#documents", "1-promotion")
        self.choose("#profiler", "side-table")
        self.assertIn("will not go in your answers", self.text("#questions"))
        self.predict(self.json("run", LESSONS / "1-promotion.lua")["questions"][0]["answer"])
        self.assertIn("You predicted", self.text("#questions"))
        self.browser.click("#answers")
        self.browser.type("Ada L")
        saved = self.browser.download(lambda: self.browser.press("Enter"))
        self.assertEqual(len(saved.read_text().splitlines()), 1 + len(questions))
        self.write("answers.txt", saved.read_bytes())
        marks = self.heaplab("mark", self.folder, "--lessons", LESSONS, "--format", "csv").stdout
        row, = csv.DictReader(marks.splitlines())
        self.assertEqual((row["name"], int(row["credit"])), ("Ada L", len(questions)))


class Failures(PlaygroundCase):
    def test_an_error_is_shown_at_its_line_as_it_is_typed(self):
        self.start(STORY)
        self.browser.tab_to(".CodeMirror textarea")
        self.press("Control+End")
        self.browser.type("head.nxt = nil")
        self.settle()
        self.assertEqual(self.browser.each(".failed .CodeMirror-linenumber"), ["10"])
        self.assertIn("nxt", self.text(".why"))
        self.assertEqual(self.drawn(), ["head", "tail"])
        self.look("playground-error")
        self.browser.type(" )")
        self.settle()
        self.assertRegex(self.text("#problem"), "^Line 10: unexpected symbol")
        self.browser.press(*["Backspace"] * 16)
        self.settle()
        self.assertEqual(self.browser.each(".failed, .why, [inert], #problem:not([hidden])"), [])
        self.press("Tab")
        self.assertFalse(self.browser.focused("e.matches('textarea')"))

    def test_a_runaway_scenario_gives_a_message(self):
        self.start()
        node = 'local Node = class("Node", { "next" })\n'
        for text, message in [
                ("\nwhile true do end", "Line 2: stopped at the limit of 10000000 steps"),
                (node + 'while true do keep(Node { size = "80k" }) end', "Line 2: .*48MiB"),
                (node + 'Node { size = "5g" }', "Line 2: .*limit of 48MiB"),
                ('settings "scenario.memory=64g scenario.steps=1000000000000"\n' + node
                 + 'Node { size = "4097m" }', "Line 3: the heap is full"),
                ("local function f() return pcall(f) end\nf()\nerror('still here')", "still here")]:
            with self.subTest(text):
                self.open_file("runaway.lua", text)
                self.assertRegex(self.text("#problem"), message)

    def test_the_page_works_on_while_a_scenario_runs_for_ever(self):
        self.start(STORY)
        self.browser.evaluate(EAVESDROP)
        self.browser.evaluate(f"{EDITOR}.setValue('settings \"scenario.steps=1000000000000\" "
                              "while true do end')")
        self.browser.evaluate("new Promise(done => setTimeout(done, 400))")
        self.assertEqual(self.browser.evaluate("heard"), [])
        self.choose("#documents", "scenario")
        self.assertIn("recent", self.drawn())


class Work(PlaygroundCase):
    def test_it_is_kept_over_a_reload(self):
        self.start(STORY)
        self.choose("#collector", "sweeping")
        self.click("#later-collection")
        self.press("3")
        self.browser.evaluate(f"{EDITOR}.replaceRange('-- é', {{ line: 9 }})")
        self.browser.reload()
        self.assertEqual(self.source(), STORY + "-- é")
        self.assertEqual(self.browser.each("#collector", "e.value"), ["sweeping"])

    def test_a_saved_file_runs_natively_and_opens_again(self):
        self.start("\ufeff" + STORY.replace("\n", "\r\n"))
        self.choose("#nursery", "2KiB")
        saved = self.browser.download(lambda: self.browser.click("#save"))
        self.assertIn("so far, so good", self.heaplab("run", saved).stdout)
        self.choose("#nursery", "")
        self.open_file(saved.name, saved.read_bytes())
        self.assertEqual(self.source(), STORY)
        self.assertEqual(self.browser.each("#nursery, #documents", "e.value"),
                         ["story-2", "2KiB"])
        for content, cause in [(STORY.encode("utf-16"), "not UTF-8"), ("-" * 200001, "longer")]:
            self.open_file("bad.lua", content)
            self.assertRegex(self.text("#notice"), f"bad.lua was not opened: .*{cause}")
            self.assertEqual(self.source(), STORY)

    def test_a_link_carries_the_work_and_stays_text(self):
        markup = "</script><img src=x onerror=console.log(1)>"
        text = (f'-- {markup}\nlocal a = keep(class "{markup}" "{markup}")\nprint(a)\n'
                f'ask("q", "{markup}", {{ "<b>", "<i>" }})\n'
                f'answer("q", "<b>")\nerror("{markup}")\n')
        self.start(text)
        self.choose("#profiler", "side-table")
        self.browser.click("#share")
        self.browser.wait_for("document.querySelector('#sharing').open")
        link = self.browser.each("#link", "e.value")[0]
        self.look("playground-share")
        self.browser.evaluate("localStorage.clear()")
        self.visit(link)
        self.assertEqual(self.source(), text)
        self.assertEqual(self.browser.each("#profiler", "e.value"), ["side-table"])
        for shown in "#printed", "#problem", "#questions legend", "#heap title":
            self.assertIn(markup, self.text(shown))
        self.assertEqual(self.browser.each("img, #questions i"), [])

        self.open_file("story.lua", STORY)
        self.browser.click("#share")
        self.browser.wait_for("document.querySelector('#sharing').open")
        self.browser.each("#pasted", f"e.value = {json.dumps('C:/x.html#' + link.split('#')[1])}")
        self.browser.click("#follow-link")
        self.browser.wait_for(f"{EDITOR}.getValue() === {json.dumps(text)}")
        self.settle()

    def test_a_bad_link_is_refused_and_loses_nothing(self):
        self.start(STORY)
        code = base64.urlsafe_b64encode(gzip.compress(b"-" * 10**7)).decode()
        for code, cause in [(code, "longer than"), (code[:40], "damaged")]:
            self.visit(f"{PAGE.as_uri()}#name=story&code={code}")
            self.assertIn(cause, self.text("#notice"))
            self.assertEqual(self.source(), STORY)


if __name__ == "__main__":
    main()
