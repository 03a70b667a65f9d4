#include "adapters/jvm/agent/census.h"

#include "adapters/jvm/agent/events.h"
#include "adapters/jvm/agent/witness.h"

static void note_skipped(struct jvm *jvm, const char *why)
{
    if (!jvm->noted_skip && jvm->live)
        agent_note(&jvm->agent, why);
    jvm->noted_skip = true;
}

/* Brings every profiler up to date with the collections so far, and with `write` takes the answer.
 * Needs census_lock. */
static void settle(struct jvm *jvm, bool write)
{
    if (!samples_hold(jvm)) {
        note_skipped(jvm, "a census or a check was skipped: a thread stayed inside a sample");
        return;
    }
    struct hub_thread *thread = events_enter(jvm);
    if (thread) {
        if (jvm->agent.witness)
            witness_check(jvm, thread, write);
        else
            flush_object_frees(jvm);
        if (write)
            agent_census(&jvm->agent, thread);
        events_leave(jvm);
    }
    samples_release(jvm);
}

/* Samples wait from before the collection, so that what is allocated while a concurrent collector
 * works is not counted as having survived it. */
static void take_census(struct jvm *jvm, bool last)
{
    pthread_mutex_lock(&jvm->census_lock);
    if (!jvm->exiting && jvm->live) {
        uint64_t pauses = jvm->pauses;
        samples_delay(jvm, true);
        if (force_collection(jvm, CAUSE_CENSUS) == HL_OK && jvm->pauses != pauses)
            settle(jvm, true);
        else
            note_skipped(jvm, "a census was skipped: the JVM did not collect when asked");
        samples_delay(jvm, false);
    }
    jvm->exiting |= last;
    pthread_mutex_unlock(&jvm->census_lock);
}

/* The thread is attached for this census only: the JVM delays its exit for one in native code. */
void census_on_timer(void *user)
{
    struct jvm *jvm = user;
    JNIEnv *jni;
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_8, .name = "heaplab census"};
    if (CALL(jvm->vm, AttachCurrentThreadAsDaemon, (void **)&jni, &arguments) != JNI_OK)
        return;
    take_census(jvm, false);
    (*jvm->vm)->DetachCurrentThread(jvm->vm);
}

void census_at_exit(struct jvm *jvm)
{
    take_census(jvm, true);
    jvm->took_exit_census = true;
}

void JNICALL census_with_runtime_gc(JNIEnv *jni, jobject runtime)
{
    struct jvm *jvm = loaded_jvm;
    uint64_t pauses = jvm->pauses;
    jvm->asking[CAUSE_PROGRAM]++;
    jvm->real_runtime_gc(jni, runtime);
    jvm->asking[CAUSE_PROGRAM]--;
    /* With -XX:+DisableExplicitGC, nothing has happened. */
    if (jvm->pauses == pauses || !jvm->agent.subject->strategy.list || (*jni)->ExceptionCheck(jni))
        return;
    if (pthread_mutex_trylock(&jvm->census_lock) != 0)
        return;
    if (!jvm->exiting)
        settle(jvm, true);
    pthread_mutex_unlock(&jvm->census_lock);
}

void verify_if_due(struct jvm *jvm)
{
    if (!witness_is_due(jvm) || pthread_mutex_trylock(&jvm->census_lock) != 0)
        return;
    if (!jvm->exiting && witness_is_due(jvm))
        settle(jvm, false);
    pthread_mutex_unlock(&jvm->census_lock);
}
