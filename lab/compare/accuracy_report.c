#include "lab/compare/accuracy_report.h"

#include "lab/output/table.h"

#include <math.h>

static double per_seed(double sum, uint64_t seeds)
{
    return seeds ? sum / (double)seeds : 0;
}

static double bias_of(const struct score *score)
{
    return per_seed(score->error_sum, score->seeds);
}

static double error_of(const struct score *score)
{
    return sqrt(per_seed(score->squared_error_sum, score->seeds));
}

static double coverage_of(const struct score *score)
{
    return per_seed((double)score->intervals_that_held, score->seeds);
}

static void add_row(struct table *table, const char *kind, const struct score *score)
{
    table_cell(table, "  %s%s", kind, shortened(score->name ? score->name : "", 50).text);
    table_cell(table, "%s", human_bytes((double)score->true_bytes).text);
    table_cell(table, "%+.2f%%", 100 * bias_of(score));
    table_cell(table, "%.1f%%", 100 * error_of(score));
    table_cell(table, "%.1f%%", 100 * coverage_of(score));
}

static hl_status print_scores(const struct accuracy *accuracy, FILE *out)
{
    enum { GROUPS_SHOWN = 5 };
    struct table table = {0};
    table_cells(&table, "  live bytes of|truth|bias|RMS error|interval held");
    table_end_row(&table);
    add_row(&table, "all objects", &accuracy->total);
    for (size_t by = 0; by < GROUPINGS; by++)
        for (size_t i = 0; i < min_u64(accuracy->group_count[by], GROUPS_SHOWN); i++)
            add_row(&table, by == BY_TYPE ? "type " : "site ", &accuracy->groups[by][i]);
    return table_print_text(&table, "lr", out);
}

hl_status print_accuracy(const struct outcome *outcome, FILE *out)
{
    const struct accuracy *accuracy = outcome->accuracy;
    fprintf(out, "\n%s, over %s seeds:\n", outcome->strategy->name,
            with_commas(accuracy->seeds).text);
    if (accuracy->stopped)
        fprintf(out, "  with %s more it stopped, and those are left out\n",
                with_commas(accuracy->stopped).text);
    if (accuracy->total.seeds)
        TRY(print_scores(accuracy, out));
    if (accuracy->has_spread) {
        fputs("  mean samples from each tenth of the run:", out);
        for (size_t tenth = 0; tenth < TENTHS; tenth++)
            fprintf(out, " %.0f",
                    per_seed((double)accuracy->samples_born_in[tenth], accuracy->seeds));
        fputc('\n', out);
    }
    if (accuracy->has_leak)
        fprintf(out, "  the planted leak was ranked first in %.1f%% of them\n",
                100 * per_seed((double)accuracy->leak_ranked_first, accuracy->seeds));
    return HL_OK;
}

static json_t *real_if(bool known, double value)
{
    return known ? json_real(value) : json_null();
}

static json_t *score_json(const struct score *score)
{
    return json_pack("{s:o, s:o, s:o}", "bias", real_if(score->seeds, bias_of(score)), "rms_error",
                     real_if(score->seeds, error_of(score)), "coverage",
                     real_if(score->seeds, coverage_of(score)));
}

json_t *accuracy_columns(const struct accuracy *accuracy)
{
    static const struct accuracy unmeasured;
    const struct accuracy *known = accuracy ? accuracy : &unmeasured;
    json_t *columns =
        json_merged(json_pack("{s:o}", "seeds", accuracy ? json_count(known->seeds) : json_null()),
                    score_json(&known->total));
    json_object_set_new(
        columns, "leak_ranked_first",
        real_if(known->has_leak, per_seed((double)known->leak_ranked_first, known->seeds)));
    return columns;
}

json_t *accuracy_json(const struct accuracy *accuracy)
{
    json_t *object = accuracy_columns(accuracy),
           *tenths = accuracy->has_spread ? json_array() : json_null();
    for (size_t tenth = 0; accuracy->has_spread && tenth < TENTHS; tenth++)
        json_array_append_new(
            tenths, json_real(per_seed((double)accuracy->samples_born_in[tenth], accuracy->seeds)));
    json_object_set_new(object, "seeds_stopped", json_count(accuracy->stopped));
    json_object_set_new(object, "samples_per_tenth", tenths);
    for (size_t by = 0; by < GROUPINGS; by++) {
        json_t *groups = json_array();
        for (size_t i = 0; i < accuracy->group_count[by]; i++) {
            const struct score *score = &accuracy->groups[by][i];
            json_array_append_new(
                groups, json_merged(json_pack("{s:s, s:o}", "name", score->name, "true_bytes",
                                              json_count(score->true_bytes)),
                                    score_json(score)));
        }
        json_object_set_new(object, by == BY_TYPE ? "types" : "sites", groups);
    }
    return object;
}
