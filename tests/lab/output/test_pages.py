"""The pages other than the stepper, as a reader uses them in a browser."""
import math
import re

from browser import DESKTOP, PHONE
from browser_case import BrowserCase, amount
from harness import ROOT, SMALL, by_name, main, settings
from page_case import embedded_in

TOUR = ["explain", ROOT / "docs/tour.lua", "--gc", 2]
RECORDINGS = ROOT / "tests/trace/version1"
CENTRE = "(box => [box.x + box.width / 2, box.y + box.height / 2])(e.getBoundingClientRect())"


class Plots(BrowserCase):
    def assert_plotted(self, chart, marks, values, axis, scale=float):
        """Reads the marks off the axis as a reader would: 0 is across, and 1 is up."""
        ticks = self.browser.each(f"{chart} .axis:nth-of-type({axis + 1}) .tick line",
                                  f"[e.parentNode.textContent, {CENTRE}[{axis}]]")
        (low, first), *_, (high, last) = [(scale(amount(text)), at) for text, at in ticks]
        for place, value in zip(self.browser.each(f"{chart} {marks}", CENTRE), values, strict=True):
            wanted = first + (last - first) * (scale(value) - low) / (high - low)
            self.assertAlmostEqual(place[axis], wanted, delta=3)

    def test_compare_plots_memory_against_work(self):
        strategies = self.show("compare", "leak", *SMALL, "--seeds", 2)["strategies"]
        for title, key in (("live objects", "live_objects"), ("live bytes", "live_bytes"),
                           ("memory", "memory_peak_bytes"), ("work", "work")):
            self.assert_column("strategies", title, [each[key] for each in strategies])
        costly = [each for each in strategies if each["work"]]
        self.assertCountEqual(self.browser.each("#all .point-label"),
                              [each["name"] for each in costly])
        for axis, key in enumerate(["work", "memory_peak_bytes"]):
            self.assert_plotted("#all .chart", ".mark", [each[key] for each in costly], axis,
                                math.log)

    def test_no_name_covers_a_point(self):
        self.show("compare", "leak", *SMALL, size=PHONE)
        boxes = "(({x, y, width, height}) => [x, x + width, y, y + height])(e.getBBox())"
        points = self.browser.each("#all .chart .mark",
                                   "(({e, f}) => [e, f])(e.transform.baseVal[0].matrix)")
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

    def test_a_ring_is_on_the_lowest_ranked_mark_and_the_unranked_say_why(self):
        points = self.show("sweep", "leak", *SMALL, "--vary", "track.fraction=0.01,1")["points"]
        rings = 0
        for marks, winners in self.browser.each("#memory .contest", f"""
                ['.mark:not(.hollow)', '.winner'].map(which =>
                    [...e.querySelectorAll(which)].map(e => {CENTRE}))"""):
            for x, y in winners:
                self.assertAlmostEqual(y, max(low for at, low in marks if abs(at - x) < 9), delta=3)
                rings += 1
        self.assertEqual(rings, sum(len(point["winners"]["memory"]) for point in points))
        self.assertEqual(len(self.browser.each("#memory .hollow")),
                         sum(bool(each["unranked"]) for point in points
                             for each in point["strategies"] if each["memory_peak_bytes"]))
        self.assertEqual(by_name(points[1])["side-census"]["unranked"], {})
        self.assertEqual(self.browser.each("#memory .unranked")[1:], [
            "side-census is not ranked at track.fraction=0.01: it follows every object where its "
            "rivals follow a share.",
            "snapshot is not ranked: it has no rival in its group that could be ranked.",
            "old-object is not ranked: it gives no totals for the heap."])
        self.browser.tab_to("#memory .chart")
        self.assertRegex(self.browser.each("#memory .readout")[0],
                         r"^weak-handle at track.fraction=0.01: .* KiB; it wins$")

    def test_one_timed_run_is_a_tie_on_an_axis_of_ratios(self):
        self.show("sweep", "leak", *SMALL, "--strategy", "header-tag,side-table", "--time",
                  *settings(time_runs=1), "--vary", "seed=1,2")
        self.assertEqual(self.browser.each("#cpu .winner", "e.classList.value"),
                         ["winner tied"] * 4)
        self.assertEqual({text[-1] for text in self.browser.each("#cpu .axis:nth-of-type(2) text")},
                         {"×"})

    def test_sweep_goes_along_the_chosen_setting(self):
        self.show("sweep", "leak", "--strategy", "side-table", "--vary", "leak.pages=100,200,300",
                  "--vary", "ranges.order=reversed,shuffled")
        self.assertEqual(len(self.browser.each("#work .mark")), 3)
        self.browser.tab_to("main select")
        self.browser.press("ArrowDown")
        self.assertEqual(self.browser.focused("e.value"), "ranges.order")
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

    def test_a_pause_tells_its_length_to_the_mouse_and_the_keys(self):
        rows = self.show("gcstats", RECORDINGS / "clr-pauses.hlt")["collections"]
        tips = self.browser.each("#pauses .mark title")
        for tip, row in zip(tips, rows, strict=True):
            self.assertAlmostEqual(amount(re.search(r"a pause of ([^,]*)", tip)[1]),
                                   row["pause_ns"], delta=row["pause_ns"] * 0.005)
        self.browser.tab_to("#pauses")
        for key, index in ("ArrowRight", 1), ("End", -1), ("ArrowLeft", -2):
            self.browser.press(key)
            self.assertEqual(self.browser.each("#pauses + .readout"), [tips[index]])
        self.browser.hover("#pauses .mark:nth-child(3)")
        self.assertEqual(self.browser.each("#pauses + .readout"), [tips[2]])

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

    def test_what_a_source_does_not_tell_is_left_out(self):
        empty = self.write("empty.lua", "")
        for command in (["gcstats", RECORDINGS / "jvm-pauses.hlt"], ["live", empty],
                        ["gcstats", RECORDINGS / "clr.hlt"], ["compare", RECORDINGS / "jvm.hlt"],
                        ["live", RECORDINGS / "clr-sampled.hlt"], ["compare", empty],
                        ["live", "leak", *SMALL, "--strategy", "old-object", "--by", "age"],
                        ["sweep", empty, "--vary", "gc.every=1,2", "--shard", "2/2"]):
            with self.subTest(command):
                self.show(*command)


