/* A parsed command line, and the verbs that act on one. */
#ifndef LAB_COMMAND_COMMAND_H
#define LAB_COMMAND_COMMAND_H

#include "lab/command/binaries.h"
#include "lab/compare/sweep.h"
#include "lab/heap/live.h"
#include "lab/output/json.h"
#include "lab/run/source.h"
#include "profapi/plugin.h"

enum exit_code { EXIT_DONE = 0, EXIT_WRONG = 1, EXIT_TROUBLE = 2 };

static inline enum exit_code exit_code_for(hl_status status)
{
    return status == HL_OK ? EXIT_DONE : status == HL_UNMET ? EXIT_WRONG : EXIT_TROUBLE;
}

/* Bits, so that a verb can say which it takes. */
enum option_bit {
    OPTION_STRATEGY = 1 << 0,
    OPTION_SEED = 1 << 1,
    OPTION_SET = 1 << 2,
    OPTION_FORMAT = 1 << 3,
    OPTION_OUTPUT = 1 << 4,
    OPTION_TIME = 1 << 5,
    OPTION_HELP = 1 << 6,
    OPTION_VERIFY = 1 << 7,
    OPTION_SNAPSHOT_EVERY = 1 << 8,
    OPTION_GC = 1 << 12,
    OPTION_CHECK = 1 << 13, /* --effort, --time-limit and --save */
    OPTION_CALLS = 1 << 9,
    OPTION_FILTER = 1 << 10,
    OPTION_VIEW = 1 << 11,
    OPTION_PLUGIN = 1 << 15,
    OPTION_JOBS = 1 << 16,
    OPTION_SEEDS = 1 << 17,
    OPTION_VARY = 1 << 18,
    OPTION_SHARD = 1 << 19,
    OPTION_BASELINE = 1 << 20,
    OPTION_TOLERANCE = 1 << 21,
    OPTION_FOREIGN = 1 << 22,
    OPTION_PAGE = 1 << 25,    /* --format html */
    OPTION_CAPTURE = 1 << 26, /* --stacks and --graph */
    OPTION_BY = 1 << 27,      /* and the formats that go by site */
    OPTION_AT = 1 << 28,
    OPTION_SPAN = 1 << 29, /* --from and --to */
    OPTION_TYPE = 1 << 30,
};

enum { MAX_PLUGINS = 16 };

struct command {
    const struct verb *verb;
    unsigned given;                  /* enum option_bit */
    struct experiment experiment;    /* its source is set by command_find_source */
    struct strategy_list strategies; /* those of --strategy, then the plug-ins */
    struct plugin plugins[MAX_PLUGINS];
    size_t plugin_count;
    struct binaries binaries; /* their strategies come last */
    enum format format;
    const char *view; /* or NULL */
    uint64_t seeds;
    uint64_t collection; /* the one to explain, or 0 */
    struct grid grid;
    struct shard shard;
    json_t *baseline; /* or NULL */
    const char *baseline_path;
    double tolerance;
    uint64_t effort, time_limit_ms; /* 0 unless given */
    const char *save_folder;        /* or NULL */
    enum live_by by;
    uint64_t at, from, to; /* collections, or 0 */
    const char *type;
    const char *output; /* NULL for standard output */
    char **operands;    /* the words that are not options; NULL-terminated */
    size_t operand_count;
    size_t operands_before_dashes; /* all of them, if there was no `--` */
    int exit_code;                 /* for a verb that succeeds to change */
};

struct verb {
    const char *name, *operands, *summary;
    unsigned options;
    hl_status (*run)(struct command *command, struct hl_error *error);
};

hl_status run_compare(struct command *command, struct hl_error *error);
hl_status run_sweep(struct command *command, struct hl_error *error);
hl_status run_check(struct command *command, struct hl_error *error);
hl_status run_run(struct command *command, struct hl_error *error);
hl_status run_record(struct command *command, struct hl_error *error);
hl_status run_gcstats(struct command *command, struct hl_error *error);
hl_status run_live(struct command *command, struct hl_error *error);
hl_status run_diff(struct command *command, struct hl_error *error);
hl_status run_why(struct command *command, struct hl_error *error);
hl_status run_explain(struct command *command, struct hl_error *error);
hl_status run_calls(struct command *command, struct hl_error *error);
hl_status run_export(struct command *command, struct hl_error *error);
hl_status run_list(struct command *command, struct hl_error *error);

/* `arguments` starts at the verb's name, and is reordered. */
hl_status command_parse(struct command *command, const struct verb *verb, char **arguments,
                        struct hl_error *error);

/* Whether the operands are a real program's command line, and not a source. */
bool command_records_program(const struct command *command);

/* Fails if writing to `path` would replace a file that the command line names as an input. */
hl_status command_spare_inputs(const struct command *command, const char *path,
                               struct hl_error *error);

/* Puts every built-in strategy before those that the command has. */
hl_status command_add_built_ins(struct command *command, struct hl_error *error);

/* The one operand is the source. Without one it is `fallback`, or an error if that is NULL. */
hl_status command_find_source(struct command *command, const char *fallback,
                              struct hl_error *error);

#endif
