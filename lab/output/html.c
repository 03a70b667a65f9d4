#include "lab/output/html.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>
#include <zlib.h>

/* In base 64, and with the scripts, this is under 5 MB. */
enum { MOST_DEFLATED_BYTES = 3300000 };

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

/* NULL if there is no memory, or no result. */
static unsigned char *deflated(const json_t *result, uLong *size)
{
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(9));
    if (!text)
        return NULL;
    uLong length = strlen(text);
    *size = compressBound(length);
    unsigned char *packed = malloc(*size);
    if (packed && compress(packed, size, (const Bytef *)text, length) != Z_OK) {
        free(packed);
        packed = NULL;
    }
    free(text);
    return packed;
}

hl_status print_page_with(const char *verb, json_t *result, const json_t *tables, const char *cut,
                          FILE *out)
{
    json_t *list = cut ? json_object_get(result, cut) : NULL;
    uLong size = 0;
    unsigned char *packed = deflated(result, &size);
    while (packed && size > MOST_DEFLATED_BYTES && json_array_size(list) > 0) {
        size_t kept = json_array_size(list) * MOST_DEFLATED_BYTES / size * 9 / 10;
        while (json_array_size(list) > kept)
            json_array_remove(list, json_array_size(list) - 1);
        free(packed);
        packed = deflated(result, &size);
    }
    json_decref(result);
    char *columns = tables ? json_dumps(tables, JSON_COMPACT | JSON_ENSURE_ASCII) : strdup("{}");
    hl_status status = packed && columns ? HL_OK : HL_NO_MEMORY;
    if (status == HL_OK) {
        fprintf(out, "%s<script id=\"result\" type=\"text/plain\" data-verb=\"%s\" data-tables=\"",
                page_start, verb);
        print_base64((const unsigned char *)columns, strlen(columns), out);
        fputs("\">", out);
        print_base64(packed, size, out);
        fprintf(out, "</script>%s", page_end);
    }
    free(columns);
    free(packed);
    return status;
}

hl_status print_page(const char *verb, json_t *result, FILE *out)
{
    return print_page_with(verb, result, NULL, NULL, out);
}
