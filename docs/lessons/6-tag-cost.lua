-- Predict: gen0 holds 3,072 objects of 16 bytes. A profiler puts an 8-byte tag in the header, but
-- follows only one object in a hundred. How many does gen0 hold now?
settings "gc.gen0=48k gc.context=3k track.fraction=0.01"
profiler "header-tag"
local Point = class("Point", { size = 16 })

local held = 0
keep(Point())
while heap().collections == 0 do
  held = held + 1
  keep(Point())
end
expect(held, 2048)

local tags = believes "header-tag"
print(("%d objects are followed, and the tags take %d bytes"):format(tags.tracked, tags.tag_bytes))
expect(tags.tracked < held / 50)
expect(tags.tag_bytes >= 8 * held)
