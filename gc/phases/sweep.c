#include "gc/phases/phases.h"

static void sweep_region(struct heap *heap, struct region *region)
{
    if (region->objects == 0) {
        region_release(heap, region);
        return;
    }
    struct gap_list *gaps = &heap->generations[region->next_generation].gaps;
    char *used = region->start;
    for (char *start, *end = used; next_marked_run(heap, region, &start, &end); used = end)
        gap_append(gaps, used, start);
    gap_append(gaps, used, region->end);
    clear_bitmap(heap, heap->marks, region);
    region->top = used;
    region_enlist(heap, region, region->next_generation);
}

static void reclaim_large_shapes(struct heap *heap)
{
    heap->first_free_shape = 0;
    for (uint32_t index = (uint32_t)heap->large_shapes.count; index-- > 0;) {
        struct large_shape *shape = &heap->large_shapes.items[index];
        if (!shape->survived) {
            shape->next_free = heap->first_free_shape;
            heap->first_free_shape = index + 1;
        }
        shape->survived = false;
    }
}

void sweep_phase(struct heap *heap)
{
    struct region *condemned[GENERATIONS] = {0};
    for (enum generation generation = GEN0; generation < GENERATIONS; generation++) {
        struct generation_space *space = &heap->generations[generation];
        if (is_condemned(heap, generation)) {
            condemned[generation] = space->first;
            space->first = space->last = NULL;
            space->gaps = (struct gap_list){0};
        }
    }
    for (int generation = POH; generation >= GEN0; generation--) {
        for (struct region *region = condemned[generation], *next; region; region = next) {
            next = region->next;
            sweep_region(heap, region);
        }
    }
    if (is_condemned(heap, LOH))
        reclaim_large_shapes(heap);
}
