/* Three moments that JVMTI has no event for: the program's first class, its calls of System.gc(),
 * and the start of its exit or halt. No bytecode is changed. */
#include "adapters/jvm/jvm.h"

/* Whether the last call threw nothing. No JNI call may follow one that did. */
static bool calm(JNIEnv *jni)
{
    return !(*jni)->ExceptionCheck(jni);
}

static jmethodID find_method(JNIEnv *jni, const char *class_name, const char *name,
                             const char *signature)
{
    jclass type = calm(jni) ? CALL(jni, FindClass, class_name) : NULL;
    return type ? CALL(jni, GetMethodID, type, name, signature) : NULL;
}

static jmethodID find_static(JNIEnv *jni, const char *class_name, const char *name,
                             const char *signature, jclass *type)
{
    *type = calm(jni) ? CALL(jni, FindClass, class_name) : NULL;
    return *type ? CALL(jni, GetStaticMethodID, *type, name, signature) : NULL;
}

static jobject call_static(JNIEnv *jni, const char *class_name, const char *name,
                           const char *signature)
{
    jclass type;
    jmethodID method = find_static(jni, class_name, name, signature, &type);
    jobject result = method ? CALL(jni, CallStaticObjectMethod, type, method) : NULL;
    return calm(jni) ? result : NULL;
}

/* The class file of: final class HeaplabExit implements Runnable { public native void run(); } */
static const char exit_class[] = "\xCA\xFE\xBA\xBE\0\0\0\x34"       /* for Java 8 */
                                 "\0\x09"                           /* eight constants: */
                                 "\1\0\013HeaplabExit\7\0\1"        /* 1, 2 */
                                 "\1\0\020java/lang/Object\7\0\3"   /* 3, 4 */
                                 "\1\0\022java/lang/Runnable\7\0\5" /* 5, 6 */
                                 "\1\0\003run\1\0\003()V"           /* 7, 8 */
                                 "\0\x30\0\2\0\4\0\1\0\6" /* final class 2 extends 4 implements 6 */
                                 "\0\0"                   /* no fields */
                                 "\0\1\1\1\0\7\0\x08\0\0" /* one method: public native 7 8 */
                                 "\0\0";                  /* no attributes */

/* The JDK runs the tasks in Shutdown.hooks one after another, and the one in this slot starts all
 * the program's hooks at once. A hook of the agent's would race with those, so it wraps that task.
 */
enum { STARTER_SLOT = 1 };

/* These outlast a session, since the JDK may have fetched the wrapper just before it ended. */
static jobject hook_starter, wrapper;
static jmethodID run;

static void take_census_at_exit(JNIEnv *jni)
{
    IN_SESSION(jvm);
    if (jvm)
        census_at_exit(jvm, jni);
}

static void JNICALL before_hooks(JNIEnv *jni, UNUSED jobject self)
{
    take_census_at_exit(jni);
    CALL(jni, CallVoidMethod, hook_starter, run);
}

static bool make_wrapper(JNIEnv *jni, jobject tasks)
{
    JNINativeMethod native = {"run", "()V", __extension__(void *) before_hooks};
    jobject starter = CALL(jni, GetObjectArrayElement, tasks, STARTER_SLOT);
    jclass type = starter ? CALL(jni, DefineClass, "HeaplabExit", NULL, (const jbyte *)exit_class,
                                 sizeof exit_class - 1)
                          : NULL;
    jobject made = type && CALL(jni, RegisterNatives, type, &native, 1) == JNI_OK
                       ? CALL(jni, AllocObject, type)
                       : NULL;
    return made && (hook_starter = CALL(jni, NewGlobalRef, starter)) &&
           (wrapper = CALL(jni, NewGlobalRef, made));
}

static bool wrap_hook_starter(struct jvm *jvm, JNIEnv *jni, jclass shutdown)
{
    run = find_method(jni, "java/lang/Runnable", "run", "()V");
    /* This class fills the slot when it is initialised. */
    if (!run || !CALL(jni, FindClass, "java/lang/ApplicationShutdownHooks"))
        return false;
    jfieldID field = CALL(jni, GetStaticFieldID, shutdown, "hooks", "[Ljava/lang/Runnable;");
    jobjectArray tasks = field ? CALL(jni, GetStaticObjectField, shutdown, field) : NULL;
    if (!tasks || !(wrapper || make_wrapper(jni, tasks)) ||
        !(jvm->shutdown_tasks = CALL(jni, NewGlobalRef, tasks)))
        return false;
    CALL(jni, SetObjectArrayElement, tasks, STARTER_SLOT, wrapper);
    return calm(jni);
}

