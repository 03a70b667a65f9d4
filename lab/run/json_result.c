#include "lab/run/report_parts.h"

#include "lab/run/trial.h"
#include "toyvm/host.h"

enum { SCHEMA = 1 };

json_t *json_result(const char *source, uint64_t seed, const struct settings *settings)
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
