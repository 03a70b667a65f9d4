/* The JVMTI surface over a recording. A tag is given back, and a weak reference clears, when the
 * recording shows the object's ObjectFree. */
#include "profapi/jvmti_events.h"
#include "trace/replay_surfaces.h"

/* NULL for NULL, and for a reference that has cleared or was deleted. */
static struct derived_object *referent(struct hl_env *env, hl_jobject handle)
{
    const struct replay *replay = replay_of(env);
    const struct weak_table *table = &guest_of(env)->handles;
    uint64_t number = (uintptr_t)handle >> 1;
    if ((uintptr_t)handle & 1)
        number = weak_exists(table, number) ? table->targets.items[number] : 0;
    return replay->current && replay->current->serial == number
               ? replay->current
               : contract_sample(&replay->contract, number);
}

static uint64_t tag_of(const struct guest *guest, uint64_t sample)
{
    const uint64_t *place = map_find(&guest->tag_places, sample);
    return place ? guest->tags.items[*place] : 0;
}

static hl_status put_tag(struct hl_profiler *profiler, uint64_t sample, uint64_t tag)
{
    const struct hl_allocator *allocator = &profiler->runtime.allocator;
    struct guest *guest = profiler->runtime_data;
    const uint64_t *known = map_find(&guest->tag_places, sample);
    size_t place = known ? *known : 0;
    if (!known && tag) {
        if (!weak_add(profiler, &guest->tagged, sample, &place))
            return HL_NO_MEMORY;
        if (!vec_extend(allocator, &guest->tags, place + 1) ||
            !map_put(allocator, &guest->tag_places, sample, place)) {
            weak_remove(&guest->tagged, place);
            return HL_NO_MEMORY;
        }
    }
    if (tag) {
        guest->tags.items[place] = tag;
    } else if (known) {
        weak_remove(&guest->tagged, place);
        map_remove(&guest->tag_places, sample);
    }
    return HL_OK;
}

static void raise_free(struct replay *replay, struct hub_thread *thread, uint64_t sample)
{
    for (unsigned i = 0; i < replay->hub.profiler_count; i++) {
        struct hl_profiler *profiler = replay->hub.profilers[i];
        uint64_t tag = tag_of(profiler->runtime_data, sample);
        if (tag && put_tag(profiler, sample, 0) == HL_OK)
            jvmti_object_free(thread, profiler, tag);
    }
}

/* HotSpot visits every tag and weak reference in every pause. */
static void raise_finish(struct replay *replay, struct hub_thread *thread)
{
    for (unsigned i = 0; i < replay->hub.profiler_count; i++) {
        const struct guest *guest = replay->hub.profilers[i]->runtime_data;
        thread->envs[i].visits += guest->tagged.in_use + guest->handles.in_use;
    }
    jvmti_garbage_collection_finish(thread);
    if (replay->judge)
        judge_deaths(replay->judge, false);
}

static void raise_signal(struct hub_thread *thread, uint64_t code)
{
    if (code == SIGNAL_RUNTIME_STARTED)
        jvmti_vm_init(thread, EVERY_PROFILER);
    else if (code == SIGNAL_RUNTIME_ENDED)
        jvmti_vm_death(thread);
    else if (code == SIGNAL_THREAD_STARTED)
        jvmti_thread_start(thread);
    else if (code == SIGNAL_THREAD_ENDED)
        jvmti_thread_end(thread);
}

void replay_jvmti_record(struct replay *replay, struct hub_thread *thread,
                         const struct record *record)
{
    if (record->kind == RECORD_FREE)
        raise_free(replay, thread, record->freed);
    else if (record->kind == RECORD_STARTED)
        jvmti_garbage_collection_start(thread);
    else if (record->kind == RECORD_FINISHED)
        raise_finish(replay, thread);
    else if (record->kind == RECORD_SIGNAL)
        raise_signal(thread, record->signal.code);
    else if (record->kind == RECORD_CENSUS)
        replay_judge(replay, true, true);
}

static hl_status set_notification_mode(struct hl_env *env, bool enable, enum hl_jvmti_event event)
{
    if (enable && (event == HL_JVMTI_THREAD_START || event == HL_JVMTI_THREAD_END))
        return replay_check_captured(env, CAPTURED_THREADS);
    /* The interval may yet be set, so here any will do. */
    return enable && event == HL_JVMTI_SAMPLED_OBJECT_ALLOC ? replay_check_interval(env, INT32_MAX)
                                                            : HL_OK;
}

static hl_status set_interval(struct hl_env *env, int32_t interval)
{
    return replay_check_interval(env, (uint64_t)interval);
}

static hl_status get_tag(struct hl_env *env, hl_jobject handle, uint64_t *tag)
{
    const struct derived_object *object = referent(env, handle);
    if (!object)
        return HL_INVALID;
    *tag = tag_of(guest_of(env), object->serial);
    return HL_OK;
}

