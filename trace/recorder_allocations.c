/* The recorder's hot path, and the table of shapes behind it. Most allocations take one
 * or two bytes: the number of a shape, at the address where the thread's last object ended. */
#include "trace/recorder_state.h"

enum { MAX_ALLOCATION_BYTES = 3 * MAX_NUMBER_BYTES + 1 };

static uint32_t write_shape(struct recorder *recorder, uint64_t key, uint64_t class_number,
                            uint32_t bytes, uint32_t stack)
{
    uint64_t shape;
    pthread_mutex_lock(&recorder->lock);
    if (recorder_enter(recorder, &recorder->shapes, key, &shape)) {
        sink_number(&recorder->sink, class_number);
        sink_number(&recorder->sink, bytes);
        if (stack)
            sink_number(&recorder->sink, stack);
        sink_record(&recorder->sink, RECORD_SHAPE);
    }
    recorder_unlock(recorder);
    return (uint32_t)shape;
}

static __attribute__((noinline)) uint32_t find_shape(struct hl_env *env, hl_class_id type,
                                                     uint32_t bytes)
{
    uint64_t class_number = recorder_name_class(env, type);
    return write_shape(env->profiler, (class_number + 1) << 32 | bytes, class_number, bytes, 0);
}

/* The shape that adds this thread's stack to a plain one. */
static uint64_t shape_with_stack(struct hl_env *env, const struct cached_shape *plain)
{
    struct recorder *recorder = env->profiler;
    uint32_t stack = recorder_take_stack(env).stack;
    uint64_t key = UINT64_C(1) << 63 | (uint64_t)plain->shape << 32 | stack, shape = plain->shape;
    if (stack && !recorder_look_up(recorder, &recorder->shapes, key, &shape))
        shape =
            write_shape(recorder, key, recorder_name_class(env, plain->type), plain->bytes, stack);
    return shape;
}

struct lane *recorder_add_lane(struct hl_env *env, enum record_kind kind)
{
    struct recorder *recorder = env->profiler;
    struct lane *lane = memory_zeroed(recorder->allocator, sizeof *lane);
    if (!lane) {
        recorder_check(recorder, HL_NO_MEMORY);
        return NULL;
    }
    lane->kind = kind;
    lane->thread = hub_env_of(env)->thread->number;
    pthread_mutex_lock(&recorder->lock);
    lane->next = recorder->lanes;
    recorder->lanes = lane;
    pthread_mutex_unlock(&recorder->lock);
    return env->slot = lane;
}

void recorder_drain(struct recorder *recorder, struct lane *lane)
{
    size_t published = atomic_load_explicit(&lane->published, memory_order_acquire);
    if (published == lane->drained)
        return;
    sink_number(&recorder->sink, lane->thread);
    sink_bytes(&recorder->sink, lane->bytes + lane->drained, published - lane->drained);
    sink_record(&recorder->sink, lane->kind);
    lane->drained = published;
}

__attribute__((noinline)) void recorder_empty_lane(struct recorder *recorder, struct lane *lane)
{
    pthread_mutex_lock(&recorder->lock);
    recorder_drain(recorder, lane);
    lane->drained = 0;
    atomic_store_explicit(&lane->published, 0, memory_order_relaxed);
    recorder_unlock(recorder);
}

static void append(struct hl_env *env, struct lane *lane, hl_address object, uint64_t shape,
                   uint64_t bytes)
{
    struct recorder *recorder = env->profiler;
    bool jumps = object != lane->expected, frozen = false;
    /* Frozen objects lie apart from all others, so only a jump can lead to or from them. */
    if (jumps)
        env->clr->IsFrozenObject(env, object, &frozen);

    size_t used = atomic_load_explicit(&lane->published, memory_order_relaxed);
    uint8_t *at = put_number(lane->bytes + used, shape << 1 | jumps);
    if (jumps) {
        at = put_number(at, fold(object - lane->expected));
        *at++ = frozen;
    }
    if (bytes > MAX_SHAPED_BYTES)
        at = put_number(at, bytes);
    lane->expected = object + footprint(bytes, recorder->tag_bytes);
    used = (size_t)(at - lane->bytes);
    atomic_store_explicit(&lane->published, used, memory_order_release);
    if (used > LANE_BYTES - MAX_ALLOCATION_BYTES)
        recorder_empty_lane(recorder, lane);
}

static struct cached_shape *cache_entry(struct lane *lane, hl_class_id type, uint64_t bytes)
{
    return &lane->cache[((type >> 3) ^ (type >> 13) ^ bytes) % COUNT_OF(lane->cache)];
}

static __attribute__((noinline)) void record_any(struct hl_env *env, hl_address object,
                                                 hl_class_id type)
{
    struct recorder *recorder = env->profiler;
    struct lane *lane = env->slot ? env->slot : recorder_add_lane(env, RECORD_ALLOCATIONS);
    if (!lane)
        return;
    uint64_t bytes;
    hl_status status = env->clr->GetObjectSize2(env, object, &bytes);
    if (status != HL_OK) {
        recorder_check(recorder, status);
        return;
    }
    if (recorder->one_thread && recorder->last_lane != lane) {
        if (recorder->last_lane)
            recorder_empty_lane(recorder, recorder->last_lane);
        recorder->last_lane = lane;
    }

    uint32_t shaped = bytes <= MAX_SHAPED_BYTES ? (uint32_t)bytes : 0;
    struct cached_shape *cached = cache_entry(lane, type, shaped);
    if (cached->type != type || cached->bytes != shaped)
        cache_shape(cached, type, shaped, find_shape(env, type, shaped));
    bool stacks = recorder->captured & CAPTURED_STACKS;
    append(env, lane, object, stacks ? shape_with_stack(env, cached) : cached->shape, bytes);
}

/* The usual case makes no call: a shape that this thread has met, straight after its last object,
 * with a size that the runtime has already given. */
void recorder_allocation(struct hl_env *env, hl_address object, hl_class_id type)
{
    const struct recorder *recorder = env->profiler;
    const struct hub_thread *thread = hub_env_of(env)->thread;
    struct lane *lane = env->slot;
    if (lane && object == thread->newborn && object == lane->expected && !recorder->one_thread &&
        !(recorder->captured & CAPTURED_STACKS)) {
        uint64_t bytes = thread->newborn_bytes;
        const struct cached_shape *cached = cache_entry(lane, type, bytes);
        size_t used = atomic_load_explicit(&lane->published, memory_order_relaxed);
        if (cached->type == type && cached->bytes == bytes &&
            used <= LANE_BYTES - MAX_ALLOCATION_BYTES - MAX_NUMBER_BYTES) {
            const uint8_t *end = put_number(lane->bytes + used, (uint64_t)cached->shape << 1);
            lane->expected = object + footprint(bytes, recorder->tag_bytes);
            atomic_store_explicit(&lane->published, (size_t)(end - lane->bytes),
                                  memory_order_release);
            return;
        }
    }
    record_any(env, object, type);
}
