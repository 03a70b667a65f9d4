#include "lab/calls/report.h"
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/command/progress.h"

static hl_status find_view(const struct command *command, enum call_view *view,
                           struct hl_error *error)
{
    static const char *const names[] = {
        [VIEW_LOG] = "log", [VIEW_COUNTS] = "counts", [VIEW_TRACE] = "trace"};
    for (*view = VIEW_LOG; command->view && strcmp(command->view, names[*view]) != 0;)
        if (++*view == COUNT_OF(names))
            return FAIL(error, HL_INVALID, "unknown view '%.40s'; the views are log, counts, trace",
                        command->view);
    if (*view == VIEW_TRACE && (command->given & OPTION_FORMAT) && command->format != FORMAT_JSON)
        return FAIL(error, HL_INVALID, "a Chrome trace is JSON; leave out --format");
    return HL_OK;
}

static hl_status write_result(const struct command *command, const struct call_log *log,
                              enum call_view view, struct hl_error *error)
{
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status = print_calls(&command->experiment, log, view, command->format, output.stream);
    return output_finish(&output, status, error);
}

hl_status run_calls(struct command *command, struct hl_error *error)
{
    enum call_view view;
    TRY(find_view(command, &view, error));
    if (view == VIEW_TRACE)
        command->format = FORMAT_JSON;
    TRY(command_find_source(command, NULL, error));
    struct call_log log;
    hl_status status = call_log_read(&command->experiment, command->experiment.calls, &log, error);
    progress_clear();
    if (status == HL_OK)
        status = write_result(command, &log, view, error);
    call_log_free(&log);
    return status;
}
