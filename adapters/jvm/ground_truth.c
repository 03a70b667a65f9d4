/* The JVM's own truth, for `record --verify`: a JNI weak reference to every announced object. Who
 * is alive is decided without the tags and ObjectFree events that a strategy may use.
 *
 * The program runs on during a check, and may cause collections. So the check first takes a strong
 * reference to each object that is still there. From then on none of them can die, and one flush
 * shows the strategy exactly the deaths of the others. */
#include "adapters/jvm/jvm.h"

#include "base/error.h"

enum { FEWEST_BIRTHS_BETWEEN_CHECKS = 1000000 };

static void sampled_object_alloc(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct jvm *jvm = hub_runtime_of(env);
    struct verifier *verifier = &jvm->agent.verifier;
    hl_jobject weak;
    if (env->jvmti->SetTag(env, sample->object, 1) != HL_OK ||
        env->jvmti->NewWeakGlobalRef(env, sample->object, &weak) != HL_OK) {
        verifier_give_up(verifier);
        return;
    }
    struct judged_object object = {
        .handle = sample->object, .type = sample->type, .bytes = sample->bytes};
    bool sampled = sample->interval == jvm->agent.subject->sample_interval;
    if (verifier_birth(verifier, hub_env_of(env)->thread, object, sampled, weak))
        jvm->births_since_check++;
    else
        env->jvmti->DeleteWeakGlobalRef(env, weak);
}

static hl_status on_load(struct hl_env *env)
{
    const struct jvm *jvm = hub_runtime_of(env);
    const struct hl_profiler *subject = jvm->agent.subject;
    if (subject->strategy.answers & HL_ANSWERS_CENSUS) /* census_truth.c does the work. */
        return env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS);
    if (!(subject->capabilities & HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS))
        return HL_OK;
    TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS |
                                             HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS));
    TRY(env->jvmti->SetHeapSamplingInterval(env, (int32_t)subject->sample_interval));
    return env->jvmti->SetEventNotificationMode(env, true, HL_JVMTI_SAMPLED_OBJECT_ALLOC);
}

static const struct hl_jvmti_callbacks callbacks = {
    .size = sizeof callbacks,
    .OnLoad = on_load,
    .SampledObjectAlloc = sampled_object_alloc,
};

const struct hl_strategy jvm_ground_truth = {
    .size = sizeof jvm_ground_truth,
    .name = "the verifier",
    .jvmti = &callbacks,
};

/* Only a check drops the entries of dead objects, so checks are forced to bound their memory. */
bool ground_truth_is_due(const struct jvm *jvm)
{
    return jvm->births_since_check > max_u64(jvm->survivors, FEWEST_BIRTHS_BETWEEN_CHECKS);
}

void ground_truth_hold(struct verifier *verifier, JNIEnv *jni)
{
    for (size_t i = 0; i < verifier->objects.count; i++) {
        struct verified_object *entry = &verifier->objects.items[i];
        entry->object.handle = (hl_jobject)CALL(jni, NewGlobalRef, entry->weak);
        if (!entry->object.handle && !CALL(jni, IsSameObject, entry->weak, NULL))
            verifier_give_up(verifier);
    }
}

/* Newer JVMs look tags up by identity hash, and clone() wipes the hash of the object that it has
 * just announced. Its ObjectFree still comes. The agent's own tag shows when that has happened,
 * so that the strategy is not blamed. */
static void excuse_lost_tags(struct jvm *jvm)
{
    const struct verifier *verifier = &jvm->agent.verifier;
    jvmtiEnv *tags = jvm->agent.ground_truth->runtime_data;
    for (size_t i = 0; i < verifier->objects.count; i++) {
        struct verified_object *entry = &verifier->objects.items[i];
        jobject object = (jobject)entry->object.handle;
        jlong tag;
        entry->unfindable = object && CALL(tags, GetTag, object, &tag) == JVMTI_ERROR_NONE && !tag;
        if (entry->unfindable && !jvm->noted_lost_tags)
            agent_note(&jvm->agent,
                       "this JVM cannot find the tags of clones; for those objects the verifier "
                       "checks only births, deaths and the strategy's list of live objects");
        jvm->noted_lost_tags |= entry->unfindable;
    }
}

static bool is_held(void *user, struct verified_object *entry)
{
    JNIEnv *jni = user;
    if (!entry->object.handle)
        CALL(jni, DeleteWeakGlobalRef, entry->weak);
    return entry->object.handle != NULL;
}

static jint JNICALL count_object(UNUSED jlong class_tag, UNUSED jlong size, UNUSED jlong *tag,
                                 UNUSED jint length, void *count)
{
    ++*(uint64_t *)count;
    return 0;
}

static void count_unannounced(struct jvm *jvm, uint64_t announced)
{
    static const jvmtiHeapCallbacks counting = {.heap_iteration_callback = count_object};
    uint64_t count = 0;
    if (CALL(jvm->jvmti, IterateThroughHeap, 0, NULL, &counting, &count) == JVMTI_ERROR_NONE)
        verifier_set_unannounced(&jvm->agent.verifier, count - min_u64(count, announced));
}

void ground_truth_check(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread)
{
    struct verifier *verifier = &jvm->agent.verifier;
    ground_truth_hold(verifier, jni);
    excuse_lost_tags(jvm);
    flush_object_frees(jvm, true);
    size_t survivors = verifier_check(verifier, thread, is_held, NULL, jni);
    count_unannounced(jvm, survivors);
    for (size_t i = 0; i < survivors; i++)
        CALL(jni, DeleteGlobalRef, (jobject)verifier->objects.items[i].object.handle);
    jvm->survivors = survivors;
    jvm->births_since_check = 0;
}
