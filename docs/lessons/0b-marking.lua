-- Marking
-- The collector marks each object that a root holds, then each object that a marked one holds, and
-- so on until it finds no more. `keep` makes a root. Here a root holds `a`, which holds `b`.
-- `b` and `c` hold each other, and so do `d` and `e`. `e` also holds `b`.
local Node = class("Node", { "left", "right" })

local a = keep(Node "a")
local b, c, d, e = Node "b", Node "c", Node "d", Node "e"
a.left = b
b.left, c.left = c, b
d.left, e.left = e, d
e.right = b
expect(heap().collections, 0, "the lesson needs a heap that has not been collected yet")

ask("marked", "Something refers to each of these objects. Which are marked?", { a, b, c, d, e })
collect()
answer("marked", alive)

local list = {}
for i = 1, 6 do
  list[i] = Node("n" .. i)
  if i == 1 then a.right = list[i] else list[i - 1].left = list[i] end
end

ask("cut", "`a` now holds a list, n1 to n6, and the link from n2 to n3 is cut. How many of the six "
  .. "does the next collection mark?")
list[2].left = nil
collect()
local marked = 0
for _, node in ipairs(list) do
  if alive(node) then marked = marked + 1 end
end
answer("cut", marked)
