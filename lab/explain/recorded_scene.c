/* Replays a recording up to one collection, notes the heap, and replays that collection. */
#include "lab/explain/recorded_scene.h"

#include "base/sort.h"
#include "lab/run/report_parts.h"

#include <heaplab/strategies.h>
#include <inttypes.h>

/* The records that make up a collection, counted from 1. */
struct window {
    uint64_t first, last;
};

/* A recording of a program that was already running starts at a later number than 1. */
static uint64_t first_finished(const struct recording *recording)
{
    for (size_t i = 0; i < recording->marks.count; i++)
        if (!recording->marks.items[i].never_finished)
            return i + 1;
    return 1;
}

static hl_status find_event(struct recorded_scene *recorded, struct hl_error *error)
{
    uint64_t number = recorded->scene.number;
    const struct gc_history *history = &recorded->history;
    for (size_t i = 0; i < history->events.count; i++)
        if (history->events.items[i].index == number)
            recorded->event = &history->events.items[i];
    if (number > recorded->recording->collections)
        return FAIL(error, HL_NOT_FOUND, "there is no collection %" PRIu64 ": it holds %" PRIu64,
                    number, recorded->recording->collections);
    if (!recorded->event || recorded->recording->marks.items[number - 1].never_finished)
        return FAIL(error, HL_NOT_FOUND,
                    "it does not hold collection %" PRIu64
                    "; `heaplab gcstats` lists those that it has",
                    number);
    return HL_OK;
}

/* A JVM's log may tell of a concurrent collection before it has paused. The latest pause is then an
 * earlier collection's. */
static struct window window_on_jvmti(const struct recorded_scene *recorded)
{
    const struct collection_mark *mark =
        &recorded->recording->marks.items[recorded->scene.number - 1];
    uint64_t pause = recorded->event->start_record;
    uint64_t earlier = recorded->scene.number > 1 ? mark[-1].finish : 0;
    return (struct window){pause > earlier ? pause : mark->finish, mark->end};
}

/* With ranges, replay plays a background collection all at once, where its marking ended. Without,
 * its samples' fates come at its end, after those of the young collections inside it. */
static struct window window_on_clr(const struct recorded_scene *recorded)
{
    const struct gc_event *event = recorded->event;
    const background_list *spans = &recorded->recording->backgrounds;
    for (size_t i = 0; has_captured(recorded, CAPTURED_RANGES) && i < spans->count; i++)
        if (spans->items[i].number == event->index && spans->items[i].marked)
            return (struct window){spans->items[i].marked, spans->items[i].marked};
    struct window window = {event->start_record, event->end_record};
    const struct gc_event *end = recorded->history.events.items + recorded->history.events.count;
    for (const struct gc_event *later = event + 1; later < end; later++)
        if (later->end_record && later->end_record < window.last)
            window.first = later->end_record + 1;
    return window;
}

static bool find_in_replay(const struct scene *scene, hl_profiler *profiler,
                           const struct subject *subject, struct hl_tracked *found)
{
    struct replay *replay = profiler->hub->runtime;
    struct derived_object *object =
        replay->contract.has_ranges
            ? derived_find(&replay->contract.heap, address_now(scene, subject))
            : contract_sample(&replay->contract, subject->serial);
    return object && replay_ask(replay, profiler, object, found) == HL_OK;
}

/* One that the file cannot drive is an error only if the user named it. */
static hl_status attach(struct recorded_scene *recorded, const struct strategy_list *strategies,
                        bool were_named, struct hl_error *error)
{
    const struct experiment *experiment = recorded->rerun.experiment;
    for (size_t i = 0; i < strategies->count; i++) {
        const struct hl_strategy *strategy = strategies->items[i];
        hl_status status = replay_attach(&recorded->rerun.replay, strategy, &experiment->settings,
                                         experiment->seed, NULL, error);
        if (status == HL_UNSUPPORTED && !were_named) {
            error_append(&recorded->left_out, "%s%s", recorded->left_out.message[0] ? ", " : "",
                         strategy->name);
        } else if (status != HL_OK) {
            error_prefix(error, "%s cannot run on it: ", strategy->name);
            return status;
        }
    }
    return HL_OK;
}

static void add_subject(void *user, struct derived_object *object)
{
    struct recorded_scene *recorded = user;
    const struct name_table *classes = &recorded->rerun.replay.reader.classes;
    const uint64_t *number = map_find(&classes->numbers, object->type);
    struct subject subject = {object->address, object->serial, object->bytes,
                              .type_number = number ? *number + 1 : 0,
                              .type_name = number ? classes->entries.items[*number].name : "?"};
    SCENE_PUSH(&recorded->scene, &recorded->scene.subjects, subject);
}

static hl_status note_heap_before(struct recorded_scene *recorded, struct hl_error *error)
{
    struct scene *scene = &recorded->scene;
    struct contract *contract = &recorded->rerun.replay.contract;
    TRY(derived_settle(&contract->heap, error));
    contract_visit(contract, add_subject, recorded);
    scene->out_of_memory |= !vec_sort(&system_allocator, &scene->subjects);
    bool are_few = scene->subjects.count <= MOST_OBJECTS;
    scene->complete = are_few && contract->has_ranges;
    for (size_t i = 0; are_few && i < scene->subjects.count; i++)
        scene->subjects.items[i].shown = true;
    if (!are_few)
        show_samples(scene, MOST_OBJECTS / 2);
    ask_before(scene);
    return HL_OK;
}

