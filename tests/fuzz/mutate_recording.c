#include "tests/fuzz/mutate_recording.h"

#include "base/random.h"
#include "trace/blocks.h"
#include "trace/sink.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_GROWTH = 64 };

struct piece {
    uint64_t kind;
    size_t start, length; /* of its fields, in `bytes` */
};

struct unpacked {
    VEC(uint8_t) bytes;
    VEC(struct piece) records;
};

static void must(bool succeeded)
{
    if (!succeeded)
        abort();
}

static struct piece store(struct unpacked *file, uint64_t kind, const uint8_t *fields,
                          size_t length)
{
    struct piece piece = {kind, file->bytes.count, length};
    must(vec_reserve(&system_allocator, &file->bytes, piece.start + length + MAX_GROWTH));
    must(file->bytes.items);
    memcpy(file->bytes.items + piece.start, fields, length);
    file->bytes.count += length + MAX_GROWTH;
    return piece;
}

static void unpack(const uint8_t *data, size_t size, struct unpacked *file)
{
    char path[32];
    int memory = memfd_create("recording", 0);
    must(write(memory, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", memory);
    struct blocks blocks;
    struct cursor block;
    hl_status opened = blocks_open(&blocks, path, &system_allocator, NULL);
    while (opened == HL_OK && blocks_next(&blocks, &block, NULL) == HL_OK) {
        while (block.at < block.end) {
            uint64_t kind = take_number(&block);
            struct cursor fields = take_bytes(&block);
            struct piece piece = store(file, kind, fields.at, (size_t)(fields.end - fields.at));
            must(vec_push(&system_allocator, &file->records, piece));
        }
    }
    blocks_close(&blocks);
    close(memory);
}

/* Returns 0 if it does not fit. */
static size_t pack(const struct unpacked *file, uint8_t *data, size_t room)
{
    int memory = memfd_create("recording", 0);
    struct sink sink;
    sink_open(&sink, dup(memory), &system_allocator);
    for (size_t i = 0; i < file->records.count; i++) {
        const struct piece *piece = &file->records.items[i];
        must(vec_reserve(&system_allocator, &sink.fields, piece->length + 1));
        memcpy(sink.fields.items, file->bytes.items + piece->start, piece->length);
        sink.fields.count = piece->length;
        sink_record(&sink, (enum record_kind)piece->kind);
    }
    sink_close(&sink);
    size_t size = sink.written <= room ? (size_t)pread(memory, data, sink.written, 0) : 0;
    close(memory);
    return size;
}

/* Puts a number at an edge of its range in place of one of the record's own. */
static void replace_number(uint8_t *fields, struct piece *piece, struct random *random)
{
    struct cursor old = {fields + random_below(random, piece->length + 1), fields + piece->length};
    size_t start = (size_t)(old.at - fields);
    take_number(&old);
    uint8_t number[MAX_NUMBER_BYTES];
    uint64_t edge = (UINT64_C(1) << random_below(random, 64)) * (1 + random_below(random, 2));
    size_t length = (size_t)(put_number(number, edge - random_below(random, 2)) - number);
    size_t rest = (size_t)(old.end - old.at);
    memmove(fields + start + length, old.at, rest);
    memcpy(fields + start, number, length);
    piece->length = start + length + rest;
}

/* Kinds are drawn evenly, or nearly every change would fall on the commonest. */
static size_t choose_record(const struct unpacked *file, struct random *random)
{
    size_t count = file->records.count, first = random_below(random, count);
    for (int tries = 0; tries < 20; tries++) {
        uint64_t kind = 1 + random_below(random, RECORD_GRAPH_END);
        for (size_t i = 0; i < count; i++)
            if (file->records.items[(first + i) % count].kind == kind)
                return (first + i) % count;
    }
    return first;
}

static void change(struct unpacked *file, struct random *random)
{
    size_t index = choose_record(file, random), count = file->records.count;
    struct piece *piece = &file->records.items[index], was = *piece;
    struct piece *other = &file->records.items[random_below(random, count)];
    uint8_t *fields = file->bytes.items + piece->start;
    switch (random_below(random, 10)) {
    case 0:
        *piece = *other;
        *other = was;
        break;
    case 1:
        *other = was;
        break;
    case 2:
        piece->kind = random_below(random, RECORD_GRAPH_END + 2);
        break;
    case 3: {
        size_t dropped = 1 + random_below(random, random_one_in(random, 2) ? 1 : count - index);
        memmove(piece, piece + dropped, (count - index - dropped) * sizeof *piece);
        file->records.count -= dropped;
        break;
    }
    case 4:
    case 5:
    case 6:
        replace_number(fields, piece, random);
        break;
    default:
        piece->length = LLVMFuzzerMutate(fields, piece->length, piece->length + MAX_GROWTH);
    }
}

size_t mutate_recording(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct random random = random_stream(seed, "recording");
    struct unpacked file = {0};
    size_t packed = 0;
    if (!random_one_in(&random, 16))
        unpack(data, size, &file);
    if (file.records.count) {
        change(&file, &random);
        packed = pack(&file, data, room);
    }
    vec_free(&system_allocator, &file.bytes);
    vec_free(&system_allocator, &file.records);
    return packed ? packed : LLVMFuzzerMutate(data, size, room);
}
