/* What the decoders of records share. */
#ifndef TRACE_DECODE_H
#define TRACE_DECODE_H

#include "trace/reader.h"

#define EXPECT(condition) TRY((condition) ? HL_OK : HL_CORRUPT)
#define GROW(grown) TRY((grown) ? HL_OK : HL_NO_MEMORY)

#define MAX_ADDRESS (UINT64_C(1) << 62)

/* Strategies keep bits of their own in the low three of an address. */
static inline bool is_object_address(hl_address address)
{
    return address - 1 < MAX_ADDRESS && address % 8 == 0;
}

hl_status take_text(struct reader *reader, struct cursor *fields, const char **text);

hl_status decode_fates(struct reader *reader, struct cursor *fields, struct record *record);
hl_status decode_edge(struct reader *reader, struct cursor *fields, struct record *record);
hl_status decode_ranges(struct reader *reader, struct cursor *fields, struct record *record);
hl_status decode_gc_step(struct reader *reader, struct cursor *fields, struct record *record);
void decode_delay(struct cursor *fields, struct record *record);
void decode_stats(struct cursor *fields, struct hl_clr_heap_stats *stats);

#endif
