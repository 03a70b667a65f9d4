/* Holds the collector to what was asked of it. The survey shows that a collection left no garbage
 * in the generations that it says it took in, and this file that it took in the right ones. Every
 * run ends by asking for a full collection, so together they show that no garbage is left then. */
#include "referee/survey.h"

/* With vm.background, a full collection that is not forced may start as one of gen1. */
static bool may_be_background(const struct referee *referee, const struct collection *collection)
{
    return referee->vm->schedule.background && collection->age == GEN1 &&
           (collection->reason == GC_INDUCED_NOT_FORCED || collection->reason == GC_ALLOC_LARGE);
}

static bool used_the_means_asked_for(const struct op *op, const struct collection *collection)
{
    uint64_t small_bytes = 0;
    for (unsigned age = 0; age <= collection->age; age++)
        small_bytes += collection->generations[age].bytes_before;
    bool must_compact = (op->mode & HL_COLLECT_COMPACT) && small_bytes > 0;
    bool large_too = (op->mode & HL_COLLECT_COMPACT_LARGE) && collection->age == OLDEST;
    if (collection->starved)
        return true;
    return collection->compacts_large == large_too &&
           (collection->compacts ? !(op->mode & HL_COLLECT_SWEEP) : !must_compact);
}

/* A background collection may end first, or a profiler may force one, so one that is not the
 * program's is no fault yet. */
void check_collection_asked_for(struct referee *referee, const struct collection *collection)
{
    unsigned wanted = OLDEST;
    bool background = may_be_background(referee, collection);
    if (collection->age == OLDEST)
        referee->full_due_by = 0;
    if (referee->request_open) {
        const struct op *op = referee->playing;
        wanted = (unsigned)max_u64(min_u64(op->subject, OLDEST),
                                   heap_rules(referee->vm->heap)->least_age);
        background &=
            wanted == OLDEST && !(op->mode & (HL_COLLECT_COMPACT | HL_COLLECT_COMPACT_LARGE));
        referee->request_open =
            collection->reason !=
                (op->mode & HL_COLLECT_NOT_FORCED ? GC_INDUCED_NOT_FORCED : GC_INDUCED) ||
            (collection->age != wanted && !background) || !used_the_means_asked_for(op, collection);
    } else if (collection->age < OLDEST && !background && collection->reason != GC_ALLOC_SMALL &&
               collection->reason != GC_STRESS) {
        BLAME_COLLECTOR(referee, "its reason calls for a full collection, but it stopped at %s",
                        generation_name(collection->age));
    }
    /* The allocation that started it, if one did, has yet to be counted. */
    if (background && !referee->full_due_by)
        referee->full_due_by = referee->model.born + 1 + LONGEST_BACKGROUND;
}

void check_requests_met(struct referee *referee)
{
    if (referee->request_open)
        BLAME_COLLECTOR(referee,
                        "the program asked to collect %s, but no collection had the generation, "
                        "reason and compaction that it asked for",
                        generation_name((unsigned)min_u64(referee->playing->subject, OLDEST)));
    if (referee->full_due_by && referee->model.born > referee->full_due_by)
        BLAME_COLLECTOR(referee, "a background collection has not ended after %d allocations",
                        LONGEST_BACKGROUND);
}
