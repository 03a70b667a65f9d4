/* Class ids and names. A class's id is the number of its name, kept as a tag on the class. So ids
 * outlast unloading, and classes that different loaders gave one name share one. */
#include "adapters/jvm/jvm.h"

#include "base/error.h"
#include "runtimes/java_signature.h"

hl_status class_id_named(struct jvm *jvm, const char *name, hl_class_id *id)
{
    uint32_t index = 0;
    pthread_mutex_lock(&jvm->names_lock);
    bool known = names_intern(&system_allocator, &jvm->names, name, strlen(name), &index);
    pthread_mutex_unlock(&jvm->names_lock);
    *id = (hl_class_id)index + 1;
    return known ? HL_OK : HL_NO_MEMORY;
}

static hl_status name_with_number(struct jvm *jvm, uint64_t number, const char **name)
{
    pthread_mutex_lock(&jvm->names_lock);
    *name = number - 1 < jvm->names.texts.count ? jvm->names.texts.items[number - 1] : NULL;
    pthread_mutex_unlock(&jvm->names_lock);
    return *name ? HL_OK : HL_INVALID;
}

hl_status class_name_of(struct hl_env *env, hl_class_id id, const char **name)
{
    return name_with_number(hub_runtime_of(env), id, name);
}

/* Numbers the class's name, followed by the member's. Either may be NULL. */
static hl_status number_name(struct jvm *jvm, jclass type, const char *member, uint64_t *number)
{
    char *signature = NULL;
    if (type)
        TRY(status_of(CALL(jvm->jvmti, GetClassSignature, type, &signature, NULL)));
    size_t capacity =
        (type ? java_name_capacity(signature) : 0) + (member ? java_name_capacity(member) : 0);
    char *name = memory_take(&system_allocator, capacity);
    hl_status status = HL_NO_MEMORY;
    if (name) {
        if (type)
            java_type_name(signature, name);
        if (member)
            java_member_name(member, type ? stpcpy(name + strlen(name), ".") : name);
        status = class_id_named(jvm, name, number);
    }
    memory_free(&system_allocator, name, capacity);
    CALL(jvm->jvmti, Deallocate, (unsigned char *)signature);
    return status;
}

bool is_filler(const char *class_name)
{
    static const char filler[] = "jdk.internal.vm.Filler";
    return strncmp(class_name, filler, strlen(filler)) == 0;
}

hl_status field_name_of(struct jvm *jvm, jclass owner, const char *field, const char **name)
{
    uint64_t number;
    TRY(number_name(jvm, owner, field, &number));
    return name_with_number(jvm, number, name);
}

hl_status class_id_of(struct jvm *jvm, jclass type, hl_class_id *id)
{
    jlong tag;
    TRY(status_of(CALL(jvm->jvmti, GetTag, type, &tag)));
    *id = (hl_class_id)tag;
    if (tag)
        return HL_OK;
    TRY(number_name(jvm, type, NULL, id));
    return status_of(CALL(jvm->jvmti, SetTag, type, (jlong)*id));
}

static hl_status number_method(struct jvm *jvm, hl_function_id id, uint64_t *number)
{
    JNIEnv *jni;
    jclass type;
    char *member;
    jmethodID method;
    memcpy(&method, &id, sizeof id);
    TRY(current_jni(jvm, &jni));
    TRY(status_of(CALL(jvm->jvmti, GetMethodDeclaringClass, method, &type)));
    hl_status status = status_of(CALL(jvm->jvmti, GetMethodName, method, &member, NULL, NULL));
    if (status == HL_OK) {
        status = number_name(jvm, type, member, number);
        CALL(jvm->jvmti, Deallocate, (unsigned char *)member);
    }
    CALL(jni, DeleteLocalRef, type);
    return status;
}

hl_status method_name_of(struct hl_env *env, hl_function_id method, const char **name)
{
    struct jvm *jvm = hub_runtime_of(env);
    if (!method)
        return HL_INVALID;
    pthread_mutex_lock(&jvm->names_lock);
    const uint64_t *known = map_find(&jvm->method_names, method);
    uint64_t number = known ? *known : 0;
    pthread_mutex_unlock(&jvm->names_lock);
    if (!number) {
        TRY(number_method(jvm, method, &number));
        pthread_mutex_lock(&jvm->names_lock);
        map_put(&system_allocator, &jvm->method_names, method, number); /* only a cache */
        pthread_mutex_unlock(&jvm->names_lock);
    }
    return class_name_of(env, number, name);
}
