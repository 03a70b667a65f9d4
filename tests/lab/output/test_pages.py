"""The pages other than the stepper, as a reader uses them in a browser."""
import math

from browser_case import BrowserCase, amount
from harness import ROOT, SMALL, main, settings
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
        self.assertEqual(self.browser.each("#all .point-label"), [each["name"] for each in costly])
        for axis, key in enumerate(["work", "memory_peak_bytes"]):
            self.assert_plotted("#all .chart", ".mark", [each[key] for each in costly], axis,
                                math.log)

    def test_no_name_covers_a_point(self):
        self.show("compare", "leak", *settings(leak_pages=40000))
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
