/* Managed threads and their stacks. They are numbered as they are first met, and never again. */
#include "hosts/clr/slots.h"

enum { FIRST_OS_THREAD = 1000, FEWEST_FRAMES = 64, INTO_THE_METHOD = 16 };

static uint32_t thread_number(struct hl_env *env, uint64_t source)
{
    const uint64_t *known = map_find(&clr_host.threads_by_source, source + 1);
    if (known)
        return (uint32_t)*known;
    bool added =
        clr_host.threads.count + 1 < CATALOG_MAX &&
        vec_push(&system_allocator, &clr_host.threads, (struct managed_thread){env}) &&
        map_put(&system_allocator, &clr_host.threads_by_source, source + 1, clr_host.threads.count);
    return carry_on(env, added ? HL_OK : HL_NO_MEMORY, NULL) ? (uint32_t)clr_host.threads.count : 0;
}

/* False if the profiler has met the thread already. */
static bool tell_of_start(uint32_t number)
{
    if (!number || clr_host.threads.items[number - 1].introduced)
        return false;
    clr_host.threads.items[number - 1].introduced = true;
    if (wants(HL_CLR_MONITOR_THREADS)) {
        TELL(ThreadCreated, id_in(THREADS, number));
        TELL(ThreadAssignedToOSThread, id_in(THREADS, number), FIRST_OS_THREAD + number);
    }
    return true;
}

void on_ThreadCreated(struct hl_env *env, uint64_t source)
{
    IN_CALLBACK(ThreadCreated);
    tell_of_start(thread_number(env, source));
}

static void tell_of_end(struct hl_env *env, uint64_t source)
{
    IN_CALLBACK(ThreadDestroyed);
    uint32_t number = thread_number(env, source);
    if (!number)
        return;
    if (wants(HL_CLR_MONITOR_THREADS))
        TELL(ThreadDestroyed, id_in(THREADS, number));
    clr_host.threads.items[number - 1].env = NULL;
    map_remove(&clr_host.threads_by_source, source + 1);
}

void on_ThreadDestroyed(struct hl_env *env, uint64_t source)
{
    tell_of_end(env, source);
    gate_end_thread(env);
}

static uint32_t living_thread(uint64_t id)
{
    uint32_t number = number_in_zone(THREADS, id, clr_host.threads.count);
    return number && clr_host.threads.items[number - 1].env ? number : 0;
}

static uint32_t current_thread(struct hl_env *env)
{
    uint64_t source = 0;
    if (gate_is_own_thread() || PEEK(GetCurrentThreadID, &source) != HL_OK)
        return 0;
    return thread_number(env, source);
}

hresult info_GetCurrentThreadID(struct com *self, uint64_t *thread)
{
    IN_CALL(self);
    uint32_t number = current_thread(env);
    if (!number)
        return CORPROF_E_NOT_MANAGED_THREAD;
    GIVE(thread, id_in(THREADS, number));
    return S_OK;
}

hresult info_GetThreadInfo(struct com *self, uint64_t thread, uint32_t *os_thread)
{
    IN_CALL(self);
    if (!living_thread(thread))
        return unknown_id(env, "GetThreadInfo", "ThreadID", thread);
    GIVE(os_thread, FIRST_OS_THREAD + living_thread(thread));
    return S_OK;
}

hresult info_GetThreadAppDomain(struct com *self, uint64_t thread, uint64_t *domain)
{
    IN_CALL(self);
    if (thread && !living_thread(thread))
        return unknown_id(env, "GetThreadAppDomain", "ThreadID", thread);
    GIVE(domain, id_in(DOMAINS, 1));
    return S_OK;
}

hresult info_EnumThreads(struct com *self, struct com **out)
{
    IN_CALL(self);
    VEC(uint64_t) ids = {0};
    bool whole = true;
    for (size_t i = 0; whole && i < clr_host.threads.count; i++)
        if (clr_host.threads.items[i].env)
            whole = vec_push(&system_allocator, &ids, id_in(THREADS, i + 1));
    hresult result = whole ? give_enumerator(ids.items, ids.count, out) : E_OUTOFMEMORY;
    vec_free(&system_allocator, &ids);
    return result;
}

/* There is nothing to prepare, so this need not wait at the gate. */
hresult info_InitializeCurrentThread(struct com *self)
{
    (void)self;
    return S_OK;
}

