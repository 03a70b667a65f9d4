#include "hosts/common/foreign.h"
#include "lab/check/check.h"
#include "lab/command/output.h"
#include "lab/command/scenarios.h"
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

static hl_status read_profile(struct command *command, struct given_option *given,
                              struct hl_error *error)
{
    (void)command;
    return *given->text ? HL_OK
                        : FAIL(error, HL_INVALID, "--profile needs the name of a file, or -");
}

/* Sets the number to the kind's place in fault_name_at. */
static hl_status read_kind(struct command *command, struct given_option *given,
                           struct hl_error *error)
{
    (void)command;
    error_set(error, "--waive cannot be '%.40s'; the kinds of finding are", given->text);
    for (given->number = 0; fault_name_at(given->number); given->number++) {
        if (strcmp(given->text, fault_name_at(given->number)) == 0)
            return HL_OK;
        error_append(error, "%s %s", given->number ? "," : "", fault_name_at(given->number));
    }
    return HL_INVALID;
}

static const struct verb_option conduct_only_option = {
    "--conduct-only", NULL, "pass a profiler even if none of its results could be judged"};
static const struct verb_option keep_going_option = {
    "--keep-going", NULL, "report each distinct finding, and not only the first"};
static const struct verb_option waive_option = {
    "--waive", "KIND", "do not fail on this kind of finding, such as leak; repeatable", read_kind};
static const struct verb_option profile_option = {
    "--profile", "FILE", "judge the folded stacks or pprof that the profiler writes (- for stdout)",
    read_profile};
static const struct verb_option profile_of_option = {"--profile-of",
                                                     "MEASURE",
                                                     "what the values in --profile measure",
                                                     read_choice,
                                                     .choices = measure_names,
                                                     .choice_count = MEASURES};
static const struct verb_option effort_option = {
    "--effort", "N",          "run N times as many random programs (default 1)",
    read_count, .initial = 1, .most = MAX_EFFORT};
static const struct verb_option time_limit_option = {
    "--time-limit", "TIME",
    "report a hang if one run takes this long (default 3s; 60s with a SOURCE)", read_time};
static const struct verb_option save_option = {
    "--save", "FOLDER", "save each failing case in this folder (default: the current one)",
    read_folder};

/* `none` has nothing to check, and would make the whole inconclusive. */
static void choose_built_ins(struct strategy_list *strategies)
{
    for (size_t i = 0; hl_strategy_at(i); i++)
        if (hl_strategy_at(i)->answers)
            strategies->items[strategies->count++] = hl_strategy_at(i);
}

/* The scenarios of a folder, each with its own settings and seed. */
struct suite {
    file_list files;
    VEC(struct experiment) experiments;
};

static hl_status load_suite(const struct command *command, struct suite *suite,
                            struct hl_error *error)
{
    TRY(command_list_scenarios(command, &suite->files, error));
    for (size_t i = 0; i < suite->files.count; i++) {
        const struct listed_file *file = &suite->files.items[i];
        struct experiment experiment = command->experiment;
        if (file->problem)
            return FAIL(error, HL_IO, "%.1000s: %s", file->path, strerror(file->problem));
        TRY(source_find(file->path, &experiment.source, error));
        TRY(source_load(&experiment, option_given(command, &seed_option), error));
        if (!vec_push(&system_allocator, &suite->experiments, experiment))
            return error_from_status(error, HL_NO_MEMORY);
    }
    return HL_OK;
}

static hl_status find_sources(struct command *command, struct suite *suite,
                              struct check_options *options, struct hl_error *error)
{
    if (option_given(command, &effort_option))
        return FAIL(error, HL_INVALID,
                    "--effort applies only to check's random programs; a source is run once");
    options->operand = command->operands[0];
    options->is_suite = command_names_folder(command);
    TRY(options->is_suite ? load_suite(command, suite, error)
                          : command_find_source(command, NULL, error));
    options->sources = options->is_suite ? suite->experiments.items : &command->experiment;
    options->source_count = options->is_suite ? suite->experiments.count : 1;
    if (command->experiment.traits.is_fixed)
        return FAIL(error, HL_INVALID,
                    "%s: check needs the toy's collector; `heaplab compare` judges a profiler on a "
                    "recording",
                    command->operands[0]);
    return HL_OK;
}

