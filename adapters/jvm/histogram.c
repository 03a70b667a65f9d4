/* Counts the heap by class with the JVM's own diagnostic command. That takes about a tenth of the
 * time of a JVMTI walk, which looks up two tags for every object, on one thread. Its lines read:
 *
 *        1:      10000000      240000000  Shop$Order
 *        2:          1507         191040  [Ljava.lang.Object; (java.base@17.0.15)
 *     Total      10001507      240191040 */
#include "adapters/jvm/jvm.h"

#include "base/error.h"
#include "runtimes/java_signature.h"

#include <stdlib.h>

/* The answer is a string in the heap, which must not be what makes the program run out. */
#define LEAST_ROOM (64 * MIB)

static jlong ask_runtime(JNIEnv *jni, jclass type, jobject runtime, const char *name)
{
    jmethodID method = CALL(jni, GetMethodID, type, name, "()J");
    jlong bytes = method ? CALL(jni, CallLongMethod, runtime, method) : 0;
    if (!(*jni)->ExceptionCheck(jni))
        return bytes;
    (*jni)->ExceptionClear(jni);
    return 0;
}

static bool has_room(JNIEnv *jni)
{
    jclass type = CALL(jni, FindClass, "java/lang/Runtime");
    jfieldID field =
        type ? CALL(jni, GetStaticFieldID, type, "currentRuntime", "Ljava/lang/Runtime;") : NULL;
    jobject runtime = field ? CALL(jni, GetStaticObjectField, type, field) : NULL;
    (*jni)->ExceptionClear(jni);
    return runtime && ask_runtime(jni, type, runtime, "maxMemory") -
                              ask_runtime(jni, type, runtime, "totalMemory") +
                              ask_runtime(jni, type, runtime, "freeMemory") >=
                          (jlong)LEAST_ROOM;
}

/* The command spells a name as Class.getName does, which is a signature with its dots and slashes
 * exchanged, and no L and semicolon unless it is an array's. */
static hl_status name_class(struct jvm *jvm, const char *spelled, size_t length, hl_class_id *id)
{
    char *signature;
    bool is_array = *spelled == '[';
    if (asprintf(&signature, is_array ? "%.*s" : "L%.*s;", (int)length, spelled) < 0)
        return HL_NO_MEMORY;
    for (char *at = signature; (at = strpbrk(at, "./")); at++)
        *at = *at == '.' ? '/' : '.';
    char *name = malloc(java_name_capacity(signature));
    if (name)
        java_type_name(signature, name);
    hl_status status = name ? class_id_named(jvm, name, id) : HL_NO_MEMORY;
    free(name);
    free(signature);
    return status;
}

static hl_status read_row(struct hl_env *env, const char *line, class_count_visitor *visit,
                          void *user)
{
    char *at;
    if (!strtoull(line, &at, 10) || *at != ':')
        return HL_OK;
    uint64_t objects = strtoull(at + 1, &at, 10), bytes = strtoull(at, &at, 10);
    at += strspn(at, " ");
    size_t length = strcspn(at, "\n");
    const char *module = length && at[length - 1] == ')' ? memrchr(at, ' ', length) : NULL;
    hl_class_id id;
    const char *name;
    TRY(name_class(hub_runtime_of(env), at, module ? (size_t)(module - at) : length, &id));
    TRY(class_name_of(env, id, &name));
    if (!is_filler(name))
        visit(user, id, objects, bytes);
    return HL_OK;
}

/* A JVM that is short of native memory warns that its count is too low. */
static hl_status read_rows(struct hl_env *env, const char *text, class_count_visitor *visit,
                           void *user)
{
    if (!strstr(text, "\nTotal ") || strstr(text, "WARNING: "))
        return HL_UNSUPPORTED;
    for (const char *line = text; (line = strchr(line, '\n')) && *++line;)
        TRY(read_row(env, line, visit, user));
    return HL_OK;
}

hl_status histogram_count(struct hl_env *env, class_count_visitor *visit, void *user)
{
    struct jvm *jvm = hub_runtime_of(env);
    JNIEnv *jni;
    if (!jvm->gc_log.recorder) /* That needs a diagnostic command too. */
        return HL_UNSUPPORTED;
    TRY(current_jni(jvm, &jni));
    TRY(push_frame(jni, LOCAL_REFERENCES));
    jstring printed =
        has_room(jni) ? run_diagnostic_command(jvm->jvmti, jni, "GC.class_histogram -all") : NULL;
    const char *text = printed ? CALL(jni, GetStringUTFChars, printed, NULL) : NULL;
    (*jni)->ExceptionClear(jni);
    hl_status status = text ? read_rows(env, text, visit, user) : HL_UNSUPPORTED;
    if (text)
        CALL(jni, ReleaseStringUTFChars, printed, text);
    CALL(jni, PopLocalFrame, NULL);
    return status;
}
