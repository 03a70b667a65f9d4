-- The span of a dead sample
-- Java Flight Recorder looks for leaks with a short queue of samples. Each owns a span: the bytes
-- allocated since the sample before it. A full queue evicts the sample with the shortest span.
settings "gc.context=64" -- This is so small that every object refills a context, and is sampled.
profiler "old-object"
local Item = class("Item", { size = 1000 })
local function span(object) return believes("old-object", object).span end
local function has_grown(object) return span(object) > 1000 end

local a = keep(Item "a")
Item("b", { size = 3000 })
local c = keep(Item "c")
expect(span(c), 1000)

ask("collected", "A collection frees `b`. Whose span has grown as soon as it ends?", { a, c })
collect(0)
answer("collected", has_grown)

ask("sampled", "One more sample, `d`, is taken. Who has the span of `b` after that?",
  { "a", "c", "d", "nobody" })
local d = keep(Item "d")
answer("sampled", has_grown(a) and a or has_grown(c) and c or has_grown(d) and d or "nobody")
