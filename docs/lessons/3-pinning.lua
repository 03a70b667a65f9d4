-- Pinning and fragmentation
-- A program pins an object to give its address to native code. Here the four scraps die, one
-- survivor is pinned, and the collector compacts. Survivors keep their order.
local Order = class("Order", { "next", size = 56 })
local Buffer = class("byte[]", { size = 120 })
local Scrap = class("Scrap", { size = 40 })

Scrap "t1"
local first = keep(Order "first")
Scrap "t2"
local buffer = pin(Buffer "buffer")
Scrap "t3"
first.next = Order "second"
Scrap "t4"
first.next.next = Order "third"
local survivors = { first, buffer, first.next, first.next.next }

ask("moved", "Which survivors move?", survivors)
ask("wasted", "How many bytes of holes are left between the survivors?")
collect(0, "compact")
expect(heap().compacted, "the lesson needs a compaction")
answer("moved", moved)
answer("wasted", heap().gen1.gaps)

unpin(keep(buffer))
ask("released", "The pin is released, and the collector compacts again. Which move now?", survivors)
collect(1, "compact")
answer("released", moved)
