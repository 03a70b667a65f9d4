/* The rules that rules.h describes, and how a refusal is reported. */
#include "hosts/clr/state.h"

hresult reject(struct call call, hresult code)
{
    foreign_note_refused(foreign_of(call.env), call.name, code);
    return code;
}

hresult forbid(struct call call, hresult code, const char *why)
{
    const char *inside = gate_is_own_thread() ? NULL : hub_env_of(call.env)->inside;
    conduct_note(conduct_of(call.env), MISUSE_FORBIDDEN_CALL, call.name,
                 "%s was called from %s, %s", call.name, inside ? inside : "a thread of its own",
                 why);
    return reject(call, code);
}

hresult forbid_for_now(struct call call, hresult code, const char *why)
{
    return gate_is_own_thread() ? reject(call, code) : forbid(call, code, why);
}

/* NULL for one of the program's threads. */
static struct native_thread *native_thread(void)
{
    if (gate_is_own_thread())
        return gate_own_thread();
    bool is_starting =
        clr_host.phase == PHASE_INITIALIZING || clr_host.phase == PHASE_COMPLETING_ATTACH;
    return is_starting ? &clr_host.starting_thread : NULL;
}

bool thread_is_managed(void)
{
    return !native_thread() || native_thread()->is_managed;
}

void make_thread_managed(void)
{
    if (native_thread() && has_started())
        native_thread()->is_managed = true;
}

void note_forced_collection(void)
{
    *gate_own_thread() = (struct native_thread){.is_managed = true, .has_forced_collection = true};
}

bool thread_has_forced_collection(void)
{
    return gate_is_own_thread() && gate_own_thread()->has_forced_collection;
}

hresult admit_call(struct call call, unsigned rules)
{
    unsigned state = gate_state();
    if ((rules & NOT_ATTACHED) && clr_host.attached)
        return reject(call, CORPROF_E_UNSUPPORTED_FOR_ATTACHING_PROFILER);
    if (!(rules & (IN_CALLBACKS | MAY_COLLECT)) || !thread_is_managed() ||
        thread_has_forced_collection())
        return S_OK;
    if (!(state & STATE_IN_CALLBACK) && (rules & IN_CALLBACKS))
        return forbid(
            call, CORPROF_E_UNSUPPORTED_CALL_SEQUENCE,
            state & STATE_IN_HOOK
                ? "which does not count as a callback, since compiled code calls it directly"
                : "outside a callback, after an EventPipe session made it a managed "
                  "thread");
    if ((state & STATE_IN_CALLBACK) && (rules & MAY_COLLECT) && !(state & STATE_MAY_COLLECT))
        return forbid(call, CORPROF_E_UNSUPPORTED_CALL_SEQUENCE,
                      "which allows no call that could start a collection");
    return S_OK;
}

hresult require_phase(struct call call, enum phase earliest)
{
    if (clr_host.attached || clr_host.phase >= earliest)
        return S_OK;
    return forbid_for_now(call, CORPROF_E_RUNTIME_UNINITIALIZED, "before the runtime has started");
}

/* .NET would answer, from memory that the collector is rewriting. */
hresult require_address(struct call call)
{
    if (hub_env_of(call.env)->moment != MOMENT_IN_TRANSIT)
        return S_OK;
    return forbid(call, CORPROF_E_UNSUPPORTED_CALL_SEQUENCE, "while objects are in transit");
}

/* .NET would crash. */
hresult require_class(struct call call, hl_address object)
{
    if (object != clr_host.untyped)
        return require_address(call);
    return forbid(call, CORPROF_E_UNSUPPORTED_CALL_SEQUENCE,
                  "where the new object has no type yet");
}

hresult require_no_collection(struct call call)
{
    static const char why[] = "where a collection could move objects at any time";
    if (clr_host.is_collecting)
        return S_OK;
    if (!thread_is_managed())
        return forbid(call, CORPROF_E_NOT_MANAGED_THREAD, why);
    return gate_state() & STATE_COOPERATIVE
               ? S_OK
               : forbid(call, CORPROF_E_UNSUPPORTED_CALL_SEQUENCE, why);
}
