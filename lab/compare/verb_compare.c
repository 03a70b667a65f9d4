/* `compare`; `sweep`, which is a comparison at each point of a grid; and `report`, which shows a
 * saved result of either. */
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
    "--seeds", "N", "measure the bias and error of each strategy's estimate over N seeds",
    read_count, .most = MAX_SEEDS};
static const struct verb_option vary_option = {
    "--vary", "KEY=a,b,c",
    "a setting to vary, and its values or a range such as 64k..4m; repeatable"};
static const struct verb_option shard_option = {
    "--shard", "I/N", "run only part I of N of the sweep; `heaplab report` merges the parts"};
static const struct verb_option baseline_option = {
    "--baseline", "FILE.json",
    "exit with 1 if a verdict or a counted cost is worse than in this result", read_baseline,
    .input = "the baseline"};
static const struct verb_option tolerance_option = {
    "--tolerance", "P%", "how far a cost may exceed that in --baseline (default 0%)"};
static const struct verb_option cycles_option = {
    "--cycles", NULL, "also count simulated cycles with Cachegrind: slow, but repeatable"};
static const struct verb_option details_option = {
    "--details", NULL, "add the parts of each strategy's memory and work to the text report"};
static const struct verb_option bare_option = {
    "--bare", "STRATEGY", "just run this strategy once with no referee, for a tool such as perf"};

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

static hl_status baseline_load(const char *path, json_t **baseline, struct hl_error *error)
{
    json_t *results = json_array();
    hl_status status = load_saved(path, results, error);
    if (status == HL_OK && json_array_size(results) > 1)
        status = FAIL(error, HL_INVALID,
                      "%.1000s holds several results; `heaplab report` merges shards", path);
    *baseline = json_incref(json_array_get(results, 0));
    json_decref(results);
    return status;
}

