/* The fields of each kind of record. Nothing in a file is trusted: every count is checked before it
 * sizes anything, and every number before it indexes anything. No address plus length overflows. */
#include "trace/calls.h"
#include "trace/reader.h"
#include "trace/recorder.h"

#include <stdio.h>

enum {
    MAX_NAMES = 1 << 20,
    MAX_SHAPES = 1 << 24,
    MAX_ALL_TEXT_BYTES = 128 << 20,
    MAX_ALLOCATION_RUN_BYTES = 1 << 16
};

#define EXPECT(condition) TRY((condition) ? HL_OK : HL_CORRUPT)
#define GROW(grown) TRY((grown) ? HL_OK : HL_NO_MEMORY)

#define MAX_ADDRESS (UINT64_C(1) << 62)

/* Strategies keep bits of their own in the low three of an address. */
static inline bool is_object_address(hl_address address)
{
    return address - 1 < MAX_ADDRESS && address % 8 == 0;
}

/* The length of the printable UTF-8 character here, or 0. */
static size_t printable_length(const uint8_t *at, size_t left)
{
    static const uint32_t least[] = {0, 0, 0xA0, 0x800, 0x10000};
    if (*at < 0x80)
        return *at >= 0x20 && *at != 0x7F;
    size_t length = *at >= 0xF8 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC0 ? 2 : 0;
    if (length == 0 || length > left)
        return 0;
    uint32_t point = *at & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (at[i] & 0x3FU);
    }
    bool surrogate = point >= 0xD800 && point < 0xE000;
    return point >= least[length] && point <= 0x10FFFF && !surrogate ? length : 0;
}

static hl_status take_text(struct reader *reader, struct cursor *fields, const char **text)
{
    struct cursor bytes = take_bytes(fields);
    size_t length = (size_t)(bytes.end - bytes.at);
    EXPECT(length <= MAX_TEXT_BYTES);
    char clean[MAX_TEXT_BYTES];
    memcpy(clean, bytes.at, length);
    for (size_t i = 0; i < length;) {
        size_t step = printable_length(bytes.at + i, length - i);
        if (step == 0)
            clean[i++] = '?';
        i += step;
    }
    size_t known = reader->texts.texts.count;
    uint32_t index;
    GROW(names_intern(reader->allocator, &reader->texts, clean, length, &index));
    *text = reader->texts.texts.items[index];
    reader->text_bytes += index == known ? length + 64 : 0; /* with its place in the tables */
    return reader->text_bytes <= MAX_ALL_TEXT_BYTES ? HL_OK : HL_LIMIT;
}

static hl_status take_real(struct cursor *fields, double *value)
{
    uint64_t bits = __builtin_bswap64(take_number(fields));
    memcpy(value, &bits, sizeof bits);
    return *value > -0.5 && *value < (double)MAX_ADDRESS ? HL_OK : HL_CORRUPT;
}

/* Version 1 kept a real program's whole command line without being asked to. */
static hl_status drop_arguments(struct reader *reader, const char **program)
{
    char name[MAX_TEXT_BYTES + 1];
    uint32_t index;
    snprintf(name, sizeof name, "%s", *program);
    keep_program_name(name, ' ');
    GROW(names_intern(reader->allocator, &reader->texts, name, strlen(name), &index));
    *program = reader->texts.texts.items[index];
    return HL_OK;
}

static hl_status decode_header(struct reader *reader, struct cursor *fields)
{
    struct recording_header *header = &reader->header;
    header->version = reader->blocks.version;
    uint64_t runtime = take_number(fields);
    header->surface = take_number(fields) ? SURFACE_CLR : SURFACE_JVMTI;
    header->captured = (uint32_t)take_number(fields);
    header->sample_interval = take_number(fields);
    header->tag_bytes = take_number(fields);
    header->seed = take_number(fields);
    header->answers = (uint32_t)take_number(fields);
    EXPECT(runtime <= RECORDED_JVM && header->tag_bytes <= 8);
    header->runtime = (enum recorded_runtime)runtime;
    if (header->captured & CAPTURED_ALLOCATIONS)
        EXPECT(header->surface == SURFACE_CLR && (header->captured & CAPTURED_RANGES) &&
               !(header->captured & CAPTURED_SAMPLES));
    else
        EXPECT(!(header->captured & CAPTURED_RANGES));
    TRY(take_text(reader, fields, &header->runtime_name));
    TRY(take_text(reader, fields, &header->program));
    if (header->version == 1 && header->runtime != RECORDED_TOY)
        TRY(drop_arguments(reader, &header->program));
    TRY(take_text(reader, fields, &header->strategy));
    return take_text(reader, fields, &header->settings);
}

