-- Following moved ranges
-- A .NET profiler knows objects by their addresses, and is told which ranges of addresses a
-- collection moved. The ranges come in no particular order: here the one with `b` comes first.
-- Two profilers each have an entry for `b`. All of these objects are the same size.
settings "ranges.order=reversed"
profiler "side-table"
local Node = class "Node"

Node "litter1"
local a = keep(Node "a")
Node "litter2"
Node "litter3"
local b = keep(Node "b")
local old_address, id = address(b), believes("side-table", b).id
listen()

local places = { "at a", "at b", "elsewhere" }
ask("eager", "For each range in turn, one profiler shifts the entries that now lie inside it. "
  .. "After the compaction, where does its entry for `b` point?", places)
ask("patient", "The other tests each range against the address that the entry had before the "
  .. "collection. Where does its entry for `b` point?", places)
collect(0, "compact")

local function shift(range, at)
  local inside = at >= range.from and at < range.from + range.length
  return inside and at - range.from + range.to
end
local eager, patient = old_address, old_address
for _, event in ipairs(events "MovedReferences2") do
  for _, range in ipairs(event.ranges) do
    eager = shift(range, eager) or eager
    patient = shift(range, old_address) or patient
  end
end

local place_of = { [address(a)] = "at a", [address(b)] = "at b" }
answer("eager", place_of[eager] or "elsewhere")
answer("patient", place_of[patient] or "elsewhere")
expect(believes("side-table", b).id, id, "heaplab's own table must follow b")
