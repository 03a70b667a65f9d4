-- Sweeping and compacting
-- After marking, the space of the unmarked must be made free. A sweep walks the heap and puts that
-- space on a list. A compaction slides the survivors towards the start, in the order that they had.
-- These objects have 64 bytes each, and lie side by side in the order of their allocation.
local Block = class("Block", { size = 64 })

local a = keep(Block "a")
Block "t1"
local b = keep(Block "b")
Block "t2"
Block "t3"
local c = keep(Block "c")
expect(address(a) < address(b) and address(b) < address(c), "the lesson needs the blocks in order")

local function largest_hole()
  return math.max(address(b) - address(a), address(c) - address(b)) - 64
end

ask("swept", "The collector sweeps. Which survivors move?", { a, b, c })
ask("hole", "After the sweep, how many bytes has the largest hole between two survivors?")
collect(0, "sweep")
answer("swept", moved)
answer("hole", largest_hole())

ask("compacted", "The next collection compacts. Which survivors move?", { a, b, c })
collect(1, "compact")
answer("compacted", moved)
