#include "profilers/baselines/baseline.h"

enum { SERIALS_AT_A_TIME = 1024 };

hl_status baseline_initialize(struct hl_env *env, size_t size, size_t thread_size)
{
    struct baseline *baseline = env->profiler = memory_zeroed(env->host->memory, size);
    if (!baseline)
        return out_of_memory(env);
    baseline->size = size;
    baseline->thread_size = thread_size;
    range_log_init(&baseline->log);
    kinds_init(&baseline->kinds, env->host->memory);
    pthread_mutex_init(&baseline->lock, NULL);
    return subscribe_to_ranges(env);
}

void baseline_destroy(struct hl_env *env)
{
    struct baseline *baseline = env->profiler;
    for (struct baseline_thread *thread = baseline->threads, *next; thread; thread = next) {
        next = thread->next;
        memory_free(env->host->identity, thread, baseline->thread_size);
    }
    pthread_mutex_destroy(&baseline->lock);
    kinds_destroy(&baseline->kinds);
    range_log_destroy(&baseline->log, env);
    memory_free(env->host->memory, baseline, baseline->size);
}

struct baseline_thread *baseline_take_serials(struct hl_env *env)
{
    struct baseline *baseline = env->profiler;
    struct baseline_thread *thread = env->slot;
    if (!thread) {
        thread = env->slot = memory_zeroed(env->host->identity, baseline->thread_size);
        if (!thread) {
            out_of_memory(env);
            return NULL;
        }
        thread->next = atomic_exchange(&baseline->threads, thread);
    }
    uint64_t first = atomic_fetch_add(&baseline->serials_taken, SERIALS_AT_A_TIME);
    if ((first + SERIALS_AT_A_TIME) >> SERIAL_BITS) {
        env->host->stop(env, HL_LIMIT, "its ids can tell only 2^41 objects apart");
        return NULL;
    }
    thread->serial = first;
    thread->serial_limit = first + SERIALS_AT_A_TIME;
    return thread;
}

struct baseline_thread *baseline_refuse_kind(struct hl_env *env, uint32_t kind)
{
    if (kind == NO_KIND)
        out_of_memory(env);
    else
        env->host->stop(env, HL_LIMIT, "its ids can tell only 2^22 pairs of type and size apart");
    return NULL;
}

void baseline_finish(struct hl_env *env, bool (*apply)(struct hl_env *env))
{
    struct baseline *baseline = env->profiler;
    if (range_log_close(&baseline->log, env)) {
        for (struct baseline_thread *thread = baseline->threads; thread; thread = thread->next)
            thread->newborn = (struct entry){0};
        kinds_tidy(&baseline->kinds);
        if (!apply(env))
            out_of_memory(env);
    }
    range_log_discard(&baseline->log, env);
}

static void describe(struct hl_env *env, hl_id id, struct hl_tracked *tracked)
{
    const struct baseline *baseline = env->profiler;
    struct kind kind = kind_numbered(&baseline->kinds, id & ((1U << KIND_BITS) - 1));
    tracked->id = id;
    tracked->type = kind.type;
    tracked->bytes = kind.bytes;
    tracked->weight = weight_of_followed(env);
}

hl_status baseline_find(struct hl_env *env, hl_address object, struct hl_tracked *found,
                        hl_id (*id_at)(struct hl_env *env, hl_address object))
{
    const struct baseline_thread *own = env->slot;
    hl_id id = own && own->newborn.address == object ? own->newborn.id : id_at(env, object);
    if (!id)
        return HL_NOT_FOUND;
    describe(env, id, found);
    return HL_OK;
}

void baseline_visit(struct hl_env *env, const struct entry *entries, size_t count,
                    hl_tracked_visitor *visit, void *user)
{
    struct hl_tracked tracked = {.size = sizeof tracked};
    for (size_t i = 0; i < count; i++)
        if (entries[i].id) {
            describe(env, entries[i].id, &tracked);
            visit(user, &tracked);
        }
}
