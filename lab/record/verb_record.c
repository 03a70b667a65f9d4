#include "adapters/common/destination.h"
#include "adapters/common/journal.h"
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/record/attach.h"
#include "lab/record/launch.h"
#include "lab/run/trial.h"

#include <errno.h>
#include <heaplab/strategies.h>
#include <unistd.h>

static hl_status read_period(struct command *command, struct given_option *given,
                             struct hl_error *error)
{
    TRY(read_time(command, given, error));
    settings_set(&command->experiment.settings, &census_period_setting, given->number);
    return HL_OK;
}

static hl_status read_stacks(struct command *command, struct given_option *given,
                             struct hl_error *error)
{
    (void)given;
    return settings_assign(&command->experiment.settings, "record.stacks=1", error);
}

static hl_status read_graph(struct command *command, struct given_option *given,
                            struct hl_error *error)
{
    (void)given;
    return settings_assign(&command->experiment.settings, "record.graph=1", error);
}

static const struct verb_option pid_option = {
    "--pid", "N", "attach to process N, which must belong to you", read_count, .most = INT32_MAX};
static const struct verb_option duration_option = {
    "--for", "TIME", "with --pid, detach after this long (default: at Ctrl-C)", read_time};
static const struct verb_option verify_option = {
    "--verify", NULL, "check the strategy's answers against the real runtime (slow)"};
static const struct verb_option period_option = {
    "--snapshot-every", "TIME",
    "take a census (collect, and list live objects) this often: 30s, 5m", read_period};
static const struct verb_option stacks_option = {
    "--stacks", NULL, "record the call stack of each allocation", read_stacks};
static const struct verb_option graph_option = {
    "--graph", NULL, "record the heap graph at each census; `why` needs it", read_graph};
static const struct verb_option calls_option = {
    "--calls", "NAMESPACE", "record method calls in these namespaces (A,B or '*'); not on Java",
    read_namespaces};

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
    if (option_given(command, &verify_option))
        TRY(settings_assign(&options->settings, "record.verify=1", error));
    return destination_resolve(command->output, options->output, error);
}

/* The program's own status, unless heaplab has something worse to say. */
static int conclude(const struct record_outcome *outcome, bool verifying, int ending)
{
    if (outcome->refused)
        return EXIT_TROUBLE;
    if (verifying && !outcome->wrong && !outcome->agreed)
        say("verify: nothing was checked; either the strategy tracks no objects, or the program "
            "gave it none to track");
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
        say("nothing was recorded: no .NET or Java runtime loaded the agent before %s ended. "
            "Perhaps it starts neither, or it clears the environment variables that load the "
            "agent.%s",
            command->operands[0], obstacles.message);
    else if (!outcome.recorded && !outcome.refused)
        say("nothing was recorded: the runtime ran no program, so %s is left as it was",
            command->output);
    command->exit_code =
        conclude(&outcome, settings_get(&options.settings, &verify_setting), ending);
    return HL_OK;
}

static hl_status record_running(struct command *command, struct hl_error *error)
{
    struct agent_options options = {0};
    struct record_outcome outcome = {0};
    char written[PATH_MAX];
    if (command->operand_count)
        return FAIL(error, HL_INVALID,
                    "with --pid, record takes no program or source, such as '%.500s'",
                    command->operands[0]);
    if (command->experiment.calls)
        return FAIL(error, HL_INVALID,
                    "--calls needs hooks in every method, so it cannot be used with --pid");
    TRY(choose_options(command, &options, error));
    TRY(attach_and_record((pid_t)option_number(command, &pid_option), &options,
                          option_number(command, &duration_option), written, error));
    record_outcome_report_file(written, &outcome);
    command->exit_code = conclude(&outcome, settings_get(&options.settings, &verify_setting), 0);
    return HL_OK;
}

static hl_status record_source(struct command *command, struct hl_error *error)
{
    if (command->operand_count != 1)
        return FAIL(error, HL_INVALID,
                    "record needs a SOURCE, or `--` and then a program, or --pid N");
    for (const struct hl_setting *const *each = agent_settings; *each; each++)
        if (option_given(command, &verify_option) ||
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

static hl_status run_record(struct command *command, struct hl_error *error)
{
    if (!command->output)
        return FAIL(error, HL_INVALID, "record needs a file to write: -o FILE.hlt");
    if (command->strategies.count > 1)
        return FAIL(
            error, HL_INVALID,
            "record takes one strategy; to try others, run `heaplab compare` on the recording");
    if (option_given(command, &pid_option))
        return record_running(command, error);
    if (option_given(command, &duration_option))
        return FAIL(error, HL_INVALID,
                    "--for is for a real program that is already running, and needs --pid");
    if (!command_records_program(command))
        return record_source(command, error);
    int journal = journal_create();
    if (journal < 0)
        return FAIL(error, HL_IO, "cannot make a channel for the agents: %s", strerror(errno));
    hl_status status = record_program(command, journal, error);
    close(journal);
    return status;
}

const struct verb record_verb = {
    .name = "record",
    .operands = "-- PROGRAM...",
    .summary = "record a .NET or Java program, or a SOURCE, to -o FILE.hlt",
    .run = run_record,
    .options = {STRATEGY_OPTIONS, &seed_option, &set_option, &output_option, &pid_option,
                &duration_option, &verify_option, &period_option, &stacks_option, &graph_option,
                &calls_option},
    .starts_program = true,
};
