/* The two strategies that give every object an entry in one of the runtime's own tables. On JVMTI,
 * the only way to hear of every object is to sample at an interval of 0. */
#include "profilers/roster/bindings.h"

static double weight(const struct hl_env *env, uint64_t bytes)
{
    (void)bytes;
    return weight_of_followed(env);
}

static const struct roster_rule every_object = {.weight = weight};

enum { ANSWERS = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE };

static hl_status start_tags(struct hl_env *env)
{
    TRY(roster_create(env, &every_object));
    TRY(subscribe_to_samples(env));
    return tags_subscribe(env);
}

static void tag(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    if (follows(env))
        tags_offer(env, sample);
}

static const struct hl_jvmti_callbacks tag_callbacks = {.size = sizeof tag_callbacks,
                                                        .OnLoad = start_tags,
                                                        .SampledObjectAlloc = tag,
                                                        .ObjectFree = tags_object_free};

const struct hl_strategy jvmti_tag_strategy = {
    .size = sizeof jvmti_tag_strategy,
    .name = "jvmti-tag",
    .summary = "a tag on every object, in the runtime's tag table; deaths from ObjectFree",
    .answers = ANSWERS,
    .jvmti = &tag_callbacks,
    .destroy = roster_destroy,
    .list = roster_list,
    .find_handle = tags_find,
};

static hl_status start_handles(struct hl_env *env)
{
    TRY(roster_create(env, &every_object));
    uint32_t allocations = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    return require(env, env->clr->SetEventMask2(env, allocations, HL_CLR_HIGH_BASIC_GC),
                   "get an event for every allocation");
}

static void create_handle(struct hl_env *env, hl_address object, hl_class_id type)
{
    uint64_t bytes;
    if (follows(env) &&
        require(env, env->clr->GetObjectSize2(env, object, &bytes), "read a size") == HL_OK)
        handles_offer(env, object, type, bytes);
}

static hl_status start_weak_references(struct hl_env *env)
{
    TRY(roster_create(env, &every_object));
    TRY(subscribe_to_samples(env));
    return weak_references_subscribe(env);
}

/* No call is allowed when a collection finishes, so the next allocation does the sweeping. */
static void create_weak_reference(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    weak_references_sweep(env);
    if (follows(env))
        weak_references_offer(env, sample);
}

static hl_status list_weakly_held(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    return (env->clr ? roster_list : weak_references_list)(env, visit, user);
}

static const struct hl_clr_callbacks handle_callbacks = {.size = sizeof handle_callbacks,
                                                         .Initialize = start_handles,
                                                         .ObjectAllocated = create_handle,
                                                         .GarbageCollectionFinished =
                                                             handles_collection_finished};

static const struct hl_jvmti_callbacks weak_reference_callbacks = {
    .size = sizeof weak_reference_callbacks,
    .OnLoad = start_weak_references,
    .SampledObjectAlloc = create_weak_reference,
    .GarbageCollectionFinish = count_pause,
    .VMDeath = weak_references_sweep};

const struct hl_strategy weak_handle_strategy = {
    .size = sizeof weak_handle_strategy,
    .name = "weak-handle",
    .summary = "a weak handle or JNI weak reference for every object, read after each collection",
    .answers = ANSWERS,
    .clr = &handle_callbacks,
    .jvmti = &weak_reference_callbacks,
    .destroy = roster_destroy,
    .list = list_weakly_held,
    .find_address = handles_find,
    .find_handle = weak_references_find,
};
