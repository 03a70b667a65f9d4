/* JNI's fields and methods. No Java code can run, so there are only those few of the JDK's that
 * agents use to start threads and to name things. The host plays them itself. */
#include "hosts/jvm/state.h"
#include "runtimes/java_signature.h"

#include <stdarg.h>
#include <stdlib.h>

/* HotSpot does not check the receiver, and crashes or corrupts the heap. */
static struct own_object *need_receiver(jobject reference, const char *signature,
                                        const char *function)
{
    struct target target = resolve(reference, function);
    if (target.own && class_of_target(target) == class_signed(signature))
        return target.own;
    MISUSE(BAD_HANDLE, function, "%s was given an object that has no such member", function);
    return NULL;
}

static void note_missing(const char *kind, const struct java_class *type, const char *name)
{
    struct hl_error gap;
    char *holder = new_zeroed(java_name_capacity(type->signature));
    java_type_name(type->signature, holder);
    error_set(&gap, "the %s %.100s.%.100s", kind, holder, name);
    foreign_make_printable(gap.message);
    unimplemented(gap.message);
    free(holder);
}

static jlong thread_id(const struct own_object *thread)
{
    return thread->number + INT64_C(1);
}

/* ---- Fields ---- */

static jlong thread_address(const struct own_object *thread)
{
    return is_alive(thread) ? (jlong)(intptr_t)thread->thread : 0;
}

/* All are of the type long. A jfieldID points at one. */
static const struct java_field {
    const char *holder, *name;
    jlong (*read)(const struct own_object *object);
} fields[] = {{THREAD_CLASS, "tid", thread_id}, {THREAD_CLASS, "eetop", thread_address}};

static jfieldID JNICALL GetFieldID(JNIEnv *jni, jclass reference, const char *name,
                                   const char *signature)
{
    ADMIT_JNI(NULL);
    const struct java_class *type = need_class(reference, __func__);
    if (!type)
        return NULL;
    for (const struct java_field *field = fields; field < fields + COUNT_OF(fields); field++)
        if (strcmp(type->signature, field->holder) == 0 && strcmp(name, field->name) == 0 &&
            strcmp(signature, "J") == 0)
            return (jfieldID)field;
    note_missing("field", type, name);
    throw_new("Ljava/lang/NoSuchFieldError;");
    return NULL;
}

static jlong JNICALL GetLongField(JNIEnv *jni, jobject reference, jfieldID id)
{
    ADMIT_JNI(0);
    size_t index = ((uintptr_t)id - (uintptr_t)fields) / sizeof *fields;
    if (index >= COUNT_OF(fields)) {
        MISUSE(BAD_HANDLE, __func__,
               "GetLongField was given a field id that did not come from GetFieldID");
        return 0;
    }
    const struct own_object *object = need_receiver(reference, fields[index].holder, __func__);
    return object ? fields[index].read(object) : 0;
}

/* ---- Methods ---- */

static jvalue class_get_name(struct own_object *mirror, UNUSED jvalue argument)
{
    const char *signature = mirror->mirrored->signature;
    char *name =
        signature[0] == '[' ? strdup(signature) : strndup(signature + 1, strlen(signature) - 2);
    MUST(name);
    for (char *letter = name; *letter; letter++)
        if (*letter == '/' || *letter == '.')
            *letter = *letter == '/' ? '.' : '/';
    jvalue result = {.l = local_to(new_string(name))};
    free(name);
    return result;
}

static jvalue thread_get_name(struct own_object *thread, UNUSED jvalue argument)
{
    return (jvalue){.l = local_to(new_string(thread_name(thread)))};
}

static jvalue thread_get_id(struct own_object *thread, UNUSED jvalue argument)
{
    return (jvalue){.j = thread_id(thread)};
}

static jvalue thread_set_daemon(struct own_object *thread, jvalue argument)
{
    if (is_alive(thread))
        throw_new("Ljava/lang/IllegalThreadStateException;");
    else
        thread->is_daemon = argument.z;
    return (jvalue){0};
}

static const struct {
    const char *holder;
    struct java_method method;
} jdk_methods[] = {
    {"Ljava/lang/Class;", {.name = "getName", "()" STRING_CLASS, .run = class_get_name}},
    {THREAD_CLASS, {.name = "getName", "()" STRING_CLASS, .run = thread_get_name}},
    {THREAD_CLASS, {.name = "getId", "()J", .run = thread_get_id}},
    {THREAD_CLASS, {.name = "setDaemon", "(Z)V", .run = thread_set_daemon}},
};

static bool matches(const struct java_method *method, const char *name, const char *signature)
{
    return strcmp(method->name, name) == 0 && strcmp(method->signature, signature) == 0;
}

