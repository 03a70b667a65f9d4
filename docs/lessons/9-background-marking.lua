-- Background marking
-- To keep its pauses short, this collector marks the old generation while the program runs. An
-- object is white until it is found, grey until its references have been read, and then black.
-- Each `advance()` reads one grey object. The write barrier is on.
-- A root holds `head`, which holds `cache` and a list: `middle`, `tail`, `last`.
settings "vm.background=1 vm.slices=manual"
local Node = class("Node", { "next", "other" })

local head = keep(Node "head")
local cache, middle, tail, last = Node "cache", Node "middle", Node "tail", Node "last"
head.other, head.next, middle.next, tail.next = cache, middle, tail, last
collect(0)
collect(1)
expect(generation(head), 2, "the lesson needs old objects")
local objects = { head, cache, middle, tail, last }

ask("grey", "A background collection starts, and takes one step. Which objects are grey?", objects)
collect(2, "not forced")
advance()
answer("grey", function(object) return color(object) == "grey" end)

ask("survivors", "The program now stores `last` in `head`, in place of `cache`, and cuts the list "
  .. "after `middle`. Which objects survive this collection?", objects)
head.other = last
middle.next = nil
local sound, trouble = pcall(advance, "end") -- The heap is checked after the collection.
print(sound and "The heap is sound." or trouble)
answer("survivors", alive)

if not sound then return end
ask("next", "Nothing else changes. Which objects survive the next full collection?", objects)
collect()
answer("next", alive)
