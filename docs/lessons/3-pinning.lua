-- Predict: every other object dies, and one survivor is pinned. The collector compacts.
-- Which survivors move, and is any space still wasted afterwards?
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

collect(0, "compact")
expect(moved(buffer), false)
expect(moved(first) and moved(first.next) and moved(first.next.next))
expect(heap().gen1.gaps > 0) -- `third` does not fit the hole before the pin

unpin(keep(buffer))
collect(1, "compact")
expect(moved(buffer), true)
expect(heap().gen2.gaps, 0)
