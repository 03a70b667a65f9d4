/* What the heap asks of a collector. Each collector has a folder, and gc.collector chooses one when
 * the heap is made. The heap allocates, keeps the handles and frames each collection. The collector
 * decides when to collect, finds the survivors, and gives them their places. */
#ifndef GC_COLLECTOR_H
#define GC_COLLECTOR_H

#include "gc/gc.h"

struct collector {
    /* Gives each generation of a new heap its budget. */
    void (*init)(struct heap *heap);
    /* Collects if a budget is spent, counting a large object of this extent that is about to come.
     * The extent is 0 when a thread needs an allocation context. */
    hl_status (*collect_if_due)(struct heap *heap, uint64_t large_extent);
    /* The oldest age that a collection which starts now should take in. */
    unsigned (*oldest_due)(const struct heap *heap);
    /* Runs between the listener's `starting` and `finished`, and calls its `planned` once. */
    void (*collect)(struct heap *heap, struct collection_request request);
    /* Sets the next budgets, once the statistics of a collection are complete. */
    void (*set_budgets)(struct heap *heap);

    /* These answer heap_each_range, heap_survivor_ages and heap_explain_collection. */
    void (*each_range)(const struct heap *heap, enum generation generation, range_visitor *visit,
                       void *context);
    struct age_limits (*survivor_ages)(const struct heap *heap, unsigned age, bool pinned);
    void (*explain)(const struct heap *heap, const char *cause, struct hl_error *text);
};

extern const struct collector sliding_collector;

#endif
