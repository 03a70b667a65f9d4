-- Your own scenario
-- Change anything, and it runs again as you type. This one keeps its last five orders and drops the
-- rest. Try another collector or nursery, and watch the heap and the costs.
settings "gc.gen0=1k gc.gen1=1k gc.gen2=1k"
local Queue = class("Queue", { slots = 5, size = 128 })
local Order = class("Order", { "note", size = 128 })
local Text = class("String", { size = 128 })

local recent = keep(Queue "recent")
for i = 1, 40 do
  local order = Order("o" .. i)
  recent[i % 5 + 1] = order
  order.note = Text("n" .. i)
end
print(heap().collections .. " collections so far")
