#include "workloads/lifetimes_reader.h"

#include "base/text.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_LINES_BEFORE_HEADER = 100 };

static const char *const column_names[] = {"type", "size", "dies_at"};

#define FAIL_HERE(reader, ...) text_file_fail(&(reader)->file, (reader)->file.line, __VA_ARGS__)

/* libcsv trims only outside quotes. */
static char *trimmed(char *text, size_t *length)
{
    if (*length == 0)
        return "";
    while (*length > 0 && isblank((unsigned char)text[*length - 1]))
        text[--*length] = '\0';
    for (; isblank((unsigned char)*text); text++)
        --*length;
    return text;
}

struct header {
    size_t position[LIFETIMES_COLUMNS], width;
    unsigned seen[LIFETIMES_COLUMNS];
};

static void header_field(void *field, size_t length, void *user)
{
    struct header *header = user;
    char *name = trimmed(field, &length);
    for (char *gap = name; (gap = strpbrk(gap, " -"));)
        *gap = '_';
    for (size_t column = 0; column < LIFETIMES_COLUMNS; column++) {
        if (strcasecmp(name, column_names[column]) == 0) {
            header->position[column] = header->width;
            header->seen[column]++;
        }
    }
    header->width++;
}

/* Returns how many of the three columns the line names when it is split at this separator. */
static size_t try_header(struct lifetimes_reader *reader, const char *line, size_t length,
                         char separator, struct header *header)
{
    *header = (struct header){0};
    csv_set_delim(&reader->csv, (unsigned char)separator);
    csv_parse(&reader->csv, line, length, header_field, NULL, header);
    csv_fini(&reader->csv, header_field, NULL, header);
    size_t named = 0;
    for (size_t column = 0; column < LIFETIMES_COLUMNS; column++)
        named += header->seen[column] > 0;
    return named;
}

static void adopt_header(struct lifetimes_reader *reader, const struct header *header)
{
    for (size_t column = 0; column < LIFETIMES_COLUMNS; column++) {
        if (header->seen[column] != 1)
            FAIL_HERE(reader, "the header has %s column named %s",
                      header->seen[column] ? "more than one" : "no", column_names[column]);
        reader->position[column] = header->position[column];
    }
    reader->width = header->width;
    csv_set_opts(&reader->csv, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
}

/* The header is the first line that names two of the columns, and it alone decides the separator.
 */
static void find_header(struct lifetimes_reader *reader)
{
    size_t length;
    for (const char *line; reader->file.line < MAX_LINES_BEFORE_HEADER &&
                           (line = text_file_next(&reader->file, &length));) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            struct header header;
            if (try_header(reader, line, length, *separator, &header) >= 2) {
                adopt_header(reader, &header);
                return;
            }
        }
    }
    text_file_fail(&reader->file, 1,
                   "no header with the columns type, size and dies_at in the first %d lines",
                   MAX_LINES_BEFORE_HEADER);
}

void lifetimes_open(struct lifetimes_reader *reader, struct player *player, const char *path,
                    bool compressed)
{
    *reader = (struct lifetimes_reader){0};
    csv_init(&reader->csv, CSV_APPEND_NULL);
    text_file_open(&reader->file, player, path);
    if (compressed)
        text_file_decompress(&reader->file);
    find_header(reader);
}

void lifetimes_close(struct lifetimes_reader *reader)
{
    csv_free(&reader->csv);
    names_free(&system_allocator, &reader->types);
    text_file_close(&reader->file);
}

/* R writes 100000 as 1e+05. From twelve digits on, a spreadsheet does the same, but rounds. */
static bool read_scientific(const char *text, uint64_t *value)
{
    char *rest;
    double number = strtod(text, &rest);
    if (*rest || !strpbrk(text, "eE") || strpbrk(text, "xX") || !(number >= 0 && number < 1e11))
        return false;
    *value = (uint64_t)number;
    return (double)*value == number;
}

/* A table library writes 24 as 24.0 once a column has blanks. 24.000 could be 24 or 24,000. */
static void read_number(struct lifetimes_reader *reader, enum lifetimes_column column,
                        const char *text, uint64_t *value)
{
    const char *rest = parse_digits(text, value);
    if (rest && (*rest == '.' || *rest == ',')) {
        size_t zeros = strspn(rest + 1, "0");
        rest += zeros == 1 || zeros == 2 ? zeros + 1 : 0;
    }
    if ((!rest || *rest) && !read_scientific(text, value))
        FAIL_HERE(reader, "%s is '%.40s', but must be a whole number below 2^63, in plain digits",
                  column_names[column], text);
}