static struct check_options read_options(const struct command *command)
{
    uint64_t limit_ms = option_number(command, &time_limit_option);
    uint64_t usual_limit = command->operand_count ? SOURCE_LIMIT_MS : PLAN_LIMIT_MS;
    struct check_options options = {
        .experiment = &command->experiment,
        .effort = option_number(command, &effort_option),
        .limit_ms = limit_ms ? limit_ms : usual_limit,
        .conduct_only = option_given(command, &conduct_only_option),
        .keeps_going = option_given(command, &keep_going_option),
        .profile = {option_text(command, &profile_option),
                    (enum profile_measure)option_number(command, &profile_of_option),
                    command->experiment.settings, command->experiment.seed},
    };
    struct set_aside *aside = &options.aside;
    for (size_t i = 0; i < command->given.count; i++) {
        const struct given_option *given = &command->given.items[i];
        if (given->option == &waive_option && waiver_of(aside, given->text) == aside->waived_count)
            aside->waived[aside->waived_count++] = fault_name_at(given->number);
    }
    return options;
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
static hl_status check_in_scratch(struct check_options *options, const struct hl_strategy *strategy,
                                  struct checkup *checkup, struct hl_error *error)
{
    char folder[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/heaplab-check-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    hl_status status;
    defer_interruptions(true);
    if ((options->folder = mkdtemp(folder))) {
        status = check_profiler(options, strategy, checkup, error);
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    } else {
        status = FAIL(error, HL_IO, "cannot make %.1000s: %s", folder, strerror(errno));
    }
    options->folder = NULL;
    defer_interruptions(false);
    return status;
}

/* A run that never started has no case worth saving, unless that was the profiler's fault. */
static hl_status save_failures(const struct command *command, struct checkup *checkup)
{
    for (struct failure *each = checkup->failure; each; each = each->next)
        if (each->run.attempt.started || each->run.attempt.finding.kind != FOUND_TROUBLE)
            TRY(make_repeatable(command, option_text(command, &save_option), checkup, each));
    return HL_OK;
}

static hl_status check_each(struct command *command, struct check_options *options,
                            struct checkup checkups[], struct hl_error *error)
{
    for (size_t i = 0; i < command->strategies.count; i++) {
        const struct hl_strategy *strategy = command->strategies.items[i];
        struct checkup *checkup = &checkups[i];
        TRY(foreign_behind(strategy) || options->profile.name
                ? check_in_scratch(options, strategy, checkup, error)
                : check_profiler(options, strategy, checkup, error));
        checkup_conclude(checkup);
        TRY(error_from_status(error, save_failures(command, checkup)));
        if (checkup->verdict == CHECK_FAILED)
            command->exit_code = EXIT_WRONG;
        else if (checkup->verdict != CHECK_PASSED && command->exit_code == EXIT_DONE)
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

static hl_status check_and_report(struct command *command, struct check_options *options,
                                  struct hl_error *error)
{
    size_t count = command->strategies.count;
    struct checkup *checkups = calloc(MAX_COMPARED, sizeof *checkups);
    if (!checkups)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = check_each(command, options, checkups, error);
    if (status == HL_OK)
        status = write_report(command, &(struct check_report){options, checkups, count}, error);
    for (size_t i = 0; i < count; i++)
        checkup_free(&checkups[i]);
    free(checkups);
    return status;
}

static hl_status check_profile_options(const struct command *command, struct hl_error *error)
{
    bool has_file = option_given(command, &profile_option);
    bool has_measure = option_given(command, &profile_of_option);
    if (has_measure && !has_file)
        return FAIL(error, HL_INVALID, "--profile is missing; it names the profiler's file");
    if (has_file && !has_measure)
        return FAIL(error, HL_INVALID,
                    "--profile-of is missing; it says whether the profile has allocated-bytes, "
                    "live-bytes, samples or live-samples");
    if (has_file && !command->plugin_count && !command->binaries.count)
        return FAIL(error, HL_INVALID,
                    "--profile needs --agentpath, --clr-profiler or --plugin, since no built-in "
                    "strategy writes one");
    return HL_OK;
}

static hl_status run_check(struct command *command, struct hl_error *error)
{
    struct check_options options = read_options(command);
    struct suite suite = {0};
    TRY(check_profile_options(command, error));
    if (command->strategies.count == 0)
        choose_built_ins(&command->strategies);
    hl_status status =
        command->operand_count ? find_sources(command, &suite, &options, error) : HL_OK;
    if (status == HL_OK)
        status = check_and_report(command, &options, error);
    vec_free(&system_allocator, &suite.experiments);
    file_list_free(&suite.files);
    return status;
}

const struct verb check_verb = {
    .name = "check",
    .operands = "[SOURCE|DIR]",
    .summary = "test a profiler against the awkward things that a runtime may legally do",
    .run = run_check,
    .options = {STRATEGY_OPTIONS, &agentpath_option, &clr_profiler_option, &clr_guid_option,
                RUN_OPTIONS, &jobs_option, &profile_option, &profile_of_option,
                &conduct_only_option, &keep_going_option, &waive_option, &effort_option,
                &time_limit_option, &save_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT},
    .distrusts_plugins = true,
};
