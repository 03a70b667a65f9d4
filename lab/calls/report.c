/* The log and the trace are printed as they are walked. */
#include "lab/calls/report.h"

#include "base/text.h"
#include "lab/output/rows.h"
#include "lab/run/json_result.h"
#include "trace/calls.h"

/* Past this the depth is written out, so that deep recursion does not print its square. */
enum { DEEPEST_INDENT = 32 };

static const char *const step_names[] = {
    [STEP_ENTER] = "enter",           [STEP_LEAVE] = "leave", [STEP_UNWOUND] = "unwound",
    [STEP_UNFINISHED] = "unfinished", [STEP_LOAD] = "load",   [STEP_JIT] = "jit",
    [STEP_THROW] = "throw",           [STEP_CATCH] = "catch"};

struct printer {
    const struct call_log *log;
    FILE *out;
    struct rows rows;
    size_t thread; /* of the step before */
};

static const char *name_of(const struct printer *printer, const struct call_step *step)
{
    return printer->log->names.items[step->name].text;
}

static bool has_duration(enum step_kind kind)
{
    return ends_call(kind) || kind == STEP_JIT;
}

static void print_line(void *user, const struct call_step *step)
{
    struct printer *printer = user;
    FILE *out = printer->out;
    if (step->thread != printer->thread)
        fprintf(out, "\nthread %zu\n", printer->thread = step->thread);
    if (printer->log->timed)
        fprintf(out, "%11.6f", (double)step->time / 1e9);
    fprintf(out, "  %*s", 2 * (int)min_u64(step->depth, DEEPEST_INDENT), "");
    if (step->depth > DEEPEST_INDENT)
        fprintf(out, "[%zu] ", step->depth);
    fprintf(out, "%s ", step_names[step->kind]);
    print_harmless(out, name_of(printer, step), strlen(name_of(printer, step)));
    if (printer->log->timed && has_duration(step->kind))
        fprintf(out, " (%s)", human_time(step->duration).text);
    fputc('\n', out);
}

static json_t *step_json(const struct call_log *log, const char *name, const struct call_step *step)
{
    return json_pack("{s:o, s:o, s:s, s:s, s:o?, s:o?}", "thread", json_count(step->thread),
                     "depth", json_count(step->depth), "event", step_names[step->kind], "name",
                     name, "time_ns", log->timed ? json_count(step->time) : NULL, "duration_ns",
                     log->timed && has_duration(step->kind) ? json_count(step->duration) : NULL);
}

static void add_row(void *user, const struct call_step *step)
{
    struct printer *printer = user;
    rows_add(&printer->rows, step_json(printer->log, name_of(printer, step), step));
}

/* The trace format counts microseconds. Without times, each event takes one. */
static json_t *microseconds(const struct call_log *log, uint64_t time)
{
    return log->timed ? json_real((double)time / 1e3) : json_count(time);
}

static json_t *trace_details(const struct call_log *log, const struct call_step *step)
{
    if (step->kind == STEP_ENTER)
        return json_pack("{s:s, s:s}", "ph", "B", "cat", "call");
    if (step->kind == STEP_LEAVE)
        return json_pack("{s:s, s:s}", "ph", "E", "cat", "call");
    if (ends_call(step->kind))
        return json_pack("{s:s, s:s, s:{s:s}}", "ph", "E", "cat", "call", "args", "ended",
                         step_names[step->kind]);
    if (step->kind == STEP_JIT)
        return json_pack("{s:s, s:s, s:o, s:o}", "ph", "X", "cat", "jit", "ts",
                         microseconds(log, step->time - step->duration), "dur",
                         microseconds(log, step->duration));
    return json_pack("{s:s, s:s, s:s}", "ph", "i", "cat", step_names[step->kind], "s", "t");
}

