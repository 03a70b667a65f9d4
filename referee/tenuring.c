/* Holds a collector that has a survivor space to the rules that it states (struct collector_rules).
 * The referee counts each object's age, and works out each threshold, for itself. */
#include "referee/survey.h"

void start_tenuring(struct referee *referee)
{
    referee->tenuring = (struct tenuring){
        .threshold = heap_rules(referee->vm->heap)->highest_threshold, .least_early = UINT64_MAX};
}

void note_copy(struct referee *referee, struct node *node, bool moved,
               const struct collection *collection)
{
    struct tenuring *tenuring = &referee->tenuring;
    uint64_t extent = vm_extent_for(referee->vm, node->size);
    bool is_due = node->survivals >= tenuring->threshold;
    if (!moved && !node->pinned && !collection->starved)
        BLAME_COLLECTOR(referee, "object %" PRIu64 " was not copied", node->serial);
    if (node->generation == GEN1 && is_due)
        BLAME_COLLECTOR(referee, "object %" PRIu64 " was not tenured at the threshold, which is %u",
                        node->serial, tenuring->threshold);
    else if (node->generation == GEN1)
        tenuring->bytes_by_age[++node->survivals] += extent;
    else if (moved && !is_due)
        tenuring->least_early = min_u64(tenuring->least_early, extent);
}

static bool was_asked_to_sweep(const struct referee *referee)
{
    const struct op *op = referee->playing;
    return op && op->kind == OP_COLLECT && (op->mode & HL_COLLECT_SWEEP);
}

/* The survivor space only fills, so an object that did not fit in its turn does not fit at the end
 * either. That can be checked without knowing the order of the copies. */
void check_tenuring(struct referee *referee, const struct collection *collection)
{
    const struct collector_rules *rules = heap_rules(referee->vm->heap);
    const struct tenuring was = referee->tenuring;
    if (!collection->copies) {
        if (rules->survivor_bytes && collection->age < OLDEST && !was_asked_to_sweep(referee))
            BLAME_COLLECTOR(referee, "a young collection did not copy");
        return;
    }
    start_tenuring(referee);
    uint64_t kept = 0;
    for (unsigned age = 1; age <= MOST_SURVIVALS; age++) {
        kept += was.bytes_by_age[age];
        if (2 * kept > rules->survivor_bytes && age < referee->tenuring.threshold)
            referee->tenuring.threshold = age;
    }
    if (collection->tenuring_threshold != was.threshold)
        BLAME_COLLECTOR(referee, "its tenuring threshold is %u, but should be %u",
                        collection->tenuring_threshold, was.threshold);
    if (kept > rules->survivor_bytes)
        BLAME_COLLECTOR(referee, "the survivor space holds %" PRIu64 " bytes, which is too many",
                        kept);
    else if (was.least_early <= rules->survivor_bytes - kept && !collection->starved)
        BLAME_COLLECTOR(referee,
                        "an object of %" PRIu64 " bytes was tenured before the threshold, although "
                        "the survivor space had room for it",
                        was.least_early);
}
