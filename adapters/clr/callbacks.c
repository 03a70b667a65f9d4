/* The runtime's callbacks. Each finds its thread's place on the hub and raises the event there.
 * Any thread may call, the collector's own included, and none takes a lock after its first call. */
#include "adapters/clr/agent.h"
#include "adapters/clr/allocations.h"
#include "base/error.h"
#include "profapi/clr_events.h"

/* The initial-exec model makes this one load; the default would call the dynamic linker. It would
 * outlast an attached agent, so such an agent leaves it NULL. */
static _Thread_local struct hub_thread *this_thread __attribute__((tls_model("initial-exec")));

__attribute__((noinline)) static struct hub_thread *look_up_thread(struct clr_agent *agent)
{
    struct hub_thread *thread = pthread_getspecific(agent->thread_key);
    if (!thread && (thread = hub_thread_acquire(&agent->common.hub, NULL)))
        pthread_setspecific(agent->thread_key, thread);
    if (!thread)
        agent_give_up(&agent->common, "the agent ran out of memory when a thread started");
    if (!agent->common.attached)
        this_thread = thread;
    return thread;
}

struct hub_thread *clr_agent_thread(struct clr_agent *agent)
{
    return this_thread ? this_thread : look_up_thread(agent);
}

void clr_agent_thread_ended(void *thread)
{
    WITH_AGENT();
    this_thread = NULL;
    handlers_free(thread);
    hub_thread_release(thread);
}

/* The body of a callback: `call` may use `agent` and `thread`. */
#define RAISE(call, result) \
    IN_CALLBACK(result);    \
    (call);                 \
    return (result)

/* Success would make the runtime send the batch again, through an older callback. */
#define NO_REPEAT E_FAIL

__attribute__((noinline)) static hresult object_allocated_apart(struct com *self, hl_address object,
                                                                hl_class_id type)
{
    RAISE(announce_carefully(agent, thread, object, type), S_OK);
}

static hresult object_allocated(struct com *self, hl_address object, hl_class_id type)
{
    if (this_thread && announce_quickly(loaded_agent, this_thread, object, type))
        return S_OK;
    return object_allocated_apart(self, object, type);
}

static hresult module_loaded(struct com *self, uint64_t module, hresult result)
{
    (void)self;
    WITH_AGENT(S_OK);
    if (!com_failed(result))
        program_start_see_module(agent, module);
    /* The first load is the earliest callback at which the collector is set up. */
    if (!agent->large_object_bytes) {
        COM_CALL(GetLOHObjectSizeThreshold, agent->info, &agent->large_object_bytes);
        subscriptions_drop_decoy(agent);
    }
    return S_OK;
}

static hresult module_unloaded(struct com *self, uint64_t module, hresult result)
{
    (void)self, (void)module, (void)result;
    WITH_AGENT(S_OK);
    clr_names_forget_ids(&agent->names);
    return S_OK;
}

static hresult class_loaded(struct com *self, hl_class_id type, hresult result)
{
    if (com_failed(result))
        return S_OK;
    RAISE(clr_class_load_finished(thread, type), S_OK);
}

static hresult class_unloading(struct com *self, hl_class_id type)
{
    RAISE(clr_class_unload_started(thread, type), S_OK);
}

static hresult jit_started(struct com *self, hl_function_id function, com_bool may_block)
{
    (void)may_block;
    RAISE(clr_jit_compilation_started(thread, function), S_OK);
}

static hresult jit_finished(struct com *self, hl_function_id function, hresult result,
                            com_bool may_block)
{
    (void)result;
    (void)may_block;
    RAISE(clr_jit_compilation_finished(thread, function), S_OK);
}

static hresult thread_created(struct com *self, uint64_t id)
{
    RAISE(clr_thread_created(thread, id), S_OK);
}

static hresult thread_destroyed(struct com *self, uint64_t id)
{
    RAISE(clr_thread_destroyed(thread, id), S_OK);
}

static hresult unwind_left(struct com *self)
{
    RAISE(clr_exception_unwind_function_leave(thread), S_OK);
}

static hresult resume_finished(struct com *self)
{
    RAISE(clr_runtime_resume_finished(thread), S_OK);
}

static hresult allocated_by_class(struct com *self, uint32_t count, const hl_class_id types[],
                                  const uint32_t objects[])
{
    IN_CALLBACK(S_OK);
    uint64_t visits = 0;
    for (uint32_t i = 0; i < count; i++)
        visits += objects[i];
    hub_charge_visits(thread, hub_listeners(thread->hub, EVENT_ObjectsAllocatedByClass), visits);
    clr_objects_allocated_by_class(thread, count, types, objects);
    return S_OK;
}

static hresult queued_for_finalizer(struct com *self, uint32_t flags, hl_address object)
{
    (void)flags;
    RAISE(clr_finalizeable_object_queued(thread, object), S_OK);
}

/* `new_starts` is NULL for ranges that survived in place. */
static hresult ranges(struct com *self, uint32_t count, const hl_address old_starts[],
                      const hl_address new_starts[], const uint64_t lengths[])
{
    IN_CALLBACK(NO_REPEAT);
    for (uint32_t at = 0; at < count; at += HL_CLR_BATCH) {
        uint32_t batch = (uint32_t)min_u64(count - at, HL_CLR_BATCH);
        if (new_starts)
            clr_moved_references(thread, batch, old_starts + at, new_starts + at, lengths + at);
        else
            clr_surviving_references(thread, batch, old_starts + at, lengths + at);
    }
    return NO_REPEAT;
}

