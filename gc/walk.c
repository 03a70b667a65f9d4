#include "gc/heap.h"

bool region_walk(const struct heap *heap, const struct region *region, object_visitor *visit,
                 void *context)
{
    for (char *at = region->start; at < region->top;) {
        struct hl_object *object = (struct hl_object *)at;
        bool gap = object->header & HEADER_GAP;
        at += gap ? gap_extent(object) : object_extent(heap, object);
        if (!gap && !visit(context, object))
            return false;
    }
    return true;
}

bool heap_walk_generation(const struct heap *heap, enum generation generation,
                          object_visitor *visit, void *context)
{
    for (const struct region *region = heap->generations[generation].first; region;
         region = region->next)
        if (!region_walk(heap, region, visit, context))
            return false;
    return true;
}

void heap_walk(const struct heap *heap, object_visitor *visit, void *context)
{
    for (int generation = FROZEN; generation >= GEN0; generation--)
        if (!heap_walk_generation(heap, (enum generation)generation, visit, context))
            return;
}
