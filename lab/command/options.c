#include "lab/command/options.h"

#include "adapters/common/options.h"
#include "lab/check/check.h"
#include "lab/command/strategy_choice.h"
#include "lab/compare/accuracy.h"
#include "lab/compare/regression.h"
#include "lab/heap/report.h"
#include "lab/output/html.h"
#include "lab/run/jobs.h"
#include "workloads/text_file.h"

static hl_status take_seed(struct command *command, char *text, struct hl_error *error)
{
    const char *rest = parse_digits(text, &command->experiment.seed);
    return rest && !*rest ? HL_OK
                          : FAIL(error, HL_INVALID,
                                 "--seed takes a whole number below 2^63, not '%.40s'", text);
}

static hl_status read_count(const char *option, const char *text, uint64_t most, uint64_t *count,
                            struct hl_error *error)
{
    struct hl_setting bounds = HL_SETTING(COUNT, option, "", .min = 1, .max = most);
    return setting_parse(&bounds, text, count, error);
}

static hl_status take_jobs(struct command *command, char *text, struct hl_error *error)
{
    uint64_t jobs;
    TRY(read_count("--jobs", text, MAX_JOBS, &jobs, error));
    command->experiment.jobs = (unsigned)jobs;
    return HL_OK;
}

static hl_status take_seeds(struct command *command, char *text, struct hl_error *error)
{
    return read_count("--seeds", text, MAX_SEEDS, &command->seeds, error);
}

static hl_status take_collection(struct command *command, char *text, struct hl_error *error)
{
    return read_count("--gc", text, 0, &command->collection, error);
}

static hl_status take_axis(struct command *command, char *text, struct hl_error *error)
{
    return grid_add_axis(&command->grid, &command->experiment.settings, text, error);
}

static hl_status take_shard(struct command *command, char *text, struct hl_error *error)
{
    uint64_t index, count;
    const char *first = strsep(&text, "/");
    if (!text)
        return FAIL(error, HL_INVALID, "--shard takes I/N, such as 1/4, with I from 1 to N");
    TRY(read_count("the N of --shard I/N", text, MAX_GRID_POINTS, &count, error));
    TRY(read_count("the I of --shard I/N", first, count, &index, error));
    command->shard = (struct shard){index - 1, count};
    return HL_OK;
}

/* Read now, so that a bad one costs no run. */
static hl_status take_baseline(struct command *command, char *path, struct hl_error *error)
{
    if (command->baseline)
        return FAIL(error, HL_INVALID, "give --baseline once");
    command->baseline_path = path;
    return baseline_load(path, &command->baseline, error);
}

/* The sign is required, since 0.5 could be a half or half a percent. */
static hl_status take_tolerance(struct command *command, char *text, struct hl_error *error)
{
    char *rest;
    command->tolerance = strtod(text, &rest) / 100;
    bool has_unit = strcmp(rest, "%") == 0 || (!*rest && command->tolerance == 0);
    if (rest == text || !has_unit || !(command->tolerance >= 0))
        return FAIL(error, HL_INVALID,
                    "--tolerance takes a percentage with its sign, such as 5%%, not '%.40s'", text);
    return HL_OK;
}

static hl_status take_setting(struct command *command, char *assignment, struct hl_error *error)
{
    return settings_assign(&command->experiment.settings, assignment, error);
}

static hl_status take_format(struct command *command, char *name, struct hl_error *error)
{
    static const struct {
        const char *name;
        unsigned option; /* a verb has the format if it takes this */
    } formats[] = {
        [FORMAT_TEXT] = {"text", OPTION_FORMAT}, [FORMAT_JSON] = {"json", OPTION_FORMAT},
        [FORMAT_CSV] = {"csv", OPTION_FORMAT},   [FORMAT_PPROF] = {"pprof", OPTION_BY},
        [FORMAT_FOLDED] = {"folded", OPTION_BY}, [FORMAT_JUNIT] = {"junit", OPTION_CHECK},
        [FORMAT_HTML] = {"html", OPTION_PAGE},
    };
    struct hl_error known = {""};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!(command->verb->options & formats[i].option))
            continue;
        if (strcmp(name, formats[i].name) == 0) {
            command->format = (enum format)i;
            return i == FORMAT_HTML ? pages_check(error) : HL_OK;
        }
        error_append(&known, "%s%s", i ? ", " : "", formats[i].name);
    }
    return FAIL(error, HL_INVALID, "unknown format '%.40s'; the formats are %s", name,
                known.message);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the table of options fixes the type. */
static hl_status take_output(struct command *command, char *path, struct hl_error *error)
{
    (void)error;
    command->output = strcmp(path, "-") == 0 ? NULL : path;
    return HL_OK;
}

