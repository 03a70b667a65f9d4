/* JNI's classes, objects and exceptions. No Java code can run, so the only methods to be found are
 * the constructors of Thread, which RunAgentThread needs. */
#include "hosts/jvm/state.h"

#include <stdarg.h>

#define THREAD "Ljava/lang/Thread;"
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

void throw_new(const char *signature)
{
    host.thread->exception = new_object(class_signed(signature));
}

/* VMObjectAlloc is for what no bytecode allocates, which here is what the agent does. */
static jobject allocated(struct own_object *object)
{
    POST(VM_OBJECT_ALLOC, VMObjectAlloc, jvmti, THIS_JNI, THIS_THREAD, local_to(object),
         local_to(object->type->object), own_size(object))
    return local_to(object);
}

/* HotSpot does not check these arguments, and crashes. */
static struct java_class *need_class(JNIEnv *jni, jclass reference, const char *function)
{
    if (!admit_jni(jni, function))
        return NULL;
    struct java_class *type = resolve_class(reference, function);
    if (!type && !host.thread->exception)
        MISUSE(BAD_HANDLE, function, "%s was given something that is not a class", function);
    return type;
}

static jint JNICALL GetVersion(JNIEnv *jni)
{
    admit_jni(jni, __func__);
    return JNI_VERSION_10;
}

static jint JNICALL GetJavaVM(JNIEnv *jni, JavaVM **vm)
{
    admit_jni(jni, __func__);
    *vm = &host.vm;
    return JNI_OK;
}

/* Any name is found, since the source may yet come to it. */
static jclass JNICALL FindClass(JNIEnv *jni, const char *name)
{
    if (!admit_jni(jni, __func__))
        return NULL;
    if (!name || !*name || strchr(name, '.')) {
        throw_new("Ljava/lang/NoClassDefFoundError;");
        return NULL;
    }
    return local_to(class_named(name)->object);
}

static jclass JNICALL GetObjectClass(JNIEnv *jni, jobject object)
{
    if (!admit_jni(jni, __func__))
        return NULL;
    const struct java_class *type = class_of_target(resolve(object, __func__));
    if (!type)
        MISUSE(BAD_HANDLE, __func__,
               "GetObjectClass was given null, or a weak reference that has cleared");
    return type ? local_to(type->object) : NULL;
}

static bool extends(const struct java_class *type, const struct java_class *base)
{
    return type && base && (type == base || strcmp(base->signature, OBJECT) == 0);
}

static jclass JNICALL GetSuperclass(JNIEnv *jni, jclass reference)
{
    const struct java_class *type = need_class(jni, reference, __func__);
    return type && strcmp(type->signature, OBJECT) != 0 ? local_to(class_signed(OBJECT)->object)
                                                        : NULL;
}

static jboolean JNICALL IsAssignableFrom(JNIEnv *jni, jclass from, jclass to)
{
    const struct java_class *type = need_class(jni, from, __func__);
    return type && extends(type, resolve_class(to, __func__));
}

static jboolean JNICALL IsInstanceOf(JNIEnv *jni, jobject object, jclass reference)
{
    const struct java_class *base = need_class(jni, reference, __func__);
    return base && (!object || extends(class_of_target(resolve(object, __func__)), base));
}

static jmethodID JNICALL GetMethodID(JNIEnv *jni, jclass reference, const char *name,
                                     const char *signature)
{
    struct java_class *type = need_class(jni, reference, __func__);
    if (!type)
        return NULL;
    if (strcmp(type->signature, THREAD) == 0 && strcmp(name, "<init>") == 0)
        return new_method(
            (struct java_method){type, "<init>", keep_text(signature, strlen(signature))});
    unimplemented("GetMethodID (except for Thread's constructors)");
    throw_new("Ljava/lang/NoSuchMethodError;");
    return NULL;
}

/* Which argument is the thread's name, or -1. Those before it are all objects. */
static int name_position(jmethodID constructor)
{
    const struct java_method *method = resolve_method(constructor);
    const char *name = method ? strstr(method->signature, STRING) : NULL;
    int position = 0;
    if (!name)
        return -1;
    for (const char *letter = method->signature; letter < name; letter++)
        position += *letter == ';';
    return position;
}

