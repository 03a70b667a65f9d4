/* A breadth-first search gives every object one path. It starts from one rank of roots at a time,
 * so a path is the shortest from the best rank that holds the object at all. Paths through the same
 * types and fields are merged. A run of types that keeps coming again is cut short, so a list or a
 * tree of any depth is one step, and each object costs the same however deep it lies.
 *
 * A path is shown from the last static on it. What comes before that only holds a Java class. */
#include "lab/heap/why.h"

#include <stdlib.h>

#define GAP (NO_METHOD - 1) /* as a step's name */

struct tracing {
    const struct heap_graph *graph;
    struct why *why;
    number_list order; /* the reachable nodes, each after the one before it */
    size_t followed;   /* how many of those have had their edges followed */
    /* By node: the one before it, the edge from there, and its step. */
    number_list before, edge, step;
    number_list depth; /* 0 unless it lies on a path that matters */
    struct map links;  /* a field and a type -> a number for the pair */
    struct map onward; /* a step and the link that follows -> the next step */
    struct map starts; /* a root's kind and name -> its step */
    bool out_of_memory;
};

/* Those that say the most about who is to blame come first. */
enum rank { RANK_STATIC, RANK_OTHER, RANK_STACK };

static enum rank rank_of(enum graph_root kind)
{
    if (kind == GRAPH_ROOT_STATIC || kind == GRAPH_ROOT_SYSTEM_CLASS)
        return RANK_STATIC;
    bool is_local =
        kind == GRAPH_ROOT_STACK || kind == GRAPH_ROOT_JNI_LOCAL || kind == GRAPH_ROOT_MONITOR;
    return is_local ? RANK_STACK : RANK_OTHER;
}

static void reach(struct tracing *tracing, uint32_t node, uint32_t edge)
{
    uint32_t target = edge_target(tracing->graph, edge);
    if (tracing->before.items[target] != NO_NODE)
        return;
    tracing->before.items[target] = edge_is_static(tracing->graph, edge) ? 0 : node;
    tracing->edge.items[target] = edge;
    tracing->order.items[tracing->order.count++] = target;
}

static void follow_edges(struct tracing *tracing)
{
    const uint32_t *first_edge = tracing->graph->first_edge.items;
    for (; tracing->followed < tracing->order.count; tracing->followed++) {
        uint32_t node = tracing->order.items[tracing->followed];
        for (uint32_t edge = first_edge[node]; edge < first_edge[node + 1]; edge++)
            reach(tracing, node, edge);
    }
}

static void search_from(struct tracing *tracing, enum rank rank)
{
    for (uint32_t root = 0; root < tracing->graph->roots.count; root++)
        if (rank_of(tracing->graph->roots.items[root].kind) == rank)
            reach(tracing, 0, root);
    follow_edges(tracing);
}

static void search(struct tracing *tracing)
{
    const struct heap_graph *graph = tracing->graph;
    tracing->before.items[0] = 0;
    tracing->order.count = tracing->followed = 1;
    search_from(tracing, RANK_STATIC);
    search_from(tracing, RANK_OTHER);
    /* A class that only running code holds still has its statics. */
    for (uint32_t edge = 0; edge < graph->first_edge.items[graph->nodes.count]; edge++)
        if (edge_is_static(graph, edge))
            reach(tracing, 0, edge);
    follow_edges(tracing);
    search_from(tracing, RANK_STACK);
}

static void mark_paths(struct tracing *tracing)
{
    uint32_t *marks = tracing->depth.items;
    for (size_t i = tracing->order.count - 1; i > 0; i--) {
        uint32_t node = tracing->order.items[i];
        marks[node] |= tracing->graph->nodes.items[node].type == tracing->why->type_number;
        marks[tracing->before.items[node]] |= marks[node];
    }
    marks[0] = 0;
}

/* How many steps, ending with `next`, are the same as those just before them; or 0. A longer run
 * must come three times: twice is common, as in a delegate's list of delegates, and is no chain. */
static uint32_t repeat_ending_in(const struct path_step *steps, const struct path_step *next)
{
    const struct path_step *back[MOST_STEPS + 2] = {next};
    for (uint32_t i = 1; i < next->length; i++)
        back[i] = &steps[back[i - 1]->parent];
    for (uint32_t period = 1, needed = 1; period + needed <= next->length; needed = 2 * ++period) {
        uint32_t same = 0;
        while (same < needed && back[same]->name == back[same + period]->name &&
               back[same]->dependent == back[same + period]->dependent)
            same++;
        if (same == needed)
            return period;
    }
    return 0;
}

static uint32_t add_step(struct tracing *tracing, struct path_step step)
{
    struct why *why = tracing->why;
    uint32_t period = step.length ? repeat_ending_in(why->steps.items, &step) : 0;
    if (period == 0) {
        tracing->out_of_memory |= !vec_push(&system_allocator, &why->steps, step);
        return (uint32_t)why->steps.count - 1;
    }
    uint32_t earlier = step.parent;
    for (uint32_t i = 1; i < period; i++)
        earlier = why->steps.items[earlier].parent;
    struct path_step *last = &why->steps.items[earlier];
    uint32_t field = period == 1 ? step.field : NO_FIELD;
    last->repeat_field = !last->repeat || last->repeat_field == field ? field : NO_FIELD;
    last->repeat = period;
    return earlier;
}

