-- Predict: only an old object holds `child`. A gen0 collection does not read old objects.
-- Does `child` survive? Then try it with --set gc.barrier=1.
settings "gc.barrier=0"
local Node = class("Node", { "next" })

local parent = keep(Node "parent")
collect(0)
expect(generation(parent), 1)

local child = Node "child"
parent.next = child -- the barrier would mark parent's card as dirty here
local finished, trouble = pcall(collect, 0)
print(finished and "the child was found through a dirty card" or trouble)
expect(alive(child), finished)
