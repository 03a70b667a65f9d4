"""The verbs read what an embedded program records. The right figures follow from
examples/record.c: each of its three rounds keeps 100 sessions, and a buffer of 1 KiB for each."""
from harness import BUILD, Case, by_name, main


class Embedded(Case):
    def record(self, name, *strategy):
        self.heaplab(self.folder / name, *strategy, program=BUILD / "examples/record")
        return self.folder / name

    def test_every_verb_finds_the_leak(self):
        path = self.record("shop.hlt")
        live = self.json("live", path, "--by=site")
        self.assertEqual((live["warnings"], live["sites"]),
                         ([], [{"site": "Shop.HandleRequest", "objects": 600,
                                "bytes": 300 * (1024 + 24)}]))
        suspect = self.json("diff", path)["suspects"][0]
        self.assertEqual((suspect["type"], suspect["net_objects"]), ("Buffer", 200))
        [way] = self.json("why", path, "--type=Buffer")["paths"]
        self.assertEqual((way["objects"], way["steps"][0]["type"]), (300, "Session"))
        pauses = self.json("gcstats", path)
        self.assertEqual((pauses["summary"]["induced"], pauses["by_heaplab"]["count"]), (3, 1))
        compared = by_name(self.json("compare", path, "--strategy=side-hash,header-tag"))
        self.assertEqual([each["verdict"] for each in compared.values()], ["exact", "exact"])

    def test_the_same_run_gives_the_same_bytes(self):
        self.assertEqual(self.record("a.hlt").read_bytes(), self.record("b.hlt").read_bytes())

    def test_a_strategy_on_jvmti_is_recorded_with_every_death(self):
        path = self.record("tags.hlt", "jvmti-tag")
        result = self.json("compare", path, "--strategy=jvmti-tag")
        self.assertEqual((result["truth"]["live_objects"], result["strategies"][0]["verdict"]),
                         (600, "exact"))


main()
