-- Promotion
-- Most objects die young, so the heap is split into generations. An object is born in gen0.
-- `collect(0)` collects gen0 alone, and `collect(1)` collects gen0 and gen1.
local Node = class("Node", { "next" })

local litter = Node "litter"
local old, child = keep(Node "old"), Node "child"
old.next = child
ask("where", "In which generation is `old` after one gen0 collection?", { 0, 1, 2 })
collect(0)
answer("where", generation(old))
expect(alive(litter), false)

drop(old)
local young = Node "young"
ask("gen0", "No root is left. Which objects are still in the heap after another gen0 collection?",
  { old, child, young })
collect(0)
answer("gen0", alive)

ask("gen1", "Which are still in the heap after a gen1 collection?", { old, child, young })
collect(1)
answer("gen1", alive)