static hl_status read_time(const char *option, const char *text, uint64_t *milliseconds,
                           struct hl_error *error)
{
    static const struct {
        const char *suffix;
        double milliseconds;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}};
    char *suffix;
    double count = strtod(text, &suffix);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double period = count * units[i].milliseconds;
        if (strcmp(suffix, units[i].suffix) == 0 && period >= 1 &&
            period <= (double)census_period_setting.max) {
            *milliseconds = (uint64_t)(period + 0.5);
            return HL_OK;
        }
    }
    return FAIL(error, HL_INVALID,
                "%s takes a time from 1ms to a year, such as 500ms, 30s, 5m or 1h, not '%.40s'",
                option, text);
}

static hl_status take_period(struct command *command, char *text, struct hl_error *error)
{
    uint64_t period;
    TRY(read_time("--snapshot-every", text, &period, error));
    settings_set(&command->experiment.settings, &census_period_setting, period);
    return HL_OK;
}

static hl_status take_time_limit(struct command *command, char *text, struct hl_error *error)
{
    return read_time("--time-limit", text, &command->time_limit_ms, error);
}

static hl_status take_effort(struct command *command, char *text, struct hl_error *error)
{
    return read_count("--effort", text, MAX_EFFORT, &command->effort, error);
}

static hl_status take_save_folder(struct command *command, char *path, struct hl_error *error)
{
    command->save_folder = path;
    return *path ? HL_OK : FAIL(error, HL_INVALID, "--save needs the name of a folder");
}

static hl_status take_by(struct command *command, char *name, struct hl_error *error)
{
    for (command->by = LIVE_BY_TYPE; command->by < LIVE_BY_COUNT; command->by++)
        if (strcmp(name, live_by_names[command->by]) == 0)
            return HL_OK;
    return FAIL(error, HL_INVALID, "--by takes type, site, generation or age, not '%.40s'", name);
}

static hl_status take_at(struct command *command, char *text, struct hl_error *error)
{
    return read_count("--at", text, UINT32_MAX, &command->at, error);
}

static hl_status take_from(struct command *command, char *text, struct hl_error *error)
{
    return read_count("--from", text, UINT32_MAX, &command->from, error);
}

static hl_status take_to(struct command *command, char *text, struct hl_error *error)
{
    return read_count("--to", text, UINT32_MAX, &command->to, error);
}

static hl_status take_type(struct command *command, char *name, struct hl_error *error)
{
    json_t *as_utf8 = json_string(name);
    json_decref(as_utf8);
    command->type = name;
    return as_utf8 && *name ? HL_OK : FAIL(error, HL_INVALID, "--type takes a name, in UTF-8");
}

static hl_status take_stacks(struct command *command, char *nothing, struct hl_error *error)
{
    (void)nothing;
    return settings_assign(&command->experiment.settings, "record.stacks=1", error);
}

static hl_status take_graph(struct command *command, char *nothing, struct hl_error *error)
{
    (void)nothing;
    return settings_assign(&command->experiment.settings, "record.graph=1", error);
}

