/* A min-heap of numbered items, from which any can be removed. It breaks ties as JFR's queue does,
 * because with equal spans the ties decide which samples survive: sifting needs a strictly smaller
 * key, the right child wins a tie, and an inner item leaves by way of the root. */
#ifndef PROFILERS_BOUNDED_RANKING_H
#define PROFILERS_BOUNDED_RANKING_H

#include <heaplab/strategy.h>

extern const struct hl_setting queue_size_setting;

struct ranked {
    double key;
    uint32_t item;
};

struct ranking {
    struct ranked *heap; /* [0] is the lowest */
    uint32_t *place_of;
    uint32_t count;
    uint32_t bound; /* `sample.queue`. There is room for one more, and items go from 0 to this. */
};

/* Free it whether or not this succeeds. */
bool ranking_init(struct hl_env *env, struct ranking *ranking);
void ranking_free(struct hl_env *env, struct ranking *ranking);

void ranking_push(struct hl_env *env, struct ranking *ranking, uint32_t item, double key);
/* Returns the item's key. */
double ranking_remove(struct hl_env *env, struct ranking *ranking, uint32_t item);

#endif
