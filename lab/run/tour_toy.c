/* A tour of a toy run. It stops in GCEnd, where every profiler has finished with the collection and
 * the program has yet to resume. */
#include "lab/run/tour.h"

struct guide {
    struct client client;
    struct tour *tour;
    struct trial trial;
    hl_status status;
    struct hl_error *error;
};

static hl_status pass(struct guide *guide, enum landmark_kind kind)
{
    struct tour *tour = guide->tour;
    if (!vec_push(&system_allocator, &tour->passed, kind))
        return error_from_status(guide->error, HL_NO_MEMORY);
    tour->at = (struct landmark){kind, 0, tour->passed.count};
    ledger_count_collection(&tour->ledger);
    if (!tour_stops_at(tour, tour->at))
        return HL_OK;
    profiler_catch_up(guide->trial.profiler);
    return tour->arrive(tour->user, tour, guide->error);
}

static void collection_ended(struct hl_env *env, uint32_t number, uint32_t generation)
{
    (void)number;
    struct guide *guide = env->profiler;
    struct ledger *ledger = &guide->tour->ledger;
    const struct hub_env *neighbours = hub_env_of(env)->thread->envs;
    ledger->amid_birth =
        ledger->needs && neighbours[ledger->subject->index].moment == MOMENT_RUNNING;
    if (guide->status == HL_OK)
        guide->status =
            pass(guide, generation == HL_CLR_GEN2 ? LANDMARK_FULL_COLLECTION : LANDMARK_NONE);
}

static hl_status initialize(struct hl_env *env)
{
    client_adopt(env);
    TRY(env->clr->SetEventMask2(env, 0, HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC, 0);
}

static hl_status play_with_stops(struct guide *guide, struct hl_error *error)
{
    static const struct hl_clr_callbacks callbacks = {
        .size = sizeof callbacks, .Initialize = initialize, .GCEnd = collection_ended};
    const struct hl_strategy strategy = {.size = sizeof strategy,
                                         .name = "the guide",
                                         .settings = guide->client.no_settings,
                                         .clr = &callbacks};
    struct tour *tour = guide->tour;
    struct hub *hub = vm_hub(guide->trial.vm);
    const char *late = hub->muted ? "under vm.attach, collections are numbered from when profilers "
                                    "attach, and a strategy may not know the objects from before"
                                  : NULL;
    if (tour->arrive)
        TRY(tour_attach_ledger(tour, guide->trial.profiler, error));
    if (tour->prepare)
        TRY(tour->prepare(tour->user, hub, error));
    TRY(hub_attach(hub, &strategy, &tour->experiment->settings, 0, NULL, error));
    TRY(trial_play(&guide->trial, error));
    TRY(guide->status);
    if (hub->muted)
        return FAIL(error, HL_NOT_FOUND,
                    "the run ended before profilers attached; lower vm.attach");
    if (tour->witness)
        tour->witness->warning = guide->trial.outcome.warning ? guide->trial.outcome.warning : late;
    if (tour->to)
        return timeline_check(&tour->passed, tour->to, false, error);
    return tour->arrive ? tour->arrive(tour->user, tour, error) : HL_OK;
}

hl_status tour_toy(struct tour *tour, struct hl_error *error)
{
    struct guide guide = {.tour = tour, .error = error};
    hl_status status = trial_open(&guide.trial, tour->experiment,
                                  tour->witness ? tour->witness->strategy : NULL, false, error);
    if (status == HL_OK)
        status = play_with_stops(&guide, error);
    trial_close(&guide.trial);
    return status;
}
