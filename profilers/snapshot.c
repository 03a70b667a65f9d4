/* The heap walk alone. It counts exactly, but an id is only a place in one snapshot, and says
 * nothing about the next.
 *
 * On the CLR surface, the walk after each full collection replaces the snapshot, and the others are
 * cut short. If the last collection was not a full one, the heap is walked when someone asks. So it
 * always is on JVMTI, which has no walk in a collection. */
#include "base/vec.h"
#include "profilers/common/support.h"

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>

struct seen {
    hl_class_id type;
    uint64_t bytes;
};

/* The runtime walks on one thread. */
struct snapshot {
    VEC(struct seen) objects;
    hl_id earlier_ids;
    bool taking;
};

static void collection_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                               bool induced)
{
    (void)induced;
    struct snapshot *self = env->profiler;
    self->taking = collected[HL_CLR_GEN2];
    if (self->taking) {
        self->earlier_ids += self->objects.count;
        self->objects.count = 0;
    }
}

static bool object_references(struct hl_env *env, hl_address object, hl_class_id type,
                              uint32_t count, const hl_address references[])
{
    (void)count;
    (void)references;
    struct snapshot *self = env->profiler;
    struct seen seen = {type, 0};
    if (!self->taking ||
        require(env, env->clr->GetObjectSize2(env, object, &seen.bytes), "read a size") != HL_OK)
        return false;
    env->touched++;
    return vec_push(env->host->memory, &self->objects, seen) || out_of_memory(env) == HL_OK;
}

struct listing {
    hl_tracked_visitor *visit;
    void *user;
    hl_id last_id;
    struct hl_env *env;
    hl_status status;
};

static bool list_object(void *user, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    (void)tag;
    struct listing *listing = user;
    struct hl_tracked tracked = {sizeof tracked, ++listing->last_id, type, bytes, .weight = 1};
    listing->visit(listing->user, &tracked);
    return true;
}

static bool list_address(void *user, hl_address object)
{
    struct listing *listing = user;
    struct hl_env *env = listing->env;
    struct seen seen;
    listing->status = env->clr->GetClassFromObject(env, object, &seen.type);
    if (listing->status == HL_OK)
        listing->status = env->clr->GetObjectSize2(env, object, &seen.bytes);
    return listing->status == HL_OK && list_object(listing, seen.type, seen.bytes, NULL);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    const struct snapshot *self = env->profiler;
    struct listing listing = {visit, user, self->earlier_ids, env, HL_OK};
    if (env->jvmti)
        return env->jvmti->IterateThroughHeap(env, list_object, &listing);
    if (!self->taking) {
        TRY(env->clr->EnumerateGCHeapObjects(env, list_address, &listing));
        return listing.status;
    }
    for (size_t i = 0; i < self->objects.count; i++)
        list_object(&listing, self->objects.items[i].type, self->objects.items[i].bytes, NULL);
    return HL_OK;
}

static hl_status start(struct hl_env *env)
{
    env->profiler = memory_zeroed(env->host->memory, sizeof(struct snapshot));
    if (!env->profiler)
        return out_of_memory(env);
    return require(env,
                   env->clr ? env->clr->SetEventMask2(env, HL_CLR_MONITOR_GC, 0)
                            : env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS),
                   "get the heap walk");
}

static void destroy(struct hl_env *env)
{
    struct snapshot *self = env->profiler;
    vec_free(env->host->memory, &self->objects);
    memory_free(env->host->memory, self, sizeof *self);
}

static const struct hl_clr_callbacks on_clr = {.size = sizeof on_clr,
                                               .Initialize = start,
                                               .GarbageCollectionStarted = collection_started,
                                               .ObjectReferences = object_references};
static const struct hl_jvmti_callbacks on_jvmti = {.size = sizeof on_jvmti, .OnLoad = start};

const struct hl_strategy snapshot_strategy = {
    .size = sizeof snapshot_strategy,
    .name = "snapshot",
    .summary = "the heap walk alone: exact counts, but no identity from one snapshot to the next",
    .answers = HL_ANSWERS_EXACT,
    .clr = &on_clr,
    .jvmti = &on_jvmti,
    .destroy = destroy,
    .list = list,
};
