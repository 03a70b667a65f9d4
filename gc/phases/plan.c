/* Sliding compaction, planned. Survivors keep their order, so a run of neighbours shares one
 * displacement: a plug. A pinned object is a plug of its own and stays where it is.
 *
 * Survivors go first into the gaps of the next older generation, if that is not being collected.
 * The rest slide towards the front of the condemned regions, stepping over pins. The destination
 * never overtakes the source, so copying the plugs in order overwrites nothing that is alive.
 *
 * A region that receives survivors takes their new generation, pins and all. A gen0 region left
 * with nothing but pins stays in gen0, so that allocation fills the gaps around them. */
#include "gc/phases/phases.h"

/* Compaction must free at least this part of the regions that hold survivors. */
enum { WORTHWHILE_GAIN_DIVISOR = 8 };

struct planner {
    struct heap *heap;
    enum generation target;
    struct gap_list *gaps;  /* the target's, while some are untried */
    struct gap *passed_gap; /* the last that was too small */
    struct region *region;  /* where sliding has got to */
    char *cursor;
    size_t next_pin; /* no plug before this one is a pin ahead of the cursor */
};

static void add_plug(struct heap *heap, struct plug plug)
{
    ASSERT(heap->plugs.count < heap->plugs.capacity, "there are more plugs than were counted");
    size_t first = offset_of(heap, plug.from) >> CARD_SHIFT;
    size_t last = offset_of(heap, plug.from + plug.length - 1) >> CARD_SHIFT;
    if (heap->plugs.count > 0) {
        const struct plug *before = &heap->plugs.items[heap->plugs.count - 1];
        first += offset_of(heap, before->from + before->length - 1) >> CARD_SHIFT == first;
    }
    for (size_t brick = first; brick <= last; brick++)
        heap->bricks[brick] = (uint32_t)heap->plugs.count;
    heap->plugs.items[heap->plugs.count++] = plug;
    heap->collection.moved_bytes += plug.from == plug.to ? 0 : plug.length;
}

/* How much of the run fits in the room, in whole objects. */
static uint64_t fitting(const struct heap *heap, const char *from, const char *end, uint64_t room)
{
    if ((uint64_t)(end - from) <= room)
        return (uint64_t)(end - from);
    for (uint64_t length = 0;;) {
        uint64_t extent = object_extent(heap, (const struct hl_object *)(from + length));
        if (length + extent > room)
            return length;
        length += extent;
    }
}

/* Returns where the part of the run that found no gap begins. */
static char *place_in_gaps(struct planner *planner, char *from, const char *end)
{
    while (planner->gaps && from < end) {
        struct gap *gap = planner->passed_gap ? planner->passed_gap->next : planner->gaps->first;
        uint64_t length = gap ? fitting(planner->heap, from, end, gap_extent(gap)) : 0;
        if (length > 0) {
            char *to = gap_carve(planner->heap, planner->gaps, planner->passed_gap, length);
            add_plug(planner->heap, (struct plug){from, to, length, false});
            planner->heap->generations[planner->target].received += length;
            from += length;
        } else if (gap) {
            planner->passed_gap = gap;
        } else {
            planner->gaps = NULL;
        }
    }
    return from;
}

/* The next pin, if it is in the destination region. */
static const struct plug *pin_ahead(struct planner *planner)
{
    const struct heap *heap = planner->heap;
    while (planner->next_pin < heap->plugs.count && !heap->plugs.items[planner->next_pin].pinned)
        planner->next_pin++;
    if (planner->next_pin == heap->plugs.count)
        return NULL;
    const struct plug *pin = &heap->plugs.items[planner->next_pin];
    return region_of(heap, pin->from) == planner->region ? pin : NULL;
}

static void leave_region(struct planner *planner)
{
    while (pin_ahead(planner))
        planner->next_pin++;
    do {
        planner->region = next_condemned(planner->heap, planner->region);
        ASSERT(planner->region, "the destination overtook the source");
    } while (!is_compacted(planner->heap, planner->region));
    planner->cursor = planner->region->start;
}

static void place(struct planner *planner, char *from, const char *end)
{
    from = place_in_gaps(planner, from, end);
    while (from < end) {
        const struct plug *pin = pin_ahead(planner);
        const char *limit = pin ? pin->from : planner->region->end;
        uint64_t length = fitting(planner->heap, from, end, (uint64_t)(limit - planner->cursor));
        if (length > 0) {
            add_plug(planner->heap, (struct plug){from, planner->cursor, length, false});
            region_destine(planner->heap, planner->region, planner->target);
            planner->heap->generations[planner->target].received += length;
            planner->cursor += length;
            from += length;
        } else if (pin) {
            planner->cursor = pin->from + pin->length;
            planner->next_pin++;
        } else {
            leave_region(planner);
        }
    }
}

static void place_around_pins(struct planner *planner, char *from, const char *end)
{
    for (char *at = from; at < end;) {
        uint64_t extent = object_extent(planner->heap, (struct hl_object *)at);
        if (((struct hl_object *)at)->header & HEADER_PINNED) {
            place(planner, from, at);
            add_plug(planner->heap, (struct plug){at, at, extent, true});
            from = at + extent;
        }
        at += extent;
    }
    place(planner, from, end);
}