static uint32_t find_step(struct tracing *tracing, struct map *known, uint64_t key,
                          struct path_step step)
{
    const uint64_t *found = map_find(known, key + 1);
    uint32_t number = found ? (uint32_t)*found : add_step(tracing, step);
    tracing->out_of_memory |= !found && !map_put(&system_allocator, known, key + 1, number);
    return number;
}

static uint32_t step_after(struct tracing *tracing, uint32_t parent, uint32_t field, uint32_t name,
                           bool dependent)
{
    size_t link;
    tracing->out_of_memory |=
        !row_for(&tracing->links, ((uint64_t)field << 1 | dependent) << 32 | name, &link);
    if (tracing->out_of_memory)
        return 0;
    struct path_step step = {parent,
                             name,
                             .length = tracing->why->steps.items[parent].length + 1,
                             .dependent = dependent,
                             .gap = name == GAP,
                             .field = field};
    return find_step(tracing, &tracing->onward, (uint64_t)parent << 32 | link, step);
}

static uint32_t root_step(struct tracing *tracing, uint32_t edge)
{
    const struct heap_graph *graph = tracing->graph;
    struct graph_root_entry root =
        edge_is_static(graph, edge)
            ? (struct graph_root_entry){0, GRAPH_ROOT_STATIC,
                                        graph->fields.items[edge] & ~FIELD_STATIC}
            : graph->roots.items[edge];
    return find_step(tracing, &tracing->starts, (uint64_t)root.kind << 32 | root.name,
                     (struct path_step){NO_NODE, root.name, root.kind});
}

/* Past MOST_STEPS, a path is its start, a gap, and its last step. */
static uint32_t step_of(struct tracing *tracing, uint32_t node)
{
    const struct heap_graph *graph = tracing->graph;
    uint32_t before = tracing->before.items[node], edge = tracing->edge.items[node];
    uint32_t parent = tracing->step.items[before], field = NO_FIELD;
    if (before == 0)
        parent = root_step(tracing, edge);
    else if (tracing->why->steps.items[parent].length > MOST_STEPS)
        parent = tracing->why->steps.items[parent].parent;
    else if (tracing->why->steps.items[parent].length == MOST_STEPS - 1)
        parent = step_after(tracing, parent, NO_FIELD, GAP, false);
    else
        field = graph->fields.items[edge];
    return step_after(tracing, parent, field, graph->nodes.items[node].type,
                      graph->edges.items[edge] & EDGE_DEPENDENT);
}

static void end_path(struct tracing *tracing, uint32_t node)
{
    struct why *why = tracing->why;
    struct path_step *step = &why->steps.items[tracing->step.items[node]];
    if (step->objects++ == 0) {
        step->shortest = tracing->depth.items[node];
        tracing->out_of_memory |=
            !vec_push(&system_allocator, &why->paths, tracing->step.items[node]);
    }
    step->shortest = (uint32_t)min_u64(step->shortest, tracing->depth.items[node]);
    step->longest = (uint32_t)max_u64(step->longest, tracing->depth.items[node]);
    step->bytes += tracing->graph->nodes.items[node].bytes;
    why->unheld--;
}

static void merge_paths(struct tracing *tracing)
{
    for (size_t i = 1; i < tracing->order.count && !tracing->out_of_memory; i++) {
        uint32_t node = tracing->order.items[i];
        if (!tracing->depth.items[node])
            continue;
        tracing->depth.items[node] = tracing->depth.items[tracing->before.items[node]] + 1;
        tracing->step.items[node] = step_of(tracing, node);
        if (!tracing->out_of_memory &&
            tracing->graph->nodes.items[node].type == tracing->why->type_number)
            end_path(tracing, node);
    }
}

static int most_bytes_first(const void *left, const void *right, void *steps)
{
    uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    const struct path_step *a = (struct path_step *)steps + first,
                           *b = (struct path_step *)steps + second;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (first > second) - (first < second);
}

hl_status why_find_paths(const struct heap_graph *graph, struct why *why)
{
    struct tracing tracing = {graph, why};
    number_list *const lists[] = {&tracing.order, &tracing.before, &tracing.edge, &tracing.step,
                                  &tracing.depth};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        tracing.out_of_memory |=
            !numbers_fill(lists[i], graph->nodes.count, lists[i] == &tracing.before ? NO_NODE : 0);
    why->unheld = why->objects;
    if (!tracing.out_of_memory) {
        search(&tracing);
        mark_paths(&tracing);
        merge_paths(&tracing);
    }
    if (why->paths.count)
        qsort_r(why->paths.items, why->paths.count, sizeof(uint32_t), most_bytes_first,
                why->steps.items);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_free(&system_allocator, lists[i]);
    map_free(&system_allocator, &tracing.links);
    map_free(&system_allocator, &tracing.onward);
    map_free(&system_allocator, &tracing.starts);
    return tracing.out_of_memory ? HL_NO_MEMORY : HL_OK;
}