class FlameGraph(BrowserCase):
    STORY = """local Page, Text = class("Page", { size = 1000 }), class("Text", { size = 500 })
        local Main, Walk, Draw = method "Main", method "Walk", method "Draw"
        Main(function()
          Walk(function() keep(Page()); Walk(function() keep(Page()); keep(Text()) end)
            Draw(function() keep(Text()) end) end)
          Draw(function() keep(Text { size = 1096 }) end)
        end)"""

    def show_story(self, more=""):
        self.show("live", self.write("story.lua", self.STORY + more))

    def found(self):
        names = self.browser.each(".flame .match title", "e.textContent.split(':')[0]")
        return names, self.browser.each(".search output")[0]

    def leaves(self):
        return len(self.browser.each(".flame .leaf"))

    def focused_box(self):
        return self.browser.focused("e.matches('.flame g') && e.firstChild.textContent")

    def test_it_has_the_stacks_and_zooms(self):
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

    def test_a_search_counts_each_byte_once_and_escape_undoes_the_zoom_and_then_the_search(self):
        self.show_story()
        self.browser.tab_to(".search input")
        self.browser.type("wAL")
        walks = ["Walk"] * 2, "2 boxes match: 2.93 KiB in 4 objects, 73.2%"
        self.assertEqual(self.found(), walks)
        self.browser.press("Enter", "Enter")
        self.assertEqual(self.leaves(), 4)
        self.browser.press("Escape")
        self.assertEqual((self.leaves(), self.found()), (5, walks))
        self.browser.press("Escape")
        self.assertEqual(self.found(), ([], ""))
        self.browser.click(".search input")
        self.browser.type("(.*")
        self.assertEqual(self.found(), ([], "Nothing matches."))

    def test_a_row_finds_its_own_bytes_however_few(self):
        self.show_story('keep(class("Bulk", { size = "4m" })())')
        for table in "sites", "types":
            for number, size in enumerate(self.column(table, "bytes"), 1):
                self.browser.click(f"#{table} tr:nth-child({number}) td:last-child")
                names, total = self.found()
                self.assertIn(f": {size} in ", total)
                self.assertIn(self.focused_box().split(":")[0], names)
        self.browser.click(".flame .leaf rect")
        self.browser.tab_to("#sites tr:nth-child(2) td button")
        self.browser.press("Enter")
        self.assertEqual(self.browser.each(".search input", "e.value"), ["site:Walk"])
        self.assertEqual(self.found()[1], "3 boxes match: 2.44 KiB in 3 objects, 0.1%")

    def test_the_keys_reach_every_box_and_a_zoom_keeps_the_focus(self):
        self.show_story()
        self.browser.tab_to(".flame g")
        for key, box, leaves in [
                ("ArrowUp", "all", 5), ("ArrowDown", "Main", 5), ("ArrowDown", "Walk: 2.93", 5),
                ("ArrowRight", "Draw: 1.07", 5), ("Enter", "Draw: 1.07", 1),
                ("ArrowDown", "Text", 1), ("ArrowUp", "Draw", 1), ("Escape", "Draw: 1.07", 5),
                ("ArrowLeft", "Walk", 5), (" ", "Walk", 4)]:
            self.browser.press(key)
            self.assertEqual((self.focused_box()[:len(box)], self.leaves()), (box, leaves))
        self.browser.press("Tab")
        self.assertTrue(self.browser.focused("e.matches('#sites th button')"))


