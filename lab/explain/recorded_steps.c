/* What is said of a recorded collection. A step is there only if the file holds something for it,
 * and all that the file cannot tell is said in so many words. */
#include "lab/explain/recorded_scene.h"
#include "lab/explain/report_parts.h"
#include "lab/explain/steps.h"

static const char *reason_in_words(const struct gc_event *event)
{
    static const char *const sentences[][2] = {
        {"AllocSmall", "The program had used up gen0's budget for small objects."},
        {"AllocLarge", "The program had used up its budget for large objects."},
        {"OutOfSpaceSOH", "There was no room for a small object."},
        {"OutOfSpaceLOH", "There was no room for a large object."},
        {"LowMemory", "The machine was short of memory."},
    };
    if (event->asker == ASKED_BY_HEAPLAB)
        return "It was forced by heaplab or a profiler, and not by the program.";
    if (is_induced(event))
        return "The program asked for it.";
    for (size_t i = 0; event->reason && i < COUNT_OF(sentences); i++)
        if (strcmp(event->reason, sentences[i][0]) == 0)
            return sentences[i][1];
    return NULL;
}

static void add_recorded_why(const struct recorded_scene *recorded)
{
    static const char *const scopes[] = {"Only gen0 is collected.", "Gen0 and gen1 are collected.",
                                         "The whole heap is collected."};
    const struct gc_event *event = recorded->event;
    const char *words = reason_in_words(event);
    json_t *result = recorded->scene.json;
    struct hl_error text;
    if (words)
        error_set(&text, "%s", words);
    else if (event->reason)
        error_set(&text, "The runtime gives the reason as %.200s.", event->reason);
    else
        error_set(&text, "The recording does not say what caused this collection.");
    if (event->name)
        error_append(&text, " The JVM's log calls it %.200s.", event->name);
    else if (event->generation != GENERATION_UNKNOWN)
        error_append(&text, " %s", scopes[event->generation]);
    if (event->kind == KIND_BACKGROUND)
        error_append(&text, " It does most of its work while the program runs.");
    json_object_set_new(json_object_get(result, "collection"), "why", json_text(text.message));
    add_step(result, "Why", "heap", NULL, text.message);
}

static void add_recorded_roots(json_t *result)
{
    const json_t *graph = json_object_get(result, "graph");
    struct hl_error text;
    error_set(&text, "The heap graph was taken after the collection. It has %s, %s and %s.",
              counted(count_at(graph, "objects"), "object").text,
              counted(count_at(graph, "references"), "reference").text,
              counted(count_at(result, "roots_total"), "root").text);
    if (count_at(json_object_get(result, "root_counts"), graph_root_name(GRAPH_ROOT_STATIC)))
        error_append(&text,
                     " A named static is counted beside the handle through which it is held.");
    add_step(result, "Roots", "roots", NULL, text.message);
}

static void add_survivors(const struct recorded_scene *recorded)
{
    const struct scene *scene = &recorded->scene;
    uint64_t collected = 0, survivors = 0;
    for (size_t i = 0; i < scene->subjects.count; i++) {
        collected += scene->subjects.items[i].collected;
        survivors += scene->subjects.items[i].collected && scene->subjects.items[i].survives;
    }
    const char *noun = replay_sees_everything(recorded->recording) ? "object" : "sample";
    struct hl_error text;
    if (collected == 0)
        error_set(&text, "The file has no %s that this collection could have freed.", noun);
    else if (has_bounds(recorded))
        error_set(
            &text, "Of %s in the collected generations, %s %s. %s", counted(collected, noun).text,
            with_commas(survivors).text, survivors == 1 ? "survives" : "survive",
            has_captured(recorded, CAPTURED_RANGES) ? "A survivor is one that lies in a range."
                                                    : "The weak handles of the rest were cleared.");
    else
        error_set(
            &text,
            "Of %s in the heap, ObjectFree came for %s before the next pause. The rest count as "
            "survivors, whether or not this collection looked at them.",
            counted(collected, noun).text, with_commas(collected - survivors).text);
    add_step(scene->json, "Survivors", "marks", NULL, text.message);
}

static void add_ranges(json_t *result)
{
    uint64_t ranges = count_at(result, "plugs_total");
    uint64_t moved = count_at(json_object_get(result, "collection"), "moved_bytes");
    size_t listed = json_array_size(json_object_get(result, "plugs"));
    struct hl_error text;
    error_set(&text,
              "The runtime reported %s. A range is a run of neighbouring survivors, which move or "
              "stay together. In all, %s moved.",
              counted(ranges, "range").text, moved ? human_bytes((double)moved).text : "nothing");
    if (ranges > listed)
        error_append(&text, " The first %s are kept here.", with_commas(listed).text);
    add_step(result, "Ranges", "plan", NULL, text.message);
}

