/* The three views of `calls`. */
#ifndef LAB_CALLS_REPORT_H
#define LAB_CALLS_REPORT_H

#include "lab/calls/calls.h"
#include "lab/output/json.h"

enum call_view { VIEW_LOG, VIEW_COUNTS, VIEW_TRACE };

/* A trace is JSON, whatever the format. */
hl_status print_calls(const struct experiment *experiment, const struct call_log *log,
                      enum call_view view, enum format format, FILE *out);

#endif
