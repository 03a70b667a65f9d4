/* The graph from MONITOR_GC's roots and heap walk, which one thread gives while the program stands
 * still. After a young collection the heap holds garbage, so that walk is cut short. */
#include "trace/graph.h"

static void add(struct hl_env *env, struct graph_item item)
{
    const struct graph_walker *walker = env->profiler;
    if (walker->walking && item.key)
        walker->sink.add(walker->sink.user, env, &item);
}

static void collection_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                               bool induced)
{
    (void)induced;
    struct graph_walker *walker = env->profiler;
    walker->walking = collected[HL_CLR_GEN2] && graph_begin(walker);
}

static enum graph_root root_of(uint32_t kind, uint32_t flags)
{
    if (kind == HL_CLR_ROOT_HANDLE)
        return flags & HL_CLR_ROOT_PINNING ? GRAPH_ROOT_PINNED : GRAPH_ROOT_HANDLE;
    if (kind == HL_CLR_ROOT_FINALIZER)
        return GRAPH_ROOT_FINALIZER;
    return kind == HL_CLR_ROOT_STACK ? GRAPH_ROOT_STACK : GRAPH_ROOT_OTHER;
}

static void roots(struct hl_env *env, uint32_t count, const hl_address objects[],
                  const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    for (uint32_t i = 0; i < count; i++)
        if (!(flags[i] & HL_CLR_ROOT_WEAK))
            add(env,
                (struct graph_item){GRAPH_ROOT, objects[i], .root = root_of(kinds[i], flags[i]),
                                    .method = kinds[i] == HL_CLR_ROOT_STACK ? root_ids[i] : 0});
}

static void dependent_handles(struct hl_env *env, uint32_t count, const hl_address keys[],
                              const hl_address values[], const uint64_t root_ids[])
{
    (void)root_ids;
    for (uint32_t i = 0; i < count; i++)
        if (values[i])
            add(env, (struct graph_item){GRAPH_DEPENDENCE, keys[i], .target = values[i]});
}

/* A runtime that cannot name fields leaves them all NULL. */
static hl_status name_fields(struct hl_env *env, hl_address object, uint32_t count,
                             const hl_address references[])
{
    struct graph_walker *walker = env->profiler;
    walker->fields.count = 0;
    if (!vec_extend(walker->self->hub->allocator, &walker->fields, count))
        return HL_NO_MEMORY;
    if (count)
        env->clr->GetFieldNames(env, object, count, references, walker->fields.items);
    return HL_OK;
}

/* Nothing frees a frozen object, so it is a root of its own. */
static bool object_references(struct hl_env *env, hl_address object, hl_class_id type,
                              uint32_t count, const hl_address references[])
{
    struct graph_walker *walker = env->profiler;
    uint64_t bytes;
    bool frozen = false;
    if (!walker->walking ||
        (walker->status = env->clr->GetObjectSize2(env, object, &bytes)) != HL_OK ||
        (walker->status = name_fields(env, object, count, references)) != HL_OK)
        return false;
    add(env, (struct graph_item){GRAPH_OBJECT, object, type, bytes});
    for (uint32_t i = 0; i < count; i++)
        add(env, (struct graph_item){GRAPH_REFERENCE, object, .target = references[i],
                                     .field = walker->fields.items[i]});
    if (env->clr->IsFrozenObject(env, object, &frozen) == HL_OK && frozen)
        add(env, (struct graph_item){GRAPH_ROOT, object, .root = GRAPH_ROOT_FROZEN});
    return true;
}

static void add_static(void *env, hl_address object, const char *name)
{
    add(env, (struct graph_item){GRAPH_ROOT, object, .root = GRAPH_ROOT_STATIC, .field = name});
}

static void collection_finished(struct hl_env *env)
{
    struct graph_walker *walker = env->profiler;
    if (!walker->walking)
        return;
    env->clr->EnumerateStaticFields(env, add_static, env);
    walker->sink.end(walker->sink.user, walker->status);
    vec_free(walker->self->hub->allocator, &walker->fields);
    walker->walking = false;
}

static hl_status initialize(struct hl_env *env)
{
    client_adopt(env);
    return env->clr->SetEventMask2(env, HL_CLR_MONITOR_GC, 0);
}

const struct hl_clr_callbacks graph_clr_callbacks = {
    .size = sizeof graph_clr_callbacks,
    .Initialize = initialize,
    .GarbageCollectionStarted = collection_started,
    .RootReferences2 = roots,
    .ConditionalWeakTableElementReferences = dependent_handles,
    .ObjectReferences = object_references,
    .GarbageCollectionFinished = collection_finished,
};
