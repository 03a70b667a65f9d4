#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

/* Three significant digits in the largest unit that keeps the number at 1 or more. */
static struct figure scaled(double value, double step, const char *const units[])
{
    size_t unit = 0;
    for (; value >= step - 0.5 && units[unit + 1]; unit++)
        value /= step;
    struct figure out;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(out.text, sizeof out.text, "%.*f%s", decimals, value, units[unit]);
    return out;
}

struct figure human_bytes(double bytes)
{
    return scaled(bytes, 1024,
                  (const char *[]){" B", " KiB", " MiB", " GiB", " TiB", " PiB", NULL});
}

struct figure human_count(double count)
{
    return scaled(count, 1000, (const char *[]){"", " k", " M", " G", " T", NULL});
}

struct figure human_time(uint64_t ns)
{
    return scaled((double)ns, 1000, (const char *[]){" ns", " us", " ms", " s", NULL});
}

struct figure with_commas(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct figure out = {{0}};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}

struct shown formatted(const char *format, ...)
{
    struct shown shown;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shown.text, sizeof shown.text, format, arguments);
    va_end(arguments);
    return shown;
}

struct control control_at(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x20 || bytes[0] == 0x7F)
        return (struct control){1, bytes[0]};
    if (length >= 2 && bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0)
        return (struct control){2, bytes[1]};
    if (length < 3 || bytes[0] != 0xE2 || (bytes[1] & 0xC0) != 0x80 || (bytes[2] & 0xC0) != 0x80)
        return (struct control){0};
    unsigned code = 0x2000 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return (struct control){reorders ? 3 : 0, code};
}

void print_harmless(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length;) {
        size_t control = control_at(text + i, length - i).bytes;
        fputc(control ? '?' : text[i], out);
        i += control ? control : 1;
    }
}

size_t text_width(const char *text, size_t length)
{
    size_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)text[i] & 0xC0) != 0x80;
    return width;
}

struct label shortened(const char *name, size_t width)
{
    struct label out;
    bool cut = text_width(name, strlen(name)) > width;
    while (cut && (text_width(name, strlen(name)) > width - 3 || (*name & 0xC0) == 0x80))
        name++;
    snprintf(out.text, sizeof out.text, "%s%s", cut ? "..." : "", name);
    return out;
}

/* A number keeps its unit. */
static size_t word_length(const char *word)
{
    size_t length = strcspn(word, " ");
    bool has_unit = length > 0 && strchr("0123456789", word[length - 1]) && word[length] == ' ' &&
                    word[length + 1] && strchr("BkKMGT", word[length + 1]);
    return has_unit ? length + 1 + strcspn(word + length + 1, " ") : length;
}

void print_wrapped(FILE *out, size_t indent, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t column = indent;
    for (const char *word = text; *word; word += strspn(word, " ")) {
        size_t length = word_length(word), width = text_width(word, length);
        if (column > indent && column + 1 + width > TEXT_WIDTH) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            fputc(' ', out);
            column++;
        }
        print_harmless(out, word, length);
        column += width;
        word += length;
    }
    fputc('\n', out);
}
