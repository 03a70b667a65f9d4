/* Retained sizes. An object retains itself and all that it dominates. A type retains what its
 * outermost objects do, so that nothing is counted twice. */
#include "lab/heap/heap_graph.h"
#include "lab/heap/why.h"

#include <stdlib.h>

/* One for each place in the dominator tree. */
struct subtree {
    uint64_t retained;
    uint32_t held;
    uint32_t first_child, next_sibling; /* 0 for none; only those that hold something */
};

struct weighing {
    const struct heap_graph *graph;
    struct why *why;
    struct dominators tree;
    VEC(struct subtree) subtrees;
    number_list open; /* by type: how many of its objects dominate the place being visited */
};

static const struct graph_node *node_in(const struct weighing *weighing, size_t place)
{
    return &weighing->graph->nodes.items[weighing->tree.nodes.items[place]];
}

static void add_up(struct weighing *weighing)
{
    struct subtree *subtrees = weighing->subtrees.items;
    for (size_t place = weighing->subtrees.count - 1; place > 0; place--) {
        struct subtree *own = &subtrees[place],
                       *above = &subtrees[weighing->tree.nearest.items[place]];
        own->retained += node_in(weighing, place)->bytes;
        own->held += node_in(weighing, place)->type == weighing->why->type_number;
        above->retained += own->retained;
        above->held += own->held;
        if (own->held) {
            own->next_sibling = above->first_child;
            above->first_child = (uint32_t)place;
        }
    }
}

static void enter(struct weighing *weighing, uint32_t place)
{
    struct why *why = weighing->why;
    const struct subtree *subtree = &weighing->subtrees.items[place];
    uint32_t type = node_in(weighing, place)->type;
    struct holder *holder = &why->holders.items[type];
    if (weighing->open.items[type]++ > 0)
        return;
    holder->objects++;
    holder->held += subtree->held;
    holder->retained += subtree->retained;
    if (type == why->type_number) {
        why->retained += subtree->retained;
        why->largest_retained = max_u64(why->largest_retained, subtree->retained);
    }
}

static void sum_by_type(struct weighing *weighing)
{
    const struct subtree *subtrees = weighing->subtrees.items;
    for (uint32_t place = subtrees[0].first_child; place;) {
        enter(weighing, place);
        uint32_t next = subtrees[place].first_child;
        for (; !next && place; place = weighing->tree.nearest.items[place]) {
            weighing->open.items[node_in(weighing, place)->type]--;
            next = subtrees[place].next_sibling;
        }
        place = next;
    }
}

static int most_held_first(const void *left, const void *right)
{
    const struct holder *a = left, *b = right;
    if (a->held != b->held)
        return a->held > b->held ? -1 : 1;
    if (a->retained != b->retained)
        return a->retained < b->retained ? -1 : 1;
    return strcmp(a->type, b->type);
}

static void list_holders(struct why *why)
{
    size_t kept = 0;
    for (size_t type = 0; type < why->holders.count; type++) {
        struct holder holder = why->holders.items[type];
        holder.type = symbol_name(&why->symbols, type);
        if (holder.held && type != why->type_number)
            why->holders.items[kept++] = holder;
    }
    why->holders.count = kept;
    if (kept)
        qsort(why->holders.items, kept, sizeof *why->holders.items, most_held_first);
}

hl_status why_find_holders(const struct heap_graph *graph, struct why *why)
{
    struct weighing weighing = {graph, why};
    size_t types = why->symbols.names.texts.count;
    bool ready = dominators_find(graph, &weighing.tree) == HL_OK &&
                 vec_extend(&system_allocator, &weighing.subtrees, weighing.tree.nodes.count) &&
                 vec_extend(&system_allocator, &why->holders, types) &&
                 numbers_fill(&weighing.open, types, 0);
    if (ready) {
        add_up(&weighing);
        sum_by_type(&weighing);
        list_holders(why);
    }
    dominators_free(&weighing.tree);
    vec_free(&system_allocator, &weighing.subtrees);
    vec_free(&system_allocator, &weighing.open);
    return ready ? HL_OK : HL_NO_MEMORY;
}
