/* The JavaVM's own table. */
#include "hosts/jvm/state.h"

static bool is_jni_version(jint version)
{
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2,    JNI_VERSION_1_4,
                                    JNI_VERSION_1_6, JNI_VERSION_1_8,    JNI_VERSION_9,
                                    JNI_VERSION_10,  19 << 16,           20 << 16,
                                    21 << 16,        CLAIMED_JNI_VERSION};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (version == versions[i])
            return true;
    return false;
}

/* As on HotSpot, an agent may use more than the version that it asks for. */
static jint new_environment_of(jint version, void **env)
{
    int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    int minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
    if (major > CLAIMED_JDK) {
        struct hl_error gap;
        error_set(&gap, "JVMTI version %d", major);
        unimplemented(gap.message);
        return JNI_EVERSION;
    }
    if (major < 13 && !(major == 1 && minor <= 2) && !((major == 9 || major == 11) && minor == 0))
        return JNI_EVERSION;
    if (host.phase != JVMTI_PHASE_ONLOAD && host.phase != JVMTI_PHASE_LIVE)
        return JNI_EDETACHED;
    *env = new_environment();
    return JNI_OK;
}

/* A collection's callbacks and heap callbacks run on HotSpot's own thread, which is not Java's. */
static bool on_java_thread(void)
{
    return host.thread->object && host.phase != JVMTI_PHASE_ONLOAD && host.scene <= IN_OBJECT_FREE;
}

static jint refuse_environment(void)
{
    MISUSE(FORBIDDEN_CALL, "GetEnv",
           "GetEnv was asked for JVMTI on a thread that is not an attached Java thread, where it "
           "crashes HotSpot");
    return JNI_EDETACHED;
}

static jint JNICALL GetEnv(UNUSED JavaVM *vm, void **env, jint version)
{
    bool for_jvmti = (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
    *env = NULL;
    if (!is_known_thread())
        return for_jvmti ? refuse_environment() : JNI_EDETACHED;
    ENTER_JVM;
    host.calls++;
    if (for_jvmti)
        return on_java_thread() || host.phase != JVMTI_PHASE_LIVE ? new_environment_of(version, env)
                                                                  : refuse_environment();
    if (!on_java_thread())
        return JNI_EDETACHED;
    *env = is_jni_version(version) ? THIS_JNI : NULL;
    return *env ? JNI_OK : JNI_EVERSION;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool as_daemon)
{
    ENTER_JVM;
    host.calls++;
    if (!host.thread->object && host.env && host.phase != JVMTI_PHASE_ONLOAD) {
        await_heap(HEAP_READABLE);
        struct own_object *object = new_object(class_signed(THREAD_CLASS));
        if (arguments && is_jni_version(arguments->version) && arguments->name)
            object->text = keep_text(arguments->name, strlen(arguments->name));
        object->is_daemon = as_daemon;
        attach_current_thread(object);
    }
    *env = on_java_thread() ? THIS_JNI : NULL;
    return *env ? JNI_OK : JNI_ERR;
}

static jint JNICALL AttachCurrentThread(UNUSED JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint JNICALL AttachCurrentThreadAsDaemon(UNUSED JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

/* A callback's thread has Java frames, and cannot leave. */
static jint JNICALL DetachCurrentThread(UNUSED JavaVM *vm)
{
    if (!is_known_thread())
        return JNI_OK;
    ENTER_JVM;
    host.calls++;
    if (!host.thread->belongs_to_agent)
        return JNI_ERR;
    detach_current_thread();
    return JNI_OK;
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
        .AttachCurrentThreadAsDaemon = AttachCurrentThreadAsDaemon,
    };
    host.vm = &table;
}
