/* `compare` and `sweep`, which is a comparison at each point of a grid. */
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/compare/compare.h"
#include "lab/compare/report.h"

static hl_status read_baseline(struct command *command, struct given_option *given,
                               struct hl_error *error)
{
    return given == option_given(command, given->option)
               ? HL_OK
               : FAIL(error, HL_INVALID, "give --baseline once");
}

static const struct verb_option seeds_option = {
    "--seeds", "N", "measure the estimators' accuracy over N seeds", read_count, .most = MAX_SEEDS};
static const struct verb_option vary_option = {
    "--vary", "KEY=a,b,c", "values, or ranges such as 64k..4m or 1..9:2; repeatable"};
static const struct verb_option shard_option = {"--shard", "I/N",
                                                "run only the Ith of N shares of the grid, from 1"};
static const struct verb_option baseline_option = {
    "--baseline", "FILE.json", "exit 1 if a counted figure is worse than it was there",
    read_baseline, .input = "the baseline"};
static const struct verb_option tolerance_option = {"--tolerance", "P%",
                                                    "how much worse it may be (default 0%)"};

struct baseline {
    json_t *result; /* NULL without --baseline */
    double tolerance;
};

/* The sign is required, since 0.5 could be a half or half a percent. */
static hl_status parse_tolerance(const char *text, double *tolerance, struct hl_error *error)
{
    char *rest;
    *tolerance = strtod(text, &rest) / 100;
    bool has_unit = strcmp(rest, "%") == 0 || (!*rest && *tolerance == 0);
    if (rest == text || !has_unit || !(*tolerance >= 0))
        return FAIL(error, HL_INVALID,
                    "--tolerance takes a percentage with its sign, such as 5%%, not '%.40s'", text);
    return HL_OK;
}

/* The baseline is read before the run, so that a bad one costs no time. Free its result whatever
 * the status. */
static hl_status prepare(struct command *command, const char *default_source,
                         struct baseline *baseline, struct hl_error *error)
{
    const char *path = option_text(command, &baseline_option);
    const char *tolerance = option_text(command, &tolerance_option);
    *baseline = (struct baseline){0};
    if (tolerance)
        TRY(parse_tolerance(tolerance, &baseline->tolerance, error));
    if (tolerance && !path)
        return FAIL(error, HL_INVALID, "--tolerance goes with --baseline");
    if (path)
        TRY(baseline_load(path, &baseline->result, error));
    if (!option_given(command, &strategy_option))
        TRY(command_add_built_ins(command, error));
    return command_find_source(command, default_source, error);
}

static void note_wrong(struct command *command, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        if (outcome->foreign && outcome->foreign->crashed)
            command->exit_code = EXIT_TROUBLE;
        else if (outcome->verdict == VERDICT_WRONG && command->exit_code == EXIT_DONE)
            command->exit_code = EXIT_WRONG;
    }
}

/* Frees `result`. */
static hl_status check_baseline(struct command *command, const struct baseline *baseline,
                                json_t *result, struct hl_error *error)
{
    struct regression_check check = {.tolerance = baseline->tolerance};
    hl_status status = result ? find_regressions(&check, baseline->result, result, error)
                              : error_from_status(error, HL_NO_MEMORY);
    json_decref(result);
    if (check.regressions)
        command->exit_code = EXIT_WRONG;
    if (status == HL_OK)
        say("results compared with the baseline: %zu; not in it: %zu; regressions past %g%%: %zu",
            check.compared, check.unmatched, 100 * check.tolerance, check.regressions);
    return status;
}

static hl_status report(struct command *command, const struct baseline *baseline,
                        const struct comparison *comparison, const struct sweep *sweep,
                        struct hl_error *error)
{
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status = sweep ? print_sweep(sweep, command->format, output.stream)
                             : print_comparison(comparison, command->format, output.stream);
    TRY(output_finish(&output, status, error));
    if (!baseline->result)
        return HL_OK;
    return check_baseline(command, baseline,
                          sweep ? sweep_json(sweep) : comparison_json(comparison), error);
}

static hl_status compare_and_report(struct command *command, const struct baseline *baseline,
                                    struct hl_error *error)
{
    struct comparison comparison;
    uint64_t seeds = option_number(command, &seeds_option);
    TRY(compare(&command->experiment, &command->strategies, option_given(command, &time_option),
                &comparison, error));
    note_wrong(command, &comparison);
    hl_status status =
        seeds ? measure_accuracy(&command->experiment, seeds, &comparison, error) : HL_OK;
    if (status == HL_OK)
        status = report(command, baseline, &comparison, NULL, error);
    accuracy_free(&comparison);
    return status;
}

