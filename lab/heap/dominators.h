/* One object dominates another if every path from the roots to that other goes through it, so that
 * the other would be freed with it. */
#ifndef LAB_HEAP_DOMINATORS_H
#define LAB_HEAP_DOMINATORS_H

#include "lab/heap/heap_graph.h"

/* The reachable nodes, in places from 0, where each comes after all that dominate it. */
struct dominators {
    number_list nodes;   /* by place */
    number_list nearest; /* by place: the place of its nearest dominator; place 0 has itself */
};

/* Takes O(edges log nodes), and no recursion. Free the tree whatever the status. */
hl_status dominators_find(const struct heap_graph *graph, struct dominators *tree);
void dominators_free(struct dominators *tree);

#endif
