-- Predict: a profiler keeps a table from address to object. For each moved range in turn, it shifts
-- the entries that lie inside. The ranges come in no particular order. Is the table right afterwards?
settings "ranges.order=reversed"
profiler "side-table"
local Node = class "Node"

Node "litter1"
local a = keep(Node "a")
Node "litter2"
Node "litter3"
local b = keep(Node "b") -- will land where `a` was
local before = { a = address(a), b = address(b) }
local ids = { a = believes("side-table", a).id, b = believes("side-table", b).id }
listen()
collect(0, "compact")

local in_place, two_step = { a = before.a, b = before.b }, {}
for _, event in ipairs(events "MovedReferences2") do
  for _, range in ipairs(event.ranges) do
    local function inside(at) return at >= range.from and at < range.from + range.length end
    for name, at in pairs(in_place) do
      if inside(at) then in_place[name] = at - range.from + range.to end
      if inside(before[name]) then two_step[name] = before[name] - range.from + range.to end
    end
  end
end

expect(in_place.b, address(a)) -- moved twice: now it has both objects at one address
expect(two_step.b, address(b))
expect(believes("side-table", a).id, ids.a)
expect(believes("side-table", b).id, ids.b)
