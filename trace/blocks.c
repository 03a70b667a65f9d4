#include "trace/blocks.h"

#include <errno.h>
#include <zstd.h>
#include <zstd_errors.h>

static hl_status read_exactly(struct blocks *blocks, void *bytes, size_t count,
                              struct hl_error *error)
{
    if (fread(bytes, 1, count, blocks->file) == count)
        return HL_OK;
    return ferror(blocks->file) ? FAIL(error, HL_IO, "%s", strerror(errno)) : HL_NOT_FOUND;
}

hl_status blocks_open(struct blocks *blocks, const char *path, const struct hl_allocator *allocator,
                      struct hl_error *error)
{
    *blocks = (struct blocks){.allocator = allocator, .next_offset = sizeof(struct preamble)};
    blocks->file = fopen(path, "rbe");
    if (!blocks->file)
        return FAIL(error, HL_IO, "%s", strerror(errno));
    struct preamble preamble;
    hl_status status = read_exactly(blocks, &preamble, sizeof preamble, error);
    if (status == HL_NOT_FOUND)
        return FAIL(error, HL_INVALID, "it is too short to be a recording");
    TRY(status);
    if (memcmp(preamble.magic, FORMAT_MAGIC, sizeof preamble.magic) != 0)
        return FAIL(error, HL_INVALID, "it is not a heaplab recording");
    if (preamble.version < 1 || preamble.version > FORMAT_VERSION)
        return FAIL(error, HL_UNSUPPORTED,
                    "it has format version %u; this heaplab reads versions 1 to %d",
                    preamble.version, FORMAT_VERSION);
    blocks->version = preamble.version;
    blocks->halt = preamble.halt;
    blocks->decompressor = ZSTD_createDCtx();
    if (!blocks->decompressor)
        return error_from_status(error, HL_NO_MEMORY);
    ZSTD_DCtx_setParameter(blocks->decompressor, ZSTD_d_windowLogMax, WINDOW_BITS);
    return HL_OK;
}

void blocks_close(struct blocks *blocks)
{
    if (blocks->file)
        fclose(blocks->file);
    ZSTD_freeDCtx(blocks->decompressor);
    vec_free(blocks->allocator, &blocks->packed);
    vec_free(blocks->allocator, &blocks->plain);
}

hl_status blocks_next(struct blocks *blocks, struct cursor *records, struct hl_error *error)
{
    struct block_head head;
    blocks->offset = blocks->next_offset;
    TRY(read_exactly(blocks, &head, sizeof head, error));
    if (head.plain_bytes == 0 || head.plain_bytes > MAX_BLOCK_BYTES ||
        head.packed_bytes > ZSTD_COMPRESSBOUND(MAX_BLOCK_BYTES))
        return FAIL(error, HL_CORRUPT, "its size is impossible");
    if (!vec_reserve(blocks->allocator, &blocks->packed, sizeof head + head.packed_bytes))
        return error_from_status(error, HL_NO_MEMORY);
    uint8_t *piece = blocks->packed.items + sizeof head;
    memcpy(blocks->packed.items, &head, sizeof head);
    TRY(read_exactly(blocks, piece, head.packed_bytes, error));
    if (block_checksum(blocks->packed.items, head.packed_bytes, blocks->offset) != head.checksum)
        return FAIL(error, HL_CORRUPT, "its checksum does not match");

    /* The spare byte shows a block that holds more than it says. */
    if (!vec_reserve(blocks->allocator, &blocks->plain, (size_t)head.plain_bytes + 1))
        return error_from_status(error, HL_NO_MEMORY);
    ZSTD_inBuffer input = {piece, head.packed_bytes, 0};
    ZSTD_outBuffer output = {blocks->plain.items, (size_t)head.plain_bytes + 1, 0};
    size_t outcome = ZSTD_decompressStream(blocks->decompressor, &output, &input);
    if (ZSTD_getErrorCode(outcome) == ZSTD_error_memory_allocation)
        return error_from_status(error, HL_NO_MEMORY);
    if (ZSTD_isError(outcome) || input.pos != input.size || output.pos != head.plain_bytes)
        return FAIL(error, HL_CORRUPT, "it does not decompress");
    blocks->next_offset += sizeof head + head.packed_bytes;
    *records = (struct cursor){blocks->plain.items, blocks->plain.items + head.plain_bytes};
    return HL_OK;
}
