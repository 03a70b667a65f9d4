"""why on ten million objects, and on a list a million deep, from the toy and from a recording."""
import harness
from harness import Case, settings


class Large(Case):
    def test_a_list_a_million_deep(self):
        source = ["leak", *settings(leak_pages=1_000_000, leak_share=1, gc_gen0="32m")]
        recording = self.folder / "deep.hlt"
        self.heaplab("record", "-o", recording, *source, "--graph", "--strategy", "none")
        result = self.json("why", recording, "--type", "App.Page")
        self.assertEqual([(path["objects"], path["longest"], len(path["steps"]))
                          for path in result["paths"]],
                         [(1_000_000, 1_000_001, 2)])
        self.assertEqual(result["dominators"][0]["retained_bytes"],
                         result["retained_bytes"] + 40_000_000)

    def test_ten_million_objects(self):
        source = self.write("wide.lua", """
            settings "gc.gen0=64m scenario.steps=1000m scenario.memory=4g"
            local Row, Cell = class("Row", { slots = 1000 }), class "Cell"
            local table = keep(class("Table", { slots = 10000 })())
            for i = 1, 10000 do
              table[i] = Row()
              local row = table[i]
              for j = 1, 999 do row[j] = Cell() end
            end""")
        result = self.json("why", source, "--type", "Cell")
        self.assertEqual(result["heap_objects"], 10_000_001)
        self.assertEqual([(each["type"], each["objects"], each["holds"])
                          for each in result["dominators"]],
                         [("Row", 10_000, 9_990_000), ("Table", 1, 9_990_000)])


harness.main()
