from harness import DATA, Case, main, needs_data, settings

KEYS = ["objects_allocated", "bytes_allocated", "live_objects", "live_bytes"]

LIFETIMES = {"csc": [2193136, 148462799, 785335, 61667084],
             "h2": [2724675, 133625184, 479606, 15940560]}

TRACES = {"thousand": [54, 4126, 24, 1754], "tenthousand": [319, 25754, 124, 9718],
          "double": [2, 128, 2, 128], "indirect": [3, 384, 2, 256], "merging": [6, 14336, 6, 14336],
          **{name: [0, 0] for name in
             ["chained", "child", "cycle", "direct", "largeobjects", "regionreuse"]}}


@needs_data
class RealData(Case):
    def check(self, path, totals, *options):
        result = self.json("compare", path, "--strategy", "header-tag,side-table", *options)
        self.assertEqual([result["truth"][key] for key in KEYS][-len(totals):], totals, path.name)
        for strategy in result["strategies"]:
            self.assertEqual([strategy[key] for key in ["verdict", "live_objects", "live_bytes"]],
                             ["exact", *totals[-2:]], path.name)

    def test_lifetimes(self):
        for name, totals in LIFETIMES.items():
            self.check(DATA / f"lifetimes/{name}.csv.zst", totals)

    def test_garcosim(self):
        for name, totals in TRACES.items():
            self.check(DATA / f"garcosim/{name}.trace", totals)
            self.check(DATA / f"garcosim/{name}.trace", totals, *settings(gc_every=1, gc_verify=1))


main()
