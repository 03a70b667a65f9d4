/* A result as one page that needs no other file. The page holds the verb's JSON, deflated and in
 * base 64, so no text from a result can be taken for markup. The scripts in the page/ folders
 * draw it. */
#ifndef LAB_OUTPUT_HTML_H
#define LAB_OUTPUT_HTML_H

#include "lab/output/json.h"

/* The longest list of collections or stacks in a page. A list that was cut has its full length in
 * KEY_total. */
enum { MOST_ROWS_IN_A_PAGE = 10000 };

/* Fails if this build has no pages. */
hl_status pages_check(struct hl_error *error);

/* Frees the result, and fails if it is NULL. */
hl_status print_page(const char *verb, json_t *result, FILE *out);
/* The same, with the tables' columns as columns.c describes them. If `cut` is the key of a list in
 * the result, that list loses rows from its end until the page is under 5 MB. */
hl_status print_page_with(const char *verb, json_t *result, const json_t *tables, const char *cut,
                          FILE *out);

#endif
