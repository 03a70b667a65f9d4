/* JNI's references. A jobject holds an index into one table and that entry's generation, so one
 * that was deleted, or kept past its callback, is always told from a good one. A weak one is the
 * address of a cell instead, which holds the index. */
#include "hosts/jvm/state.h"

#include <inttypes.h>

static jobject encode(size_t index)
{
    if (host.references.items[index].kind == JNIWeakGlobalRefType)
        return weak_cell_handle(host.references.items[index].cell);
    uintptr_t bits = (uintptr_t)host.references.items[index].generation << 35 | (index + 1) << 3;
    return (jobject)bits; /* NOLINT(performance-no-int-to-ptr) */
}

static struct reference *decode(jobject object)
{
    uint32_t index;
    if (!weak_cell_owner(object, &index))
        index = (uint32_t)((uintptr_t)object >> 3) - 1;
    return index < host.references.count && host.references.items[index].kind &&
                   encode(index) == object
               ? &host.references.items[index]
               : NULL;
}

/* A recording's objects die as they did, so there a weak handle has to do for a strong one. */
static bool take_handle(struct reference *reference)
{
    hl_jobject *handle = &reference->target.heap;
    hl_status status = HL_UNSUPPORTED;
    if (reference->kind != JNIWeakGlobalRefType)
        status = host.surface->NewGlobalRef(host.env, *handle, handle);
    reference->handle = status == HL_UNSUPPORTED ? WEAK_HANDLE : STRONG_HANDLE;
    if (status == HL_UNSUPPORTED)
        status = host.surface->NewWeakGlobalRef(host.env, *handle, handle);
    return status == HL_OK;
}

static jobject add(struct target target, jobjectRefType kind, bool borrowed)
{
    struct reference fresh = {target, host.thread, .kind = (uint8_t)kind};
    if (is_null(target) || (target.heap && !borrowed && !take_handle(&fresh)))
        return NULL;
    if (!host.first_free_reference) {
        PUSH(&host.references, (struct reference){0});
        host.first_free_reference = host.references.count;
    }
    size_t index = host.first_free_reference - 1;
    struct reference *entry = &host.references.items[index];
    host.first_free_reference = entry->serial;
    fresh.generation = entry->generation + 1;
    if (kind == JNIWeakGlobalRefType) {
        fresh.serial = ++host.weak_made;
        fresh.cell = new_weak_cell((uint32_t)index);
    }
    *entry = fresh;
    if (fresh.serial == 1)
        subscribe();
    return encode(index);
}

static void release(struct reference *reference)
{
    if (reference->handle == STRONG_HANDLE)
        host.surface->DeleteGlobalRef(host.env, reference->target.heap);
    else if (reference->handle == WEAK_HANDLE)
        host.surface->DeleteWeakGlobalRef(host.env, reference->target.heap);
    if (reference->kind == JNIWeakGlobalRefType)
        free_weak_cell(reference->cell);
    reference->kind = JNIInvalidRefType;
    reference->serial = host.first_free_reference;
    host.first_free_reference = (uint64_t)(reference - host.references.items) + 1;
}

/* No collection comes in the middle of a query, so there any handle can be borrowed. */
jobject new_local(struct target target, bool borrowed)
{
    jobject local = add(target, JNILocalRefType, borrowed || host.scene == IN_QUERY);
    if (local)
        PUSH(&host.thread->locals, local);
    return local;
}

jobject local_to(struct own_object *object)
{
    return new_local((struct target){.own = object}, true);
}

void drop_locals(size_t keep)
{
    while (host.thread->locals.count > keep) {
        struct reference *local = decode(host.thread->locals.items[--host.thread->locals.count]);
        if (local)
            release(local);
    }
}

static bool has_cleared(const struct reference *reference)
{
    bool same = false;
    if (reference->handle == WEAK_HANDLE)
        host.surface->IsSameObject(host.env, reference->target.heap, NULL, &same);
    return same;
}

void clear_weak_cells(void)
{
    for (size_t i = 0; host.weak_made && i < host.references.count; i++) {
        const struct reference *reference = &host.references.items[i];
        if (reference->kind == JNIWeakGlobalRefType && has_cleared(reference))
            clear_weak_cell(reference->cell);
    }
}

static struct reference *look_up(jobject object, const char *function)
{
    struct reference *reference = decode(object);
    if (object && !reference)
        MISUSE(BAD_HANDLE, function,
               "%s was given a reference that was deleted, or a local one that was kept past its "
               "callback",
               function);
    else if (reference && reference->kind == JNILocalRefType && reference->owner != host.thread)
        MISUSE(BAD_HANDLE, function, "%s was given another thread's local reference", function);
    else
        return reference;
    return NULL;
}

struct target resolve(jobject object, const char *function)
{
    struct reference *reference = look_up(object, function);
    if (!reference)
        return (struct target){0};
    bool cleared = has_cleared(reference);
    if (host.scene != IN_QUERY) {
        reference->used = true;
        reference->seen_cleared |= cleared && !host.in_vm_death;
        host.youngest_weak_used = max_u64(host.youngest_weak_used, reference->serial);
    }
    return cleared ? (struct target){0} : reference->target;
}

/* It looks at a few at a time, but faster than the table grows. */
void note_chance_to_sweep(void)
{
    enum { STEPS = 4 };
    for (int step = 0;
         step < STEPS && host.weak_made && !host.youngest_weak_used && !host.could_have_swept;
         step++) {
        host.sweep_cursor = (host.sweep_cursor + 1) % host.references.count;
        const struct reference *reference = &host.references.items[host.sweep_cursor];
        host.could_have_swept = reference->kind == JNIWeakGlobalRefType && has_cleared(reference);
    }
}

