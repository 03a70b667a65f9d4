/* The first run, which takes down the scene, and the whole explanation. */
#include "lab/explain/scene.h"
#include "lab/explain/steps.h"
#include "lab/run/report_parts.h"
#include "workloads/scenario.h"

#include <inttypes.h>

/* Past this, repeats of a callback are only counted. */
enum { EVENTS_IN_FULL = 4 * MOST_OBJECTS };

/* Of a large heap, the named objects up to half, and then the samples. */
static void choose_shown(struct scene *scene)
{
    size_t shown = 0;
    scene->complete = scene->subjects.count <= MOST_OBJECTS;
    for (size_t i = 0; i < scene->subjects.count; i++) {
        struct subject *subject = &scene->subjects.items[i];
        subject->shown = scene->complete || (subject->name && shown < MOST_OBJECTS / 2);
        shown += subject->shown;
    }
    if (!scene->complete)
        show_samples(scene, MOST_OBJECTS - shown);
}

static void reach_stage(struct scene *scene, enum scene_stage stage)
{
    scene->stage = stage;
    if (stage < SCENE_OVER)
        scene->logged_by[stage] = scene->log->events.count;
    else
        event_log_stop(scene->log);
}

/* A background collection has freed its objects long before it ends. */
static bool has_ended(const struct scene *scene)
{
    return scene->stage == SCENE_FINISHED && !scene->background.is_running;
}

static void close_before_next_collection(struct scene *scene)
{
    if (has_ended(scene)) {
        ask_after_samples(scene);
        reach_stage(scene, SCENE_OVER);
    }
}

static void background_reached(void *user, enum background_moment moment)
{
    struct scene *scene = user;
    if (vm_background_number(scene->vm) == scene->number)
        follow_background(scene, moment);
    else
        close_before_next_collection(scene);
}

static void starting(void *user, const struct collection *collection)
{
    struct scene *scene = user;
    close_before_next_collection(scene);
    if (collection->number != scene->number)
        return;
    line_up_subjects(scene);
    choose_shown(scene);
    describe_heap_before(scene);
    describe_roots_and_cards(scene);
    ask_before(scene);
    if (collection->background) {
        describe_early_marks(scene);
        event_log_resume(scene->log);
    } else {
        event_log_start(scene->log);
    }
    reach_stage(scene, SCENE_STARTED);
}

static void planned(void *user, const struct collection *collection)
{
    struct scene *scene = user;
    if (collection->number != scene->number)
        return;
    describe_marking(scene);
    describe_plan(scene);
    reach_stage(scene, SCENE_PLANNED);
}

static void describe_outcome(struct scene *scene)
{
    describe_heap_after(scene);
    describe_relocations(scene);
    reach_stage(scene, SCENE_FINISHED);
}

static void finished(void *user, const struct collection *collection)
{
    struct scene *scene = user;
    if (collection->number != scene->number)
        return;
    describe_outcome(scene);
    if (collection->background)
        event_log_stop(scene->log);
    else
        ask_after(scene);
}

static void note_birth(struct scene *scene, uint64_t serial, hl_ref object)
{
    scene->born = serial;
    if (scene->stage == SCENE_AHEAD) {
        follow_object(scene, serial, object);
        return;
    }
    hl_handle_free(scene->vm, scene->newest.handle);
    scene->newest = subject_for(scene->vm, serial, object);
    scene->newest.shown = true;
    scene->out_of_memory |= vm_handle_new_unseen(scene->vm, object, &scene->newest.handle) != HL_OK;
}

static void announcing(void *user, hl_ref object, profiler_set sampled_by)
{
    struct scene *scene = user;
    note_birth(scene, scene->trial.player.objects_allocated + 1, object);
    for (size_t i = 0; has_ended(scene) && i < scene->opinions.count; i++)
        scene->opinions.items[i].sampled =
            sampled_by & profiler_bit(scene->opinions.items[i].profiler);
}

static void named(void *user, const char *name)
{
    struct scene *scene = user;
    uint32_t index;
    if (!names_intern(&system_allocator, &scene->names, name, strlen(name), &index)) {
        scene->out_of_memory = true;
        return;
    }
    name = scene->names.texts.items[index];
    if (scene->newest.serial == scene->born)
        scene->newest.name = name;
    else if (scene->stage == SCENE_AHEAD && scene->subjects.count)
        scene->subjects.items[scene->subjects.count - 1].name = name;
}

/* A sample is looked at only now, because its name comes after its allocation. */
static void about_to_play(void *user, const struct op *op)
{
    struct scene *scene = user;
    tell_operation(scene, op);
    if (has_ended(scene) && !ask_after_samples(scene))
        reach_stage(scene, SCENE_OVER);
}

