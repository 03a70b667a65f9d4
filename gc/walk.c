#include "gc/phases.h"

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

void heap_walk(const struct heap *heap, object_visitor *visit, void *context)
{
    for (int generation = FROZEN; generation >= GEN0; generation--)
        for (const struct region *region = heap->generations[generation].first; region;
             region = region->next)
            if (!region_walk(heap, region, visit, context))
                return;
}

void heap_each_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                     void *context)
{
    if (!is_condemned(heap, generation))
        return;
    for (const struct region *region = heap->generations[generation].first; region;
         region = region->next)
        if (!is_compacted(heap, region))
            for (char *start, *end = region->start; next_marked_run(heap, region, &start, &end);)
                visit(context, &(struct plug){start, start, (uint64_t)(end - start), false});
    for (size_t i = 0; i < heap->plugs.count; i++)
        if (region_of(heap, heap->plugs.items[i].from)->generation == generation)
            visit(context, &heap->plugs.items[i]);
}
