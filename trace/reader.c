#include "trace/reader.h"

#include <inttypes.h>

const char *name_table_find(const struct name_table *table, uint64_t id)
{
    const uint64_t *number = id ? map_find(&table->numbers, id) : NULL;
    return number ? table->entries.items[*number].name : NULL;
}

static hl_status next_block(struct reader *reader, struct hl_error *error)
{
    struct blocks *blocks = &reader->blocks;
    hl_status status = blocks_next(blocks, &reader->block, error);
    if (status == HL_CORRUPT)
        error_prefix(error, "the block at byte %" PRIu64 " is damaged: ", blocks->offset);
    if (status != HL_NOT_FOUND)
        return status;
    if (blocks->halt != HALT_NONE)
        return FAIL(error, HL_CORRUPT, "the recorder stopped at byte %" PRIu64 ", because %s",
                    blocks->offset, halt_text(blocks->halt));
    return FAIL(error, HL_CORRUPT,
                "it is cut short after byte %" PRIu64
                ": the program was killed or is still running, or the copy is incomplete",
                blocks->offset);
}

static hl_status next_record(struct reader *reader, struct record *record, struct hl_error *error)
{
    if (reader->block.at == reader->block.end)
        TRY(next_block(reader, error));
    uint64_t kind = take_number(&reader->block);
    struct cursor fields = take_bytes(&reader->block);
    record->kind = kind <= RECORD_FIELD_NAME ? (enum record_kind)kind : (enum record_kind)0;
    record->thread = record->time_ns = record->count = 0;
    bool in_place = (kind == RECORD_HEADER) == !reader->header.strategy;
    hl_status status =
        reader->block.overrun || !in_place ? HL_CORRUPT : reader_decode(reader, &fields, record);
    if (status == HL_CORRUPT || (status == HL_OK && fields.overrun))
        return FAIL(error, HL_CORRUPT,
                    "the block at byte %" PRIu64 " holds a malformed record of kind %" PRIu64,
                    reader->blocks.offset, kind);
    if (status == HL_LIMIT)
        return FAIL(error, HL_LIMIT,
                    "by byte %" PRIu64 " it has more names than a recording may hold",
                    reader->blocks.offset);
    return error_from_status(error, status);
}

static bool drop_seen_objects(struct reader *reader, struct record *record)
{
    size_t kept = 0;
    for (size_t i = 0; i < record->count; i++) {
        struct allocation object = reader->allocations.items[i];
        uint64_t shape = mix64(object.bytes) + object.class_number;
        const uint64_t *seen = map_find(&reader->announced, object.address + 1);
        if (seen && *seen == shape)
            continue;
        if (!map_put(reader->allocator, &reader->announced, object.address + 1, shape))
            return false;
        reader->allocations.items[kept++] = object;
    }
    record->count = kept;
    return true;
}

/* After server GC had changed its number of heaps, the agent that wrote version 1 could announce
 * some objects a second time, on another thread, until the next collection. */
static bool drop_repeats(struct reader *reader, struct record *record)
{
    if (record->kind == RECORD_STARTED) {
        reader->may_repeat = false;
        map_free(reader->allocator, &reader->announced);
    }
    if (record->kind == RECORD_SIGNAL && record->signal.code == SIGNAL_SUSPEND_STARTED)
        reader->may_repeat |= record->signal.values[0] == HL_CLR_SUSPEND_FOR_GC_PREP;
    return record->kind != RECORD_ALLOCATIONS || !reader->may_repeat ||
           drop_seen_objects(reader, record);
}

hl_status reader_next(struct reader *reader, struct record *record, struct hl_error *error)
{
    do
        TRY(next_record(reader, record, error));
    while (record->kind == 0 || record->kind == RECORD_CLASS || record->kind == RECORD_FUNCTION ||
           record->kind == RECORD_SHAPE || record->kind == RECORD_FRAME ||
           record->kind == RECORD_FIELD || record->kind == RECORD_FIELD_NAME);
    reader->records++;
    bool mended = reader->header.version > 1 || drop_repeats(reader, record);
    return error_from_status(error, mended ? HL_OK : HL_NO_MEMORY);
}

bool reader_keep_row(const struct reader *reader, const struct record *record, census_rows *rows)
{
    return rows->count >= reader->classes.entries.count ||
           vec_push(reader->allocator, rows, record->row);
}

hl_status reader_open(struct reader *reader, const char *path, const struct hl_allocator *allocator,
                      struct hl_error *error)
{
    *reader = (struct reader){.allocator = allocator};
    TRY(blocks_open(&reader->blocks, path, allocator, error));
    struct record header;
    hl_status status = next_record(reader, &header, error);
    if (status == HL_CORRUPT)
        error_prefix(error, "its header cannot be read: ");
    return status == HL_CORRUPT ? HL_INVALID : status;
}

void reader_close(struct reader *reader)
{
    const struct hl_allocator *allocator = reader->allocator;
    blocks_close(&reader->blocks);
    names_free(allocator, &reader->texts);
    vec_free(allocator, &reader->classes.entries);
    map_free(allocator, &reader->classes.numbers);
    vec_free(allocator, &reader->functions.entries);
    map_free(allocator, &reader->functions.numbers);
    map_free(allocator, &reader->collection_numbers);
    map_free(allocator, &reader->announced);
    vec_free(allocator, &reader->fields);
    vec_free(allocator, &reader->shapes);
    stack_table_free(allocator, &reader->stacks);
    vec_free(allocator, &reader->threads);
    vec_free(allocator, &reader->allocations);
    vec_free(allocator, &reader->bounds);
    vec_free(allocator, &reader->ranges);
    vec_free(allocator, &reader->fates);
    vec_free(allocator, &reader->census_objects);
}
