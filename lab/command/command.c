#include "lab/command/command.h"

#include "adapters/common/replacing.h"
#include "lab/command/output.h"

const struct given_option *option_given(const struct command *command,
                                        const struct verb_option *option)
{
    for (size_t i = command->given.count; i-- > 0;)
        if (command->given.items[i].option == option)
            return &command->given.items[i];
    return NULL;
}

char *option_text(const struct command *command, const struct verb_option *option)
{
    const struct given_option *given = option_given(command, option);
    return given ? given->text : NULL;
}

uint64_t option_number(const struct command *command, const struct verb_option *option)
{
    const struct given_option *given = option_given(command, option);
    return given ? given->number : option->initial;
}

bool command_records_program(const struct command *command)
{
    return command->verb->starts_program && command->operand_count &&
           !command->operands_before_dashes;
}

static hl_status spare(const char *input, const char *role, const char *path,
                       struct hl_error *error)
{
    return role && is_same_file(input, path)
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
    for (size_t i = 0; i < command->given.count; i++)
        TRY(spare(command->given.items[i].text, command->given.items[i].option->input, path,
                  error));
    return spare("/proc/self/exe", "this program", path, error);
}

/* An agent chooses its own file, and goes to another name if this one is taken. */
hl_status command_check_output(const struct command *command, struct hl_error *error)
{
    if (!command->output)
        return HL_OK;
    if (!command_records_program(command))
        TRY(output_check(command->output, error));
    return command_spare_inputs(command, command->output, error);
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
    if (!is_utf8(name) && command->format != FORMAT_TEXT)
        return FAIL(error, HL_INVALID,
                    "%s: the path is not UTF-8, so it cannot go into this format", name);
    TRY(source_find(name, &command->experiment.source, error));
    return source_load(&command->experiment, option_given(command, &seed_option), error);
}
