-- Predict: `old` is in gen1 when it is dropped. Does the next gen0 collection free it?
local Node = class("Node", { "next" })

Node "litter"
local old, child = keep(Node "old"), Node "child"
old.next = child
collect(0)
expect(generation(old), 1)

drop(old)
local young = Node "young"
collect(0)
expect(alive(young), false)
expect(alive(old) and alive(child)) -- garbage, but in a generation that was not collected

collect(1)
expect(alive(old) or alive(child), false)
