#include "lab/output/xml.h"

#include "base/text.h"

#include <jansson.h>
#include <string.h>

/* The length of the UTF-8 character that starts the text, if XML allows it; otherwise 0. */
static size_t character_length(const char *text)
{
    unsigned char first = (unsigned char)text[0];
    size_t length = strnlen(text, first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4);
    json_t *as_utf8 = json_stringn(text, length);
    bool is_allowed = as_utf8 && (first == '\n' || !control_at(text, length).bytes) &&
                      strncmp(text, "\xEF\xBF\xBE", 3) != 0 &&
                      strncmp(text, "\xEF\xBF\xBF", 3) != 0;
    json_decref(as_utf8);
    return is_allowed ? length : 0;
}

void print_xml(FILE *out, const char *markup, const char *text)
{
    fputs(markup, out);
    for (size_t length; text && *text; text += length ? length : 1) {
        length = character_length(text);
        if (strchr("<>&\"", *text))
            fprintf(out, "&#%d;", *text);
        else if (length)
            fwrite(text, 1, length, out);
        else
            fputc('?', out);
    }
}
