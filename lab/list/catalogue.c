#include "lab/list/catalogue.h"

#include "lab/output/table.h"
#include "lab/run/abilities.h"
#include "lab/run/result.h"
#include "lab/run/source.h"

#include <heaplab/strategies.h>

static hl_status print_sources(const char *heading, const struct source_kind *const *kinds,
                               FILE *out)
{
    struct table table = {0};
    table_cells(&table, heading);
    table_end_row(&table);
    for (; *kinds; kinds++) {
        table_cell(&table, "  %s", (*kinds)->name);
        table_cell(&table, "%s", (*kinds)->summary);
    }
    TRY(table_print_text(&table, "lw", out));
    fputc('\n', out);
    return HL_OK;
}

static hl_status print_strategies(FILE *out)
{
    struct table table = {0};
    table_cells(&table, "Strategies|");
    table_end_row(&table);
    const struct hl_strategy *all[MAX_COMPARED];
    size_t count = 0;
    for (; (all[count] = hl_strategy_at(count)); count++) {
        table_cell(&table, "  %s", all[count]->name);
        table_cell(&table, "%s", all[count]->summary);
    }
    TRY(table_print_text(&table, "lw", out));
    fputc('\n', out);
    TRY(print_abilities(all, count, out));
    fputc('\n', out);
    return HL_OK;
}

static hl_status print_settings(const struct settings *settings, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "Settings|default|");
    table_end_row(&table);
    for (size_t i = 0; i < settings->count; i++) {
        const struct hl_setting *setting = settings->values[i].setting;
        struct hl_error help;
        error_set(&help, "%s", setting->help);
        for (size_t choice = 0; setting->choices && setting->choices[choice]; choice++)
            error_append(&help, "%s%s%s", choice ? ", " : " (", setting->choices[choice],
                         setting->choices[choice + 1] ? "" : ")");
        table_cell(&table, "  %s", setting->key);
        table_cell(&table, "%s", setting_format(setting, setting->initial).text);
        table_cell(&table, "%s", help.message);
    }
    return table_print_text(&table, "llw", out);
}

static json_t *sources_json(const struct source_kind *const *kinds)
{
    json_t *list = json_array();
    for (; *kinds; kinds++)
        json_array_append_new(
            list, json_pack("{s:s, s:s}", "name", (*kinds)->name, "summary", (*kinds)->summary));
    return list;
}

static json_t *catalogue_json(const struct settings *settings)
{
    json_t *strategies = json_array(), *keys = json_array();
    const struct hl_strategy *strategy;
    for (size_t i = 0; (strategy = hl_strategy_at(i)); i++)
        json_array_append_new(strategies,
                              json_pack("{s:s, s:s, s:o}", "name", strategy->name, "summary",
                                        strategy->summary, "answers", abilities_json(strategy)));
    for (size_t i = 0; i < settings->count; i++) {
        const struct hl_setting *setting = settings->values[i].setting;
        json_array_append_new(keys, json_pack("{s:s, s:s, s:o}", "name", setting->key, "summary",
                                              setting->help, "default",
                                              json_setting(setting, setting->initial)));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "workloads", sources_json(workloads), "files",
                     sources_json(file_kinds), "strategies", strategies, "settings", keys);
}

static json_t *catalogue_rows(json_t *catalogue)
{
    json_t *rows = json_array(), *list;
    const char *kind;
    json_object_foreach (catalogue, kind, list) {
        for (size_t i = 0; i < json_array_size(list); i++) {
            json_t *row =
                json_pack("{s:s, s:n, s:n, s:n}", "kind", kind, "name", "default", "summary");
            json_array_append_new(rows, json_merged(row, json_incref(json_array_get(list, i))));
        }
    }
    json_decref(catalogue);
    return rows;
}

hl_status print_catalogue(const struct settings *settings, enum format format, FILE *out)
{
    if (format == FORMAT_JSON)
        return print_json(catalogue_json(settings), out);
    if (format == FORMAT_CSV)
        return print_json_as_csv(catalogue_rows(catalogue_json(settings)), out);
    TRY(print_sources("Workloads|", workloads, out));
    TRY(print_sources("Files|", file_kinds, out));
    TRY(print_strategies(out));
    return print_settings(settings, out);
}
