/* Sampling on the CLR surface. Each sample has a weak handle, and after a collection the handles
 * say which samples died and where the others are. */
#include "profilers/sampled/estimator.h"
#include "profilers/support.h"

static void allocation_sampled(struct hl_env *env, const struct hl_clr_sample *event)
{
    struct estimator *self = env->profiler;
    if (!estimator_wants(env, event->bytes, event->interval))
        return;
    struct sample sample = {.type = event->type, .bytes = event->bytes};
    if (require(env, env->clr->CreateHandle(env, event->object, HL_CLR_HANDLE_WEAK, &sample.handle),
                "create a weak handle") != HL_OK)
        return;
    uint32_t frames;
    env->clr->DoStackSnapshot(env, 1, &frames, &sample.site); /* without one, the site stays 0 */

    size_t slot;
    pthread_mutex_lock(&self->lock);
    bool added = estimator_add(env, sample, &slot);
    bool indexed = added && map_put(env->host->identity, &self->slot_at, event->object, slot);
    pthread_mutex_unlock(&self->lock);
    if (!added)
        env->clr->DestroyHandle(env, sample.handle);
    if (!indexed)
        out_of_memory(env);
}

/* The lock is dropped around each call into the runtime. A background collection finishes while the
 * program runs, so samples may be added meanwhile; they index themselves. */
static hl_status follow_handle(struct hl_env *env, size_t slot, struct obituary *obituary)
{
    struct estimator *self = env->profiler;
    hl_clr_handle handle = self->slots.items[slot].handle;
    hl_address object;
    pthread_mutex_unlock(&self->lock);
    hl_status status = env->clr->GetObjectIDFromHandle(env, handle, &object);
    if (status == HL_OK && !object)
        status = env->clr->DestroyHandle(env, handle);
    pthread_mutex_lock(&self->lock);
    TRY(status);

    if (!object) {
        obituary_add(obituary, estimator_remove(env, slot));
        return HL_OK;
    }
    env->touched++;
    return map_put(env->host->identity, &self->slot_at, object, slot) ? HL_OK : HL_NO_MEMORY;
}

static void collection_finished(struct hl_env *env)
{
    struct estimator *self = env->profiler;
    struct obituary obituary = {.env = env};
    hl_status status = HL_OK;
    pthread_mutex_lock(&self->lock);
    self->collections++;
    map_clear(&self->slot_at);
    for (size_t slot = 0; status == HL_OK && slot < self->slots.count; slot++)
        if (self->slots.items[slot].id)
            status = follow_handle(env, slot, &obituary);
    pthread_mutex_unlock(&self->lock);
    obituary_publish(&obituary);
    require(env, status, "follow its weak handles");
}

hl_status sampled_find_address(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    struct estimator *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    const uint64_t *slot = map_find(&self->slot_at, object);
    hl_status status = slot ? estimator_describe(self, *slot, found) : HL_NOT_FOUND;
    pthread_mutex_unlock(&self->lock);
    return status;
}

static hl_status initialize(struct hl_env *env)
{
    TRY(estimator_create(env));
    const struct estimator *self = env->profiler;
    uint32_t high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE;
    TRY(require(env, env->clr->SetEventMask2(env, HL_CLR_ENABLE_STACK_SNAPSHOT, high),
                "have collection events and EventPipe"));
    hl_status status =
        env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_ALLOCATION_SAMPLING, self->interval);
    return status == HL_OK ? HL_OK : estimator_refuse_interval(env, status);
}

const struct hl_clr_callbacks sampled_clr_callbacks = {
    .size = sizeof sampled_clr_callbacks,
    .Initialize = initialize,
    .AllocationSampled = allocation_sampled,
    .GarbageCollectionFinished = collection_finished,
};
