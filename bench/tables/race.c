#include "bench/tables/race.h"

enum { LOOKUP_TURNS = 3 };

struct contestant *race_enter(struct race *race, const struct hl_strategy *strategy, bool scattered)
{
    must(race->count < MAX_RUNNERS, "too many tables");
    struct runner *runner = &race->runners[race->count++];
    *runner = (struct runner){.scattered = scattered};
    contestant_start(&runner->contestant, strategy);
    return &runner->contestant;
}

void race_keep(struct race *race, size_t count)
{
    while (race->count > count) {
        struct runner *runner = &race->runners[--race->count];
        contestant_destroy(&runner->contestant);
        vec_free(&system_allocator, &runner->ids);
    }
}

void race_destroy(struct race *race)
{
    race_keep(race, 0);
    model_destroy(&race->heap);
    step_free(&race->scattered);
}

static bool answers(const struct runner *runner)
{
    return runner->contestant.profiler->strategy.find_address != NULL;
}

static void follow_births(const struct race *race, struct runner *runner, const object_list *births)
{
    for (uint64_t serial; (serial = runner->ids.count * race->stride) < race->heap.allocated;)
        APPEND(&runner->ids, contestant_find(&runner->contestant,
                                             &births->items[serial - births->items->serial]));
}

static void check_deaths(const struct race *race, struct runner *runner)
{
    const struct model_heap *heap = &race->heap;
    must(runner->contestant.deaths == heap->allocated - model_objects(heap),
         "a table reported the wrong number of deaths");
    if (race->stride > 1)
        return;
    for (size_t i = 0; i < heap->dead_serials.count; i++)
        runner->dead_id_sum += runner->ids.items[heap->dead_serials.items[i]];
    must(runner->dead_id_sum == runner->contestant.dead_id_sum,
         "a table reported the wrong deaths");
}

static void take_turn(const struct race *race, struct runner *runner)
{
    const struct step *step = runner->scattered ? &race->scattered : &race->heap.step;
    contestant_allocate(&runner->contestant, step);
    if (answers(runner))
        follow_births(race, runner, &step->births);
    contestant_collect(&runner->contestant, step);
    if (answers(runner))
        check_deaths(race, runner);
}

/* The order is drawn afresh for each step, so that no table always finds the cache as one other
 * left it. */
void race_step(struct race *race, unsigned oldest)
{
    size_t before = model_objects(&race->heap), order[MAX_RUNNERS] = {0};
    model_step(&race->heap, oldest);
    race->most_objects = max_u64(race->most_objects, before + race->heap.step.births.count);
    struct random random = {race->heap.allocated};
    for (size_t i = 0; i < race->count; i++) {
        size_t other = random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = i;
        if (race->runners[i].scattered)
            scatter_step(&race->heap.step, &race->scattered);
    }
    for (size_t turn = 0; turn < race->count; turn++)
        take_turn(race, &race->runners[order[turn]]);
}

void race_grow(struct race *race, double objects)
{
    while ((double)model_objects(&race->heap) < objects)
        race_step(race, model_gen1_is_full(&race->heap));
}

static struct object as_seen_by(const struct runner *runner, struct object object)
{
    if (runner->scattered)
        object.address = scattered_address(object.address);
    return object;
}

void race_look_up(struct race *race)
{
    const object_list *old = &race->heap.generations[HL_CLR_GEN2].objects;
    object_list wanted = {0};
    for (uint64_t turn = 0; turn < LOOKUP_TURNS; turn++)
        for (struct runner *runner = race->runners; runner < race->runners + race->count;
             runner++) {
            struct random random = {turn};
            for (wanted.count = 0; answers(runner) && wanted.count < LOOKUPS / LOOKUP_TURNS;)
                APPEND(&wanted, as_seen_by(runner, old->items[random_below(&random, old->count)]));
            contestant_look_up(&runner->contestant, &wanted);
        }
    vec_free(&system_allocator, &wanted);
}

static void check_ids(const struct race *race, struct runner *runner, const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].serial % race->stride == 0) {
            struct object object = as_seen_by(runner, objects->items[i]);
            must(contestant_find(&runner->contestant, &object) ==
                     runner->ids.items[object.serial / race->stride],
                 "a table changed an object's id");
        }
}

void race_check(struct race *race)
{
    for (struct runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        if (!answers(runner))
            continue;
        for (size_t age = 0; age < MODEL_GENERATIONS; age++)
            check_ids(race, runner, &race->heap.generations[age].objects);
        contestant_check_count(&runner->contestant, race->heap.allocated,
                               model_objects(&race->heap));
    }
}