static void watch_classes_and_natives(struct jvm *jvm, JNIEnv *jni)
{
    jvm->runtime_gc = find_method(jni, "java/lang/Runtime", "gc", "()V");
    jobject platform = call_static(jni, "java/lang/ClassLoader", "getPlatformClassLoader",
                                   "()Ljava/lang/ClassLoader;");
    if (platform)
        jvm->platform_loader = CALL(jni, NewGlobalRef, platform);
    notify(jvm->jvmti, true, JVMTI_EVENT_CLASS_PREPARE);
    notify(jvm->jvmti, true, JVMTI_EVENT_NATIVE_METHOD_BIND);
}

void hooks_install(struct jvm *jvm, JNIEnv *jni)
{
    jclass shutdown;
    jvm->halt = find_static(jni, "java/lang/Shutdown", "halt0", "(I)V", &shutdown);
    if (!wrap_hook_starter(jvm, jni, shutdown)) {
        (*jni)->ExceptionClear(jni);
        agent_note(
            &jvm->agent,
            "the agent could not hook this JVM's shutdown, so there may be no census at exit");
    }
    if (!jvm->agent.attached)
        watch_classes_and_natives(jvm, jni);
    (*jni)->ExceptionClear(jni);
}

void hooks_remove(struct jvm *jvm, JNIEnv *jni)
{
    if (!jvm->shutdown_tasks)
        return;
    CALL(jni, SetObjectArrayElement, jvm->shutdown_tasks, STARTER_SLOT, hook_starter);
    (*jni)->ExceptionClear(jni);
    CALL(jni, DeleteGlobalRef, jvm->shutdown_tasks);
}

/* `java App.java` runs the JDK's compiler first, and the program only if that succeeds. The
 * compiler comes from the same loader as an ordinary program does, so its classes go by name. */
static bool is_compiling_source(jvmtiEnv *jvmti, jclass type)
{
    static const char launcher[] = "Lcom/sun/tools/javac/launcher/";
    static const char *const packages[] = {"Lcom/sun/", "Ljdk/", "Lsun/"};
    static atomic_bool launched;
    char *name;
    if (CALL(jvmti, GetClassSignature, type, &name, NULL) != JVMTI_ERROR_NONE)
        return false;
    if (strncmp(name, launcher, strlen(launcher)) == 0)
        launched = true;
    bool in_jdk = false;
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        in_jdk |= strncmp(name, packages[i], strlen(packages[i])) == 0;
    CALL(jvmti, Deallocate, (unsigned char *)name);
    return launched && in_jdk;
}

/* `java -version` and a mistyped main class load nothing but the JDK's own classes. */
void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jthread thread, jclass type)
{
    jobject loader;
    if (CALL(jvmti, GetClassLoader, type, &loader) != JVMTI_ERROR_NONE || !loader ||
        CALL(jni, IsSameObject, loader, loaded_jvm->platform_loader) ||
        is_compiling_source(jvmti, type))
        return;
    notify(jvmti, false, JVMTI_EVENT_CLASS_PREPARE);
    agent_program_started(&loaded_jvm->agent);
}

/* Runtime.halt runs no shutdown hook. */
static void JNICALL instead_of_halt(JNIEnv *jni, jclass shutdown, jint status)
{
    census_at_exit(loaded_jvm, jni);
    loaded_jvm->real_halt(jni, shutdown, status);
}

void JNICALL on_native_method_bind(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni,
                                   UNUSED jthread thread, jmethodID method, void *address,
                                   void **new_address)
{
    struct jvm *jvm = loaded_jvm;
    if (method == jvm->runtime_gc) {
        memcpy(&jvm->real_runtime_gc, &address, sizeof address);
        *new_address = __extension__(void *) census_with_runtime_gc;
    } else if (method == jvm->halt) {
        memcpy(&jvm->real_halt, &address, sizeof address);
        *new_address = __extension__(void *) instead_of_halt;
    }
}
