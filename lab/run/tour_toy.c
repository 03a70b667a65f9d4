/* A tour of a toy run. It stops in GCEnd, where every profiler has finished with the collection and
 * the program has yet to resume. */
#include "lab/run/tour.h"
#include "lab/run/trial.h"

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
    if (!vec_push(&system_allocator, &tour->passed.points, ((struct timeline_point){kind})))
        return error_from_status(guide->error, HL_NO_MEMORY);
    tour->at = (struct landmark){kind, 0, tour->passed.points.count};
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

hl_status toy_stop_at_collections(struct tour *tour, struct hl_error *error)
{
    struct guide guide = {.tour = tour, .error = error};
    hl_status status = trial_open(&guide.trial, tour->experiment,
                                  tour->witness ? tour->witness->strategy : NULL, false, error);
    if (status == HL_OK)
        status = play_with_stops(&guide, error);
    trial_close(&guide.trial);
    return status;
}

hl_status toy_list_collections(const struct experiment *experiment, struct witness *witness,
                               struct timeline *found, struct hl_error *error)
{
    struct tour tour = {experiment, witness};
    hl_status status = tour_run(&tour, error);
    *found = tour.passed;
    return status;
}

struct walk {
    struct graph_request *request;
    struct tour tour;
    struct graph_walker walker;
    hl_status status;
};

static bool begin_graph(void *user)
{
    struct walk *walk = user;
    struct graph_request *request = walk->request;
    uint64_t number = walk->tour.passed.points.count + 1;
    if (request->at && number != request->at)
        return false;
    request->restart(request->user);
    request->as_of = (struct landmark){LANDMARK_FULL_COLLECTION, 0, number};
    walk->status = HL_OK;
    return true;
}

static void add_item(void *user, struct hl_env *env, const struct graph_item *item)
{
    struct walk *walk = user;
    const char *name = NULL;
    if (item->kind == GRAPH_OBJECT && env->clr->GetClassName(env, item->type, &name) != HL_OK)
        name = UNKNOWN_NAME;
    if (item->method && env->clr->GetFunctionName(env, item->method, &name) != HL_OK)
        name = NULL;
    if (walk->status == HL_OK)
        walk->status = walk->request->visit(walk->request->user, item, name);
}

static void end_graph(void *user, hl_status walked)
{
    struct walk *walk = user;
    if (walk->status == HL_OK)
        walk->status = walked;
}

static hl_status attach_walker(void *user, struct hub *hub, struct hl_error *error)
{
    struct walk *walk = user;
    walk->walker.sink = (struct graph_sink){begin_graph, add_item, end_graph, walk};
    return graph_walker_attach(&walk->walker, hub, SURFACE_CLR, error);
}

hl_status toy_read_graph(const struct experiment *experiment, struct graph_request *request,
                         struct hl_error *error)
{
    struct witness nobody = {0};
    struct walk walk = {
        request, {experiment, &nobody, .to = request->at, .prepare = attach_walker, .user = &walk}};
    hl_status status = tour_run(&walk.tour, error);
    request->warning = nobody.warning;
    if (status == HL_OK)
        status = timeline_check(&walk.tour.passed, request->at, true, error);
    timeline_free(&walk.tour.passed);
    TRY(status);
    return error_from_status(error, walk.status);
}
