/* The bytes of a recording; docs/reference/formats.md is the reference. Files of every version must
 * open for ever, so a number here never changes its meaning. A record may gain fields at its end,
 * and readers skip the kinds that they do not know. */
#ifndef TRACE_FORMAT_H
#define TRACE_FORMAT_H

#include "base/memory.h"

#include <heaplab/clr.h>
#include <stdbool.h>

#define FORMAT_MAGIC "\x89HLT\r\n\x1a\n"

/* Fixed-width numbers are little-endian, as is every machine that heaplab runs on. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "these structs are written as they are");

struct preamble {
    char magic[8];
    uint32_t version;
    uint32_t halt; /* enum halt; written in place, which needs no more room on the disk */
};

enum halt { HALT_NONE, HALT_DISK_FULL, HALT_NO_MEMORY, HALT_FILE_LIMIT, HALT_WRITE, HALT_QUERY };

/* Followed by a piece of the file's one zstd frame, flushed so that it gives whole records. A block
 * can refer to those before it, so frequent flushes cost little room. */
struct block_head {
    uint64_t checksum; /* XXH3 of the rest of the block, seeded with its offset in the file */
    uint32_t packed_bytes, plain_bytes;
};

#define MAX_OBJECT_BYTES (UINT64_C(1) << 40)

enum {
    FORMAT_VERSION = 2, /* the one that is written; every earlier one is read too */
    MAX_BLOCK_BYTES = 16 << 20,
    WINDOW_BITS = 21,
    MAX_TEXT_BYTES = 16 << 10,
    MAX_BOUNDS = 1 << 18,
    MAX_BATCH = 4096, /* ranges, fates or a census's objects in one record */
    MAX_THREADS = 1 << 20,
    MAX_SHAPED_BYTES = 1024, /* larger objects spell out their size, so that shapes stay few */
    MAX_TRIGGER_FRAMES = 64,
    MAX_NUMBER_BYTES = 10
};

enum record_kind {
    RECORD_HEADER = 1,
    RECORD_END,
    RECORD_CLASS,
    RECORD_FUNCTION,
    RECORD_SHAPE,
    RECORD_ALLOCATIONS,
    RECORD_SAMPLE,
    RECORD_FATES,
    RECORD_FREE,
    RECORD_STARTED,
    RECORD_FINISHED,
    RECORD_MOVED,
    RECORD_SURVIVING,
    RECORD_HEAP_STATS,
    RECORD_SIGNAL,
    RECORD_PAUSE_CAUSE,
    RECORD_NOTE,
    RECORD_CENSUS_ROW,
    RECORD_CENSUS,
    RECORD_VERIFICATION,
    RECORD_STOPPED,
    RECORD_REFUSAL,
    RECORD_TRIGGER,
    RECORD_CALL_NAME,
    RECORD_CALLS,
    RECORD_CENSUS_OBJECTS,

    RECORD_GC_LOG = 40,
    RECORD_GC_STEP,
    RECORD_DELAY,
    RECORD_HISTOGRAM_ROW,
    RECORD_OUT_OF_MEMORY,

    RECORD_FRAME = 56,
    RECORD_GRAPH,
    RECORD_GRAPH_END,
    RECORD_FIELD,
    RECORD_FIELD_NAME
};

/* Events that carry a few numbers and nothing else. */
enum signal_code {
    SIGNAL_RUNTIME_STARTED = 1,
    SIGNAL_RUNTIME_ENDED,
    SIGNAL_SUSPEND_STARTED,
    SIGNAL_SUSPEND_FINISHED,
    SIGNAL_RESUME_STARTED,
    SIGNAL_RESUME_FINISHED,
    SIGNAL_GC_TRIGGERED,
    SIGNAL_GC_START,
    SIGNAL_GC_END,
    SIGNAL_THREAD_STARTED,
    SIGNAL_THREAD_ENDED,
    SIGNAL_CLASS_LOADED,
    SIGNAL_JIT_STARTED,
    SIGNAL_JIT_FINISHED,
    SIGNAL_THROWN,
    SIGNAL_UNWIND_ENTER,
    SIGNAL_UNWIND_LEAVE,
    SIGNAL_CATCHER_ENTER,
    SIGNAL_TRIGGER_RETURNED,
    SIGNAL_STOP_REQUESTED,
    SIGNAL_SURVIVORS_LEFT_OUT
};

enum { SIGNAL_VALUES = 4 };

struct signal {
    uint64_t code; /* enum signal_code */
    uint64_t values[SIGNAL_VALUES];
};

enum { REASON_INDUCED_AGGRESSIVE = 17 };

/* Whether a reason in GCStart means that someone asked for the collection. */
static inline bool reason_is_induced(uint64_t reason)
{
    return reason == HL_CLR_INDUCED || reason == HL_CLR_INDUCED_NOT_FORCED ||
           reason == HL_CLR_INDUCED_COMPACTING || reason == REASON_INDUCED_AGGRESSIVE;
}

/* The room that an object takes in the heap. */
static inline uint64_t footprint(uint64_t bytes, uint64_t tag_bytes)
{
    return round_up(bytes, 8) + tag_bytes;
}

/* Differences are taken modulo 2^64 and folded, so that small ones of either sign are short. */
static inline uint64_t fold(uint64_t difference)
{
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t unfold(uint64_t folded)
{
    return folded >> 1 ^ (0 - (folded & 1));
}

/* LEB128. Needs room for MAX_NUMBER_BYTES, and returns the end. */
static inline uint8_t *put_number(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* Reading past the end gives zeros and sets `overrun`, so a decoder checks once, when it is done.
 */
struct cursor {
    const uint8_t *at, *end;
    bool overrun;
};

static inline uint64_t take_number(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

/* A field that a record has gained since version 1 was first written: 0 if it is not there. */
static inline uint64_t take_optional(struct cursor *cursor)
{
    return cursor->at < cursor->end ? take_number(cursor) : 0;
}

/* A length, and that many bytes. */
static inline struct cursor take_bytes(struct cursor *cursor)
{
    uint64_t length = take_number(cursor);
    if (length > (uint64_t)(cursor->end - cursor->at)) {
        cursor->overrun = true;
        length = 0;
    }
    cursor->at += length;
    return (struct cursor){cursor->at - length, cursor->at, false};
}

/* Completes "the recorder stopped because ...". */
const char *halt_text(uint32_t halt);

/* `block` starts with its head. */
uint64_t block_checksum(const void *block, size_t packed_bytes, uint64_t offset);

#endif
