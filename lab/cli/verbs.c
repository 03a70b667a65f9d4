#include "lab/cli/verbs.h"

#include "adapters/common/options.h"
#include "lab/command/command.h"
#include "lab/command/output.h"

/* Each is defined in its feature's folder. */
extern const struct verb compare_verb, sweep_verb, report_verb, check_verb, run_verb, record_verb,
    snapshot_verb, gcstats_verb, live_verb, diff_verb, why_verb, explain_verb, calls_verb,
    export_verb, learn_verb, mark_verb, list_verb;

static const struct verb *const verbs[] = {
    &compare_verb,  &sweep_verb,   &report_verb, &check_verb, &run_verb, &record_verb,
    &snapshot_verb, &gcstats_verb, &live_verb,   &diff_verb,  &why_verb, &explain_verb,
    &calls_verb,    &export_verb,  &learn_verb,  &mark_verb,  &list_verb};

/* The reference pages and bash completion read these lines, so they rely on the columns. */
static void print_entry(FILE *out, const char *name, const char *value, const char *text)
{
    fprintf(out, "  %s %-*s %s\n", name, (int)(22 - strlen(name)), value ? value : "", text);
}

static void print_option(FILE *out, const struct verb *verb, const struct verb_option *option)
{
    const char *formats[MOST_FORMATS];
    bool lists_formats = option == &format_option;
    const char *const *choices = lists_formats ? formats : option->choices;
    size_t count = lists_formats ? verb_formats(verb, formats) : option->choice_count;
    struct hl_error name = {""}, value = {""};
    if (option->letter)
        error_set(&name, "-%c, ", option->letter);
    error_append(&name, "%s", option->name);
    for (size_t i = 0; i < count; i++)
        error_append(&value, "%s%s", i ? "|" : "", choices[i]);
    print_entry(out, name.message, count ? value.message : option->value, option->help);
}

static void print_usage(FILE *out)
{
    fputs("heaplab: a test bed for memory profilers\n\nUsage: heaplab COMMAND [OPTIONS]\n\n", out);
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        print_entry(out, verbs[i]->name, verbs[i]->operands, verbs[i]->summary);
    fputs("\n"
          "A SOURCE is a built-in workload or a file; `heaplab list` shows both kinds.\n"
          "The toy is heaplab's own virtual machine. A strategy is a way of tracking objects.\n"
          "`heaplab COMMAND --help` shows a command's options, and `heaplab --version` the "
          "version.\n"
          "\n"
          "Examples:\n"
          "    heaplab compare server --strategy header-free,side-table,sampled\n"
          "    heaplab check --agentpath libagent.so\n"
          "    heaplab record -o app.hlt -- java -jar app.jar && heaplab live app.hlt\n"
          "\n"
          "Exit status: 0 on success; 1 if a profiler was wrong or worse than its baseline, or an\n"
          "expectation failed; 2 for bad usage or input, a run that could not finish, or a check\n"
          "that was unjudged or inconclusive.\n",
          out);
}

static hl_status find_verb(const char *name, const struct verb **verb, struct hl_error *error)
{
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        *verb = verbs[i];
        if (strcmp(verbs[i]->name, name) == 0)
            return HL_OK;
    }
    error_set(error, "unknown command '%.100s'; the commands are", name);
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        error_append(error, "%s %s", i ? "," : "", verbs[i]->name);
    return HL_INVALID;
}

static void print_verb_help(const struct verb *verb, FILE *out)
{
    fprintf(out, "heaplab %s: %s\n\nUsage: heaplab %s [OPTIONS] %s\n\n", verb->name, verb->summary,
            verb->name, verb->operands);
    for (size_t i = 0; i < MOST_OPTIONS && verb->options[i]; i++)
        print_option(out, verb, verb->options[i]);
}

/* Results and `list` show the settings in this order. */
static hl_status declare_settings(const struct verb *verb, struct settings *settings)
{
    TRY(experiment_declare_settings(settings));
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        TRY(settings_declare(settings, verbs[i]->settings));
    TRY(settings_declare(settings, timing_settings));
    return verb->starts_program ? agent_declare_settings(settings) : HL_OK;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static hl_status obey(struct command *command, int count, char **arguments, struct hl_error *error)
{
    const struct verb *verb = NULL;
    bool version = strcmp(arguments[0], "--version") == 0;
    if (!version && !asks_for_help(arguments[0])) {
        TRY(find_verb(arguments[0], &verb, error));
        command->verb = verb;
        TRY(error_from_status(error, declare_settings(verb, &command->experiment.settings)));
        TRY(command_parse(command, count, arguments, error));
        command->experiment.progress = progress_on_terminal();
        if (!option_given(command, &help_option))
            return verb->run(command, error);
    }
    struct output output;
    TRY(output_open(&output, NULL, error));
    if (verb)
        print_verb_help(verb, output.stream);
    else if (version)
        fprintf(output.stream, "heaplab %s\n", hl_version());
    else
        print_usage(output.stream);
    return output_close(&output, HL_OK, error);
}

int run_command_line(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    output_watch_limits();
    struct command command = {0};
    struct hl_error error = {""};
    hl_status status = obey(&command, argc - 1, argv + 1, &error);
    progress_clear();
    if (source_warning(&command.experiment))
        say("warning: %s: %s", command.experiment.source.name, source_warning(&command.experiment));
    source_unload(&command.experiment);
    vec_free(&system_allocator, &command.given);
    binaries_free(&command.binaries);
    if (status == HL_OK)
        return command.exit_code;
    say("%s", error.message);
    return (int)exit_code_for(status);
}
