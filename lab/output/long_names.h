/* Makes the names of types and methods fit a line of text. JSON and CSV keep them whole. */
#ifndef LAB_OUTPUT_LONG_NAMES_H
#define LAB_OUTPUT_LONG_NAMES_H

#include "lab/output/table.h"

struct fitted {
    char text[4 * TEXT_WIDTH + 1];
};

/* A name that is wider than `width`, which is at most TEXT_WIDTH, loses its namespaces, and if that
 * is not enough, its middle. A method keeps its class. */
struct fitted fitted_type(const char *name, size_t width);
struct fitted fitted_method(const char *name, size_t width);

/* table_print_text, where `alignment` has a letter for every column, and t or m marks one of types
 * or of methods. Those share what the other columns leave of the line. */
hl_status table_print_names(struct table *table, const char *alignment, FILE *out);

/* Keeps the last `parts` of every dotted name inside it: with 1, "A.List<B.C>.Node" becomes
 * "List<C>.Node". Free it. NULL when memory runs out. */
char *without_namespaces(const char *name, unsigned parts);

#endif
