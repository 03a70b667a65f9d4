/* A comparison for people: the answers, the costs part by part, and who won. */
#include "lab/compare/accuracy_report.h"
#include "lab/compare/comparison.h"
#include "lab/compare/foreign_report.h"
#include "lab/compare/winners.h"
#include "lab/output/table.h"
#include "lab/run/abilities.h"
#include "lab/run/recording_report.h"

#include <inttypes.h>

struct hl_error describe_assigned(const struct settings *settings, const char *separator)
{
    struct hl_error text = {""};
    for (const struct setting_value *each = settings->values;
         each < settings->values + settings->count; each++)
        if (each->assigned)
            error_append(&text, "%s%s=%s", separator, each->setting->key,
                         setting_format(each->setting, each->value).text);
    return text;
}

struct hl_error describe_trouble(const struct outcome *outcome)
{
    struct hl_error text = {""};
    if (!outcome->note.message[0])
        return text;
    error_set(&text, "%s ", outcome->strategy->name);
    if (outcome->verdict == VERDICT_WRONG)
        error_append(&text, "is wrong");
    else if (outcome->foreign && outcome->foreign->crashed)
        error_append(&text, "did not finish");
    else if (outcome->stopped)
        error_append(&text, "stopped after %s allocations, while tracking %s objects",
                     with_commas(outcome->stopped_at).text,
                     with_commas(outcome->stopped_tracking).text);
    else
        error_append(&text, "cannot run here");
    error_append(&text, ": %s.", outcome->note.message);
    return text;
}

static void print_heading(const struct comparison *comparison, FILE *out)
{
    const struct truth *truth = &comparison->truth;
    print_wrapped(out, 0, "%s, seed %" PRIu64 "%s", comparison->source, comparison->seed,
                  describe_assigned(comparison->settings, ", ").message);
    if (comparison->recording) {
        print_derived_truth(comparison->recording, truth, out);
        return;
    }
    print_wrapped(out, 0, "%s objects (%s) allocated; %s (%s) live at the end",
                  with_commas(truth->objects_allocated).text,
                  human_bytes((double)truth->bytes_allocated).text,
                  with_commas(truth->live_objects).text,
                  human_bytes((double)truth->live_bytes).text);
    if (comparison->warning)
        print_wrapped(out, 0, "Warning: %s.", comparison->warning);
}

static void add_answer(struct table *table, const struct outcome *outcome)
{
    const struct hl_live *live = &outcome->live;
    if (!outcome->totals) {
        table_cells(table, "-|-|");
        return;
    }
    table_cell(table, "%s", with_commas((uint64_t)(live->objects + 0.5)).text);
    table_cell(table, "%s", human_bytes(live->bytes).text);
    if (outcome->estimates)
        table_cell(table, "%s - %s", human_bytes(live->low).text, human_bytes(live->high).text);
    else
        table_cells(table, "");
}

static bool has_figures(const struct outcome *outcome)
{
    return outcome->verdict != VERDICT_NOT_APPLICABLE &&
           !(outcome->foreign && outcome->foreign->crashed);
}

static bool has_price(const struct outcome *outcome)
{
    return has_figures(outcome) && (outcome->strategy->answers || outcome->foreign);
}

static hl_status print_answers(const struct comparison *comparison, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "strategy|verdict|live objects|live bytes|95% interval|GCs|memory|work");
    table_end_row(&table);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        table_cell(&table, "%s", outcome->strategy->name);
        table_cell(&table, "%s", verdict_name(outcome->verdict));
        if (has_figures(outcome)) {
            add_answer(&table, outcome);
            table_cell(&table, "%s", with_commas(outcome->collections).text);
            table_cell(&table, "%s%s", human_bytes((double)outcome->costs.peak_bytes).text,
                       memory_suffix(outcome));
            table_cell(&table, "%s%s", human_count((double)work_of(&outcome->costs)).text,
                       work_suffix(outcome));
        }
        table_end_row(&table);
    }
    return table_print_text(&table, "llr", out);
}

static hl_status print_parts(const struct comparison *comparison, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "|peak memory:|||work:|||");
    table_end_row(&table);
    table_cells(
        &table,
        "strategy|object tags|runtime tables|own tables|callbacks|queries|runtime visits|entries");
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        const struct hl_costs *costs = &outcome->costs;
        const uint64_t bytes[] = {costs->tag_peak_bytes, costs->runtime_peak_bytes,
                                  costs->profiler_peak_bytes};
        const uint64_t work[] = {costs->callbacks, costs->queries, costs->visits, costs->touched};
        if (!has_price(outcome))
            continue;
        table_cell(&table, "%s", outcome->strategy->name);
        for (size_t part = 0; part < COUNT_OF(bytes); part++)
            table_cell(&table, "%s%s", bytes[part] ? human_bytes((double)bytes[part]).text : "-",
                       part + 1 == COUNT_OF(bytes) ? memory_suffix(outcome) : "");
        for (size_t part = 0; part < COUNT_OF(work); part++)
            table_cell(&table, "%s",
                       work[part] ? human_count((double)work[part]).text
                       : outcome->foreign && part + 1 == COUNT_OF(work) ? "unknown"
                                                                        : "-");
    }
    fputc('\n', out);
    return table_print_text(&table, "lr", out);
}

