/* The members that every JSON result has, and what reports say of a strategy itself. */
#include "lab/run/report_parts.h"

#include "lab/run/trial.h"
#include "toyvm/host.h"

enum { SCHEMA = 1 };

/* Nothing plays a recording on the toy, so the settings of the toy, of its programs and of its
 * referee say nothing about one. */
static struct settings settings_without_effect(const char *source)
{
    struct settings idle = {0};
    if (!ends_with(source, recording_file.name))
        return idle;
    vm_declare_settings(&idle);
    settings_declare(&idle, referee_settings);
    for (size_t i = 0; workloads[i]; i++)
        settings_declare(&idle, workloads[i]->settings);
    for (size_t i = 0; file_kinds[i]; i++)
        if (file_kinds[i] != &recording_file)
            settings_declare(&idle, file_kinds[i]->settings);
    return idle;
}

json_t *json_toy_result(const char *source, uint64_t seed, const struct settings *settings)
{
    json_t *values = json_object();
    const struct settings in_force = vm_settings_in_force(settings);
    for (size_t i = 0; i < in_force.count; i++) {
        const struct setting_value *each = &in_force.values[i];
        json_object_set_new(values, each->setting->key, json_setting(each->setting, each->value));
    }
    return json_pack("{s:i, s:s, s:s, s:o, s:o}", "schema", SCHEMA, "version", hl_version(),
                     "source", source, "seed", json_count(seed), "settings", values);
}

json_t *json_result(const char *source, uint64_t seed, const struct settings *settings)
{
    json_t *result = json_toy_result(source, seed, settings);
    const struct settings idle = settings_without_effect(source);
    for (size_t i = 0; i < idle.count; i++)
        json_object_del(json_object_get(result, "settings"), idle.values[i].setting->key);
    return result;
}

struct row begin_result(struct writer *writer, const struct experiment *experiment, FILE *out)
{
    struct row result = begin_json(writer, out);
    add_members(result,
                json_result(experiment->source.name, experiment->seed, &experiment->settings));
    return result;
}

void describe_warning(struct row result, const char *warning)
{
    COLUMN(result, "warnings", AS_JSON(json_pack("[s*]", warning)));
}

void print_warning(const struct experiment *experiment, const char *warning, FILE *out)
{
    if (warning && !experiment->traits.is_fixed)
        print_wrapped(out, 0, "Warning: %s.", warning);
}

const struct view answers_view = {
    "name|counts|identity|deaths|ages|sites|bounded|on_java|on_dotnet",
    "\nWhat each strategy knows, and where `heaplab record` can run it. Counts are totals of live\n"
    "objects. Identity is an id that stays with an object. Ages and sites say when and where an\n"
    "object was allocated; `live` and `diff` add those for most other strategies too. A bounded\n"
    "strategy keeps a limited number of samples. \"Unofficially\" means that it relies on header\n"
    "bytes that .NET happens not to use.\n"};

void describe_answers(struct row row, const struct hl_strategy *strategy)
{
    uint32_t answers = strategy->answers;
    const char *counts = answers & HL_ANSWERS_EXACT      ? "exact"
                         : answers & HL_ANSWERS_ESTIMATE ? "estimated"
                                                         : "none";
    bool runs_on_dotnet = strategy->clr && !(strategy->flags & HL_NEEDS_TAG_FREE);
    bool is_unofficial = runs_on_dotnet && (strategy->flags & HL_NEEDS_HEADER_TAG);
    const char *on_dotnet = is_unofficial ? "unsupported" : runs_on_dotnet ? "yes" : "no";
    COLUMN(row, "name", .heading = "strategy", .shown = strategy->name, .align = 'l');
    COLUMN(row, "counts", AS_TEXT(counts));
    COLUMN(row, "on_dotnet", AS_TEXT(on_dotnet), "on .NET",
           .shown = is_unofficial ? "unofficially" : NULL);
    COLUMN(row, "on_java", AS_TEXT(strategy->jvmti ? "yes" : "no"), "on Java");
    COLUMN(row, "identity", AS_FLAG(answers & HL_ANSWERS_IDENTITY));
    COLUMN(row, "deaths", AS_FLAG(answers & HL_ANSWERS_DEATHS));
    COLUMN(row, "ages", AS_FLAG(answers & HL_ANSWERS_AGES));
    COLUMN(row, "sites", AS_FLAG(answers & HL_ANSWERS_SITES));
    COLUMN(row, "bounded", AS_FLAG(answers & HL_ANSWERS_BOUNDED));
}
