/* The steps of a collection, and what is said at each. They are made from the finished result, and
 * the stepper has no list or words of its own, so a collector's phases need no JavaScript. */
#include "lab/explain/steps.h"

#include "lab/explain/report_parts.h"

json_t *add_step(json_t *result, const char *title, const char *shows, const char *callbacks,
                 const char *text)
{
    json_t *step = json_pack("{s:s, s:o, s:s, s:s?}", "title", title, "text", json_text(text),
                             "shows", shows, "callbacks", callbacks);
    return json_array_append_new(json_object_get(result, "steps"), step) == 0 ? step : NULL;
}

static const json_t *collection_of(const json_t *result)
{
    return json_object_get(result, "collection");
}

uint64_t total_collected(const json_t *result, const char *key)
{
    uint64_t total = 0;
    FOR_EACH (generation, result, "generations")
        total += flag_at(generation, "collected") ? count_at(generation, key) : 0;
    return total;
}

static void add_why(json_t *result)
{
    add_step(result, "Why", "heap", "start", text_at(collection_of(result), "why"));
}

static void add_roots(json_t *result)
{
    struct hl_error text = {""};
    const char *kind;
    json_t *count;
    json_object_foreach (json_object_get(result, "root_counts"), kind, count)
        error_append(
            &text, "%s%s", text.message[0] ? ", " : "The search starts from ",
            counted((uint64_t)json_integer_value(count), formatted("%s root", kind).text).text);
    error_append(&text, "%s", text.message[0] ? "." : "The program has no roots.");
    if (total_collected(result, "objects_before") <
        count_at(collection_of(result), "objects_before"))
        error_append(&text,
                     " Older objects are not searched, except where the write barrier left a "
                     "mark: %s.",
                     counted(count_at(result, "cards_total"), "dirty card").text);
    add_step(result, "Roots", "roots", NULL, text.message);
}

static void add_marking(json_t *result)
{
    struct hl_error text;
    uint64_t queued = count_at(collection_of(result), "finalizable_objects");
    error_set(&text,
              "Following references reaches %s of the %s being collected. Whatever is not reached "
              "is garbage.",
              with_commas(total_collected(result, "survived_objects")).text,
              counted(total_collected(result, "objects_before"), "object").text);
    if (queued)
        error_append(&text, " Finalizers have yet to run for %s.", counted(queued, "object").text);
    add_step(result, "Mark", "marks", NULL, text.message);
}

static void add_plan(json_t *result)
{
    const json_t *collection = collection_of(result);
    uint64_t plugs = count_at(result, "plugs_total"), pins = count_at(collection, "pinned_objects");
    size_t listed = json_array_size(json_object_get(result, "plugs"));
    struct hl_error text;
    error_set(&text, "Neighbouring survivors form a plug, and move or stay together: %s here. ",
              counted(plugs, "plug").text);
    if (!plugs)
        error_set(&text, "Nothing survives in the collected generations, so there is no plan.");
    else if (!count_at(collection, "moved_bytes"))
        error_append(&text, "%s",
                     flag_at(collection, "compacts") ? "Each is already where it would go."
                                                     : "This is a sweep, so each stays put.");
    else if (pins)
        error_append(&text, "Each is given its new address, but %s must stay.",
                     counted(pins, "pinned object").text);
    else
        error_append(&text, "Each is given its new address.");
    if (plugs > listed)
        error_append(&text, " The first %s are drawn.", with_commas(listed).text);
    add_step(result, "Plan", "plan", "plan", text.message);
}

static void add_relocation(json_t *result)
{
    struct hl_error text;
    error_set(&text, "Before anything moves, each reference into a moving plug is rewritten to "
                     "point at the new place");
    if (flag_at(result, "complete"))
        error_append(&text, ": %s, roots included",
                     counted(count_at(result, "relocations_total"), "reference").text);
    error_append(&text, ".");
    add_step(result, "Relocate", "relocations", NULL,
             count_at(collection_of(result), "moved_bytes")
                 ? text.message
                 : "Nothing will move, so no reference has to change.");
}

static const char *how_space_is_freed(const json_t *result)
{
    const json_t *collection = collection_of(result);
    bool moves = count_at(collection, "moved_bytes");
    if (!flag_at(collection, "compacts"))
        return moves ? "Small objects are swept where they lie, and large ones slide together"
                     : "The garbage becomes free space where it lay";
    if (moves)
        return "The plugs slide into place";
    return count_at(result, "plugs_total") ? "The collector compacts, but no plug has to slide"
                                           : "There is no survivor to slide";
}

static void add_outcome(json_t *result)
{
    const json_t *collection = collection_of(result);
    uint64_t moved = count_at(collection, "moved_bytes"), gaps = 0;
    uint64_t freed = count_at(collection, "objects_before") - count_at(collection, "objects_after");
    FOR_EACH (generation, result, "generations")
        gaps += count_at(generation, "gap_bytes_after");
    struct hl_error text;
    error_set(&text, "%s: %s moved, %s freed", how_space_is_freed(result),
              moved ? human_bytes((double)moved).text : "nothing", counted(freed, "object").text);
    if (gaps)
        error_append(&text, ", %s left in gaps", human_bytes((double)gaps).text);
    error_append(&text, ".");
    add_step(result, flag_at(collection, "compacts") ? "Compact" : "Sweep", "outcome", "finish",
             text.message);
}

/* Nothing comes after a collection that the run stopped in. */
static void add_afterwards(json_t *result)
{
    struct hl_error text = {"The program runs again."};
    size_t samplers = 0, offers = 0;
    FOR_EACH (strategy, result, "strategies") {
        const json_t *sample = json_object_get(strategy, "next_sample");
        if (!json_is_object(json_object_get(strategy, "after")))
            return;
        samplers += is_at(strategy, "kind", "samples");
        if (json_is_object(sample))
            error_append(&text, "%s %s %s %s", offers++ ? ", and" : " At the next sample,",
                         text_at(strategy, "name"),
                         flag_at(sample, "kept") ? "takes" : "turns down",
                         text_at(sample, "label"));
    }
    if (samplers)
        error_append(&text, "%s", offers ? "." : " No sample comes before the next collection.");
    add_step(result, "Afterwards", "afterwards", "after", text.message);
}

void describe_steps(json_t *result)
{
    json_object_set_new(result, "steps", json_array());
    if (flag_at(collection_of(result), "background")) {
        add_background_steps(result);
        add_afterwards(result);
        return;
    }
    add_why(result);
    add_roots(result);
    if (flag_at(collection_of(result), "copies")) {
        add_copying_steps(result);
    } else {
        add_marking(result);
        add_plan(result);
        add_relocation(result);
        add_outcome(result);
    }
    add_afterwards(result);
}
