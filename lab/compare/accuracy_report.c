/* What --seeds adds to a comparison. */
#include "lab/compare/compare.h"
#include "lab/compare/report.h"

#include <math.h>

static double per_seed(double sum, uint64_t seeds)
{
    return seeds ? sum / (double)seeds : 0;
}

/* `kind` goes before the score's name in text. */
static void describe_score(struct row row, const struct score *score, const char *kind)
{
    bool none = !score->seeds;
    double bias = per_seed(score->error_sum, score->seeds);
    double error = sqrt(per_seed(score->squared_error_sum, score->seeds));
    double coverage = per_seed((double)score->intervals_that_held, score->seeds);
    COLUMN(row, "of", .heading = "  live bytes of", .align = 'l',
           .shown =
               formatted("  %s%s", kind, shortened(score->name ? score->name : "", 50).text).text);
    COLUMN(row, "truth", .shown = human_bytes((double)score->true_bytes).text);
    COLUMN(row, "bias", AS_SHARE(bias), .unknown = none,
           .shown = formatted("%+.2f%%", 100 * bias).text);
    COLUMN(row, "rms_error", AS_SHARE(error), "RMS error", .unknown = none);
    COLUMN(row, "coverage", AS_SHARE(coverage), "interval held", .unknown = none);
}

static hl_status print_scores(const struct accuracy *accuracy, FILE *out)
{
    enum { GROUPS_SHOWN = 5 };
    struct writer writer;
    struct rows rows = begin_text(&writer, (struct view){"of|truth|bias|rms_error|coverage"}, out);
    describe_score(next_row(rows), &accuracy->total, "all objects");
    for (size_t by = 0; by < GROUPINGS; by++)
        for (size_t i = 0; i < min_u64(accuracy->group_count[by], GROUPS_SHOWN); i++)
            describe_score(next_row(rows), &accuracy->groups[by][i],
                           by == BY_TYPE ? "type " : "site ");
    return finish_writing(&writer);
}

hl_status print_accuracy(const struct outcome *outcome, FILE *out)
{
    const struct accuracy *accuracy = outcome->accuracy;
    fprintf(out, "\n%s, over %s seed%s:\n", outcome->strategy->name,
            with_commas(accuracy->seeds).text, accuracy->seeds == 1 ? "" : "s");
    if (accuracy->stopped)
        fprintf(out, "  it stopped early with %s more seeds, which are left out\n",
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
        fprintf(out, "  the planted leak was ranked first in %.1f%% of the runs\n",
                100 * per_seed((double)accuracy->leak_ranked_first, accuracy->seeds));
    return HL_OK;
}

void describe_total_accuracy(struct row row, const struct accuracy *accuracy)
{
    static const struct accuracy unmeasured;
    const struct accuracy *known = accuracy ? accuracy : &unmeasured;
    double found = per_seed((double)known->leak_ranked_first, known->seeds);
    COLUMN(row, "seeds", AS_COUNT(known->seeds), .unknown = !accuracy);
    describe_score(row, &known->total, "");
    COLUMN(row, "leak_ranked_first", AS_SHARE(found), .unknown = !known->has_leak);
}

void describe_accuracy(struct row row, const struct accuracy *accuracy)
{
    json_t *tenths = json_array();
    for (size_t tenth = 0; tenth < TENTHS; tenth++)
        tenths = json_appended(
            tenths, json_real(per_seed((double)accuracy->samples_born_in[tenth], accuracy->seeds)));
    describe_total_accuracy(row, accuracy);
    COLUMN(row, "seeds_stopped", AS_COUNT(accuracy->stopped));
    COLUMN(row, "samples_per_tenth", AS_JSON(tenths), .unknown = !accuracy->has_spread);
    for (size_t by = 0; by < GROUPINGS; by++) {
        struct rows groups = nested_rows(row, by == BY_TYPE ? "types" : "sites");
        for (size_t i = 0; i < accuracy->group_count[by]; i++) {
            const struct score *score = &accuracy->groups[by][i];
            struct row group = next_row(groups);
            COLUMN(group, "name", AS_TEXT(score->name));
            COLUMN(group, "true_bytes", AS_BYTES(score->true_bytes));
            describe_score(group, score, "");
        }
    }
}

void describe_accuracy_table(struct row result)
{
    const char *keys = "seeds|bias|rms_error|coverage=intervals that held the truth";
    describe_total_accuracy(page_table(result, "accuracy", keys), NULL);
}
