/* Records calls, as a profiler of its own beside the recorder. Events go into lanes, as allocations
 * do, so a call of a method that its thread has met takes no lock.
 *
 * An unloaded method's id may be used again. But every method is compiled before it is entered, so
 * its name is asked afresh then, and a change makes every lane's cache stale. */
#include "trace/calls.h"
#include "trace/recorder_state.h"

/* Needs the lock. */
static uint32_t number_of(struct recorder *recorder, const char *name)
{
    struct names *names = &recorder->calls.names;
    size_t known = names->texts.count;
    uint32_t index = 0;
    if (!names_intern(recorder->allocator, names, name, strlen(name), &index)) {
        sink_halt(&recorder->sink, HALT_NO_MEMORY);
    } else if (index == known) {
        sink_text(&recorder->sink, name);
        sink_record(&recorder->sink, RECORD_CALL_NAME);
    }
    return index + 1;
}

static uint32_t name_class(struct hl_env *env, hl_class_id type, const char *namespaces)
{
    struct recorder *recorder = env->profiler;
    const char *name;
    if (!type || env->clr->GetClassName(env, type, &name) != HL_OK)
        name = "(unknown)";
    if (!in_namespaces(namespaces, name))
        return 0;
    pthread_mutex_lock(&recorder->lock);
    uint32_t number = number_of(recorder, name);
    recorder_unlock(recorder);
    return number;
}

static uint32_t name_afresh(struct hl_env *env, hl_function_id function)
{
    struct recorder *recorder = env->profiler;
    struct call_names *calls = &recorder->calls;
    const char *name;
    if (!function || env->clr->GetFunctionName(env, function, &name) != HL_OK)
        return 0;
    bool kept = in_namespaces(calls->namespaces, name);
    pthread_mutex_lock(&recorder->lock);
    uint32_t number = kept ? number_of(recorder, name) : 0;
    const uint64_t *before = map_find(&calls->by_function, function);
    if (before && *before != number)
        calls->epoch++;
    if (!map_put(recorder->allocator, &calls->by_function, function, number))
        sink_halt(&recorder->sink, HALT_NO_MEMORY);
    recorder_unlock(recorder);
    return number;
}

static struct lane *lane_of(struct hl_env *env)
{
    return env->slot ? env->slot : recorder_add_lane(env, RECORD_CALLS);
}

/* The lane's cache of shapes serves for methods: an id, the epoch, and a name's number. */
static uint32_t name_function(struct hl_env *env, hl_function_id function)
{
    struct recorder *recorder = env->profiler;
    struct lane *lane = lane_of(env);
    if (!lane)
        return 0;
    uint32_t epoch = recorder->calls.epoch;
    struct cached_shape *cached = &lane->cache[mix64(function) % COUNT_OF(lane->cache)];
    if (cached->type != function || cached->bytes != epoch)
        cache_shape(cached, function, epoch, name_afresh(env, function));
    return cached->shape;
}

static void append(struct hl_env *env, enum call_code code, uint32_t name)
{
    struct recorder *recorder = env->profiler;
    struct lane *lane = lane_of(env);
    if (!lane)
        return;
    uint64_t tenant = hub_env_of(env)->thread->tenants;
    uint64_t now =
        recorder->captured & CAPTURED_TIMES ? recorder_clock(recorder) : recorder->calls.ticks++;
    uint8_t *at = lane->bytes + atomic_load_explicit(&lane->published, memory_order_relaxed);
    if (lane->tenant != tenant) {
        at = put_call(at, (struct call_event){CALL_NEW_THREAD, 0, now});
        lane->tenant = tenant;
        lane->time = now;
    }
    at = put_call(at, (struct call_event){code, name, now - lane->time});
    lane->time = now;
    size_t used = (size_t)(at - lane->bytes);
    atomic_store_explicit(&lane->published, used, memory_order_release);
    if (used > LANE_BYTES - 2 * MAX_CALL_BYTES)
        recorder_empty_lane(recorder, lane);
}

static void append_if_kept(struct hl_env *env, enum call_code code, uint32_t name)
{
    if (name)
        append(env, code, name);
}

static void entered(struct hl_env *env, hl_function_id function)
{
    append_if_kept(env, CALL_ENTER, name_function(env, function));
}

static void left(struct hl_env *env, hl_function_id function)
{
    append_if_kept(env, CALL_LEAVE, name_function(env, function));
}

static void class_loaded(struct hl_env *env, hl_class_id type)
{
    const struct recorder *recorder = env->profiler;
    append_if_kept(env, CALL_CLASS_LOADED, name_class(env, type, recorder->calls.namespaces));
}

static void jit_started(struct hl_env *env, hl_function_id function)
{
    append_if_kept(env, CALL_JIT_STARTED, name_afresh(env, function));
}

static void jit_finished(struct hl_env *env, hl_function_id function)
{
    append_if_kept(env, CALL_JIT_FINISHED, name_function(env, function));
}

static void thrown(struct hl_env *env, hl_address exception)
{
    hl_class_id type = 0;
    env->clr->GetClassFromObject(env, exception, &type);
    append(env, CALL_THROWN, name_class(env, type, EVERY_NAMESPACE));
}

/* These three come in pairs, so those of other methods are kept too. */

static void unwind_entered(struct hl_env *env, hl_function_id function)
{
    append(env, CALL_UNWIND_ENTER, name_function(env, function));
}

static void unwind_left(struct hl_env *env)
{
    append(env, CALL_UNWIND_LEAVE, 0);
}

static void catcher_entered(struct hl_env *env, hl_function_id function, hl_address exception)
{
    (void)exception;
    append(env, CALL_CATCHER_ENTER, name_function(env, function));
}

static hl_status initialize(struct hl_env *env)
{
    client_adopt(env);
    return env->clr->SetEventMask2(env,
                                   HL_CLR_MONITOR_ENTERLEAVE | HL_CLR_MONITOR_CLASS_LOADS |
                                       HL_CLR_MONITOR_JIT_COMPILATION | HL_CLR_MONITOR_EXCEPTIONS,
                                   0);
}

const struct hl_clr_callbacks recorder_call_callbacks = {
    .size = sizeof recorder_call_callbacks,
    .Initialize = initialize,
    .ClassLoadFinished = class_loaded,
    .JITCompilationStarted = jit_started,
    .JITCompilationFinished = jit_finished,
    .FunctionEnter = entered,
    .FunctionLeave = left,
    .ExceptionThrown = thrown,
    .ExceptionUnwindFunctionEnter = unwind_entered,
    .ExceptionUnwindFunctionLeave = unwind_left,
    .ExceptionCatcherEnter = catcher_entered,
};
