/* The verbs that ask about the objects in a heap: live, diff and why. */
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/heap/report.h"

#include <unistd.h>

static hl_status find_source_and_strategy(struct command *command,
                                          const struct hl_strategy **strategy,
                                          struct hl_error *error)
{
    const struct strategy_list *strategies = &command->strategies;
    if (strategies->count > 1)
        return FAIL(error, HL_INVALID, "%s takes one strategy; `heaplab compare` takes several",
                    command->verb->name);
    *strategy = strategies->count ? strategies->items[0] : NULL;
    return command_find_source(command, NULL, error);
}

/* A census was taken with the recorded settings and seed. */
static bool is_as_recorded(const struct command *command)
{
    return !(command->given & (OPTION_SET | OPTION_SEED));
}

static hl_status ask_live(struct command *command, struct live_question *question,
                          struct hl_error *error)
{
    bool profile = command->format == FORMAT_PPROF || command->format == FORMAT_FOLDED;
    struct settings *settings = &command->experiment.settings;
    *question = (struct live_question){.by = profile ? LIVE_BY_SITE : command->by,
                                       .at = command->at,
                                       .with_allocated = command->format == FORMAT_PPROF,
                                       .may_use_census = is_as_recorded(command)};
    if (profile && (command->given & OPTION_BY) && command->by != LIVE_BY_SITE)
        return FAIL(error, HL_INVALID, "pprof and folded stacks are by site, so leave out --by");
    if (command->format == FORMAT_PPROF && !command->output && isatty(STDOUT_FILENO))
        return FAIL(error, HL_INVALID,
                    "a pprof profile is not text, so name a file: -o FILE.pb.gz");
    TRY(find_source_and_strategy(command, &question->strategy, error));
    if (command->format == FORMAT_HTML && !(command->given & OPTION_BY) &&
        live_knows_sites(&command->experiment, question->strategy))
        question->by = LIVE_BY_SITE;
    /* Only the CLR surface tells generations. */
    if (question->by == LIVE_BY_GENERATION &&
        !settings_find(settings, "profiler.surface")->assigned)
        TRY(settings_assign(settings, "profiler.surface=clr", error));
    return HL_OK;
}

hl_status run_live(struct command *command, struct hl_error *error)
{
    struct live_question question;
    struct live_set set;
    struct output output;
    TRY(ask_live(command, &question, error));
    hl_status status = live_find(&command->experiment, &question, &set, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_live(&command->experiment, &set, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    live_free(&set);
    return status;
}

hl_status run_diff(struct command *command, struct hl_error *error)
{
    struct diff_question question = {NULL, command->from, command->to, is_as_recorded(command)};
    struct diff diff;
    struct output output;
    TRY(find_source_and_strategy(command, &question.strategy, error));
    hl_status status = diff_find(&command->experiment, &question, &diff, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_diff(&command->experiment, &diff, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    diff_free(&diff);
    return status;
}

hl_status run_why(struct command *command, struct hl_error *error)
{
    struct why why;
    struct output output;
    if (!command->type)
        return FAIL(error, HL_INVALID, "why needs --type NAME; `heaplab live` lists the types");
    TRY(command_find_source(command, NULL, error));
    hl_status status = why_find(&command->experiment, command->type, command->at, &why, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_why(&command->experiment, &why, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    why_free(&why);
    return status;
}
