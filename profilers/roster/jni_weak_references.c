/* A weak identity map, as one is written in JNI: records are chained by their object's hash code,
 * and IsSameObject tells the members of a chain apart.
 *
 * HotSpot announces a clone before it copies it, and the copy wipes the hash code. So a record is
 * chained only when its thread next allocates.
 *
 * The lock is dropped around each call into the runtime. A thread that uses a reference meanwhile
 * counts itself as a reader, and no reference is deleted while there is one. */
#include "profilers/roster/bindings.h"

hl_status weak_references_subscribe(struct hl_env *env)
{
    TRY(enable_event(env, 0, HL_JVMTI_VM_DEATH));
    return enable_event(env, HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS,
                        HL_JVMTI_GARBAGE_COLLECTION_FINISH);
}

static void begin_reading(struct roster *roster)
{
    pthread_mutex_lock(&roster->lock);
    roster->readers++;
}

static void end_reading(struct roster *roster)
{
    roster->readers--;
    pthread_mutex_unlock(&roster->lock);
}

/* False also if the record went away during the call. */
static bool refers_to(struct hl_env *env, uint32_t slot, hl_jobject object)
{
    struct roster *roster = env->profiler;
    struct record record = roster->records.items[slot];
    bool same = false;
    if (!record.id)
        return false;
    pthread_mutex_unlock(&roster->lock);
    env->jvmti->IsSameObject(env, record.weak, object, &same);
    pthread_mutex_lock(&roster->lock);
    return same && roster->records.items[slot].id == record.id;
}

static uint32_t first_in_chain(const struct roster *roster, uint32_t hash)
{
    const uint64_t *first = map_find(&roster->index, hash + UINT64_C(1));
    return first ? (uint32_t)*first : 0;
}

/* An object that has died meanwhile has no hash code, and needs none. */
static bool chain(struct hl_env *env, uint64_t ticket)
{
    struct roster *roster = env->profiler;
    uint32_t slot = slot_of_ticket(roster, ticket), hash;
    if (slot == NO_SLOT)
        return true;
    hl_jobject weak = roster->records.items[slot].weak;
    pthread_mutex_unlock(&roster->lock);
    hl_status status = env->jvmti->GetObjectHashCode(env, weak, &hash);
    pthread_mutex_lock(&roster->lock);
    if (status != HL_OK || slot_of_ticket(roster, ticket) == NO_SLOT)
        return status != HL_NO_MEMORY;
    uint32_t first = first_in_chain(roster, hash);
    if (!map_put(env->host->identity, &roster->index, hash + UINT64_C(1), slot + 1))
        return false;
    roster->links.items[slot] = (struct hash_link){hash, first};
    env->touched++;
    return true;
}

static void unchain(struct hl_env *env, uint32_t slot)
{
    struct roster *roster = env->profiler;
    struct hash_link link = roster->links.items[slot];
    if (link.next == NO_SLOT)
        return;
    uint32_t before = first_in_chain(roster, link.hash);
    env->touched++;
    if (before != slot + 1) {
        while (roster->links.items[before - 1].next != slot + 1)
            before = roster->links.items[before - 1].next;
        roster->links.items[before - 1].next = link.next;
    } else if (link.next) {
        map_put(env->host->identity, &roster->index, link.hash + UINT64_C(1), link.next);
    } else {
        map_remove(&roster->index, link.hash + UINT64_C(1));
    }
}

/* The thread's slot is its place in `newest`, + 1. */
static bool make_room(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    if (!env->slot && vec_push(env->host->identity, &roster->newest, 0))
        env->slot = (void *)roster->newest.count; /* NOLINT(performance-no-int-to-ptr) */
    return env->slot && chain(env, roster->newest.items[(size_t)env->slot - 1]) &&
           vec_extend(env->host->identity, &roster->links, roster->records.count + 1);
}

void weak_references_offer(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct roster *roster = env->profiler;
    struct record record = {.type = sample->type, .bytes = sample->bytes}, evicted;
    if (require(env, env->jvmti->NewWeakGlobalRef(env, sample->object, &record.weak),
                "create a weak reference") != HL_OK)
        return;
    begin_reading(roster);
    uint32_t slot = make_room(env) ? roster_add(env, record, 0, &evicted) : NO_SLOT;
    if (slot != NO_SLOT) {
        roster->links.items[slot].next = NO_SLOT;
        roster->newest.items[(size_t)env->slot - 1] = ticket_for(roster, slot);
    }
    end_reading(roster);
    if (slot == NO_SLOT) {
        env->jvmti->DeleteWeakGlobalRef(env, record.weak);
        out_of_memory(env);
    }
}

void weak_references_sweep(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    uint64_t now = roster->collections;
    if (roster->swept_at == now || atomic_exchange(&roster->swept_at, now) == now)
        return;
    begin_reading(roster);
    for (uint32_t slot = 0; slot < roster->records.count; slot++) {
        env->touched++;
        if (!refers_to(env, slot, NULL))
            continue;
        unchain(env, slot);
        struct record dead = roster_bury(env, slot);
        roster_spend(env, dead);
        env->host->died(env, &dead.id, 1);
    }
    end_reading(roster);
    roster_release_spent(env);
}

hl_status weak_references_list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct roster *roster = env->profiler;
    struct hl_tracked tracked = {.size = sizeof tracked};
    begin_reading(roster);
    for (uint32_t slot = 0; slot < roster->records.count; slot++)
        if (!refers_to(env, slot, NULL) && roster_describe(env, slot, &tracked) == HL_OK)
            visit(user, &tracked);
    end_reading(roster);
    return HL_OK;
}

static uint32_t search_chain(struct hl_env *env, uint32_t hash, hl_jobject object)
{
    struct roster *roster = env->profiler;
    uint32_t next = first_in_chain(roster, hash);
    while (next) {
        uint64_t ticket = ticket_for(roster, next - 1);
        if (refers_to(env, next - 1, object))
            return next - 1;
        /* If the record was swept during that call, its link is gone too. */
        bool unchained = slot_of_ticket(roster, ticket) == NO_SLOT;
        next = unchained ? first_in_chain(roster, hash) : roster->links.items[next - 1].next;
    }
    return NO_SLOT;
}

/* A record moves from `newest` to a chain and never back, so this order cannot miss it. */
hl_status weak_references_find(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    struct roster *roster = env->profiler;
    uint32_t hash, slot = NO_SLOT;
    TRY(env->jvmti->GetObjectHashCode(env, object, &hash));
    begin_reading(roster);
    for (size_t i = 0; slot == NO_SLOT && i < roster->newest.count; i++) {
        slot = slot_of_ticket(roster, roster->newest.items[i]);
        if (slot != NO_SLOT && !refers_to(env, slot, object))
            slot = NO_SLOT;
    }
    if (slot == NO_SLOT)
        slot = search_chain(env, hash, object);
    hl_status status = roster_describe(env, slot, found);
    end_reading(roster);
    return status;
}
