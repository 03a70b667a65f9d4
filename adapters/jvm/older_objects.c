/* An agent that is attached has missed the birth of all that is in the heap. So at its first census
 * it draws samples from those objects, with the chances that HotSpot would have given them, and
 * announces them as if they were new. Every profiler then follows them like any other sample, and a
 * later census can tell how many of the older objects have died. They have no stack.
 *
 * Real samples are dropped until then, since the draw covers their objects too. */
#include "adapters/jvm/tags.h"

#include "base/error.h"
#include "base/sampling.h"

struct draw {
    struct random random;
    uint64_t interval, gap;
    uint64_t chosen; /* the tag that a chosen object has until the recorder gives it its own */
};

static bool choose(void *user, UNUSED hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    struct draw *draw = user;
    if (bytes < draw->gap) {
        draw->gap -= bytes;
        return true;
    }
    draw->gap = sampling_gap(&draw->random, draw->interval);
    *tag = draw->chosen;
    return true;
}

static void announce(JNIEnv *jni, jobject object, void *jvm)
{
    jclass type = CALL(jni, GetObjectClass, object);
    raise_sample(jvm, object, type);
    CALL(jni, DeleteLocalRef, type);
}

/* The draw borrows the recorder's tags. Its own has the marker's salt, so no profiler hears of a
 * chosen object that dies before it is announced. */
hl_status older_objects_announce(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread)
{
    const struct hl_profiler *recorder = recorder_profiler(jvm->agent.recorder);
    struct hl_env *env = &thread->envs[recorder->index].public;
    struct draw draw = {random_stream(jvm->agent.options.seed, "older objects"), jvm->interval,
                        .chosen = salt_of(MARKER_OWNER) - salt_of(recorder->index)};
    draw.gap = sampling_gap(&draw.random, draw.interval);
    TRY(walk_heap(env, choose, &draw));
    return tags_visit(tags_of(env), jni, (jlong)salt_of(MARKER_OWNER), announce, jvm);
}

bool older_objects_include(struct jvm *jvm, jobject object)
{
    jvmtiEnv *tags = recorder_profiler(jvm->agent.recorder)->runtime_data;
    jlong tag = 0;
    CALL(tags, GetTag, object, &tag);
    return jvm->awaits_older_objects || tag;
}
