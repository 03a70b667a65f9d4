/* The steps of a background collection, and what is said at each. */
#include "lab/explain/report_parts.h"
#include "lab/explain/steps.h"

static const json_t *background_of(const json_t *result)
{
    return json_object_get(result, "background");
}

static void add_first_pause(json_t *result)
{
    struct hl_error text;
    error_set(&text,
              "%s A short pause marks the first old objects that the roots lead to. The heap is "
              "shown as it is later, when the marking ends.",
              text_at(json_object_get(result, "collection"), "why"));
    add_step(result, "First pause", "heap", "begin", text.message);
}

static void add_slices(json_t *result)
{
    const json_t *background = background_of(result);
    const json_t *ids = json_object_get(background, "marked_early");
    uint64_t marked = count_at(background, "marked_early_total");
    struct hl_error text;
    error_set(&text, "The program runs, and allocates %s. Meanwhile the collector marks %s",
              counted(count_at(background, "born_while_marking"), "object").text,
              counted(marked, "old object").text);
    if (marked && flag_at(result, "complete"))
        error_append(&text, ": %s", labels_of(&(struct explanation){result}, ids, marked).message);
    error_append(&text,
                 ". It must not miss a reference that the program stores into an object that it "
                 "has already scanned, so the write barrier dirties the card of each store into an "
                 "old object. That leaves %s.",
                 counted(count_at(result, "cards_total"), "dirty card").text);
    add_step(result, "Mark in slices", "roots", NULL, text.message);
}

static void add_second_pause(json_t *result)
{
    json_t *floating = json_array();
    FOR_EACH (object, result, "objects")
        if (is_at(json_object_get(object, "reached"), "by", "floating"))
            json_array_append(floating, json_object_get(object, "id"));
    struct hl_error text;
    error_set(&text,
              "The program stops, and marking starts again from the roots and the dirty cards. "
              "%s of %s survive. Weak handles to the others are cleared.",
              with_commas(total_collected(result, "survived_objects")).text,
              counted(total_collected(result, "objects_before"), "object").text);
    size_t count = json_array_size(floating);
    if (count)
        error_append(&text, " Some garbage floats, because it was marked before it died: %s.",
                     labels_of(&(struct explanation){result}, floating, count).message);
    json_decref(floating);
    add_step(result, "Second pause", "marks", "start", text.message);
}

static void add_sweep(json_t *result)
{
    const json_t *collection = json_object_get(result, "collection");
    uint64_t freed = count_at(collection, "objects_before") - count_at(collection, "objects_after");
    struct hl_error text;
    error_set(&text,
              "Gen0 and gen1 are swept in that pause, and the rest while the program runs: %s "
              "freed. The program allocates %s meanwhile, and may be given the addresses of the "
              "dead before any profiler has heard that they died.",
              counted(freed, "object").text,
              counted(count_at(background_of(result), "born_while_sweeping"), "object").text);
    add_step(result, "Sweep in slices", "outcome", "finish", text.message);
}

/* Nothing is known of it if the run stopped before then. */
static void add_late_ranges(json_t *result)
{
    const json_t *young = json_object_get(background_of(result), "young_collections");
    struct hl_error text;
    error_set(
        &text,
        "A third pause sends the ranges of all that is in the heap by then, new objects included. "
        "GarbageCollectionFinished follows while the program runs. In all, %s ran during this one.",
        counted((uint64_t)json_integer_value(young), "young collection").text);
    if (json_is_integer(young))
        add_step(result, "Late ranges", "outcome", "late", text.message);
}

void add_background_steps(json_t *result)
{
    add_first_pause(result);
    add_slices(result);
    add_second_pause(result);
    add_sweep(result);
    add_late_ranges(result);
}
