/* Reads a recording's blocks. Nothing is decompressed before its checksum has matched, and no size
 * in the file is believed beyond MAX_BLOCK_BYTES. */
#ifndef TRACE_BLOCKS_H
#define TRACE_BLOCKS_H

#include "base/error.h"
#include "base/vec.h"
#include "trace/format.h"

#include <stdio.h>

struct blocks {
    const struct hl_allocator *allocator;
    FILE *file;
    struct ZSTD_DCtx_s *decompressor;
    uint32_t version, halt;
    uint64_t offset, next_offset; /* of the latest block, and of the one after it */
    VEC(uint8_t) packed, plain;
};

/* Close it whatever the status. Messages do not name the file. */
hl_status blocks_open(struct blocks *blocks, const char *path, const struct hl_allocator *allocator,
                      struct hl_error *error);
void blocks_close(struct blocks *blocks);

/* The next block's records, good until the next call. HL_NOT_FOUND if the file ends before the
 * block does, and HL_CORRUPT if the block is damaged. */
hl_status blocks_next(struct blocks *blocks, struct cursor *records, struct hl_error *error);

#endif
