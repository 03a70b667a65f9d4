-- Predict: the heap may hold 4 MiB, and under 1 MiB of it is alive. Is there room for 900 KiB?
settings "gc.limit=4m gc.region=1m"
local Array = class "byte[]"

local big = {}
for i = 1, 4 do
  big[i] = keep(Array("big" .. i, { size = "800k" }))
  keep(Array("small" .. i, { size = "200k" })) -- large too: 85,000 bytes is the line
end
for i = 1, 4 do drop(big[i]) end
collect()
expect(generation(keep(Array("fits", { size = "100k" }))), "loh")
expect(heap().held - heap().loh.bytes > 3 * 1024 * 1024, "over 3 MiB are free")

local fitted, trouble = pcall(Array, { size = "900k" })
print(trouble)
expect(fitted, false)
