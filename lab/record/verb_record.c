#include "adapters/common/destination.h"
#include "adapters/common/journal.h"
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/command/progress.h"
#include "lab/command/say.h"
#include "lab/record/agent_environment.h"
#include "lab/record/launch.h"
#include "lab/record/record_outcome.h"
#include "lab/run/trial.h"

#include <errno.h>
#include <heaplab/strategies.h>
#include <unistd.h>

static hl_status copy_settings(const struct settings *given, const struct hl_strategy *strategy,
                               struct settings *settings, struct hl_error *error)
{
    TRY(error_from_status(error, agent_declare_settings(settings)));
    TRY(error_from_status(error, settings_declare(settings, strategy ? strategy->settings : NULL)));
    for (size_t i = 0; i < given->count; i++) {
        const struct setting_value *each = &given->values[i];
        const struct setting_value *known = settings_find(settings, each->setting->key);
        if (known)
            settings->values[known - settings->values] = *each;
        else if (each->assigned)
            return FAIL(error, HL_INVALID, "%s is a setting of the toy, not of a real program",
                        each->setting->key);
    }
    return HL_OK;
}

static hl_status choose_options(const struct command *command, struct agent_options *options,
                                struct hl_error *error)
{
    options->seed = command->experiment.seed;
    if (command->experiment.calls)
        snprintf(options->calls, sizeof options->calls, "%s", command->experiment.calls);
    options->strategy = command->strategies.count ? command->strategies.items[0] : NULL;
    if (command->plugin_count)
        options->plugin = command->plugins[0];
    TRY(copy_settings(&command->experiment.settings, options->strategy, &options->settings, error));
    if (command->given & OPTION_VERIFY)
        TRY(settings_assign(&options->settings, "record.verify=1", error));
    return destination_resolve(command->output, options->output, error);
}

/* The program's own status, unless heaplab has something worse to say. */
static int conclude(const struct record_outcome *outcome, bool verifying, int ending)
{
    if (outcome->refused)
        return EXIT_TROUBLE;
    if (verifying && !outcome->wrong && !outcome->agreed)
        say("verify: nothing was checked; that needs a strategy that follows objects, and "
            "objects for it to follow");
    if (verifying && (outcome->wrong || !outcome->agreed))
        return EXIT_WRONG;
    return launch_pass_on(ending);
}

static hl_status record_program(struct command *command, int journal, struct hl_error *error)
{
    struct agent_options options = {0};
    struct record_outcome outcome;
    struct hl_error obstacles;
    int ending;
    TRY(choose_options(command, &options, error));
    TRY(agent_environment_set(&options, &obstacles, error));
    TRY(launch(command->operands, journal, &ending, error));

    record_outcome_report(journal, &outcome);
    if (!outcome.loaded)
        say("nothing was recorded: no .NET or Java runtime loaded the agent before %s ended."
            " It may start neither, or clear the environment first.%s",
            command->operands[0], obstacles.message);
    else if (!outcome.recorded && !outcome.refused)
        say("nothing was recorded: the runtime ran no program, so %s is left as it was",
            command->output);
    command->exit_code =
        conclude(&outcome, settings_get(&options.settings, &verify_setting), ending);
    return HL_OK;
}

static hl_status record_source(struct command *command, struct hl_error *error)
{
    if (command->operand_count != 1)
        return FAIL(error, HL_INVALID, "record needs a SOURCE, or `--` and then a command");
    for (const struct hl_setting *const *each = agent_settings; *each; each++)
        if (command->given & OPTION_VERIFY ||
            settings_find(&command->experiment.settings, (*each)->key)->assigned)
            return FAIL(error, HL_INVALID,
                        "--verify, --snapshot-every and record.* are for a real program, after "
                        "`--`; `heaplab compare` checks a toy run");
    TRY(command_find_source(command, NULL, error));
    if (command->experiment.traits.is_fixed)
        return FAIL(error, HL_INVALID, "%s is a recording already", command->operands[0]);
    const struct hl_strategy *strategy =
        command->strategies.count ? command->strategies.items[0] : hl_strategy_named("side-table");
    struct output output;
    TRY(output_open_private(&output, command->output, error));
    hl_status status = record_toy_run(&command->experiment,
                                      &(struct record_request){strategy, .with_objects = true},
                                      fileno(output.stream), NULL, error);
    progress_clear();
    return output_close(&output, status, error);
}

hl_status run_record(struct command *command, struct hl_error *error)
{
    if (!command->output)
        return FAIL(error, HL_INVALID, "record needs a file to write: -o FILE.hlt");
    if (command->strategies.count > 1)
        return FAIL(error, HL_INVALID,
                    "record takes one strategy; `compare` on the recording "
                    "tries the others");
    if (!command_records_program(command))
        return record_source(command, error);
    int journal = journal_create();
    if (journal < 0)
        return FAIL(error, HL_IO, "cannot make a channel for the agents: %s", strerror(errno));
    hl_status status = record_program(command, journal, error);
    close(journal);
    return status;
}
