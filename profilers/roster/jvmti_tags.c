/* An object's tag is its record's ticket. A rule that evicts also needs a weak reference to each
 * object, to take the tag off again; without that the runtime's table would not be bounded. */
#include "profilers/roster/bindings.h"

hl_status tags_subscribe(struct hl_env *env)
{
    TRY(enable_event(env, HL_JVMTI_CAN_TAG_OBJECTS | HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS,
                     HL_JVMTI_OBJECT_FREE));
    return enable_event(env, HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS,
                        HL_JVMTI_GARBAGE_COLLECTION_FINISH);
}

void tags_offer(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    struct roster *roster = env->profiler;
    struct record record = {.type = sample->type, .bytes = sample->bytes}, evicted;
    bool evicts = roster->rule->admit != NULL;
    if (evicts && require(env, jvmti->NewWeakGlobalRef(env, sample->object, &record.weak),
                          "create a weak reference") != HL_OK)
        return;
    hl_function_id site = 0;
    uint32_t frames;
    if (roster->rule->keeps_origins)
        jvmti->GetStackTrace(env, 1, &frames, &site); /* without one, the site stays 0 */

    pthread_mutex_lock(&roster->lock);
    uint32_t slot = roster_add(env, record, site, &evicted);
    uint64_t ticket = slot == NO_SLOT ? 0 : ticket_for(roster, slot);
    pthread_mutex_unlock(&roster->lock);
    if (ticket)
        require(env, jvmti->SetTag(env, sample->object, ticket), "tag an object");
    if (!evicts)
        return;
    /* If the evicted object has just died, this fails, and its ObjectFree finds no record. */
    if (evicted.id)
        jvmti->SetTag(env, evicted.weak, 0);
    if (!ticket || evicted.id)
        jvmti->DeleteWeakGlobalRef(env, ticket ? evicted.weak : record.weak);
    roster_release_spent(env);
}

void tags_object_free(struct hl_env *env, uint64_t tag)
{
    struct roster *roster = env->profiler;
    struct record dead = {0};
    pthread_mutex_lock(&roster->lock);
    uint32_t slot = slot_of_ticket(roster, tag);
    if (slot != NO_SLOT)
        dead = roster_bury(env, slot);
    roster_spend(env, dead);
    pthread_mutex_unlock(&roster->lock);
    if (dead.id)
        env->host->died(env, &dead.id, 1);
}

hl_status tags_find(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    struct roster *roster = env->profiler;
    uint64_t tag;
    TRY(env->jvmti->GetTag(env, object, &tag));
    pthread_mutex_lock(&roster->lock);
    hl_status status = roster_describe(env, slot_of_ticket(roster, tag), found);
    pthread_mutex_unlock(&roster->lock);
    return status;
}
