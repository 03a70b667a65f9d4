/* One breadth-first search gives every object a shortest path. Paths through the same types are
 * merged. A run of types that keeps coming again is cut short, so a list of any length is
 * one step, and each object costs the same however deep it lies. */
#include "lab/heap/why.h"

#include <stdlib.h>

#define GAP (NO_METHOD - 1) /* as a step's name */

struct tracing {
    const struct heap_graph *graph;
    struct why *why;
    number_list order; /* the reachable nodes, nearest first */
    /* By node: the one before it, the edge from there, and its step. */
    number_list before, edge, step;
    number_list depth; /* 0 unless it lies on a path that matters */
    struct map onward; /* a step and what follows -> the next step */
    struct map starts; /* a root's kind and method -> its step */
    bool out_of_memory;
};

static void search(struct tracing *tracing)
{
    const struct heap_graph *graph = tracing->graph;
    uint32_t *order = tracing->order.items, *before = tracing->before.items;
    size_t count = 1;
    before[0] = 0;
    for (size_t next = 0; next < count; next++) {
        uint32_t node = order[next];
        for (uint32_t edge = graph->first_edge.items[node];
             edge < graph->first_edge.items[node + 1]; edge++) {
            uint32_t target = edge_target(graph, edge);
            if (before[target] != NO_NODE)
                continue;
            before[target] = node;
            tracing->edge.items[target] = edge;
            order[count++] = target;
        }
    }
    tracing->order.count = count;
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
    why->steps.items[earlier].repeat = period;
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

static uint32_t step_after(struct tracing *tracing, uint32_t parent, uint32_t name, bool dependent)
{
    if (tracing->out_of_memory)
        return 0;
    struct path_step step = {parent, name, .length = tracing->why->steps.items[parent].length + 1,
                             .dependent = dependent, .gap = name == GAP};
    return find_step(tracing, &tracing->onward, ((uint64_t)parent << 1 | dependent) << 32 | name,
                     step);
}

/* Past MOST_STEPS, a path is its start, a gap, and its last step. */
static uint32_t step_of(struct tracing *tracing, uint32_t node)
{
    const struct heap_graph *graph = tracing->graph;
    uint32_t before = tracing->before.items[node], edge = tracing->edge.items[node];
    uint32_t parent = tracing->step.items[before];
    if (before == 0) {
        const struct graph_root_entry *root = &graph->roots.items[edge];
        parent = find_step(tracing, &tracing->starts, (uint64_t)root->kind << 32 | root->method,
                           (struct path_step){NO_NODE, root->method, root->kind});
    } else if (tracing->why->steps.items[parent].length > MOST_STEPS) {
        parent = tracing->why->steps.items[parent].parent;
    } else if (tracing->why->steps.items[parent].length == MOST_STEPS - 1) {
        parent = step_after(tracing, parent, GAP, false);
    }
    return step_after(tracing, parent, graph->nodes.items[node].type,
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
    step->longest = tracing->depth.items[node];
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
    map_free(&system_allocator, &tracing.onward);
    map_free(&system_allocator, &tracing.starts);
    return tracing.out_of_memory ? HL_NO_MEMORY : HL_OK;
}
