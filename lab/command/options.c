#include "adapters/common/options.h"
#include "lab/command/command.h"
#include "lab/output/html.h"
#include "lab/run/jobs.h"
#include "workloads/text_file.h"

bool is_utf8(const char *text)
{
    json_t *as_utf8 = json_string(text);
    json_decref(as_utf8);
    return as_utf8 != NULL;
}

hl_status parse_count(const char *name, const char *text, uint64_t most, uint64_t *count,
                      struct hl_error *error)
{
    struct hl_setting bounds = HL_SETTING(COUNT, name, "", .min = 1, .max = most);
    return setting_parse(&bounds, text, count, error);
}

hl_status read_count(struct command *command, struct given_option *given, struct hl_error *error)
{
    (void)command;
    const struct verb_option *option = given->option;
    return parse_count(option->name, given->text, option->most, &given->number, error);
}

hl_status read_choice(struct command *command, struct given_option *given, struct hl_error *error)
{
    (void)command;
    const struct verb_option *option = given->option;
    size_t count = option->choice_count;
    for (given->number = 0; given->number < count; given->number++)
        if (strcmp(given->text, option->choices[given->number]) == 0)
            return HL_OK;
    error_set(error, "%s takes ", option->name);
    for (size_t i = 0; i < count; i++)
        error_append(error, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", option->choices[i]);
    error_append(error, ", not '%.40s'", given->text);
    return HL_INVALID;
}

hl_status read_time(struct command *command, struct given_option *given, struct hl_error *error)
{
    (void)command;
    static const struct {
        const char *suffix;
        double milliseconds;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}};
    char *suffix;
    double count = strtod(given->text, &suffix);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double period = count * units[i].milliseconds;
        if (strcmp(suffix, units[i].suffix) == 0 && period >= 1 &&
            period <= (double)census_period_setting.max) {
            given->number = (uint64_t)(period + 0.5);
            return HL_OK;
        }
    }
    return FAIL(error, HL_INVALID,
                "%s takes a time from 1ms to a year, such as 500ms, 30s, 5m or 1h, not '%.40s'",
                given->option->name, given->text);
}

hl_status read_namespaces(struct command *command, struct given_option *given,
                          struct hl_error *error)
{
    if (command->experiment.calls)
        return FAIL(error, HL_INVALID, "give the namespaces once, separated by commas");
    command->experiment.calls = given->text;
    if (!is_utf8(given->text))
        return FAIL(error, HL_INVALID, "the namespaces are not UTF-8");
    return namespaces_check(given->text, error);
}

static hl_status read_seed(struct command *command, struct given_option *given,
                           struct hl_error *error)
{
    const char *rest = parse_digits(given->text, &command->experiment.seed);
    if (!rest || *rest)
        return FAIL(error, HL_INVALID, "--seed takes a whole number below 2^63, not '%.40s'",
                    given->text);
    return HL_OK;
}

static hl_status read_setting(struct command *command, struct given_option *given,
                              struct hl_error *error)
{
    return settings_assign(&command->experiment.settings, given->text, error);
}

size_t verb_formats(const struct verb *verb, const char *names[MOST_FORMATS])
{
    static const char *const every_name[] = {
        [FORMAT_TEXT] = "text",   [FORMAT_JSON] = "json",     [FORMAT_CSV] = "csv",
        [FORMAT_PPROF] = "pprof", [FORMAT_FOLDED] = "folded", [FORMAT_JUNIT] = "junit",
        [FORMAT_HTML] = "html",   [FORMAT_SVG] = "svg"};
    size_t count = 0;
    for (; count == 0 || (count < MOST_FORMATS && verb->formats[count] != FORMAT_TEXT); count++)
        names[count] = every_name[verb->formats[count]];
    return count;
}

static hl_status read_format(struct command *command, struct given_option *given,
                             struct hl_error *error)
{
    const struct verb *verb = command->verb;
    const char *names[MOST_FORMATS];
    size_t count = verb_formats(verb, names);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(given->text, names[i]) == 0) {
            command->format = verb->formats[i];
            return command->format == FORMAT_HTML ? pages_check(error) : HL_OK;
        }
    }
    if (verb->why_no_csv && strcmp(given->text, "csv") == 0)
        return FAIL(error, HL_INVALID, "%s", verb->why_no_csv);
    error_set(error, "unknown format '%.40s'; the formats are", given->text);
    for (size_t i = 0; i < count; i++)
        error_append(error, "%s %s", i ? "," : "", names[i]);
    return HL_INVALID;
}

const struct verb_option seed_option = {"--seed", "N",
                                        "the seed for every random choice (default 1)", read_seed};
const struct verb_option set_option = {
    "--set", "KEY=VALUE", "change a setting from `heaplab list`, as in gc.gen0=64k; repeatable",
    read_setting};
const struct verb_option format_option = {"--format", "FORMAT", "the output format (default text)",
                                          read_format};
const struct verb_option output_option = {"--output", "FILE", "write the result to this file",
                                          .letter = 'o'};
const struct verb_option time_option = {
    "--time", NULL, "also measure CPU time (for gcstats, pause times), with the referee off"};
const struct verb_option jobs_option = {
    "--jobs",   "N",           "do up to N runs at once (default: the number of cores, up to 4)",
    read_count, .letter = 'j', .most = MAX_JOBS};
const struct verb_option help_option = {"--help", NULL, "show this help", .letter = 'h'};
