/* Follows each object from its birth to the report of its death, and holds the profiler's whole
 * list against the tracked ids, or else against the heap's sum. */
#include "profapi/judge.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sampling.h"
#include "profapi/answers.h"

#include <inttypes.h>
#include <math.h>

#define OBJECT "object %" PRIu64 " (%" PRIu64 " bytes at 0x%" PRIx64 ")"
#define OBJECT_ARGUMENTS(object) (object)->serial, (object)->bytes, (object)->address

/* The low bits of an entry in `tracked`. LISTED is set only during judge_list. */
enum { FREED = 1, REPORTED = 2, LISTED = 4, STATE_BITS = 7 };

/* With either of these, a profiler must report the death of each object that has an id. */
enum { REPORTS_DEATHS = HL_ANSWERS_DEATHS | HL_ANSWERS_CENSUS };

#define CONVICT(judge, charge_, serial, id, ...)                     \
    ((judge)->wrong = true, (judge)->charge = CHARGE_##charge_,      \
     (judge)->suspect_serial = (serial), (judge)->suspect_id = (id), \
     error_set(&(judge)->finding, __VA_ARGS__))

static bool is_judging(const struct judge *judge)
{
    return !judge->wrong && !judge->out_of_memory && judge->profiler->stopped == HL_OK;
}

static bool claims(const struct judge *judge, uint32_t answers)
{
    return judge->profiler->strategy.answers & answers;
}

static uint64_t fingerprint(hl_class_id type, uint64_t bytes)
{
    return mix64(mix64(type) + bytes) & ~(uint64_t)STATE_BITS;
}

/* All of an answer that must stay the same for life. */
static uint64_t answer_fingerprint(const struct judge *judge, const struct hl_tracked *answer)
{
    if (!claims(judge, HL_ANSWERS_SITES | HL_ANSWERS_AGES))
        return fingerprint(answer->type, answer->bytes);
    uint64_t site = claims(judge, HL_ANSWERS_SITES) ? answer->site : 0;
    uint64_t birth = claims(judge, HL_ANSWERS_AGES) ? answer->birth : 0;
    return fingerprint(answer->type ^ mix64(mix64(site) + birth), answer->bytes);
}

static bool is_unchanged(const struct judge *judge, uint64_t entry, const struct hl_tracked *answer)
{
    return (entry & ~(uint64_t)STATE_BITS) == answer_fingerprint(judge, answer);
}

/* A JVMTI profiler without ObjectFree can learn of a death only by asking. */
static bool polls(const struct judge *judge)
{
    return judge->profiler->surface == SURFACE_JVMTI &&
           !(judge->profiler->capabilities & HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS);
}

/* False after a conviction. */
static bool judge_weight(struct judge *judge, const struct hl_tracked *answer)
{
    if (answer->weight == 1 && judge->profiler->host.share == 1 &&
        !claims(judge, HL_ANSWERS_ESTIMATE))
        return true;
    double expected = 1 / sampling_chance(answer->bytes, profiler_interval(judge->profiler)) /
                      judge->profiler->host.share;
    /* A bounded estimator drops samples, so those it keeps stand for more. */
    bool may_be_more = claims(judge, HL_ANSWERS_BOUNDED) && claims(judge, HL_ANSWERS_ESTIMATE);
    if (fabs(answer->weight - expected) <= expected * 1e-6 ||
        (may_be_more && answer->weight > expected))
        return true;
    CONVICT(judge, WEIGHT, 0, answer->id,
            "id %" PRIu64 " (%" PRIu64 " bytes) has weight %.6g, but stands for %.6g objects",
            answer->id, answer->bytes, answer->weight, expected);
    return false;
}

static bool check_description(struct judge *judge, const struct judged_object *object,
                              const struct hl_tracked *answer)
{
    if (answer->type == object->type && answer->bytes == object->bytes)
        return judge_weight(judge, answer);
    CONVICT(judge, DESCRIPTION, object->serial, 0,
            OBJECT " has type %" PRIu64 ", but the profiler says type %" PRIu64 " and %" PRIu64
                   " bytes",
            OBJECT_ARGUMENTS(object), object->type, answer->type, answer->bytes);
    return false;
}

/* Whether the profiler tracks the object. */
static bool ask(struct judge *judge, struct hub_thread *thread, const struct judged_object *object,
                struct hl_tracked *answer)
{
    hl_status status =
        profiler_find(judge->profiler, thread, object->address, object->handle, answer);
    if (status != HL_OK && status != HL_NOT_FOUND && is_judging(judge))
        CONVICT(judge, NO_ANSWER, object->serial, 0,
                "the profiler failed when asked about " OBJECT ": %s", OBJECT_ARGUMENTS(object),
                hl_status_text(status));
    return status == HL_OK;
}