/* A region holds one generation, so a new target starts in a region that nothing has slid into. */
static void aim(struct planner *planner, struct region *source, enum generation target)
{
    struct heap *heap = planner->heap;
    if (!planner->region || target == LOH) {
        *planner = (struct planner){
            .heap = heap, .region = source, .cursor = source->start, .next_pin = heap->plugs.count};
    } else if (planner->cursor != planner->region->start) {
        leave_region(planner);
    }
    planner->target = target;
    planner->gaps = is_condemned(heap, target) ? NULL : &heap->generations[target].gaps;
    planner->passed_gap = NULL;
}

static void plan_compaction(struct planner *planner, struct region *source, enum generation target)
{
    struct heap *heap = planner->heap;
    region_set_moving(heap, source, true);
    region_destine(heap, source, source->generation == GEN0 ? GEN0 : target);
    if (!planner->region || target != planner->target)
        aim(planner, source, target);
    for (char *start, *end = source->start; next_marked_run(heap, source, &start, &end);) {
        if (source->has_pins)
            place_around_pins(planner, start, end);
        else
            place(planner, start, end);
    }
}

struct mark_totals {
    uint64_t runs, regions;
    uint64_t small_live, small_held; /* of the small regions that have survivors */
};

static struct mark_totals add_up_marks(struct heap *heap)
{
    struct mark_totals totals = {0};
    for (struct region *region = NULL; (region = next_condemned(heap, region));) {
        region->marked_bytes = 0;
        for (char *start, *end = region->start; next_marked_run(heap, region, &start, &end);) {
            region->marked_bytes += (uint64_t)(end - start);
            totals.runs++;
        }
        totals.regions++;
        heap->collection.generations[region->generation].survived_bytes += region->marked_bytes;
        if (region->marked_bytes > 0 && region->generation < LOH) {
            totals.small_live += region->marked_bytes;
            totals.small_held += heap->config.region_size;
        }
    }
    return totals;
}

/* A pin cuts a run into three, and the end of every destination cuts one into two. */
static bool reserve_plugs(struct heap *heap, const struct mark_totals *totals)
{
    uint64_t most = totals->runs + 3 * heap->collection.pinned_objects + totals->regions +
                    heap->generations[GEN1].gaps.count + heap->generations[GEN2].gaps.count;
    return most <= UINT32_MAX && vec_reserve(heap->allocator, &heap->plugs, most);
}

static void choose_mechanism(struct heap *heap, struct collection_request request)
{
    struct collection *collection = &heap->collection;
    struct mark_totals totals = add_up_marks(heap);
    bool worthwhile =
        totals.small_held - totals.small_live >= totals.small_held / WORTHWHILE_GAIN_DIVISOR;
    bool chosen = heap->config.compaction == COMPACT_AUTO
                      ? worthwhile
                      : heap->config.compaction != COMPACT_NEVER;
    collection->compacts = request.compact || (chosen && !request.sweep);
    collection->compacts_large = request.compact_large && collection->age == OLDEST;
    collection->starved =
        (collection->compacts || collection->compacts_large) && !reserve_plugs(heap, &totals);
    if (collection->starved)
        collection->compacts = collection->compacts_large = false;
}

static bool will_compact(struct heap *heap, const struct region *region,
                         struct collection_request request)
{
    if (region->generation >= LOH)
        return region->generation == LOH && heap->collection.compacts_large;
    bool drawn = heap->config.compaction == COMPACT_MIXED && !request.compact;
    return heap->collection.compacts && !(drawn && random_one_in(&heap->choices, 2));
}

void plan_phase(struct heap *heap, struct collection_request request, promotion *choose_target)
{
    heap->plugs.count = 0;
    choose_mechanism(heap, request);
    struct planner planner = {.heap = heap};
    bool compacted = false;
    for (struct region *region = NULL; (region = next_condemned(heap, region));) {
        enum generation target = choose_target(heap, region->generation, request.reason);
        if (will_compact(heap, region, request)) {
            plan_compaction(&planner, region, target);
            compacted |= region->generation < LOH;
        } else if (region->marked_bytes > 0) {
            region_destine(heap, region, target);
            heap->generations[target].received += (uint64_t)(region->end - region->start);
        }
    }
    if (heap->config.compaction == COMPACT_MIXED)
        heap->collection.compacts = compacted;
    heap->generations[GEN0].received = 0; /* its budget is for allocation alone */
}

void each_planned_range(const struct heap *heap, enum generation generation, range_visitor *visit,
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

/* The marks cover every word of a survivor, so runs of survivors are skipped unread. */
void heap_each_dead(const struct heap *heap, dead_visitor *visit, void *context)
{
    for (const struct region *region = NULL; (region = next_condemned(heap, region));) {
        size_t top = word_of(heap, region->top);
        for (size_t word = word_of(heap, region->start);
             (word = bits_find(heap->marks, word, top, false)) < top;) {
            struct hl_object *object = (struct hl_object *)at_word(heap, word);
            bool gap = object->header & HEADER_GAP;
            word += (gap ? gap_extent(object) : object_extent(heap, object)) / WORD;
            if (!gap)
                visit(context, object);
        }
    }
}
