-- Predict: the write barrier is off, and only an old object holds `child`.
-- Does `child` survive a gen0 collection?
settings "gc.barrier=0"
local Node = class("Node", { "next" })

local parent = keep(Node "parent")
collect(0)
expect(generation(parent), 1)

local child = Node "child"
parent.next = child -- here the barrier would mark parent's card as dirty
local sound, trouble = pcall(collect, 0)
print(trouble)
expect(sound, false)
expect(alive(child), false)
