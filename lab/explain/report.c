/* The collector's side of an explanation, phase by phase. */
#include "lab/explain/report_parts.h"
#include "lab/explain/steps.h"

#include <inttypes.h>

enum { MOST_DRAWN = 100, MOST_SUMMARY_LINES = 6 };

static const json_t *collection_of(const struct explanation *page)
{
    return json_object_get(page->result, "collection");
}

static void print_title(const struct explanation *page)
{
    const json_t *result = page->result, *collection = collection_of(page);
    print_wrapped(page->out, 0, "%s, seed %" JSON_INTEGER_FORMAT ": collection %s of %s (%s, %s)",
                  text_at(result, "source"), json_integer_value(json_object_get(result, "seed")),
                  with_commas(count_at(collection, "index")).text,
                  with_commas(count_at(result, "collections_total")).text,
                  vm_generation_name((enum hl_generation)count_at(collection, "generation")),
                  text_at(collection, "reason"));
    if (count_at(result, "tag_bytes"))
        print_wrapped(page->out, 0,
                      "The strategies share this run, so each object carries %s of tag. The heap "
                      "then fills sooner, so a collection can come earlier than in `gcstats`.",
                      human_bytes((double)count_at(result, "tag_bytes")).text);
    print_wrapped(
        page->out, 0,
        "Lines with > are what each surface delivered to a profiler that asks for everything.");
}

static void print_why(struct explanation *page)
{
    fputs("\n1. Why this generation\n", page->out);
    SAY(page, "%s", text_at(collection_of(page), "why"));
    if (page->drawn)
        SAY(page, "The heap, with [survivors], <pins> and (garbage):");
    draw_heap(page, "before");
    print_callbacks(page, "start");
}

void print_roots_of_kind(const struct explanation *page, const char *kind, uint64_t count)
{
    json_t *ids = json_array();
    FOR_EACH (root, page->result, "roots")
        if (page->drawn && is_at(root, "kind", kind))
            json_array_append(ids, json_object_get(root, "object"));
    SAY(page, "%s%s%s", counted(count, formatted("%s root", kind).text).text,
        json_array_size(ids) ? ": " : "", labels_of(page, ids, count).message);
    json_decref(ids);
}

static void print_cards(struct explanation *page)
{
    uint64_t cards = count_at(page->result, "cards_total"), references = 0;
    if (count_at(collection_of(page), "generation") == HL_GEN2)
        SAY(page, "A full collection needs no cards: nothing is older.");
    else
        SAY(page, "%s in the older generations, which are not otherwise read%s",
            counted(cards, "dirty card").text, cards && page->drawn ? ":" : ".");
    struct table table = table_headed("card|generation|holder|slot|holds");
    FOR_EACH (card, page->result, "cards") {
        FOR_EACH (reference, card, "references") {
            references++;
            if (!has_room(&table))
                continue;
            table_cell(&table, "%s", hex(count_at(card, "start")).text);
            table_cell(&table, "%s", text_at(card, "generation"));
            table_cell(&table, "%s", label_of(page, count_at(reference, "from")).text);
            table_cell(&table, "%" PRIu64, count_at(reference, "slot"));
            table_cell(&table, "%s", label_of(page, count_at(reference, "to")).text);
        }
    }
    print_rows(page, &table, "lllrl", references);
}

static void print_roots(struct explanation *page)
{
    const char *kind;
    json_t *count;
    fputs("\n2. Roots and cards\n", page->out);
    json_object_foreach (json_object_get(page->result, "root_counts"), kind, count)
        print_roots_of_kind(page, kind, (uint64_t)json_integer_value(count));
    if (!count_at(page->result, "roots_total"))
        SAY(page, "The program has no roots.");
    print_cards(page);
}

static void add_reason(const struct explanation *page, struct table *table, const json_t *reached)
{
    struct label from = label_of(page, count_at(reached, "from"));
    if (is_at(reached, "by", "root"))
        table_cell(table, "a root holds it");
    else if (is_at(reached, "by", "card"))
        table_cell(table, "%s holds it, on a dirty card", from.text);
    else if (is_at(reached, "by", "dependent"))
        table_cell(table, "its key, %s, is alive", from.text);
    else if (is_at(reached, "by", "floating"))
        table_cell(table, "it was marked before it died");
    else if (is_at(reached, "by", "finalizer"))
        table_cell(table, "its finalizer has yet to run");
    else
        table_cell(table, "%s holds it", from.text);
}

