#include "lab/run/abilities.h"

#include "lab/output/table.h"

static const struct {
    const char *name;
    uint32_t flag;
} abilities[] = {{"identity", HL_ANSWERS_IDENTITY},
                 {"deaths", HL_ANSWERS_DEATHS},
                 {"ages", HL_ANSWERS_AGES},
                 {"sites", HL_ANSWERS_SITES},
                 {"bounded", HL_ANSWERS_BOUNDED}};

static const char *counts(const struct hl_strategy *strategy)
{
    return strategy->answers & HL_ANSWERS_EXACT      ? "exact"
           : strategy->answers & HL_ANSWERS_ESTIMATE ? "estimated"
                                                     : "none";
}

static const char *on_dotnet(const struct hl_strategy *strategy)
{
    return !strategy->clr ? "no" : strategy->flags & HL_NEEDS_HEADER_TAG ? "unsupported" : "yes";
}

hl_status print_abilities(const struct hl_strategy *const strategies[], size_t count, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "can answer|counts");
    for (size_t i = 0; i < COUNT_OF(abilities); i++)
        table_cells(&table, abilities[i].name);
    table_cells(&table, "on Java|on .NET");
    table_end_row(&table);
    for (; count > 0; count--, strategies++) {
        const struct hl_strategy *strategy = *strategies;
        if (!strategy->answers)
            continue;
        table_cell(&table, "%s", strategy->name);
        table_cells(&table, counts(strategy));
        for (size_t i = 0; i < COUNT_OF(abilities); i++)
            table_cells(&table, strategy->answers & abilities[i].flag ? "yes" : "no");
        table_cells(&table, strategy->jvmti ? "yes" : "no");
        table_cells(&table, on_dotnet(strategy));
    }
    return table_print_text(&table, "l", out);
}

json_t *abilities_json(const struct hl_strategy *strategy)
{
    json_t *object = json_pack("{s:s, s:s, s:s}", "counts", counts(strategy), "on_dotnet",
                               on_dotnet(strategy), "on_java", strategy->jvmti ? "yes" : "no");
    for (size_t i = 0; i < COUNT_OF(abilities); i++)
        json_object_set_new(object, abilities[i].name,
                            json_boolean(strategy->answers & abilities[i].flag));
    return object;
}
