#include "trace/format.h"

#include <xxhash.h>

const char *halt_text(uint32_t halt)
{
    switch (halt) {
    case HALT_DISK_FULL:
        return "the disk was full";
    case HALT_NO_MEMORY:
        return "it ran out of memory";
    case HALT_FILE_LIMIT:
        return "the file reached its size limit";
    case HALT_QUERY:
        return "the runtime refused one of its calls";
    default:
        return "a write failed";
    }
}

uint64_t block_checksum(const void *block, size_t packed_bytes, uint64_t offset)
{
    size_t skipped = offsetof(struct block_head, packed_bytes);
    return XXH3_64bits_withSeed((const char *)block + skipped,
                                sizeof(struct block_head) - skipped + packed_bytes, offset);
}
