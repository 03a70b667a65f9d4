-- Copying
-- A copying collector neither marks nor sweeps. It copies each young object to an empty space when
-- it first reaches it, and then takes the old space as free. Every object here has 32 bytes.
-- A root holds `top`, which holds `left` and `right`, and `left` holds `leaf`.
settings "gc.collector=copying"
local Node = class("Node", { "first", "second", size = 32 })

local leaf, right, left = keep(Node "leaf"), keep(Node "right"), keep(Node "left")
for _ = 1, 12 do Node() end
local top = keep(Node "top")
top.first, top.second, left.first = left, right, leaf
drop(leaf)
drop(right)
drop(left)
local survivors = { leaf, right, left, top }
expect(heap().collections, 0, "the lesson needs a heap that has not been collected yet")

ask("moved", "No garbage lies before `leaf`, `right` or `left`. Which survivors move?", survivors)
ask("lowest", "Which survivor has the lowest address afterwards?", survivors)
ask("bytes", "Twelve objects are garbage. How many bytes does the collector copy?")
collect(0)
answer("moved", moved)
table.sort(survivors, function(one, other) return address(one) < address(other) end)
print("In order of address:", table.unpack(survivors))
answer("lowest", survivors[1])
local copied = 0
for _, object in ipairs(survivors) do
  if moved(object) then copied = copied + 32 end
end
answer("bytes", copied)
