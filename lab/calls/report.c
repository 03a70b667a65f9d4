/* The three views of `calls`.
 *
 * The log and the trace are printed as they are walked. */
#include "lab/calls/calls.h"

#include "lab/run/report_parts.h"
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

static void describe_step(struct row row, const struct call_log *log, const char *name,
                          const struct call_step *step)
{
    COLUMN(row, "thread", AS_COUNT(step->thread));
    COLUMN(row, "depth", AS_COUNT(step->depth));
    COLUMN(row, "event", AS_TEXT(step_names[step->kind]));
    COLUMN(row, "name", AS_TEXT(name));
    COLUMN(row, "time_ns", AS_TIME(step->time), .unknown = !log->timed);
    COLUMN(row, "duration_ns", AS_TIME(step->duration),
           .unknown = !log->timed || !has_duration(step->kind));
}

static void add_step(void *user, const struct call_step *step)
{
    struct printer *printer = user;
    describe_step(next_row(printer->rows), printer->log, name_of(printer, step), step);
}

/* The trace format counts microseconds. Without times, each event takes one. */
static struct value microseconds(const struct call_log *log, uint64_t time)
{
    return log->timed ? AS_JSON(json_real((double)time / 1e3)) : AS_COUNT(time);
}

/* The keys and letters are those of Chrome's Trace Event Format. */
static void add_trace_event(void *user, const struct call_step *step)
{
    struct printer *printer = user;
    if (step->thread != printer->thread)
        add_members(next_row(printer->rows),
                    json_pack("{s:s, s:s, s:i, s:o, s:{s:o}}", "name", "thread_name", "ph", "M",
                              "pid", 1, "tid", json_count(step->thread), "args", "name",
                              json_sprintf("thread %zu", step->thread)));
    printer->thread = step->thread;
    const char *kind = step_names[step->kind], *name = name_of(printer, step);
    bool ends = ends_call(step->kind), call = ends || step->kind == STEP_ENTER,
         jit = step->kind == STEP_JIT;
    struct row row = next_row(printer->rows);
    COLUMN(row, "name", call ? AS_TEXT(name) : AS_JSON(json_sprintf("%s %s", kind, name)));
    COLUMN(row, "pid", AS_COUNT(1));
    COLUMN(row, "tid", AS_COUNT(step->thread));
    COLUMN(row, "ts", microseconds(printer->log, step->time - (jit ? step->duration : 0)));
    COLUMN(row, "ph", AS_TEXT(ends ? "E" : call ? "B" : jit ? "X" : "i"));
    COLUMN(row, "cat", AS_TEXT(call ? "call" : kind));
    if (jit)
        COLUMN(row, "dur", microseconds(printer->log, step->duration));
    else if (!call)
        COLUMN(row, "s", AS_TEXT("t"));
    else if (ends && step->kind != STEP_LEAVE)
        COLUMN(nested_row(row, "args"), "ended", AS_TEXT(kind));
}

static const char *recorded_namespaces(const struct call_log *log)
{
    return log->names.count ? log->names.items->text : "";
}

static struct row describe_log(struct row row, const struct experiment *experiment,
                               const struct call_log *log)
{
    add_members(row, json_result(experiment->source.name, experiment->seed, &experiment->settings));
    describe_warning(row, log->warning);
    COLUMN(row, "recorded", AS_TEXT(recorded_namespaces(log)));
    COLUMN(row, "filter", AS_TEXT(log->filter));
    COLUMN(row, "timed", AS_FLAG(log->timed));
    return row;
}

