/* What the parts of an explanation's text share. */
#ifndef LAB_EXPLAIN_REPORT_PARTS_H
#define LAB_EXPLAIN_REPORT_PARTS_H

#include "lab/explain/explain.h"
#include "lab/output/columns.h"
#include "toyvm/host.h"

enum { INDENT = 3, MOST_LINES = 24 }; /* of a list; the JSON has more */

struct explanation {
    const json_t *result;
    FILE *out;
    bool drawn; /* object by object */
    hl_status status;
};

#define SAY(page, ...) \
    (fprintf((page)->out, "%*s", INDENT, ""), print_wrapped((page)->out, INDENT, __VA_ARGS__))

struct shown hex(uint64_t address);
/* Such as "1 plug" and "1,200 plugs". */
struct shown counted(uint64_t count, const char *noun);
struct label label_of(const struct explanation *page, uint64_t id);
/* The first few labels for a list of ids, of which there are `total` in all. */
struct hl_error labels_of(const struct explanation *page, const json_t *ids, uint64_t total);

/* Takes "a|b|c". */
struct table table_headed(const char *heading);
/* Prints and frees it. If it has fewer rows than `total`, a line says so. */
void print_rows(struct explanation *page, struct table *table, const char *alignment,
                uint64_t total);
bool has_room(const struct table *table);

/* report.c */
void print_roots_of_kind(const struct explanation *page, const char *kind, uint64_t count);
void print_types(struct explanation *page);
void print_plugs(struct explanation *page);
/* report_recorded.c */
void print_recorded(struct explanation *page);
/* report_heap.c. `when` is "before" or "after". */
void draw_heap(struct explanation *page, const char *when);
/* report_profilers.c */
void print_callbacks(const struct explanation *page, const char *phase);
void print_strategies(struct explanation *page);

#endif
