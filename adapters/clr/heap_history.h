/* The part of GCHeapStats that the runtime gives only in its heap history: one event that announces
 * the number of heaps, and then one for each, all on one thread.
 *
 * The history comes before the statistics, except for a background collection under server GC. So
 * statistics without one are held back until it comes, or until the next collection starts. */
#ifndef ADAPTERS_CLR_HEAP_HISTORY_H
#define ADAPTERS_CLR_HEAP_HISTORY_H

#include "profapi/hub.h"

/* The runtime's own layout. Sizes include the free space. */
struct generation_history {
    uint64_t size_before, listed_before, unlisted_before;
    uint64_t size_after, listed_after, unlisted_after;
    uint64_t received, pinned_survivors, other_survivors, budget;
};

/* All zeros is a new one. */
struct heap_history {
    pthread_mutex_t lock;            /* a background collection reports beside a young one */
    const struct hub_thread *teller; /* of the history so far; NULL if there is none */
    uint32_t heaps_left;
    struct generation_history sums[HL_CLR_GENERATIONS];
    bool holding, background;
    struct hl_clr_heap_stats held;

    /* The history tells what was allocated only by how much the heap grew. A background collection
     * frees objects while the program makes more, so the agent counts as well: every large and
     * pinned object, and gen0 as closely as the events that it takes allow. */
    atomic_bool counts_each_object; /* or else it counts by samples or by AllocationTick */
    _Atomic uint64_t counted_apart;
    _Atomic uint64_t counted_in_gen0; /* since the latest blocking collection */
    atomic_bool gen0_was_swept;       /* since then, and with no history to say by how much */
    bool joined_late;                 /* What gen0 holds at the next one is older than the agent. */
    uint64_t allocated, occupied;     /* of gen0, as of that collection */
};

void history_collection_starts(struct heap_history *history, struct hub_thread *thread);
void history_begin(struct heap_history *history, const struct hub_thread *thread, uint32_t heaps);
void history_add_heap(struct heap_history *history, struct hub_thread *thread,
                      const struct generation_history heap[HL_CLR_GENERATIONS]);
/* Raises GCHeapStats, now or later. */
void history_add_stats(struct heap_history *history, struct hub_thread *thread,
                       const struct hl_clr_heap_stats *stats, bool background);

#endif
