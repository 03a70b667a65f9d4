#include "hosts/common/foreign.h"
#include "lab/check/check.h"
#include "lab/command/output.h"
#include "lab/run/child.h"

#include <errno.h>
#include <ftw.h>
#include <heaplab/strategies.h>
#include <stdlib.h>

/* The plan's runs take milliseconds, but a source may be a whole workload. */
enum { PLAN_LIMIT_MS = 3000, SOURCE_LIMIT_MS = 60000, OPEN_FOLDERS = 16 };

static hl_status read_folder(struct command *command, struct given_option *given,
                             struct hl_error *error)
{
    (void)command;
    return *given->text ? HL_OK : FAIL(error, HL_INVALID, "--save needs the name of a folder");
}

static const struct verb_option effort_option = {
    "--effort", "N",          "check with N times as many programs (default 1)",
    read_count, .initial = 1, .most = MAX_EFFORT};
static const struct verb_option time_limit_option = {
    "--time-limit", "TIME", "a run has hung after this (default 3s; 60s with a SOURCE)", read_time};
static const struct verb_option save_option = {
    "--save", "FOLDER", "where a failing case goes (default: here)", read_folder};

/* `none` has nothing to check, and would make the whole inconclusive. */
static void choose_built_ins(struct strategy_list *strategies)
{
    for (size_t i = 0; hl_strategy_at(i); i++)
        if (hl_strategy_at(i)->answers)
            strategies->items[strategies->count++] = hl_strategy_at(i);
}

static hl_status prepare(struct command *command, struct hl_error *error)
{
    if (command->strategies.count == 0)
        choose_built_ins(&command->strategies);
    if (command->operand_count == 0)
        return HL_OK;
    if (option_given(command, &effort_option))
        return FAIL(error, HL_INVALID,
                    "--effort is for check's own programs, and a source is run once");
    TRY(command_find_source(command, NULL, error));
    if (command->experiment.traits.is_fixed)
        return FAIL(error, HL_INVALID,
                    "%s: check needs the toy's collector; `heaplab compare` judges a profiler on a "
                    "recording",
                    command->operands[0]);
    return HL_OK;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

/* A real agent writes its report at every exit, so it gets a folder that is then thrown away. */
static hl_status check_in_scratch(struct check_options options, const struct hl_strategy *strategy,
                                  struct checkup *checkup, struct hl_error *error)
{
    char folder[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/heaplab-check-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    hl_status status;
    defer_interruptions(true);
    if ((options.folder = mkdtemp(folder))) {
        status = check_profiler(&options, strategy, checkup, error);
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    } else {
        status = FAIL(error, HL_IO, "cannot make %.1000s: %s", folder, strerror(errno));
    }
    defer_interruptions(false);
    return status;
}

static hl_status check_each(struct command *command, const struct check_options *options,
                            struct checkup checkups[], struct hl_error *error)
{
    for (size_t i = 0; i < command->strategies.count; i++) {
        const struct hl_strategy *strategy = command->strategies.items[i];
        struct checkup *checkup = &checkups[i];
        TRY(foreign_behind(strategy) ? check_in_scratch(*options, strategy, checkup, error)
                                     : check_profiler(options, strategy, checkup, error));
        if (checkup->verdict == CHECK_FAILED ||
            (checkup->failure && checkup->failure->attempt.started))
            TRY(error_from_status(error,
                                  make_repeatable(command, option_text(command, &save_option),
                                                  options->limit_ms, checkup)));
        if (checkup->verdict == CHECK_FAILED)
            command->exit_code = EXIT_WRONG;
        else if (checkup->verdict == CHECK_INCONCLUSIVE && command->exit_code == EXIT_DONE)
            command->exit_code = EXIT_TROUBLE;
    }
    return HL_OK;
}

static hl_status write_report(const struct command *command, const struct check_report *report,
                              struct hl_error *error)
{
    struct output output;
    hl_status status = HL_OK;
    TRY(output_open(&output, command->output, error));
    if (command->format == FORMAT_JSON)
        status = print_check_json(report, output.stream);
    else if (command->format == FORMAT_JUNIT)
        status = print_check_junit(report, output.stream);
    else
        print_check_text(report, output.stream);
    return output_finish(&output, status, error);
}

static hl_status run_check(struct command *command, struct hl_error *error)
{
    TRY(prepare(command, error));
    uint64_t limit_ms = option_number(command, &time_limit_option);
    uint64_t usual_limit = command->operand_count ? SOURCE_LIMIT_MS : PLAN_LIMIT_MS;
    struct check_options options = {&command->experiment, option_number(command, &effort_option),
                                    limit_ms ? limit_ms : usual_limit,
                                    .is_shrunk = is_saved_case(&command->experiment.source)};
    size_t count = command->strategies.count;
    struct checkup *checkups = calloc(MAX_COMPARED, sizeof *checkups);
    if (!checkups)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = check_each(command, &options, checkups, error);
    if (status == HL_OK)
        status = write_report(command, &(struct check_report){&options, checkups, count}, error);
    for (size_t i = 0; i < count; i++)
        checkup_free(&checkups[i]);
    free(checkups);
    return status;
}

const struct verb check_verb = {
    .name = "check",
    .operands = "[SOURCE]",
    .summary = "does this profiler survive every legal event stream?",
    .run = run_check,
    .options = {STRATEGY_OPTIONS, BINARY_OPTIONS, RUN_OPTIONS, &jobs_option, &effort_option,
                &time_limit_option, &save_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT},
    .distrusts_plugins = true,
};
