/* When the strategy is asked, and checked. One thread does so at a time. */
#include "adapters/jvm/jvm.h"
#include "base/clock.h"

/* Everything in this file but the entry points needs census_lock. */

static void note_skipped(struct jvm *jvm, const char *why)
{
    if (!jvm->noted_skip)
        agent_note(&jvm->agent, why);
    jvm->noted_skip = true;
}

static void ask_by_tagging(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread)
{
    struct hl_env *env = &thread->envs[jvm->agent.subject->index].public;
    flush_object_frees(jvm, true);
    if (!jvm->said_cost)
        census_tags_say_cost(env);
    jvm->said_cost = true;
    uint64_t start_ns = monotonic_ns();
    if (jvm->agent.ground_truth)
        census_truth_prepare(jvm, jni, thread);
    if (jvm->agent.subject->stopped == HL_OK)
        census_tags_take(env);
    if (jvm->agent.ground_truth)
        census_truth_check(jvm, jni, thread);
    recorder_delay(jvm->agent.recorder, DELAY_BY_HEAPLAB, start_ns, monotonic_ns());
    agent_census(&jvm->agent, thread);
    census_tags_forget(env);
}

static void ask_by_samples(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread)
{
    if (jvm->awaits_older_objects) {
        uint64_t start_ns = monotonic_ns();
        hl_status status = older_objects_announce(jvm, jni, thread);
        if (status != HL_OK)
            profiler_stop(jvm->agent.subject, status, NULL);
        jvm->awaits_older_objects = false;
        recorder_delay(jvm->agent.recorder, DELAY_BY_HEAPLAB, start_ns, monotonic_ns());
    }
    if (jvm->agent.ground_truth)
        ground_truth_check(jvm, jni, thread);
    else
        flush_object_frees(jvm, true);
    agent_census(&jvm->agent, thread);
}

static void ask_strategy(struct jvm *jvm, JNIEnv *jni)
{
    struct hub_thread *thread = events_enter(jvm);
    if (!thread)
        return;
    if (jvm->agent.options.strategy == &census_tags_strategy)
        ask_by_tagging(jvm, jni, thread);
    else
        ask_by_samples(jvm, jni, thread);
    events_leave(jvm);
}

/* From OCCASION_EXIT on, it is the last. The very last is only a collection, with no answer. */
enum occasion {
    OCCASION_ROUTINE,
    OCCASION_OUT_OF_MEMORY,
    OCCASION_EXIT,
    OCCASION_DETACH,
    OCCASION_BARE_DETACH
};

/* Follows a collection before which the marker was dropped. False if there is no census. */
static bool read_answer(struct jvm *jvm, JNIEnv *jni, uint64_t asked_ns, enum occasion occasion)
{
    bool last = occasion >= OCCASION_EXIT;
    samples_delay(jvm, true);
    bool ready = marker_await(&jvm->marker, jni) && samples_hold(jvm);
    if (ready) {
        gc_log_catch_up(&jvm->gc_log, asked_ns);
        if (occasion == OCCASION_OUT_OF_MEMORY)
            recorder_out_of_memory(jvm->agent.recorder);
        if (occasion != OCCASION_BARE_DETACH)
            ask_strategy(jvm, jni);
        /* HotSpot flushes at VMDeath and when an environment is disposed of, without the marker's
         * care. Leave it nothing to send. */
        if (last)
            flush_object_frees(jvm, false);
        if (occasion == OCCASION_EXIT)
            events_close(jvm);
        else if (last)
            events_stop(jvm);
        samples_release(jvm);
    }
    marker_dismiss(&jvm->marker);
    if (last && ready)
        marker_see_off(&jvm->marker, jni);
    samples_delay(jvm, false);
    if (!last)
        marker_renew(&jvm->marker, jni, occasion == OCCASION_OUT_OF_MEMORY);
    return ready;
}

/* Samples wait from before the collection, so that what is allocated while a concurrent collector
 * works is not counted as having survived it. A thread that waits from then on also adds nothing
 * to the heap before that is walked. */
static void force_census(struct jvm *jvm, JNIEnv *jni, enum occasion occasion)
{
    samples_delay(jvm, true);
    samples_let_threads_arrive(jvm);
    marker_drop(&jvm->marker, jni);
    uint64_t asked_ns = monotonic_ns();
    force_collection(jvm, CAUSE_CENSUS);
    if (!read_answer(jvm, jni, asked_ns, occasion))
        note_skipped(jvm, "a census was skipped, because the JVM did not collect when asked");
}

/* Never waits: a census is being taken anyway. */
static bool begin_census(struct jvm *jvm)
{
    if (jvm->exiting || pthread_mutex_trylock(&jvm->census_lock) != 0)
        return false;
    if (!jvm->exiting)
        return true;
    pthread_mutex_unlock(&jvm->census_lock);
    return false;
}

