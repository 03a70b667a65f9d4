/* Turns records into blocks in a file. A block holds only whole records, so any prefix of the file
 * can be read. The first failure halts the sink: the preamble says why, and every later call does
 * nothing. One thread at a time. */
#ifndef TRACE_SINK_H
#define TRACE_SINK_H

#include "base/vec.h"
#include "trace/format.h"

struct sink {
    const struct hl_allocator *allocator;
    int file; /* -1 once closed */
    enum halt halt;
    uint64_t written, size_limit;
    struct ZSTD_CCtx_s *compressor;
    VEC(uint8_t) fields, block, packed;
};

/* Takes over the file, and writes the preamble. */
void sink_open(struct sink *sink, int file, const struct hl_allocator *allocator);
/* Flushes, closes the file and frees the buffers. May be called again. */
void sink_close(struct sink *sink);

/* A record is its fields, in order, and then sink_record. */
void sink_number(struct sink *sink, uint64_t value);
void sink_real(struct sink *sink, double value);
void sink_bytes(struct sink *sink, const void *bytes, size_t count);
/* NULL is empty. Cut at MAX_TEXT_BYTES. */
void sink_text(struct sink *sink, const char *text);
void sink_record(struct sink *sink, enum record_kind kind);

void sink_flush(struct sink *sink);

/* Writes out the whole records that it holds, if it can, and halts. */
void sink_halt(struct sink *sink, enum halt halt);

static inline bool sink_is_open(const struct sink *sink)
{
    return sink->file >= 0 && sink->halt == HALT_NONE;
}

#endif
