/* A whole scenario at a glance: when each line, collection, question and printed text comes, and
 * what the run costs. It has no heap in it, so it stays small however long the run is. */
#include "lab/explain/scene.h"
#include "lab/run/report_parts.h"
#include "workloads/lesson.h"

#include <stdlib.h>

enum { MOST_COLLECTIONS = 1000, MOST_PRINTED_BYTES = 16 * 1024 };

struct outline {
    struct trial trial;
    json_t *json;
    VEC(uint64_t) first_runs; /* by the line's number, less one */
    char *printed;
    size_t printed_length, printed_listed;
    struct question_list questions;
    struct {
        uint64_t asked, answered;
    } question_runs[MOST_QUESTIONS];
    uint64_t most_used; /* of the heap as a collection began, gaps included */
    bool out_of_memory;
};

static void note_printed(struct outline *outline)
{
    struct player *player = &outline->trial.player;
    if (!player->transcript || (size_t)ftell(player->transcript) == outline->printed_listed)
        return;
    fflush(player->transcript);
    if (outline->printed_length > MOST_PRINTED_BYTES) {
        outline->printed[MOST_PRINTED_BYTES] = '\0';
        player->transcript = NULL;
        json_object_set_new(outline->json, "printed_all", json_false());
    }
    json_array_append_new(json_object_get(outline->json, "printed"),
                          json_pack("{s:o, s:o}", "run", json_count(player->lines.run), "text",
                                    json_text(outline->printed + outline->printed_listed)));
    outline->printed_listed = outline->printed_length;
}

static void note_questions(struct outline *outline, uint64_t run)
{
    for (size_t i = 0; i < outline->questions.all.count; i++) {
        if (!outline->question_runs[i].asked)
            outline->question_runs[i].asked = run;
        if (!outline->question_runs[i].answered && outline->questions.all.items[i].answered_line)
            outline->question_runs[i].answered = run;
    }
}

static void line_finished(void *user)
{
    struct outline *outline = user;
    const struct played_lines *lines = &outline->trial.player.lines;
    if (!lines->run)
        return;
    note_printed(outline);
    note_questions(outline, lines->run);
    if (!vec_extend(&system_allocator, &outline->first_runs, lines->number))
        outline->out_of_memory = true;
    else if (!outline->first_runs.items[lines->number - 1])
        outline->first_runs.items[lines->number - 1] = lines->run;
}

static void collected(void *user, const struct collection *collection)
{
    struct outline *outline = user;
    const struct player *player = &outline->trial.player;
    json_t *list = json_list_with_room(outline->json, "collections", MOST_COLLECTIONS);
    if (list)
        json_array_append_new(list, json_collection(player));
    uint64_t used = 0;
    for (enum generation generation = 0; generation < GENERATIONS; generation++)
        used += collection->generations[generation].bytes_before;
    outline->most_used = max_u64(outline->most_used, used);
    if (player->ending)
        return;
    json_t *costs = json_object_get(outline->json, "costs");
    json_increase(costs, "collections", 1);
    json_increase(costs, "full_collections", collection->age == OLDEST);
    json_increase(costs, "moved_bytes", collection->moved_bytes);
    for (enum generation generation = 0; generation < GENERATIONS; generation++)
        json_increase(costs, "survived_bytes", collection->generations[generation].survived_bytes);
}

static void judged(void *user, bool finished)
{
    struct outline *outline = user;
    if (finished)
        collected(outline, heap_collection(vm_heap(outline->trial.vm)));
}

static json_t *json_strategies(const struct trial *trial)
{
    json_t *list = json_array();
    const struct hub *hub = vm_hub(trial->vm);
    for (unsigned i = 0; i < hub->profiler_count; i++) {
        const hl_profiler *profiler = hub->profilers[i];
        bool is_judged = profiler == trial->profiler;
        struct hl_costs costs = {.size = sizeof costs};
        hl_profiler_costs(profiler, &costs);
        if (profiler->strategy.list)
            json_array_append_new(
                list,
                json_pack("{s:s, s:s, s:o, s:o}", "name", profiler->strategy.name, "verdict",
                          verdict_name(is_judged ? trial->outcome.verdict : VERDICT_UNCHECKED),
                          "peak_bytes", json_count(costs.peak_bytes), "work",
                          json_count(work_of(&costs))));
    }
    return list;
}

