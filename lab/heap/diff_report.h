#ifndef LAB_HEAP_DIFF_REPORT_H
#define LAB_HEAP_DIFF_REPORT_H

#include "lab/heap/diff.h"
#include "lab/output/json.h"

hl_status print_diff(const struct experiment *experiment, const struct diff *diff,
                     enum format format, FILE *out);

/* For diff_data.c: the text, and the sentences that say what this diff cannot know. */
hl_status print_diff_text(const struct experiment *experiment, const struct diff *diff, FILE *out);
json_t *diff_caveats(const struct diff *diff);

#endif