/* The bounds that the runtime gave last, as those of a full collection. */
static hl_status take_latest_bounds(struct replay *replay, struct derived_collection *into,
                                    struct hl_error *error)
{
    struct collection_edge edge = {{true, true, true, true, true},
                                   .bound_count = replay->bounds.count,
                                   .bounds = replay->bounds.items};
    return contract_take_bounds(&replay->contract, &edge, into, error);
}

static void note_fates(struct recorded_scene *recorded)
{
    struct scene *scene = &recorded->scene;
    const struct contract *contract = &recorded->rerun.replay.contract;
    for (size_t i = 0; i < scene->subjects.count; i++) {
        struct subject *subject = &scene->subjects.items[i];
        const struct derived_bound *bound =
            derived_bound_at(&recorded->bounds_before, subject->address);
        const struct derived_object *sample = contract_sample(contract, subject->serial);
        subject->generation = bound ? (enum hl_generation)bound->generation : HL_FROZEN;
        subject->address_after = contract->has_ranges
                                     ? derived_fate(&contract->collection, subject->address)
                                 : sample ? sample->address
                                          : 0;
        subject->survives = sample || subject->address_after;
        subject->collected =
            !has_bounds(recorded) || !subject->survives || (bound && bound->collected);
    }
    scene->stage = SCENE_FINISHED;
}

static hl_status play_collection(struct recorded_scene *recorded, struct hl_error *error)
{
    struct replay *replay = &recorded->rerun.replay;
    struct contract *contract = &replay->contract;
    struct window window =
        has_bounds(recorded) ? window_on_clr(recorded) : window_on_jvmti(recorded);
    if (!window.first || window.first > window.last ||
        window.last > recorded->recording->whole_records)
        return FAIL(error, HL_NOT_FOUND, "it does not hold the whole of collection %" PRIu64,
                    recorded->scene.number);
    TRY(replay_until(replay, window.first - 1, error));
    TRY(note_heap_before(recorded, error));
    TRY(take_latest_bounds(replay, &recorded->bounds_before, error));

    uint64_t started = contract->started;
    TRY(replay_until(replay, window.last, error));
    if (contract->has_ranges && (contract->started != started + 1 || contract->collecting))
        return FAIL(error, HL_NOT_FOUND, "it does not hold the ranges of collection %" PRIu64,
                    recorded->scene.number);
    if (!has_bounds(recorded))
        return replay_late_deaths(replay, error);
    if (contract->started != started) {
        recorded->bounds_before.bounds.count = 0;
        for (size_t i = 0; i < contract->collection.bounds.count; i++)
            SCENE_PUSH(&recorded->scene, &recorded->bounds_before.bounds,
                       contract->collection.bounds.items[i]);
    }
    return take_latest_bounds(replay, &recorded->bounds_after, error);
}

static hl_status take_down(struct recorded_scene *recorded, const struct strategy_list *strategies,
                           bool were_named, struct hl_error *error)
{
    struct scene *scene = &recorded->scene;
    TRY(find_event(recorded, error));
    TRY(attach(recorded, strategies, were_named, error));
    TRY(play_collection(recorded, error));
    note_fates(recorded);
    ask_after(scene);
    describe_recorded_heap(recorded);
    TRY(describe_recorded_graph(recorded, error));
    describe_recorded_steps(recorded);
    rerun_take_warning(&recorded->rerun);
    const char *warning = recorded->rerun.outcome.warning;
    scene->json = json_merged(
        scene->json,
        json_pack("{s:o, s:[o*], s:n, s:n}", "recording", recording_json(recorded->recording),
                  "warnings", warning ? json_text(warning) : NULL, "callbacks", "stopped"));
    return error_from_status(error, scene->out_of_memory || !scene->json ? HL_NO_MEMORY : HL_OK);
}

/* The one that it was recorded with comes first, since the file is sure to hold what that needs. */
static struct strategy_list with_its_own(const struct strategy_list *usual, const char *name)
{
    const struct hl_strategy *own = hl_strategy_named(name);
    struct strategy_list strategies = {own && own->list, {own}};
    for (size_t i = 0; i < usual->count; i++)
        if (usual->items[i] != own)
            strategies.items[strategies.count++] = usual->items[i];
    return strategies;
}

hl_status explain_recording(const struct experiment *experiment,
                            const struct strategy_list *strategies, bool were_named,
                            uint64_t number, json_t **result, struct hl_error *error)
{
    const struct recording *recording = experiment->traits.recording;
    struct strategy_list chosen =
        were_named ? *strategies : with_its_own(strategies, recording->header.strategy);
    struct recorded_scene recorded = {
        {.hub = &recorded.rerun.replay.hub,
         .find = find_in_replay,
         .tag_bytes = recording->header.tag_bytes,
         .number = number ? number : first_finished(recording),
         .json = json_result(experiment->source.name, experiment->seed, &experiment->settings)},
        .recording = recording};
    hl_status status = rerun_open(&recorded.rerun, experiment, NULL, false, error);
    if (status == HL_OK)
        status = gc_history_read(experiment, (struct record_request){0}, &recorded.history, error);
    if (status == HL_OK && (status = take_down(&recorded, &chosen, were_named, error)) != HL_OK)
        error_prefix(error, "%s: ", experiment->source.name);
    rerun_close(&recorded.rerun);
    gc_history_free(&recorded.history);
    vec_free(&system_allocator, &recorded.bounds_before.bounds);
    vec_free(&system_allocator, &recorded.bounds_after.bounds);
    scene_free(&recorded.scene);
    *result = status == HL_OK ? recorded.scene.json : NULL;
    if (status != HL_OK)
        json_decref(recorded.scene.json);
    return status;
}