static void add_trace_event(void *user, const struct call_step *step)
{
    struct printer *printer = user;
    if (step->thread != printer->thread)
        rows_add(&printer->rows,
                 json_pack("{s:s, s:s, s:i, s:o, s:{s:o}}", "name", "thread_name", "ph", "M", "pid",
                           1, "tid", json_count(step->thread), "args", "name",
                           json_sprintf("thread %zu", step->thread)));
    printer->thread = step->thread;
    json_t *name = step->kind == STEP_ENTER || ends_call(step->kind)
                       ? json_string(name_of(printer, step))
                       : json_sprintf("%s %s", step_names[step->kind], name_of(printer, step));
    json_t *event =
        json_pack("{s:o, s:i, s:o, s:o}", "name", name, "pid", 1, "tid", json_count(step->thread),
                  "ts", microseconds(printer->log, step->time));
    rows_add(&printer->rows, json_merged(event, trace_details(printer->log, step)));
}

static const char *recorded_namespaces(const struct call_log *log)
{
    return log->names.count ? log->names.items->text : "";
}

static json_t *head_json(const struct experiment *experiment, const struct call_log *log)
{
    return json_merged(
        json_result(experiment->source.name, experiment->seed, &experiment->settings),
        json_pack("{s:[s*], s:s, s:s, s:b}", "warnings", log->warning, "recorded",
                  recorded_namespaces(log), "filter", log->filter, "timed", log->timed));
}

static void print_heading(const struct experiment *experiment, const struct call_log *log,
                          FILE *out)
{
    const char *namespaces =
        strcmp(log->filter, EVERY_NAMESPACE) != 0 ? log->filter : recorded_namespaces(log);
    print_wrapped(out, 0, "%s: calls in %s", experiment->source.name,
                  strcmp(namespaces, EVERY_NAMESPACE) == 0 ? "every namespace" : namespaces);
    if (log->warning && !experiment->traits.is_fixed)
        print_wrapped(out, 0, "Warning: %s.", log->warning);
}

static void print_absence(const struct experiment *experiment, const struct call_log *log,
                          FILE *out)
{
    if (experiment->traits.is_fixed)
        print_wrapped(out, 0, "There are none. It was recorded with --calls '%s'.",
                      recorded_namespaces(log));
    else
        print_wrapped(out, 0, "There are none.");
}

static hl_status print_counts(const struct experiment *experiment, const struct call_log *log,
                              enum format format, FILE *out)
{
    struct call_counts counts;
    hl_status status = call_log_count(log, &counts);
    json_t *head = format == FORMAT_JSON && status == HL_OK ? head_json(experiment, log) : NULL;
    if (status != HL_OK || (format == FORMAT_JSON && !head))
        status = status == HL_OK ? HL_NO_MEMORY : status;
    else if (format != FORMAT_TEXT)
        status = print_call_counts_data(log, &counts, head, out);
    else if (counts.threads.count)
        status = print_call_counts_text(log, &counts, out);
    else
        print_absence(experiment, log, out);
    call_counts_free(&counts);
    return status;
}

hl_status print_calls(const struct experiment *experiment, const struct call_log *log,
                      enum call_view view, enum format format, FILE *out)
{
    struct printer printer = {log, out};
    bool text = format == FORMAT_TEXT && view != VIEW_TRACE;
    if (text)
        print_heading(experiment, log, out);
    if (view == VIEW_COUNTS)
        return print_counts(experiment, log, format, out);
    if (text) {
        TRY(call_log_walk(log, print_line, &printer));
        if (!printer.thread)
            print_absence(experiment, log, out);
        return HL_OK;
    }
    if (view == VIEW_TRACE)
        rows_begin_json(&printer.rows, json_pack("{s:o}", "otherData", head_json(experiment, log)),
                        "traceEvents", out);
    else if (format == FORMAT_JSON)
        rows_begin_json(&printer.rows, head_json(experiment, log), "events", out);
    else
        rows_begin_csv(&printer.rows, step_json(log, "", &(struct call_step){0}), out);
    TRY(call_log_walk(log, view == VIEW_TRACE ? add_trace_event : add_row, &printer));
    return rows_end(&printer.rows);
}