static hl_status played(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    struct scene *scene = user;
    if (created && scene->born < scene->trial.player.objects_allocated)
        note_birth(scene, scene->trial.player.objects_allocated, created);
    tell_effects(scene, op, created);
    if (scene->out_of_memory)
        return error_from_status(error, HL_NO_MEMORY);
    return scene->stage == SCENE_OVER ? FAIL(error, HL_LIMIT, "the scene is over") : HL_OK;
}

static void line_finished(void *user)
{
    struct scene *scene = user;
    if (scene->stage == SCENE_OVER || scene->trial.player.lines.run != scene->lines_run)
        return;
    line_up_subjects(scene);
    choose_shown(scene);
    describe_line(scene);
    reach_stage(scene, SCENE_OVER);
    player_fail(&scene->trial.player, HL_LIMIT, "the scene is over");
}

/* Both runs must have the same profilers, to be the same run. */
static hl_status open_run(struct trial *trial, const struct experiment *experiment,
                          const struct strategy_list *strategies, struct event_log **log,
                          struct hl_error *error)
{
    TRY(trial_open(trial, experiment, NULL, false, error));
    trial->player.may_lose_objects = trial->player.lines.are_counted = true;
    for (size_t i = 0; i < strategies->count; i++)
        TRY(vm_attach(trial->vm, strategies->items[i], &experiment->settings, NULL, error));
    return event_log_attach(trial->vm, &experiment->settings,
                            experiment->source.kind == &scenario_file, log, error);
}

static hl_status play_to_the_scene(struct scene *scene, struct hl_error *error)
{
    struct player *player = &scene->trial.player;
    scene->vm = scene->trial.vm;
    scene->hub = vm_hub(scene->vm);
    scene->find = find_on_toy;
    scene->tag_bytes = vm_tag_bytes(scene->vm);
    scene->log->merges_from = EVENTS_IN_FULL;
    vm_observe(scene->vm, (struct vm_observer){announcing, starting, NULL, planned, finished,
                                               .user = scene, .background = background_reached});
    player->observer =
        (struct op_observer){.before = about_to_play, .after = played, .user = scene};
    player->named = named;
    player->named_user = scene;
    player->lines.finished = scene->number ? NULL : line_finished;
    player->lines.user = scene;
    hl_status status = trial_play(&scene->trial, error);
    if (scene->stage < SCENE_PLANNED && status != HL_OK)
        return status;
    if (scene->stage < SCENE_PLANNED && !scene->number)
        return FAIL(error, HL_INVALID, "the scenario ends after running %" PRIu64 " lines",
                    player->lines.run);
    if (scene->stage < SCENE_PLANNED)
        return FAIL(error, HL_INVALID, "there is no collection %" PRIu64 ": the run has %" PRIu64,
                    scene->number, vm_collections(scene->vm));
    /* The verifier stops a run before anyone hears that the collection has finished. */
    if (scene->stage == SCENE_PLANNED)
        describe_outcome(scene);
    if (scene->number) {
        describe_callbacks(scene);
        describe_steps(scene->json);
    }
    return error_from_status(error, scene->out_of_memory || !scene->json ? HL_NO_MEMORY : HL_OK);
}

static hl_status add_lives(const struct experiment *experiment,
                           const struct strategy_list *strategies, uint64_t number, json_t *result,
                           struct hl_error *error)
{
    struct trial trial;
    struct event_log *log;
    hl_status status = open_run(&trial, experiment, strategies, &log, error);
    if (status == HL_OK)
        status = trace_lives(&trial, number, result, error);
    const char *stopped = status == HL_OK ? vm_corruption(trial.vm) : error->message;
    json_object_set_new(result, "stopped", *stopped ? json_text(stopped) : json_null());
    trial_close(&trial);
    return status;
}

static hl_status explain_scene(const struct experiment *experiment,
                               const struct strategy_list *strategies, struct scene scene,
                               json_t **result, struct hl_error *error)
{
    scene.json = json_toy_result(experiment->source.name, experiment->seed, &experiment->settings);
    hl_status status = open_run(&scene.trial, experiment, strategies, &scene.log, error);
    if (status == HL_OK)
        status = play_to_the_scene(&scene, error);
    trial_close(&scene.trial);
    scene_free(&scene);
    *result = status == HL_OK ? scene.json : NULL;
    uint64_t number =
        scene.number ? scene.number : count_at(json_object_get(scene.json, "line"), "collections");
    if (status == HL_OK)
        return add_lives(experiment, strategies, number, scene.json, error);
    json_decref(scene.json);
    return status;
}

hl_status explain(const struct experiment *experiment, const struct strategy_list *strategies,
                  uint64_t number, json_t **result, struct hl_error *error)
{
    return explain_scene(experiment, strategies, (struct scene){.number = number}, result, error);
}

hl_status explain_line(const struct experiment *experiment, const struct strategy_list *strategies,
                       uint64_t lines_run, json_t **result, struct hl_error *error)
{
    return explain_scene(experiment, strategies, (struct scene){.lines_run = lines_run}, result,
                         error);
}
