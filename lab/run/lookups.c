#include "lab/run/lookups.h"

#include "profapi/answers.h"
#include "toyvm/inspect.h"

const struct hl_setting lookup_rate_setting = HL_SETTING(
    FRACTION, "lookup.rate",
    "how many times a strategy is asked for a random object's id, per allocation (0 to 1)",
    .initial = 0);

/* A larger sample would make collections slow with its weak handles. */
#define MOST_CANDIDATES_SHARE (HL_FRACTION_ONE / 16)

void lookups_init(struct lookups *lookups, const struct settings *settings, uint64_t seed,
                  hl_profiler *profiler, struct lookup_results *results)
{
    *lookups = (struct lookups){profiler ? settings_get(settings, &lookup_rate_setting) : 0,
                                random_stream(seed, "lookups"), profiler, results};
}

void lookups_free(struct lookups *lookups)
{
    vec_free(&system_allocator, &lookups->candidates);
}

/* The referee checks every id at each birth and collection. In between, it is enough that an answer
 * has the object's size and the id that was given before, which is in `id`. */
static void check_answer(struct lookups *lookups, hl_status status, const struct hl_tracked *found,
                         uint64_t bytes, hl_id *id)
{
    struct lookup_results *results = lookups->results;
    const hl_profiler *profiler = lookups->profiler;
    bool may_drop = profiler->stopped || (profiler->strategy.answers & HL_ANSWERS_BOUNDED);
    bool is_wrong =
        status == HL_OK ? found->bytes != bytes || (*id && found->id != *id) : *id && !may_drop;
    results->asked++;
    if (is_wrong && !results->first_wrong)
        results->first_wrong = results->asked;
    if (status != HL_OK)
        return;
    results->answered++;
    results->id_sum += found->id;
    *id = found->id;
}

/* Those that have died are dropped as they are drawn. */
static void look_up_candidate(struct lookups *lookups)
{
    while (lookups->candidates.count > 0) {
        struct candidate *drawn =
            &lookups->candidates.items[random_below(&lookups->random, lookups->candidates.count)];
        hl_ref object = hl_handle_get(lookups->vm, drawn->handle);
        if (object) {
            struct hl_tracked found;
            hl_status status = vm_ask(lookups->vm, lookups->profiler, object, &found);
            check_answer(lookups, status, &found, drawn->bytes, &drawn->id);
            return;
        }
        hl_handle_free(lookups->vm, drawn->handle);
        *drawn = lookups->candidates.items[--lookups->candidates.count];
    }
}

static void before(void *user, const struct op *op)
{
    const struct op_observer *next = &((struct lookups *)user)->next;
    next->before(next->user, op);
}

static void finalizing(void *user, hl_ref object)
{
    const struct op_observer *next = &((struct lookups *)user)->next;
    next->finalizing(next->user, object);
}

static hl_status after(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    struct lookups *lookups = user;
    if (lookups->next.after)
        TRY(lookups->next.after(lookups->next.user, op, created, error));
    if (!created)
        return HL_OK;
    if (random_chance(&lookups->random, min_u64(lookups->rate, MOST_CANDIDATES_SHARE))) {
        struct candidate candidate = {.bytes = op->bytes};
        TRY(error_from_status(error,
                              vm_handle_new_unseen(lookups->vm, created, &candidate.handle)));
        if (!vec_push(&system_allocator, &lookups->candidates, candidate))
            return error_from_status(error, HL_NO_MEMORY);
    }
    if (random_chance(&lookups->random, lookups->rate))
        look_up_candidate(lookups);
    return HL_OK;
}

void lookups_watch(struct lookups *lookups, struct player *player)
{
    if (lookups->rate == 0)
        return;
    lookups->vm = player->vm;
    lookups->next = player->observer;
    player->observer = (struct op_observer){lookups->next.before ? before : NULL, after,
                                            lookups->next.finalizing ? finalizing : NULL, lookups};
}

/* The draw is even over the heap's pages, and then over a page's objects. */
static void look_up_derived(struct lookups *lookups, struct replay *replay)
{
    const struct derived_heap *heap = &replay->contract.heap;
    if (heap->pages.count == 0)
        return;
    struct derived_page *page =
        heap->pages.items[random_below(&lookups->random, heap->pages.count)].page;
    if (page->objects.count == 0)
        return;
    struct derived_object *object =
        &page->objects.items[random_below(&lookups->random, page->objects.count)];
    struct hl_tracked found;
    hl_id judged = lookups->profiler->strategy.answers & HL_ANSWERS_IDENTITY ? object->id : 0;
    hl_status status = replay_ask(replay, lookups->profiler, object, &found);
    check_answer(lookups, status, &found, object->bytes, &judged);
}

hl_status lookups_replay_until(struct lookups *lookups, struct replay *replay, uint64_t records,
                               struct hl_error *error)
{
    while (lookups->rate && replay->reader.records < records) {
        TRY(replay_until(replay, replay->reader.records + 1, error));
        for (; !replay->collecting && lookups->born < replay->contract.born.objects;
             lookups->born++)
            if (random_chance(&lookups->random, lookups->rate))
                look_up_derived(lookups, replay);
    }
    return HL_OK;
}