static hl_status decode_name(struct reader *reader, struct cursor *fields, struct name_table *table)
{
    struct named entry = {.id = take_number(fields)};
    TRY(take_text(reader, fields, &entry.name));
    EXPECT(entry.id && !map_find(&table->numbers, entry.id));
    if (table->entries.count == MAX_NAMES)
        return HL_LIMIT;
    GROW(vec_push(reader->allocator, &table->entries, entry));
    GROW(map_put(reader->allocator, &table->numbers, entry.id, table->entries.count - 1));
    return HL_OK;
}

static hl_status decode_field(struct reader *reader, struct cursor *fields)
{
    const char *name;
    TRY(take_text(reader, fields, &name));
    if (reader->fields.count == MAX_NAMES)
        return HL_LIMIT;
    GROW(vec_push(reader->allocator, &reader->fields, name));
    return HL_OK;
}

static hl_status decode_field_name(struct reader *reader, struct cursor *fields)
{
    uint64_t number = take_number(fields);
    EXPECT(number >= 1 && number <= reader->fields.count);
    return take_text(reader, fields, &reader->fields.items[number - 1]);
}

static hl_status take_class(const struct reader *reader, struct cursor *fields, uint32_t *number)
{
    uint64_t value = take_number(fields);
    *number = (uint32_t)value;
    return value < reader->classes.entries.count ? HL_OK : HL_CORRUPT;
}

static hl_status take_stack(const struct reader *reader, struct cursor *fields, uint32_t *stack)
{
    uint64_t value = take_optional(fields);
    *stack = (uint32_t)value;
    return value <= reader->stacks.frames.count ? HL_OK : HL_CORRUPT;
}

static hl_status decode_frame(struct reader *reader, struct cursor *fields)
{
    struct stack_frame frame;
    TRY(take_stack(reader, fields, &frame.caller));
    frame.function = take_number(fields);
    if (reader->stacks.frames.count == MAX_STACK_FRAMES)
        return HL_LIMIT;
    GROW(vec_push(reader->allocator, &reader->stacks.frames, frame));
    return HL_OK;
}

static hl_status decode_shape(struct reader *reader, struct cursor *fields)
{
    struct shape shape;
    TRY(take_class(reader, fields, &shape.class_number));
    uint64_t bytes = take_number(fields);
    EXPECT(bytes <= MAX_SHAPED_BYTES);
    shape.bytes = (uint32_t)bytes;
    TRY(take_stack(reader, fields, &shape.stack));
    if (reader->shapes.count == MAX_SHAPES)
        return HL_LIMIT;
    GROW(vec_push(reader->allocator, &reader->shapes, shape));
    return HL_OK;
}

static hl_status take_thread(struct cursor *fields, struct record *record)
{
    record->thread = take_number(fields);
    return record->thread <= MAX_THREADS ? HL_OK : HL_CORRUPT;
}

static hl_status decode_allocations(struct reader *reader, struct cursor *fields,
                                    struct record *record)
{
    TRY(take_thread(fields, record));
    struct cursor run = take_bytes(fields);
    size_t most = (size_t)(run.end - run.at);
    EXPECT((reader->header.captured & CAPTURED_ALLOCATIONS) && most <= MAX_ALLOCATION_RUN_BYTES);
    GROW(vec_extend(reader->allocator, &reader->threads, record->thread + 1));
    GROW(vec_reserve(reader->allocator, &reader->allocations, most));

    struct thread_position position = reader->threads.items[record->thread];
    struct allocation *out = reader->allocations.items;
    size_t count = 0;
    while (run.at < run.end) {
        uint64_t token = take_number(&run);
        EXPECT(token >> 1 < reader->shapes.count);
        struct shape shape = reader->shapes.items[token >> 1];
        if (token & 1) {
            position.expected += unfold(take_number(&run));
            position.frozen = take_number(&run) & 1;
        }
        uint64_t bytes = shape.bytes ? shape.bytes : take_number(&run);
        EXPECT(is_object_address(position.expected) && bytes - 1 < MAX_OBJECT_BYTES);
        out[count++] = (struct allocation){position.expected, bytes, shape.class_number,
                                           position.frozen, shape.stack};
        position.expected += footprint(bytes, reader->header.tag_bytes);
    }
    EXPECT(!run.overrun);
    reader->threads.items[record->thread] = position;
    record->allocations = out;
    record->count = count;
    return HL_OK;
}