static json_t *json_questions(const struct outline *outline)
{
    json_t *list = questions_json(&outline->questions);
    for (size_t i = 0, listed = 0; i < outline->questions.all.count; i++)
        if (outline->questions.all.items[i].answered_line)
            json_object_update_new(
                json_array_get(list, listed++),
                json_pack("{s:o, s:o}", "asked_run", json_count(outline->question_runs[i].asked),
                          "answered_run", json_count(outline->question_runs[i].answered)));
    return list;
}

static void conclude(struct outline *outline, const char *stopped)
{
    const struct trial *trial = &outline->trial;
    json_t *first_runs = json_array();
    for (size_t i = 0; i < outline->first_runs.count; i++)
        json_array_append_new(first_runs, json_count(outline->first_runs.items[i]));
    json_object_update_new(json_object_get(outline->json, "costs"),
                           json_pack("{s:o, s:o, s:o}", "objects",
                                     json_count(trial->player.objects_allocated), "bytes",
                                     json_count(trial->player.bytes_allocated), "peak_heap_bytes",
                                     json_count(outline->most_used)));
    outline->json = json_merged(
        outline->json,
        json_pack("{s:o, s:o, s:o, s:o, s:o?}", "lines_run", json_count(trial->player.lines.run),
                  "first_runs", first_runs, "questions", json_questions(outline), "strategies",
                  json_strategies(trial), "stopped", *stopped ? json_text(stopped) : NULL));
}

static hl_status play_whole(struct outline *outline, struct hl_error *error)
{
    struct trial *trial = &outline->trial;
    FILE *transcript = open_memstream(&outline->printed, &outline->printed_length);
    if (!transcript)
        return error_from_status(error, HL_NO_MEMORY);
    json_list_start(outline->json, "collections");
    trial->player.transcript = transcript;
    trial->player.questions = &outline->questions;
    trial->player.may_lose_objects = true;
    trial->player.lines = (struct played_lines){true, line_finished, outline};
    trial->referee.onlooker = judged;
    trial->referee.onlooker_user = outline;
    if (!trial->refereed)
        vm_observe(trial->vm, (struct vm_observer){.collected = collected, .user = outline});
    hl_status status = trial_play(trial, error);
    /* The verifier stops a run before anyone hears that the collection has finished. */
    if (count_at(outline->json, "collections_total") < vm_collections(trial->vm))
        collected(outline, heap_collection(vm_heap(trial->vm)));
    fclose(transcript);
    free(outline->printed);
    conclude(outline, status == HL_OK ? "" : error->message);
    return outline->out_of_memory || !outline->json ? error_from_status(error, HL_NO_MEMORY)
                                                    : status;
}

hl_status outline_scenario(const struct experiment *experiment, const struct hl_strategy *strategy,
                           json_t **result, struct hl_error *error)
{
    /* Without the write barrier the collector is wrong on purpose, so the referee stays away. */
    bool refereed = settings_find(&experiment->settings, "gc.barrier")->value;
    struct outline outline = {0};
    hl_status status = trial_open(&outline.trial, experiment, strategy, refereed, error);
    if (status == HL_OK) {
        outline.json = json_merged(
            json_toy_result(experiment->source.name, experiment->seed, &experiment->settings),
            json_pack("{s:[], s:b, s:{s:i, s:i, s:i, s:i}}", "printed", "printed_all", true,
                      "costs", "collections", 0, "full_collections", 0, "survived_bytes", 0,
                      "moved_bytes", 0));
        status = play_whole(&outline, error);
    }
    trial_close(&outline.trial);
    vec_free(&system_allocator, &outline.first_runs);
    question_list_free(&outline.questions);
    *result = outline.json;
    return status;
}