/* The profiler has given the object an id for the first time. Returns it, or 0 after a conviction.
 */
static hl_id admit(struct judge *judge, const struct judged_object *object,
                   const struct hl_tracked *answer)
{
    if (answer->id == 0 || map_find(&judge->tracked, answer->id)) {
        CONVICT(judge, ID, object->serial, 0, OBJECT " was given id %" PRIu64 ", which %s",
                OBJECT_ARGUMENTS(object), answer->id,
                answer->id ? "another object has" : "is not allowed");
        return 0;
    }
    if (!check_description(judge, object, answer))
        return 0;
    if (!map_put_id(judge->allocator, &judge->tracked, answer->id,
                    answer_fingerprint(judge, answer)))
        judge->out_of_memory = true;
    judge->checks++;
    return answer->id;
}

hl_id judge_birth(struct judge *judge, struct hub_thread *thread,
                  const struct judged_object *object, bool sampled)
{
    struct hl_tracked answer;
    bool passed_over =
        judge->profiler->host.share < 1 && !thread->envs[judge->profiler->index].chose;
    if (!is_judging(judge) || passed_over || claims(judge, HL_ANSWERS_CENSUS))
        return 0;
    if (!claims(judge, HL_ANSWERS_IDENTITY)) {
        /* In place of an id, the caller keeps what judge_freed must take off the sum. */
        hl_id token = fingerprint(object->type, object->bytes) | 1;
        judge->present.objects++;
        judge->present.fingerprints += token;
        return token;
    }
    if (!ask(judge, thread, object, &answer)) {
        if (is_judging(judge) && !claims(judge, HL_ANSWERS_BOUNDED) &&
            (sampled || claims(judge, HL_ANSWERS_EXACT)))
            CONVICT(judge, LIVENESS, object->serial, 0,
                    OBJECT " was announced, but the profiler does not know it",
                    OBJECT_ARGUMENTS(object));
        return 0;
    }
    return admit(judge, object, &answer);
}

void judge_origin(struct judge *judge, struct hub_thread *thread,
                  const struct judged_object *object, struct judged_origin origin)
{
    struct hl_tracked answer;
    bool exact = claims(judge, HL_ANSWERS_EXACT);
    if (!exact && !origin.sampled && is_judging(judge))
        CONVICT(judge, ID, object->serial, 0,
                OBJECT " is tracked, but was not one of the profiler's samples",
                OBJECT_ARGUMENTS(object));
    if (!claims(judge, HL_ANSWERS_SITES | HL_ANSWERS_AGES) || !is_judging(judge) ||
        !ask(judge, thread, object, &answer))
        return;
    if (claims(judge, HL_ANSWERS_SITES) && answer.site != origin.site)
        CONVICT(judge, DESCRIPTION, object->serial, 0,
                OBJECT " was allocated by method %" PRIu64 ", but the profiler says %" PRIu64,
                OBJECT_ARGUMENTS(object), origin.site, answer.site);
    else if (claims(judge, HL_ANSWERS_AGES) &&
             (answer.birth < origin.earliest || answer.birth > origin.latest))
        CONVICT(judge, DESCRIPTION, object->serial, 0,
                OBJECT " was born after %" PRIu64 " collections, but the profiler says %" PRIu64,
                OBJECT_ARGUMENTS(object), origin.earliest, answer.birth);
}

/* After check_description, so only the site or the age can differ. */
static bool check_origin_kept(struct judge *judge, const struct judged_object *object,
                              const struct hl_tracked *answer)
{
    const uint64_t *entry = claims(judge, HL_ANSWERS_SITES | HL_ANSWERS_AGES)
                                ? map_find(&judge->tracked, answer->id)
                                : NULL;
    if (!entry || is_unchanged(judge, *entry, answer))
        return true;
    CONVICT(judge, DESCRIPTION, object->serial, 0,
            OBJECT
            " survived, but the profiler has changed its `site` or `birth`, which are now %" PRIu64
            " and %" PRIu64,
            OBJECT_ARGUMENTS(object), answer->site, answer->birth);
    return false;
}

/* The judge forgets the ids of the dead. Since ids must rise from census to census, it can still
 * tell that one has come back. `answer` is NULL if the profiler does not know the object. */
