/* A profiler that uses the parts of the surface that `sampled` does not, on `Scenes keep N`, and
 * prints what it saw at VMDeath. */
#include "base/error.h"

#include <heaplab/jvmti.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TAG_AT_BIRTH = 1, TAG_FROM_WALK = 2 };

static struct {
    atomic_int inits, thread_starts, thread_ends, pause_starts, pause_finishes, frees;
    hl_class_id order;
    hl_jobject first_order, first_receipt;
    const char *frames[2];
    int orders_walked, orders_tagged, foreign_tags;
} seen;

static void sampled_object_alloc(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    const char *name = "";
    jvmti->GetClassName(env, sample->type, &name);
    if (strcmp(name, "shop.Receipt") == 0) {
        jvmti->SetTag(env, sample->object, TAG_AT_BIRTH);
        if (!seen.first_receipt)
            jvmti->NewWeakGlobalRef(env, sample->object, &seen.first_receipt);
    } else if (strcmp(name, "shop.Order") == 0 && !seen.order) {
        hl_function_id frames[100];
        uint32_t depth;
        seen.order = sample->type;
        jvmti->SetTag(env, sample->object, TAG_AT_BIRTH);
        jvmti->NewWeakGlobalRef(env, sample->object, &seen.first_order);
        jvmti->GetStackTrace(env, COUNT_OF(frames), &depth, frames);
        for (uint32_t i = 0; i < depth && i < COUNT_OF(seen.frames); i++)
            jvmti->GetMethodName(env, frames[i], &seen.frames[i]);
    }
}

static bool visit(void *user, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    (void)user;
    (void)bytes;
    seen.foreign_tags += *tag > TAG_FROM_WALK;
    if (type == seen.order) {
        seen.orders_walked++;
        seen.orders_tagged += *tag == TAG_AT_BIRTH;
        *tag = TAG_FROM_WALK;
    }
    return true;
}

static void vm_death(struct hl_env *env)
{
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    hl_class_id type = 0, none;
    uint64_t tag = 0, bytes = 0;
    bool order_gone = true, receipt_gone = false;
    jvmti->IterateThroughHeap(env, visit, NULL);
    jvmti->GetTag(env, seen.first_order, &tag);
    jvmti->GetObjectSize(env, seen.first_order, &bytes);
    jvmti->GetObjectClass(env, seen.first_order, &type);
    jvmti->IsSameObject(env, seen.first_order, NULL, &order_gone);
    jvmti->IsSameObject(env, seen.first_receipt, NULL, &receipt_gone);
    printf("{\"inits\": %d, \"threads_started\": %d, \"threads_ended\": %d, \"open_pauses\": %d,"
           "\"frees\": %d, \"frames\": [\"%s\", \"%s\"], \"orders_walked\": %d,"
           "\"orders_tagged\": %d, \"foreign_tags\": %d, \"tag\": %" PRIu64 ", \"bytes\": %" PRIu64
           ", \"same_class\": %d, \"order_gone\": %d, \"receipt_gone\": %d,"
           "\"class_of_cleared\": \"%s\", \"collect_at_death\": \"%s\"}\n",
           seen.inits, seen.thread_starts > 0, seen.thread_ends > 0,
           seen.pause_starts - seen.pause_finishes, seen.frees, seen.frames[0], seen.frames[1],
           seen.orders_walked, seen.orders_tagged, seen.foreign_tags, tag, bytes,
           type == seen.order, order_gone, receipt_gone,
           hl_status_text(jvmti->GetObjectClass(env, seen.first_receipt, &none)),
           hl_status_text(jvmti->ForceGarbageCollection(env)));
    jvmti->DeleteWeakGlobalRef(env, seen.first_receipt);
}

#define COUNTER(name, field)             \
    static void name(struct hl_env *env) \
    {                                    \
        (void)env;                       \
        seen.field++;                    \
    }
COUNTER(vm_init, inits)
COUNTER(thread_start, thread_starts)
COUNTER(pause_start, pause_starts)
COUNTER(pause_finish, pause_finishes)

static bool stop_at_once(void *user, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    (void)user;
    (void)type;
    (void)bytes;
    (void)tag;
    return false;
}

/* The main thread is the first to end. Its walk finds the recorder's deaths still pending. */
static void thread_end(struct hl_env *env)
{
    if (seen.thread_ends++ > 0)
        return;
    env->jvmti->ForceGarbageCollection(env);
    env->jvmti->IterateThroughHeap(env, stop_at_once, NULL);
}

static void object_free(struct hl_env *env, uint64_t tag)
{
    (void)env;
    if (seen.frees++ == 0)
        usleep(200000); /* keeps the service thread from the recorder's deaths */
    (void)tag;
}

static hl_status on_load(struct hl_env *env)
{
    static const enum hl_jvmti_event events[] = {HL_JVMTI_VM_INIT,
                                                 HL_JVMTI_VM_DEATH,
                                                 HL_JVMTI_THREAD_START,
                                                 HL_JVMTI_THREAD_END,
                                                 HL_JVMTI_GARBAGE_COLLECTION_START,
                                                 HL_JVMTI_GARBAGE_COLLECTION_FINISH,
                                                 HL_JVMTI_OBJECT_FREE,
                                                 HL_JVMTI_SAMPLED_OBJECT_ALLOC};
    uint32_t every_capability = 2 * HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS - 1;
    TRY(env->jvmti->AddCapabilities(env, every_capability));
    for (size_t i = 0; i < COUNT_OF(events); i++)
        TRY(env->jvmti->SetEventNotificationMode(env, true, events[i]));
    return env->jvmti->SetHeapSamplingInterval(env, 0);
}

static const struct hl_jvmti_callbacks callbacks = {
    .size = sizeof callbacks,
    .OnLoad = on_load,
    .VMInit = vm_init,
    .VMDeath = vm_death,
    .ThreadStart = thread_start,
    .ThreadEnd = thread_end,
    .SampledObjectAlloc = sampled_object_alloc,
    .GarbageCollectionStart = pause_start,
    .GarbageCollectionFinish = pause_finish,
    .ObjectFree = object_free,
};

/* Having an answer earns it a census at exit, and so all of its ObjectFree events. */
static hl_status list_nothing(struct hl_env *env, hl_tracked_visitor *visitor, void *user)
{
    (void)env;
    (void)visitor;
    (void)user;
    return HL_OK;
}

const struct hl_strategy probe_strategy = {
    .size = sizeof probe_strategy, .name = "probe", .jvmti = &callbacks, .list = list_nothing};
