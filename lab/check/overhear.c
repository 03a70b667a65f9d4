/* The profiler's side of a story. An event is told even if the profiler subscribed to it and has
 * no callback, since that may be the very mistake. */
#include "base/text.h"
#include "hosts/common/foreign.h"
#include "lab/check/narrator.h"

#include <inttypes.h>

enum { NAMED_IN_A_RANGE = 3 };

static struct narrator *narrator_of(struct hl_env *env)
{
    return attempt_of(env)->narrator;
}

#define PASS_ON(surface, Callback, ...) \
    (narrator_of(env)->surface.Callback ? narrator_of(env)->surface.Callback(__VA_ARGS__) : (void)0)

/* Names the objects that were in the range, and returns whether the suspect is one. */
static bool name_objects(const struct narrator *narrator, hl_address start, uint64_t length,
                         struct hl_error *text)
{
    bool marked = false;
    size_t count = 0;
    struct hl_error names = {""};
    for (size_t i = 0; i < narrator->before.count; i++) {
        const struct sighting *object = &narrator->before.items[i];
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

static const struct sighting *suspect_of(const struct narrator *narrator)
{
    for (size_t i = 0; i < narrator->before.count; i++)
        if (is_suspect(narrator, narrator->before.items[i].serial))
            return &narrator->before.items[i];
    return NULL;
}

/* One call of a range callback. */
struct batch {
    struct hl_env *env;
    const char *name;
    bool moved, heard;
    uint32_t count;
    bool opened;
};

static void tell_range(struct batch *batch, hl_address from, hl_address to, uint64_t length)
{
    struct narrator *narrator = narrator_of(batch->env);
    struct hl_error text;
    if (narrator->telling.brief) {
        const struct sighting *suspect = suspect_of(narrator);
        if (!suspect || suspect->address - from >= length)
            return;
    }
    if (!batch->opened) {
        error_set(&text, "%s", batch->name);
        if (narrator->names_threads)
            error_append(&text, ", on GC thread %" PRIu64 ",",
                         hub_env_of(batch->env)->thread->number);
        narrate(narrator, narrator->telling.brief, "%s brings %" PRIu32 " range%s%s", text.message,
                batch->count, batch->count == 1 ? "" : "s",
                batch->heard ? "" : ", but the profiler has no such callback");
        batch->opened = true;
    }
    error_set(&text, "  %s bytes at 0x%" PRIx64, with_commas(length).text, from);
    if (batch->moved)
        error_append(&text, " -> 0x%" PRIx64, to);
    bool marked = name_objects(narrator, from, length, &text);
    narrate(narrator, marked, "%s", text.message);
}

#define BATCH(Callback, moved)                                                 \
    {                                                                          \
        env, #Callback, (moved), narrator_of(env)->clr.Callback != NULL, count \
    }

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    struct batch batch = BATCH(MovedReferences2, true);
    for (uint32_t i = 0; i < count; i++)
        tell_range(&batch, old_starts[i], new_starts[i], lengths[i]);
    PASS_ON(clr, MovedReferences2, env, count, old_starts, new_starts, lengths);
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    struct batch batch = BATCH(SurvivingReferences2, false);
    for (uint32_t i = 0; i < count; i++)
        tell_range(&batch, starts[i], starts[i], lengths[i]);
    PASS_ON(clr, SurvivingReferences2, env, count, starts, lengths);
}

static void bulk_moved(struct hl_env *env, uint32_t count, const struct hl_clr_moved_range ranges[])
{
    struct batch batch = BATCH(GCBulkMovedObjectRanges, true);
    for (uint32_t i = 0; i < count; i++)
        tell_range(&batch, ranges[i].old_start, ranges[i].new_start, ranges[i].length);
    PASS_ON(clr, GCBulkMovedObjectRanges, env, count, ranges);
}

static void bulk_surviving(struct hl_env *env, uint32_t count,
                           const struct hl_clr_surviving_range ranges[])
{
    struct batch batch = BATCH(GCBulkSurvivingObjectRanges, false);
    for (uint32_t i = 0; i < count; i++)
        tell_range(&batch, ranges[i].start, ranges[i].start, ranges[i].length);
    PASS_ON(clr, GCBulkSurvivingObjectRanges, env, count, ranges);
}

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    narrate(narrator_of(env), false, "GarbageCollectionStarted, for %s",
            collected[HL_CLR_GEN2]   ? "every generation"
            : collected[HL_CLR_GEN1] ? "gen0 and gen1"
                                     : "gen0");
    PASS_ON(clr, GarbageCollectionStarted, env, collected, induced);
}