static hl_id meet_at_census(struct judge *judge, const struct judged_object *object,
                            const struct hl_tracked *answer)
{
    if (judge->census != judge->profiler->hub->census) {
        judge->census = judge->profiler->hub->census;
        judge->highest_before_census = judge->highest_id;
    }
    if (!answer) {
        CONVICT(judge, LIVENESS, object->serial, 0,
                OBJECT " is alive at a census, but the profiler does not know it",
                OBJECT_ARGUMENTS(object));
        return 0;
    }
    if (answer->id && answer->id <= judge->highest_before_census) {
        CONVICT(judge, ID, object->serial, 0,
                OBJECT " is new at this census, but has id %" PRIu64
                       ", and earlier censuses gave ids up to %" PRIu64,
                OBJECT_ARGUMENTS(object), answer->id, judge->highest_before_census);
        return 0;
    }
    judge->highest_id = max_u64(judge->highest_id, answer->id);
    return admit(judge, object, answer);
}

hl_id judge_survivor(struct judge *judge, struct hub_thread *thread,
                     const struct judged_object *object, hl_id id)
{
    struct hl_tracked answer;
    if (!is_judging(judge) || !claims(judge, HL_ANSWERS_IDENTITY))
        return id;
    bool tracked = ask(judge, thread, object, &answer);
    if (!is_judging(judge))
        return id;
    if (!id && claims(judge, HL_ANSWERS_CENSUS) && judge->profiler->hub->census)
        return meet_at_census(judge, object, tracked ? &answer : NULL);
    if (id && !tracked && !claims(judge, HL_ANSWERS_BOUNDED))
        CONVICT(judge, LIVENESS, object->serial, 0,
                OBJECT " survived with id %" PRIu64 ", but the profiler has lost it",
                OBJECT_ARGUMENTS(object), id);
    else if (!id && tracked)
        CONVICT(judge, ID, object->serial, 0,
                OBJECT " was never tracked, but the profiler now calls it id %" PRIu64,
                OBJECT_ARGUMENTS(object), answer.id);
    else if (tracked && answer.id != id)
        CONVICT(judge, ID, object->serial, 0,
                OBJECT " was born with id %" PRIu64 ", but the profiler now calls it id %" PRIu64,
                OBJECT_ARGUMENTS(object), id, answer.id);
    else if (tracked && check_description(judge, object, &answer) &&
             check_origin_kept(judge, object, &answer))
        judge->checks++;
    return id;
}

void judge_freed(struct judge *judge, hl_id id)
{
    if (!id || !is_judging(judge))
        return;
    if (!claims(judge, HL_ANSWERS_IDENTITY)) {
        judge->present.objects--;
        judge->present.fingerprints -= id;
        return;
    }
    uint64_t *entry = map_find(&judge->tracked, id);
    if (!entry && claims(judge, HL_ANSWERS_BOUNDED))
        return;
    ASSERT(entry && !(*entry & FREED), "the truth frees an object once");
    if (*entry & REPORTED) {
        judge->unconfirmed--;
        judge->checks++;
    } else if (claims(judge, REPORTS_DEATHS)) {
        *entry |= FREED;
        judge->unreported++;
        return;
    }
    map_remove(&judge->tracked, id);
}

void judge_reported(void *user, const hl_id *ids, size_t count)
{
    enum { IDS_AHEAD = 8 };
    struct judge *judge = user;
    for (size_t i = 0; i < count && is_judging(judge); i++) {
        if (i + IDS_AHEAD < count)
            map_prefetch(&judge->tracked, ids[i + IDS_AHEAD]);
        uint64_t *entry = map_find(&judge->tracked, ids[i]);
        if (!entry || (*entry & REPORTED)) {
            CONVICT(judge, LIVENESS, 0, ids[i],
                    "id %" PRIu64 " was reported dead twice, or belongs to no object", ids[i]);
        } else if (*entry & FREED) {
            map_remove(&judge->tracked, ids[i]);
            judge->unreported--;
            judge->checks++;
        } else {
            *entry |= REPORTED;
            judge->unconfirmed++;
        }
    }
}

/* The lowest id whose state, under the mask, is as given, or UINT64_MAX. */
static hl_id judge_first_with(const struct judge *judge, uint64_t mask, uint64_t state)
{
    hl_id lowest = UINT64_MAX;
    for (size_t i = 0; i < judge->tracked.capacity; i++) {
        const struct map_entry *entry = &judge->tracked.entries[i];
        if (entry->key && (entry->value & mask) == state && entry->key < lowest)
            lowest = entry->key;
    }
    return lowest;
}

static void require_all_reported(struct judge *judge)
{
    if (judge->unreported)
        CONVICT(judge, LIVENESS, 0, judge_first_with(judge, FREED, FREED),
                "id %" PRIu64 " was collected, but its death was not reported", judge->suspect_id);
}

