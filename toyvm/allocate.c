/* Allocation. A thread bumps a cursor through its context until it meets fast.limit. The limit is
 * pulled in so that any object a profiler must hear of misses the fast path, as HotSpot does for
 * samples. */
#include "base/sampling.h"
#include "profapi/clr_events.h"
#include "profapi/jvmti_events.h"
#include "toyvm/surfaces.h"

void thread_set_limit(hl_thread *thread)
{
    struct hl_thread_fast *fast = &thread->fast;
    const hl_vm *vm = thread->vm;
    uint64_t room =
        vm->every_allocation_is_slow ? 0 : (uint64_t)(thread->context_end - fast->cursor);
    /* An extent is never less than a size, so this stops the cursor no later than the sample. */
    if (vm->samplers)
        room = min_u64(room, thread->earliest_sample - fast->allocated_bytes - 1);
    fast->limit = fast->cursor + room;
}

static void find_earliest_sample(hl_thread *thread)
{
    thread->earliest_sample = UINT64_MAX;
    for (profiler_set left = thread->vm->samplers; left;)
        thread->earliest_sample =
            min_u64(thread->earliest_sample, thread->sample_at[profiler_set_pop(&left)]);
}

/* What the object overshot the last sample point by is thrown away, as in JEP 331. */
static void draw_gap(hl_thread *thread, unsigned profiler)
{
    struct attachment *attachment = attachment_at(thread->vm, profiler);
    uint64_t gap = thread->vm->fixed_stride ? max_u64(attachment->interval, 1)
                                            : sampling_gap(&attachment->gaps, attachment->interval);
    thread->sample_at[profiler] = thread->fast.allocated_bytes + gap;
}

void thread_draw_samples(hl_thread *thread, profiler_set profilers)
{
    while (profilers)
        draw_gap(thread, profiler_set_pop(&profilers));
    find_earliest_sample(thread);
    thread_set_limit(thread);
}

static profiler_set take_samples(hl_thread *thread)
{
    profiler_set sampled_by = 0;
    if (thread->earliest_sample > thread->fast.allocated_bytes)
        return 0;
    for (profiler_set left = thread->vm->samplers; left;) {
        unsigned profiler = profiler_set_pop(&left);
        if (thread->sample_at[profiler] <= thread->fast.allocated_bytes)
            sampled_by |= UINT64_C(1) << profiler;
    }
    thread_draw_samples(thread, sampled_by);
    return sampled_by;
}

/* While the callbacks run, the hub answers for the object's size. */
static inline void announce_to_clr(struct hub_thread *hub, hl_address address, hl_class_id type,
                                   bool large)
{
    hub->newborn = address;
    clr_object_allocated(hub, address, type, large);
    hub->newborn = 0;
}

/* JVMTI comes last. It alone may collect from its callback, and by then every CLR profiler knows
 * the object and can follow it. */
static hl_ref announce(hl_thread *thread, hl_ref object, uint64_t size, enum generation home,
                       bool refilled)
{
    hl_vm *vm = thread->vm;
    profiler_set sampled_by = take_samples(thread);
    hl_class_id type = class_of(object), clr_type = clr_class_of(vm, object);
    hl_address address = heap_address_of(vm->heap, object);
    thread->newborn = object;
    thread->hub->newborn_bytes = size;
    if (vm->observer.announcing)
        vm->observer.announcing(vm->observer.user, object,
                                sampled_by |
                                    (refilled ? hub_listeners(&vm->hub, EVENT_ContextRefill) : 0));

    for (profiler_set left = sampled_by & hub_listeners(&vm->hub, EVENT_AllocationSampled); left;) {
        unsigned profiler = profiler_set_pop(&left);
        struct hl_clr_sample sample = {sizeof sample, address, clr_type, size,
                                       attachment_at(vm, profiler)->interval};
        clr_allocation_sampled(thread->hub, UINT64_C(1) << profiler, &sample);
    }
    announce_to_clr(thread->hub, address, clr_type, home == LOH);
    for (profiler_set left = sampled_by & hub_listeners(&vm->hub, EVENT_SampledObjectAlloc);
         left;) {
        unsigned profiler = profiler_set_pop(&left);
        struct hl_jvmti_sample sample = {sizeof sample, jobject_for(&thread->newborn), type, size,
                                         attachment_at(vm, profiler)->interval};
        jvmti_sampled_object_alloc(thread->hub, UINT64_C(1) << profiler, &sample);
    }
    if (refilled) {
        struct hl_jvmti_sample sample = {sizeof sample, jobject_for(&thread->newborn), type, size,
                                         0};
        jvmti_context_refill(thread->hub, &sample);
    }
    if (hub_listeners(&vm->hub, EVENT_Tick))
        jvmti_tick(thread->hub);
    object = thread->newborn;
    thread->newborn = NULL;
    vm->schedule.calls_until_collection = 0;
    return object;
}

