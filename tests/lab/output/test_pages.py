"""The pages, as a reader uses them, in one headless Chromium."""
import functools
import math
import unittest

from browser import CHROMIUM, Browser
from harness import BUILD, ROOT, SMALL, by_name, main, settings
from page_case import PageCase, embedded_in

TOUR = ["explain", ROOT / "docs/tour.lua", "--gc", 2]
RECORDINGS = ROOT / "tests/trace/version1"
UNITS = {"": 1, "B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "k": 1e3, "M": 1e6, "G": 1e9,
         "ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
CENTRE = "(box => [box.x + box.width / 2, box.y + box.height / 2])(e.getBoundingClientRect())"

the_browser = functools.cache(Browser)


def amount(text):
    number, _, unit = text.partition(" ")
    return float(number.replace(",", "")) * UNITS[unit]


@unittest.skipUnless(CHROMIUM, "Chromium is not on the PATH")
class BrowserCase(PageCase):
    def show(self, *arguments, status=0, place="", **options):
        """Opens the page, and returns its JSON. It must stay quiet, and load nothing."""
        self.browser = the_browser()
        self.check_quiet()
        self.path = self.page(*arguments, status=status)
        self.browser.open(self.path.as_uri() + place, **options)
        self.assertEqual(self.browser.requests(), [self.path.as_uri()])
        self.addCleanup(self.check_quiet)
        self.assertEqual(len(self.browser.each("footer details")), 1, self.browser.complaints())
        return embedded_in(self.path)

    def check_quiet(self):
        complaints = self.browser.complaints()
        self.browser.events.clear()
        self.assertEqual(complaints, [])
        if self.browser.each("main"):
            self.assertNotRegex(self.browser.each("main", "e.innerHTML")[0],
                                r"NaN|undefined|\bnull\b|Infinity")

    def column(self, table, title):
        number = self.browser.each(f"#{table} th").index(title) + 1
        return self.browser.each(f"#{table} td:nth-child({number})")

    def assert_column(self, table, title, values):
        """To the three digits that are shown, or exactly if there is no unit."""
        for text, value in zip(self.column(table, title), values, strict=True):
            if value is None:
                self.assertEqual(text, "–")
            else:
                self.assertAlmostEqual(amount(text), value, delta=value * 0.005 * (" " in text))

    def assert_plotted(self, chart, marks, values, axis, scale=float):
        """Reads the marks off the axis as a reader would: 0 is across, and 1 is up."""
        ticks = self.browser.each(f"{chart} .axis:nth-of-type({axis + 1}) .tick line",
                                  f"[e.parentNode.textContent, {CENTRE}[{axis}]]")
        (low, first), *_, (high, last) = [(scale(amount(text)), at) for text, at in ticks]
        for place, value in zip(self.browser.each(f"{chart} {marks}", CENTRE), values, strict=True):
            wanted = first + (last - first) * (scale(value) - low) / (high - low)
            self.assertAlmostEqual(place[axis], wanted, delta=3)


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
        self.browser.click("nav [aria-label=next]")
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
        for plug, band in zip(result["plugs"], self.boxes(".band"), strict=True):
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

    def test_every_kind_of_heap_can_be_stepped_through(self):
        lessons = [[lesson] for lesson in sorted((ROOT / "docs/lessons").glob("*.lua"))]
        busy = ["random-graph", *settings(random_steps=3000, gc_every=150), "--gc", 4]
        for source in [*lessons, [self.write("empty.lua", "collect()")], busy,
                       [*busy, *settings(gc_addresses="vast")], ["server", *SMALL, "--gc", 9]]:
            with self.subTest(source):
                result = self.show("explain", *source)
                self.assertEqual(len(self.browser.each("#heap .object")),
                                 sum(bool(each["before"]) for each in result["objects"]))
                self.assertEqual(len(self.browser.each(".band")), len(result["plugs"]))
                for key in "234567":
                    self.browser.press(key)
                self.assertNotIn("✗", self.browser.each("#beliefs")[0])
                self.assert_column("generations", "objects after",
                                   [each["objects_after"] for each in result["generations"]])


class Plots(BrowserCase):
    def test_compare_plots_memory_against_work(self):
        strategies = self.show("compare", "leak", *SMALL, "--seeds", 2)["strategies"]
        for title, key in (("live objects", "live_objects"), ("live bytes", "live_bytes"),
                           ("memory", "memory_peak_bytes"), ("work", "work")):
            self.assert_column("strategies", title, [each[key] for each in strategies])
        costly = [each for each in strategies if each["work"]]
        self.assertEqual(self.browser.each("#all .point-label"), [each["name"] for each in costly])
        for axis, key in enumerate(["work", "memory_peak_bytes"]):
            self.assert_plotted("#all .chart", ".mark", [each[key] for each in costly], axis,
                                math.log)

    def test_no_name_covers_a_point(self):
        self.show("compare", "leak", *settings(leak_pages=40000))
        boxes = "(({left, right, top, bottom}) => [left, right, top, bottom])" \
                "(e.getBoundingClientRect())"
        points = self.browser.each("#all .chart .mark", CENTRE)
        self.assertIn("end", self.browser.each("#all .point-label",
                                               "getComputedStyle(e).textAnchor"))
        for left, right, top, bottom in self.browser.each("#all .point-label", boxes):
            self.assertEqual([(x, y) for x, y in points if left < x < right and top < y < bottom],
                             [])

    def test_tables_sort_by_value_with_the_unknown_last(self):
        strategies = self.show("compare", "leak", *SMALL)["strategies"]
        memory = sorted(each["memory_peak_bytes"] for each in strategies)
        for order in memory[::-1], memory:
            self.browser.click("#strategies th:nth-child(7) button")
            self.assert_column("strategies", "memory", order)
        for _ in range(2):
            self.browser.click("#strategies th:nth-child(3) button")
            self.assertEqual(self.column("strategies", "live objects")[-1], "–")

    def test_sweep_marks_the_crossover(self):
        points = self.show("sweep", "leak", *SMALL, "--strategy", "header-tag,side-table",
                           "--vary", "track.fraction=0.01,0.1,1")["points"]
        winners = [point["winners"]["memory"][0] for point in points]
        self.assertEqual((winners[0], winners[-1]), ("side-table", "header-tag"))
        self.assertEqual(self.browser.each("#memory .crossover text"), ["side-table → header-tag"])
        band, = self.browser.each("#memory .crossover rect", "e.getBoundingClientRect().right")
        rings = self.browser.each("#memory .winner", f"{CENTRE}[0]")
        self.assertAlmostEqual(band, sorted(rings)[winners.index("header-tag")], delta=2)
        self.assert_plotted("#memory", ".mark", [point["strategies"][index]["memory_peak_bytes"]
                                                 for index in (0, 1) for point in points],
                            1, math.log)

    def test_sweep_goes_along_the_chosen_setting(self):
        self.show("sweep", "leak", "--strategy", "side-table", "--vary", "leak.pages=100,200,300",
                  "--vary", "ranges.order=reversed,shuffled")
        self.assertEqual(len(self.browser.each("#work .mark")), 3)
        self.browser.each("main label:first-child select",
                          "(e.selectedIndex = 1, e.dispatchEvent(new Event('change')))")
        self.assertEqual(self.browser.each("#work .axis:first-of-type text"),
                         ["reversed", "shuffled"])

    def test_gcstats_marks_the_induced_collections(self):
        rows = self.show("gcstats", RECORDINGS / "clr-pauses.hlt")["collections"]
        induced = [row for row in rows if row["induced"]]
        self.assert_plotted("#pauses", ".mark", [row["start_ns"] for row in rows], 0)
        self.assert_plotted("#pauses", ".mark.hue1", [row["pause_ns"] for row in induced], 1)
        self.assert_plotted("#heap-size", ".mark", [row["before_bytes"] for row in induced], 1)
        self.assert_column("collections", "after", [row["after_bytes"] for row in rows])
        shapes = self.browser.each("#pauses .mark", "e.getAttribute('d')")
        self.assertEqual(len(set(zip(shapes, (row["induced"] for row in rows)))), len(set(shapes)))

    def test_gcstats_tells_memory_pressure_from_a_forced_collection(self):
        result = self.show("gcstats", "induced")
        self.assertEqual(self.column("induced", "function")[0], "Imaging.Bitmap.Decode")
        self.assertEqual(self.column("induced", "kind"), ["not forced", "forced"])
        self.assert_column("generations", "not forced",
                           [row["not_forced"] for row in result["generations"]])

    def test_gcstats_says_what_qualifies_its_figures(self):
        self.show("gcstats", RECORDINGS / "jvm.hlt")
        warnings = " ".join(self.browser.each(".warning"))
        self.assertIn("adds to the pauses", warnings)
        self.assertIn("one collection may be several pauses", warnings)

    def test_ticks_below_the_unit_are_round(self):
        self.show("gcstats", self.write("one.csv", "type,size,dies_at\nA,1250000,\n"))
        self.assertEqual(self.browser.each("#heap-size .axis:nth-of-type(2) text"),
                         ["0 B", "0.2 MiB", "0.4 MiB", "0.6 MiB", "0.8 MiB", "1 MiB", "1.2 MiB"])

    def test_the_flame_graph_has_the_stacks_and_zooms(self):
        result = self.show("live", "server", *SMALL)
        whole = self.browser.each(".flame rect", "e.width.baseVal.value")[0]
        widths = sorted(self.browser.each(".leaf rect", "e.width.baseVal.value"), reverse=True)
        for width, stack in zip(widths, result["stacks"], strict=True):
            self.assertAlmostEqual(width / whole, stack["bytes"] / result["live_bytes"], places=4)
        self.assert_column("sites", "bytes", [site["bytes"] for site in result["sites"]])
        self.browser.click(".leaf rect")
        self.assertEqual(self.browser.each(".leaf rect", "e.width.baseVal.value"), [whole])
        self.browser.click(".flame rect")
        self.assertEqual(len(self.browser.each(".leaf")), len(widths))

    def test_what_a_source_does_not_tell_is_left_out(self):
        empty = self.write("empty.lua", "")
        for command in (["gcstats", RECORDINGS / "jvm-pauses.hlt"], ["live", empty],
                        ["gcstats", RECORDINGS / "clr.hlt"], ["compare", RECORDINGS / "jvm.hlt"],
                        ["live", RECORDINGS / "clr-sampled.hlt"], ["compare", empty],
                        ["live", "leak", *SMALL, "--strategy", "old-object", "--by", "age"],
                        ["sweep", empty, "--vary", "gc.every=1,2", "--shard", "2/2"]):
            with self.subTest(command):
                self.show(*command)


class EveryPage(BrowserCase):
    def test_names_stay_text(self):
        names = ["List<T>", "</script><b>", "<!--&amp;\"'", "Größe\u2028", "__proto__"]
        lines = [f"method([[{name}]])(function() keep(class([[{name}]])([[{name}]])) end)"
                 for name in names]
        source = self.write("<i>&.lua", "\n".join(lines))
        for verb, table, title in (("explain", "objects", "object"), ("explain", "types", "type"),
                                   ("live", "sites", "site"), ("live", "types", "type")):
            self.show(verb, source)
            self.assertCountEqual(self.column(table, title), names)
            self.assertIn(str(source), self.browser.each("#origin")[0])
        self.assertEqual(self.browser.each("body i, td *"), [])
        self.assertCountEqual(self.browser.each(".leaf text:not(.amount)"), names)

    def test_it_follows_the_theme_and_can_be_switched(self):
        def is_dark():
            ink, paper = self.browser.each("body", "['color', 'backgroundColor'].map(key => "
                                                   "d3.lab(getComputedStyle(e)[key]).l)")[0]
            self.assertGreater(abs(ink - paper), 70)
            return ink > paper

        for scheme in "light", "dark":
            self.show(*TOUR, scheme=scheme)
            self.assertEqual(is_dark(), scheme == "dark")
            self.browser.click("#theme")
            self.assertEqual(is_dark(), scheme != "dark")


class Sizes(BrowserCase):
    def test_a_million_objects_stay_under_five_megabytes(self):
        run = ["leak", *settings(leak_pages=101000)]
        for verb, *more in (["compare", "--strategy", "sampled"], ["live"], ["explain", "--gc", 20],
                            ["gcstats", *settings(gc_every=90)]):
            result = self.show(verb, *run, *more)
            self.assertLess(self.path.stat().st_size, 5e6)
            if verb == "compare":
                self.assertGreater(result["truth"]["objects_allocated"], 1e6)
        self.assertGreater(result["collections_total"], len(result["collections"]))
        self.assertIn(result["summary"]["max_pause_work"],
                      [row["pause_work"] for row in result["collections"]])

    def test_stacks_past_the_limit_are_one_box(self):
        result = self.show("live", self.write("many.lua", """
            local Node, methods = class "Node", {}
            for i = 1, 110 do methods[i] = method("M" .. i) end
            for _, outer in ipairs(methods) do for _, inner in ipairs(methods) do
              outer(function() inner(function() keep(Node()) end) end)
            end end"""))
        self.assertEqual((len(result["stacks"]), result["stacks_total"]), (10000, 12100))
        self.assertIn("in 12,100 objects", self.browser.each(".readout")[0])
        self.assertIn("2,100 smaller stacks", self.browser.each(".leaf text"))

    def test_deep_stacks_are_cut_until_the_page_fits(self):
        page = self.page("live", self.write("deep.lua", """
            local Node, methods = class "Node", {}
            for i = 1, 500 do
              local name = ""
              for _ = 1, 40 do name = name .. string.format("%x", math.random(1 << 31)) end
              methods[i] = method(name)
            end
            for _ = 1, 700 do
              for _ = 1, 40 do enter(methods[math.random(#methods)]) end
              keep(Node())
              for _ = 1, 40 do leave() end
            end"""))
        result = embedded_in(page)
        self.assertLess(page.stat().st_size, 5e6)
        self.assertEqual((result["live_objects"], result["stacks_total"]), (700, 700))
        self.assertIn(len(result["stacks"]), range(300, 700))


if __name__ == "__main__":
    main()
