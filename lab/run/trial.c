#include "lab/run/trial.h"

#include "base/clock.h"
#include "lab/run/digest.h"
#include "toyvm/inspect.h"

#include <inttypes.h>

hl_status trial_open(struct trial *trial, const struct experiment *experiment,
                     const struct hl_strategy *strategy, bool refereed, struct hl_error *error)
{
    *trial = (struct trial){.experiment = experiment, .outcome.strategy = strategy};
    watched_allocator_init(&trial->memory);
    TRY(vm_create(&experiment->settings, experiment->seed, &trial->memory.allocator, &trial->vm,
                  error));
    trial->player = (struct player){.vm = trial->vm,
                                    .settings = &experiment->settings,
                                    .seed = experiment->seed,
                                    .progress = experiment->progress,
                                    .kept = experiment->source.kept};
    vm_hub(trial->vm)->allocations = &trial->player.objects_allocated;
    trial->player.progress.label = strategy ? strategy->name : experiment->source.name;
    if (refereed && !(trial->digest = digest_start(vm_hub(trial->vm))))
        return error_from_status(error, HL_NO_MEMORY);
    vm_hub(trial->vm)->next_conduct = experiment->conduct;
    hl_status status =
        strategy ? vm_attach(trial->vm, strategy, &experiment->settings, &trial->profiler, error)
                 : HL_OK;
    trial->outcome.declined = status != HL_OK;
    TRY(status);
    trial->refereed = refereed;
    if (refereed)
        referee_start(&trial->referee, &trial->player, trial->profiler);
    return HL_OK;
}

/* A young collection may run inside a background one's first pause. */
static void start_pause(void *user, const struct collection *collection)
{
    (void)collection;
    struct trial *trial = user;
    if (trial->open_pauses++ == 0)
        trial->pause_started_ns = thread_cpu_ns();
}

static void end_pause(void *user, const struct collection *collection)
{
    (void)collection;
    struct trial *trial = user;
    if (--trial->open_pauses == 0)
        trial->outcome.pause_ns += thread_cpu_ns() - trial->pause_started_ns;
}

static void time_background_pause(void *user, enum background_moment moment)
{
    if (moment == BACKGROUND_BEGINNING || moment == BACKGROUND_SWEPT)
        start_pause(user, NULL);
    else if (moment == BACKGROUND_BEGUN || moment == BACKGROUND_REPORTED)
        end_pause(user, NULL);
}

void trial_time_pauses(struct trial *trial)
{
    vm_observe(trial->vm, (struct vm_observer){.collecting = start_pause,
                                               .collected = end_pause,
                                               .background = time_background_pause,
                                               .user = trial});
}

/* The heap's final state goes in too, so that runs differ even under a profiler that hears nothing.
 */
static uint64_t finish_digest(const struct trial *trial, const struct hl_vm_stats *stats)
{
    digest_add(trial->digest, &stats->allocated_bytes, sizeof stats->allocated_bytes);
    digest_add(trial->digest, stats->collections, sizeof stats->collections);
    digest_add(trial->digest, stats->bytes_after, sizeof stats->bytes_after);
    return digest_value(trial->digest);
}

static struct heap_summary summarise_heap(const struct trial *trial,
                                          const struct hl_vm_stats *stats)
{
    struct heap_summary heap = {{trial->player.objects_allocated, stats->allocated_bytes},
                                .has_generations = true,
                                .peak_bytes = stats->peak_region_bytes,
                                .survival = vm_survival(trial->vm)};
    for (int generation = HL_GEN0; generation < HL_GENERATIONS; generation++)
        heap.totals.live_objects += stats->objects_after[generation];
    /* The VM counts a collection for each generation that it takes in. */
    for (int generation = HL_GEN0; generation <= HL_GEN2; generation++)
        heap.collections[generation] =
            stats->collections[generation] -
            (generation < HL_GEN2 ? stats->collections[generation + 1] : 0);
    return heap;
}

hl_status trial_play(struct trial *trial, struct hl_error *error)
{
    const struct source *source = &trial->experiment->source;
    struct player *player = &trial->player;
    struct referee *referee = &trial->referee;
    struct outcome *outcome = &trial->outcome;
    lookups_init(&trial->lookups, player->settings, player->seed, trial->profiler,
                 &outcome->lookups);
    lookups_watch(&trial->lookups, player);
    uint64_t started = thread_cpu_ns();
    source->kind->play(player, source->name);
    vm_hub(trial->vm)->ending = true;
    play_ending(player);
    hl_vm_shut_down(trial->vm);
    outcome->cpu_ns = thread_cpu_ns() - started - player->reading_ns;
    if (!player_ok(player))
        return FAIL(error, player->status, "%s", player->error.message);
    if (trial->memory.has_refused)
        return error_from_status(error, HL_NO_MEMORY);

    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(trial->vm, &stats);
    outcome->collections = stats.collections[HL_GEN0];
    outcome->heap = summarise_heap(trial, &stats);
    outcome->heap.objects_per_range =
        objects_per_range(referee->uninduced.survivors, referee->uninduced.ranges);
    outcome->warning =
        player->objects_allocated ? player->warning : "the source allocates no objects";
    outcome->truth = (struct truth){player->objects_allocated, player->bytes_allocated,
                                    referee->model.objects, referee->model.bytes};
    if (trial->refereed) {
        TRY(referee_finish(referee, error));
        outcome->digest = finish_digest(trial, &stats);
    }
    if (trial->profiler)
        outcome_conclude(outcome, trial->profiler, referee->judging ? &referee->judge : NULL);
    if (outcome->verdict == VERDICT_WRONG && referee->wrong_at)
        error_prefix(&outcome->note, "after collection %" PRIu64 ", ", referee->wrong_at);
    return HL_OK;
}

void trial_close(struct trial *trial)
{
    if (trial->refereed)
        referee_destroy(&trial->referee);
    hl_vm_destroy(trial->vm);
    digest_free(trial->digest);
    lookups_free(&trial->lookups);
    player_destroy(&trial->player);
}
