/* The graph from FollowReferences. An object's key is kept in its tag, which it gets when it is
 * first met and loses after the walk. A key that was somehow left is below `first_key`, and so is
 * not trusted.
 *
 * A weak referent is followed, but is no edge. After a full collection, what only such references
 * lead to is waiting for its finalizer. An object that only the runtime's own tables hold is not
 * reached at all, and is added with no references, so that the graph has the whole heap. */
#include "trace/graph.h"

struct following {
    struct graph_walker *walker;
    struct hl_env *env;
    uint64_t first_key;
    VEC(struct graph_item) roots; /* their methods cannot be named until the walk is over */
};

static enum graph_root root_of(const struct hl_jvmti_reference *reference)
{
    switch (reference->kind) {
    case HL_JVMTI_REFERENCE_STATIC_FIELD:
    case HL_JVMTI_REFERENCE_OTHER:
        return reference->field ? GRAPH_ROOT_STATIC : GRAPH_ROOT_OTHER;
    case HL_JVMTI_REFERENCE_JNI_GLOBAL:
        return GRAPH_ROOT_JNI_GLOBAL;
    case HL_JVMTI_REFERENCE_SYSTEM_CLASS:
        return GRAPH_ROOT_SYSTEM_CLASS;
    case HL_JVMTI_REFERENCE_MONITOR:
        return GRAPH_ROOT_MONITOR;
    case HL_JVMTI_REFERENCE_STACK_LOCAL:
        return GRAPH_ROOT_STACK;
    case HL_JVMTI_REFERENCE_JNI_LOCAL:
        return GRAPH_ROOT_JNI_LOCAL;
    case HL_JVMTI_REFERENCE_THREAD:
        return GRAPH_ROOT_THREAD;
    default:
        return GRAPH_ROOT_OTHER;
    }
}

static void add(const struct following *following, struct graph_item item)
{
    const struct graph_sink *sink = &following->walker->sink;
    sink->add(sink->user, following->env, &item);
}

/* A tag is twice the key, plus this once the sink has the object. A referrer may be met before
 * that, and a reference tells the size only of its target. */
enum { DESCRIBED = 1 };

static uint64_t key_for(const struct following *following, uint64_t *tag)
{
    if (*tag / 2 < following->first_key)
        *tag = 2 * ++following->walker->last_key;
    return *tag / 2;
}

static uint64_t describe_once(const struct following *following, uint64_t *tag, hl_class_id type,
                              uint64_t bytes, bool is_class)
{
    uint64_t key = key_for(following, tag);
    if (!(*tag & DESCRIBED))
        add(following, (struct graph_item){GRAPH_OBJECT, key, type, bytes, is_class});
    *tag |= DESCRIBED;
    return key;
}

static enum hl_jvmti_visit follow(void *user, const struct hl_jvmti_reference *reference)
{
    struct following *following = user;
    struct graph_walker *walker = following->walker;
    uint64_t key = describe_once(following, reference->tag,
                                 reference->mirrored ? reference->mirrored : reference->type,
                                 reference->bytes, reference->mirrored != 0);
    struct graph_item root = {GRAPH_ROOT, key, .root = root_of(reference),
                              .method = reference->method, .field = reference->field};
    if (reference->referrer_tag && !reference->weak)
        add(following,
            (struct graph_item){GRAPH_REFERENCE, key_for(following, reference->referrer_tag),
                                .target = key, .root = root.root, .field = reference->field});
    else if (!reference->referrer_tag &&
             !vec_push(walker->self->hub->allocator, &following->roots, root))
        walker->status = HL_NO_MEMORY;
    return walker->status == HL_OK ? HL_JVMTI_FOLLOW : HL_JVMTI_ABORT;
}

static bool sweep(void *following, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    describe_once(following, tag, type, bytes, false);
    *tag = 0;
    return true;
}

void graph_walk_now(struct graph_walker *walker, struct hub_thread *thread)
{
    struct hl_env *env = &thread->envs[walker->self->index].public;
    struct following following = {walker, env, walker->last_key + 1};
    if (!env->jvmti || !graph_begin(walker))
        return;
    hl_status status = env->jvmti->FollowReferences(env, NULL, follow, &following);
    env->jvmti->IterateThroughHeap(env, sweep, &following);
    for (size_t i = 0; i < following.roots.count; i++)
        add(&following, following.roots.items[i]);
    vec_free(thread->hub->allocator, &following.roots);
    walker->sink.end(walker->sink.user, status == HL_OK ? walker->status : status);
}

static hl_status on_load(struct hl_env *env)
{
    client_adopt(env);
    return env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS);
}

const struct hl_jvmti_callbacks graph_jvmti_callbacks = {.size = sizeof graph_jvmti_callbacks,
                                                         .OnLoad = on_load};
