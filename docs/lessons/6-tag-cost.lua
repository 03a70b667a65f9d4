-- Predict: a header tag is one 8-byte word in every object. These objects have 16 bytes, and the
-- profiler follows only one in a hundred. How much sooner does gen0 fill?
settings "gc.gen0=48k gc.context=3k track.fraction=0.01"
profiler "header-tag"
local Point = class("Point", { size = 16 })

local untagged = 48 * 1024 // 16
local count = -1
repeat
  keep(Point())
  count = count + 1
until heap().collections == 1
print(("gen0 held %d objects; without tags it holds %d"):format(count, untagged))
expect(count, untagged * 2 // 3)

local tags = believes "header-tag"
print(("%d are followed, and the tags take %d bytes"):format(tags.tracked, tags.tag_bytes))
expect(tags.tracked < count / 50)
expect(tags.tag_bytes >= 8 * count)
