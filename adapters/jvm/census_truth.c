/* `record --verify` for a strategy that first meets an object at a census. Before the strategy
 * looks, a walk of the verifier's own gives each new object a JNI weak reference, and every object
 * that is still there is held. The strategy must then list each of those rightly, and none of the
 * dead.
 *
 * The judge cannot be used, because it wants a list with nothing else in it, and a thread may
 * allocate between the two walks. Such an object is counted as unannounced. So is an int[], which
 * on JDK 17 may be only a filler that the next allocation overwrites. */
#include "adapters/jvm/tags.h"

#include "base/error.h"
#include "profapi/answers.h"

#include <inttypes.h>

enum { ENTERED = 1, TO_ENTER };

static bool note_new(void *int_array, hl_class_id type, UNUSED uint64_t bytes, uint64_t *tag)
{
    if (!*tag && type != *(hl_class_id *)int_array)
        *tag = TO_ENTER;
    return true;
}

static void enter(JNIEnv *jni, jobject object, void *user)
{
    struct hl_env *env = user;
    struct verifier *verifier = &((struct jvm *)hub_runtime_of(env))->agent.verifier;
    struct verified_object entry = {.object.serial = ++verifier->births,
                                    .weak = CALL(jni, NewWeakGlobalRef, object)};
    if (!entry.weak || env->jvmti->SetTag(env, (hl_jobject)object, ENTERED) != HL_OK ||
        env->jvmti->GetObjectClass(env, (hl_jobject)object, &entry.object.type) != HL_OK ||
        env->jvmti->GetObjectSize(env, (hl_jobject)object, &entry.object.bytes) != HL_OK ||
        !vec_push(verifier->judge.allocator, &verifier->objects, entry))
        verifier_give_up(verifier);
}

void census_truth_prepare(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread)
{
    const struct hl_profiler *self = jvm->agent.ground_truth;
    struct hl_env *env = &thread->envs[self->index].public;
    hl_class_id int_array;
    if (class_id_named(jvm, "int[]", &int_array) != HL_OK ||
        walk_heap(env, note_new, &int_array) != HL_OK ||
        tags_visit(tags_of(env), jni, (jlong)(salt_of(self->index) + TO_ENTER), enter, env) !=
            HL_OK)
        verifier_give_up(&jvm->agent.verifier);
    ground_truth_hold(&jvm->agent.verifier, jni);
}

struct check {
    struct verifier *verifier;
    struct hub_thread *thread;
    struct map listed; /* id -> its description, for those that no entry has claimed yet */
    uint64_t agreed;
};

static uint64_t description_of(hl_class_id type, uint64_t bytes)
{
    return mix64(type) + bytes;
}

static void convict(const struct check *check, hl_id id, const char *fault)
{
    struct hl_error finding;
    error_set(&finding, "id %" PRIu64 " %s", id, fault);
    verifier_convict(check->verifier, finding.message);
}

static void note_listed(void *user, const struct hl_tracked *object)
{
    struct check *check = user;
    if (!object->id || map_find(&check->listed, object->id))
        convict(check, object->id, "is listed twice, or is 0, which is not a valid id");
    else if (!map_put(&system_allocator, &check->listed, object->id,
                      description_of(object->type, object->bytes)))
        verifier_give_up(check->verifier);
}

static void check_survivor(struct check *check, struct verified_object *entry)
{
    struct hl_tracked found;
    const struct judged_object *object = &entry->object;
    bool known = profiler_find(check->verifier->judge.profiler, check->thread, 0, object->handle,
                               &found) == HL_OK;
    const uint64_t *listed = known ? map_find(&check->listed, found.id) : NULL;
    if (!listed)
        convict(check, found.id,
                "is alive at a census, but is not listed, or is shared with another object");
    else if (entry->id && found.id != entry->id)
        convict(check, entry->id, "survived, but now has another id");
    else if (*listed != description_of(object->type, object->bytes))
        convict(check, found.id, "is listed with the wrong type or size");
    else
        check->agreed++;
    entry->id = found.id;
    if (listed)
        map_remove(&check->listed, found.id);
}

static void check_dead(struct check *check, const struct verified_object *entry)
{
    if (entry->id && map_find(&check->listed, entry->id))
        convict(check, entry->id, "was collected, but is still listed");
    else
        check->agreed += entry->id != 0;
}

/* The dead come first, since a survivor that had taken the id of one would claim it. */
void census_truth_check(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread)
{
    struct verifier *verifier = &jvm->agent.verifier;
    struct check check = {verifier, thread};
    struct verification so_far;
    bool judges = profiler_list(jvm->agent.subject, thread, note_listed, &check) == HL_OK &&
                  verifier_totals(verifier, &so_far);
    size_t kept = 0;
    for (size_t i = 0; i < verifier->objects.count; i++) {
        struct verified_object entry = verifier->objects.items[i];
        if (entry.object.handle) {
            verifier->objects.items[kept++] = entry;
            continue;
        }
        if (judges)
            check_dead(&check, &entry);
        CALL(jni, DeleteWeakGlobalRef, entry.weak);
    }
    verifier->objects.count = kept;
    for (size_t i = 0; i < kept; i++) {
        if (judges)
            check_survivor(&check, &verifier->objects.items[i]);
        CALL(jni, DeleteGlobalRef, (jobject)verifier->objects.items[i].object.handle);
    }
    verifier_agree(verifier, check.agreed);
    verifier_set_unannounced(verifier, check.listed.count);
    map_free(&system_allocator, &check.listed);
}
