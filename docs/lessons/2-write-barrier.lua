-- The write barrier
-- A gen0 collection saves time by not reading the older generations. The write barrier is code that
-- runs at each store of a reference, and notes where an old object was changed. Here it is off.
settings "gc.barrier=0"
local Node = class("Node", { "next" })

local parent = keep(Node "parent")
collect(0)
expect(generation(parent) > 0, "the lesson needs an older parent")

local child = Node "child"
parent.next = child
local host, guest = keep(Node "host"), Node "guest"
host.next = guest

ask("survivors", "A root leads to all four objects, and only `parent` is old. Which are in "
  .. "the heap after a gen0 collection?", { parent, child, host, guest })
local sound, trouble = pcall(collect, 0) -- The heap is checked after the collection.
print(sound and "The heap is sound." or trouble)
answer("survivors", alive)
