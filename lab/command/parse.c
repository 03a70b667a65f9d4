/* Turns the words of a command line into options and operands, and then into a command. */
#include "lab/command/command.h"
#include "lab/run/jobs.h"

#include <getopt.h>

/* getopt_long's code for a long option is this plus its index among the verb's. */
enum { OPERAND = 1, FIRST_LONG = 256 };

/* A verb's options, with --help, as getopt_long wants them. */
struct grammar {
    size_t count;
    const struct verb_option *options[MOST_OPTIONS + 1];
    struct option words[MOST_OPTIONS + 2];
    char letters[2 * MOST_OPTIONS + 8];
};

static void add_option(struct grammar *grammar, const struct verb_option *option)
{
    grammar->words[grammar->count] = (struct option){
        option->name + strlen("--"), option->value ? required_argument : no_argument,
        .val = FIRST_LONG + (int)grammar->count};
    grammar->options[grammar->count++] = option;
    char *end = strchr(grammar->letters, '\0');
    end[0] = option->letter;
    end[1] = option->letter && option->value ? ':' : '\0';
}

static const struct verb_option *option_with_code(const struct grammar *grammar, int code)
{
    for (size_t i = 0; code && i < grammar->count; i++)
        if (code == grammar->words[i].val || code == grammar->options[i]->letter)
            return grammar->options[i];
    return NULL;
}

/* `code` is what getopt_long made of `word`. It takes an abbreviation for the whole name, but we do
 * not: `check --time` would mean --time-limit, and each new option could break a script. */
static hl_status add_given(struct command *command, const struct grammar *grammar, int code,
                           const char *word, struct hl_error *error)
{
    const char *verb = command->verb->name;
    const struct verb_option *option =
        option_with_code(grammar, code == '?' || code == ':' ? optopt : code);
    bool is_long = word[1] == '-';
    size_t length = strcspn(word, "=");
    if (!option || (is_long && length != strlen(option->name)))
        return FAIL(error, HL_INVALID, "%s has no option '%.*s'; see `heaplab %s --help`", verb,
                    (int)min_u64(length, 100), word, verb);
    if (code == '?')
        return FAIL(error, HL_INVALID, "%s takes no value", option->name);
    if (code == ':')
        return FAIL(error, HL_INVALID, "%s needs a value: %s %s", word, word, option->value);
    /* getopt_long leaves the sign in the value of -j=4. */
    char *text = !option->value ? NULL : optarg + (optarg == word + 2 && *optarg == '=');
    struct given_option given = {option, text};
    return vec_push(&system_allocator, &command->given, given)
               ? HL_OK
               : error_from_status(error, HL_NO_MEMORY);
}

/* The operands are written over words that have been read already. */
static hl_status split_words(struct command *command, int count, char **words,
                             struct hl_error *error)
{
    /* These two ask for the operands in order, and for no messages from getopt_long. */
    struct grammar grammar = {.letters = "-:"};
    for (size_t i = 0; i < MOST_OPTIONS && command->verb->options[i]; i++)
        add_option(&grammar, command->verb->options[i]);
    add_option(&grammar, &help_option);
    command->operands = words;
    optind = 0; /* starts afresh, since a fuzzer runs many commands in one process */
    for (int next = 1, code;
         (code = getopt_long(count, words, grammar.letters, grammar.words, NULL)) != -1;
         next = optind) {
        if (code == OPERAND)
            words[command->operand_count++] = optarg;
        else
            TRY(add_given(command, &grammar, code, words[next], error));
    }
    command->operands_before_dashes = command->operand_count;
    for (int i = optind; i < count; i++)
        words[command->operand_count++] = words[i];
    words[command->operand_count] = NULL;
    return HL_OK;
}

static hl_status read_options(struct command *command, bool plugins, struct hl_error *error)
{
    for (size_t i = 0; i < command->given.count; i++) {
        struct given_option *given = &command->given.items[i];
        if (given->option->read && (given->option == &plugin_option) == plugins)
            TRY(given->option->read(command, given, error));
    }
    return HL_OK;
}

hl_status command_parse(struct command *command, int count, char **words, struct hl_error *error)
{
    command->experiment.seed = 1;
    TRY(split_words(command, count, words, error));
    /* Plug-ins are loaded first, since any other option may name their strategies or settings. */
    TRY(read_options(command, true, error));
    TRY(read_options(command, false, error));
    const struct given_option *jobs = option_given(command, &jobs_option);
    command->experiment.jobs = jobs ? (unsigned)jobs->number : default_jobs();
    const char *output = option_text(command, &output_option);
    command->output = output && strcmp(output, "-") != 0 ? output : NULL;
    TRY(command_add_own_strategies(command, error));
    return command_check_output(command, error);
}
