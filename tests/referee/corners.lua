-- What short random programs seldom reach. It expects nothing itself: the referee does the judging.
settings "gc.region=128k gc.limit=4m gc.loh=300k referee.full=1"
local Node = class("Node", { "next" })

-- Under vm.background, this collection must end by itself.
pressure(8 * 1024 * 1024)
for _ = 1, 100 do Node() end

-- Each dependent handle's value is the key of the one before it, so marking needs several passes.
local key = keep(Node())
for i = 8, 1, -1 do hold(i, "strong", Node()) end
for i = 1, 8 do hold(i, "weak", root[i]) end
for i = 1, 8 do hold(i, "dependent", root[i + 1] or key, root[i]) end
collect(0)

-- An old key holds a young value, and then the handle gets another key.
hold("entry", "dependent", key, Node())
collect(0)
root.entry = keep(Node())
collect(0)

-- An array has more elements than the mark stack has room for.
local array = keep(Node { slots = 3000 })
for i = 1, #array do array[i] = Node() end
collect()

-- Now that the array is old, every slot of a whole card holds a young object.
for i = 1, 130 do array[i] = Node() end
collect(0)

-- Under the copying collector, these copies fill more than one region, and one of them is pinned.
for i = 1, 5 do root[100 + i] = Node { size = 60000, slots = 1 } end
collect(0)
pin(root[101])
root[101][1] = Node()
collect(0)

-- With gc.tenuring=1, this is tenured while it holds a younger object, and so needs a card.
root.parent = Node()
collect(0)
root.parent.next = Node()
collect(0)
collect(0)

-- Sizes on either side of the large object heap, and then enough to spend its budget.
for size = 84999, 85005 do Node { size = size } end
keep(Node { size = 85000 })
collect(2, "compact large")

Node()
keep(Node())
collect(0, "sweep")

-- A handler catches once, so the second exception unwinds its method.
enter(method "Catcher")
catch(1)
throw(Node())
throw(Node())
collect(0)

-- With budgets out of force the heap fills, and only the last-resort collection makes room.
postpone(true)
pin(Node())
for _ = 1, 100 do root.last = Node { size = 60000 } end

-- Under gc.compact=never, this compacts only because it is asked to.
collect(2, "compact")
