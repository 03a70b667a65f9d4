/* The JavaVM's own table, and the JVMTI functions that concern no object. */
#include "hosts/jvm/state.h"

/* What the host claims to be: JDK 17. */
enum { VERSION = JVMTI_VERSION_INTERFACE_JVMTI | 17 << JVMTI_VERSION_SHIFT_MAJOR };

/* Any version will do: HotSpot too lets an agent use more than it asked for. */
static jint JNICALL GetEnv(UNUSED JavaVM *vm, void **env, jint version)
{
    *env = NULL;
    if (!on_hosted_thread)
        return JNI_EDETACHED;
    host.calls++;
    if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI)
        *env = new_environment();
    else if (host.phase == JVMTI_PHASE_ONLOAD || host.scene > IN_OBJECT_FREE)
        return JNI_EDETACHED;
    else if (version >= JNI_VERSION_1_1 && !(version & JVMTI_VERSION_MASK_INTERFACE_TYPE))
        *env = THIS_JNI;
    return *env ? JNI_OK : JNI_EVERSION;
}

/* A thread that the host does not schedule would make two runs differ. */
static jint JNICALL AttachCurrentThread(JavaVM *vm, void **env, UNUSED void *arguments)
{
    if (!on_hosted_thread)
        unimplemented(__func__);
    return GetEnv(vm, env, JNI_VERSION_1_8) == JNI_OK ? JNI_OK : JNI_ERR;
}

/* A callback's thread has Java frames, and cannot leave. */
static jint JNICALL DetachCurrentThread(UNUSED JavaVM *vm)
{
    return on_hosted_thread ? JNI_ERR : JNI_OK;
}

static jint JNICALL DestroyJavaVM(UNUSED JavaVM *vm)
{
    unimplemented(__func__);
    return JNI_ERR;
}

void fill_invocation(void)
{
    static const struct JNIInvokeInterface_ table = {
        .DestroyJavaVM = DestroyJavaVM,
        .AttachCurrentThread = AttachCurrentThread,
        .DetachCurrentThread = DetachCurrentThread,
        .GetEnv = GetEnv,
        .AttachCurrentThreadAsDaemon = AttachCurrentThread,
    };
    host.vm = &table;
}

static jvmtiError JNICALL GetErrorName(jvmtiEnv *jvmti, jvmtiError error, char **name)
{
    /* clang-format off */
    static const char *const names[] = {
#define E(name) [JVMTI_ERROR_##name] = "JVMTI_ERROR_" #name,
        E(NONE) E(INVALID_THREAD) E(INVALID_THREAD_GROUP) E(INVALID_PRIORITY)
        E(THREAD_NOT_SUSPENDED) E(THREAD_SUSPENDED) E(THREAD_NOT_ALIVE) E(INVALID_OBJECT)
        E(INVALID_CLASS) E(CLASS_NOT_PREPARED) E(INVALID_METHODID) E(INVALID_LOCATION)
        E(INVALID_FIELDID) E(INVALID_MODULE) E(NO_MORE_FRAMES) E(OPAQUE_FRAME) E(TYPE_MISMATCH)
        E(INVALID_SLOT) E(DUPLICATE) E(NOT_FOUND) E(INVALID_MONITOR) E(NOT_MONITOR_OWNER)
        E(INTERRUPT) E(INVALID_CLASS_FORMAT) E(CIRCULAR_CLASS_DEFINITION) E(FAILS_VERIFICATION)
        E(UNSUPPORTED_REDEFINITION_METHOD_ADDED) E(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED)
        E(INVALID_TYPESTATE) E(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED)
        E(UNSUPPORTED_REDEFINITION_METHOD_DELETED) E(UNSUPPORTED_VERSION) E(NAMES_DONT_MATCH)
        E(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED)
        E(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED)
        E(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) E(UNMODIFIABLE_CLASS)
        E(UNMODIFIABLE_MODULE) E(NOT_AVAILABLE) E(MUST_POSSESS_CAPABILITY) E(NULL_POINTER)
        E(ABSENT_INFORMATION) E(INVALID_EVENT_TYPE) E(ILLEGAL_ARGUMENT) E(NATIVE_METHOD)
        E(CLASS_LOADER_UNSUPPORTED) E(OUT_OF_MEMORY) E(ACCESS_DENIED) E(WRONG_PHASE) E(INTERNAL)
        E(UNATTACHED_THREAD) E(INVALID_ENVIRONMENT)
#undef E
    };
    /* clang-format on */
    ADMIT(ALWAYS);
    REQUIRE((size_t)error < COUNT_OF(names) && names[error], ILLEGAL_ARGUMENT);
    REQUIRE(name, NULL_POINTER);
    give_text(names[error], name);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL GetVersionNumber(jvmtiEnv *jvmti, jint *version)
{
    ADMIT(ALWAYS);
    REQUIRE(version, NULL_POINTER);
    *version = VERSION;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL GetPhase(jvmtiEnv *jvmti, jvmtiPhase *phase)
{
    ADMIT(ALWAYS);
    REQUIRE(phase, NULL_POINTER);
    *phase = host.phase;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL GetSystemProperty(jvmtiEnv *jvmti, const char *key, char **value)
{
    static const char *const properties[][2] = {{"java.vm.name", "heaplab"},
                                                {"java.vm.vendor", "heaplab"},
                                                {"java.vm.version", "17"},
                                                {"java.vm.specification.version", "17"}};
    ADMIT(LOADING_OR_LIVE);
    REQUIRE(key && value, NULL_POINTER);
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (strcmp(key, properties[i][0]) == 0) {
            give_text(properties[i][1], value);
            return JVMTI_ERROR_NONE;
        }
    }
    return JVMTI_ERROR_NOT_AVAILABLE;
}

void fill_general(jvmti_table *table)
{
    FILL(GetErrorName);
    FILL(GetVersionNumber);
    FILL(GetPhase);
    FILL(GetSystemProperty);
}
