-- The large object heap
-- Objects of 85,000 bytes and up have a heap of their own. Copying them is dear, so it is swept,
-- and is compacted only as a last resort. Here the whole heap may hold 4 MiB.
settings "gc.limit=4m gc.region=1m"
local Array = class "byte[]"

local arrays, buffers = {}, {}
for i = 1, 4 do
  arrays[i] = keep(Array("array" .. i, { size = "800k" }))
  buffers[i] = pin(Array("buffer" .. i, { size = "120k" }))
end
expect(generation(buffers[1]), "loh")
for _, array in ipairs(arrays) do drop(array) end
collect()

local function fits(name)
  local done, trouble = pcall(Array, name, { size = "1000k" })
  print(done and ("There is room for the %s array."):format(name) or trouble)
  return done
end

ask("pinned", "Only the four pinned buffers of 120 KiB are alive. Is there room for 1,000 KiB?")
answer("pinned", fits "first")

for _, buffer in ipairs(buffers) do unpin(keep(buffer)) end
ask("unpinned", "The buffers are still alive, but no longer pinned. Is there room for 1,000 KiB?")
answer("unpinned", fits "second")
