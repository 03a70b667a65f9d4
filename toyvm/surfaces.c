/* What the toy keeps for each profiler, and the queries that both surfaces share. */
#include "toyvm/surfaces.h"

static hl_status attach(struct hl_profiler *profiler, struct hl_error *error)
{
    static const enum handle_kind kinds[] = {HANDLE_WEAK_LONG, HANDLE_STRONG, HANDLE_PINNED};
    hl_vm *vm = profiler->hub->runtime;
    struct attachment *attachment = profiler->runtime_data =
        memory_zeroed(vm->allocator, sizeof *attachment);
    if (!attachment)
        return error_from_status(error, HL_NO_MEMORY);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        handle_table_open(vm->heap, &attachment->handles[i], kinds[i],
                          &profiler->runtime.allocator);
    tag_table_open(vm->heap, &attachment->tags, &profiler->runtime.allocator);
    tag_table_open(vm->heap, &attachment->hash_codes, vm->allocator);
    attachment->gaps = random_stream(profiler->host.seed, "sample gaps");
    return HL_OK;
}

static void set_member(profiler_set *set, const struct hl_profiler *profiler, bool member)
{
    *set = member ? *set | profiler_bit(profiler) : *set & ~profiler_bit(profiler);
}

void vm_choose_allocation_path(hl_vm *vm)
{
    bool announces = vm->taggers || hub_listeners(&vm->hub, EVENT_ObjectAllocated);
    bool has_chores = vm->stressed || vm->schedule.watches_allocations || vm->shut_down ||
                      vm->background.phase != BACKGROUND_IDLE || vm->interposer ||
                      hub_listeners(&vm->hub, EVENT_Tick);
    vm->every_allocation_is_slow = announces || has_chores;
    vm->only_announces = announces && !has_chores && !vm->samplers;
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        thread_set_limit(thread);
}

/* Only a profiler that is starting can change its tag flag, and it is the last, so the words of the
 * others stay where they are. */
static void subscriptions_changed(struct hl_profiler *profiler)
{
    hl_vm *vm = profiler->hub->runtime;
    struct attachment *attachment = profiler->runtime_data;
    set_member(&vm->taggers, profiler, profiler->mask_high & HL_CLR_HIGH_OBJECT_TAG);
    set_member(&vm->spare_taggers, profiler,
               (vm->taggers & profiler_bit(profiler)) && attachment->spare.words);
    vm->lone_tagger = __builtin_popcountll(vm->taggers) == 1
                          ? attachment_at(vm, (unsigned)__builtin_ctzll(vm->taggers))
                          : NULL;
    profiler_set in_object = vm->taggers & ~vm->spare_taggers;
    attachment->tag_word = (size_t)__builtin_popcountll(in_object & (profiler_bit(profiler) - 1));
    vm->tag_bytes = WORD * (uint64_t)__builtin_popcountll(in_object);
    heap_set_tag_bytes(vm->heap, vm->tag_bytes);

    profiler_set sampling = hub_listeners(&vm->hub, EVENT_AllocationSampled) |
                            hub_listeners(&vm->hub, EVENT_SampledObjectAlloc);
    profiler_set redraw = sampling & profiler_bit(profiler);
    if ((vm->samplers & redraw) && attachment->interval == profiler->sample_interval)
        redraw = 0;
    attachment->interval = profiler->sample_interval;
    set_member(&vm->samplers, profiler, sampling & profiler_bit(profiler));
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        thread_draw_samples(thread, redraw);
    vm_choose_allocation_path(vm);
}

static void detach(struct hl_profiler *profiler)
{
    hl_vm *vm = profiler->hub->runtime;
    struct attachment *attachment = profiler->runtime_data;
    /* A profiler that failed to start must not leave its tag word behind. */
    if (!vm->shut_down) {
        profiler->mask_high = 0;
        subscriptions_changed(profiler);
    }
    set_member(&vm->samplers, profiler, false);
    for (size_t i = 0; i < COUNT_OF(attachment->handles); i++)
        handle_table_close(vm->heap, &attachment->handles[i]);
    map_free(vm->allocator, &attachment->destroyed_roots);
    spare_words_close(vm->heap, &attachment->spare);
    tag_table_close(vm->heap, &attachment->tags);
    tag_table_close(vm->heap, &attachment->hash_codes);
    memory_free(vm->allocator, attachment, sizeof *attachment);
}

const struct hub_backend toy_backend = {
    .clr = &toy_clr_info,
    .jvmti = &toy_jvmti_functions,
    .shows_refills = true,
    .ticks = true,
    .attach = attach,
    .detach = detach,
    .subscriptions_changed = subscriptions_changed,
    .deliver_frees = deliver_frees_to,
    .has_ended = toy_reference_has_ended,
};

void meter_tags(hl_vm *vm)
{
    for (profiler_set left = vm->taggers & ~vm->spare_taggers; left;)
        profiler_set_tag_bytes(vm->hub.profilers[profiler_set_pop(&left)], vm->objects * WORD);
}

/* The CLR files handles by age and visits the young ones; HotSpot visits every tag and weak
 * reference in every pause. */
void sweep_profiler_tables(hl_vm *vm)
{
    for (unsigned i = 0; i < vm->hub.profiler_count; i++) {
        struct attachment *attachment = attachment_at(vm, i);
        uint64_t visits = 0;
        if (vm->hub.profilers[i]->surface == SURFACE_CLR) {
            for (size_t table = 0; table < COUNT_OF(attachment->handles); table++)
                visits += attachment->handles[table].visited;
        } else {
            visits += attachment->tags.objects.in_use + attachment->handles[WEAK_HANDLES].in_use +
                      attachment->handles[STRONG_HANDLES].in_use;
            vm->frees_pending |= tag_table_rehash(&attachment->tags);
            attachment->next_free = 0;
            uint64_t forgotten;
            if (tag_table_rehash(&attachment->hash_codes))
                for (size_t index = 0;
                     tag_table_take_dead(&attachment->hash_codes, &index, &forgotten);) {
                }
        }
        if (vm->hub.profilers[i]->stopped == HL_OK)
            vm->service->envs[i].visits += visits;
    }
}

hl_status toy_class_name(struct hl_env *env, hl_class_id type, const char **name)
{
    const hl_vm *vm = hub_runtime_of(env);
    if (type - 1 >= vm->types.count)
        return HL_INVALID;
    const hl_type *found = (env->clr ? vm->types_by_clr_id : vm->types).items[type - 1];
    if (env->clr && found->unloaded)
        return HL_INVALID;
    *name = found->spec.name;
    return HL_OK;
}

hl_status toy_function_name(struct hl_env *env, hl_function_id function, const char **name)
{
    const hl_vm *vm = hub_runtime_of(env);
    if (function - 1 >= vm->methods.count)
        return HL_INVALID;
    *name = vm->methods.items[function - 1]->name;
    return HL_OK;
}

hl_status toy_stack(struct hl_env *env, uint32_t capacity, uint32_t *count, hl_function_id frames[])
{
    reach_safepoint(env);
    const hl_thread *thread = hub_env_of(env)->thread->runtime_thread;
    *count = thread ? (uint32_t)min_u64(capacity, thread->frames.count) : 0;
    for (uint32_t i = 0; i < *count; i++)
        frames[i] = thread->frames.items[thread->frames.count - 1 - i].method->id;
    return HL_OK;
}

hl_status toy_force_collection(struct hl_env *env)
{
    return vm_collect(hub_runtime_of(env), hub_env_of(env)->thread,
                      (struct collection_request){.age = OLDEST, .reason = GC_INDUCED});
}