static jobject construct(struct java_class *type, jstring name, const char *function)
{
    const struct own_object *text = resolve(name, function).own;
    struct own_object *object = new_object(type);
    object->text = text ? text->text : NULL;
    return allocated(object);
}

static jobject JNICALL AllocObject(JNIEnv *jni, jclass reference)
{
    struct java_class *type = need_class(jni, reference, __func__);
    return type ? construct(type, NULL, __func__) : NULL;
}

static jobject JNICALL NewObjectA(JNIEnv *jni, jclass reference, jmethodID constructor,
                                  const jvalue *arguments)
{
    struct java_class *type = need_class(jni, reference, __func__);
    if (!type || !constructor)
        return NULL;
    int position = name_position(constructor);
    return construct(type, position < 0 ? NULL : arguments[position].l, __func__);
}

static jobject JNICALL NewObjectV(JNIEnv *jni, jclass reference, jmethodID constructor,
                                  va_list arguments)
{
    struct java_class *type = need_class(jni, reference, __func__);
    jstring name = NULL;
    if (!type || !constructor)
        return NULL;
    for (int position = name_position(constructor); position >= 0; position--)
        name = va_arg(arguments, jobject);
    return construct(type, name, __func__);
}

static jobject JNICALL NewObject(JNIEnv *jni, jclass reference, jmethodID constructor, ...)
{
    va_list arguments;
    va_start(arguments, constructor);
    jobject object = NewObjectV(jni, reference, constructor, arguments);
    va_end(arguments);
    return object;
}

static jstring JNICALL NewStringUTF(JNIEnv *jni, const char *text)
{
    if (!admit_jni(jni, __func__) || !text)
        return NULL;
    struct own_object *string = new_object(class_signed(STRING));
    string->text = keep_text(text, strlen(text));
    return allocated(string);
}

static jbyteArray JNICALL NewByteArray(JNIEnv *jni, jsize length)
{
    if (!admit_jni(jni, __func__))
        return NULL;
    if (length < 0) {
        throw_new("Ljava/lang/NegativeArraySizeException;");
        return NULL;
    }
    struct own_object *array = new_object(class_signed("[B"));
    array->length = length;
    return allocated(array);
}

static jsize JNICALL GetArrayLength(JNIEnv *jni, jarray array)
{
    uint64_t bytes;
    struct target target = admit_jni(jni, __func__) ? resolve(array, __func__) : (struct target){0};
    if (target.heap && host.surface->GetObjectSize(host.env, target.heap, &bytes) == HL_OK)
        return array_length(class_of_target(target), bytes);
    return target.own ? target.own->length : 0;
}

static jboolean JNICALL ExceptionCheck(JNIEnv *jni)
{
    return admit_jni(jni, __func__) && host.thread->exception;
}

static jthrowable JNICALL ExceptionOccurred(JNIEnv *jni)
{
    return admit_jni(jni, __func__) ? local_to(host.thread->exception) : NULL;
}

static void JNICALL ExceptionClear(JNIEnv *jni)
{
    if (admit_jni(jni, __func__))
        host.thread->exception = NULL;
}

static void JNICALL FatalError(UNUSED JNIEnv *jni, const char *message)
{
    host_abort("it called FatalError: %s", message);
}

void fill_jni(jni_table *table)
{
    FILL(GetVersion);
    FILL(GetJavaVM);
    FILL(FindClass);
    FILL(GetObjectClass);
    FILL(GetSuperclass);
    FILL(IsAssignableFrom);
    FILL(IsInstanceOf);
    FILL(GetMethodID);
    FILL(AllocObject);
    FILL(NewObject);
    FILL(NewObjectV);
    FILL(NewObjectA);
    FILL(NewStringUTF);
    FILL(NewByteArray);
    FILL(GetArrayLength);
    FILL(ExceptionCheck);
    FILL(ExceptionOccurred);
    FILL(ExceptionClear);
    FILL(FatalError);
    table->ExceptionDescribe = ExceptionClear; /* the report names what threw it */
}
