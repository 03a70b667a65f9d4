/* Numbers and words for people. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"
#include <stdbool.h>
#include <string.h>

#include <stdint.h>
#include <stdio.h>

enum { TEXT_WIDTH = 100 };

/* Returned by value, so that several fit in one call to printf. */
struct figure {
    char text[32];
};

struct figure human_bytes(double bytes);   /* 61.3 MiB */
struct figure human_count(double count);   /* 2.19 M */
struct figure human_time(uint64_t ns);     /* 410 ms */
struct figure with_commas(uint64_t count); /* 2,193,136 */

/* Text that is returned by value, so it lasts to the end of the statement that made it. */
struct shown {
    char text[sizeof(struct hl_error)];
};
struct shown formatted(const char *format, ...) PRINTF_LIKE(1);

struct label {
    char text[256];
};

/* At most `width` columns, under 60: the end of a long name, which says the most. */
struct label shortened(const char *name, size_t width);

struct control {
    size_t bytes; /* 0 if there is none */
    unsigned code_point;
};

/* The control character that starts the text, which is not empty. Those that change the direction
 * of writing count too, since they would reorder the figures beside a name. */
struct control control_at(const char *text, size_t length);

/* Control characters become '?', so that a name from a file does nothing to a terminal. */
void print_harmless(FILE *out, const char *text, size_t length);

/* Columns on a terminal, taking each code point as one. */
size_t text_width(const char *text, size_t length);

/* Prints harmlessly, wrapped at TEXT_WIDTH, with a final newline. The cursor is taken to be at
 * column `indent`, and later lines start there too. */
void print_wrapped(FILE *out, size_t indent, const char *format, ...) PRINTF_LIKE(3);

/* In CSV, text that a spreadsheet would run gets a leading apostrophe. Text that already looks
 * guarded gets one more, so that a reader can always take exactly one off. */
static inline bool needs_formula_guard(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

#endif