/* A refill is also when the VM's slow chores get their turn. */
static hl_status refill(hl_thread *thread, uint64_t extent)
{
    hl_vm *vm = thread->vm;
    offer_pending_frees(vm);
    meter_tags(vm);
    thread_drop_context(thread);
    TRY(heap_take_context(vm->heap, extent, &thread->fast.cursor, &thread->context_end));
    thread->shown_offset =
        heap_address_of(vm->heap, thread->fast.cursor) - (uintptr_t)thread->fast.cursor;
    return HL_OK;
}

static bool fits_context(const hl_thread *thread, uint64_t size)
{
    return vm_extent_for(thread->vm, size) <= (uint64_t)(thread->context_end - thread->fast.cursor);
}

static hl_status place_small(hl_thread *thread, const hl_type *type, uint64_t size, uint32_t slots,
                             hl_ref *object)
{
    uint64_t extent = vm_extent_for(thread->vm, size);
    if (!fits_context(thread, size))
        TRY(refill(thread, extent));
    *object = (hl_ref)thread->fast.cursor;
    (*object)->header = small_header(type->index, size, slots);
    thread->fast.cursor += extent;
    return HL_OK;
}

static void load(hl_thread *thread, hl_type *type)
{
    thread->vm->has_allocated = type->loaded = true;
    type->unloaded = false;
    if (type->fast.size < LARGE_OBJECT_SIZE && !type->spec.finalizer) {
        type->fast.header = small_header(type->index, type->fast.size, type->spec.slots);
        type->fast.extent = vm_extent_for(thread->vm, type->fast.size);
    }
    clr_class_load_finished(thread->hub, type->clr_id);
    if (!type->prepared) {
        type->prepared = true;
        jvmti_class_prepare(thread->hub, hl_type_id(type));
    }
}

static bool may_freeze(const hl_type *type, uint64_t size, uint32_t slots)
{
    return slots == 0 && size < LARGE_OBJECT_SIZE && !type->spec.finalizer;
}

static enum generation choose_home(hl_vm *vm, const hl_type *type, uint64_t size, uint32_t slots)
{
    struct schedule *schedule = &vm->schedule;
    if (may_freeze(type, size, slots) && random_chance(&schedule->homes, schedule->frozen))
        return FROZEN;
    if (random_chance(&schedule->homes, schedule->pinned))
        return POH;
    return size < LARGE_OBJECT_SIZE ? GEN0 : LOH;
}

/* The referee knows a queued object by its payload, so vm.resurrect takes only those with one. */
static bool needs_finalizer(hl_vm *vm, const hl_type *type, uint64_t size, uint32_t slots,
                            enum generation home)
{
    vm->schedule.resurrects_newborn = !type->spec.finalizer && home != FROZEN &&
                                      size >= WORD * (slots + UINT64_C(2)) &&
                                      random_chance(&vm->schedule.homes, vm->schedule.resurrect);
    return type->spec.finalizer || vm->schedule.resurrects_newborn;
}

static inline void count_object(hl_thread *thread, hl_ref object, uint64_t size)
{
    hl_vm *vm = thread->vm;
    thread->fast.allocated_bytes += size;
    vm->objects++;
    for (profiler_set left = vm->spare_taggers; left;)
        *tag_word_of(vm, attachment_at(vm, profiler_set_pop(&left)), object) = 0;
    if (vm->taggers & vm->hub.limited)
        meter_tags(vm);
}

hl_status vm_allocate(hl_thread *thread, enum generation home, hl_type *type, uint64_t size,
                      uint32_t slots, hl_ref *result)
{
    hl_vm *vm = thread->vm;
    if (vm->shut_down || vm_heap_is_busy(vm) || thread->newborn)
        return HL_FORBIDDEN;
    if (size > VM_MAX_OBJECT_SIZE)
        return HL_LIMIT;
    if (vm->schedule.watches_allocations)
        interrupt_before_allocation(thread);
    if (vm->background.phase != BACKGROUND_IDLE)
        TRY(pace_background_collection(vm));
    vm->collector = thread->hub;
    if (!type->loaded)
        load(thread, type);
    if (vm->stressed)
        TRY(heap_stress(vm->heap));
    if (home == GEN0)
        home = choose_home(vm, type, size, slots);
    bool finalized = needs_finalizer(vm, type, size, slots, home);
    if (finalized && !heap_reserve_finalizer(vm->heap))
        return HL_NO_MEMORY;

    hl_ref object;
    bool refills = home != GEN0 || !fits_context(thread, size);
    hl_status placed = home == GEN0
                           ? place_small(thread, type, size, slots, &object)
                           : heap_allocate_old(vm->heap, home, type->index, size, slots, &object);
    if (placed == HL_HEAP_FULL)
        jvmti_resource_exhausted(thread->hub);
    TRY(placed);
    if (finalized)
        heap_register_finalizer(vm->heap, object);
    count_object(thread, object, size);
    *result = announce(thread, object, size, home, refills);
    thread_set_limit(thread);
    return HL_OK;
}

