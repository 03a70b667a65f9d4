-- Roots
-- A collector cannot know which objects the program will use again. It starts from the roots: the
-- globals, and the locals of methods that are running. Here those are `root` and `locals`. A Lua
-- variable is only our name for an object, and the collector does not see it.
local Node = class("Node", { "next" })
local Load, Serve = method "Load", method "Serve"

local config, path = Node "config", Node "path"
root.config = config
config.next = path
local litter, scratch, request = Node "litter", Node "scratch", Node "request"
expect(heap().collections, 0, "the lesson needs a heap that has not been collected yet")

Load(function()
  locals[1] = scratch
end)

Serve(function()
  locals[1] = request
  ask("survivors", "`Load` has returned, and `Serve` is running. Which survive a collection?",
    { config, path, litter, scratch, request })
  collect()
  answer("survivors", alive)
end)

ask("at-once", "The global is cleared, and nothing else happens. Is `config` still in the heap?")
root.config = nil
answer("at-once", alive(config))

ask("last", "Now comes another collection. Which objects survive it?", { config, path, request })
collect()
answer("last", alive)
