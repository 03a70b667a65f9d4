/* A tap is one function that is shown every event in the same form, so it needs no code for an
 * event that it does not single out. A hub's tap sees each event once, and a profiler's tap stands
 * in for all of that profiler's callbacks. An event is put into this form only if there is a tap
 * for it. */
#ifndef PROFAPI_TAP_H
#define PROFAPI_TAP_H

#include "profapi/events.h"

#include <heaplab/clr.h>
#include <heaplab/profiler.h>

struct event_argument {
    /* Such as "count". An array has a phrase, such as "the `lengths` of MovedReferences2". */
    const char *name;
    bool is_array;
    union {
        uint64_t value;
        const void *array;
    };
    size_t bytes; /* of the array */
};

/* It lasts only as long as the call that it is passed to. */
struct event_call {
    enum event event;
    /* In the order of the event's row in events.h, and then one with no name. */
    const struct event_argument *arguments;
};

typedef void hub_tap(void *user, const struct event_call *call);

/* It gets every event that the profiler subscribed to, even one that the profiler has no callback
 * for. It returns false to skip the rest of a heap walk, and true for any other event. */
typedef bool profiler_tap(struct hl_env *env, const struct event_call *call);

/* No event may be in flight. */
void profiler_set_tap(hl_profiler *profiler, profiler_tap *tap);

bool profiler_has_callback(const hl_profiler *profiler, enum event event);

/* Runs the profiler's own callback, if it has one, and returns what a profiler_tap should. */
bool event_pass_on(struct hl_env *env, const struct event_call *call);

const char *event_name(enum event event);

/* The argument of that name, or 0 if the event has none. */
uint64_t event_value(const struct event_call *call, const char *name);

/* Reads a range from any of the events that bring them; a surviving range goes to where it came
 * from. False past the last range, and for every other event. */
bool event_range(const struct event_call *call, uint32_t index, struct hl_clr_moved_range *range);

#endif
