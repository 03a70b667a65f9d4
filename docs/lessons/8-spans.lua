-- Predict: each of JFR's old-object samples owns a span, the bytes allocated since the one before.
-- `b` dies. Who gets its span: `a`, `c`, the next sample, or nobody?
settings "gc.context=64" -- so small that every object refills a context, and is a candidate
profiler "old-object"
local Item = class("Item", { size = 1000 })
local function span(object) return believes("old-object", object).span end

local a = keep(Item "a")
Item("b", { size = 3000 })
local c = keep(Item "c")
expect(span(c), 1000)

collect(0)
expect(span(c), 1000) -- the dead are not looked for until the next sample comes

local d = keep(Item "d")
expect(span(a), 1000)
expect(span(c), 4000)
expect(span(d), 1000)
