/* Copies of the referee's model after every collection of a toy run. */
#ifndef TESTS_LAB_HEAP_TRUTH_H
#define TESTS_LAB_HEAP_TRUTH_H

#include "lab/run/symbols.h"
#include "lab/run/trial.h"

/* `why` prefers the roots of a lower rank. */
enum root_rank { BY_STATIC, BY_HANDLE, BY_STACK, ROOT_RANKS };

struct true_object {
    uint64_t serial, bytes, birth;
    const char *type, *site;
    unsigned generation;
    bool is_root[ROOT_RANKS];
    bool is_newborn; /* the collection came inside its allocation callback */
};

/* Between places in `objects`. */
struct true_edge {
    size_t from, to;
};

struct true_heap {
    bool full;
    uint64_t born;   /* how many objects there had been */
    bool overlapped; /* it is a background collection, or ran inside one */
    VEC(struct true_object) objects;
    VEC(struct true_edge) edges;
};

struct history {
    VEC(struct true_heap) heaps; /* the first is that after collection 1 */
    struct symbols names;
    bool has_background;
};

void history_take(const struct experiment *experiment, const struct hl_strategy *strategy,
                  struct history *history);
void history_free(struct history *history);

/* Each object's distance from the best roots that hold it, from 1, or 0 if every path goes through
 * `without`. */
void true_distances(const struct true_heap *heap, size_t without, uint32_t distances[]);

#endif
