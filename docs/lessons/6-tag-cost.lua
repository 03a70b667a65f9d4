-- What a tag costs
-- With no profiler, this gen0 holds 3,072 objects of 16 bytes. A profiler keeps its ids in a tag of
-- 8 bytes in the object's header, and follows only one object in a hundred.
settings "gc.gen0=48k gc.context=3k track.fraction=0.01"
profiler "header-tag"
local Point = class("Point", { size = 16 })

ask("held", "With that profiler, how many of these objects fill gen0?", { within = 0.05 })
local first, held = keep(Point()), 0
while generation(first) == 0 do -- until a collection promotes it
  held = held + 1
  keep(Point())
end

local tags = believes "header-tag"
print(("%d objects are followed, and the tags take %d bytes."):format(tags.tracked, tags.tag_bytes))
expect(tags.tag_bytes > 0, "the lesson needs tags in the headers")
answer("held", held)