class EveryPage(BrowserCase):
    def assert_legible(self):
        """Text is drawn at its own size, inside its picture, and the page fits the window."""
        self.assertTrue(self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        texts = self.browser.each(":is(.chart, .flame) text:not(:empty)", """(box => [
            e.textContent, e.getScreenCTM().a * parseFloat(getComputedStyle(e).fontSize),
            ...[box.x, box.x + box.width].map(x => x + e.getCTM().e),
            e.ownerSVGElement.viewBox.baseVal.width])(e.getBBox())""")
        self.assertGreater(len(texts), 5)
        for text, size, left, right, width in texts:
            self.assertAlmostEqual(size, 13, delta=1, msg=text)
            self.assertTrue(-2 <= left and right <= width + 2, text)

    def test_pictures_are_legible_on_a_phone_and_follow_the_window(self):
        for name, *words in (["compare", "leak", *SMALL], ["live", "server", *SMALL],
                             ["gcstats", RECORDINGS / "clr-pauses.hlt"],
                             ["sweep", "leak", *SMALL, "--vary", "track.fraction=0.01,0.1,1"]):
            with self.subTest(name):
                self.show(name, *words, size=PHONE)
                self.assert_legible()
                self.look(f"{name}-phone")
                self.browser.resize(DESKTOP)
                self.assert_legible()
                self.look(name)

    def test_a_long_name_wraps_and_leaves_its_figures_in_view(self):
        self.show("live", self.write("long.lua", 'keep(class(("Name."):rep(40))())'), size=PHONE)
        self.assertEqual(set(self.browser.each("main :is(.scrolls, td)",
                                               "e.scrollWidth - e.clientWidth")), {0})

    def test_a_table_is_sorted_and_lengthened_by_keyboard(self):
        self.show("live", self.write("types.lua", """
            for i = 1, 120 do keep(class("T" .. i, { size = 16 + i })()) end"""), "--by", "type")
        self.browser.tab_to("#types th:nth-child(3) button")
        self.browser.press("Enter", "Enter")
        self.assertEqual(self.browser.focused(), "bytes")
        self.browser.each(".more", "e.focus()")
        self.browser.press("Enter", "Tab")
        self.assertEqual(self.browser.focused(), "T101")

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
        self.assertEqual(self.browser.each("body i, td :not(button)"), [])
        self.assertCountEqual(self.browser.each(".leaf text:not(.amount)"), names)

    def test_it_follows_the_theme_and_remembers_a_choice(self):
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
            self.browser.reload()
            self.assertEqual(is_dark(), scheme != "dark")
            self.browser.evaluate("localStorage.clear()")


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