static hl_status take_namespaces(struct command *command, char *list, struct hl_error *error)
{
    if (command->experiment.calls)
        return FAIL(error, HL_INVALID, "give the namespaces once, separated by commas");
    command->experiment.calls = list;
    json_t *as_utf8 = json_string(list);
    json_decref(as_utf8);
    if (!as_utf8)
        return FAIL(error, HL_INVALID, "the namespaces are not UTF-8");
    return namespaces_check(list, error);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the table of options fixes the type. */
static hl_status take_view(struct command *command, char *name, struct hl_error *error)
{
    (void)error;
    command->view = name;
    return HL_OK;
}

static const struct option {
    enum option_bit bit;
    const char *name, *alias;
    const char *value; /* NULL for a switch */
    const char *help;
    hl_status (*take)(struct command *command, char *value, struct hl_error *error);
} options[] = {
    {OPTION_STRATEGY, "--strategy", NULL, "A,B", "which strategies; `heaplab list` names them",
     take_strategies},
    {OPTION_PLUGIN, "--plugin", NULL, "FILE.so", "also a strategy of your own; repeatable", NULL},
    {OPTION_FOREIGN, "--agentpath", NULL, "F.so[=OPTS]", "also a JVMTI agent built for HotSpot",
     take_agentpath},
    {OPTION_FOREIGN, "--clr-profiler", NULL, "F.so", "also a profiler built for CoreCLR",
     take_clr_profiler},
    {OPTION_FOREIGN, "--clr-guid", NULL, "GUID", "that profiler's class id", take_clr_guid},
    {OPTION_SEED, "--seed", NULL, "N", "decides everything random (default 1)", take_seed},
    {OPTION_SET, "--set", NULL, "KEY=VALUE", "change a setting; repeatable; sizes take 64k or 4MiB",
     take_setting},
    {OPTION_FORMAT, "--format", NULL, "FORMAT",
     "text (the default), json, csv; some verbs have html, pprof, folded, junit", take_format},
    {OPTION_OUTPUT, "-o", "--output", "FILE", "write the result there", take_output},
    {OPTION_TIME, "--time", NULL, NULL, "also measure CPU time, with the referee off", NULL},
    {OPTION_VERIFY, "--verify", NULL, NULL, "check the strategy against the real runtime", NULL},
    {OPTION_SNAPSHOT_EVERY, "--snapshot-every", NULL, "TIME",
     "take a census this often, such as 30s or 5m", take_period},
    {OPTION_CAPTURE, "--stacks", NULL, NULL, "keep each allocation's call stack, for sites",
     take_stacks},
    {OPTION_CAPTURE, "--graph", NULL, NULL, "keep the heap graph at full collections, for `why`",
     take_graph},
    {OPTION_BY, "--by", NULL, "WHAT", "type (the default), site, generation or age", take_by},
    {OPTION_AT, "--at", NULL, "N", "after collection N (default: the last full one)", take_at},
    {OPTION_SPAN, "--from", NULL, "N", "after collection N (default: the first full one)",
     take_from},
    {OPTION_SPAN, "--to", NULL, "M", "until after collection M (default: the last full one)",
     take_to},
    {OPTION_TYPE, "--type", NULL, "NAME", "the objects to explain; namespaces may be left out",
     take_type},
    {OPTION_CALLS, "--calls", NULL, "NAMESPACE", "record the calls of these methods, as A,B or '*'",
     take_namespaces},
    {OPTION_FILTER, "--filter", NULL, "NAMESPACE", "show only these methods and classes, as A,B",
     take_namespaces},
    {OPTION_VIEW, "--view", NULL, "VIEW",
     "log (the default), counts, or a Chrome trace for Perfetto", take_view},
    {OPTION_SEEDS, "--seeds", NULL, "N", "measure the estimators' accuracy over N seeds",
     take_seeds},
    {OPTION_VARY, "--vary", NULL, "KEY=a,b,c",
     "values, or ranges such as 64k..4m or 1..9:2; repeatable", take_axis},
    {OPTION_SHARD, "--shard", NULL, "I/N", "run only the Ith of N shares of the grid, from 1",
     take_shard},
    {OPTION_BASELINE, "--baseline", NULL, "FILE.json",
     "exit 1 if a counted figure is worse than it was there", take_baseline},
    {OPTION_TOLERANCE, "--tolerance", NULL, "P%", "how much worse it may be (default 0%)",
     take_tolerance},
    {OPTION_GC, "--gc", NULL, "N", "which collection to explain (default 1)", take_collection},
    {OPTION_CHECK, "--effort", NULL, "N", "check with N times as many programs (default 1)",
     take_effort},
    {OPTION_CHECK, "--time-limit", NULL, "TIME",
     "a run has hung after this (default 3s; 60s with a SOURCE)", take_time_limit},
    {OPTION_CHECK, "--save", NULL, "FOLDER", "where a failing case goes (default: here)",
     take_save_folder},
    {OPTION_JOBS, "--jobs", "-j", "N", "how many runs go at once (default: the cores, up to 4)",
     take_jobs},
    {OPTION_HELP, "--help", "-h", NULL, "show this help", NULL},
};

static const struct option *find_option(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(name, options[i].name) == 0 ||
            (options[i].alias && strcmp(name, options[i].alias) == 0))
            return &options[i];
    return NULL;
}

hl_status take_option(struct command *command, char *word, char ***next, struct hl_error *error)
{
    const char *verb = command->verb->name;
    /* A short option's value may follow at once, as in -j4. */
    char letter[] = {'-', word[1], '\0'};
    bool joined = word[1] && word[1] != '-' && word[2] && word[2] != '=' && find_option(letter);
    const char *name = joined ? letter : strsep(&word, "=");
    if (joined)
        word += 2;
    const struct option *option = find_option(name);
    if (!option || !(option->bit & (command->verb->options | OPTION_HELP)))
        return FAIL(error, HL_INVALID, "%s has no option '%.100s'; see `heaplab %s --help`", verb,
                    name, verb);
    command->given |= option->bit;
    if (!option->value && word)
        return FAIL(error, HL_INVALID, "%s takes no value", name);
    if (!option->value)
        return option->take ? option->take(command, NULL, error) : HL_OK;
    if (!word && !**next)
        return FAIL(error, HL_INVALID, "%s needs a value: %s %s", name, name, option->value);
    char *value = word ? word : *(*next)++;
    return option->take ? option->take(command, value, error) : HL_OK;
}

void print_options(unsigned wanted, FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const struct option *option = &options[i];
        if (option->bit & wanted)
            fprintf(out, "  %s %-*s %s\n", option->name, (int)(22 - strlen(option->name)),
                    option->value ? option->value : "", option->help);
    }
}
