/* `compare` and `sweep`, which is a comparison at each point of a grid. */
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/command/say.h"
#include "lab/compare/accuracy.h"
#include "lab/compare/comparison.h"
#include "lab/compare/regression.h"
#include "lab/compare/sweep_report.h"

static hl_status prepare(struct command *command, const char *default_source,
                         struct hl_error *error)
{
    if ((command->given & OPTION_TOLERANCE) && !command->baseline)
        return FAIL(error, HL_INVALID, "--tolerance goes with --baseline");
    if (!(command->given & OPTION_STRATEGY))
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
static hl_status check_baseline(struct command *command, json_t *result, struct hl_error *error)
{
    struct regression_check check = {.tolerance = command->tolerance, .say = say_line};
    hl_status status = result ? find_regressions(&check, command->baseline, result, error)
                              : error_from_status(error, HL_NO_MEMORY);
    json_decref(result);
    if (check.regressions)
        command->exit_code = EXIT_WRONG;
    if (status == HL_OK)
        say("results compared with the baseline: %zu; not in it: %zu; regressions past %g%%: %zu",
            check.compared, check.unmatched, 100 * check.tolerance, check.regressions);
    return status;
}

static hl_status report(struct command *command, const struct comparison *comparison,
                        const struct sweep *sweep, struct hl_error *error)
{
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status = sweep ? print_sweep(sweep, command->format, output.stream)
                             : print_comparison(comparison, command->format, output.stream);
    TRY(output_finish(&output, status, error));
    if (!command->baseline)
        return HL_OK;
    return check_baseline(command, sweep ? sweep_json(sweep) : comparison_json(comparison), error);
}

hl_status run_compare(struct command *command, struct hl_error *error)
{
    struct comparison comparison;
    TRY(prepare(command, "server", error));
    TRY(compare(&command->experiment, &command->strategies, command->given & OPTION_TIME,
                &comparison, error));
    note_wrong(command, &comparison);
    hl_status status =
        command->seeds ? measure_accuracy(&command->experiment, command->seeds, &comparison, error)
                       : HL_OK;
    if (status == HL_OK)
        status = report(command, &comparison, NULL, error);
    accuracy_free(&comparison);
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
static hl_status check_axes(const struct command *command, struct hl_error *error)
{
    const struct experiment *experiment = &command->experiment;
    struct settings of_sources = {0}, of_toy = {0};
    TRY(error_from_status(error, sources_declare_settings(&of_sources)));
    TRY(error_from_status(error, vm_declare_settings(&of_toy)));
    for (size_t axis = 0; axis < command->grid.count; axis++) {
        const struct hl_setting *setting = command->grid.axes[axis].setting;
        const struct setting_value *fixed = settings_find(&experiment->settings, setting->key);
        if ((settings_find(&of_sources, setting->key) &&
             !has_setting(experiment->source.kind, setting)) ||
            (experiment->recorded && settings_find(&of_toy, setting->key)))
            return FAIL(error, HL_INVALID, "%s has no effect on %s", setting->key,
                        experiment->source.name);
        if (fixed && fixed->assigned && !experiment->recorded)
            say("note: --vary overrides --set for %s", setting->key);
    }
    return HL_OK;
}

hl_status run_sweep(struct command *command, struct hl_error *error)
{
    TRY(prepare(command, NULL, error));
    TRY(check_axes(command, error));
    if (command->grid.count == 0)
        return FAIL(error, HL_INVALID,
                    "sweep needs something to vary, such as --vary track.fraction=0.01..1");
    struct sweep sweep = {&command->experiment, &command->strategies, &command->grid,
                          command->given & OPTION_SHARD ? command->shard : (struct shard){0, 1},
                          command->given & OPTION_TIME};
    hl_status status = sweep_run(&sweep, error);
    for (size_t i = 0; status == HL_OK && i < sweep.count; i++)
        note_wrong(command, &sweep.points[i].comparison);
    if (status == HL_OK)
        status = report(command, NULL, &sweep, error);
    sweep_free(&sweep);
    return status;
}
