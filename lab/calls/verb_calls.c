#include "lab/calls/calls.h"
#include "lab/command/command.h"
#include "lab/command/output.h"

static const char *const views[] = {
    [VIEW_LOG] = "log", [VIEW_COUNTS] = "counts", [VIEW_TRACE] = "trace"};

static const struct verb_option view_option = {
    "--view",
    "VIEW",
    "show every event (the default), totals, or a Chrome trace for Perfetto",
    read_choice,
    .choices = views,
    .choice_count = COUNT_OF(views)};
static const struct verb_option filter_option = {
    "--filter", "NAMESPACE", "show only these namespaces, classes or methods, separated by commas",
    read_namespaces};

static hl_status run_calls(struct command *command, struct hl_error *error)
{
    enum call_view view = (enum call_view)option_number(command, &view_option);
    if (view == VIEW_TRACE && option_given(command, &format_option) &&
        command->format != FORMAT_JSON)
        return FAIL(error, HL_INVALID, "a Chrome trace is JSON; leave out --format");
    if (view == VIEW_TRACE)
        command->format = FORMAT_JSON;
    TRY(command_find_source(command, NULL, error));
    struct call_log log;
    struct output output;
    hl_status status = call_log_read(&command->experiment, command->experiment.calls, &log, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_calls(&command->experiment, &log, view, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    call_log_free(&log);
    return status;
}

const struct verb calls_verb = {
    .name = "calls",
    .operands = "SOURCE",
    .summary = "show each thread's class loads, compilations and method calls",
    .run = run_calls,
    .options = {RUN_OPTIONS, &filter_option, &view_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};