static hl_status allocate_slowly(hl_thread *thread, enum generation home, hl_type *type,
                                 uint64_t size, uint32_t slots, hl_ref *result)
{
    if (vm_is_interposed(thread->vm))
        return thread->vm->interposer->vm_allocate(thread, home, type, size, slots, result);
    return vm_allocate(thread, home, type, size, slots, result);
}

/* This does what vm_allocate would, without the steps that cannot apply. A collection drops
 * every context, so no object fits while one is running. */
hl_ref vm_try_new_announced(hl_thread *thread, const hl_type *type, uint64_t size, uint32_t slots)
{
    hl_vm *vm = thread->vm;
    if (!vm->only_announces || size >= LARGE_OBJECT_SIZE || !vm_size_holds_slots(size, slots) ||
        !fits_context(thread, size) || type->spec.finalizer || !type->loaded || vm->enumerating ||
        thread->newborn)
        return NULL;
    hl_ref object = thread->newborn = (hl_ref)thread->fast.cursor;
    object->header = small_header(type->index, size, slots);
    thread->fast.limit = thread->fast.cursor += vm_extent_for(vm, size);
    count_object(thread, object, size);
    vm->collector = thread->hub;
    thread->hub->newborn_bytes = size;
    if (vm->observer.announcing)
        vm->observer.announcing(vm->observer.user, object, 0);
    if (vm->lone_tagger)
        thread->hub->newborn_tag = tag_word_of(vm, vm->lone_tagger, object);
    announce_to_clr(thread->hub, (uintptr_t)object + thread->shown_offset, type->clr_id, false);
    thread->hub->newborn_tag = NULL;
    object = thread->newborn;
    thread->newborn = NULL;
    return object;
}

static hl_status allocate_after_miss(hl_thread *thread, hl_type *type, uint64_t size,
                                     uint32_t slots, hl_ref *result)
{
    hl_ref object = vm_try_new_announced(thread, type, size, slots);
    if (!object)
        return allocate_slowly(thread, GEN0, type, size, slots, result);
    *result = object;
    return HL_OK;
}

hl_status hl_new_in(hl_thread *thread, enum hl_generation heap, hl_type *type, uint64_t size,
                    uint32_t slots, hl_ref *object)
{
    if (!vm_size_holds_slots(size, slots) ||
        !(heap == HL_POH || (heap == HL_FROZEN && may_freeze(type, size, slots))))
        return HL_INVALID;
    return allocate_slowly(thread, (enum generation)heap, type, size, slots, object);
}

hl_status hl_new_slow(hl_thread *thread, hl_type *type, hl_ref *object)
{
    return allocate_after_miss(thread, type, type->fast.size, type->spec.slots, object);
}

hl_status hl_new_sized(hl_thread *thread, hl_type *type, uint64_t size, uint32_t slots,
                       hl_ref *object)
{
    if (!vm_size_holds_slots(size, slots))
        return HL_INVALID;
    return vm_try_new(thread, type, size, slots, object)
               ? HL_OK
               : allocate_after_miss(thread, type, size, slots, object);
}

hl_status hl_new_array(hl_thread *thread, hl_type *type, uint64_t length, hl_ref *object)
{
    uint64_t element = type->spec.element_size;
    if (length > (element ? VM_MAX_OBJECT_SIZE / element : UINT32_MAX))
        return HL_LIMIT;
    if (element == 0)
        return hl_new_sized(thread, type, max_u64(MIN_OBJECT_SIZE, WORD + length * WORD),
                            (uint32_t)length, object);
    TRY(hl_new_sized(thread, type, 2 * WORD + length * element, 0, object));
    *(uint64_t *)hl_payload(thread->vm, *object) = length;
    return HL_OK;
}

void hl_store_slow(hl_thread *thread, hl_ref *slot)
{
    if (vm_is_interposed(thread->vm) && !(slot = thread->vm->interposer->stored(thread, slot)))
        return;
    heap_remember(thread->vm->heap, slot);
}
