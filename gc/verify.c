/* The heap checks itself against the invariants in heap.h. It trusts no header until it has checked
 * it, and borrows gen0's part of the mark bitmap to note where objects start there. */
#include "gc/bits.h"
#include "gc/region.h"

#include <inttypes.h>

struct verifier {
    struct heap *heap;
    struct hl_error *error;
    bool sound;
    uint64_t starts_met; /* in the region that is being checked */
};

static bool expect(struct verifier *verifier, bool condition, const void *where,
                   const char *complaint)
{
    if (!condition && verifier->sound) {
        verifier->sound = false;
        error_set(verifier->error, "%s", complaint);
        if (heap_contains(verifier->heap, where))
            error_prefix(verifier->error, "at 0x%" PRIx64 ": ",
                         shown_address(verifier->heap, where));
    }
    return verifier->sound;
}

/* Returns the extent, or 0 if the header makes no sense. */
static uint64_t check_header(struct verifier *verifier, const struct region *region,
                             const struct hl_object *object)
{
    const struct heap *heap = verifier->heap;
    uint64_t header = object->header;
    if (header & HEADER_GAP)
        return gap_extent(object);
    bool large = header & HEADER_LARGE;
    if (!expect(verifier, region->generation == POH || large == (region->generation == LOH), object,
                "an object is in the wrong heap for its size") ||
        !expect(verifier, !large || large_shape_index(object) < heap->large_shapes.count, object,
                "a large object has no shape"))
        return 0;
    uint64_t least = max_u64(MIN_OBJECT_SIZE, WORD + (uint64_t)object_slots(heap, object) * WORD);
    bool old = region->generation != GEN0;
    expect(verifier, object_size(heap, object) >= least, object,
           "an object is too small for its slots");
    expect(verifier, !(header & HEADER_PINNED), object, "an object is still flagged as pinned");
    expect(verifier, (bool)(header & HEADER_OLD) == old, object,
           "the barrier flag disagrees with the generation");
    if (!old)
        bit_set(heap->marks, word_of(heap, object));
    else if (bit_is_set(heap->starts, word_of(heap, object)))
        verifier->starts_met++;
    else
        expect(verifier, may_hold_the_dead(heap, region), object,
               "the bitmap of object starts is wrong");
    return object_extent(heap, object);
}

static void check_tiling(struct verifier *verifier, const struct region *region)
{
    const struct heap *heap = verifier->heap;
    verifier->starts_met = 0;
    for (const char *at = region->start; verifier->sound && at < region->top;) {
        uint64_t extent = check_header(verifier, region, (const struct hl_object *)at);
        if (expect(verifier,
                   extent > 0 && extent % WORD == 0 && extent <= (uint64_t)(region->end - at), at,
                   "an object or gap does not fit its region"))
            at += extent;
    }
    uint64_t starts = 0;
    for (size_t i = 0, card = first_card(heap, region); i < cards_in_use(region); i++, card++)
        starts += (uint64_t)__builtin_popcountll(heap->starts[card]);
    expect(verifier, starts == verifier->starts_met, region->start,
           "the bitmap of object starts is wrong");
}

static bool is_object(const struct heap *heap, const struct hl_object *object)
{
    return heap_contains(heap, object) &&
           bit_is_set(age_of(heap, object) == GEN0 ? heap->marks : heap->starts,
                      word_of(heap, object));
}

static void check_roots(void *context, struct hl_object **roots, size_t count)
{
    struct verifier *verifier = context;
    for (size_t i = 0; i < count; i++)
        expect(verifier, !is_reference(roots[i]) || is_object(verifier->heap, roots[i]), roots[i],
               "a root or handle points to no object");
}

static bool check_references(void *context, struct hl_object *object)
{
    struct verifier *verifier = context;
    const struct heap *heap = verifier->heap;
    for (uint32_t i = 0; i < object_slots(heap, object); i++) {
        struct hl_object **slot = slot_at(object, i);
        if (!is_reference(*slot) ||
            !expect(verifier, is_object(heap, *slot), slot,
                    heap->config.barrier ? "a reference points to no object"
                                         : "an object was lost: only this slot held it, "
                                           "and with gc.barrier=0 its card stayed clean"))
            continue;
        bool carded = heap->cards[offset_of(heap, slot) >> CARD_SHIFT] &&
                      region_of(heap, slot)->has_dirty_cards;
        expect(verifier,
               age_of(heap, *slot) >= age_of(heap, slot) || carded || !heap->config.barrier, slot,
               "a reference to a younger object is on a clean card");
    }
    return verifier->sound;
}

static void check_handles(struct verifier *verifier, const struct handle_table *table)
{
    for (size_t index = 0; (index = handle_next(table, index, OLDEST)) < table->entries; index++) {
        for (size_t i = 0; i < cells_per_entry(table); i++) {
            struct hl_object **object = &handle_cells(table, index)[i].object;
            check_roots(verifier, object, 1);
            if (is_reference(*object) && verifier->sound)
                expect(verifier,
                       handle_next(table, index, age_of(verifier->heap, *object)) == index, *object,
                       "a handle to a young object is filed as old");
        }
    }
}

static void check_gap_list(struct verifier *verifier, enum generation generation)
{
    const struct gap_list *list = &verifier->heap->generations[generation].gaps;
    const struct gap *last = NULL;
    size_t count = 0;
    for (const struct gap *gap = list->first; gap && count <= list->count; gap = gap->next) {
        const struct region *region = region_of(verifier->heap, gap);
        if (!expect(verifier,
                    region && region->generation == generation && (gap->header & HEADER_GAP), gap,
                    "a listed gap is not free space of its generation"))
            return;
        last = gap;
        count++;
    }
    expect(verifier, count == list->count && last == list->last, last,
           "a list of gaps is miscounted");
}

hl_status heap_verify(struct heap *heap, struct hl_error *error)
{
    struct verifier verifier = {heap, error, true};
    for (enum generation generation = GEN0; generation < GENERATIONS; generation++) {
        for (const struct region *region = heap->generations[generation].first; region;
             region = region->next)
            check_tiling(&verifier, region);
        check_gap_list(&verifier, generation);
    }
    if (verifier.sound) {
        heap_walk(heap, check_references, &verifier);
        each_root(heap, check_roots, &verifier);
        for (const struct handle_table *table = heap->handle_tables; table; table = table->next)
            check_handles(&verifier, table);
    }
    for (const struct region *region = heap->generations[GEN0].first; region; region = region->next)
        clear_bitmap(heap, heap->marks, region);
    return verifier.sound ? HL_OK : HL_CORRUPT;
}
