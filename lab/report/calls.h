/* The three views of `calls`. */
#ifndef LAB_REPORT_CALLS_H
#define LAB_REPORT_CALLS_H

#include "lab/analysis/calls.h"
#include "lab/report/json.h"

enum call_view { VIEW_LOG, VIEW_COUNTS, VIEW_TRACE };

/* A trace is JSON, whatever the format. */
hl_status print_calls(const struct experiment *experiment, const struct call_log *log,
                      enum call_view view, enum format format, FILE *out);

/* For calls.c. `head` is the start of a JSON result, and is taken over; without one, it is CSV. */
hl_status print_call_counts_text(const struct call_log *log, const struct call_counts *counts,
                                 FILE *out);
hl_status print_call_counts_data(const struct call_log *log, const struct call_counts *counts,
                                 json_t *head, FILE *out);

#endif
