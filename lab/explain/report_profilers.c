/* The profilers' side of an explanation: the callbacks, and what each strategy made of them. */
#include "lab/explain/report_parts.h"

#include <inttypes.h>

enum { SURFACE_WIDTH = 8 };

static void add_callback(const struct explanation *page, const json_t *callback,
                         struct hl_error *line)
{
    uint64_t calls = count_at(callback, "calls");
    error_append(line, "%s%s", line->message[0] ? ", " : "", text_at(callback, "name"));
    if (calls > 1)
        error_append(line, " x%s", with_commas(calls).text);
    if (*text_at(callback, "text"))
        error_append(line, " (%s)", text_at(callback, "text"));
    else if (page->drawn && json_array_size(json_object_get(callback, "objects")))
        error_append(line, " (%s)",
                     labels_of(page, json_object_get(callback, "objects"), calls).message);
}

void print_callbacks(const struct explanation *page, const char *phase)
{
    static const char *const surfaces[][2] = {{"clr", "CLR"}, {"jvmti", "JVMTI"}};
    for (size_t i = 0; i < COUNT_OF(surfaces); i++) {
        struct hl_error line = {""};
        FOR_EACH (callback, page->result, "callbacks")
            if (is_at(callback, "phase", phase) && is_at(callback, "surface", surfaces[i][0]))
                add_callback(page, callback, &line);
        if (!line.message[0])
            continue;
        fprintf(page->out, "%*s> %-*s", INDENT, "", SURFACE_WIDTH - 2, surfaces[i][1]);
        print_wrapped(page->out, INDENT + SURFACE_WIDTH, "%s", line.message);
    }
    FOR_EACH (callback, page->result, "callbacks")
        if (is_at(callback, "phase", phase) && *text_at(callback, "note"))
            SAY(page, "%s", text_at(callback, "note"));
}

static const char *const states[] = {"before", "after", "next"};

static const json_t *entry_in(const json_t *strategy, const char *state, uint64_t id)
{
    FOR_EACH (entry, json_object_get(strategy, state), "entries")
        if (count_at(entry, "id") == id)
            return entry;
    return NULL;
}

static void add_belief(struct table *table, const json_t *strategy, const json_t *entry)
{
    const char *dead = json_object_get(entry, "was") ? " (dead)" : "";
    if (!entry)
        table_cell(table, "-");
    else if (count_at(entry, "span"))
        table_cell(table, "span %s%s", human_bytes((double)count_at(entry, "span")).text, dead);
    else if (is_at(strategy, "kind", "samples"))
        table_cell(table, "weight %.2f%s", json_number_value(json_object_get(entry, "weight")),
                   dead);
    else if (count_at(entry, "address") && is_at(strategy, "surface", "clr"))
        table_cell(table, "%s", hex(count_at(entry, "address")).text);
    else
        table_cell(table, "tracked%s", dead);
}

static bool is_unchanged(const json_t *strategy, const json_t *entry, size_t columns)
{
    for (size_t i = 0; i < columns; i++) {
        const json_t *other = entry_in(strategy, states[i], count_at(entry, "id"));
        if (!other || count_at(other, "span") != count_at(entry, "span") ||
            (!is_at(strategy, "kind", "samples") &&
             count_at(other, "address") != count_at(entry, "address")))
            return false;
    }
    return true;
}

static void add_entry(const struct explanation *page, struct table *table, const json_t *strategy,
                      const json_t *entry, size_t columns)
{
    uint64_t object = count_at(entry, "object");
    table_cell(table, "%" PRIu64, count_at(entry, "id"));
    table_cell(table, "%s",
               object ? label_of(page, object).text : shortened(text_at(entry, "type"), 28).text);
    for (size_t i = 0; i < columns; i++)
        add_belief(table, strategy, entry_in(strategy, states[i], count_at(entry, "id")));
}

/* Of a long list, only the entries that changed. */
static void print_entries(struct explanation *page, const json_t *strategy)
{
    size_t columns = json_is_object(json_object_get(strategy, "next")) ? 3 : 2, total = 0;
    bool all = count_at(json_object_get(strategy, "before"), "tracked") <= MOST_LINES;
    struct shown heading =
        formatted("%s|object|before|after%s", is_at(strategy, "kind", "tag") ? "tag" : "id",
                  columns == 3 ? "|after the next sample" : "");
    struct table table = table_headed(heading.text);
    for (size_t i = 0; i < columns; i++) {
        FOR_EACH (entry, json_object_get(strategy, states[i]), "entries") {
            if (!count_at(entry, "id") ||
                (i > 0 && entry_in(strategy, states[i - 1], count_at(entry, "id"))) ||
                (!all && is_unchanged(strategy, entry, columns)))
                continue;
            total++;
            if (has_room(&table))
                add_entry(page, &table, strategy, entry, columns);
        }
    }
    print_rows(page, &table, "rl", total);
}

static void print_strategy(struct explanation *page, const json_t *strategy)
{
    const json_t *sample = json_object_get(strategy, "next_sample");
    fputc('\n', page->out);
    print_wrapped(page->out, 0, "%s, on %s", text_at(strategy, "name"),
                  is_at(strategy, "surface", "clr") ? "the CLR surface" : "JVMTI");
    if (is_at(strategy, "kind", "samples") &&
        !count_at(json_object_get(strategy, "before"), "tracked") && !json_is_object(sample)) {
        SAY(page, "It has no samples; a shorter sample.interval would give it some.");
        return;
    }
    SAY(page, "%s Its work: callbacks %s, queries %s, runtime visits %s, entries touched %s.",
        text_at(strategy, "text"), with_commas(count_at(strategy, "callbacks")).text,
        with_commas(count_at(strategy, "queries")).text,
        with_commas(count_at(strategy, "runtime_visits")).text,
        with_commas(count_at(strategy, "entries_touched")).text);
    if (json_is_object(sample))
        SAY(page, "Its next sample was %s, of %s, which it %s.", text_at(sample, "label"),
            human_bytes((double)count_at(sample, "size")).text,
            flag_at(sample, "kept") ? "kept" : "turned down");
    else if (is_at(strategy, "kind", "samples") && !json_object_get(page->result, "recording"))
        SAY(page, "No sample came before the next collection.");
    if (page->drawn || is_at(strategy, "kind", "samples"))
        print_entries(page, strategy);
}

void print_strategies(struct explanation *page)
{
    FOR_EACH (strategy, page->result, "strategies")
        if (json_is_object(json_object_get(strategy, "after")))
            print_strategy(page, strategy);
}
