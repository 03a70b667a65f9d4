#include "lab/command/command.h"

#include "adapters/common/options.h"
#include "adapters/common/replacing.h"
#include "lab/command/options.h"
#include "lab/command/output.h"
#include "lab/command/strategy_choice.h"
#include "lab/record/export.h"
#include "lab/run/jobs.h"

bool command_records_program(const struct command *command)
{
    return command->verb->run == run_record && command->operand_count &&
           !command->operands_before_dashes;
}

static hl_status spare(const char *input, const char *role, const char *path,
                       struct hl_error *error)
{
    return input && is_same_file(input, path)
               ? FAIL(error, HL_INVALID, "%.1000s is %s, so heaplab will not replace it", path,
                      role)
               : HL_OK;
}

hl_status command_spare_inputs(const struct command *command, const char *path,
                               struct hl_error *error)
{
    const char *role = command_records_program(command) ? "part of the command" : "the source";
    for (size_t i = 0; i < command->operand_count; i++)
        TRY(spare(command->operands[i], role, path, error));
    for (size_t i = 0; i < command->plugin_count; i++)
        TRY(spare(command->plugins[i].path, "a plug-in", path, error));
    for (size_t i = 0; i < command->binaries.count; i++)
        TRY(spare(command->binaries.items[i].path, "a profiler", path, error));
    TRY(spare(command->baseline_path, "the baseline", path, error));
    return spare("/proc/self/exe", "this program", path, error);
}

/* An agent chooses its own file, and goes to another name if this one is taken. */
static hl_status check_output(const struct command *command, struct hl_error *error)
{
    if (!command->output)
        return HL_OK;
    if (!command_records_program(command))
        TRY(output_check(command->output, error));
    return command_spare_inputs(command, command->output, error);
}

hl_status command_parse(struct command *command, const struct verb *verb, char **arguments,
                        struct hl_error *error)
{
    *command = (struct command){
        .verb = verb, .experiment = {.seed = 1, .jobs = default_jobs()}, .operands = arguments};
    TRY(error_from_status(error, experiment_declare_settings(&command->experiment.settings)));
    TRY(error_from_status(error, settings_declare(&command->experiment.settings, export_settings)));
    TRY(error_from_status(error, settings_declare(&command->experiment.settings, timing_settings)));
    if (verb->options & OPTION_VERIFY)
        TRY(error_from_status(error, agent_declare_settings(&command->experiment.settings)));
    if (verb->options & OPTION_PLUGIN)
        TRY(load_plugins(command, arguments + 1, error));
    bool after_dashes = false;
    for (char **next = arguments + 1, *word; (word = *next++);) {
        if (after_dashes || word[0] != '-') {
            command->operands[command->operand_count++] = word;
            command->operands_before_dashes += !after_dashes;
        } else if (strcmp(word, "--") == 0) {
            after_dashes = true;
        } else {
            TRY(take_option(command, word, &next, error));
        }
    }
    command->operands[command->operand_count] = NULL;
    for (size_t i = 0; i < command->plugin_count; i++)
        TRY(add_strategy(&command->strategies, &command->plugins[i].strategy, error));
    TRY(binaries_open(&command->binaries, error));
    for (size_t i = 0; i < command->binaries.count; i++)
        TRY(add_strategy(&command->strategies, &command->binaries.items[i].opened.strategy, error));
    return check_output(command, error);
}

hl_status command_find_source(struct command *command, const char *fallback, struct hl_error *error)
{
    const char *name = command->operand_count ? command->operands[0] : fallback;
    if (command->operand_count > 1)
        return FAIL(error, HL_INVALID, "%s takes one source, but '%.500s' is a second",
                    command->verb->name, command->operands[1]);
    if (!name)
        return FAIL(error, HL_INVALID, "%s needs a source; `heaplab list` shows them",
                    command->verb->name);
    json_t *as_utf8 = json_string(name);
    json_decref(as_utf8);
    if (!as_utf8 && command->format != FORMAT_TEXT)
        return FAIL(error, HL_INVALID,
                    "%s: the path is not UTF-8, so it cannot go into this format", name);
    TRY(source_find(name, &command->experiment.source, error));
    return source_load(&command->experiment, command->given & OPTION_SEED, error);
}
