#include "profapi/tap.h"

#include "profapi/hub.h"

#include <string.h>

void profiler_set_tap(hl_profiler *profiler, profiler_tap *tap)
{
    profiler->tap = tap;
    profiler->hub->watched |= profiler_bit(profiler);
}

bool profiler_has_callback(const hl_profiler *profiler, enum event event)
{
#define AS_TEST(surface, Name, ...) \
    case EVENT_##Name:              \
        return profiler->surface.Name != NULL;
    switch (event) {
        EVENTS_WITH_CALLBACKS(AS_TEST)
    default:
        return false;
    }
}

static bool call_back(struct hl_env *env, const struct event_call *call)
{
    const hl_profiler *profiler = hub_env_of(env)->profiler;
#define AS_UNPACKED(Name, index, type, name, member, ...) , (type)call->arguments[index].member
#define AS_CALL(surface, Name, moment, subscription, function, ...) \
    case EVENT_##Name:                                              \
        return CALL_BACK(profiler->surface.Name, env EACH_ARGUMENT(AS_UNPACKED, Name, __VA_ARGS__));
    switch (call->event) {
        EVENTS_WITH_CALLBACKS(AS_CALL)
    default:
        return true;
    }
}

bool event_pass_on(struct hl_env *env, const struct event_call *call)
{
    struct hub_env *callee = hub_env_of(env);
    if (!profiler_has_callback(callee->profiler, call->event))
        return true;
    callee->callbacks++;
    if (callee->conduct)
        atomic_fetch_add_explicit(&callee->conduct->events[call->event], 1, memory_order_relaxed);
    const char *outer = conduct_enter(callee, event_name(call->event));
    bool walks_on = call_back(env, call);
    conduct_leave(callee, outer);
    return walks_on;
}

const char *event_name(enum event event)
{
#define AS_NAME(surface, Name, ...) #Name,
    static const char *const names[] = {EVERY_EVENT(AS_NAME)};
    return names[event];
}

uint64_t event_value(const struct event_call *call, const char *name)
{
    for (const struct event_argument *each = call->arguments; each->name; each++)
        if (strcmp(each->name, name) == 0)
            return each->value;
    return 0;
}

static uint64_t word_at(const struct event_argument *argument, uint32_t index)
{
    return ((const uint64_t *)argument->array)[index];
}

bool event_range(const struct event_call *call, uint32_t index, struct hl_clr_moved_range *range)
{
    if (index >= event_value(call, "count"))
        return false;
    const struct event_argument *arrays = &call->arguments[1];
    if (call->event == EVENT_MovedReferences2) {
        *range = (struct hl_clr_moved_range){word_at(&arrays[0], index), word_at(&arrays[1], index),
                                             word_at(&arrays[2], index)};
    } else if (call->event == EVENT_SurvivingReferences2) {
        hl_address start = word_at(&arrays[0], index);
        *range = (struct hl_clr_moved_range){start, start, word_at(&arrays[1], index)};
    } else if (call->event == EVENT_GCBulkMovedObjectRanges) {
        *range = ((const struct hl_clr_moved_range *)arrays->array)[index];
    } else if (call->event == EVENT_GCBulkSurvivingObjectRanges) {
        const struct hl_clr_surviving_range *kept = arrays->array;
        *range =
            (struct hl_clr_moved_range){kept[index].start, kept[index].start, kept[index].length};
    } else {
        return false;
    }
    return true;
}
