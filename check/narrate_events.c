/* The profiler's side of a story. An event is told even if the profiler subscribed to it and has
 * no callback, since that may be the very mistake. */
#include "check/narrator.h"

#include <inttypes.h>

enum { NAMED_IN_A_RANGE = 3 };

/* Names the objects that were in the range, and returns whether the suspect is one. */
static bool name_objects(const struct narrator *narrator, hl_address start, uint64_t length,
                         struct hl_error *text)
{
    bool marked = false;
    size_t count = 0;
    struct hl_error names = {""};
    for (size_t i = 0; i < narrator->before.count; i++) {
        const struct object_place *object = &narrator->before.items[i];
        if (object->address - start >= length)
            continue;
        marked |= is_suspect(narrator, object->serial);
        if (count++ < NAMED_IN_A_RANGE)
            error_append(&names, "%s%" PRIu64, count > 1 ? ", " : "", object->serial);
    }
    if (count)
        error_append(text, ": object%s %s", count > 1 ? "s" : "", names.message);
    if (count > NAMED_IN_A_RANGE)
        error_append(text, " and %zu more", count - NAMED_IN_A_RANGE);
    return marked;
}

static const struct object_place *suspect_of(const struct narrator *narrator)
{
    for (size_t i = 0; i < narrator->before.count; i++)
        if (is_suspect(narrator, narrator->before.items[i].serial))
            return &narrator->before.items[i];
    return NULL;
}

static void tell_batch(struct narrator *narrator, struct hl_env *env, const struct event_call *call)
{
    uint64_t count = event_value(call, "count");
    bool heard = profiler_has_callback(hub_env_of(env)->profiler, call->event);
    struct hl_error text;
    error_set(&text, "%s", event_name(call->event));
    if (narrator->names_threads)
        error_append(&text, ", on GC thread %" PRIu64 ",", hub_env_of(env)->thread->number);
    narrate(narrator, narrator->telling.brief, "%s brings %" PRIu64 " range%s%s", text.message,
            count, count == 1 ? "" : "s", heard ? "" : ", but the profiler has no such callback");
}

/* A brief story has only the range that holds the suspect. */
static void tell_ranges(struct narrator *narrator, struct hl_env *env,
                        const struct event_call *call)
{
    struct hl_clr_moved_range range;
    bool opened = false;
    for (uint32_t i = 0; event_range(call, i, &range); i++) {
        if (narrator->telling.brief) {
            const struct object_place *suspect = suspect_of(narrator);
            if (!suspect || suspect->address - range.old_start >= range.length)
                continue;
        }
        if (!opened)
            tell_batch(narrator, env, call);
        opened = true;
        struct hl_error text;
        error_set(&text, "  %s bytes at 0x%" PRIx64, with_commas(range.length).text,
                  range.old_start);
        if (call->event == EVENT_MovedReferences2 || call->event == EVENT_GCBulkMovedObjectRanges)
            error_append(&text, " -> 0x%" PRIx64, range.new_start);
        bool marked = name_objects(narrator, range.old_start, range.length, &text);
        narrate(narrator, marked, "%s", text.message);
    }
}

/* Returns whether the object is the suspect. */
static bool name_sample(const struct narrator *narrator, uint64_t interval, struct hl_error *text)
{
    uint64_t serial = narrator->session->referee.model.born;
    error_append(text, ", for object %" PRIu64 ", at an interval of %s bytes", serial,
                 with_commas(interval).text);
    return is_suspect(narrator, serial);
}

void narrate_event(struct narrator *narrator, struct hl_env *env, const struct event_call *call)
{
    const struct event_argument *first = call->arguments;
    bool marked = false;
    struct hl_error text;
    error_set(&text, "%s", event_name(call->event));
    switch (call->event) {
    case EVENT_GarbageCollectionStarted: {
        const bool *collected = first->array;
        error_append(&text, ", for %s",
                     collected[HL_CLR_GEN2]   ? "every generation"
                     : collected[HL_CLR_GEN1] ? "gen0 and gen1"
                                              : "gen0");
        break;
    }
    case EVENT_FinalizeableObjectQueued:
        error_append(&text, ", for 0x%" PRIx64, first->value);
        marked = name_objects(narrator, first->value, 1, &text);
        break;
    case EVENT_ClassUnloadStarted:
        error_append(&text, ", for class %" PRIu64, first->value);
        break;
    case EVENT_AllocationSampled:
        marked =
            name_sample(narrator, ((const struct hl_clr_sample *)first->array)->interval, &text);
        break;
    case EVENT_SampledObjectAlloc:
        marked =
            name_sample(narrator, ((const struct hl_jvmti_sample *)first->array)->interval, &text);
        break;
    case EVENT_TaggedObjectFreed:
    case EVENT_ObjectFree:
        if (!narrator->session
                 ->is_host) /* a foreign binary never sees this tag, which is its host's */
            error_append(&text, ", for the tag %" PRIu64, first->value);
        break;
    case EVENT_GarbageCollectionFinished:
    case EVENT_GarbageCollectionStart:
    case EVENT_GarbageCollectionFinish:
    case EVENT_ThreadDestroyed:
    case EVENT_ThreadEnd:
        break;
    case EVENT_VMDeath:
        narrate_heading(narrator, 0, text.message);
        return;
    default: /* of the other events, only those that bring ranges belong in a story */
        tell_ranges(narrator, env, call);
        return;
    }
    narrate(narrator, marked, "%s", text.message);
}

void narrate_deaths(void *user, const hl_id *ids, size_t count)
{
    struct narrator *narrator = user;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *serial = ids[i] ? map_find(&narrator->serials, ids[i]) : NULL;
        if (serial)
            narrate(narrator, is_suspect(narrator, *serial),
                    "the profiler reports the death of id %" PRIu64 ", which is object %" PRIu64,
                    ids[i], *serial);
        else
            narrate(narrator, false, "the profiler reports the death of id %" PRIu64, ids[i]);
    }
    if (narrator->died)
        narrator->died(narrator->died_user, ids, count);
}
