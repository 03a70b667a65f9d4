/* What a collection's bounds and ranges must satisfy. */
#include "base/sort.h"
#include "trace/contract.h"

#include <inttypes.h>

hl_status contract_take_bounds(struct contract *contract, const struct collection_edge *edge,
                               struct derived_collection *into, struct hl_error *error)
{
    into->bounds.count = 0;
    if (!vec_reserve(contract->allocator, &into->bounds, edge->bound_count))
        return error_from_status(error, HL_NO_MEMORY);
    for (size_t i = 0; i < edge->bound_count; i++) {
        const struct hl_clr_bound *bound = &edge->bounds[i];
        uint32_t generation = (uint32_t)bound->generation;
        if (generation >= HL_CLR_GENERATIONS)
            BREACH(contract, "a bound has generation %" PRIu32, generation);
        else if (bound->length)
            into->bounds.items[into->bounds.count++] =
                (struct derived_bound){bound->start, bound->start + bound->length, generation,
                                       edge->collected[generation]};
    }
    if (!vec_sort(contract->allocator, &into->bounds))
        return error_from_status(error, HL_NO_MEMORY);
    for (size_t i = 1; i < into->bounds.count; i++)
        if (into->bounds.items[i].start < into->bounds.items[i - 1].end)
            return FAIL(error, HL_CORRUPT, "two generation bounds overlap at 0x%" PRIx64,
                        into->bounds.items[i].start);
    return HL_OK;
}

hl_status contract_take_ranges(struct contract *contract, const struct record *record,
                               struct hl_error *error)
{
    struct derived_collection *collection = &contract->collection;
    if (!contract->collecting)
        return FAIL(error, HL_CORRUPT, "ranges come outside a collection");
    if (contract->applied)
        return FAIL(error, HL_CORRUPT, "ranges come after the roots or the heap walk");
    /* Each range holds an object, so this bounds the memory that a file can ask for. */
    size_t total = collection->ranges.count + record->count;
    if (total > contract->present.objects + MAX_BATCH)
        return FAIL(error, HL_CORRUPT, "there are more ranges than objects");
    if (!vec_reserve(contract->allocator, &collection->ranges, total))
        return error_from_status(error, HL_NO_MEMORY);
    for (size_t i = 0; i < record->count; i++) {
        const struct hl_clr_moved_range *range = &record->ranges[i];
        if (range->length == 0)
            return FAIL(error, HL_CORRUPT, "the range at 0x%" PRIx64 " is empty", range->old_start);
        collection->ranges.items[collection->ranges.count++] = (struct derived_range){
            range->old_start, range->old_start + range->length, range->new_start};
    }
    return HL_OK;
}

static bool lands_on_another(const struct derived_collection *collection,
                             const struct derived_range *range)
{
    hl_address end = range->destination + (range->end - range->start);
    for (size_t i = vec_count_up_to(&collection->ranges, end - 1); i-- > 0;) {
        const struct derived_range *other = &collection->ranges.items[i];
        if (other != range)
            return other->end > range->destination;
    }
    return false;
}

static bool is_collected(const struct derived_collection *collection, hl_address address)
{
    const struct derived_bound *bound = derived_bound_at(collection, address);
    return bound && bound->collected;
}

static void check_and_measure(struct contract *contract)
{
    const struct derived_collection *collection = &contract->collection;
    struct collection_figures *figures = &contract->figures;
    if (collection->homeless)
        BREACH(contract, "the object at 0x%" PRIx64 " is in no generation, and not frozen",
               collection->homeless);
    for (size_t i = 0; i < collection->ranges.count; i++) {
        const struct derived_range *range = &collection->ranges.items[i];
        if (!is_collected(collection, range->start) || !is_collected(collection, range->end - 1))
            BREACH(contract, "the range at 0x%" PRIx64 " is outside what was collected",
                   range->start);
        if (range->start + range->filled != range->end)
            BREACH(contract,
                   "the range at 0x%" PRIx64 " has %" PRIu64
                   " bytes, but its whole objects have %" PRIu64,
                   range->start, range->end - range->start, range->filled);
        if (range->destination != range->start) {
            figures->moved++;
            figures->overlapping += lands_on_another(collection, range);
        }
    }
    figures->ranges[contract->generation] += collection->ranges.count;
    figures->survivors[contract->generation] += collection->survivors;
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        figures->examined_bytes[generation] += collection->examined_bytes[generation];
        figures->surviving_bytes[generation] += collection->surviving_bytes[generation];
    }
    if (!contract->induced) {
        figures->uninduced_ranges += collection->ranges.count;
        figures->uninduced_survivors += collection->survivors;
        figures->gen0_examined += collection->examined_bytes[HL_CLR_GEN0];
        figures->gen0_surviving += collection->surviving_bytes[HL_CLR_GEN0];
    }
}

hl_status contract_apply(struct contract *contract, struct hl_error *error)
{
    struct derived_collection *collection = &contract->collection;
    if (contract->applied)
        return HL_OK;
    contract->applied = true;
    *collection = (struct derived_collection){collection->bounds, collection->ranges};
    if (!vec_sort(contract->allocator, &collection->ranges))
        return error_from_status(error, HL_NO_MEMORY);
    for (size_t i = 1; i < collection->ranges.count; i++)
        if (collection->ranges.items[i].start < collection->ranges.items[i - 1].end)
            return FAIL(error, HL_CORRUPT, "two ranges overlap at 0x%" PRIx64,
                        collection->ranges.items[i].start);
    TRY(derived_collect(&contract->heap, collection, contract_bury, contract, error));
    check_and_measure(contract);
    return HL_OK;
}

void contract_check_destinations(struct contract *contract)
{
    for (size_t i = 0; i < contract->collection.ranges.count; i++) {
        const struct derived_range *range = &contract->collection.ranges.items[i];
        hl_address last = range->destination + (range->end - range->start) - 1;
        if (!derived_bound_at(&contract->after, range->destination) ||
            !derived_bound_at(&contract->after, last))
            BREACH(contract, "survivors at 0x%" PRIx64 " end up in no generation",
                   range->destination);
    }
}
