#include "lab/output/table.h"

#include "base/text.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

void table_cell(struct table *table, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    if (!text || !vec_push(&system_allocator, &table->cells, text)) {
        free(text);
        table->out_of_memory = true;
    }
}

void table_cells(struct table *table, const char *parts)
{
    do {
        size_t length = strcspn(parts, "|");
        table_cell(table, "%.*s", (int)length, parts);
        parts += length;
    } while (*parts++);
}

void table_end_row(struct table *table)
{
    if (table->columns == 0)
        table->columns = table->cells.count;
    ASSERT(table->columns <= MAX_TABLE_COLUMNS, "the table has too many columns");
    while (!table->out_of_memory && table->columns && table->cells.count % table->columns)
        table_cell(table, "%s", "");
}

size_t table_rows(const struct table *table)
{
    return table->columns ? table->cells.count / table->columns : 0;
}

void table_replace(struct table *table, size_t row, size_t column, const char *text)
{
    char *copy = table->out_of_memory ? NULL : strdup(text);
    table->out_of_memory = !copy;
    if (copy) {
        free(table->cells.items[row * table->columns + column]);
        table->cells.items[row * table->columns + column] = copy;
    }
}

hl_status table_discard(struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++)
        free(table->cells.items[i]);
    vec_free(&system_allocator, &table->cells);
    return table->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

/* Padding is owed rather than printed, so that no line ends in spaces. */
static void print_row(char *const cells[], const size_t widths[], size_t columns,
                      const char *alignment, FILE *out)
{
    size_t owed = 0, column_start = 0;
    for (size_t i = 0; i < columns; i++) {
        char align = alignment[min_u64(i, strlen(alignment) - 1)];
        size_t length = strlen(cells[i]), padding = widths[i] - text_width(cells[i], length);
        if (length > 0) {
            fprintf(out, "%*s", (int)(owed + (align == 'r' ? padding : 0)), "");
            if (align == 'w') {
                print_wrapped(out, column_start, "%s", cells[i]);
                return;
            }
            print_harmless(out, cells[i], length);
            owed = 0;
        }
        owed += 2 + (align == 'r' && length > 0 ? 0 : padding);
        column_start += widths[i] + 2;
    }
    fputc('\n', out);
}

hl_status table_print_text(struct table *table, const char *alignment, FILE *out)
{
    size_t widths[MAX_TABLE_COLUMNS] = {0};
    size_t count = table->out_of_memory ? 0 : table->cells.count;
    for (size_t i = 0; i < count; i++) {
        const char *cell = table->cells.items[i];
        widths[i % table->columns] =
            max_u64(widths[i % table->columns], text_width(cell, strlen(cell)));
    }
    for (size_t i = 0; i < count; i += table->columns)
        print_row(table->cells.items + i, widths, table->columns, alignment, out);
    return table_discard(table);
}

static bool is_negative_number(const char *text)
{
    if (text[0] != '-' || !isdigit((unsigned char)text[1]))
        return false;
    char *after_number;
    (void)strtod(text, &after_number);
    return !*after_number;
}

void print_csv_field(FILE *out, const char *text)
{
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    fputs(quote, out);
    /* A spreadsheet may trim a cell before it looks for a formula. */
    const char *trimmed = text + strspn(text, " ");
    if (needs_formula_guard(trimmed) && !is_negative_number(text))
        fputc('\'', out);
    while (*text) {
        size_t length = strcspn(text, "\"");
        print_harmless(out, text, length);
        text += length;
        if (*text) {
            fputs("\"\"", out);
            text++;
        }
    }
    fputs(quote, out);
}
