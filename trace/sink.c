#include "trace/sink.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zstd.h>

/* The program waits while a block is compressed, so the level is zstd's fastest. */
enum { BLOCK_BYTES = 1 << 20, LEVEL = 1 };

static void mark_halted(struct sink *sink, enum halt halt)
{
    if (!sink_is_open(sink))
        return;
    sink->halt = halt;
    uint32_t code = halt;
    /* If even this fails, the file reads as one that was cut short. */
    if (sink->written >= sizeof(struct preamble))
        (void)!pwrite(sink->file, &code, sizeof code, offsetof(struct preamble, halt));
}

static void write_out(struct sink *sink, const void *bytes, size_t count)
{
    /* A write past the limit would end the program with SIGXFSZ. */
    if (count > sink->size_limit - sink->written)
        mark_halted(sink, HALT_FILE_LIMIT);
    for (size_t done = 0; done < count && sink_is_open(sink);) {
        ssize_t step = write(sink->file, (const char *)bytes + done, count - done);
        if (step > 0)
            done += (size_t)step;
        else if (step < 0 && (errno == ENOSPC || errno == EDQUOT))
            mark_halted(sink, HALT_DISK_FULL);
        else if (step == 0 || errno != EINTR)
            mark_halted(sink, HALT_WRITE);
    }
    if (sink_is_open(sink))
        sink->written += count;
}

void sink_open(struct sink *sink, int file, const struct hl_allocator *allocator)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    *sink = (struct sink){.allocator = allocator, .file = file, .size_limit = limit.rlim_cur};
    struct preamble preamble = {.version = FORMAT_VERSION};
    memcpy(preamble.magic, FORMAT_MAGIC, sizeof preamble.magic);
    write_out(sink, &preamble, sizeof preamble);
    sink->compressor = ZSTD_createCCtx();
    if (!sink->compressor) {
        mark_halted(sink, HALT_NO_MEMORY);
        return;
    }
    ZSTD_CCtx_setParameter(sink->compressor, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(sink->compressor, ZSTD_c_windowLog, WINDOW_BITS);
}

void sink_flush(struct sink *sink)
{
    if (!sink_is_open(sink) || sink->block.count == 0)
        return;
    struct block_head head = {.plain_bytes = (uint32_t)sink->block.count};
    size_t room = ZSTD_compressBound(head.plain_bytes);
    /* Buffers grow by pages, so that the digits of a time do not show in an agent's counted memory.
     */
    if (!vec_reserve(sink->allocator, &sink->packed, round_up(sizeof head + room, 4 * KIB))) {
        mark_halted(sink, HALT_NO_MEMORY);
        return;
    }
    uint8_t *out = sink->packed.items;
    ZSTD_inBuffer input = {sink->block.items, head.plain_bytes, 0};
    ZSTD_outBuffer output = {out + sizeof head, room, 0};
    if (ZSTD_compressStream2(sink->compressor, &output, &input, ZSTD_e_flush) != 0) {
        mark_halted(sink, HALT_NO_MEMORY);
        return;
    }
    size_t packed = output.pos;
    head.packed_bytes = (uint32_t)packed;
    memcpy(out, &head, sizeof head);
    head.checksum = block_checksum(out, packed, sink->written);
    memcpy(out, &head, sizeof head);
    write_out(sink, out, sizeof head + packed);
    sink->block.count = 0;
}

void sink_halt(struct sink *sink, enum halt halt)
{
    sink_flush(sink);
    mark_halted(sink, halt);
}

void sink_close(struct sink *sink)
{
    sink_flush(sink);
    if (sink->file >= 0 && close(sink->file) != 0 && sink->halt == HALT_NONE)
        sink->halt = HALT_WRITE;
    sink->file = -1;
    ZSTD_freeCCtx(sink->compressor);
    sink->compressor = NULL;
    vec_free(sink->allocator, &sink->fields);
    vec_free(sink->allocator, &sink->block);
    vec_free(sink->allocator, &sink->packed);
}

/* Where the next field goes, or NULL. */
static uint8_t *room_for(struct sink *sink, size_t count)
{
    if (!sink_is_open(sink))
        return NULL;
    if (vec_reserve(sink->allocator, &sink->fields, sink->fields.count + count))
        return sink->fields.items + sink->fields.count;
    sink_halt(sink, HALT_NO_MEMORY);
    return NULL;
}

void sink_number(struct sink *sink, uint64_t value)
{
    uint8_t *at = room_for(sink, MAX_NUMBER_BYTES);
    if (at)
        sink->fields.count += (size_t)(put_number(at, value) - at);
}

void sink_real(struct sink *sink, double value)
{
    /* Reversed, the zeros that end a whole number's mantissa take no room. */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    sink_number(sink, __builtin_bswap64(bits));
}

void sink_bytes(struct sink *sink, const void *bytes, size_t count)
{
    sink_number(sink, count);
    uint8_t *at = count ? room_for(sink, count) : NULL;
    if (at) {
        memcpy(at, bytes, count);
        sink->fields.count += count;
    }
}

void sink_text(struct sink *sink, const char *text)
{
    sink_bytes(sink, text, text ? strnlen(text, MAX_TEXT_BYTES) : 0);
}

void sink_record(struct sink *sink, enum record_kind kind)
{
    size_t length = sink->fields.count;
    sink->fields.count = 0;
    if (!sink_is_open(sink))
        return;
    if (!vec_reserve(sink->allocator, &sink->block,
                     round_up(sink->block.count + 2 * MAX_NUMBER_BYTES + length, 4 * KIB))) {
        sink_halt(sink, HALT_NO_MEMORY);
        return;
    }
    uint8_t *at = put_number(put_number(sink->block.items + sink->block.count, kind), length);
    if (length)
        memcpy(at, sink->fields.items, length);
    sink->block.count = (size_t)(at - sink->block.items) + length;
    if (sink->block.count >= BLOCK_BYTES)
        sink_flush(sink);
}
