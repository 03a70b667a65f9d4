/* A heap graph in arrays. Nodes are numbered from 1 in the order of their keys. Node 0 stands above
 * all the roots, and its edges are the roots, in order. */
#ifndef LAB_HEAP_HEAP_GRAPH_H
#define LAB_HEAP_HEAP_GRAPH_H

#include "lab/run/symbols.h"
#include "trace/graph.h"

#define NO_NODE UINT32_MAX
#define NO_METHOD UINT32_MAX
#define NO_FIELD UINT32_C(0x7FFFFFFF)

/* Beside an edge's field: it is a static, so its name has the class too. */
#define FIELD_STATIC UINT32_C(0x80000000)

/* In an edge, beside its target: it is a dependent handle. */
#define EDGE_DEPENDENT UINT32_C(0x80000000)

typedef VEC(uint32_t) number_list;

struct graph_node {
    uint64_t key, bytes;
    uint32_t type; /* in the symbols */
};

struct graph_root_entry {
    uint64_t key;
    enum graph_root kind;
    uint32_t name; /* in the symbols: a static's, a stack root's method, or NO_METHOD */
};

/* An edge as the walk gave it, between two keys. */
struct loose_edge {
    uint64_t from, to;
};

/* All zeros is an empty one. */
struct heap_graph {
    VEC(struct graph_node) nodes;
    VEC(struct graph_root_entry) roots;
    VEC(struct loose_edge) loose[2]; /* plain and dependent; gone once the graph is linked */
    number_list loose_fields;        /* of the plain ones */
    number_list first_edge;          /* for each node, and one more for the end */
    number_list edges;
    number_list fields; /* for each edge: a name in the symbols, or NO_FIELD */
};

/* `name` is the type of an object, or the method of a root, or NULL. */
hl_status heap_graph_add(struct heap_graph *graph, struct symbols *symbols,
                         const struct graph_item *item, const char *name);

/* Once, after the last item. An edge or root whose end is no object is dropped. */
hl_status heap_graph_link(struct heap_graph *graph);

/* Leaves it empty. */
void heap_graph_free(struct heap_graph *graph);

static inline uint32_t edge_target(const struct heap_graph *graph, uint32_t edge)
{
    return graph->edges.items[edge] & ~EDGE_DEPENDENT;
}

/* Whether the edge goes from a Java class to what one of its statics holds. */
static inline bool edge_is_static(const struct heap_graph *graph, uint32_t edge)
{
    return graph->fields.items[edge] & FIELD_STATIC;
}

/* Makes an empty list `count` copies of the value. False when memory runs out. */
bool numbers_fill(number_list *list, size_t count, uint32_t value);

/* dominators.c */
/* The reachable nodes, in places from 0, where each comes after all that dominate it. */
struct dominators {
    number_list nodes;   /* by place */
    number_list nearest; /* by place: the place of its nearest dominator; place 0 has itself */
};

/* Takes O(edges log nodes), and no recursion. Free the tree whatever the status. */
hl_status dominators_find(const struct heap_graph *graph, struct dominators *tree);
void dominators_free(struct dominators *tree);

#endif
