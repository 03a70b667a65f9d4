/* How the agent starts, with the JVM or in session.c, and how it ends with the JVM. */
#include "adapters/jvm/jvm.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Empty if the JVM has no such property. */
static void read_property(const struct jvm *jvm, const char *key, char *text, size_t capacity)
{
    char *value = NULL;
    CALL(jvm->jvmti, GetSystemProperty, key, &value);
    snprintf(text, capacity, "%s", value ? value : "");
    CALL(jvm->jvmti, Deallocate, (unsigned char *)value);
}

/* A JVM whose heap is full when `main` ends cannot make the thread that shuts it down, and exits
 * with no VMDeath. */
static void on_process_exit(void)
{
    if (getpid() == loaded_jvm->process)
        events_close(loaded_jvm);
}

static void watch_for_exhaustion(const struct jvm *jvm, JNIEnv *jni)
{
    const jvmtiCapabilities wanted = {.can_generate_resource_exhaustion_heap_events = 1};
    if (!agent_takes_censuses(&jvm->agent) ||
        CALL(jvm->jvmti, AddCapabilities, &wanted) != JVMTI_ERROR_NONE)
        return;
    log_outputs_mute_jvmti(jvm->jvmti, jni);
    notify(jvm->jvmti, true, JVMTI_EVENT_RESOURCE_EXHAUSTED);
}

bool entry_go_live(struct jvm *jvm, JNIEnv *jni)
{
    char compressed[2];
    read_property(jvm, "java.vm.compressedOopsMode", compressed, sizeof compressed);
    jvm->reference_bytes = compressed[0] ? 4 : 8;
    if (!gc_log_open(&jvm->gc_log, jvm->jvmti, jni, jvm->agent.recorder))
        agent_note(&jvm->agent, "this JVM lacks the module jdk.management, so its GC log could not "
                                "be read, and any stalls are not counted");
    marker_renew(&jvm->marker, jni, false);
    hooks_install(jvm, jni);
    events_open(jvm, jni);
    return agent_start_timer(&jvm->agent, census_on_timer);
}

static void JNICALL on_vm_init(UNUSED jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jthread thread)
{
    struct jvm *jvm = loaded_jvm;
    const struct hl_profiler *subject = jvm->agent.subject;
    jvm->said_cost = jvm->agent.options.strategy == &census_tags_strategy;
    if (jvm->said_cost)
        census_tags_say_cost(&jvm->agent.hub.control->envs[subject->index].public);
    entry_go_live(jvm, jni);
    watch_for_exhaustion(jvm, jni);
    jvm->process = getpid();
    atexit(on_process_exit);
}

static void JNICALL on_vm_death(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni)
{
    IN_SESSION(jvm);
    if (jvm)
        events_close(jvm);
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
        .ResourceExhausted = on_resource_exhausted,
        .SampledObjectAlloc = on_sampled_object_alloc,
    };
    const jvmtiCapabilities wanted = {.can_tag_objects = 1,
                                      .can_generate_garbage_collection_events = 1,
                                      .can_generate_native_method_bind_events =
                                          !jvm->agent.attached};
    if (CALL(jvm->vm, GetEnv, (void **)&jvm->jvmti, JVMTI_VERSION_11) != JNI_OK ||
        CALL(jvm->jvmti, AddCapabilities, &wanted) != JVMTI_ERROR_NONE ||
        CALL(jvm->jvmti, SetEventCallbacks, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE)
        return FAIL(error, HL_UNSUPPORTED, "the Java agent needs HotSpot from JDK 11 or later");
    return HL_OK;
}

hl_status entry_prepare(struct jvm *jvm, JavaVM *vm, const char *options, struct hl_error *error)
{
    static const jvmtiEvent always[] = {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH,
                                        JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                        JVMTI_EVENT_GARBAGE_COLLECTION_FINISH};
    char version[64], command[PATH_MAX], class_path[PATH_MAX];
    char name[128], program[PROGRAM_NAME_BYTES];
    struct agent_runtime runtime = {.kind = RECORDED_JVM,
                                    .name = name,
                                    .program = program,
                                    .default_strategy = "sampled",
                                    .substitute = &census_tags_strategy,
                                    .detach = session_detach,
                                    .backend = &jvm_backend,
                                    .self = jvm,
                                    .ground_truth = &jvm_ground_truth};
    jvm->vm = vm;
    pthread_mutex_init(&jvm->names_lock, NULL);
    jvm->census_lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    pthread_mutex_init(&jvm->walk_lock, NULL);
    TRY(error_from_status(error, events_init(jvm)));
    TRY(connect_to_jvm(jvm, error));
    TRY(error_from_status(error, marker_init(&jvm->marker, jvm->vm)));
    read_property(jvm, "java.vm.version", version, sizeof version);
    snprintf(name, sizeof name, "Java %s", version[0] ? version : "of unknown version");
    read_property(jvm, "sun.java.command", command, sizeof command);
    read_property(jvm, "java.class.path", class_path, sizeof class_path);
    name_java_program(command, class_path, program);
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
    struct jvm *jvm = memory_zeroed(&system_allocator, sizeof *jvm);
    if (!jvm)
        return JNI_ENOMEM;
    loaded_jvm = jvm;
    struct hl_error error;
    if (entry_prepare(jvm, vm, options, &error) != HL_OK)
        agent_refuse(&jvm->agent, error.message);
    return JNI_OK;
}

hl_status heaplab_query(struct hl_query *query)
{
    return agent_answer(loaded_jvm ? &loaded_jvm->agent : NULL, query);
}
