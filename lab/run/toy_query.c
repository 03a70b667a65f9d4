/* A query of a toy run. It stops in GCEnd, where every profiler has finished with the collection
 * and the program has yet to go on. Collections are numbered as they start. */
#include "lab/run/heap_query.h"
#include "lab/run/trial.h"

struct guide {
    struct client client;
    struct heap_query *query;
    struct trial trial;
    uint64_t unheard;    /* the collections that came before profilers attached */
    uint64_t background; /* the number of the background collection under way, or 0 */
    uint64_t ended;      /* how many have */
    bool owes_last_stop;
    hl_status status;
    struct hl_error *error;
};

static struct landmark landmark_of(const struct heap_query *query, uint64_t number)
{
    return (struct landmark){query->passed.points.items[number - 1].kind, 0, number};
}

static void stop_at(struct guide *guide, uint64_t number)
{
    struct heap_query *query = guide->query;
    query->at = landmark_of(query, number);
    if (guide->status != HL_OK || !query_stops_at(query, query->at))
        return;
    profiler_catch_up(guide->trial.profiler);
    guide->status = query->arrive(query->user, query, guide->error);
}

/* An object that is born while a background collection runs counts as younger than it. */
static void collection_started(struct hl_env *env, uint32_t number, uint32_t generation,
                               uint32_t reason, uint32_t type)
{
    (void)reason;
    struct guide *guide = env->profiler;
    struct timeline *passed = &guide->query->passed;
    struct timeline_point point = {generation == HL_CLR_GEN2 ? LANDMARK_FULL_COLLECTION
                                                             : LANDMARK_NONE};
    if (!vec_push(&system_allocator, &passed->points, point)) {
        guide->status = error_from_status(guide->error, HL_NO_MEMORY);
        env->host->stop(env, HL_NO_MEMORY, NULL);
        return;
    }
    guide->unheard = number - passed->points.count;
    if (type == HL_CLR_GC_BACKGROUND) {
        guide->background = passed->points.count;
        origin_log_count_collection(&guide->query->log);
    }
}

/* Stops must come in the order of their numbers. So the last one waits, if its collection ran
 * inside a background one that is a stop too. */
static void collection_ended(struct hl_env *env, uint32_t runtime_number, uint32_t generation)
{
    (void)generation;
    struct guide *guide = env->profiler;
    struct heap_query *query = guide->query;
    struct origin_log *log = &query->log;
    const struct hub_env *neighbours = hub_env_of(env)->thread->envs;
    uint64_t number = runtime_number - guide->unheard;
    log->amid_birth = log->needs && neighbours[log->subject->index].moment == MOMENT_RUNNING;
    query->passed.points.items[number - 1].end = ++guide->ended;
    if (number == guide->background) {
        guide->background = 0;
        stop_at(guide, number);
        if (guide->owes_last_stop)
            stop_at(guide, query->to);
        guide->owes_last_stop = false;
        return;
    }
    origin_log_count_collection(log);
    if (number == query->to && guide->background &&
        query_stops_at(query, landmark_of(query, guide->background)))
        guide->owes_last_stop = true;
    else
        stop_at(guide, number);
}

static hl_status initialize(struct hl_env *env)
{
    client_adopt(env);
    TRY(env->clr->SetEventMask2(env, 0, HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC, 0);
}

static hl_status play_with_stops(struct guide *guide, struct hl_error *error)
{
    static const struct hl_clr_callbacks callbacks = {.size = sizeof callbacks,
                                                      .Initialize = initialize,
                                                      .GCStart = collection_started,
                                                      .GCEnd = collection_ended};
    const struct hl_strategy strategy = {.size = sizeof strategy,
                                         .name = "the guide",
                                         .settings = guide->client.no_settings,
                                         .clr = &callbacks};
    struct heap_query *query = guide->query;
    struct hub *hub = vm_hub(guide->trial.vm);
    const char *late = hub->muted ? "under vm.attach, collections are numbered from when profilers "
                                    "attach, and a strategy may not know the objects from before"
                                  : NULL;
    if (query->arrive && vm_wants_background(&query->experiment->settings))
        query->log.needs |= NEEDS_BIRTHS;
    if (query->arrive)
        TRY(query_attach_origin_log(query, guide->trial.profiler, error));
    if (query->prepare)
        TRY(query->prepare(query->user, hub, error));
    TRY(hub_attach(hub, &strategy, &query->experiment->settings, 0, NULL, error));
    TRY(trial_play(&guide->trial, error));
    TRY(guide->status);
    if (hub->muted)
        return FAIL(error, HL_NOT_FOUND,
                    "the run ended before profilers attached; lower vm.attach");
    if (query->answerer)
        query->answerer->warning =
            guide->trial.outcome.warning ? guide->trial.outcome.warning : late;
    if (query->to)
        return timeline_check(&query->passed, query->to, false, error);
    return query->arrive ? query->arrive(query->user, query, error) : HL_OK;
}

hl_status toy_stop_at_collections(struct heap_query *query, struct hl_error *error)
{
    struct guide guide = {.query = query, .error = error};
    hl_status status = trial_open(&guide.trial, query->experiment,
                                  query->answerer ? query->answerer->strategy : NULL, false, error);
    if (status == HL_OK)
        status = play_with_stops(&guide, error);
    trial_close(&guide.trial);
    return status;
}

hl_status toy_list_collections(const struct experiment *experiment, struct answerer *answerer,
                               struct timeline *found, struct hl_error *error)
{
    struct heap_query query = {experiment, answerer};
    hl_status status = heap_query_run(&query, error);
    *found = query.passed;
    return status;
}

struct walk {
    struct graph_request *request;
    struct heap_query query;
    struct graph_walker walker;
    hl_status status;
};

static bool begin_graph(void *user)
{
    struct walk *walk = user;
    struct graph_request *request = walk->request;
    uint64_t number = walk->query.passed.points.count + 1;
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
    struct answerer nobody = {0};
    struct walk walk = {
        request, {experiment, &nobody, .to = request->at, .prepare = attach_walker, .user = &walk}};
    hl_status status = heap_query_run(&walk.query, error);
    request->warning = nobody.warning;
    if (status == HL_OK)
        status = timeline_check(&walk.query.passed, request->at, true, error);
    timeline_free(&walk.query.passed);
    TRY(status);
    return error_from_status(error, walk.status);
}