void judge_deaths(struct judge *judge, bool all_shown)
{
    judge->all_shown = all_shown;
    if (!is_judging(judge))
        return;
    /* A bounded profiler may have dropped the sample instead, which only its list can tell. */
    bool due = all_shown && !polls(judge) && !claims(judge, HL_ANSWERS_BOUNDED);
    if (judge->unconfirmed)
        CONVICT(judge, LIVENESS, 0, judge_first_with(judge, REPORTED, REPORTED),
                "id %" PRIu64 " was reported dead, but is still in the heap", judge->suspect_id);
    else if (due)
        require_all_reported(judge);
}

void judge_last_deaths(struct judge *judge)
{
    judge_deaths(judge, true);
    if (is_judging(judge) && polls(judge))
        require_all_reported(judge);
}

static void check_listed(struct judge *judge, const struct hl_tracked *answer)
{
    if (!is_judging(judge))
        return;
    uint64_t *entry = map_find(&judge->tracked, answer->id);
    /* The judge forgets a dead object at once unless a report is due. ObjectFree comes late, so the
     * profiler may still list it. */
    if (!entry && !judge->all_shown && !claims(judge, REPORTS_DEATHS))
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

/* A profiler may list its ids in any order, so they are checked in batches whose cache misses
 * overlap. */
struct listed_batch {
    struct judge *judge;
    size_t count;
    struct hl_tracked answers[16];
};

static void check_batch(struct listed_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        check_listed(batch->judge, &batch->answers[i]);
    batch->count = 0;
}

static void add_to_batch(void *user, const struct hl_tracked *answer)
{
    struct listed_batch *batch = user;
    map_prefetch(&batch->judge->tracked, answer->id);
    batch->answers[batch->count++] = (struct hl_tracked){.id = answer->id,
                                                         .type = answer->type,
                                                         .bytes = answer->bytes,
                                                         .weight = answer->weight,
                                                         .site = answer->site,
                                                         .birth = answer->birth};
    if (batch->count == COUNT_OF(batch->answers))
        check_batch(batch);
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

/* Removing an entry can shift another into any place, even one that has been passed. So the passes
 * go on until one removes nothing. */
static void forget_dropped(struct judge *judge)
{
    for (size_t before = SIZE_MAX; judge->tracked.count != before;) {
        before = judge->tracked.count;
        for (size_t i = 0; i < judge->tracked.capacity; i++) {
            struct map_entry entry = judge->tracked.entries[i];
            if (entry.key && !(entry.value & (LISTED | REPORTED))) {
                judge->unreported -= entry.value & FREED;
                map_remove(&judge->tracked, entry.key);
            }
        }
    }
}

/* Clears LISTED. Returns the lowest id that should have been listed but was not, or UINT64_MAX. */
static hl_id end_listing(struct judge *judge)
{
    hl_id missing = UINT64_MAX;
    struct map_entry *entry = judge->tracked.entries;
    for (size_t left = judge->tracked.capacity; left > 0; left--, entry++) {
        /* One test of both, since no processor can predict which entries are in use. */
        if ((entry->key != 0) & ((entry->value & STATE_BITS) == 0))
            missing = min_u64(missing, entry->key);
        entry->value &= ~(uint64_t)LISTED;
    }
    return missing;
}

void judge_list(struct judge *judge, struct hub_thread *thread)
{
    struct heap_sum listed = {0};
    struct listed_batch batch = {judge};
    bool by_id = claims(judge, HL_ANSWERS_IDENTITY);
    if (!is_judging(judge))
        return;
    hl_status status = profiler_list(judge->profiler, thread, by_id ? add_to_batch : add_to_sum,
                                     by_id ? (void *)&batch : &listed);
    check_batch(&batch);
    if (status != HL_OK && is_judging(judge))
        CONVICT(judge, NO_ANSWER, 0, 0, "the profiler failed when asked for its list: %s",
                hl_status_text(status));
    if (!is_judging(judge))
        return;
    if (!by_id)
        check_sum(judge, listed);
    if (claims(judge, HL_ANSWERS_BOUNDED))
        forget_dropped(judge);
    hl_id missing = end_listing(judge);
    if (missing != UINT64_MAX)
        CONVICT(judge, LIVENESS, 0, missing,
                "id %" PRIu64 " is in the heap, but missing from the profiler's list", missing);
}

void judge_init(struct judge *judge, struct hl_profiler *profiler,
                const struct hl_allocator *allocator)
{
    *judge = (struct judge){.profiler = profiler, .allocator = allocator};
    profiler->died = judge_reported;
    profiler->died_user = judge;
}

void judge_destroy(struct judge *judge)
{
    judge->profiler->died = NULL;
    map_free(judge->allocator, &judge->tracked);
}
