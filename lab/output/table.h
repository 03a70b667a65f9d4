/* Cells of text, printed in aligned columns. The first row is the heading. A table that is also
 * written in another format is described through columns.h, which builds on this. */
#ifndef LAB_OUTPUT_TABLE_H
#define LAB_OUTPUT_TABLE_H

#include "base/text.h"
#include "base/vec.h"

enum { MAX_TABLE_COLUMNS = 64 };

/* All zeros is an empty one. */
struct table {
    size_t columns; /* set when the first row ends */
    VEC(char *) cells;
    bool out_of_memory;
};

void table_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2);
/* One cell for each part of "a|b|c". */
void table_cells(struct table *table, const char *parts);
/* A short row is filled with empty cells. */
void table_end_row(struct table *table);
/* The heading counts as a row. */
size_t table_rows(const struct table *table);
void table_replace(struct table *table, size_t row, size_t column, const char *text);

/* These two free the table, and fail if it ran out of memory. */

hl_status table_discard(struct table *table);
/* `alignment` has an l or r for each column, and its last letter goes for the rest. A last column
 * marked w is wrapped to fit the width. */
hl_status table_print_text(struct table *table, const char *alignment, FILE *out);

/* One field. Text that a spreadsheet would take for a formula gets a leading apostrophe, and
 * control characters become '?'. */
void print_csv_field(FILE *out, const char *text);

#endif
