/* Reads the rows of a lifetimes file: `type,size,dies_at`, as docs/reference/formats.md describes
 * it. */
#ifndef WORKLOADS_LIFETIMES_READER_H
#define WORKLOADS_LIFETIMES_READER_H

#include "base/names.h"
#include "workloads/text_file.h"

#include <csv.h>

enum lifetimes_column { COLUMN_TYPE, COLUMN_SIZE, COLUMN_DIES_AT, LIFETIMES_COLUMNS };

struct lifetime {
    uint32_t type; /* an index into the reader's `types` */
    uint64_t size;
    uint64_t dies_at; /* 0 if it never does */
    uint64_t line;
};

struct lifetimes_reader {
    struct text_file file;
    struct names types;
    uint64_t rows, bytes; /* so far */

    struct csv_parser csv;
    size_t position[LIFETIMES_COLUMNS], width; /* of the header */

    /* The row being read. */
    struct lifetime row;
    size_t fields, filled_fields; /* the second counts up to the last that is not empty */
    bool has_type, has_size, complete;
};

/* Reads up to the header. Close it whether or not this succeeds. */
void lifetimes_open(struct lifetimes_reader *reader, struct player *player, const char *path,
                    bool compressed);
void lifetimes_close(struct lifetimes_reader *reader);

/* False at the end, or when the player has failed. */
bool lifetimes_next(struct lifetimes_reader *reader, struct lifetime *row);

#endif
