/* Holds the collector to what was asked of it. The survey shows that a collection left no garbage
 * in the generations that it says it took in, and this file that it took in the right ones. Every
 * run ends by asking for a full collection, so together they show that no garbage is left then. */
#include "referee/survey.h"

static bool used_the_means_asked_for(const struct op *op, const struct collection *collection)
{
    uint64_t small_bytes = 0;
    for (unsigned age = 0; age <= collection->age; age++)
        small_bytes += collection->generations[age].bytes_before;
    bool must_compact =
        (op->mode & HL_COLLECT_COMPACT) && (small_bytes > 0 || collection->background);
    bool large_too = (op->mode & HL_COLLECT_COMPACT_LARGE) && collection->age == OLDEST;
    if (collection->starved)
        return true;
    return collection->compacts_large == large_too &&
           (collection->compacts ? !(op->mode & HL_COLLECT_SWEEP) : !must_compact);
}

static bool may_be_background(const struct referee *referee, enum gc_reason reason)
{
    return referee->vm->schedule.background && reason != GC_INDUCED &&
           reason != GC_OUT_OF_SPACE_SMALL && reason != GC_OUT_OF_SPACE_LARGE;
}

static bool meets_request(const struct referee *referee, const struct collection *collection)
{
    const struct op *op = referee->playing;
    enum gc_reason reason = op->mode & HL_COLLECT_NOT_FORCED ? GC_INDUCED_NOT_FORCED : GC_INDUCED;
    uint64_t age = max_u64(min_u64(op->subject, OLDEST), heap_rules(referee->vm->heap)->least_age);
    return collection->reason == reason && collection->age == age &&
           used_the_means_asked_for(op, collection);
}

/* A profiler may force a collection, so one that is not the program's is no fault yet. */
void check_collection_asked_for(struct referee *referee, const struct collection *collection)
{
    if (collection->background && !may_be_background(referee, collection->reason))
        BLAME_COLLECTOR(referee, "it runs in the background, although it had to stop the program");
    else if (collection->age == OLDEST && referee->in_background)
        BLAME_COLLECTOR(referee, "a full collection has started inside a background one");
    else if (referee->request_open)
        referee->request_open = !meets_request(referee, collection);
    else if (collection->age < OLDEST && collection->reason != GC_ALLOC_SMALL &&
             collection->reason != GC_STRESS)
        BLAME_COLLECTOR(referee, "its reason calls for a full collection, but it stopped at %s",
                        generation_name(collection->age));
}

void blame_unmet_request(struct referee *referee)
{
    BLAME_COLLECTOR(referee,
                    "the program asked to collect %s, but no collection had the generation, "
                    "reason and compaction that it asked for",
                    generation_name((unsigned)min_u64(referee->playing->subject, OLDEST)));
}
