/* How an event reaches its listeners. For clr_events.c and jvmti_events.c only. */
#ifndef PROFAPI_DELIVER_H
#define PROFAPI_DELIVER_H

#include "profapi/hub.h"

static inline const char *enter_watched(struct hub_env *callee, enum event event)
{
    atomic_fetch_add_explicit(&callee->conduct->events[event], 1, memory_order_relaxed);
    return conduct_enter(callee, event_name(event));
}

/* Runs `call` with `env` set for each profiler in the set that has the callback. Callbacks nest
 * when one forces a collection, so the outer moment is put back. */
#define DELIVER_TO(set, surface, Name, call)                                                \
    for (profiler_set left_ = (set); left_;) {                                              \
        struct hub_env *callee = &thread->envs[profiler_set_pop(&left_)];                   \
        if (!callee->profiler->surface.Name)                                                \
            continue;                                                                       \
        struct hl_env *env = &callee->public;                                               \
        enum moment outer_ = callee->moment;                                                \
        callee->moment = (enum moment)MOMENT_OF_##Name;                                     \
        callee->callbacks++;                                                                \
        const char *around_ = callee->conduct ? enter_watched(callee, EVENT_##Name) : NULL; \
        call;                                                                               \
        if (callee->conduct)                                                                \
            conduct_leave(callee, around_);                                                 \
        callee->moment = outer_;                                                            \
    }

#define DELIVER(surface, Name, ...)                                     \
    DELIVER_TO(hub_listeners(thread->hub, EVENT_##Name), surface, Name, \
               callee->profiler->surface.Name(__VA_ARGS__))

static inline void tap_bytes(const struct hub_thread *thread, enum event event, const void *bytes,
                             size_t size)
{
    const struct hub *hub = thread->hub;
    if (hub->tap && hub_listeners(hub, event))
        hub->tap(hub->tap_user, bytes, size);
}

/* Shows the tap the event's number and its scalar arguments. */
#define TAP(Name, ...)                                              \
    do {                                                            \
        if (thread->hub->tap) {                                     \
            const uint64_t words_[] = {EVENT_##Name, __VA_ARGS__};  \
            tap_bytes(thread, EVENT_##Name, words_, sizeof words_); \
        }                                                           \
    } while (0)

#define TAP_ARRAY(Name, array, count) \
    tap_bytes(thread, EVENT_##Name, (array), (count) * sizeof *(array))

#endif
