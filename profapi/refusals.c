/* Says why a call was refused, in the profiler's conduct. */
#include "profapi/guards.h"

#include <inttypes.h>

static const char *caller_of(struct hl_env *env)
{
    return hub_env_of(env)->inside ? hub_env_of(env)->inside : "a thread of its own";
}

static const char *why_not(enum moment moment)
{
    switch (moment) {
    case MOMENT_STARTING:
        return "before there is a heap";
    case MOMENT_UNTYPED:
        return "where the new object has no type yet";
    case MOMENT_SUSPENDED:
        return "while the program is suspended";
    case MOMENT_IN_TRANSIT:
        return "while objects are in transit";
    case MOMENT_PREEMPTIVE:
        return "where a collection could move objects at any time";
    case MOMENT_BETWEEN_FRAMES:
        return "while a frame is being entered or left";
    case MOMENT_SUSPENDING:
        return "while the program is being suspended";
    case MOMENT_MARKED:
        return "while the collector's mark bits make objects unreadable";
    case MOMENT_SEALED:
        return "where JVMTI allows no such call";
    case MOMENT_ENDING:
        return "while the runtime is shutting down";
    default:
        return "where the runtime forbids it";
    }
}

hl_status refuse_call(struct hl_env *env, const char *call, hl_status status)
{
    conduct_note(conduct_of(env), MISUSE_FORBIDDEN_CALL, call, "%s was called from %s, %s", call,
                 caller_of(env),
                 status == HL_NOT_ENABLED ? "without the flag or capability that it needs"
                                          : why_not(hub_env_of(env)->moment));
    return status;
}

hl_status refuse_call_because(struct hl_env *env, const char *call, const char *why)
{
    conduct_note(conduct_of(env), MISUSE_FORBIDDEN_CALL, call, "%s was called from %s, %s", call,
                 caller_of(env), why);
    return HL_FORBIDDEN;
}

hl_status refuse_address(struct hl_env *env, const char *call, hl_address address)
{
    conduct_note(conduct_of(env), MISUSE_STALE_ADDRESS, call,
                 "%s was called from %s with 0x%" PRIx64 ", where no object is now", call,
                 caller_of(env), address);
    return HL_INVALID;
}

hl_status refuse_class(struct hl_env *env, const char *call, hl_class_id type)
{
    conduct_note(conduct_of(env), MISUSE_BAD_HANDLE, call,
                 "%s was called from %s with the class id %" PRIu64 ", which no loaded class has",
                 call, caller_of(env), type);
    return HL_INVALID;
}

hl_status refuse_handle(struct hl_env *env, const char *call)
{
    conduct_note(conduct_of(env), MISUSE_BAD_HANDLE, call, "%s was called from %s with %s", call,
                 caller_of(env),
                 profiler_of(env)->surface == SURFACE_CLR
                     ? "a handle that was destroyed or never created"
                     : "a reference that has ended: a local one kept past its callback, or one "
                       "that was deleted");
    return HL_INVALID;
}
