/* The referee's own object graph, built from the source's operations and nothing else. It shares no
 * code with the collector or the player: it says again what each operation means.
 *
 * It has one node for each object in the heap. Nodes, roots and edges are filed by age, so checking
 * a young collection costs what the young objects cost. */
#ifndef REFEREE_MODEL_H
#define REFEREE_MODEL_H

#include "base/bulk.h"
#include "base/vec.h"
#include "referee/op.h"

#include <heaplab/vm.h>

typedef uint32_t node_id; /* 0 is null */

enum { AGES = 3, INLINE_EDGES = 2 };

/* In an edge: it is on the list of edges from older to younger. */
#define EDGE_LISTED UINT32_C(0x80000000)

/* An edge, local or root holds a node, 0, or this bit with the fingerprint of an immediate. */
#define IMMEDIATE_BIT UINT32_C(0x40000000)

/* The model's value for NULL or an immediate. The fingerprint is the remainder by a prime, so any
 * change of one bit changes it, and any other change fails to once in a billion. */
static inline node_id model_immediate(hl_ref value)
{
    return value ? IMMEDIATE_BIT | (node_id)((uintptr_t)value % 1073741789) : 0;
}

/* The node that a value leads to, or 0. */
static inline node_id node_in(node_id value)
{
    return value & IMMEDIATE_BIT ? 0 : value;
}

enum finalizer_state { NO_FINALIZER, FINALIZER_PENDING, FINALIZER_QUEUED };

/* A check reads every node, in no order that a processor can foresee, so one fills a cache line. */
struct node {
    hl_ref at;          /* where the referee last found it */
    hl_address address; /* and where profilers were shown it then */
    hl_id id;           /* the first judged profiler's name for it, or 0 */
    uint64_t serial, size;
    union {
        uint32_t few[INLINE_EDGES];
        uint32_t *many;
        node_id next_free;
    } edges;
    uint32_t type, slots;
    bool offered; /* to some profiler, as a sample */
    bool frozen;
    bool pinned;             /* in the collection that is being checked */
    uint8_t generation, age; /* during a check, the first is the new one and the second the old */
    uint8_t finalizer : 2;   /* enum finalizer_state */
    uint8_t survivals : 4;   /* the collections that have copied it to a survivor space */
    bool found;              /* by the check that is under way */
};

_Static_assert(sizeof(struct node) <= 64, "a node fits in one cache line");

/* The rest of what is known of an object, which no check of a collection reads. */
struct birth {
    uint64_t clock; /* the allocation clock */
    uint32_t site;  /* the method that allocated it + 1, or 0 */
    bool may_float; /* a background collection's marker may have met it (background.c) */
};

struct model_root {
    node_id object, value;
    uint32_t next_waiting; /* during a check: another dependent root with this key, + 1, or 0 */
    uint8_t kind;          /* enum root_kind */
    bool listed;           /* among young_roots */
};

struct model_frame {
    size_t base;
    uint32_t method;
    uint32_t catch_into; /* a local + 1, or 0 */
    uint32_t catch_type; /* a type + 1, or 0 for any */
};

struct model_thread {
    VEC(node_id) stack;
    VEC(struct model_frame) frames;
};

struct model_type {
    enum finalization finalization;
    struct place resurrect_into;
};

struct edge {
    node_id holder;
    uint32_t slot;
};

typedef VEC(node_id) node_list;

struct model {
    VEC(struct node) nodes;
    VEC(struct birth) births; /* by node */
    node_id first_free;
    node_list of_age[AGES];
    VEC(struct edge) edges_to_younger;
    VEC(struct model_root) roots;
    VEC(uint32_t) young_roots; /* at least those that hold something younger than gen2 */
    unsigned root_kinds;       /* a bit for each kind that has been used */
    VEC(struct model_thread) threads;
    VEC(struct model_type) types;
    node_list spreading; /* model_let_float's stack */
    uint64_t born, clock, objects, bytes, queued;
    bool has_finalizers; /* some node has had one */
    bool is_marking;     /* a background collection is */
    bool out_of_memory;  /* and so no longer right */
};

#define MODEL_PUSH(model, vec, item) \
    ((void)(vec_push(&bulk_allocator, (vec), (item)) || ((model)->out_of_memory = true)))

static inline struct node *node_at(const struct model *model, node_id id)
{
    return &model->nodes.items[id];
}

static inline const struct birth *birth_of(const struct model *model, node_id id)
{
    return &model->births.items[id];
}

#define FOR_EACH_NODE(model, id)                              \
    for (node_id id = 1; (id) < (model)->nodes.count; (id)++) \
        if (node_at((model), id)->serial)

/* A loop over nodes asks for each this many turns before it needs it. */
enum { PREFETCH_DISTANCE = 16 };

/* Unless this is inlined first, GCC takes it for a function with no effect, and drops the call. */
static inline __attribute__((always_inline)) void prefetch_node(const struct model *model,
                                                                node_id id)
{
    if (node_in(id))
        __builtin_prefetch(node_at(model, id), 1);
}

static inline uint32_t *edges_of(struct node *node)
{
    return node->slots <= INLINE_EDGES ? node->edges.few : node->edges.many;
}

static inline node_id edge_value(struct node *node, uint32_t slot)
{
    return edges_of(node)[slot] & ~EDGE_LISTED;
}

static inline node_id edge_node(struct node *node, uint32_t slot)
{
    return node_in(edge_value(node, slot));
}

void model_destroy(struct model *model);

/* A node for the object that an OP_NEW made, or 0 if memory ran out. */
node_id model_create(struct model *model, const struct op *op, hl_ref object, unsigned age);
void model_delete(struct model *model, node_id id);

/* `created` is the node for an OP_NEW. */
void model_apply(struct model *model, const struct op *op, node_id created);
void model_finalize(struct model *model, node_id id);

/* What OP_STORE and OP_HOLD do, for a caller that has values and no places. */
void model_store(struct model *model, node_id holder, uint32_t slot, node_id target);
void model_hold(struct model *model, uint32_t number, enum root_kind kind, node_id object,
                node_id value);

/* Sets `may_float` in the node that a value leads to, if any, and in all that it leads to. */
void model_let_float(struct model *model, node_id id);

/* List the edge or root if it holds something young and is not listed yet. */
void model_file_edge(struct model *model, struct edge edge);
void model_file_root(struct model *model, uint32_t number);

#endif
