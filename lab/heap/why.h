/* What holds the objects of one type, after one full collection. */
#ifndef LAB_HEAP_WHY_H
#define LAB_HEAP_WHY_H

#include "lab/heap/heap_graph.h"
#include "lab/run/heap_query.h"

enum { MOST_STEPS = 32 };

/* Paths are merged into a tree of steps. One with no parent is a root, and the rest are types. */
struct path_step {
    uint32_t parent; /* or NO_NODE */
    uint32_t name;   /* in the symbols: the type, or as in struct graph_root_entry */
    enum graph_root root;
    uint32_t length; /* the steps up to here, not counting the root */
    bool dependent;  /* it is reached through a dependent handle */
    bool gap;        /* it stands for all the steps past MOST_STEPS, and has no name */
    uint32_t repeat; /* on some path, this many steps that end here come again straight away */
    uint32_t field;  /* in the symbols: the field of its parent that holds it, or NO_FIELD */
    uint32_t repeat_field; /* the one field that leads into the repeat, or NO_FIELD */

    /* The objects of the type asked about whose path ends here. */
    uint64_t objects, bytes;
    uint32_t shortest, longest; /* in references from the root */
};

/* The outermost objects of one type that dominate some of those asked about. */
struct holder {
    const char *type;
    uint64_t objects;
    uint64_t held;     /* of those asked about */
    uint64_t retained; /* bytes */
};

/* All zeros is an empty one. */
struct why {
    struct landmark as_of;
    const char *warning; /* or NULL */
    const char *type;
    uint32_t type_number; /* NO_NODE if the graph has no such object */
    uint64_t objects, bytes, retained;
    uint64_t largest_retained;         /* by one of them */
    uint64_t unheld;                   /* objects that no path leads to */
    uint64_t heap_objects, heap_bytes; /* all that is reachable */
    VEC(struct path_step) steps;
    number_list paths;          /* the steps at which objects lie, most bytes first */
    VEC(struct holder) holders; /* those that hold the most first; the nearest among equals */
    struct hl_error alike;      /* with no such object: names that are close, or empty */
    struct symbols symbols;
};

/* `at` is a collection, or 0 for the last that has a graph. Free the result whatever the status. */
hl_status why_find(const struct experiment *experiment, const char *type, uint64_t at,
                   struct why *why, struct hl_error *error);
void why_free(struct why *why);

/* The three parts of that. The graph is linked when the first returns. */
hl_status why_take_graph(const struct experiment *experiment, uint64_t at, struct heap_graph *graph,
                         struct why *why, struct hl_error *error);
hl_status why_find_paths(const struct heap_graph *graph, struct why *why);
hl_status why_find_holders(const struct heap_graph *graph, struct why *why);

#endif
