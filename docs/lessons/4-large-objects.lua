-- Predict: the heap may hold 4 MiB, and only four pinned buffers of 120 KiB are alive.
-- Is there room for an array of 1,000 KiB?
settings "gc.limit=4m gc.region=1m"
local Array = class "byte[]"

local arrays, buffers = {}, {}
for i = 1, 4 do
  arrays[i] = keep(Array("array" .. i, { size = "800k" }))
  buffers[i] = pin(Array("buffer" .. i, { size = "120k" }))
end
expect(generation(buffers[1]), "loh") -- from 85,000 bytes up
for _, array in ipairs(arrays) do drop(array) end
collect()
expect(heap().held - heap().loh.bytes > 3 * 1024 * 1024, "over 3 MiB should be free")

local fits, trouble = pcall(Array, { size = "1000k" })
print(trouble)
expect(fits, false)

for _, buffer in ipairs(buffers) do unpin(keep(buffer)) end
expect(alive(Array("wanted", { size = "1000k" })))
