-- Predict: a profiler keeps a table of addresses. For each moved range in turn, it shifts the
-- entries that lie inside. Ranges come in no particular order. Is the table right afterwards?
settings "ranges.order=reversed"
profiler "side-table"
local Node = class "Node"

Node "litter1"
local a = keep(Node "a")
Node "litter2"
Node "litter3"
local b = keep(Node "b") -- it will land where `a` was
local old_address, id = address(b), believes("side-table", b).id
listen()
collect(0, "compact")

local function shift(range, at)
  local inside = at >= range.from and at < range.from + range.length
  return inside and at - range.from + range.to
end
local in_place, from_old = old_address, nil
for _, range in ipairs(events("MovedReferences2")[1].ranges) do
  in_place = shift(range, in_place) or in_place
  from_old = shift(range, old_address) or from_old
end

expect(in_place, address(a)) -- b's entry was moved twice
expect(from_old, address(b))
expect(believes("side-table", b).id, id)