static void print_heading(const struct experiment *experiment, const struct call_log *log,
                          FILE *out)
{
    const char *namespaces =
        strcmp(log->filter, EVERY_NAMESPACE) != 0 ? log->filter : recorded_namespaces(log);
    print_wrapped(out, 0, "%s: calls in %s", experiment->source.name,
                  strcmp(namespaces, EVERY_NAMESPACE) == 0 ? "every namespace" : namespaces);
    print_warning(experiment, log->warning, out);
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

static bool is_method(const struct call_tally *tally)
{
    return tally->calls || tally->compilations;
}

static void describe_tally(struct row row, const struct call_log *log,
                           const struct call_tally *tally)
{
    bool untimed = !log->timed;
    COLUMN(row, "calls", AS_COUNT(tally->calls));
    COLUMN(row, "unwound", AS_COUNT(tally->unwound));
    COLUMN(row, "compilations", AS_COUNT(tally->compilations), "compiled");
    COLUMN(row, "loads", AS_COUNT(tally->loads), "loaded");
    COLUMN(row, "throws", AS_COUNT(tally->throws), "thrown");
    COLUMN(row, "total_ns", AS_TIME(tally->total), "total", .unknown = untimed, .hidden = untimed);
    COLUMN(row, "self_ns", AS_TIME(tally->self), "self", .unknown = untimed, .hidden = untimed);
}

static void describe_name(struct row row, const struct call_log *log,
                          const struct call_tally *tally)
{
    COLUMN(row, "name", AS_TEXT(log->names.count ? log->names.items[tally->subject].text : NULL));
    COLUMN(row, "kind", AS_TEXT(is_method(tally) ? "method" : "class"));
    COLUMN(row, "threads", AS_COUNT(tally->threads));
    describe_tally(row, log, tally);
}

static void add_threads(struct rows rows, const struct call_log *log,
                        const struct call_counts *counts)
{
    for (size_t i = 0; i < counts->threads.count; i++) {
        struct row row = next_row(rows);
        COLUMN(row, "thread", AS_COUNT(counts->threads.items[i].subject));
        describe_tally(row, log, &counts->threads.items[i]);
    }
}

static hl_status print_count_tables(const struct call_log *log, const struct call_counts *counts,
                                    FILE *out)
{
    static const struct view views[] = {
        {"thread|calls|unwound|compilations|loads|throws", "\n"},
        {"calls|unwound|compilations|threads|total_ns|self_ns|name=method", "\n"},
        {"loads|throws|name=class", "\n"}};
    struct writer writers[COUNT_OF(views)];
    add_threads(begin_text(&writers[0], views[0], out), log, counts);
    struct rows methods = begin_text(&writers[1], views[1], out);
    struct rows classes = begin_text(&writers[2], views[2], out);
    for (size_t i = 0; i < counts->names.count; i++) {
        const struct call_tally *each = &counts->names.items[i];
        if (is_method(each))
            describe_name(next_row(methods), log, each);
        if (each->loads || each->throws)
            describe_name(next_row(classes), log, each);
    }
    return finish_all(writers, COUNT_OF(writers));
}

static hl_status print_counts(const struct experiment *experiment, const struct call_log *log,
                              const struct call_counts *counts, enum format format, FILE *out)
{
    if (format == FORMAT_TEXT) {
        if (!counts->threads.count)
            print_absence(experiment, log, out);
        return print_count_tables(log, counts, out);
    }
    struct writer writer;
    struct rows rows;
    if (format == FORMAT_CSV) {
        rows = begin_csv(&writer, out);
        describe_name(heading_row(rows), log, &(struct call_tally){0});
    } else {
        struct row result = describe_log(begin_json(&writer, out), experiment, log);
        add_threads(nested_rows(result, "threads"), log, counts);
        rows = streamed_rows(result, "counts");
    }
    for (size_t i = 0; i < counts->names.count; i++)
        describe_name(next_row(rows), log, &counts->names.items[i]);
    return finish_writing(&writer);
}

static hl_status print_steps_as_data(const struct experiment *experiment,
                                     const struct call_log *log, enum call_view view,
                                     enum format format, FILE *out)
{
    struct printer printer = {log, out};
    struct writer writer;
    if (format == FORMAT_CSV && view != VIEW_TRACE) {
        printer.rows = begin_csv(&writer, out);
        describe_step(heading_row(printer.rows), log, "", &(struct call_step){0});
    } else {
        struct row result = begin_json(&writer, out);
        describe_log(view == VIEW_TRACE ? nested_row(result, "otherData") : result, experiment,
                     log);
        printer.rows = streamed_rows(result, view == VIEW_TRACE ? "traceEvents" : "events");
    }
    hl_status status =
        call_log_walk(log, view == VIEW_TRACE ? add_trace_event : add_step, &printer);
    if (status == HL_OK)
        return finish_writing(&writer);
    /* The JSON is left open, so that nobody takes it for the whole log. */
    json_decref(take_json(&writer));
    return status;
}

hl_status print_calls(const struct experiment *experiment, const struct call_log *log,
                      enum call_view view, enum format format, FILE *out)
{
    bool text = format == FORMAT_TEXT && view != VIEW_TRACE;
    if (text)
        print_heading(experiment, log, out);
    if (view == VIEW_COUNTS) {
        struct call_counts counts;
        hl_status status = call_log_count(log, &counts);
        if (status == HL_OK)
            status = print_counts(experiment, log, &counts, format, out);
        call_counts_free(&counts);
        return status;
    }
    if (!text)
        return print_steps_as_data(experiment, log, view, format, out);
    struct printer printer = {log, out};
    TRY(call_log_walk(log, print_line, &printer));
    if (!printer.thread)
        print_absence(experiment, log, out);
    return HL_OK;
}
