#include "lab/output/compressed.h"

#include <stdbool.h>
#include <stdlib.h>
#include <zstd.h>

struct compressor {
    ZSTD_CCtx *context;
    FILE *out;
};

static bool pump(struct compressor *compressor, ZSTD_inBuffer input, ZSTD_EndDirective directive)
{
    size_t left;
    do {
        char bytes[1 << 14];
        ZSTD_outBuffer output = {bytes, sizeof bytes, 0};
        left = ZSTD_compressStream2(compressor->context, &output, &input, directive);
        if (ZSTD_isError(left) || fwrite(bytes, 1, output.pos, compressor->out) != output.pos)
            return false;
    } while (directive == ZSTD_e_end ? left > 0 : input.pos < input.size);
    return true;
}

static ssize_t write_bytes(void *compressor, const char *bytes, size_t count)
{
    return pump(compressor, (ZSTD_inBuffer){bytes, count, 0}, ZSTD_e_continue) ? (ssize_t)count : 0;
}

static void release(struct compressor *compressor)
{
    ZSTD_freeCCtx(compressor->context);
    free(compressor);
}

static int finish(void *compressor)
{
    bool whole = pump(compressor, (ZSTD_inBuffer){0}, ZSTD_e_end);
    release(compressor);
    return whole ? 0 : EOF;
}

FILE *open_compressed(FILE *out)
{
    struct compressor *compressor = malloc(sizeof *compressor);
    if (!compressor)
        return NULL;
    *compressor = (struct compressor){ZSTD_createCCtx(), out};
    cookie_io_functions_t functions = {.write = write_bytes, .close = finish};
    FILE *stream = compressor->context ? fopencookie(compressor, "w", functions) : NULL;
    if (!stream)
        release(compressor);
    return stream;
}
