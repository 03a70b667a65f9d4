/* A result whose rows are too many to hold: each is printed as it is made. In JSON they are the
 * last member of the result, one to a line. */
#ifndef LAB_OUTPUT_ROWS_H
#define LAB_OUTPUT_ROWS_H

#include "lab/output/json.h"

struct rows {
    enum format format; /* JSON or CSV */
    FILE *out;
    uint64_t count;
    bool out_of_memory;
};

/* All three take over the value, and accept NULL for one that could not be made. */

/* For JSON. `head` has at least one member, and the rows go under `key`. */
void rows_begin_json(struct rows *rows, json_t *head, const char *key, FILE *out);
/* For CSV. `model` is any row: its keys are the heading, and every row has them in that order. */
void rows_begin_csv(struct rows *rows, json_t *model, FILE *out);
void rows_add(struct rows *rows, json_t *row);

hl_status rows_end(struct rows *rows);

#endif
