/* What the heap asks of a collector. Each collector has a folder, and gc.collector chooses one when
 * the heap is made. The heap allocates, keeps the handles and frames each collection. The collector
 * decides when to collect, finds the survivors, and gives them their places. */
#ifndef GC_COLLECTOR_H
#define GC_COLLECTOR_H

#include "gc/gc.h"

struct collector {
    bool has_background; /* it can run a full collection beside the program, as gc.h describes */

    /* States the rules of a new heap. */
    void (*init)(struct heap *heap);
    /* The oldest age that a collection which starts now should take in. */
    unsigned (*oldest_due)(const struct heap *heap);
    /* Runs between the listener's `starting` and `finished`, and calls its `planned` once. */
    void (*collect)(struct heap *heap, struct collection_request request);
    /* Sets the next budgets of gen0 to gen2, once the statistics of a collection are complete. */
    void (*set_budgets)(struct heap *heap);

    /* These answer heap_each_range and heap_survivor_ages. */
    void (*each_range)(const struct heap *heap, enum generation generation, range_visitor *visit,
                       void *context);
    struct age_limits (*survivor_ages)(const struct heap *heap, unsigned age, bool pinned);
    /* Goes on from the cause in heap_explain_collection, to which generations are collected. */
    void (*explain)(const struct heap *heap, struct hl_error *text);
};

extern const struct collector sliding_collector, copying_collector;

#endif