static void print_marked(struct explanation *page, uint64_t survivors)
{
    struct table table =
        table_headed(flag_at(collection_of(page), "copies") ? "reached|because" : "marked|because");
    for (uint64_t order = 1; order <= MOST_LINES; order++) {
        FOR_EACH (object, page->result, "objects") {
            if (count_at(json_object_get(object, "reached"), "order") == order) {
                table_cell(&table, "%s", label_of(page, count_at(object, "id")).text);
                add_reason(page, &table, json_object_get(object, "reached"));
            }
        }
    }
    print_rows(page, &table, "l", survivors);
}

static void print_the_dead(const struct explanation *page)
{
    json_t *dead = json_array(), *cleared = json_array();
    FOR_EACH (object, page->result, "objects")
        if (is_at(object, "fate", "died"))
            json_array_append(dead, json_object_get(object, "id"));
    FOR_EACH (root, page->result, "roots")
        if (flag_at(root, "cleared"))
            json_array_append(cleared, json_object_get(root, "object"));
    if (json_array_size(dead))
        SAY(page, "Not reached: %s.", labels_of(page, dead, json_array_size(dead)).message);
    if (json_array_size(cleared))
        SAY(page, "Weak roots are cleared for: %s.",
            labels_of(page, cleared, json_array_size(cleared)).message);
    json_decref(dead);
    json_decref(cleared);
}

void print_types(struct explanation *page)
{
    struct table table =
        table_headed(json_is_number(json_object_get(collection_of(page), "samples_before"))
                         ? "type|samples|survive|bytes|survive"
                         : "type|objects|survive|bytes|survive");
    FOR_EACH (type, page->result, "types") {
        if (type_index >= MOST_SUMMARY_LINES)
            continue;
        table_cell(&table, "%s", shortened(text_at(type, "type"), 44).text);
        table_cell(&table, "%s", with_commas(count_at(type, "objects")).text);
        table_cell(&table, "%s", with_commas(count_at(type, "survived_objects")).text);
        table_cell(&table, "%s", human_bytes((double)count_at(type, "bytes")).text);
        table_cell(&table, "%s", human_bytes((double)count_at(type, "survived_bytes")).text);
    }
    print_rows(page, &table, "lr", count_at(page->result, "types_total"));
}

static void print_survivors(struct explanation *page)
{
    if (page->drawn) {
        print_marked(page, total_collected(page->result, "survived_objects"));
        print_the_dead(page);
    } else {
        print_types(page);
    }
}

static void print_marking(struct explanation *page)
{
    uint64_t condemned = 0, survivors = 0,
             queued = count_at(collection_of(page), "finalizable_objects");
    FOR_EACH (generation, page->result, "generations") {
        condemned += flag_at(generation, "collected") ? count_at(generation, "objects_before") : 0;
        survivors += count_at(generation, "survived_objects");
    }
    fputs("\n3. Marking\n", page->out);
    SAY(page, "Reached: %s of %s in the collected generations.", with_commas(survivors).text,
        counted(condemned, "object").text);
    print_survivors(page);
    if (queued)
        SAY(page, "Queued for finalization: %s.", counted(queued, "object").text);
}

void print_plugs(struct explanation *page)
{
    struct table table = table_headed(page->drawn ? "from|length|to|objects" : "from|length|to");
    FOR_EACH (plug, page->result, "plugs") {
        const json_t *ids = json_object_get(plug, "objects");
        if (plug_index >= (page->drawn ? MOST_LINES : MOST_SUMMARY_LINES))
            continue;
        table_cell(&table, "%s", hex(count_at(plug, "from")).text);
        table_cell(&table, "%s", human_bytes((double)count_at(plug, "length")).text);
        table_cell(&table, "%s",
                   flag_at(plug, "pinned") ? "pinned"
                   : count_at(plug, "to") == count_at(plug, "from")
                       ? "stays"
                       : hex(count_at(plug, "to")).text);
        if (page->drawn)
            table_cell(&table, "%s", labels_of(page, ids, json_array_size(ids)).message);
    }
    print_rows(page, &table, page->drawn ? "lrlw" : "lrl", count_at(page->result, "plugs_total"));
}

static void print_plan(struct explanation *page)
{
    const json_t *collection = collection_of(page);
    uint64_t plugs = count_at(page->result, "plugs_total");
    fputs("\n4. The plan\n", page->out);
    SAY(page,
        "%s%s %s, %s. A plug is a run of neighbouring survivors, which move or stay together.",
        flag_at(collection, "compacts") ? "Compact: survivors slide together."
                                        : "Sweep: small objects stay where they are.",
        flag_at(collection, "compacts_large") ? " Large objects are compacted." : "",
        counted(plugs, "plug").text, counted(count_at(collection, "pinned_objects"), "pin").text);
    print_plugs(page);
    print_callbacks(page, "plan");
}

