/* Holds a profiler's whole list against the tracked ids, or else against the heap's sum. */
#include "profapi/answers.h"
#include "profapi/judging.h"

static void check_listed(void *user, const struct hl_tracked *answer)
{
    struct judge *judge = user;
    if (!is_judging(judge))
        return;
    uint64_t *entry = map_find(&judge->tracked, answer->id);
    /* The judge forgets a dead object at once unless a report is due. ObjectFree comes late, so the
     * profiler may still list it. */
    if (!entry && !judge->all_shown && !claims(judge, HL_ANSWERS_DEATHS))
        return;
    if (!entry) {
        CONVICT(judge, LIVENESS, 0, answer->id,
                "the profiler lists id %" PRIu64 ", which is not in the heap", answer->id);
    } else if ((*entry & FREED) && judge->all_shown) {
        CONVICT(judge, LIVENESS, 0, answer->id,
                "the profiler lists id %" PRIu64 ", which has been collected", answer->id);
    } else if (*entry & LISTED) {
        CONVICT(judge, ID, 0, answer->id, "the profiler lists id %" PRIu64 " twice", answer->id);
    } else if (!is_unchanged(judge, *entry, answer)) {
        CONVICT(judge, DESCRIPTION, 0, answer->id,
                "the profiler lists id %" PRIu64 " with the wrong type, size, site or age",
                answer->id);
    } else if (judge_weight(judge, answer)) {
        *entry |= LISTED;
        judge->checks++;
    }
}

static void add_to_sum(void *user, const struct hl_tracked *answer)
{
    struct heap_sum *sum = user;
    sum->objects++;
    sum->fingerprints += answer->weight == 1 ? fingerprint(answer->type, answer->bytes) | 1 : 0;
}

static void check_sum(struct judge *judge, struct heap_sum listed)
{
    if (listed.objects != judge->present.objects)
        CONVICT(judge, LIVENESS, 0, 0,
                "the profiler lists %" PRIu64 " objects, but the heap has %" PRIu64, listed.objects,
                judge->present.objects);
    else if (listed.fingerprints != judge->present.fingerprints)
        CONVICT(judge, DESCRIPTION, 0, 0, "%s",
                "the profiler lists an object with the wrong type, size or weight");
    else
        judge->checks += listed.objects;
}

/* Removing an entry can shift a later one into its place, so that place is looked at again. */
static void forget_dropped(struct judge *judge)
{
    for (size_t i = 0; i < judge->tracked.capacity;) {
        struct map_entry entry = judge->tracked.entries[i];
        if (entry.key && !(entry.value & (LISTED | REPORTED))) {
            judge->unreported -= entry.value & FREED;
            map_remove(&judge->tracked, entry.key);
        } else {
            i++;
        }
    }
}

void judge_list(struct judge *judge, struct hub_thread *thread)
{
    struct heap_sum listed = {0};
    bool by_id = claims(judge, HL_ANSWERS_IDENTITY);
    if (!is_judging(judge))
        return;
    hl_status status = profiler_list(judge->profiler, thread, by_id ? check_listed : add_to_sum,
                                     by_id ? (void *)judge : &listed);
    if (status != HL_OK && is_judging(judge))
        CONVICT(judge, NO_ANSWER, 0, 0, "asked for its list, the profiler failed: %s",
                hl_status_text(status));
    if (!is_judging(judge))
        return;
    if (!by_id)
        check_sum(judge, listed);
    if (claims(judge, HL_ANSWERS_BOUNDED))
        forget_dropped(judge);
    hl_id missing = judge_first_with(judge, STATE_BITS, 0);
    if (missing != UINT64_MAX)
        CONVICT(judge, LIVENESS, 0, missing,
                "id %" PRIu64 " is in the heap, but missing from the profiler's list", missing);
    for (size_t i = 0; i < judge->tracked.capacity; i++)
        judge->tracked.entries[i].value &= ~(uint64_t)LISTED;
}
