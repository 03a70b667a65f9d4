#include "lab/report/html.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>
#include <zlib.h>

/* What comes before and after the result, from tools/inline_page.py. Empty in a build without D3.
 */
extern const unsigned char page_start[], page_end[];

hl_status pages_check(struct hl_error *error)
{
    if (page_start[0])
        return HL_OK;
    return FAIL(error, HL_INVALID,
                "this heaplab was built without D3, so it cannot write html; install node-d3, "
                "then run `meson setup --reconfigure build` and build again");
}

static void print_base64(const unsigned char *bytes, size_t count, FILE *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < count; at += 3) {
        size_t taken = min_u64(count - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < taken; i++)
            group |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= taken ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}

hl_status print_page(const char *verb, json_t *result, FILE *out)
{
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(result);
    if (!text)
        return HL_NO_MEMORY;
    uLong length = strlen(text), size = compressBound(length);
    unsigned char *packed = malloc(size);
    bool is_packed = packed && compress(packed, &size, (const Bytef *)text, length) == Z_OK;
    if (is_packed) {
        fprintf(out, "%s<script id=\"result\" type=\"text/plain\" data-verb=\"%s\">", page_start,
                verb);
        print_base64(packed, size, out);
        fprintf(out, "</script>%s", page_end);
    }
    free(packed);
    free(text);
    return is_packed ? HL_OK : HL_NO_MEMORY;
}