static void print_relocation(struct explanation *page)
{
    fputs("\n5. Relocation\n", page->out);
    if (!count_at(collection_of(page), "moved_bytes")) {
        SAY(page, "Nothing moves, so no reference changes.");
        return;
    }
    SAY(page, "Each reference into a plug that moves is shifted by that plug's distance.");
    if (!page->drawn)
        return;
    struct table table = table_headed("in|to|was|becomes");
    FOR_EACH (change, page->result, "relocations") {
        if (!has_room(&table))
            continue;
        if (count_at(change, "holder"))
            table_cell(&table, "%s[%" PRIu64 "]", label_of(page, count_at(change, "holder")).text,
                       count_at(change, "slot"));
        else
            table_cell(&table, "a %s root", text_at(change, "root"));
        table_cell(&table, "%s", label_of(page, count_at(change, "object")).text);
        table_cell(&table, "%s", hex(count_at(change, "from")).text);
        table_cell(&table, "%s", hex(count_at(change, "to")).text);
    }
    print_rows(page, &table, "l", count_at(page->result, "relocations_total"));
}

static void print_compaction(struct explanation *page)
{
    const json_t *collection = collection_of(page);
    uint64_t before = count_at(collection, "objects_before"),
             after = count_at(collection, "objects_after");
    fprintf(page->out, "\n6. %s\n", flag_at(collection, "compacts") ? "Compaction" : "Sweep");
    SAY(page, "%s moved, %s freed. The heap now:",
        human_bytes((double)count_at(collection, "moved_bytes")).text,
        counted(before - after, "object").text);
    draw_heap(page, "after");
    print_callbacks(page, "finish");
}

static void print_aftermath(const struct explanation *page)
{
    bool any = false;
    FOR_EACH (callback, page->result, "callbacks")
        any |= is_at(callback, "phase", "after");
    if (any)
        fputs("\n7. Afterwards, up to the next sample or collection\n", page->out);
    print_callbacks(page, "after");
}

/* For a background collection or one that copies: the stepper's words, with text for pictures. */
static void print_steps(struct explanation *page)
{
    FOR_EACH (step, page->result, "steps") {
        fprintf(page->out, "\n%zu. %s\n", step_index + 1, text_at(step, "title"));
        SAY(page, "%s", text_at(step, "text"));
        if (is_at(step, "shows", "heap"))
            draw_heap(page, "before");
        else if (is_at(step, "callbacks", "finish"))
            draw_heap(page, "after");
        else if (is_at(step, "shows", "copies") && is_at(step, "callbacks", "plan"))
            print_plugs(page);
        else if (is_at(step, "shows", "marks") ||
                 (is_at(step, "shows", "copies") && !json_object_get(step, "up_to")))
            print_survivors(page);
        print_callbacks(page, text_at(step, "callbacks"));
    }
}

static void print_marking_phases(struct explanation *page)
{
    print_why(page);
    print_roots(page);
    print_marking(page);
    print_plan(page);
    print_relocation(page);
    print_compaction(page);
    print_aftermath(page);
}

static void print_line(struct explanation *page)
{
    const json_t *line = json_object_get(page->result, "line");
    page->drawn = count_at(line, "objects") <= MOST_DRAWN;
    FOR_EACH (step, page->result, "steps")
        print_wrapped(page->out, 0, "%s, after %s. %s: %s", text_at(page->result, "source"),
                      counted(count_at(line, "run"), "line").text, text_at(step, "title"),
                      text_at(step, "text"));
    if (page->drawn)
        draw_heap(page, "before");
    else
        SAY(page, "The heap has %s.", counted(count_at(line, "objects"), "object").text);
}

hl_status print_explanation(const json_t *result, FILE *out)
{
    struct explanation page = {result, out};
    if (json_object_get(result, "line")) {
        print_line(&page);
        return page.status;
    }
    page.drawn = flag_at(result, "complete") &&
                 count_at(collection_of(&page), "objects_before") <= MOST_DRAWN;
    if (json_object_get(result, "recording")) {
        print_recorded(&page);
        return page.status;
    }
    print_title(&page);
    if (flag_at(collection_of(&page), "background") || flag_at(collection_of(&page), "copies"))
        print_steps(&page);
    else
        print_marking_phases(&page);
    print_strategies(&page);
    if (*text_at(result, "stopped")) {
        fputc('\n', out);
        print_wrapped(out, 0, "The run stopped: %s", text_at(result, "stopped"));
    }
    return page.status;
}
