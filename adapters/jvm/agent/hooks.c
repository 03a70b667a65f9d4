#include "adapters/jvm/agent/hooks.h"

#include "adapters/jvm/agent/census.h"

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

/* The hook has nothing to run. It makes sure that some thread starts when the program ends. */
static void add_exit_hook(JNIEnv *jni)
{
    jobject runtime = call_static(jni, "java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;");
    jmethodID add =
        find_method(jni, "java/lang/Runtime", "addShutdownHook", "(Ljava/lang/Thread;)V");
    jmethodID create = find_method(jni, "java/lang/Thread", "<init>", "(Ljava/lang/String;)V");
    jclass type = create ? CALL(jni, FindClass, "java/lang/Thread") : NULL;
    jstring name = type ? CALL(jni, NewStringUTF, "heaplab exit") : NULL;
    jobject hook = name ? CALL(jni, NewObject, type, create, name) : NULL;
    if (calm(jni) && hook)
        CALL(jni, CallVoidMethod, runtime, add, hook);
}

/* The JDK sets this field to null just before it starts the hooks. */
static void find_waiting_hooks(struct jvm *jvm, JNIEnv *jni)
{
    jclass type = calm(jni) ? CALL(jni, FindClass, "java/lang/ApplicationShutdownHooks") : NULL;
    if (!type)
        return;
    jvm->hooks_class = CALL(jni, NewGlobalRef, type);
    jvm->waiting_hooks = CALL(jni, GetStaticFieldID, type, "hooks", "Ljava/util/IdentityHashMap;");
}

bool hooks_are_starting(const struct jvm *jvm, JNIEnv *jni)
{
    if (!jvm->waiting_hooks)
        return false;
    jobject hooks = CALL(jni, GetStaticObjectField, jvm->hooks_class, jvm->waiting_hooks);
    CALL(jni, DeleteLocalRef, hooks);
    return !hooks;
}

void hooks_install(struct jvm *jvm, JNIEnv *jni)
{
    jclass shutdown;
    jvm->before_halt = find_static(jni, "java/lang/Shutdown", "beforeHalt", "()V", &shutdown);
    jvm->runtime_gc = find_method(jni, "java/lang/Runtime", "gc", "()V");
    jobject platform = call_static(jni, "java/lang/ClassLoader", "getPlatformClassLoader",
                                   "()Ljava/lang/ClassLoader;");
    if (platform)
        jvm->platform_loader = CALL(jni, NewGlobalRef, platform);
    add_exit_hook(jni);
    find_waiting_hooks(jvm, jni);
    if (!calm(jni)) {
        (*jni)->ExceptionClear(jni);
        agent_note(&jvm->agent, "the JVM refused a shutdown hook, so there is no census at exit");
    }
    notify(jvm->jvmti, true, JVMTI_EVENT_THREAD_START);
    notify(jvm->jvmti, true, JVMTI_EVENT_CLASS_PREPARE);
    notify(jvm->jvmti, true, JVMTI_EVENT_NATIVE_METHOD_BIND);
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

static void JNICALL instead_of_gc(JNIEnv *jni, jobject runtime)
{
    census_with_runtime_gc(loaded_jvm, jni, runtime);
}

/* System.exit and a signal come here before any hook starts. So does Runtime.halt, which runs none.
 */
static void JNICALL instead_of_before_halt(JNIEnv *jni, jclass shutdown)
{
    census_at_exit(loaded_jvm, jni);
    loaded_jvm->real_before_halt(jni, shutdown);
}

void JNICALL on_native_method_bind(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni,
                                   UNUSED jthread thread, jmethodID method, void *address,
                                   void **new_address)
{
    struct jvm *jvm = loaded_jvm;
    if (method == jvm->runtime_gc) {
        memcpy(&jvm->real_runtime_gc, &address, sizeof address);
        *new_address = __extension__(void *) instead_of_gc;
    } else if (method == jvm->before_halt) {
        memcpy(&jvm->real_before_halt, &address, sizeof address);
        *new_address = __extension__(void *) instead_of_before_halt;
    }
}
