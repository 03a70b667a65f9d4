#include "check/narrator.h"

#include "base/sort.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

const char *heap_name(unsigned generation)
{
    static const char *const heaps[] = {"the large object heap", "the pinned heap",
                                        "the frozen heap"};
    return generation < HL_LOH ? vm_generation_name(generation)
                               : heaps[min_u64(generation, HL_FROZEN) - HL_LOH];
}

static void add_line(struct narrator *narrator, const struct story_line *line)
{
    struct story *story = &narrator->session->attempt->story;
    if (attempt_has_finding(narrator->session->attempt))
        return;
    pthread_mutex_lock(&narrator->lock);
    if (!narrator->telling.brief || line->marked) {
        if (narrator->held.heading)
            story->lines[story_place(story->told++)] = narrator->held;
        narrator->held.heading = false;
        story->lines[story_place(story->told++)] = *line;
    } else if (line->heading) {
        narrator->held = *line;
    }
    pthread_mutex_unlock(&narrator->lock);
}

void narrate(struct narrator *narrator, bool marked, const char *format, ...)
{
    struct story_line line = {.marked = marked};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    add_line(narrator, &line);
}

void narrate_heading(struct narrator *narrator, uint64_t step, const char *text)
{
    struct story_line line = {.step = step, .heading = true};
    snprintf(line.text, sizeof line.text, "%.*s", (int)sizeof line.text - 1, text);
    add_line(narrator, &line);
}

/* What the profiler says of the object now, as a clause to follow what really became of it. */
static struct shown belief_about(struct narrator *narrator, node_id id)
{
    struct referee *referee = &narrator->session->referee;
    const struct node *node = node_at(&referee->model, id);
    struct hl_tracked answer;
    if (!(narrator->session->attempt->answers & HL_ANSWERS_IDENTITY) || id == referee->newborn ||
        (narrator->telling.brief && !is_suspect(narrator, node->serial)))
        return (struct shown){""};
    if (vm_hub(referee->vm)->muted)
        return formatted("; the profiler is not attached yet");
    if (referee_ask(referee, narrator->session->profiler, id, &answer) != HL_OK)
        return formatted("; the profiler does not %s it", node->id ? "know" : "track");
    if (answer.weight == 1)
        return formatted("; the profiler calls it id %" PRIu64, answer.id);
    return formatted("; the profiler calls it id %" PRIu64 ", weight %.4g", answer.id,
                     answer.weight);
}

static struct object_place place_of(const struct referee *referee, node_id id)
{
    const struct node *node = node_at(&referee->model, id);
    return (struct object_place){node->serial, hl_address_of(referee->vm, node->at),
                                 hl_generation_of(referee->vm, node->at), node->id, id};
}

static node_id node_of(const struct model *model, hl_ref object)
{
    for (unsigned age = 0; age < AGES; age++) {
        const node_list *list = &model->of_age[age];
        if (list->count && node_at(model, list->items[list->count - 1])->at == object)
            return list->items[list->count - 1];
    }
    for (unsigned age = 0; age < AGES; age++)
        for (size_t i = 0; i < model->of_age[age].count; i++)
            if (node_at(model, model->of_age[age].items[i])->at == object)
                return model->of_age[age].items[i];
    return 0;
}

void narrate_birth(struct narrator *narrator, hl_ref created)
{
    const struct referee *referee = &narrator->session->referee;
    node_id id = node_of(&referee->model, created);
    if (!id)
        return;
    struct object_place born = place_of(referee, id);
    if (born.id)
        map_put(&system_allocator, &narrator->serials, born.id, born.serial);
    narrate(narrator, is_suspect(narrator, born.serial),
            "object %" PRIu64 " is at 0x%" PRIx64 " in %s%s", born.serial, born.address,
            heap_name(born.generation), belief_about(narrator, id).text);
}

static void note_places(struct narrator *narrator)
{
    const struct referee *referee = &narrator->session->referee;
    const struct model *model = &referee->model;
    narrator->before.count = 0;
    for (unsigned age = 0; age < AGES; age++)
        for (size_t i = 0; i < model->of_age[age].count; i++)
            (void)vec_push(&system_allocator, &narrator->before,
                           place_of(referee, model->of_age[age].items[i]));
    vec_sort(&system_allocator, &narrator->before);
}