/* This one waits its turn, since someone may be waiting for a census that is newer than the call.
 */
void census_on_timer(void *user)
{
    struct jvm *jvm = user;
    JNIEnv *jni;
    pthread_mutex_lock(&jvm->census_lock);
    if (!jvm->exiting && attach_own_thread(jvm, &jni)) {
        force_census(jvm, jni, jvm->agent.detaching ? OCCASION_DETACH : OCCASION_ROUTINE);
        (*jvm->vm)->DetachCurrentThread(jvm->vm);
    }
    pthread_mutex_unlock(&jvm->census_lock);
}

void census_before_detach(struct jvm *jvm, JNIEnv *jni)
{
    pthread_mutex_lock(&jvm->census_lock);
    bool had_no_last_census = events_stop(jvm);
    agent_finish(&jvm->agent); /* The collection below would pass for the one to ask about. */
    if (had_no_last_census && agent_takes_censuses(&jvm->agent)) {
        marker_renew(&jvm->marker, jni, false);
        force_census(jvm, jni, OCCASION_BARE_DETACH);
    }
    jvm->exiting = jvm->tried_last = true;
    pthread_mutex_unlock(&jvm->census_lock);
}

static void tell_recorder(struct jvm *jvm, void (*tell)(struct recorder *, struct hub_thread *))
{
    struct hub_thread *thread = events_enter(jvm);
    if (!thread)
        return;
    tell(jvm->agent.recorder, thread);
    events_leave(jvm);
}

void JNICALL census_with_runtime_gc(JNIEnv *jni, jobject runtime)
{
    struct jvm *jvm = loaded_jvm;
    bool census = agent_takes_censuses(&jvm->agent) && begin_census(jvm);
    if (census)
        marker_drop(&jvm->marker, jni);
    else
        wait_while_delayed(jvm);
    tell_recorder(jvm, recorder_program_asks);
    uint64_t asked_ns = monotonic_ns();
    jvm->asking[CAUSE_PROGRAM]++;
    jvm->real_runtime_gc(jni, runtime);
    jvm->asking[CAUSE_PROGRAM]--;
    gc_log_drain(&jvm->gc_log);
    tell_recorder(jvm, recorder_program_resumes);
    if (census) {
        read_answer(jvm, jni, asked_ns, OCCASION_ROUTINE);
        pthread_mutex_unlock(&jvm->census_lock);
    }
}

void census_if_check_is_due(struct jvm *jvm, JNIEnv *jni)
{
    if (!ground_truth_is_due(jvm) || !begin_census(jvm))
        return;
    if (ground_truth_is_due(jvm)) {
        jvm->births_since_check = 0; /* even if this one is skipped */
        force_census(jvm, jni, OCCASION_ROUTINE);
    }
    pthread_mutex_unlock(&jvm->census_lock);
}

/* Every thread that runs out of memory meanwhile waits too, or its stack would unwind and let go of
 * what filled the heap. The lock is refused to a thread whose own census has run out. */
void JNICALL on_resource_exhausted(UNUSED jvmtiEnv *jvmti, JNIEnv *jni, jint flags,
                                   UNUSED const void *reserved, UNUSED const char *description)
{
    struct jvm *jvm = loaded_jvm;
    struct timespec deadline = seconds_from_now(PATIENCE_S);
    if (!(flags & JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP) || jvm->ran_out_of_memory ||
        pthread_mutex_clocklock(&jvm->census_lock, CLOCK_MONOTONIC, &deadline) != 0)
        return;
    if (!jvm->ran_out_of_memory && !jvm->exiting)
        force_census(jvm, jni, OCCASION_OUT_OF_MEMORY);
    jvm->ran_out_of_memory = true;
    notify(jvm->jvmti, false, JVMTI_EVENT_RESOURCE_EXHAUSTED);
    pthread_mutex_unlock(&jvm->census_lock);
}

/* Every caller waits for the lock, so that no hook runs, and the JVM does not end, in the middle of
 * a census. */
void census_at_exit(struct jvm *jvm, JNIEnv *jni)
{
    const struct agent *agent = &jvm->agent;
    struct timespec deadline = seconds_from_now(PATIENCE_S);
    jvm->exiting = true;
    if (pthread_mutex_clocklock(&jvm->census_lock, CLOCK_MONOTONIC, &deadline) != 0)
        return;
    if (!jvm->tried_last && !jvm->closed && agent_takes_censuses(agent) &&
        settings_get(&agent->options.settings, &exit_census_setting))
        force_census(jvm, jni, OCCASION_EXIT);
    if (jvm->closed)
        notify(jvm->jvmti, false, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
    jvm->tried_last = true;
    pthread_mutex_unlock(&jvm->census_lock);
}