static hresult surviving(struct com *self, uint32_t count, const hl_address starts[],
                         const uint64_t lengths[])
{
    return ranges(self, count, starts, NULL, lengths);
}

static hresult roots(struct com *self, uint32_t count, const hl_address objects[],
                     const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    RAISE(clr_root_references(thread, count, objects, kinds, flags, root_ids), NO_REPEAT);
}

static hresult dependent_handles(struct com *self, uint32_t count, const hl_address keys[],
                                 const hl_address values[], const uint64_t root_ids[])
{
    RAISE(clr_dependent_handles(thread, count, keys, values, root_ids), S_OK);
}

/* The only other provider is EventPipe's own, and its only event says that a session is ending. */
static bool is_runtime_provider(struct clr_agent *agent, uint64_t provider)
{
    static const char16_t wanted[] = COM_RUNTIME_PROVIDER;
    if (agent->runtime_provider)
        return provider == agent->runtime_provider;
    char16_t name[2 * COUNT_OF(wanted)] = {0}; /* the runtime refuses an exact fit */
    uint32_t length;
    hresult result =
        COM_CALL(EventPipeGetProviderInfo, agent->info, provider, COUNT_OF(name), &length, name);
    if (com_failed(result) || memcmp(name, wanted, sizeof wanted) != 0)
        return false;
    agent->runtime_provider = provider;
    return true;
}

static hresult event_delivered(struct com *self, uint64_t provider, uint32_t id, uint32_t version,
                               uint32_t metadata_size, const uint8_t *metadata, uint32_t size,
                               const uint8_t *payload, const struct guid *activity,
                               const struct guid *related_activity, uint64_t event_thread,
                               uint32_t frame_count, const uint64_t frames[])
{
    (void)version, (void)metadata_size, (void)metadata, (void)activity, (void)related_activity;
    (void)self, (void)event_thread, (void)frame_count, (void)frames;
    WITH_AGENT(S_OK);
    struct hub_thread *thread =
        is_runtime_provider(agent, provider) ? clr_agent_thread(agent) : NULL;
    if (!thread || (agent->deaf && !collection_heard_while_deaf(agent, thread, id, payload, size)))
        return S_OK;
    graph_see_event(agent, id, payload, size);
    if (!event_pipe_raise(&agent->collections, &agent->census, thread, id, payload, size))
        agent_give_up(&agent->common,
                      "this .NET sent an event in a layout that heaplab does not know");
    return S_OK;
}

com_method *const clr_agent_callbacks[COM_CALLBACK_SLOTS] = {
    COM_ENTRY(Initialize, clr_agent_initialize),
    COM_ENTRY(InitializeForAttach, attach_begin),
    COM_ENTRY(ProfilerAttachComplete, attach_completed),
    COM_ENTRY(Shutdown, clr_agent_shutdown),
    COM_ENTRY(ModuleLoadFinished, module_loaded),
    COM_ENTRY(ModuleUnloadStarted, census_before_unloading),
    COM_ENTRY(ModuleUnloadFinished, module_unloaded),
    COM_ENTRY(ClassLoadFinished, class_loaded),
    COM_ENTRY(ClassUnloadStarted, class_unloading),
    COM_ENTRY(JITCompilationStarted, jit_started),
    COM_ENTRY(JITCompilationFinished, jit_finished),
    COM_ENTRY(JITInlining, calls_judge_inlining),
    COM_ENTRY(ThreadCreated, thread_created),
    COM_ENTRY(ThreadDestroyed, thread_destroyed),
    COM_ENTRY(RuntimeSuspendStarted, pause_starting),
    COM_ENTRY(RuntimeSuspendFinished, pause_started),
    COM_ENTRY(RuntimeResumeStarted, pause_ending),
    COM_ENTRY(RuntimeResumeFinished, resume_finished),
    COM_ENTRY(ObjectAllocated, object_allocated),
    COM_ENTRY(ObjectsAllocatedByClass, allocated_by_class),
    COM_ENTRY(ObjectReferences, collection_walked),
    COM_ENTRY(ExceptionThrown, exception_thrown),
    COM_ENTRY(ExceptionUnwindFunctionEnter, unwind_entered),
    COM_ENTRY(ExceptionUnwindFunctionLeave, unwind_left),
    COM_ENTRY(ExceptionCatcherEnter, catcher_entered),
    COM_ENTRY(ExceptionCatcherLeave, handler_left),
    COM_ENTRY(ExceptionUnwindFinallyEnter, handler_entered),
    COM_ENTRY(ExceptionUnwindFinallyLeave, handler_left),
    COM_ENTRY(GarbageCollectionStarted, collection_started),
    COM_ENTRY(GarbageCollectionFinished, collection_finished),
    COM_ENTRY(FinalizeableObjectQueued, queued_for_finalizer),
    COM_ENTRY(RootReferences2, roots),
    COM_ENTRY(MovedReferences2, ranges),
    COM_ENTRY(SurvivingReferences2, surviving),
    COM_ENTRY(ConditionalWeakTableElementReferences, dependent_handles),
    COM_ENTRY(EventPipeEventDelivered, event_delivered),
};