static void note_start(struct narrator *narrator)
{
    const struct referee *referee = &narrator->session->referee;
    note_places(narrator);
    if (referee->in_background && vm_takes_in(referee->vm, HL_GEN2)) {
        narrate(narrator, false, "collection %" PRIu64 " ends its marking, in a pause",
                referee->collections);
        return;
    }
    narrate(narrator, false, "collection %" PRIu64 " starts, of %s%s", referee->collections,
            vm_takes_in(referee->vm, HL_GEN2)   ? "the whole heap"
            : vm_takes_in(referee->vm, HL_GEN1) ? "gen0 and gen1"
                                                : "gen0",
            referee->newborn ? ", inside the allocation's callback" : "");
}

static void narrate_fate(struct narrator *narrator, const struct object_place *was, bool survived)
{
    bool marked = is_suspect(narrator, was->serial);
    bool collected = vm_takes_in(narrator->session->vm, was->generation);
    if (!survived) {
        narrate(narrator, marked, "object %" PRIu64 " died at 0x%" PRIx64, was->serial,
                was->address);
        return;
    }
    struct object_place now = place_of(&narrator->session->referee, was->node);
    if (now.id)
        map_put(&system_allocator, &narrator->serials, now.id, now.serial);
    if (!collected && !marked)
        return;
    const char *fate = !collected                    ? "was left out, at"
                       : now.address == was->address ? "stayed at"
                                                     : "moved to";
    narrate(narrator, marked, "object %" PRIu64 " %s 0x%" PRIx64 " in %s%s", was->serial, fate,
            now.address, heap_name(now.generation), belief_about(narrator, was->node).text);
}

static void note_finish(struct narrator *narrator)
{
    const struct model *model = &narrator->session->referee.model;
    bool *present = calloc(model->nodes.count + 1, sizeof *present);
    if (!present)
        return;
    for (unsigned age = 0; age < AGES; age++)
        for (size_t i = 0; i < model->of_age[age].count; i++)
            present[model->of_age[age].items[i]] = true;
    for (size_t i = 0; i < narrator->before.count; i++)
        narrate_fate(narrator, &narrator->before.items[i], present[narrator->before.items[i].node]);
    free(present);
}

void narrate_collection(struct narrator *narrator, bool finished)
{
    (finished ? note_finish : note_start)(narrator);
}

void narrate_background(struct narrator *narrator, enum background_moment moment)
{
    static const char *const tellings[] = {
        [BACKGROUND_BEGINNING] = "starts in the background, of the whole heap",
        [BACKGROUND_SWEPT] = "has swept the heap",
        [BACKGROUND_FINISHED] = "has ended, while the program runs"};
    if (moment == BACKGROUND_SWEPT) /* for naming the objects in the late ranges */
        note_places(narrator);
    if (tellings[moment])
        narrate(narrator, false, "collection %" PRIu64 " %s",
                narrator->session->referee.collections, tellings[moment]);
}

/* An answer that is wrong at birth leaves the object without an id. */
uint64_t narrator_suspect(const struct narrator *narrator)
{
    const struct referee *referee = &narrator->session->referee;
    const struct judge *judge = &referee->judge;
    const uint64_t *serial =
        judge->suspect_id ? map_find(&narrator->serials, judge->suspect_id) : NULL;
    if (judge->suspect_serial || serial)
        return serial ? *serial : judge->suspect_serial;
    return judge->charge == CHARGE_WEIGHT ? referee->model.born : 0;
}

hl_status narrator_start(struct check_session *session)
{
    struct narrator *narrator = session->narrator = malloc(sizeof *narrator);
    if (!narrator)
        return HL_NO_MEMORY;
    struct settings in_force = vm_settings_in_force(&session->test->settings);
    *narrator =
        (struct narrator){session, *session->telling, PTHREAD_MUTEX_INITIALIZER,
                          .names_threads = settings_find(&in_force, "ranges.threads")->value > 1};
    narrator->died = session->profiler->died;
    narrator->died_user = session->profiler->died_user;
    session->profiler->died = narrate_deaths;
    session->profiler->died_user = narrator;
    return HL_OK;
}

void narrator_free(struct narrator *narrator)
{
    if (!narrator)
        return;
    map_free(&system_allocator, &narrator->watches);
    map_free(&system_allocator, &narrator->roots);
    map_free(&system_allocator, &narrator->serials);
    vec_free(&system_allocator, &narrator->before);
    free(narrator);
}
