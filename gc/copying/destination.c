/* Room for copies. It comes from a list of gaps, as all room does, a whole gap at a time. */
#include "gc/copying/copying.h"

/* Every gap keeps this much at its end, for the link to the next. */
enum { LINK_SIZE = MIN_OBJECT_SIZE };

static void count_copies(struct heap *heap, struct destination *to)
{
    struct region *region = region_of(heap, to->start);
    region->objects += to->objects;
    region->occupied += (uint64_t)(to->cursor - to->start);
    region->top = region->top > to->cursor ? region->top : to->cursor;
    to->objects = 0;
}

static struct gap *take_gap(struct heap *heap, struct destination *to, uint64_t extent)
{
    struct gap_list *gaps = &to->space->gaps;
    for (;;) {
        struct gap *gap = to->passed_gap ? to->passed_gap->next : gaps->first;
        if (gap && gap_extent(gap) >= extent)
            return gap_unlist(gaps, to->passed_gap);
        if (gap)
            to->passed_gap = gap;
        else if (region_acquire_in(heap, to->space, to->generation, heap->config.region_size) !=
                 HL_OK)
            return NULL;
    }
}

bool destination_advance(struct heap *heap, struct destination *to, uint64_t extent)
{
    struct gap *gap = take_gap(heap, to, extent + LINK_SIZE);
    if (!gap)
        return false;
    if (to->start) {
        count_copies(heap, to);
        fill_with_gap(to->cursor, to->limit + LINK_SIZE);
        ((struct gap *)to->cursor)->next = gap;
    } else {
        to->scan = (char *)gap;
    }
    to->start = to->cursor = (char *)gap;
    to->limit = to->start + gap_extent(gap) - LINK_SIZE;
    return true;
}

void destination_close(struct heap *heap, struct destination *to)
{
    if (!to->start)
        return;
    count_copies(heap, to);
    gap_append(&to->space->gaps, to->cursor, to->limit + LINK_SIZE);
}