static void read_type(struct lifetimes_reader *reader, const char *name, size_t length)
{
    size_t known = reader->types.texts.count;
    if (length > VM_MAX_NAME) {
        FAIL_HERE(reader, "the type's name is longer than %d bytes", VM_MAX_NAME);
    } else if (!names_intern(&system_allocator, &reader->types, name, length, &reader->row.type)) {
        player_fail(reader->file.player, HL_NO_MEMORY, "out of memory");
    } else if (reader->row.type == known) {
        json_t *as_utf8 = json_stringn(name, length);
        if (!as_utf8)
            FAIL_HERE(reader, "%s", "the type's name is not UTF-8; save the file as UTF-8");
        json_decref(as_utf8);
    }
}

static void row_field(void *field, size_t length, void *user)
{
    struct lifetimes_reader *reader = user;
    size_t position = reader->fields++;
    const char *text = trimmed(field, &length);
    if (length == 0)
        return;
    reader->filled_fields = reader->fields;
    if (position == reader->position[COLUMN_TYPE]) {
        reader->has_type = true;
        size_t guard = *text == '\'' && needs_formula_guard(text);
        read_type(reader, text + guard, length - guard);
    } else if (position == reader->position[COLUMN_SIZE]) {
        reader->has_size = true;
        read_number(reader, COLUMN_SIZE, text, &reader->row.size);
    } else if (position == reader->position[COLUMN_DIES_AT]) {
        read_number(reader, COLUMN_DIES_AT, text, &reader->row.dies_at);
        if (reader->row.dies_at <= reader->rows)
            FAIL_HERE(reader,
                      "dies_at is %" PRIu64 ", but this is object %" PRIu64
                      ", and it cannot die before it is born",
                      reader->row.dies_at, reader->rows + 1);
    }
}

static void row_end(int terminator, void *user)
{
    (void)terminator;
    struct lifetimes_reader *reader = user;
    reader->complete = true;
}

/* Does what libcsv would with a row that has no quotes, in a fraction of the time. */
static void split_plain_row(struct lifetimes_reader *reader, char *line, size_t length)
{
    char *end = line + length;
    int separator = csv_get_delim(&reader->csv);
    for (char *stop; (stop = memchr(line, separator, (size_t)(end - line))); line = stop + 1) {
        *stop = '\0';
        row_field(line, (size_t)(stop - line), reader);
    }
    row_field(line, (size_t)(end - line), reader);
    reader->complete = true;
}

/* Feeds lines until a row ends; a quoted field may hold line breaks. */
static bool read_row(struct lifetimes_reader *reader)
{
    reader->row = (struct lifetime){0};
    reader->fields = reader->filled_fields = 0;
    reader->has_type = reader->has_size = reader->complete = false;
    size_t length, row_length = 0;
    uint64_t first_line = 0;
    for (char *line; !reader->complete && row_length <= MAX_LINE &&
                     (line = text_file_next(&reader->file, &length));) {
        if (!first_line && line[strspn(line, " \t")] == '\0')
            continue;
        first_line = first_line ? first_line : reader->file.line;
        row_length += length + 1;
        if (first_line == reader->file.line && !memchr(line, '"', length))
            split_plain_row(reader, line, length);
        else if (csv_parse(&reader->csv, line, length, row_field, row_end, reader) != length ||
                 csv_parse(&reader->csv, "\n", 1, row_field, row_end, reader) != 1)
            FAIL_HERE(reader, "%s",
                      "a stray quote; quote the whole field, and double the quotes in it");
    }
    if (first_line && !reader->complete)
        text_file_fail(&reader->file, first_line, "%s", "a quote is never closed");
    return reader->complete && player_ok(reader->file.player);
}

bool lifetimes_next(struct lifetimes_reader *reader, struct lifetime *row)
{
    do {
        if (!read_row(reader))
            return false;
    } while (reader->filled_fields == 0);

    if (reader->filled_fields > reader->width || reader->fields <= reader->position[COLUMN_DIES_AT])
        FAIL_HERE(reader, "the row has %zu fields, but the header has %zu", reader->fields,
                  reader->width);
    else if (!reader->has_type || !reader->has_size)
        FAIL_HERE(reader, "the %s is empty", reader->has_type ? "size" : "type");
    else if (reader->row.size == reader->bytes && reader->rows > 1 &&
             strcasecmp(reader->types.texts.items[reader->row.type], "total") == 0)
        FAIL_HERE(reader, "%s", "this looks like a row of totals, not an object; delete it");
    if (!text_file_check_shape(&reader->file, reader->row.size, 0))
        return false;
    reader->rows++;
    reader->bytes += reader->row.size;
    *row = reader->row;
    row->line = reader->file.line;
    return true;
}
