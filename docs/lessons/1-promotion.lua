-- Predict: `old` is in gen1 when it is dropped. Does the next gen0 collection free it?
local Node = class("Node", { "next" })

local old = keep(Node "old")
Node "litter"
old.next = Node "child"
local child = old.next
collect(0)
expect(generation(old), 1)
expect(generation(child), 1)

drop(old)
local young = Node "young"
collect(0)
expect(alive(young), false)
expect(alive(old), true) -- garbage, but in a generation that was not collected

collect(1)
expect(alive(old), false)
expect(alive(child), false)