static jmethodID JNICALL GetMethodID(JNIEnv *jni, jclass reference, const char *name,
                                     const char *signature)
{
    ADMIT_JNI(NULL);
    struct java_class *type = need_class(reference, __func__);
    if (!type)
        return NULL;
    for (size_t i = 0; i < type->methods.count; i++)
        if (matches(resolve_method(type->methods.items[i]), name, signature))
            return type->methods.items[i];
    if (strcmp(type->signature, THREAD_CLASS) == 0 && strcmp(name, "<init>") == 0)
        return new_method(
            (struct java_method){type, "<init>", keep_text(signature, strlen(signature))});
    for (size_t i = 0; i < COUNT_OF(jdk_methods); i++) {
        struct java_method method = jdk_methods[i].method;
        method.holder = type;
        if (strcmp(type->signature, jdk_methods[i].holder) == 0 &&
            matches(&method, name, signature))
            return new_method(method);
    }
    note_missing("method", type, name);
    throw_new("Ljava/lang/NoSuchMethodError;");
    return NULL;
}

/* The arguments of a call, in either form. */
struct arguments {
    const jvalue *array;
    va_list *list;
};

static jvalue next_argument(struct arguments *arguments, char type)
{
    if (!arguments->list)
        return *arguments->array++;
    if (type == 'Z')
        return (jvalue){.z = (jboolean)va_arg(*arguments->list, int)};
    return (jvalue){.l = va_arg(*arguments->list, jobject)};
}

static jvalue call(JNIEnv *jni, jobject reference, jmethodID id, struct arguments arguments,
                   const char *function)
{
    ENTER_JVM;
    jvalue nothing = {0};
    const struct java_method *method = admit_jni(jni, function) ? resolve_method(id) : NULL;
    if (!method)
        return nothing;
    if (!method->run) {
        note_missing("method", method->holder, method->name);
        throw_new("Ljava/lang/UnsupportedOperationException;");
        return nothing;
    }
    if (!reference) {
        throw_new("Ljava/lang/NullPointerException;");
        return nothing;
    }
    char type = method->signature[1];
    struct own_object *receiver = need_receiver(reference, method->holder->signature, function);
    return receiver ? method->run(receiver, type == ')' ? nothing : next_argument(&arguments, type))
                    : nothing;
}

/* Of a Thread's constructors, only the name matters. The arguments before it are all objects. */
static jvalue construct(JNIEnv *jni, jclass reference, jmethodID id, struct arguments arguments,
                        const char *function)
{
    ENTER_JVM;
    struct java_class *type = admit_jni(jni, function) ? need_class(reference, function) : NULL;
    const struct java_method *constructor = type ? resolve_method(id) : NULL;
    if (!constructor)
        return (jvalue){0};
    struct own_object *object = new_object(type);
    object->priority = host.thread->object->priority;
    object->is_daemon = host.thread->object->is_daemon;
    const char *name = strstr(constructor->signature, STRING_CLASS);
    if (name) {
        for (const char *letter = constructor->signature; letter < name; letter++)
            if (*letter == ';')
                next_argument(&arguments, 'L');
        const struct own_object *text = resolve(next_argument(&arguments, 'L').l, function).own;
        object->text = text ? text->text : NULL;
    }
    return (jvalue){.l = local_to(object)};
}

/* Defines a slot in its three forms. `give` turns the jvalue `result` into the slot's. */
#define THREE_FORMS(type, Name, work, give)                                                     \
    static type JNICALL Name##A(JNIEnv *jni, jobject object, jmethodID id, const jvalue *array) \
    {                                                                                           \
        UNUSED jvalue result = work(jni, object, id, (struct arguments){array}, #Name);         \
        give;                                                                                   \
    }                                                                                           \
    static type JNICALL Name##V(JNIEnv *jni, jobject object, jmethodID id, va_list given)       \
    {                                                                                           \
        va_list list;                                                                           \
        va_copy(list, given);                                                                   \
        UNUSED jvalue result = work(jni, object, id, (struct arguments){.list = &list}, #Name); \
        va_end(list);                                                                           \
        give;                                                                                   \
    }                                                                                           \
    static type JNICALL Name(JNIEnv *jni, jobject object, jmethodID id, ...)                    \
    {                                                                                           \
        va_list list;                                                                           \
        va_start(list, id);                                                                     \
        UNUSED jvalue result = work(jni, object, id, (struct arguments){.list = &list}, #Name); \
        va_end(list);                                                                           \
        give;                                                                                   \
    }
#define FILL_THREE_FORMS(Name) (FILL(Name), FILL(Name##V), FILL(Name##A))

THREE_FORMS(jobject, NewObject, construct, return result.l)
THREE_FORMS(jobject, CallObjectMethod, call, return result.l)
THREE_FORMS(jlong, CallLongMethod, call, return result.j)
THREE_FORMS(void, CallVoidMethod, call, return )

void fill_members(jni_table *table)
{
    FILL(GetFieldID);
    FILL(GetLongField);
    FILL(GetMethodID);
    FILL_THREE_FORMS(NewObject);
    FILL_THREE_FORMS(CallObjectMethod);
    FILL_THREE_FORMS(CallLongMethod);
    FILL_THREE_FORMS(CallVoidMethod);
}
