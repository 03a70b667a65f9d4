/* The records that a collection leaves. Every count is checked before it sizes anything, and no
 * address plus length overflows. */
#include "trace/decode.h"

hl_status decode_fates(struct reader *reader, struct cursor *fields, struct record *record)
{
    record->count = take_number(fields);
    EXPECT(reader->header.surface == SURFACE_CLR && record->count <= MAX_BATCH);
    GROW(vec_reserve(reader->allocator, &reader->fates, record->count));
    uint64_t sample = 0;
    for (size_t i = 0; i < record->count; i++) {
        sample += unfold(take_number(fields));
        reader->fates.items[i] = (struct fate){sample, take_number(fields)};
    }
    record->fates = reader->fates.items;
    return HL_OK;
}

hl_status decode_edge(struct reader *reader, struct cursor *fields, struct record *record)
{
    struct collection_edge *edge = &record->edge;
    record->time_ns = take_number(fields);
    uint64_t collected = take_number(fields);
    for (unsigned generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        edge->collected[generation] = collected >> generation & 1;
    edge->induced = take_number(fields) != 0;
    edge->bound_count = take_number(fields);
    EXPECT(edge->bound_count <= MAX_BOUNDS);
    GROW(vec_reserve(reader->allocator, &reader->bounds, edge->bound_count));
    hl_address start = 0;
    for (size_t i = 0; i < edge->bound_count; i++) {
        struct hl_clr_bound *bound = &reader->bounds.items[i];
        bound->generation = (int32_t)(take_number(fields) & INT32_MAX);
        bound->start = start += unfold(take_number(fields));
        bound->length = take_number(fields);
        bound->reserved = take_number(fields);
        EXPECT(start <= MAX_ADDRESS && bound->length <= MAX_ADDRESS);
    }
    edge->bounds = reader->bounds.items;
    return HL_OK;
}

hl_status decode_ranges(struct reader *reader, struct cursor *fields, struct record *record)
{
    size_t count = record->count = take_number(fields);
    EXPECT((reader->header.captured & CAPTURED_RANGES) && count <= MAX_BATCH);
    GROW(vec_reserve(reader->allocator, &reader->ranges, count));
    struct hl_clr_moved_range *ranges = reader->ranges.items;
    for (size_t i = 0; i < count; i++)
        ranges[i].length = take_number(fields);
    hl_address expected = 0;
    for (size_t i = 0; i < count; i++) {
        ranges[i].old_start = ranges[i].new_start = expected + unfold(take_number(fields));
        expected = ranges[i].old_start + ranges[i].length;
    }
    expected = 0;
    for (size_t i = 0; i < count; i++) {
        if (record->kind == RECORD_MOVED)
            ranges[i].new_start = expected + unfold(take_number(fields));
        expected = ranges[i].new_start + ranges[i].length;
        EXPECT(is_object_address(ranges[i].old_start) && is_object_address(ranges[i].new_start) &&
               ranges[i].length <= MAX_ADDRESS - ranges[i].new_start);
    }
    record->ranges = ranges;
    return HL_OK;
}

void decode_stats(struct cursor *fields, struct hl_clr_heap_stats *stats)
{
    *stats = (struct hl_clr_heap_stats){.size = sizeof *stats};
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        stats->generation_bytes[generation] = take_number(fields);
        stats->promoted_bytes[generation] = take_number(fields);
    }
    stats->finalization_promoted_bytes = take_number(fields);
    stats->finalization_promoted_count = take_number(fields);
    stats->pinned_objects = take_number(fields);
    stats->has_history = fields->at < fields->end && take_number(fields);
    if (!stats->has_history)
        return;
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        stats->bytes_before[generation] = take_number(fields);
        stats->free_bytes[generation] = take_number(fields);
    }
    stats->allocated_bytes = take_number(fields);
}

hl_status decode_gc_step(struct reader *reader, struct cursor *fields, struct record *record)
{
    struct gc_step *step = &record->step;
    record->time_ns = take_number(fields);
    step->id = take_number(fields);
    step->pause_ns = take_number(fields);
    step->sized = take_number(fields) != 0;
    step->before_bytes = take_number(fields);
    step->after_bytes = take_number(fields);
    step->garbage = (enum garbage_found)min_u64(take_number(fields), GARBAGE_ALL);
    uint64_t generation = take_number(fields);
    step->generation = (unsigned)generation;
    step->concurrent = take_number(fields) != 0;
    TRY(take_text(reader, fields, &step->name));
    TRY(take_text(reader, fields, &step->cause));
    EXPECT(reader->has_gc_log && generation <= HL_CLR_GEN2 && step->id <= UINT32_MAX);
    const uint64_t *known = map_find(&reader->collection_numbers, step->id + 1);
    step->number = known ? *known : reader->collection_numbers.count + 1;
    GROW(known ||
         map_put(reader->allocator, &reader->collection_numbers, step->id + 1, step->number));
    return HL_OK;
}

void decode_delay(struct cursor *fields, struct record *record)
{
    record->delay.kind = take_number(fields);
    record->time_ns = take_number(fields);
    record->delay.length_ns = min_u64(take_number(fields), record->time_ns);
}
