#include "profilers/roster/roster.h"

hl_status roster_create(struct hl_env *env, const struct roster_rule *rule)
{
    struct roster *roster = env->profiler = memory_zeroed(env->host->memory, sizeof *roster);
    if (!roster)
        return out_of_memory(env);
    pthread_mutex_init(&roster->lock, NULL);
    roster->rule = rule;
    roster->random = random_stream(env->host->seed, "roster");
    return HL_OK;
}

static struct record vacate(struct hl_env *env, uint32_t slot)
{
    struct roster *roster = env->profiler;
    struct record record = roster->records.items[slot];
    roster->records.items[slot] = (struct record){.next_free = roster->first_free};
    roster->first_free = slot + 1;
    env->touched++;
    return record;
}

static bool ensure_free_slot(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    size_t count = roster->records.count + 1;
    if (roster->first_free)
        return true;
    if (count == NO_SLOT ||
        (roster->rule->keeps_origins && !vec_extend(env->host->memory, &roster->origins, count)) ||
        !vec_extend(env->host->memory, &roster->records, count))
        return false;
    roster->first_free = (uint32_t)count;
    return true;
}

uint32_t roster_add(struct hl_env *env, struct record record, hl_function_id site,
                    struct record *evicted)
{
    struct roster *roster = env->profiler;
    *evicted = (struct record){0};
    if (!ensure_free_slot(env)) {
        out_of_memory(env);
        return NO_SLOT;
    }
    uint32_t slot = roster->first_free - 1, evict = NO_SLOT;
    if (roster->rule->admit && !roster->rule->admit(env, record.bytes, slot, &evict))
        return NO_SLOT;
    roster->first_free = roster->records.items[slot].next_free;
    record.id = ++roster->last_id;
    roster->records.items[slot] = record;
    if (roster->rule->keeps_origins)
        roster->origins.items[slot] = (struct origin){site, roster->collections};
    env->touched++;
    if (evict != NO_SLOT)
        *evicted = vacate(env, evict);
    return slot;
}

struct record roster_bury(struct hl_env *env, uint32_t slot)
{
    const struct roster *roster = env->profiler;
    if (roster->rule->died)
        roster->rule->died(env, slot);
    return vacate(env, slot);
}

hl_status roster_describe(const struct hl_env *env, uint32_t slot, struct hl_tracked *tracked)
{
    const struct roster *roster = env->profiler;
    if (slot >= roster->records.count || roster->records.items[slot].id == 0)
        return HL_NOT_FOUND;
    const struct record *record = &roster->records.items[slot];
    tracked->id = record->id;
    tracked->type = record->type;
    tracked->bytes = record->bytes;
    tracked->weight = roster->rule->weight(env, record->bytes);
    if (roster->rule->span)
        tracked->span = roster->rule->span(env, slot);
    if (roster->rule->keeps_origins) {
        tracked->site = roster->origins.items[slot].site;
        tracked->birth = roster->origins.items[slot].birth;
    }
    return HL_OK;
}

hl_status roster_list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct roster *roster = env->profiler;
    struct hl_tracked tracked = {.size = sizeof tracked};
    pthread_mutex_lock(&roster->lock);
    for (uint32_t slot = 0; slot < roster->records.count; slot++)
        if (roster_describe(env, slot, &tracked) == HL_OK)
            visit(user, &tracked);
    pthread_mutex_unlock(&roster->lock);
    return HL_OK;
}

static void release(struct hl_env *env, const struct record *record)
{
    if (env->clr)
        env->clr->DestroyHandle(env, record->handle);
    else if (record->weak)
        env->jvmti->DeleteWeakGlobalRef(env, record->weak);
}

void roster_spend(struct hl_env *env, struct record record)
{
    struct roster *roster = env->profiler;
    if (record.weak && !vec_push(env->host->memory, &roster->spent, record))
        out_of_memory(env);
}

/* A reader that starts after a record was spent cannot reach it, so none at all is enough. */
void roster_release_spent(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    pthread_mutex_lock(&roster->lock);
    while (roster->spent.count > 0 && roster->readers == 0) {
        struct record record = roster->spent.items[--roster->spent.count];
        pthread_mutex_unlock(&roster->lock);
        release(env, &record);
        pthread_mutex_lock(&roster->lock);
    }
    pthread_mutex_unlock(&roster->lock);
}

void roster_destroy(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    for (size_t slot = 0; slot < roster->records.count; slot++)
        if (roster->records.items[slot].id)
            release(env, &roster->records.items[slot]);
    roster_release_spent(env);
    if (roster->rule->destroy)
        roster->rule->destroy(env);
    vec_free(env->host->memory, &roster->records);
    vec_free(env->host->memory, &roster->origins);
    vec_free(env->host->memory, &roster->spent);
    vec_free(env->host->identity, &roster->links);
    vec_free(env->host->identity, &roster->newest);
    map_free(env->host->identity, &roster->index);
    pthread_mutex_destroy(&roster->lock);
    memory_free(env->host->memory, roster, sizeof *roster);
}
