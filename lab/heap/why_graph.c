/* Where the graph comes from: a walker on the toy, or what one wrote into a recording. */
#include "lab/heap/why.h"
#include "trace/graph_reader.h"

#include <inttypes.h>

struct taking {
    struct heap_graph *graph;
    struct why *why;
    struct tour tour;
    struct graph_walker walker;
    hl_status status;
};

static hl_status add_named(void *user, const struct graph_item *item, const char *name)
{
    struct taking *taking = user;
    return heap_graph_add(taking->graph, &taking->why->glossary, item, name);
}

/* Any full collection may turn out to be the last, so each graph replaces the one before. */
static bool begin_graph(void *user)
{
    struct taking *taking = user;
    uint64_t number = taking->tour.passed.count + 1;
    if (taking->tour.to && number != taking->tour.to)
        return false;
    heap_graph_free(taking->graph);
    taking->why->as_of = (struct landmark){LANDMARK_FULL_COLLECTION, 0, number};
    taking->status = HL_OK;
    return true;
}

static void add_item(void *user, struct hl_env *env, const struct graph_item *item)
{
    struct taking *taking = user;
    const char *name = NULL;
    if (item->kind == GRAPH_OBJECT && env->clr->GetClassName(env, item->type, &name) != HL_OK)
        name = UNKNOWN_NAME;
    if (item->method && env->clr->GetFunctionName(env, item->method, &name) != HL_OK)
        name = NULL;
    if (taking->status == HL_OK)
        taking->status = add_named(taking, item, name);
}

static void end_graph(void *user, hl_status walked)
{
    struct taking *taking = user;
    if (taking->status == HL_OK)
        taking->status = walked;
}

static hl_status attach_walker(void *user, struct hub *hub, struct hl_error *error)
{
    struct taking *taking = user;
    taking->walker.sink = (struct graph_sink){begin_graph, add_item, end_graph, taking};
    return graph_walker_attach(&taking->walker, hub, SURFACE_CLR, error);
}

static hl_status from_toy(const struct experiment *experiment, uint64_t at, struct taking *taking,
                          struct hl_error *error)
{
    struct witness nobody = {0};
    taking->tour =
        (struct tour){experiment, &nobody, .to = at, .prepare = attach_walker, .user = taking};
    TRY(tour_run(&taking->tour, error));
    taking->why->warning = nobody.warning;
    TRY(timeline_check(&taking->tour.passed, at, true, error));
    return error_from_status(error, taking->status);
}

static hl_status find_mark(const struct recording *recording, const timeline *line, uint64_t at,
                           const struct collection_mark **mark, struct hl_error *error)
{
    if (!(recording->header.captured & CAPTURED_GRAPH))
        return FAIL(error, HL_INVALID, "it holds no heap graph; record with --graph");
    TRY(timeline_check(line, at, true, error));
    for (size_t number = at ? at : line->count; number > 0 && number >= at; number--)
        if ((*mark = &recording->marks.items[number - 1])->graph_end)
            return HL_OK;
    if (at)
        return FAIL(error, HL_NOT_FOUND, "it holds no heap graph of collection %" PRIu64, at);
    return FAIL(
        error, HL_NOT_FOUND,
        "no heap graph was taken before it ends; record with --graph and --snapshot-every TIME");
}

static hl_status from_recording(const struct experiment *experiment, uint64_t at,
                                struct taking *taking, struct hl_error *error)
{
    const struct recorded *recorded = experiment->recorded;
    const struct recording *recording = &recorded->recording;
    const struct collection_mark *mark;
    TRY(timeline_find(experiment, NULL, &taking->tour.passed, error));
    if (!at && recording->out_of_memory &&
        recording->marks.items[recording->out_of_memory - 1].graph_end)
        at = recording->out_of_memory;
    if (!at && recording->full_before_stop &&
        recording->marks.items[recording->full_before_stop - 1].graph_end)
        at = recording->full_before_stop;
    TRY(find_mark(recording, &taking->tour.passed, at, &mark, error));
    taking->why->as_of = landmark_of(recording, mark);
    taking->why->warning = recorded->warning.message[0] ? recorded->warning.message : NULL;
    return graph_read(experiment->source.name, recording, mark, add_named, taking, error);
}

hl_status why_take_graph(const struct experiment *experiment, uint64_t at, struct heap_graph *graph,
                         struct why *why, struct hl_error *error)
{
    struct taking taking = {graph, why};
    hl_status status =
        (experiment->recorded ? from_recording : from_toy)(experiment, at, &taking, error);
    if (status != HL_OK && experiment->recorded)
        error_prefix(error, "%s: ", experiment->source.name);
    vec_free(&system_allocator, &taking.tour.passed);
    glossary_end_run(&why->glossary);
    TRY(status);
    return error_from_status(error, heap_graph_link(graph));
}