typedef VEC(hl_function_id) frame_list;

static hl_status read_stack(struct hl_env *env, frame_list *frames)
{
    do {
        uint32_t count = 0;
        if (!vec_reserve(&system_allocator, frames, max_u64(FEWEST_FRAMES, 2 * frames->count)))
            return HL_NO_MEMORY;
        TRY(PEEK(DoStackSnapshot, (uint32_t)frames->capacity, &count, frames->items));
        frames->count = count;
    } while (frames->count == frames->capacity);
    return HL_OK;
}

/* After a late start. On .NET a profiler that got Initialize may meet objects that it was never
 * told of, but no such thread or frame. */
void introduce_thread(struct hl_env *env, enum event event)
{
    frame_list frames = {0};
    if ((hub_env_of(env)->moment & MOMENT_IN_TRANSIT) || !tell_of_start(current_thread(env)))
        return;
    if (event != EVENT_ThreadCreated && wants(HL_CLR_MONITOR_ENTERLEAVE) &&
        carry_on(env, read_stack(env, &frames), NULL))
        while (frames.count > (event == EVENT_FunctionEnter))
            call_hook(env, frames.items[--frames.count], true);
    vec_free(&system_allocator, &frames);
}

void pass_over_thread(struct hl_env *env)
{
    uint32_t number = current_thread(env);
    if (number)
        clr_host.threads.items[number - 1].introduced = true;
}

/* As on .NET, the last frame stands for the native code that started the thread. */
static hresult show_frames(struct hl_env *env, const frame_list *frames, com_frame_visitor *visit,
                           void *user)
{
    for (size_t i = 0; frames->count > 0 && i <= frames->count; i++) {
        uint32_t number = i < frames->count ? function_number(env, frames->items[i]) : 0;
        uint64_t ip = number ? id_in(CODE, number) + INTO_THE_METHOD : 0;
        if (visit(id_in(FUNCTIONS, number), ip, ip, 0, NULL, user) != S_OK)
            return CORPROF_E_STACKSNAPSHOT_ABORTED;
    }
    return S_OK;
}

hresult info_DoStackSnapshot(struct com *self, uint64_t thread, com_frame_visitor *visit,
                             uint32_t flags, void *user, const uint8_t *context,
                             uint32_t context_size)
{
    (void)flags, (void)context, (void)context_size;
    IN_CALL_AT(self, OBJECTS_IN_PLACE);
    hl_status status = admit(env, "DoStackSnapshot", MOMENT_STARTING | MOMENT_IN_TRANSIT,
                             wants(HL_CLR_ENABLE_STACK_SNAPSHOT));
    if (status != HL_OK || !visit)
        return visit ? hresult_of(status) : E_INVALIDARG;
    if (thread && !living_thread(thread))
        return unknown_id(env, "DoStackSnapshot", "ThreadID", thread);
    if (!thread && gate_is_own_thread())
        return CORPROF_E_NOT_MANAGED_THREAD;
    frame_list frames = {0};
    status =
        read_stack(thread ? clr_host.threads.items[living_thread(thread) - 1].env : env, &frames);
    hresult result = status == HL_OK ? show_frames(env, &frames, visit, user)
                                     : reply(env, "DoStackSnapshot", status);
    vec_free(&system_allocator, &frames);
    return result;
}

/* A frame's address tells only its depth: as on a real stack, a deeper one is lower. */
hresult info_GetNotifiedExceptionClauseInfo(struct com *self, struct com_clause *clause)
{
    enum { CATCH_CLAUSE = 2 };
    IN_CALL(self);
    GIVE(clause, (struct com_clause){0});
    if (!clause || !clr_host.in_catcher || gate_is_own_thread())
        return clause ? S_FALSE : E_INVALIDARG;
    frame_list frames = {0};
    hl_status status = read_stack(env, &frames);
    uint32_t number = frames.count ? function_number(env, frames.items[0]) : 0;
    *clause = (struct com_clause){CATCH_CLAUSE, id_in(CODE, number),
                                  id_in(STACKS, CATALOG_MAX - 1 - frames.count)};
    vec_free(&system_allocator, &frames);
    return reply(env, "GetNotifiedExceptionClauseInfo", status);
}
