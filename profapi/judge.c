#include "profapi/judge.h"

#include "base/error.h"
#include "base/sampling.h"
#include "profapi/answers.h"

#include <inttypes.h>
#include <math.h>

enum { FREED = 1, REPORTED = 2, LISTED = 4, STATE_BITS = 7 };

#define OBJECT "object %" PRIu64 " (%" PRIu64 " bytes at 0x%" PRIx64 ")"
#define OBJECT_ARGUMENTS(object) (object)->serial, (object)->bytes, (object)->address

#define CONVICT(judge, ...) ((judge)->wrong = true, error_set(&(judge)->finding, __VA_ARGS__))

static bool in_session(const struct judge *judge)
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

static bool check_weight(struct judge *judge, const struct hl_tracked *answer)
{
    double expected = 1 / sampling_chance(answer->bytes, profiler_interval(judge->profiler)) /
                      judge->profiler->host.share;
    if (fabs(answer->weight - expected) <= expected * 1e-6)
        return true;
    CONVICT(judge,
            "id %" PRIu64 " (%" PRIu64 " bytes) has weight %.6g, but stands for %.6g objects",
            answer->id, answer->bytes, answer->weight, expected);
    return false;
}

static bool check_description(struct judge *judge, const struct judged_object *object,
                              const struct hl_tracked *answer)
{
    if (answer->type == object->type && answer->bytes == object->bytes)
        return check_weight(judge, answer);
    CONVICT(judge,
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
    if (status != HL_OK && status != HL_NOT_FOUND && in_session(judge))
        CONVICT(judge, "asked for " OBJECT ", the profiler failed: %s", OBJECT_ARGUMENTS(object),
                hl_status_text(status));
    return status == HL_OK;
}

hl_id judge_birth(struct judge *judge, struct hub_thread *thread,
                  const struct judged_object *object, bool sampled)
{
    struct hl_tracked answer;
    bool passed_over =
        judge->profiler->host.share < 1 && !thread->envs[judge->profiler->index].chose;
    if (!in_session(judge) || passed_over)
        return 0;
    if (!ask(judge, thread, object, &answer)) {
        if (in_session(judge) && (sampled || claims(judge, HL_ANSWERS_EXACT)))
            CONVICT(judge, OBJECT " was announced, but the profiler does not know it",
                    OBJECT_ARGUMENTS(object));
        return 0;
    }
    if (answer.id == 0 || map_find(&judge->ledger, answer.id)) {
        CONVICT(judge, OBJECT " was given id %" PRIu64 ", which %s", OBJECT_ARGUMENTS(object),
                answer.id, answer.id ? "another object has" : "is not allowed");
        return 0;
    }
    if (!check_description(judge, object, &answer))
        return 0;
    if (!map_put(judge->allocator, &judge->ledger, answer.id,
                 fingerprint(object->type, object->bytes)))
        judge->out_of_memory = true;
    judge->checks++;
    return answer.id;
}

void judge_survivor(struct judge *judge, struct hub_thread *thread,
                    const struct judged_object *object, hl_id id)
{
    struct hl_tracked answer;
    if (!in_session(judge))
        return;
    bool tracked = ask(judge, thread, object, &answer);
    if (!in_session(judge))
        return;
    if (id && !tracked)
        CONVICT(judge, OBJECT " survived with id %" PRIu64 ", but the profiler has lost it",
                OBJECT_ARGUMENTS(object), id);
    else if (!id && tracked)
        CONVICT(judge, OBJECT " was never tracked, but the profiler now calls it id %" PRIu64,
                OBJECT_ARGUMENTS(object), answer.id);
    else if (tracked && answer.id != id)
        CONVICT(judge,
                OBJECT " was born with id %" PRIu64 ", but the profiler now calls it id %" PRIu64,
                OBJECT_ARGUMENTS(object), id, answer.id);
    else if (tracked && check_description(judge, object, &answer))
        judge->checks++;
}

void judge_freed(struct judge *judge, hl_id id)
{
    if (!id || !in_session(judge))
        return;
    uint64_t *entry = map_find(&judge->ledger, id);
    ASSERT(entry && !(*entry & FREED), "the truth frees an object once");
    if (*entry & REPORTED) {
        judge->unconfirmed--;
        judge->checks++;
    } else if (claims(judge, HL_ANSWERS_DEATHS)) {
        *entry |= FREED;
        judge->unreported++;
        return;
    }
    map_remove(&judge->ledger, id);
}

void judge_reported(void *user, const hl_id *ids, size_t count)
{
    struct judge *judge = user;
    for (size_t i = 0; i < count && in_session(judge); i++) {
        uint64_t *entry = map_find(&judge->ledger, ids[i]);
        if (!entry || (*entry & REPORTED)) {
            CONVICT(judge, "id %" PRIu64 " was reported dead twice, or belongs to no object",
                    ids[i]);
        } else if (*entry & FREED) {
            map_remove(&judge->ledger, ids[i]);
            judge->unreported--;
            judge->checks++;
        } else {
            *entry |= REPORTED;
            judge->unconfirmed++;
        }
    }
}

/* The lowest id whose state, under the mask, is as given. */
static hl_id first_with(const struct judge *judge, uint64_t mask, uint64_t state)
{
    hl_id lowest = UINT64_MAX;
    for (size_t i = 0; i < judge->ledger.capacity; i++) {
        const struct map_entry *entry = &judge->ledger.entries[i];
        if (entry->key && (entry->value & mask) == state && entry->key < lowest)
            lowest = entry->key;
    }
    return lowest;
}

void judge_deaths(struct judge *judge, bool all_shown)
{
    if (!in_session(judge))
        return;
    if (judge->unconfirmed)
        CONVICT(judge, "id %" PRIu64 " was reported dead, but is still in the heap",
                first_with(judge, REPORTED, REPORTED));
    else if (all_shown && judge->unreported)
        CONVICT(judge, "id %" PRIu64 " was collected, but its death was not reported",
                first_with(judge, FREED, FREED));
}

static void check_listed(void *user, const struct hl_tracked *answer)
{
    struct judge *judge = user;
    if (!in_session(judge))
        return;
    uint64_t *entry = map_find(&judge->ledger, answer->id);
    if (!entry) {
        CONVICT(judge, "the profiler lists id %" PRIu64 ", which is not in the heap", answer->id);
    } else if (*entry & LISTED) {
        CONVICT(judge, "the profiler lists id %" PRIu64 " twice", answer->id);
    } else if ((*entry & ~(uint64_t)STATE_BITS) != fingerprint(answer->type, answer->bytes)) {
        CONVICT(judge, "the profiler lists id %" PRIu64 " with the wrong type or size", answer->id);
    } else if (check_weight(judge, answer)) {
        *entry |= LISTED;
        judge->checks++;
    }
}

void judge_list(struct judge *judge, struct hub_thread *thread)
{
    if (!in_session(judge))
        return;
    hl_status status = profiler_list(judge->profiler, thread, check_listed, judge);
    if (status != HL_OK && in_session(judge))
        CONVICT(judge, "asked for its list, the profiler failed: %s", hl_status_text(status));
    if (!in_session(judge))
        return;
    hl_id missing = first_with(judge, STATE_BITS, 0);
    if (missing != UINT64_MAX)
        CONVICT(judge, "id %" PRIu64 " is in the heap, but missing from the profiler's list",
                missing);
    for (size_t i = 0; i < judge->ledger.capacity; i++)
        judge->ledger.entries[i].value &= ~(uint64_t)LISTED;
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
    map_free(judge->allocator, &judge->ledger);
}
