-- Background collections, step by step. The referee judges each of them too.
settings "vm.background=1 vm.slices=manual gc.region=128k gc.limit=4m referee.full=1"
local Node = class("Node", { "left", "right" })
local File = class("File", { "buffer", finalizer = true })

local function make_old() collect(1) collect(1) end
local function begin() collect(2, "not forced") expect(background(), "marking") end
local function blacken(object) while color(object) ~= "black" do advance() end end

-- A dead object's address is used again at once: in gen0 after the marking, and elsewhere as soon as
-- its region has been swept.
local small, big = address(Node()), address(Node { size = 90000 })
begin()
advance "phase"
expect(address(Node()), small)
advance()
expect(address(Node { size = 90000 }), big)
expect(background(), "sweeping")
advance "end"

-- The program hides a white object behind a black one, and a young collection follows the store.
local grey, black, hidden = keep(Node()), keep(Node()), Node()
grey.left = hidden
make_old()
begin()
advance()
expect(color(black) .. " " .. color(grey) .. " " .. color(hidden), "black grey white")
black.right, grey.left = hidden, nil
collect(0)
advance "end"
expect(alive(hidden))

-- The first pause looks through young objects, so what lies behind them is marked in slices too.
local behind = keep(Node())
make_old()
root.young = Node()
root.young.left = behind
drop(behind)
begin()
expect(color(root.young) .. " " .. color(behind), "white grey")
advance "end"

-- A young object that only a black one holds is promoted while marking goes on.
begin()
blacken(black)
local promoted = Node()
black.left = promoted
make_old()
expect(generation(promoted), 2)
expect(color(promoted), "white")
advance "end"
expect(alive(promoted))

-- What was dead at the start is freed, even if old and young garbage hold each other. What dies
-- after it was marked floats, and so does what is stored into it.
local old_garbage, floater = keep(Node()), keep(Node())
make_old()
local young_garbage = Node()
old_garbage.left, young_garbage.left = young_garbage, old_garbage
hold("watch", "weak", old_garbage)
drop(old_garbage)
begin()
local passenger, short_lived = Node(), Node()
floater.left = passenger
drop(floater)
advance "phase"
expect(background(), "sweeping")
expect(not alive(old_garbage) and not alive(young_garbage) and not alive(short_lived))
expect(root.watch, nil)
expect(alive(floater) and alive(passenger))
advance "end"
begin()
advance "end"
expect(not alive(floater) and not alive(passenger))

-- A weak handle that is read during marking brings its object back. A dependent value lives while
-- its key does. A dead object is queued for finalization, and keeps what it holds until then.
local revived, value, file = keep(Node()), keep(Node()), keep(File())
file.buffer = Node()
make_old()
hold("watch", "weak", revived)
hold("entry", "dependent", revived, value)
local buffer = file.buffer
drop(revived) drop(value) drop(file)
begin()
keep(root.watch)
advance "end"
expect(root.watch, revived)
expect(alive(value) and alive(buffer))
finalize()

-- Large and pinned objects are born, and others promoted, in each phase. A dead old object that has
-- yet to be swept does not keep its young one.
local holder = keep(Node())
make_old()
holder.left = Node()
local held = holder.left
drop(holder)
Node { size = 90000 }
begin()
local born = {}
for _ = 1, 3 do
    for _, shape in ipairs { { size = 90000 }, { heap = "pinned" }, {} } do
        born[#born + 1] = keep(Node(shape))
    end
    pin(born[#born])
    collect(0)
    collect(1)
    advance "phase"
end
expect(not alive(held))
for _, object in ipairs(born) do expect(alive(object)) drop(object) end

-- A blocking request waits for the background collection, and so does a full heap.
begin()
collect()
expect(background(), nil)
begin()
postpone(true)
for _ = 1, 100 do root.last = Node { size = 60000 } end
expect(background(), nil)