static hl_status decode_sample(struct reader *reader, struct cursor *fields, struct record *record)
{
    struct allocation *object = &record->sample.object;
    TRY(take_thread(fields, record));
    TRY(take_class(reader, fields, &object->class_number));
    object->bytes = take_number(fields);
    object->frozen = false;
    record->sample.interval = take_number(fields);
    record->sample.site = take_number(fields);
    object->address = take_number(fields);
    TRY(take_stack(reader, fields, &object->stack));
    record->sample.number = ++reader->samples;
    EXPECT((reader->header.captured & CAPTURED_SAMPLES) && object->bytes - 1 < MAX_OBJECT_BYTES);
    EXPECT((object->address != 0) == (reader->header.surface == SURFACE_CLR));
    return record->sample.interval <= INT32_MAX ? HL_OK : HL_CORRUPT;
}

static hl_status decode_fates(struct reader *reader, struct cursor *fields, struct record *record)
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

static hl_status decode_edge(struct reader *reader, struct cursor *fields, struct record *record)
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

static hl_status decode_ranges(struct reader *reader, struct cursor *fields, struct record *record)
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

static void decode_stats(struct cursor *fields, struct hl_clr_heap_stats *stats)
{
    *stats = (struct hl_clr_heap_stats){.size = sizeof *stats};
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        stats->generation_bytes[generation] = take_number(fields);
        stats->promoted_bytes[generation] = take_number(fields);
    }
    stats->finalization_promoted_bytes = take_number(fields);
    stats->finalization_promoted_count = take_number(fields);
    stats->pinned_objects = take_number(fields);
    stats->has_history = take_optional(fields) != 0;
    if (!stats->has_history)
        return;
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        stats->bytes_before[generation] = take_number(fields);
        stats->free_bytes[generation] = take_number(fields);
    }
    stats->allocated_bytes = take_number(fields);
}

static hl_status decode_gc_step(struct reader *reader, struct cursor *fields, struct record *record)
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

static void decode_delay(struct cursor *fields, struct record *record)
{
    record->delay.kind = take_number(fields);
    record->time_ns = take_number(fields);
    record->delay.length_ns = min_u64(take_number(fields), record->time_ns);
}

static hl_status decode_trigger(struct reader *reader, struct cursor *fields, struct record *record)
{
    struct trigger *trigger = &record->trigger;
    TRY(take_thread(fields, record));
    trigger->reason = take_number(fields);
    trigger->own = take_number(fields) != 0;
    trigger->depth = min_u64(take_number(fields), MAX_TRIGGER_FRAMES);
    trigger->frames = reader->trigger_frames;
    for (size_t i = 0; i < trigger->depth; i++)
        TRY(take_text(reader, fields, &reader->trigger_frames[i]));
    return HL_OK;
}

static hl_status decode_calls(const struct reader *reader, struct cursor *fields,
                              struct record *record)
{
    TRY(take_thread(fields, record));
    struct cursor events = record->calls = take_bytes(fields);
    while (events.at < events.end)
        EXPECT(take_call(&events).name < reader->call_names && !events.overrun);
    return HL_OK;
}

static hl_status decode_signal(struct cursor *fields, struct record *record)
{
    record->signal.code = take_number(fields);
    TRY(take_thread(fields, record));
    record->time_ns = take_number(fields);
    for (size_t i = 0; i < SIGNAL_VALUES; i++)
        record->signal.values[i] = take_number(fields);
    return HL_OK;
}

static hl_status decode_row(struct reader *reader, struct cursor *fields, struct census_row *row)
{
    uint32_t class_number;
    TRY(take_class(reader, fields, &class_number));
    row->type = reader->classes.entries.items[class_number].name;
    TRY(take_real(fields, &row->objects));
    TRY(take_real(fields, &row->bytes));
    row->deviation = -1;
    return fields->at < fields->end ? take_real(fields, &row->deviation) : HL_OK;
}

static hl_status decode_census_objects(struct reader *reader, struct cursor *fields,
                                       struct record *record)
{
    size_t count = record->count = take_number(fields);
    EXPECT((reader->header.captured & CAPTURED_CENSUS_OBJECTS) && count <= MAX_BATCH);
    GROW(vec_reserve(reader->allocator, &reader->census_objects, count));
    struct census_object *objects = reader->census_objects.items;
    for (size_t i = 0; i < count; i++)
        objects[i].id = (i ? objects[i - 1].id : 0) + unfold(take_number(fields));
    for (size_t i = 0; i < count; i++) {
        uint32_t class_number;
        TRY(take_class(reader, fields, &class_number));
        objects[i].type = reader->classes.entries.items[class_number].name;
    }
    for (size_t i = 0; i < count; i++) {
        objects[i].bytes = take_number(fields);
        EXPECT(objects[i].id && objects[i].bytes <= MAX_OBJECT_BYTES);
    }
    record->census_objects = objects;
    return HL_OK;
}

