#include "lab/compare/foreign_report.h"

#include "base/text.h"
#include "lab/compare/comparison.h"

const char *memory_suffix(const struct outcome *outcome)
{
    return outcome->foreign && outcome->foreign->notes.memory_unknown ? "+" : "";
}

const char *work_suffix(const struct outcome *outcome)
{
    return outcome->foreign ? "+" : "";
}

void print_unknown_price(FILE *out)
{
    print_wrapped(out, 0,
                  "A + marks a figure of which part is unknown. What a foreign binary does inside "
                  "itself cannot be counted, so it is left out of the ranking.");
}

void print_foreign_remarks(const struct outcome *outcome, FILE *out)
{
    const struct foreign_report *report = outcome->foreign;
    if (report && report->notes.unimplemented.message[0])
        print_wrapped(out, 0, "%s asked for what is not implemented here: %s.",
                      outcome->strategy->name, report->notes.unimplemented.message);
    if (report && report->misuse.message[0])
        print_wrapped(out, 0, "%s misused the runtime: %s.", outcome->strategy->name,
                      report->misuse.message);
}

void print_foreign_run(const struct outcome *outcome, FILE *out)
{
    const struct hl_costs *costs = &outcome->costs;
    if (!outcome->foreign)
        return;
    print_wrapped(out, 0,
                  "%s had %s callbacks and made %s calls; its own memory peaked at %s%s, and the "
                  "runtime's tables for it at %s",
                  outcome->strategy->name, with_commas(costs->callbacks).text,
                  with_commas(costs->queries).text,
                  human_bytes((double)costs->profiler_peak_bytes).text, memory_suffix(outcome),
                  human_bytes((double)costs->runtime_peak_bytes).text);
    if (outcome->note.message[0])
        print_wrapped(out, 0, "%s", describe_trouble(outcome).message);
    print_foreign_remarks(outcome, out);
}

void add_foreign_run(json_t *figures, const struct outcome *outcome)
{
    static const char *const keys[] = {
        "callbacks",           "queries",       "runtime_visits", "runtime_peak_bytes",
        "profiler_peak_bytes", "unimplemented", "misuse",         "note"};
    if (!outcome->foreign)
        return;
    json_t *all = outcome_json(outcome);
    json_object_set_new(figures, "profiler", json_string(outcome->strategy->name));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set(figures, keys[i], json_object_get(all, keys[i]));
    json_decref(all);
}