/* An agent need not tidy up at exit, so a weak reference that is left counts only if its object is
 * dead and the agent has let it slip. Either it saw it clear; or, with no ObjectFree to tell it, it
 * passed it over, or never looked at any although samples came after one had cleared. */
static bool is_leaked(const struct reference *reference)
{
    if (!reference->target.heap || reference->kind != JNIWeakGlobalRefType)
        return reference->target.heap && reference->kind == JNIGlobalRefType;
    bool passed_over = host.youngest_weak_used ? reference->serial < host.youngest_weak_used
                                               : host.could_have_swept;
    return reference->seen_cleared ||
           (!host.heard_of_deaths && !reference->used && passed_over && has_cleared(reference));
}

static void report_leak(uint64_t count, const char *kind, const char *objects)
{
    if (count)
        MISUSE(LEAK, kind, "it leaked %" PRIu64 " %s%s to %s", count, kind, count == 1 ? "" : "s",
               objects);
}

void close_references(bool report_leaks)
{
    uint64_t leaked[JNIWeakGlobalRefType + 1] = {0};
    for (size_t i = 0; i < host.references.count; i++) {
        struct reference *reference = &host.references.items[i];
        leaked[reference->kind] += report_leaks && is_leaked(reference);
        if (reference->kind)
            release(reference);
    }
    report_leak(leaked[JNIGlobalRefType], "global reference", "the program's objects");
    report_leak(leaked[JNIWeakGlobalRefType], "weak global reference", "dead objects");
}

static jobject duplicate(JNIEnv *jni, jobject object, jobjectRefType kind, const char *function)
{
    ENTER_JVM;
    if (!admit_jni(jni, function))
        return NULL;
    struct target target = resolve(object, function);
    return kind == JNILocalRefType ? new_local(target, false) : add(target, kind, false);
}

static void delete_as(JNIEnv *jni, jobject object, jobjectRefType kind, const char *function)
{
    ENTER_JVM;
    struct reference *reference = admit_jni(jni, function) ? look_up(object, function) : NULL;
    if (reference && reference->kind != kind)
        MISUSE(BAD_HANDLE, function, "%s was given the wrong kind of reference", function);
    else if (reference)
        release(reference);
}

static jobject JNICALL NewLocalRef(JNIEnv *jni, jobject object)
{
    return duplicate(jni, object, JNILocalRefType, __func__);
}

static jobject JNICALL NewGlobalRef(JNIEnv *jni, jobject object)
{
    return duplicate(jni, object, JNIGlobalRefType, __func__);
}

static jweak JNICALL NewWeakGlobalRef(JNIEnv *jni, jobject object)
{
    return duplicate(jni, object, JNIWeakGlobalRefType, __func__);
}

static void JNICALL DeleteLocalRef(JNIEnv *jni, jobject object)
{
    delete_as(jni, object, JNILocalRefType, __func__);
}

static void JNICALL DeleteGlobalRef(JNIEnv *jni, jobject object)
{
    delete_as(jni, object, JNIGlobalRefType, __func__);
}

static void JNICALL DeleteWeakGlobalRef(JNIEnv *jni, jweak object)
{
    delete_as(jni, object, JNIWeakGlobalRefType, __func__);
}

static jboolean JNICALL IsSameObject(JNIEnv *jni, jobject first, jobject second)
{
    ADMIT_JNI(JNI_FALSE);
    struct target a = resolve(first, __func__), b = resolve(second, __func__);
    bool same = a.own == b.own && a.heap == b.heap;
    if (a.heap && b.heap)
        host.surface->IsSameObject(host.env, a.heap, b.heap, &same);
    return same;
}

static jobjectRefType JNICALL GetObjectRefType(JNIEnv *jni, jobject object)
{
    ADMIT_JNI(JNIInvalidRefType);
    const struct reference *reference = decode(object);
    return reference ? reference->kind : JNIInvalidRefType;
}

static bool is_capacity(jint capacity)
{
    enum { MOST_LOCALS = 65536 }; /* HotSpot's MaxJNILocalCapacity */
    return capacity >= 0 && capacity <= MOST_LOCALS;
}

static jint JNICALL EnsureLocalCapacity(JNIEnv *jni, jint capacity)
{
    ADMIT_JNI(JNI_ERR);
    return is_capacity(capacity) ? JNI_OK : JNI_ERR;
}

static jint JNICALL PushLocalFrame(JNIEnv *jni, jint capacity)
{
    ADMIT_JNI(JNI_ERR);
    if (!is_capacity(capacity))
        return JNI_ERR;
    PUSH(&host.thread->frames, host.thread->locals.count);
    return JNI_OK;
}

static jobject JNICALL PopLocalFrame(JNIEnv *jni, jobject result)
{
    ADMIT_JNI(NULL);
    jobject kept = add(resolve(result, __func__), JNILocalRefType, host.scene == IN_QUERY);
    if (host.thread->frames.count > 0)
        drop_locals(host.thread->frames.items[--host.thread->frames.count]);
    else
        MISUSE(FORBIDDEN_CALL, __func__, "PopLocalFrame was called with no frame pushed");
    if (kept)
        PUSH(&host.thread->locals, kept);
    return kept;
}

void fill_references(jni_table *table)
{
    FILL(NewLocalRef);
    FILL(NewGlobalRef);
    FILL(NewWeakGlobalRef);
    FILL(DeleteLocalRef);
    FILL(DeleteGlobalRef);
    FILL(DeleteWeakGlobalRef);
    FILL(IsSameObject);
    FILL(GetObjectRefType);
    FILL(EnsureLocalCapacity);
    FILL(PushLocalFrame);
    FILL(PopLocalFrame);
}