static void add_recorded_outcome(const struct recorded_scene *recorded)
{
    const struct gc_event *event = recorded->event;
    const struct hl_clr_heap_stats *stats = &event->stats;
    struct hl_error text = {"The recording does not give the heap's size."};
    if (event->has_before && knows_after(event))
        error_set(&text, "By the runtime's count, the heap went from %s to %s.",
                  human_bytes((double)all_generations(stats->bytes_before)).text,
                  human_bytes((double)all_generations(stats->generation_bytes)).text);
    if (event->has_stats && stats->pinned_objects)
        error_append(&text, " The collector found %s.",
                     counted(stats->pinned_objects, "pinned object").text);
    if (event->has_stats && stats->finalization_promoted_count)
        error_append(&text, " Finalizers have yet to run for %s.",
                     counted(stats->finalization_promoted_count, "object").text);
    if (has_captured(recorded, CAPTURED_TIMES))
        error_append(&text, " The program was paused for %s.", human_time(event->pause_ns).text);
    add_step(recorded->scene.json, "Outcome", "outcome", NULL, text.message);
}

static const char *what_objects_lack(const struct recorded_scene *recorded)
{
    if (has_captured(recorded, CAPTURED_CENSUS_OBJECTS))
        return "Which objects survived: the file has objects only at its censuses, which `live` "
               "and "
               "`diff` read.";
    if (!has_captured(recorded, CAPTURED_ALLOCATIONS | CAPTURED_SAMPLES))
        return "Which objects survived: the file has no objects, since its strategy tracked none.";
    if (replay_sees_everything(recorded->recording))
        return NULL;
    return has_bounds(recorded)
               ? "The ranges, and the fate of any object that is not a sample. Record with "
                 "side-table for those."
               : "The fate of any object that is not a sample. Record with sample.interval=0 for "
                 "all of them.";
}

static const char *what_graph_lacks(const struct recorded_scene *recorded)
{
    if (json_is_object(json_object_get(recorded->scene.json, "graph")))
        return "The references of the dead, and weak references, since the graph has neither.";
    return has_captured(recorded, CAPTURED_GRAPH)
               ? "Roots and references: the file has no heap graph of this collection. One is "
                 "taken "
                 "only after a full collection, and on a JVM only at a census."
               : "Roots and references: the file has no heap graph. Record with --graph for one "
                 "after each full collection.";
}

static void describe_gaps(const struct recorded_scene *recorded)
{
    bool is_concurrent = recorded->event->kind == KIND_BACKGROUND;
    struct shown left_out = formatted("What these strategies would believe, since the file lacks "
                                      "events that they need: %.500s.",
                                      recorded->left_out.message);
    struct shown insides = formatted(
        "The collector's own work: its budgets and cards, the order of marking, which objects were "
        "pinned, and the references that it rewrote.%s",
        replay_sees_everything(recorded->recording)
            ? " `heaplab export` makes a file that the toy can run and explain in full."
            : "");
    const char *const gaps[] = {
        insides.text,
        what_objects_lack(recorded),
        has_bounds(recorded)
            ? NULL
            : "Addresses, moves and each object's generation, since JVMTI shows none.",
        !has_bounds(recorded) && has_captured(recorded, CAPTURED_SAMPLES)
            ? "Exactly which collection freed an object. ObjectFree comes late, so a death is put "
              "down to the collection that it follows."
            : NULL,
        recorded->recording->marks.items[recorded->scene.number - 1].found_nothing
            ? "Which objects were garbage. This collection freed none that an agent follows: it "
              "was cut "
              "short, or it is one of ZGC's, which keeps those until they are old."
            : NULL,
        !is_concurrent ? NULL
        : has_captured(recorded, CAPTURED_RANGES)
            ? "What happened when, while it ran beside the program. It is shown as one step, at "
              "the end of its marking."
            : "Which objects were allocated while it ran, and so could not be freed by it. The "
              "strategies' totals after it include those.",
        what_graph_lacks(recorded),
        recorded->left_out.message[0] ? left_out.text : NULL,
    };
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i])
            json_array_append_new(list, json_text(gaps[i]));
    json_object_set_new(recorded->scene.json, "cannot_tell", list);
}

void describe_recorded_steps(const struct recorded_scene *recorded)
{
    json_t *result = recorded->scene.json;
    json_object_set_new(result, "steps", json_array());
    add_recorded_why(recorded);
    if (json_is_object(json_object_get(result, "graph")))
        add_recorded_roots(result);
    if (has_captured(recorded, CAPTURED_ALLOCATIONS | CAPTURED_SAMPLES))
        add_survivors(recorded);
    if (has_captured(recorded, CAPTURED_RANGES))
        add_ranges(result);
    add_recorded_outcome(recorded);
    describe_gaps(recorded);
}
