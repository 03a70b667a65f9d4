#include "lab/cli/verbs.h"

#include "lab/command/options.h"
#include "lab/command/output.h"
#include "lab/command/progress.h"
#include "lab/command/say.h"

enum {
    RESULT_OPTIONS = OPTION_FORMAT | OPTION_OUTPUT,
    RUN_OPTIONS = RESULT_OPTIONS | OPTION_SEED | OPTION_SET,
    STRATEGY_OPTIONS = OPTION_STRATEGY | OPTION_PLUGIN,
    COMPARE_OPTIONS = RUN_OPTIONS | STRATEGY_OPTIONS | OPTION_FOREIGN | OPTION_TIME | OPTION_JOBS |
                      OPTION_BASELINE | OPTION_TOLERANCE | OPTION_PAGE,
};

static const struct verb verbs[] = {
    {"compare", "[SOURCE]", "what does each strategy cost, and is it right?",
     COMPARE_OPTIONS | OPTION_SEEDS, run_compare},
    {"sweep", "SOURCE", "where does the winner change? Needs --vary",
     COMPARE_OPTIONS | OPTION_VARY | OPTION_SHARD, run_sweep},
    {"check", "[SOURCE]", "does this profiler survive every legal event stream?",
     RUN_OPTIONS | STRATEGY_OPTIONS | OPTION_FOREIGN | OPTION_CHECK, run_check},
    {"run", "SOURCE", "run it, or a folder of scenarios, with no profiler but your own",
     RUN_OPTIONS | OPTION_TIME | OPTION_PLUGIN | OPTION_FOREIGN, run_run},
    {"record", "-- COMMAND...",
     "profile a real .NET or Java program, or a SOURCE, into -o FILE.hlt",
     OPTION_OUTPUT | OPTION_SEED | OPTION_SET | STRATEGY_OPTIONS | OPTION_VERIFY |
         OPTION_SNAPSHOT_EVERY | OPTION_CAPTURE | OPTION_CALLS,
     run_record},
    {"gcstats", "SOURCE", "why does it pause, and who asked for each collection?",
     RUN_OPTIONS | STRATEGY_OPTIONS | OPTION_TIME | OPTION_PAGE, run_gcstats},
    {"live", "SOURCE", "what is alive, by type, site, generation or age?",
     RUN_OPTIONS | STRATEGY_OPTIONS | OPTION_BY | OPTION_AT | OPTION_PAGE, run_live},
    {"diff", "SOURCE", "what is new, what survived and died, and what leaks?",
     RUN_OPTIONS | STRATEGY_OPTIONS | OPTION_SPAN, run_diff},
    {"why", "SOURCE", "what holds the objects of --type NAME, and how much do they retain?",
     RUN_OPTIONS | OPTION_TYPE | OPTION_AT, run_why},
    {"explain", "SOURCE", "a collection, phase by phase",
     RUN_OPTIONS | STRATEGY_OPTIONS | OPTION_GC | OPTION_PAGE, run_explain},
    {"calls", "SOURCE", "what ran: class loads, compilations and calls, by thread",
     RUN_OPTIONS | OPTION_FILTER | OPTION_VIEW, run_calls},
    {"export", "SOURCE", "write it as a lifetimes file, for the toy: -o FILE.csv or FILE.csv.zst",
     OPTION_OUTPUT | OPTION_SEED | OPTION_SET, run_export},
    {"list", "", "workloads, strategies and settings, with defaults",
     RESULT_OPTIONS | OPTION_PLUGIN, run_list},
};

static void print_usage(FILE *out)
{
    fputs("heaplab: a test bed for memory profilers\n\nUsage: heaplab VERB [OPTIONS]\n\n", out);
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        fprintf(out, "  %s %-*s %s\n", verbs[i].name, (int)(22 - strlen(verbs[i].name)),
                verbs[i].operands, verbs[i].summary);
    fputs("\nA SOURCE is a built-in workload or a file; `heaplab list` shows both "
          "kinds.\n\nOptions:\n",
          out);
    print_options(~0U, out);
    fputs("  --version               show the version\n"
          "\nExit status: 0 done; 1 a strategy was wrong or worse than the baseline, or an\n"
          "expectation failed; 2 bad usage or input, or the run could not finish.\n",
          out);
}

static hl_status find_verb(const char *name, const struct verb **verb, struct hl_error *error)
{
    for (*verb = verbs; *verb < verbs + COUNT_OF(verbs); ++*verb)
        if (strcmp((*verb)->name, name) == 0)
            return HL_OK;
    error_set(error, "unknown verb '%.100s'; the verbs are", name);
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        error_append(error, "%s %s", i ? "," : "", verbs[i].name);
    return HL_INVALID;
}

static void print_verb_help(const struct verb *verb, FILE *out)
{
    fprintf(out, "heaplab %s: %s\n\nUsage: heaplab %s [OPTIONS] %s\n\n", verb->name, verb->summary,
            verb->name, verb->operands);
    print_options(verb->options, out);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static hl_status obey(struct command *command, char **arguments, struct hl_error *error)
{
    const struct verb *verb = NULL;
    bool version = strcmp(arguments[0], "--version") == 0;
    if (!version && !asks_for_help(arguments[0])) {
        TRY(find_verb(arguments[0], &verb, error));
        TRY(command_parse(command, verb, arguments, error));
        command->experiment.progress = progress_on_terminal();
        if (!(command->given & OPTION_HELP))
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
    hl_status status = obey(&command, argv + 1, &error);
    progress_clear();
    if (source_warning(&command.experiment))
        say("warning: %s: %s", command.experiment.source.name, source_warning(&command.experiment));
    source_unload(&command.experiment);
    json_decref(command.baseline);
    binaries_free(&command.binaries);
    if (status == HL_OK)
        return command.exit_code;
    say("%s", error.message);
    return (int)exit_code_for(status);
}
