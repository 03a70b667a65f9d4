-- The README's picture: one young collection with garbage, a pin, and a reference from an old object.
settings "gc.context=64 sample.interval=100" -- so that a heap this small has samples
local Cache = class("Cache", { "newest", size = 64 })
local Order = class("Order", { "next", size = 64 })
local Buffer = class("byte[]", { size = 88 })
local Text = class("String", { size = 64 })

local cache = keep(Cache "cache")
collect(0)

Text "log"
local first = keep(Order "first")
first.next = Order "second"
Text "query"
local buffer = pin(Buffer "buffer")
Text "header"
Text "reply"
cache.newest = Order "third" -- only a dirty card tells the collector of this one
cache.newest.next = Order "fourth"

collect(0, "compact")
expect(moved(first) and moved(cache.newest))
expect(moved(buffer), false)
keep(Order "fifth").next = Order("sixth", { size = 400 })
