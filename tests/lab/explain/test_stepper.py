"""The stepper, as a reader uses it in a browser."""
from browser import PHONE
from browser_case import BrowserCase
from harness import BUILD, ROOT, SMALL, by_name, main, settings

TOUR = ["explain", ROOT / "docs/tour.lua", "--gc", 2]


class Stepper(BrowserCase):
    def step(self):
        return self.browser.each("nav [aria-current]")[0]

    def boxes(self, selector):
        return self.browser.each(selector, "e.getBoundingClientRect().toJSON()")

    def beliefs(self, strategy):
        return dict(self.browser.each(f"[data-strategy={strategy}] li",
                                      "[e.children[1].textContent, e.children[2].textContent]"))

    def test_keys_and_buttons_step_back_and_forth(self):
        result = self.show(*TOUR)
        self.assertEqual(self.browser.each("#caption"), [result["collection"]["why"]])
        for key, step in [("ArrowLeft", "1 Why"), ("ArrowRight", "2 Roots"), ("PageDown", "3 Mark"),
                          ("End", "7 Afterwards"), ("ArrowRight", "7 Afterwards"),
                          ("ArrowLeft", "6 Compact"), ("4", "4 Plan"), ("Home", "1 Why")]:
            self.browser.press(key)
            self.assertEqual(self.step(), step)
        self.browser.click("[aria-label=next]")
        self.assertEqual(self.step(), "2 Roots")
        self.assertEqual(self.browser.evaluate("location.hash"), "#step=2")

    def test_survivors_slide_along_their_bands_and_back(self):
        result = self.show(*TOUR, place="#step=5", motion=True)
        objects = [each for each in result["objects"] if each["before"]]
        before = self.boxes("#heap .box")
        self.browser.press("ArrowRight")
        at_rest = "![...document.querySelectorAll('#heap *')].some(e => e.__transition)"
        self.browser.wait_for(at_rest)
        after = self.boxes("#heap .box")
        for each, was, now in zip(objects, before, after, strict=True):
            self.assertEqual(now["y"] > was["y"], each["fate"] != "died", each)
            self.assertEqual(abs(now["x"] - was["x"]) > 1, each["fate"] == "moved", each)
        places = {each["id"]: pair for each, *pair in zip(objects, before, after)}
        for plug, band in zip(result["plugs"], self.boxes("#heap .band"), strict=True):
            ends = [box for member in plug["objects"] for box in places[member]]
            self.assertAlmostEqual(band["left"], min(box["left"] for box in ends), delta=2)
            self.assertAlmostEqual(band["right"], max(box["right"] for box in ends), delta=2)
        self.browser.press("ArrowLeft")
        self.browser.wait_for(at_rest)
        self.assertEqual(self.boxes("#heap .box"), before)

    def test_marking_tells_the_dead_from_the_living(self):
        result = self.show(*TOUR)
        self.assertEqual(self.browser.each("#heap .dead"), [])
        self.browser.press("3")
        self.assertEqual(self.browser.each("#heap .dead .name"),
                         [each["label"] for each in result["objects"] if each["fate"] == "died"])
        self.assertEqual(len(self.browser.each(".card:not(.absent)")), result["cards_total"])

    def test_each_callback_is_shown_at_one_step(self):
        result = self.show(*TOUR)
        shown = []
        for key in "1234567":
            self.browser.press(key)
            shown += [text.split()[0] for text in self.browser.each("#callbacks code")]
        self.assertCountEqual(shown, [callback["name"] for callback in result["callbacks"]])

    def test_tags_and_the_table_follow_the_collection(self):
        result = self.show(*TOUR)
        objects = {each["label"]: each for each in result["objects"]}
        tags = by_name(result)["header-tag"]["before"]["entries"]
        self.assertEqual(self.browser.each("text.tag"), [str(entry["id"]) for entry in tags])
        was, now = (f"…{objects['first'][moment]['address'] % 2**24:06x}"
                    for moment in ("before", "after"))
        self.assertEqual(self.beliefs("side-table")["first"], was)
        self.browser.press("6")
        self.assertEqual(self.beliefs("side-table")["first"], f"{was} → {now}")
        self.assertEqual(self.beliefs("side-table")["log"], "dropped")
        self.assertEqual(self.beliefs("header-tag")["log"], "gone")

    def test_a_wrong_belief_is_called_wrong(self):
        self.show("explain", ROOT / "docs/lessons/5-ranges.lua", "--strategy", "side-table",
                  "--plugin", BUILD / "examples/gallery/applied-on-arrival.so", place="#step=6")
        self.assertIn("wrong", self.beliefs("applied-on-arrival")["b"])
        self.assertNotIn("wrong", str(self.beliefs("side-table")))

    def test_a_span_passes_to_its_neighbour(self):
        self.show("explain", ROOT / "docs/lessons/8-spans.lua", place="#step=6")
        self.assertEqual(self.beliefs("old-object")["b"], "span 2.93 KiB, dead")
        self.browser.press("ArrowRight")
        self.assertEqual(self.beliefs("old-object"), {
            "a": "span 0.98 KiB", "b": "dropped", "c": "span 3.91 KiB (+2.93 KiB)",
            "d": "span 0.98 KiB"})

    def test_a_click_follows_an_object_through_its_life(self):
        third = next(each for each in self.show(*TOUR)["objects"] if each["name"] == "third")
        self.browser.click(f"[data-id='{third['id']}'] .box")
        self.browser.press("6")
        self.assertIn("cache holds it from a dirty card", self.browser.each("#life p")[0])
        *places, end = self.browser.each("#life li span")
        self.assertEqual([text.split()[-3::2] for text in places],
                         [[each["generation"], hex(each["address"])] for each in third["life"]])
        self.assertEqual(end, "still alive")
        self.assertEqual(self.browser.each("#beliefs .followed .label"), ["third"] * 4)
        self.browser.press("Escape")
        self.assertEqual(self.browser.each(".followed, #life *"), [])

    def test_a_lost_object_leaves_a_dangling_reference(self):
        result = self.show("explain", ROOT / "docs/lessons/2-write-barrier.lua", "--gc", 2,
                           place="#step=7")
        self.assertIn(result["stopped"], self.browser.each("#caption")[0])
        self.assertEqual(len(self.browser.each(".dangling")), 1)

    def test_the_keyboard_follows_and_scrolls_and_keeps_its_place(self):
        self.show(*TOUR, size=PHONE)
        self.browser.tab_to("[aria-label=next]")
        self.browser.press(*["Enter"] * 8)
        self.assertEqual((self.step(), self.browser.focused("e.ariaLabel")),
                         ("7 Afterwards", "next"))
        self.browser.tab_to("#strip")
        self.browser.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
        self.assertEqual(self.browser.each("#life b"), ["log"])
        start = self.browser.each("#strip", "e.scrollLeft")[0]
        self.browser.press("ArrowRight")
        self.browser.wait_for(f"document.querySelector('#strip').scrollLeft > {start}")
        self.browser.press("ArrowLeft", "PageUp")
        self.assertEqual(self.step(), "6 Compact")
        self.look("stepper-phone")

    def test_at_phone_width_it_opens_on_what_is_collected(self):
        for source, selector in [(TOUR, "#heap .unmarked"),
                                 (["explain", "server", *SMALL, "--gc", 9], ".region:not(.older)")]:
            self.show(*source, size=PHONE)
            self.assertTrue(0 < self.boxes(f"#strip :is({selector})")[0]["left"] < 60)
            self.assertEqual(self.browser.each("html", "e.scrollWidth"), [PHONE[0]])

    def test_a_large_heap_is_not_animated_and_its_key_and_rows_are_true(self):
        result = self.show("explain", "server", *SMALL, *settings(sample_interval=300), "--gc", 9,
                           place="#step=3", motion=True)
        self.browser.press("ArrowRight")
        self.assertGreater(len(result["plugs"]), 20)
        self.assertEqual(self.browser.each("#heap", "e.getAnimations({subtree: true}).length"), [0])
        style = "[getComputedStyle(e).fill, getComputedStyle(e).fillOpacity]"
        in_picture = self.browser.each("#heap :is(rect, path)", style)
        self.assertGreaterEqual(len(self.browser.each(".under-heap .key rect")), 5)
        for swatch in self.browser.each(".under-heap .key rect", style):
            self.assertIn(swatch, in_picture)
        self.look("stepper-large")
        listed = {each["id"] for each in result["objects"]}
        entries = by_name(result)["old-object"]["before"]["entries"]
        self.assertEqual(
            self.browser.each("[data-strategy=old-object] li",
                              "getComputedStyle(e).cursor == 'pointer'"),
            [(each["object"] or each.get("was")) in listed for each in entries])

    def test_ranges_show_their_addresses_and_odd_counts_are_explained(self):
        result = self.show(*TOUR, place="#step=4")
        for text, plug in zip(self.browser.each("#callbacks samp"), result["plugs"], strict=True):
            self.assertRegex(text, f"{hex(plug['from'])} (→ {hex(plug['to'])}|stays)")
        self.assertEqual(self.column("plugs", "to"), [hex(each["to"]) for each in result["plugs"]])
        self.browser.press("6")
        self.assertIn("profilers' own weak handles", self.browser.each(".note")[0])

    def test_copies_arrive_in_the_order_of_the_scan(self):
        result = self.show("explain", ROOT / "docs/lessons/0d-copying.lua", place="#step=3")
        reached = sorted((each for each in result["objects"] if each["reached"]),
                         key=lambda each: each["reached"]["order"])

        def copied():
            boxes = self.browser.each("#heap .object", "[e.transform.baseVal[0].matrix.f, "
                                      "e.transform.baseVal[0].matrix.e, +e.dataset.id]")
            return [number for y, _, number in sorted(boxes) if y > min(boxes)[0]]
        self.assertEqual((self.step(), copied()), ("3 Copy", [reached[0]["id"]]))
        self.assertEqual(self.browser.each("#heap .dead"), [])
        self.look("stepper-copy")
        self.browser.press("ArrowRight")
        self.assertEqual(copied(), [each["id"] for each in reached])
        self.look("stepper-scan")

    def test_a_background_collection_shows_its_colours_and_its_floating_garbage(self):
        path = self.write("floats.lua", """settings "vm.background=1 vm.slices=manual"
            local Node = class "Node"
            local doomed, unheld = keep(Node "doomed"), keep(Node "unheld")
            collect(1) collect(1) drop(unheld)
            collect(2, "not forced") drop(doomed) advance "end" """)
        self.show("explain", path, "--gc", 3, place="#step=2&follow=1")
        self.assertEqual(self.browser.each("#heap :is(.black, .white) .name"), ["doomed", "unheld"])
        self.assertEqual(self.browser.each("#heap .black .name"), ["doomed"])
        self.assertIn("marked before", self.browser.each("#life p")[0])
        self.look("stepper-background")

    def test_every_kind_of_heap_can_be_stepped_through(self):
        lessons = [[lesson] for lesson in sorted((ROOT / "docs/lessons").glob("*.lua"))]
        busy = ["random-graph", *settings(random_steps=3000, gc_every=150), "--gc", 4]
        for source in [*lessons, [self.write("empty.lua", "collect()")], busy,
                       [*busy, *settings(gc_addresses="vast")], ["server", *SMALL, "--gc", 9]]:
            with self.subTest(source):
                result = self.show("explain", *source)
                self.assertEqual(len(self.browser.each("#heap .object")),
                                 sum(bool(each["before"]) for each in result["objects"]))
                self.assertEqual(len(self.browser.each("#heap .band")), len(result["plugs"]))
                for key in "234567":
                    self.browser.press(key)
                self.assertNotIn("✗", self.browser.each("#beliefs")[0])
                self.assert_column("generations", "objects after",
                                   [each["objects_after"] for each in result["generations"]])

    def test_every_kind_of_recording_can_be_stepped_through(self):
        tour, stored = self.folder / "tour.hlt", ROOT / "tests/trace"
        self.heaplab("record", TOUR[1], "--graph", "-o", tour)
        for path, number in [(tour, 3), (stored / "version1/clr-graph.hlt", 1),
                             (stored / "version1/clr-sampled.hlt", 2),
                             (stored / "version1/clr-pauses.hlt", 1),
                             (stored / "version2/jvm-stalls.hlt", 3)]:
            with self.subTest(path.name):
                result = self.show("explain", path, "--gc", number)
                self.assertEqual(self.browser.each("#cannot-tell li"), result["cannot_tell"])
                self.assertEqual(len(self.browser.each("#heap .band")), len(result["plugs"]))
                for key, step in enumerate(result["steps"], 1):
                    self.browser.press(str(key))
                    self.assertEqual(self.browser.each("#caption"), [step["text"]])
                self.assertNotIn("✗", self.browser.each("#beliefs")[0])
                if result["objects"]:
                    self.browser.click("#objects tbody tr")
                    self.assertIn(result["objects"][0]["label"], self.browser.each("#life")[0])
                self.look("recorded-" + path.stem)


if __name__ == "__main__":
    main()
