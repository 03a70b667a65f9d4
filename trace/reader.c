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
    record->kind = kind <= RECORD_GRAPH_END ? (enum record_kind)kind : (enum record_kind)0;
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

hl_status reader_next(struct reader *reader, struct record *record, struct hl_error *error)
{
    do
        TRY(next_record(reader, record, error));
    while (record->kind == 0 || record->kind == RECORD_CLASS || record->kind == RECORD_FUNCTION ||
           record->kind == RECORD_SHAPE || record->kind == RECORD_FRAME);
    reader->records++;
    return HL_OK;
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
    vec_free(allocator, &reader->shapes);
    stack_table_free(allocator, &reader->stacks);
    vec_free(allocator, &reader->threads);
    vec_free(allocator, &reader->allocations);
    vec_free(allocator, &reader->bounds);
    vec_free(allocator, &reader->ranges);
    vec_free(allocator, &reader->fates);
}