static hl_status set_tag(struct hl_env *env, hl_jobject handle, uint64_t tag)
{
    const struct derived_object *object = referent(env, handle);
    return object ? put_tag(hub_env_of(env)->profiler, object->serial, tag) : HL_INVALID;
}

static hl_status iterate_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user)
{
    const struct contract *contract = &replay_of(env)->contract;
    TRY(replay_check_interval(env, 0));
    bool more = true;
    for (size_t i = 0; more && i < contract->samples.count; i++) {
        const struct derived_object *object = &contract->samples.items[i];
        uint64_t tag = tag_of(guest_of(env), object->serial);
        hub_env_of(env)->visits++;
        more = visit(user, object->type, object->bytes, &tag);
        TRY(put_tag(hub_env_of(env)->profiler, object->serial, tag));
    }
    return HL_OK;
}

static hl_status get_size(struct hl_env *env, hl_jobject handle, uint64_t *bytes)
{
    const struct derived_object *object = referent(env, handle);
    if (!object)
        return HL_INVALID;
    *bytes = object->bytes;
    return HL_OK;
}

static hl_status get_class(struct hl_env *env, hl_jobject handle, hl_class_id *type)
{
    const struct derived_object *object = referent(env, handle);
    if (!object)
        return HL_INVALID;
    *type = object->type;
    return HL_OK;
}

static hl_status new_weak(struct hl_env *env, hl_jobject handle, hl_jobject *weak)
{
    const struct derived_object *object = referent(env, handle);
    size_t index;
    if (!object)
        return HL_INVALID;
    if (!weak_add(hub_env_of(env)->profiler, &guest_of(env)->handles, object->serial, &index))
        return HL_NO_MEMORY;
    *weak = (hl_jobject)(index << 1 | 1); /* NOLINT(performance-no-int-to-ptr) */
    return HL_OK;
}

static hl_status delete_weak(struct hl_env *env, hl_jobject weak)
{
    struct weak_table *table = &guest_of(env)->handles;
    if (!((uintptr_t)weak & 1) || !weak_exists(table, (uintptr_t)weak >> 1))
        return HL_INVALID;
    weak_remove(table, (uintptr_t)weak >> 1);
    return HL_OK;
}

static hl_status is_same(struct hl_env *env, hl_jobject a, hl_jobject b, bool *same)
{
    *same = referent(env, a) == referent(env, b);
    return HL_OK;
}

static hl_status get_hash_code(struct hl_env *env, hl_jobject handle, uint32_t *hash)
{
    const struct derived_object *object = referent(env, handle);
    if (!object)
        return HL_INVALID;
    *hash = (uint32_t)mix64(object->serial);
    return HL_OK;
}

static hl_status get_loaded_classes(struct hl_env *env, hl_jvmti_class_visitor *visit, void *user)
{
    const struct name_table *classes = &replay_of(env)->reader.classes;
    for (size_t i = 0; i < classes->entries.count; i++)
        visit(user, classes->entries.items[i].id);
    return HL_OK;
}

static hl_status get_tagged(struct hl_env *env, hl_jvmti_tagged_visitor *visit, void *user)
{
    const struct guest *guest = guest_of(env);
    const struct weak_table *tagged = &guest->tagged;
    for (size_t i = 0; (i = weak_next(tagged, i)) < tagged->targets.count; i++) {
        hub_env_of(env)->visits++;
        visit(user, local_reference(&(struct derived_object){.serial = tagged->targets.items[i]}),
              guest->tags.items[i]);
    }
    return HL_OK;
}

static const struct hl_jvmti_functions functions = {
    .size = sizeof functions,
    .SetEventNotificationMode = set_notification_mode,
    .SetHeapSamplingInterval = set_interval,
    .GetTag = get_tag,
    .SetTag = set_tag,
    .IterateThroughHeap = iterate_heap,
    .ForceGarbageCollection = replay_refuse_collection,
    .GetObjectSize = get_size,
    .GetObjectClass = get_class,
    .GetClassName = replay_class_name,
    .GetMethodName = replay_function_name,
    .GetStackTrace = replay_stack,
    .NewWeakGlobalRef = new_weak,
    .DeleteWeakGlobalRef = delete_weak,
    .IsSameObject = is_same,
    .GetObjectHashCode = get_hash_code,
    .GetLoadedClasses = get_loaded_classes,
    .GetObjectsWithTags = get_tagged,
};

const struct hub_backend replay_jvmti_backend = {
    .jvmti = &functions,
    .ticks = true,
    .attach = guest_attach,
    .detach = guest_detach,
    .subscriptions_changed = guest_resubscribed,
};
