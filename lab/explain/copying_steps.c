/* The steps of a collection that copies, from the roots on. */
#include "lab/explain/report_parts.h"
#include "lab/explain/steps.h"

/* How many objects are copied before the scan begins, in a complete heap. */
static uint64_t held_by_roots(const json_t *result)
{
    uint64_t count = 0;
    FOR_EACH (object, result, "objects") {
        const json_t *reached = json_object_get(object, "reached");
        if (is_at(reached, "by", "root") || is_at(reached, "by", "card"))
            count = max_u64(count, count_at(reached, "order"));
    }
    return count;
}

static void add_first_copies(json_t *result)
{
    json_t *step =
        add_step(result, "Copy", "copies", NULL,
                 "Each young object that a root or a dirty card holds is copied at once. The "
                 "original keeps a forwarding pointer to its copy, so nothing is copied twice.");
    json_object_update_new(
        step, json_pack("{s:o, s:i}", "up_to", json_count(held_by_roots(result)), "scanned", 0));
}

static void add_scan(json_t *result, const json_t *collection)
{
    uint64_t pins = count_at(collection, "pinned_objects");
    uint64_t queued = count_at(collection, "finalizable_objects");
    struct hl_error text;
    error_set(&text,
              "The copies are scanned in the order in which they were made, and what they hold is "
              "copied behind them. That reaches %s of the %s in eden and the survivor space, "
              "breadth first. The others are never read.",
              with_commas(total_collected(result, "survived_objects")).text,
              counted(total_collected(result, "objects_before"), "object").text);
    if (pins)
        error_append(&text, " A pinned object is scanned where it lies: %s here.",
                     counted(pins, "pin").text);
    if (queued)
        error_append(&text, " Finalizers have yet to run for %s.", counted(queued, "object").text);
    add_step(result, "Scan", "copies", NULL, text.message);
}

static void add_ranges(json_t *result)
{
    struct hl_error text;
    error_set(&text, "Neighbours share a range only if their copies are neighbours too: %s for %s.",
              counted(count_at(result, "plugs_total"), "range").text,
              counted(total_collected(result, "survived_objects"), "survivor").text);
    add_step(result, "Ranges", "copies", "plan", text.message);
}

static void add_release(json_t *result, const json_t *collection)
{
    uint64_t freed = count_at(collection, "objects_before") - count_at(collection, "objects_after");
    struct hl_error text;
    error_set(
        &text,
        "The roots now lead to the copies, and the old places are freed, with %s. Of the "
        "survivors, %s went to the survivor space (gen1) and %s to the old generation (gen2). An "
        "object goes to the old generation once its age is %s, or if the survivor space is full.",
        counted(freed, "dead object").text,
        human_bytes((double)count_at(collection, "survivor_bytes")).text,
        human_bytes((double)count_at(collection, "tenured_bytes")).text,
        with_commas(count_at(collection, "tenuring_threshold")).text);
    add_step(result, "Release", "outcome", "finish", text.message);
}

void add_copying_steps(json_t *result)
{
    const json_t *collection = json_object_get(result, "collection");
    if (flag_at(collection, "in_allocation_order")) {
        add_step(result, "Copy", "copies", NULL,
                 "This source has no references between objects, so the survivors are copied in "
                 "allocation order.");
    } else {
        add_first_copies(result);
        add_scan(result, collection);
    }
    add_ranges(result);
    add_release(result, collection);
}
