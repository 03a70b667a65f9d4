/* A VM's life: creation, attaching profilers, shutting down. */
#include "profapi/clr_events.h"
#include "profapi/jvmti_events.h"
#include "toyvm/surfaces.h"

static const struct hl_setting stack_setting =
    HL_SETTING(COUNT, "vm.stack", "the most locals, and the most frames, on one thread",
               .initial = 65536, .min = 64, .max = 1 << 28);

static const char *const gap_laws[] = {"exponential", "fixed", NULL};
static const struct hl_setting gaps_setting = HL_SETTING(
    CHOICE, "sample.gaps", "how the toy spaces its samples; a fixed gap is a classic mistake",
    .choices = gap_laws);

hl_status vm_declare_settings(struct settings *settings)
{
    TRY(settings_declare(settings, heap_settings));
    TRY(settings_declare(settings, schedule_settings));
    return settings_declare(settings,
                            (const struct hl_setting *[]){&stack_setting, &gaps_setting, NULL});
}

static void open_tables(hl_vm *vm)
{
    static const enum handle_kind kinds[VM_TABLES] = {
        [HL_HANDLE_STRONG] = HANDLE_STRONG,   [HL_HANDLE_PINNED] = HANDLE_PINNED,
        [HL_HANDLE_WEAK] = HANDLE_WEAK,       [HL_HANDLE_WEAK_LONG] = HANDLE_WEAK_LONG,
        [TABLE_DEPENDENT] = HANDLE_DEPENDENT, [TABLE_STATICS] = HANDLE_STRONG,
        [TABLE_UNSEEN] = HANDLE_WEAK_LONG,
    };
    for (size_t i = 0; i < VM_TABLES; i++)
        handle_table_open(vm->heap, &vm->tables[i], kinds[i], vm->allocator);
}

hl_status vm_create(const struct settings *given, uint64_t seed,
                    const struct hl_allocator *allocator, hl_vm **created, struct hl_error *error)
{
    const struct settings in_force = vm_settings_in_force(given), *settings = &in_force;
    if (vm_wants_background(given) && !heap_has_background(settings))
        return FAIL(error, HL_INVALID,
                    "vm.background=1 needs gc.collector=sliding: like HotSpot's Serial collector, "
                    "the copying one stops the program for every collection");
    hl_vm *vm = memory_zeroed(allocator, sizeof *vm);
    if (!vm)
        return error_from_status(error, HL_NO_MEMORY);
    struct heap_listener listener = vm_heap_listener(vm);
    hl_status status = heap_create(settings, seed, &listener, allocator, &vm->heap, error);
    if (status != HL_OK) {
        memory_free(allocator, vm, sizeof *vm);
        return status;
    }
    vm->allocator = allocator;
    vm->seed = seed;
    vm->stressed = heap_is_stressed(vm->heap);
    vm->stack_slots = settings_get(settings, &stack_setting);
    vm->fixed_stride = settings_get(settings, &gaps_setting);
    vm->schedule = schedule_read(settings, seed);
    vm->background.gaps = random_stream(seed, "slices");
    vm->every_allocation_is_slow = vm->stressed || vm->schedule.watches_allocations;

    open_tables(vm);
    if (hub_init(&vm->hub, &toy_backend, vm, allocator) == HL_OK)
        vm->service = hub_thread_acquire(&vm->hub, NULL);
    if (!vm->service) {
        vm->shut_down = true;
        hl_vm_destroy(vm);
        return error_from_status(error, HL_NO_MEMORY);
    }
    vm->hub.muted = vm->schedule.attach > 0;
    *created = vm;
    return HL_OK;
}

void vm_interpose(hl_vm *vm, struct interposer *interposer)
{
    vm->interposer = interposer;
    vm->every_allocation_is_slow = true;
}

hl_status vm_attach(hl_vm *vm, const struct hl_strategy *strategy, const struct settings *settings,
                    hl_profiler **profiler, struct hl_error *error)
{
    if (vm->shut_down || vm_heap_is_busy(vm))
        return error_from_status(error, HL_FORBIDDEN);
    /* A profiler must not come in on the middle of a collection. */
    TRY(error_from_status(error, finish_background_collection(vm)));
    hl_profiler *attached;
    TRY(hub_attach(&vm->hub, strategy, settings, vm->seed, &attached, error));
    jvmti_vm_init(vm->hub.control, profiler_bit(attached));
    if (profiler)
        *profiler = attached;
    return HL_OK;
}

hl_status hl_vm_attach(hl_vm *vm, const struct hl_strategy *strategy, const char *settings,
                       hl_profiler **profiler, struct hl_error *error)
{
    if (!strategy)
        return FAIL(error, HL_INVALID, "no strategy was given");
    struct hl_strategy given;
    copy_sized(&given, sizeof given, strategy, strategy->size);
    struct settings parsed = {0};
    TRY(error_from_status(error, settings_declare(&parsed, profiler_settings)));
    TRY(error_from_status(error, settings_declare(&parsed, given.settings)));
    TRY(settings_parse(&parsed, settings, error));
    if (vm->interposer)
        return vm->interposer->vm_attach(vm, strategy, &parsed, profiler, error);
    return vm_attach(vm, strategy, &parsed, profiler, error);
}

void hl_vm_shut_down(hl_vm *vm)
{
    if (vm->shut_down)
        return;
    finish_background_collection(vm);
    vm->shut_down = vm->every_allocation_is_slow = true;
    vm->only_announces = false;
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        thread_set_limit(thread);
    meter_tags(vm);
    vm->in_clr_shutdown = true;
    clr_shutdown(vm->hub.control);
    vm->in_clr_shutdown = false;
    deliver_pending_frees(vm);
    jvmti_vm_death(vm->hub.control);
    if (vm->interposer)
        vm->interposer->shut_down(vm);
}

void hl_vm_destroy(hl_vm *vm)
{
    if (!vm)
        return;
    if (vm->interposer) {
        vm->interposer->destroy(vm);
        return;
    }
    const struct hl_allocator *allocator = vm->allocator;
    hl_vm_shut_down(vm);
    hub_destroy(&vm->hub);
    while (vm->threads)
        thread_free(vm->threads);
    for (size_t i = 0; i < vm->types.count; i++) {
        vec_free(allocator, &vm->types.items[i]->slot_names);
        memory_free(allocator, vm->types.items[i], sizeof(hl_type));
    }
    for (size_t i = 0; i < vm->methods.count; i++)
        memory_free(allocator, vm->methods.items[i], sizeof(hl_method));
    for (size_t i = 0; i < VM_TABLES; i++)
        handle_table_close(vm->heap, &vm->tables[i]);
    vec_free(allocator, &vm->types);
    vec_free(allocator, &vm->types_by_clr_id);
    vec_free(allocator, &vm->methods);
    names_free(allocator, &vm->names);
    names_free(allocator, &vm->static_names);
    heap_destroy(vm->heap);
    memory_free(allocator, vm, sizeof *vm);
}

struct hub *vm_hub(hl_vm *vm)
{
    return &vm->hub;
}
