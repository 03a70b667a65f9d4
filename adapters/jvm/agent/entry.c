/* The agent's life: Agent_OnLoad, VMInit and VMDeath. */
#include "adapters/jvm/agent/backend.h"
#include "adapters/jvm/agent/census.h"
#include "adapters/jvm/agent/events.h"
#include "adapters/jvm/agent/hooks.h"
#include "adapters/jvm/agent/witness.h"
#include "base/error.h"

#include <stdio.h>

struct jvm *loaded_jvm;

static void JNICALL on_vm_init(UNUSED jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jthread thread)
{
    struct jvm *jvm = loaded_jvm;
    marker_renew(&jvm->marker, jni);
    hooks_install(jvm, jni);
    events_open(jvm, jni);
    agent_start_timer(&jvm->agent, census_on_timer);
}

static void JNICALL on_vm_death(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni)
{
    events_close(loaded_jvm);
}

static hl_status connect_to_jvm(struct jvm *jvm, struct hl_error *error)
{
    static const jvmtiEventCallbacks callbacks = {
        .VMInit = on_vm_init,
        .VMDeath = on_vm_death,
        .ThreadStart = on_thread_start,
        .ThreadEnd = on_thread_end,
        .ClassPrepare = on_class_prepare,
        .NativeMethodBind = on_native_method_bind,
        .GarbageCollectionStart = on_pause_start,
        .GarbageCollectionFinish = on_pause_finish,
        .SampledObjectAlloc = on_sampled_object_alloc,
    };
    const jvmtiCapabilities wanted = {.can_tag_objects = 1,
                                      .can_generate_garbage_collection_events = 1,
                                      .can_generate_native_method_bind_events = 1};
    if (CALL(jvm->vm, GetEnv, (void **)&jvm->jvmti, JVMTI_VERSION_11) != JNI_OK ||
        CALL(jvm->jvmti, AddCapabilities, &wanted) != JVMTI_ERROR_NONE ||
        CALL(jvm->jvmti, SetEventCallbacks, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE)
        return FAIL(error, HL_UNSUPPORTED, "the Java agent needs HotSpot from JDK 11 or later");
    return HL_OK;
}

static void describe_jvm(const struct jvm *jvm, char *name, size_t capacity)
{
    char *version = NULL;
    CALL(jvm->jvmti, GetSystemProperty, "java.vm.version", &version);
    snprintf(name, capacity, "Java %s", version ? version : "of unknown version");
    CALL(jvm->jvmti, Deallocate, (unsigned char *)version);
}

static hl_status start(struct jvm *jvm, const char *options, struct hl_error *error)
{
    static const jvmtiEvent always[] = {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH,
                                        JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                        JVMTI_EVENT_GARBAGE_COLLECTION_FINISH};
    char name[128];
    struct agent_runtime runtime = {.kind = RECORDED_JVM,
                                    .name = name,
                                    .default_strategy = "sampled",
                                    .backend = &jvm_backend,
                                    .self = jvm,
                                    .witness = &jvm_witness};
    pthread_mutex_init(&jvm->names_lock, NULL);
    pthread_mutex_init(&jvm->census_lock, NULL);
    pthread_mutex_init(&jvm->walk_lock, NULL);
    TRY(error_from_status(error, events_init(jvm)));
    TRY(connect_to_jvm(jvm, error));
    TRY(error_from_status(error, marker_init(&jvm->marker, jvm->vm)));
    describe_jvm(jvm, name, sizeof name);
    TRY(agent_start(&jvm->agent, &runtime, options, error));
    for (size_t i = 0; i < COUNT_OF(always); i++)
        TRY(error_from_status(error, notify(jvm->jvmti, true, always[i])));
    return HL_OK;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, UNUSED void *reserved)
{
    /* Named both in JAVA_TOOL_OPTIONS and on the command line: the first one records. */
    if (loaded_jvm)
        return JNI_OK;
    struct jvm *jvm = loaded_jvm = memory_zeroed(&system_allocator, sizeof *jvm);
    if (!jvm)
        return JNI_ENOMEM;
    jvm->vm = vm;
    struct hl_error error;
    if (start(jvm, options, &error) != HL_OK)
        agent_refuse(&jvm->agent, error.message);
    return JNI_OK;
}

hl_status heaplab_query(struct hl_query *query)
{
    return agent_answer(loaded_jvm ? &loaded_jvm->agent : NULL, query);
}
