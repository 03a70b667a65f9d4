/* The managers whose objects never move: malloc and free, or with WITH_BOEHM, Boehm's collector. */
#ifndef BENCH_COLLECTOR_WITH_POINTERS_H
#define BENCH_COLLECTOR_WITH_POINTERS_H

#include <stdbool.h>
#include <stdlib.h>

typedef struct node {
    struct node *children[2];
} * ref, *holder;

struct memory {
    size_t node_size;
};

#define doubles_of(array) ((double *)(array))
#define child_of(node, side) ((node)->children[side])
#define set_child(memory, node, side, child) ((node)->children[side] = (child))
#define hold(memory, object) (object)
#define held(holder) (holder)

static inline ref let_go(struct memory *memory, holder object)
{
    (void)memory;
    return object;
}

#ifdef WITH_BOEHM
#include <gc.h>

/* OPTION is the heap's first size in MiB. Without interior pointers, nodes need no extra byte. */
static inline struct memory open_memory(size_t payload, const char *option)
{
    GC_set_all_interior_pointers(0);
    GC_INIT();
    if (option)
        GC_expand_hp(strtoul(option, NULL, 10) << 20);
    return (struct memory){sizeof(struct node) + payload};
}

#define new_node(memory) ((ref)GC_MALLOC((memory)->node_size))
#define new_doubles(memory, count) ((ref)GC_MALLOC_ATOMIC((count) * sizeof(double)))
#define drop_tree(tree) ((void)(tree))
#define drop_doubles(array) ((void)(array))

#else

static inline struct memory open_memory(size_t payload, const char *option)
{
    (void)option;
    return (struct memory){sizeof(struct node) + payload};
}

static inline ref new_node(struct memory *memory)
{
    ref node = malloc(memory->node_size);
    if (!node)
        abort();
    *node = (struct node){0};
    return node;
}

static void drop_tree(ref node) /* NOLINT(misc-no-recursion) */
{
    if (node->children[0]) {
        drop_tree(node->children[0]);
        drop_tree(node->children[1]);
    }
    free(node);
}

static ref new_bytes(size_t bytes)
{
    return malloc(bytes);
}

#define new_doubles(memory, count) new_bytes((count) * sizeof(double))
#define drop_doubles free

#endif
#endif