static hl_status decode_census(struct cursor *fields, struct census *census)
{
    *census = (struct census){.live.size = sizeof census->live, .costs.size = sizeof census->costs};
    struct hl_live *live = &census->live;
    census->time_ns = take_number(fields);
    census->answered = take_number(fields) != 0;
    live->tracked = take_number(fields);
    double *const estimates[] = {&live->objects, &live->bytes, &live->low, &live->high};
    for (size_t i = 0; i < COUNT_OF(estimates); i++)
        TRY(take_real(fields, estimates[i]));
    uint64_t *const counts[] = {CENSUS_COSTS(&census->costs)};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = take_number(fields);
    return HL_OK;
}

hl_status reader_decode(struct reader *reader, struct cursor *fields, struct record *record)
{
    switch (record->kind) {
    case RECORD_HEADER:
        return decode_header(reader, fields);
    case RECORD_CLASS:
        return decode_name(reader, fields, &reader->classes);
    case RECORD_FUNCTION:
        return decode_name(reader, fields, &reader->functions);
    case RECORD_FIELD:
        return decode_field(reader, fields);
    case RECORD_FIELD_NAME:
        return decode_field_name(reader, fields);
    case RECORD_SHAPE:
        return decode_shape(reader, fields);
    case RECORD_FRAME:
        return decode_frame(reader, fields);
    case RECORD_GRAPH:
        record->graph_run = take_bytes(fields);
        return HL_OK;
    case RECORD_GRAPH_END:
        record->graph_is_whole = take_number(fields) != 0;
        return HL_OK;
    case RECORD_ALLOCATIONS:
        return decode_allocations(reader, fields, record);
    case RECORD_SAMPLE:
        return decode_sample(reader, fields, record);
    case RECORD_FATES:
        return decode_fates(reader, fields, record);
    case RECORD_FREE:
        record->freed = reader->last_freed += unfold(take_number(fields));
        return reader->header.surface == SURFACE_JVMTI ? HL_OK : HL_CORRUPT;
    case RECORD_STARTED:
    case RECORD_FINISHED:
        return decode_edge(reader, fields, record);
    case RECORD_MOVED:
    case RECORD_SURVIVING:
        return decode_ranges(reader, fields, record);
    case RECORD_HEAP_STATS:
        decode_stats(fields, &record->stats);
        return HL_OK;
    case RECORD_SIGNAL:
        return decode_signal(fields, record);
    case RECORD_TRIGGER:
        return decode_trigger(reader, fields, record);
    case RECORD_CALL_NAME:
        TRY(take_text(reader, fields, &record->text));
        return ++reader->call_names <= MAX_NAMES ? HL_OK : HL_LIMIT;
    case RECORD_CALLS:
        return decode_calls(reader, fields, record);
    case RECORD_PAUSE_CAUSE:
        TRY(take_text(reader, fields, &record->cause.text));
        record->cause.full = take_number(fields) != 0;
        record->cause.induced = take_number(fields) != 0;
        return HL_OK;
    case RECORD_GC_LOG:
        reader->has_gc_log = true;
        return reader->header.surface == SURFACE_JVMTI ? HL_OK : HL_CORRUPT;
    case RECORD_GC_STEP:
        return decode_gc_step(reader, fields, record);
    case RECORD_DELAY:
        decode_delay(fields, record);
        return HL_OK;
    case RECORD_CENSUS_ROW:
    case RECORD_HISTOGRAM_ROW:
        return decode_row(reader, fields, &record->row);
    case RECORD_CENSUS_OBJECTS:
        return decode_census_objects(reader, fields, record);
    case RECORD_CENSUS:
        return decode_census(fields, &record->census);
    case RECORD_VERIFICATION:
        record->verification.agreed = take_number(fields);
        record->verification.unannounced = take_number(fields);
        record->verification.wrong = take_number(fields) != 0;
        return take_text(reader, fields, &record->verification.finding);
    case RECORD_NOTE:
    case RECORD_STOPPED:
    case RECORD_REFUSAL:
        return take_text(reader, fields, &record->text);
    default: /* a record with no fields, or a kind from a later release */
        return HL_OK;
    }
}