static hl_status run_compare(struct command *command, struct hl_error *error)
{
    struct baseline baseline;
    hl_status status = prepare(command, "server", &baseline, error);
    if (status == HL_OK)
        status = compare_and_report(command, &baseline, error);
    json_decref(baseline.result);
    return status;
}

static bool has_setting(const struct source_kind *kind, const struct hl_setting *setting)
{
    for (const struct hl_setting *const *each = kind->settings; each && *each; each++)
        if (*each == setting)
            return true;
    return false;
}

/* A setting that cannot matter would give a grid of equal points, and a confident sentence. */
static hl_status check_axes(const struct experiment *experiment, const struct grid *grid,
                            struct hl_error *error)
{
    if (grid->count == 0)
        return FAIL(error, HL_INVALID,
                    "sweep needs something to vary, such as --vary track.fraction=0.01..1");
    struct settings of_sources = {0}, of_toy = {0};
    TRY(error_from_status(error, sources_declare_settings(&of_sources)));
    TRY(error_from_status(error, vm_declare_settings(&of_toy)));
    for (size_t axis = 0; axis < grid->count; axis++) {
        const struct hl_setting *setting = grid->axes[axis].setting;
        const struct setting_value *fixed = settings_find(&experiment->settings, setting->key);
        if ((settings_find(&of_sources, setting->key) &&
             !has_setting(experiment->source.kind, setting)) ||
            (experiment->traits.is_fixed && settings_find(&of_toy, setting->key)))
            return FAIL(error, HL_INVALID, "%s has no effect on %s", setting->key,
                        experiment->source.name);
        if (fixed && fixed->assigned && !experiment->traits.is_fixed)
            say("note: --vary overrides --set for %s", setting->key);
    }
    return HL_OK;
}

static hl_status parse_shard(char *text, struct shard *shard, struct hl_error *error)
{
    uint64_t index, count;
    const char *first = strsep(&text, "/");
    if (!text)
        return FAIL(error, HL_INVALID, "--shard takes I/N, such as 1/4, with I from 1 to N");
    TRY(parse_count("the N of --shard I/N", text, MAX_GRID_POINTS, &count, error));
    TRY(parse_count("the I of --shard I/N", first, count, &index, error));
    *shard = (struct shard){index - 1, count};
    return HL_OK;
}

static hl_status run_sweep(struct command *command, struct hl_error *error)
{
    struct grid grid = {0};
    struct sweep sweep = {&command->experiment,
                          &command->strategies,
                          &grid,
                          {0, 1},
                          option_given(command, &time_option)};
    for (size_t i = 0; i < command->given.count; i++) {
        const struct given_option *given = &command->given.items[i];
        if (given->option == &vary_option)
            TRY(grid_add_axis(&grid, &command->experiment.settings, given->text, error));
        else if (given->option == &shard_option)
            TRY(parse_shard(given->text, &sweep.shard, error));
    }
    struct baseline baseline;
    hl_status status = prepare(command, NULL, &baseline, error);
    if (status == HL_OK)
        status = check_axes(&command->experiment, &grid, error);
    if (status == HL_OK)
        status = sweep_run(&sweep, error);
    for (size_t i = 0; status == HL_OK && i < sweep.count; i++)
        note_wrong(command, &sweep.points[i].comparison);
    if (status == HL_OK)
        status = report(command, &baseline, NULL, &sweep, error);
    sweep_free(&sweep);
    json_decref(baseline.result);
    return status;
}

#define COMPARE_OPTIONS                                                                          \
    STRATEGY_OPTIONS, BINARY_OPTIONS, RUN_OPTIONS, &time_option, &jobs_option, &baseline_option, \
        &tolerance_option

const struct verb compare_verb = {
    .name = "compare",
    .operands = "[SOURCE]",
    .summary = "what does each strategy cost, and is it right?",
    .run = run_compare,
    .options = {COMPARE_OPTIONS, &seeds_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML},
};

const struct verb sweep_verb = {
    .name = "sweep",
    .operands = "SOURCE",
    .summary = "where does the winner change? Needs --vary",
    .run = run_sweep,
    .options = {COMPARE_OPTIONS, &vary_option, &shard_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML},
};