static hl_status print_times(const struct comparison *comparison, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "strategy|median CPU|fastest|slowest|runs|ratio to none");
    table_end_row(&table);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct timing *timing = &comparison->outcomes[i].timing;
        if (!timing->runs)
            continue;
        table_cell(&table, "%s", comparison->outcomes[i].strategy->name);
        table_cell(&table, "%s", human_time(timing->median_ns).text);
        table_cell(&table, "%s", human_time(timing->min_ns).text);
        table_cell(&table, "%s", human_time(timing->max_ns).text);
        table_cell(&table, "%u", timing->runs);
        table_cell(&table, "%.2fx", timing->ratio);
    }
    fputc('\n', out);
    return table_print_text(&table, "lr", out);
}

static void print_winners(const struct comparison *comparison, enum verdict verdict,
                          const char *one, const char *many, FILE *out)
{
    outcome_set among = contenders(comparison, UINT32_MAX);
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->outcomes[i].verdict != verdict)
            among &= ~(1U << i);
    if (!among)
        return;
    outcome_set memory = winners(comparison, among, MEASURE_MEMORY),
                work = winners(comparison, among, MEASURE_WORK);
    struct figure bytes =
        human_bytes((double)cost_in(&comparison->outcomes[__builtin_ctz(memory)], MEASURE_MEMORY));
    struct figure steps =
        human_count((double)cost_in(&comparison->outcomes[__builtin_ctz(work)], MEASURE_WORK));
    struct hl_error in_memory = {""}, in_work = {""};
    append_names(&in_memory, comparison, memory);
    append_names(&in_work, comparison, work);
    const char *was = memory & (memory - 1) ? "were" : "was";
    if (!(among & (among - 1)))
        print_wrapped(out, 0, "The only %s, %s, took %s of memory and %s of work.", one,
                      in_memory.message, bytes.text, steps.text);
    else if (memory == work)
        print_wrapped(out, 0, "Of the %s, %s %s cheapest both in memory (%s) and in work (%s).",
                      many, in_memory.message, was, bytes.text, steps.text);
    else
        print_wrapped(out, 0, "Of the %s, %s %s cheapest in memory (%s) and %s in work (%s).", many,
                      in_memory.message, was, bytes.text, in_work.message, steps.text);
}

static void print_remarks(const struct comparison *comparison, FILE *out)
{
    bool has_foreign = false;
    outcome_set diverged = 0, can_win = contenders(comparison, UINT32_MAX);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        if (outcome->note.message[0])
            print_wrapped(out, 0, "%s", describe_trouble(outcome).message);
        else if (outcome->answered && !outcome->totals)
            print_wrapped(out, 0, "%s holds %s samples, which have no weights and give no totals.",
                          outcome->strategy->name, with_commas(outcome->live.tracked).text);
        else if (outcome->totals && !outcome->foreign && !(can_win >> i & 1))
            print_wrapped(out, 0, "%s %s, so it is left out of the ranking.",
                          outcome->strategy->name,
                          outcome->strategy->answers & HL_ANSWERS_IDENTITY
                              ? "gave no answer that could be checked"
                              : "cannot tell which object is which");
        print_foreign_remarks(outcome, out);
        has_foreign |= outcome->foreign && has_figures(outcome);
        if (outcome->verdict == VERDICT_EXACT &&
            outcome->truth.live_objects != comparison->truth.live_objects)
            diverged |= 1U << i;
    }
    if (has_foreign)
        print_unknown_price(out);
    struct hl_error names = {""};
    append_names(&names, comparison, diverged);
    if (diverged)
        print_wrapped(out, 0,
                      "Under %s, collections fell at other moments, which this program can see "
                      "through weak handles or finalizers, so other objects were alive at the end.",
                      names.message);
}

hl_status print_comparison_text(const struct comparison *comparison, FILE *out)
{
    const struct hl_strategy *strategies[MAX_COMPARED];
    bool has_costs = false, has_answers = false;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        strategies[i] = outcome->strategy;
        has_costs |= has_price(outcome);
        has_answers |= has_price(outcome) && outcome->strategy->answers;
    }
    print_heading(comparison, out);
    fputc('\n', out);
    TRY(print_answers(comparison, out));
    if (has_costs)
        TRY(print_parts(comparison, out));
    if (has_answers) {
        fputc('\n', out);
        TRY(print_abilities(strategies, comparison->count, out));
    }
    if (comparison->timed)
        TRY(print_times(comparison, out));
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->outcomes[i].accuracy)
            TRY(print_accuracy(&comparison->outcomes[i], out));
    fputc('\n', out);
    print_remarks(comparison, out);
    print_winners(comparison, VERDICT_EXACT, "exact strategy", "exact strategies", out);
    print_winners(comparison, VERDICT_ESTIMATE, "estimator", "estimators", out);
    return HL_OK;
}
