#include "profapi/jvmti_events.h"

#include "profapi/deliver.h"

void jvmti_vm_init(struct hub_thread *thread, profiler_set to)
{
    TAP(VMInit, 0);
    DELIVER_TO(to & hub_listeners(thread->hub, EVENT_VMInit), jvmti, VMInit,
               callee->profiler->jvmti.VMInit(env))
}

void jvmti_vm_death(struct hub_thread *thread)
{
    TAP(VMDeath, 0);
    DELIVER(jvmti, VMDeath, env)
}

void jvmti_thread_start(struct hub_thread *thread)
{
    TAP(ThreadStart, 0);
    DELIVER(jvmti, ThreadStart, env)
}

void jvmti_thread_end(struct hub_thread *thread)
{
    TAP(ThreadEnd, 0);
    DELIVER(jvmti, ThreadEnd, env)
}

void jvmti_garbage_collection_start(struct hub_thread *thread)
{
    TAP(GarbageCollectionStart, 0);
    DELIVER(jvmti, GarbageCollectionStart, env)
}

void jvmti_garbage_collection_finish(struct hub_thread *thread)
{
    TAP(GarbageCollectionFinish, 0);
    DELIVER(jvmti, GarbageCollectionFinish, env)
}

void jvmti_sampled_object_alloc(struct hub_thread *thread, profiler_set to,
                                const struct hl_jvmti_sample *sample)
{
    TAP(SampledObjectAlloc, sample->type, sample->bytes);
    thread->newborn_bytes = sample->bytes;
    DELIVER_TO(to & hub_listeners(thread->hub, EVENT_SampledObjectAlloc), jvmti, SampledObjectAlloc,
               callee->profiler->jvmti.SampledObjectAlloc(env, sample))
}

void jvmti_context_refill(struct hub_thread *thread, const struct hl_jvmti_sample *sample)
{
    TAP(ContextRefill, sample->type, sample->bytes);
    DELIVER(jvmti, ContextRefill, env, sample)
}

void jvmti_object_free(struct hub_thread *thread, const struct hl_profiler *owner, uint64_t tag)
{
    TAP(ObjectFree, tag);
    DELIVER_TO(profiler_bit(owner) & hub_listeners(thread->hub, EVENT_ObjectFree), jvmti,
               ObjectFree, callee->profiler->jvmti.ObjectFree(env, tag))
}

void jvmti_class_prepare(struct hub_thread *thread, hl_class_id type)
{
    TAP(ClassPrepare, type);
    DELIVER(jvmti, ClassPrepare, env, type)
}

void jvmti_resource_exhausted(struct hub_thread *thread)
{
    TAP(ResourceExhausted, 0);
    DELIVER(jvmti, ResourceExhausted, env)
}

void jvmti_tick(struct hub_thread *thread)
{
    DELIVER(jvmti, Tick, env)
}
