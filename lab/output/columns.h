/* A table's columns, described once and written in any format.
 *
 * A feature describes a row with one COLUMN statement for each column, in a function that does not
 * know the format. JSON and CSV get every column that has a value, in that order. Text and pages
 * have room for fewer, so a view chooses their columns by key. */
#ifndef LAB_OUTPUT_COLUMNS_H
#define LAB_OUTPUT_COLUMNS_H

#include "lab/output/json.h"
#include "lab/output/table.h"

/* How a value is shown to people. JSON and CSV always get the plain value. */
enum unit {
    UNIT_NONE,  /* the column has no value, only `shown` text, and is not in JSON or CSV */
    UNIT_TEXT,  /* unknown if it is NULL */
    UNIT_FLAG,  /* yes or no */
    UNIT_COUNT, /* 2,193,136 */
    UNIT_BYTES, /* 61.3 MiB */
    UNIT_WORK,  /* 2.19 M */
    UNIT_TIME,  /* 410 ms, from nanoseconds */
    UNIT_RATIO, /* 1.25x */
    UNIT_SHARE, /* 12.5%, from a fraction of 1 */
    UNIT_JSON   /* any other value, which the column takes over; text needs `shown` for it */
};

struct value {
    enum unit unit;
    uint64_t whole;
    double real; /* unknown if it is NaN */
    const char *text;
    json_t *json;
};

#define AS_TEXT(string) ((struct value){UNIT_TEXT, .text = (string)})
#define AS_FLAG(condition) ((struct value){UNIT_FLAG, (condition) != 0})
#define AS_COUNT(count) exactly(UNIT_COUNT, count)
#define AS_BYTES(bytes) exactly(UNIT_BYTES, bytes)
#define AS_WORK(count) exactly(UNIT_WORK, count)
#define AS_TIME(ns) exactly(UNIT_TIME, ns)
#define AS_RATIO(ratio) ((struct value){UNIT_RATIO, .real = (ratio)})
#define AS_SHARE(fraction) ((struct value){UNIT_SHARE, .real = (fraction)})
#define AS_JSON(owned) ((struct value){UNIT_JSON, .json = (owned)})

struct value exactly(enum unit unit, uint64_t amount);
/* JSON and CSV get the estimate as `rounded` gives it: a whole number that is not negative. */
struct value estimated(enum unit unit, double amount);
uint64_t rounded(double amount);

struct column {
    const char *key; /* in JSON and CSV, and in views */
    struct value value;
    const char *heading; /* if it is NULL, the key serves */
    bool unknown;        /* null in JSON, and empty in CSV */

    /* The rest are for text only. */
    const char *shown; /* printed in place of the value */
    const char *group; /* a heading above the heading, for this column and those after it */
    bool too_low;      /* part of the amount is unknown, so the known part is printed with a + */
    bool hidden;       /* left out even if the view has it; must be the same in every row */
    char align;        /* a letter of table_print_names; by default, words go left, numbers right */
};

struct view {
    /* "key|key=another heading|key". A key that the rows do not describe is left out. */
    const char *keys;
    const char *title;          /* printed before the table, line breaks included */
    const char *unknown, *zero; /* what text shows for such values, if it is not "" and 0 */
};

/* One result or table on its way out. Its fields are private to columns.c. A failure to get memory
 * is noted here and reported at the end, so the calls in between need no checks. */
struct writer {
    FILE *out;
    enum format format;
    bool out_of_memory;
    bool heading_only;                     /* set by heading_row */
    char alignment[MAX_TABLE_COLUMNS + 1]; /* of text; 0 for a column not yet described */
    json_t *result, *page_tables;

    const char *separator;     /* what comes before the next streamed row of JSON */
    json_t *pending, *heading; /* the streamed row being described, and the first row of CSV */

    struct view view;
    struct table table;
};

/* Where the rows of one table go. */
struct rows {
    struct writer *writer;
    json_t *list; /* NULL if the rows are text or are streamed */
};

/* Where the columns of one row go. A JSON result and each object in it are rows too. */
struct row {
    struct writer *writer;
    json_t *json;
    const char *prefix;
    bool blank;            /* text gets the columns' headings, and empty cells */
    const char *page_keys; /* set if the row describes a page's table */
};

/* Takes the fields of a struct column: COLUMN(row, "bytes", AS_BYTES(size), .unknown = !sized). */
#define COLUMN(row, ...) add_column(row, (struct column){__VA_ARGS__})
void add_column(struct row row, struct column column);

/* Such as "1.20 MiB - 1.45 MiB". */
struct shown byte_range(double low, double high);
/* How text shows this column's number. */
struct figure column_figure(struct column column);

/* Each of these three starts the writer. CSV is printed a row at a time. A text table with no rows
 * prints nothing, not even its title. */
struct rows begin_text(struct writer *writer, struct view view, FILE *out);
struct rows begin_csv(struct writer *writer, FILE *out);
struct row begin_json(struct writer *writer, FILE *out);

/* Ends the row before it, if there is one. */
struct row next_row(struct rows rows);
/* For a heading that is printed even with no rows under it: first describe any row into this. */
struct row heading_row(struct rows rows);

/* The same row, with the prefix before each key that is described into it. */
struct row with_prefix(struct row row, const char *prefix);

/* Members of a JSON object. `add_members` takes over an object that was built elsewhere. */
struct row nested_row(struct row parent, const char *key);
struct rows nested_rows(struct row parent, const char *key);
void add_members(struct row row, json_t *members);
/* The last member of a result that has others. Its rows are printed as they come, one to a line. */
struct rows streamed_rows(struct row result, const char *key);

/* Describe any row into this, and the page's script gets the key, heading and unit of the columns
 * in `keys` from `describedColumns(id)`. */
struct row page_table(struct row result, const char *id, const char *keys);

/* Each of these ends the writer and frees what it holds. `finish_all` prints several text tables in
 * order. `cut` names a list that may lose rows to keep the page small, or is NULL. */
hl_status finish_writing(struct writer *writer);
hl_status finish_all(struct writer writers[], size_t count);
hl_status finish_page(struct writer *writer, const char *verb, const char *cut);
/* Returns the JSON instead of printing it, or NULL if memory ran out. */
json_t *take_json(struct writer *writer);

#endif
