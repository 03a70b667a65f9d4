#include "gc/bits.h"
#include "gc/region.h"

bool region_walk(const struct heap *heap, const struct region *region, object_visitor *visit,
                 void *context)
{
    bool has_dead = may_hold_the_dead(heap, region);
    for (char *at = region->start; at < region->top;) {
        struct hl_object *object = (struct hl_object *)at;
        bool gap = object->header & HEADER_GAP;
        at += gap ? gap_extent(object) : object_extent(heap, object);
        if (gap || (has_dead && !bit_is_set(heap->starts, word_of(heap, object))))
            continue;
        if (!visit(context, object))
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

struct run_walk {
    const struct heap *heap;
    range_visitor *visit;
    void *context;
    struct plug run;
};

static void end_run(struct run_walk *walk)
{
    if (walk->run.length > 0)
        walk->visit(walk->context, &walk->run);
    walk->run.length = 0;
}

static bool add_to_run(void *context, struct hl_object *object)
{
    struct run_walk *walk = context;
    if (walk->run.length > 0 && (char *)object != walk->run.from + walk->run.length)
        end_run(walk);
    if (walk->run.length == 0)
        walk->run.from = walk->run.to = (char *)object;
    walk->run.length += object_extent(walk->heap, object);
    return true;
}

void heap_each_run(const struct heap *heap, enum generation generation, range_visitor *visit,
                   void *context)
{
    struct run_walk walk = {heap, visit, context};
    for (const struct region *region = heap->generations[generation].first; region;
         region = region->next) {
        region_walk(heap, region, add_to_run, &walk);
        end_run(&walk);
    }
}
