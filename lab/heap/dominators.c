/* One object dominates another if every path from the roots to that other goes through it, so that
 * the other would be freed with it.
 *
 * Lengauer and Tarjan's algorithm, with path compression alone. A place is a node's number in
 * depth-first order, and every array but `place_of` is indexed by it. The time is
 * O(references x log objects), however deep the graph is. */
#include "lab/heap/heap_graph.h"

struct search {
    const struct heap_graph *graph;
    uint32_t count; /* of places */
    uint32_t *nodes, *nearest;
    uint32_t *place_of; /* by node */
    uint32_t *parent;   /* in the depth-first tree */
    uint32_t *semi;     /* its semidominator */
    uint32_t *ancestor; /* in the forest of finished places; compressed */
    uint32_t *best;     /* the place with the least `semi` on the way there */
    uint32_t *bucket;   /* the first that has it as `semi`; `nearest` links the rest */
    uint32_t *first_source, *sources; /* the edges, reversed */
    uint32_t *stack;
};

/* `stack` holds each place's next edge, and `parent` is the way back. */
static void number_depth_first(struct search *search)
{
    const struct heap_graph *graph = search->graph;
    uint32_t *next_edge = search->stack;
    search->count = 1;
    search->nodes[0] = search->place_of[0] = next_edge[0] = 0;
    for (uint32_t place = 0; place != NO_NODE;) {
        if (next_edge[place] == graph->first_edge.items[search->nodes[place] + 1]) {
            place = search->parent[place];
            continue;
        }
        uint32_t target = edge_target(graph, next_edge[place]++);
        if (search->place_of[target] != NO_NODE)
            continue;
        search->parent[search->count] = place;
        search->place_of[target] = place = search->count++;
        search->nodes[place] = target;
        next_edge[place] = graph->first_edge.items[target];
    }
}

/* A counting sort: the first pass finds where each list ends, and the second fills it backward. */
static void reverse_edges(struct search *search)
{
    const uint32_t *first_edge = search->graph->first_edge.items;
    memset(search->first_source, 0, ((size_t)search->count + 1) * sizeof(uint32_t));
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t place = 0; place < search->count; place++) {
            uint32_t node = search->nodes[place];
            for (uint32_t edge = first_edge[node]; edge < first_edge[node + 1]; edge++) {
                uint32_t *list =
                    &search->first_source[search->place_of[edge_target(search->graph, edge)]];
                if (pass == 0)
                    ++*list;
                else
                    search->sources[--*list] = place;
            }
        }
        for (uint32_t place = 0; pass == 0 && place < search->count; place++)
            search->first_source[place + 1] += search->first_source[place];
    }
}

/* The place with the least semidominator from this one up to, but short of, its forest's root. */
static uint32_t least_on_way_up(struct search *search, uint32_t place)
{
    uint32_t *ancestor = search->ancestor, *best = search->best, depth = 0;
    if (ancestor[place] == NO_NODE)
        return place;
    for (uint32_t at = place; ancestor[ancestor[at]] != NO_NODE; at = ancestor[at])
        search->stack[depth++] = at;
    while (depth > 0) {
        uint32_t at = search->stack[--depth], above = ancestor[at];
        if (search->semi[best[above]] < search->semi[best[at]])
            best[at] = best[above];
        ancestor[at] = ancestor[above];
    }
    return best[place];
}

static void finish_place(struct search *search, uint32_t place)
{
    uint32_t *semi = search->semi, parent = search->parent[place];
    for (uint32_t i = search->first_source[place]; i < search->first_source[place + 1]; i++) {
        uint32_t candidate = semi[least_on_way_up(search, search->sources[i])];
        semi[place] = candidate < semi[place] ? candidate : semi[place];
    }
    search->nearest[place] = search->bucket[semi[place]];
    search->bucket[semi[place]] = place;
    search->ancestor[place] = parent;
    for (uint32_t each = search->bucket[parent], next; each != NO_NODE; each = next) {
        uint32_t least = least_on_way_up(search, each);
        next = search->nearest[each];
        search->nearest[each] = semi[least] < semi[each] ? least : parent;
    }
    search->bucket[parent] = NO_NODE;
}

static void find_nearest(struct search *search)
{
    for (uint32_t place = 0; place < search->count; place++)
        search->semi[place] = search->best[place] = place;
    for (uint32_t place = search->count - 1; place > 0; place--)
        finish_place(search, place);
    search->nearest[0] = 0;
    for (uint32_t place = 1; place < search->count; place++)
        if (search->nearest[place] != search->semi[place])
            search->nearest[place] = search->nearest[search->nearest[place]];
}

hl_status dominators_find(const struct heap_graph *graph, struct dominators *tree)
{
    struct search search = {graph};
    uint32_t **const arrays[] = {&search.place_of,     &search.parent, &search.semi,
                                 &search.ancestor,     &search.best,   &search.bucket,
                                 &search.first_source, &search.stack,  &search.sources};
    size_t each = graph->nodes.count + 1;
    number_list scratch = {0};
    *tree = (struct dominators){0};
    if (!numbers_fill(&tree->nodes, each, 0) || !numbers_fill(&tree->nearest, each, 0) ||
        !numbers_fill(&scratch, (COUNT_OF(arrays) - 1) * each + graph->edges.count, NO_NODE))
        return HL_NO_MEMORY;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = scratch.items + i * each;
    search.nodes = tree->nodes.items;
    search.nearest = tree->nearest.items;
    number_depth_first(&search);
    reverse_edges(&search);
    find_nearest(&search);
    tree->nodes.count = tree->nearest.count = search.count;
    vec_free(&system_allocator, &scratch);
    return HL_OK;
}

void dominators_free(struct dominators *tree)
{
    vec_free(&system_allocator, &tree->nodes);
    vec_free(&system_allocator, &tree->nearest);
}
