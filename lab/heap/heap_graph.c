#include "lab/heap/heap_graph.h"

#include "base/sort.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_ITEMS (EDGE_DEPENDENT - 2)

bool numbers_fill(number_list *list, size_t count, uint32_t value)
{
    if (!vec_reserve(&system_allocator, list, count))
        return false;
    for (list->count = 0; list->count < count; list->count++)
        list->items[list->count] = value;
    return true;
}

static uint32_t number_of_class(struct symbols *symbols, const char *name)
{
    char *text = NULL;
    uint32_t number = 0;
    int length = asprintf(&text, "class %s", name);
    symbols->out_of_memory |= length < 0 || !names_intern(&system_allocator, &symbols->names, text,
                                                          (size_t)length, &number);
    if (length >= 0)
        free(text);
    return number;
}

hl_status heap_graph_add(struct heap_graph *graph, struct symbols *symbols,
                         const struct graph_item *item, const char *name)
{
    const struct hl_allocator *memory = &system_allocator;
    uint32_t named =
        name ? (item->is_class ? number_of_class : symbol_number)(symbols, name) : NO_METHOD;
    struct graph_node node = {item->key, item->bytes, named};
    uint32_t field = item->field ? symbol_number(symbols, item->field) : NO_FIELD;
    bool is_static = item->root == GRAPH_ROOT_STATIC;
    struct graph_root_entry root = {item->key, item->root, is_static ? field : named};
    struct loose_edge edge = {item->key, item->target};
    if (graph->nodes.count + graph->roots.count + graph->loose[0].count + graph->loose[1].count >=
        MOST_ITEMS)
        return HL_LIMIT;
    bool added = vec_extend(memory, &graph->nodes, 1) && !symbols->out_of_memory;
    if (item->kind == GRAPH_OBJECT)
        added = added && vec_push(memory, &graph->nodes, node);
    else if (item->kind == GRAPH_ROOT)
        added = added && vec_push(memory, &graph->roots, root);
    else
        added = added && vec_push(memory, &graph->loose[item->kind == GRAPH_DEPENDENCE], edge);
    if (item->kind == GRAPH_REFERENCE)
        added = added && vec_push(memory, &graph->loose_fields, field | is_static * FIELD_STATIC);
    return added ? HL_OK : HL_NO_MEMORY;
}

/* The node with the key, or 0. Most keys lie close to the one before, so the search starts in a
 * window round `near`. */
static uint32_t node_with(const struct heap_graph *graph, uint64_t key, uint32_t near)
{
    enum { REACH = 16 };
    const struct graph_node *nodes = graph->nodes.items;
    size_t first = near > REACH ? near - REACH : 0,
           end = min_u64((size_t)near + REACH, graph->nodes.count);
    if (key < nodes[first].key || key > nodes[end - 1].key) {
        first = 0;
        end = graph->nodes.count;
    }
    size_t found = first + count_up_to(nodes + first, end - first, sizeof *nodes, key) - 1;
    return nodes[found].key == key ? (uint32_t)found : 0;
}

/* Replaces keys with nodes, and counts each node's edges one place to its right. */
static void resolve_edges(struct heap_graph *graph, struct loose_edge *edges, size_t count)
{
    uint32_t from = 0;
    for (size_t i = 0; i < count; i++) {
        from = node_with(graph, edges[i].from, from);
        edges[i] = (struct loose_edge){from, from ? node_with(graph, edges[i].to, from) : 0};
        graph->first_edge.items[from + 1] += edges[i].to != 0;
    }
}

static void resolve_roots(struct heap_graph *graph)
{
    size_t kept = 0;
    for (size_t i = 0; i < graph->roots.count; i++) {
        struct graph_root_entry root = graph->roots.items[i];
        if ((root.key = node_with(graph, root.key, 0)))
            graph->roots.items[kept++] = root;
    }
    graph->roots.count = kept;
    graph->first_edge.items[1] = (uint32_t)kept;
}

/* A counting sort. While it runs, first_edge[node + 1] is where that node's next edge goes. */
static bool place_edges(struct heap_graph *graph)
{
    uint32_t *next = graph->first_edge.items + 1, total = 0;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        uint32_t count = next[node];
        next[node] = total;
        total += count;
    }
    if (!numbers_fill(&graph->edges, (size_t)total + 1, 0) ||
        !numbers_fill(&graph->fields, (size_t)total + 1, NO_FIELD))
        return false;
    for (size_t i = 0; i < graph->roots.count; i++)
        graph->edges.items[next[0]++] = (uint32_t)graph->roots.items[i].key;
    for (uint32_t dependent = 0; dependent < COUNT_OF(graph->loose); dependent++) {
        for (size_t i = 0; i < graph->loose[dependent].count; i++) {
            struct loose_edge edge = graph->loose[dependent].items[i];
            if (!edge.to)
                continue;
            uint32_t place = next[edge.from]++;
            graph->edges.items[place] = (uint32_t)edge.to | dependent * EDGE_DEPENDENT;
            if (!dependent)
                graph->fields.items[place] = graph->loose_fields.items[i];
        }
        vec_free(&system_allocator, &graph->loose[dependent]);
    }
    vec_free(&system_allocator, &graph->loose_fields);
    return true;
}

hl_status heap_graph_link(struct heap_graph *graph)
{
    if (!vec_extend(&system_allocator, &graph->nodes, 1) ||
        !vec_sort(&system_allocator, &graph->nodes) ||
        !numbers_fill(&graph->first_edge, graph->nodes.count + 1, 0))
        return HL_NO_MEMORY;
    for (size_t i = 0; i < COUNT_OF(graph->loose); i++)
        resolve_edges(graph, graph->loose[i].items, graph->loose[i].count);
    resolve_roots(graph);
    return place_edges(graph) ? HL_OK : HL_NO_MEMORY;
}

void heap_graph_free(struct heap_graph *graph)
{
    vec_free(&system_allocator, &graph->nodes);
    vec_free(&system_allocator, &graph->roots);
    for (size_t i = 0; i < COUNT_OF(graph->loose); i++)
        vec_free(&system_allocator, &graph->loose[i]);
    vec_free(&system_allocator, &graph->first_edge);
    vec_free(&system_allocator, &graph->edges);
    vec_free(&system_allocator, &graph->loose_fields);
    vec_free(&system_allocator, &graph->fields);
}
