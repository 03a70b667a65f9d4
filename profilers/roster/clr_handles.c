#include "profilers/roster/bindings.h"

void handles_offer(struct hl_env *env, hl_address object, hl_class_id type, uint64_t bytes)
{
    struct roster *roster = env->profiler;
    struct record record = {.type = type, .bytes = bytes}, evicted;
    if (require(env, env->clr->CreateHandle(env, object, HL_CLR_HANDLE_WEAK, &record.handle),
                "create a weak handle") != HL_OK)
        return;
    hl_function_id site = 0;
    uint32_t frames;
    if (roster->rule->keeps_origins)
        env->clr->DoStackSnapshot(env, 1, &frames, &site); /* without one, the site stays 0 */

    pthread_mutex_lock(&roster->lock);
    uint32_t slot = roster_add(env, record, site, &evicted);
    if (slot != NO_SLOT) {
        uint64_t ticket = ticket_for(roster, slot);
        env->slot =
            (void *)(uintptr_t)ticket; // NOLINT(performance-no-int-to-ptr): see handles_find
        if (!map_put(env->host->identity, &roster->index, object, ticket))
            out_of_memory(env);
    }
    roster_spend(env, evicted);
    pthread_mutex_unlock(&roster->lock);
    if (slot == NO_SLOT)
        env->clr->DestroyHandle(env, record.handle);
    if (evicted.id)
        roster_release_spent(env);
}

/* The lock is dropped around each call into the runtime. A background collection finishes while the
 * program runs, so meanwhile records may be added, which index themselves, or evicted. */
static hl_status follow(struct hl_env *env, uint32_t slot, struct obituary *obituary)
{
    struct roster *roster = env->profiler;
    uint64_t ticket = ticket_for(roster, slot);
    hl_clr_handle handle = roster->records.items[slot].handle;
    hl_address object = 0;
    pthread_mutex_unlock(&roster->lock);
    hl_status status = env->clr->GetObjectIDFromHandle(env, handle, &object);
    pthread_mutex_lock(&roster->lock);
    if (slot_of_ticket(roster, ticket) == NO_SLOT)
        return HL_OK;
    TRY(status);
    if (object) {
        env->touched++;
        return map_put(env->host->identity, &roster->index, object, ticket) ? HL_OK : HL_NO_MEMORY;
    }
    struct record dead = roster_bury(env, slot);
    bool shared = roster->readers > 1;
    if (shared)
        roster_spend(env, dead);
    pthread_mutex_unlock(&roster->lock);
    obituary_add(obituary, dead.id);
    status = shared ? HL_OK : env->clr->DestroyHandle(env, handle);
    pthread_mutex_lock(&roster->lock);
    return status;
}

void handles_collection_finished(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    struct obituary obituary = {.env = env};
    hl_status status = HL_OK;
    pthread_mutex_lock(&roster->lock);
    roster->collections++;
    roster->readers++;
    map_clear(&roster->index);
    for (uint32_t slot = 0; status == HL_OK && slot < roster->records.count; slot++)
        if (roster->records.items[slot].id)
            status = follow(env, slot, &obituary);
    roster->readers--;
    pthread_mutex_unlock(&roster->lock);
    obituary_publish(&obituary);
    roster_release_spent(env);
    require(env, status, "follow its weak handles");
}

/* Needs the lock, and drops it while it reads the handle. */
static bool points_at(struct hl_env *env, uint64_t ticket, hl_address object)
{
    struct roster *roster = env->profiler;
    uint32_t slot = slot_of_ticket(roster, ticket);
    if (slot == NO_SLOT)
        return false;
    hl_clr_handle handle = roster->records.items[slot].handle;
    hl_address target = 0;
    roster->readers++;
    pthread_mutex_unlock(&roster->lock);
    env->clr->GetObjectIDFromHandle(env, handle, &target);
    pthread_mutex_lock(&roster->lock);
    roster->readers--;
    return target == object;
}

/* The index only suggests a record, and the record's handle decides. A background collection hands
 * a dead object's address out again before it finishes. It then has the index rebuilt while the
 * program runs, so each thread also keeps the ticket of its newest record in its slot. */
hl_status handles_find(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    struct roster *roster = env->profiler;
    pthread_mutex_lock(&roster->lock);
    const uint64_t *indexed = map_find(&roster->index, object);
    uint64_t ticket = indexed ? *indexed : roster->readers ? (uintptr_t)env->slot : 0;
    hl_status status = points_at(env, ticket, object)
                           ? roster_describe(env, slot_of_ticket(roster, ticket), found)
                           : HL_NOT_FOUND;
    pthread_mutex_unlock(&roster->lock);
    return status;
}
