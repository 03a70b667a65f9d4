/* The verbs that ask about the objects in a heap: live, diff and why. */
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/heap/report.h"

#include <unistd.h>

static hl_status read_type(struct command *command, struct given_option *given,
                           struct hl_error *error)
{
    (void)command;
    return *given->text && is_utf8(given->text)
               ? HL_OK
               : FAIL(error, HL_INVALID, "--type takes a name, in UTF-8");
}

static const struct verb_option by_option = {"--by",
                                             "WHAT",
                                             "how to group the live objects (default type)",
                                             read_choice,
                                             .choices = live_by_names,
                                             .choice_count = LIVE_BY_COUNT};
static const struct verb_option at_option = {
    "--at", "N", "look at the heap after collection N (default: the last full one)", read_count,
    .most = UINT32_MAX};
static const struct verb_option from_option = {
    "--from", "N", "start from the heap after collection N (default: usually the first full)",
    read_count, .most = UINT32_MAX};
static const struct verb_option to_option = {
    "--to", "M", "end at the heap after collection M (default: the last full one)", read_count,
    .most = UINT32_MAX};
static const struct verb_option type_option = {
    "--type", "NAME", "the type to ask about, with or without its namespace (required)", read_type};

/* A census was taken with the recorded settings and seed. */
static bool is_as_recorded(const struct command *command)
{
    return !option_given(command, &set_option) && !option_given(command, &seed_option);
}

static hl_status ask_live(struct command *command, struct live_question *question,
                          struct hl_error *error)
{
    bool profile = command->format == FORMAT_PPROF || command->format == FORMAT_FOLDED;
    enum live_by by = (enum live_by)option_number(command, &by_option);
    struct settings *settings = &command->experiment.settings;
    *question = (struct live_question){.by = profile ? LIVE_BY_SITE : by,
                                       .at = option_number(command, &at_option),
                                       .with_allocated = command->format == FORMAT_PPROF,
                                       .may_use_census = is_as_recorded(command)};
    if (profile && option_given(command, &by_option) && by != LIVE_BY_SITE)
        return FAIL(error, HL_INVALID, "pprof and folded stacks are by site, so leave out --by");
    if (command->format == FORMAT_PPROF && !command->output && isatty(STDOUT_FILENO))
        return FAIL(error, HL_INVALID,
                    "a pprof profile is not text, so name a file: -o FILE.pb.gz");
    TRY(command_find_strategy(command, &question->strategy, error));
    TRY(command_find_source(command, NULL, error));
    if (command->format == FORMAT_HTML && !option_given(command, &by_option) &&
        live_knows_sites(&command->experiment, question->strategy))
        question->by = LIVE_BY_SITE;
    /* Only the CLR surface tells generations. */
    if (question->by == LIVE_BY_GENERATION &&
        !settings_find(settings, "profiler.surface")->assigned)
        TRY(settings_assign(settings, "profiler.surface=clr", error));
    return HL_OK;
}

static hl_status run_live(struct command *command, struct hl_error *error)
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

static hl_status run_diff(struct command *command, struct hl_error *error)
{
    struct diff_question question = {NULL, option_number(command, &from_option),
                                     option_number(command, &to_option), is_as_recorded(command)};
    struct diff diff;
    struct output output;
    TRY(command_find_strategy(command, &question.strategy, error));
    TRY(command_find_source(command, NULL, error));
    hl_status status = diff_find(&command->experiment, &question, &diff, error);
    if (status == HL_OK)
        status = diff_add_sampled_sites(&command->experiment, &diff, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_diff(&command->experiment, &diff, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    diff_free(&diff);
    return status;
}

static hl_status run_why(struct command *command, struct hl_error *error)
{
    const char *type = option_text(command, &type_option);
    struct why why;
    struct output output;
    if (!type)
        return FAIL(error, HL_INVALID, "why needs --type NAME; `heaplab live` lists the types");
    TRY(command_find_source(command, NULL, error));
    hl_status status =
        why_find(&command->experiment, type, option_number(command, &at_option), &why, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_why(&command->experiment, &why, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    why_free(&why);
    return status;
}

const struct verb live_verb = {
    .name = "live",
    .operands = "SOURCE",
    .summary = "show what is alive, by type, site, generation or age",
    .run = run_live,
    .options = {STRATEGY_OPTIONS, RUN_OPTIONS, &by_option, &at_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_PPROF, FORMAT_FOLDED, FORMAT_HTML},
};

const struct verb diff_verb = {
    .name = "diff",
    .operands = "SOURCE",
    .summary = "show what changed between two collections, and what looks like a leak",
    .run = run_diff,
    .options = {STRATEGY_OPTIONS, RUN_OPTIONS, &from_option, &to_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};

const struct verb why_verb = {
    .name = "why",
    .operands = "SOURCE",
    .summary = "show what keeps the objects of one type alive, and how much they retain",
    .run = run_why,
    .options = {RUN_OPTIONS, &type_option, &at_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};