/* Fills `paths` with the plug-ins' files. The result points to it, so it must last as long. */
static struct measures measures_of(const struct command *command,
                                   const char *paths[MAX_PLUGINS + 1])
{
    size_t count = 0;
    for (size_t i = 0; i < command->given.count; i++)
        if (command->given.items[i].option == &plugin_option)
            paths[count++] = command->given.items[i].text;
    paths[count] = NULL;
    return (struct measures){option_given(command, &time_option),
                             option_given(command, &cycles_option), paths};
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

static hl_status check_baseline(struct command *command, const struct baseline *baseline,
                                json_t *result, struct hl_error *error)
{
    struct regression_check check = {.tolerance = baseline->tolerance};
    hl_status status = find_regressions(&check, baseline->result, result, error);
    if (check.regressions)
        command->exit_code = EXIT_WRONG;
    if (status == HL_OK)
        say("results compared with the baseline: %zu; not in it: %zu; regressions past %g%%: %zu",
            check.compared, check.unmatched, 100 * check.tolerance, check.regressions);
    return status;
}

/* A fresh result has its comparison or its sweep too, and a saved one has neither. */
struct findings {
    json_t *json;
    const struct comparison *comparison;
    const struct sweep *sweep;
};

static hl_status print_findings(const struct command *command, struct findings findings, FILE *out)
{
    struct document document = document_of(findings.json, &command->experiment.settings);
    bool details = option_given(command, &details_option);
    TRY(document_conclude(&document));
    if (command->format == FORMAT_CSV)
        return findings.sweep ? print_sweep_csv(findings.sweep, out)
                              : print_comparison_csv(findings.comparison, out);
    if (command->format == FORMAT_TEXT && findings.comparison)
        return print_comparison_text(findings.comparison, &document, details, out);
    return print_document(&document, command->format, details, out);
}

/* Frees the JSON, which may be NULL for want of memory. */
static hl_status report(struct command *command, const struct baseline *baseline,
                        struct findings findings, struct hl_error *error)
{
    struct output output;
    hl_status status = findings.json ? output_open(&output, command->output, error)
                                     : error_from_status(error, HL_NO_MEMORY);
    if (status == HL_OK)
        status = output_finish(&output, print_findings(command, findings, output.stream), error);
    if (status == HL_OK && baseline->result)
        status = check_baseline(command, baseline, findings.json, error);
    json_decref(findings.json);
    return status;
}

static hl_status refuse_picture_of_shard(const struct command *command, size_t shards,
                                         struct hl_error *error)
{
    if (shards == 1 || command->format != FORMAT_SVG)
        return HL_OK;
    return FAIL(error, HL_INVALID,
                "a picture needs every point; save each shard as JSON, and give them all to "
                "`heaplab report`");
}

static hl_status compare_and_report(struct command *command, const struct baseline *baseline,
                                    struct hl_error *error)
{
    struct comparison comparison;
    uint64_t seeds = option_number(command, &seeds_option);
    const char *paths[MAX_PLUGINS + 1];
    TRY(compare(&command->experiment, &command->strategies, measures_of(command, paths),
                &comparison, error));
    note_wrong(command, &comparison);
    hl_status status =
        seeds ? measure_accuracy(&command->experiment, seeds, &comparison, error) : HL_OK;
    if (status == HL_OK)
        status = report(command, baseline,
                        (struct findings){comparison_json(&comparison), &comparison}, error);
    accuracy_free(&comparison);
    return status;
}

static hl_status run_one_bare(const struct command *command, const char *name,
                              struct hl_error *error)
{
    for (size_t i = 0; i < command->strategies.count; i++) {
        const struct hl_strategy *strategy = command->strategies.items[i];
        if (strcmp(strategy->name, name) != 0 || foreign_behind(strategy))
            continue;
        struct output output;
        TRY(output_open(&output, command->output, error));
        return output_close(&output, run_bare(&command->experiment, strategy, output.stream, error),
                            error);
    }
    return FAIL(error, HL_INVALID, "--bare takes a built-in strategy or a plug-in's, not '%.100s'",
                name);
}

static hl_status run_compare(struct command *command, struct hl_error *error)
{
    struct baseline baseline;
    hl_status status = prepare(command, "server", &baseline, error);
    const char *bare = option_text(command, &bare_option);
    if (status == HL_OK)
        status = bare ? run_one_bare(command, bare, error)
                      : compare_and_report(command, &baseline, error);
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
    const char *paths[MAX_PLUGINS + 1];
    struct sweep sweep = {
        &command->experiment, &command->strategies, &grid, {0, 1}, measures_of(command, paths)};
    for (size_t i = 0; i < command->given.count; i++) {
        const struct given_option *given = &command->given.items[i];
        if (given->option == &vary_option)
            TRY(grid_add_axis(&grid, &command->experiment.settings, given->text, error));
        else if (given->option == &shard_option)
            TRY(parse_shard(given->text, &sweep.shard, error));
    }
    TRY(refuse_picture_of_shard(command, sweep.shard.count, error));
    struct baseline baseline;
    hl_status status = prepare(command, NULL, &baseline, error);
    if (status == HL_OK)
        status = check_axes(&command->experiment, &grid, error);
    if (status == HL_OK)
        status = sweep_run(&sweep, error);
    for (size_t i = 0; status == HL_OK && i < sweep.count; i++)
        note_wrong(command, &sweep.points[i].comparison);
    if (status == HL_OK)
        status = report(command, &baseline, (struct findings){sweep_json(&sweep), .sweep = &sweep},
                        error);
    sweep_free(&sweep);
    json_decref(baseline.result);
    return status;
}

static hl_status load_operands(const struct command *command, json_t *results,
                               struct hl_error *error)
{
    if (command->operand_count == 0)
        return FAIL(error, HL_INVALID, "report needs a JSON result of compare or sweep, or -");
    for (size_t i = 0, checked = 0; i < command->operand_count; i++) {
        TRY(load_saved(command->operands[i], results, error));
        for (; checked < json_array_size(results); checked++) {
            hl_status status = check_saved_grid(json_array_get(results, checked), error);
            if (status != HL_OK)
                error_prefix(error, "%.1000s: ", command->operands[i]);
            TRY(status);
        }
    }
    if (json_array_size(results) > 1)
        TRY(merge_shards(results, error));
    return refuse_picture_of_shard(command, document_of(json_array_get(results, 0), NULL).shards,
                                   error);
}

static hl_status run_report(struct command *command, struct hl_error *error)
{
    json_t *results = json_array();
    hl_status status = load_operands(command, results, error);
    if (status == HL_OK)
        status = report(command, &(struct baseline){0},
                        (struct findings){json_incref(json_array_get(results, 0))}, error);
    json_decref(results);
    return status;
}

#define COMPARE_OPTIONS                                                                           \
    STRATEGY_OPTIONS, BINARY_OPTIONS, RUN_OPTIONS, &time_option, &cycles_option, &details_option, \
        &jobs_option, &baseline_option, &tolerance_option

const struct verb compare_verb = {
    .name = "compare",
    .operands = "[SOURCE]",
    .summary = "show what each strategy costs, and whether its answers are right",
    .run = run_compare,
    .options = {COMPARE_OPTIONS, &seeds_option, &bare_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML, FORMAT_SVG},
};

const struct verb sweep_verb = {
    .name = "sweep",
    .operands = "SOURCE",
    .summary = "compare strategies at each value of a setting that --vary names",
    .run = run_sweep,
    .options = {COMPARE_OPTIONS, &vary_option, &shard_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML, FORMAT_SVG},
};

const struct verb report_verb = {
    .name = "report",
    .operands = "FILE.json...",
    .summary = "show a saved comparison or sweep again, or merge a sweep's shards",
    .run = run_report,
    .options = {&format_option, &output_option, &details_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML, FORMAT_SVG},
    .why_no_csv = "report writes no CSV; give --format csv to compare or sweep, and join the rows "
                  "of any shards",
};