static void finished(struct hl_env *env)
{
    narrate(narrator_of(env), false, "GarbageCollectionFinished");
    PASS_ON(clr, GarbageCollectionFinished, env);
}

static void queued(struct hl_env *env, hl_address old_address)
{
    struct hl_error text;
    error_set(&text, "FinalizeableObjectQueued, for 0x%" PRIx64, old_address);
    bool marked = name_objects(narrator_of(env), old_address, 1, &text);
    narrate(narrator_of(env), marked, "%s", text.message);
    PASS_ON(clr, FinalizeableObjectQueued, env, old_address);
}

static void unloading(struct hl_env *env, hl_class_id type)
{
    narrate(narrator_of(env), false, "ClassUnloadStarted, for class %" PRIu64, type);
    PASS_ON(clr, ClassUnloadStarted, env, type);
}

static void thread_destroyed(struct hl_env *env, uint64_t thread)
{
    narrate(narrator_of(env), false, "ThreadDestroyed");
    PASS_ON(clr, ThreadDestroyed, env, thread);
}

static void thread_ended(struct hl_env *env)
{
    narrate(narrator_of(env), false, "ThreadEnd");
    PASS_ON(jvmti, ThreadEnd, env);
}

static void tell_sample(struct hl_env *env, const char *event, uint64_t interval)
{
    struct narrator *narrator = narrator_of(env);
    uint64_t serial = narrator->trial->referee.model.born;
    narrate(narrator, is_suspect(narrator, serial),
            "%s, for object %" PRIu64 ", at an interval of %s bytes", event, serial,
            with_commas(interval).text);
}

static void clr_sampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    tell_sample(env, "AllocationSampled", sample->interval);
    PASS_ON(clr, AllocationSampled, env, sample);
}

static void jvmti_sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    tell_sample(env, "SampledObjectAlloc", sample->interval);
    PASS_ON(jvmti, SampledObjectAlloc, env, sample);
}

static void pause_started(struct hl_env *env)
{
    narrate(narrator_of(env), false, "GarbageCollectionStart");
    PASS_ON(jvmti, GarbageCollectionStart, env);
}

static void pause_finished(struct hl_env *env)
{
    narrate(narrator_of(env), false, "GarbageCollectionFinish");
    PASS_ON(jvmti, GarbageCollectionFinish, env);
}

static void freed(struct hl_env *env, uint64_t tag)
{
    if (foreign_of(env)) /* the tag is its host's */
        narrate(narrator_of(env), false, "ObjectFree");
    else
        narrate(narrator_of(env), false, "ObjectFree, for the tag %" PRIu64, tag);
    PASS_ON(jvmti, ObjectFree, env, tag);
}

static void vm_death(struct hl_env *env)
{
    narrate_heading(narrator_of(env), 0, "VMDeath");
    PASS_ON(jvmti, VMDeath, env);
}

static void died(void *user, const hl_id *ids, size_t count)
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

void narrator_overhear(struct narrator *narrator, struct hl_profiler *profiler)
{
    struct hl_clr_callbacks *clr = &profiler->clr;
    struct hl_jvmti_callbacks *jvmti = &profiler->jvmti;
    narrator->clr = *clr;
    narrator->jvmti = *jvmti;
    narrator->died = profiler->died;
    narrator->died_user = profiler->died_user;
    profiler->died = died;
    profiler->died_user = narrator;

    clr->MovedReferences2 = moved;
    clr->SurvivingReferences2 = surviving;
    clr->GCBulkMovedObjectRanges = bulk_moved;
    clr->GCBulkSurvivingObjectRanges = bulk_surviving;
    clr->GarbageCollectionStarted = started;
    clr->GarbageCollectionFinished = finished;
    clr->FinalizeableObjectQueued = queued;
    clr->ClassUnloadStarted = unloading;
    clr->ThreadDestroyed = thread_destroyed;
    clr->AllocationSampled = clr_sampled;
    jvmti->SampledObjectAlloc = jvmti_sampled;
    jvmti->ThreadEnd = thread_ended;
    jvmti->GarbageCollectionStart = pause_started;
    jvmti->GarbageCollectionFinish = pause_finished;
    jvmti->ObjectFree = freed;
    jvmti->VMDeath = vm_death;
}
