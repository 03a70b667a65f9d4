/* Creates a VM, with the referee if the settings ask for it, and turns the program's allocations
 * and requests into the operations that the referee expects. */
#include "referee/embedded/embedded.h"

static const struct hl_setting referee_setting =
    HL_SETTING(SWITCH, "vm.referee",
               "have the referee check the program, the collector and each profiler", .initial = 0);
static const struct hl_setting quarantine_setting =
    HL_SETTING(BYTES, "referee.quarantine",
               "bytes of freed and moved objects that are kept from reuse, so that stale "
               "references can be found",
               .initial = 64 * MIB);

static void begin_operation(struct embedded *embedded, hl_thread *thread, struct op op)
{
    embedded->op = op;
    embedded->caller = embedded->player.threads.items[0].thread = thread;
    embedded->player.observer.before(&embedded->referee, &embedded->op);
}

/* A profiler may start a collection at any time, and must not be taken for the last operation. */
static hl_status end_operation(struct embedded *embedded, hl_status status, hl_ref created)
{
    if (status == HL_OK)
        embedded->player.observer.after(&embedded->referee, &embedded->op, created, NULL);
    begin_operation(embedded, NULL, (struct op){OP_COPY});
    TRY(gather_findings(embedded));
    return status;
}

/* The model hears of a type at the next allocation, and of no method but the one that allocates. */
static void describe_allocation(struct model *model, const hl_thread *thread)
{
    const hl_vm *vm = thread->vm;
    for (size_t i = model->types.count; i < vm->types.count; i++)
        model_apply(model,
                    &(struct op){OP_TYPE, .mode = vm->types.items[i]->spec.finalizer
                                                      ? FINALIZED
                                                      : NOT_FINALIZED},
                    0);
    model_apply(model, &(struct op){OP_LEAVE}, 0);
    if (thread->frames.count) {
        hl_function_id method = thread->frames.items[thread->frames.count - 1].method->id;
        model_apply(model, &(struct op){OP_ENTER, .subject = (uint32_t)method - 1}, 0);
    }
}

static hl_status allocate(hl_thread *thread, enum generation home, hl_type *type, uint64_t size,
                          uint32_t slots, hl_ref *result)
{
    struct embedded *embedded = embedded_of(thread->vm);
    struct model *model = &embedded->referee.model;
    if (embedded->caller || embedded->pauses)
        return knows_the_heap(embedded) ? HL_FORBIDDEN : HL_CORRUPT;
    describe_allocation(model, thread);
    TRY(gather_findings(embedded));
    begin_operation(
        embedded, thread,
        (struct op){OP_NEW, .subject = type->index, .slots = slots, .mode = home, .bytes = size});
    hl_ref object = NULL;
    hl_status status = vm_allocate(thread, home, type, size, slots, &object);
    TRY(end_operation(embedded, status, object));
    const struct proxy *proxy =
        proxy_create(&embedded->proxies, model, referee_node_of(&embedded->referee, object), type);
    if (!proxy)
        return HL_NO_MEMORY;
    *result = proxy_reference(proxy);
    return HL_OK;
}

static hl_status collect(hl_thread *thread, struct collection_request request, unsigned flags)
{
    struct embedded *embedded = embedded_of(thread->vm);
    if (embedded->caller || embedded->pauses)
        return vm_collect(thread->vm, thread->hub, request);
    begin_operation(embedded, thread,
                    (struct op){OP_COLLECT, .subject = request.age, .mode = flags});
    return end_operation(embedded, vm_collect(thread->vm, thread->hub, request), NULL);
}

static void follow_collection(void *user, bool finished)
{
    struct embedded *embedded = user;
    if (finished)
        proxies_follow(&embedded->proxies, &embedded->referee.model,
                       heap_collection(embedded->referee.vm->heap));
}

static void shut_down(hl_vm *vm)
{
    struct embedded *embedded = embedded_of(vm);
    if (gather_findings(embedded) == HL_OK)
        referee_finish(&embedded->referee, NULL);
    gather_findings(embedded);
}

/* A profiler may walk the roots as it is destroyed, so no local may still hold a proxy then. */
static void destroy(hl_vm *vm)
{
    struct embedded *embedded = embedded_of(vm);
    hl_vm_shut_down(vm);
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        thread->fast.top = thread->stack;
    referee_destroy(&embedded->referee);
    vm->interposer = NULL;
    hl_vm_destroy(vm);
    gather_misuse(embedded);
    for (struct watched_profiler *each = embedded->profilers, *next; each; each = next) {
        next = each->next;
        memory_free(&system_allocator, each, sizeof *each);
    }
    proxies_destroy(&embedded->proxies);
    player_destroy(&embedded->player);
    memory_free(&system_allocator, embedded, sizeof *embedded);
}

static const struct interposer interposer = {
    .to_heap = embedded_to_heap,
    .to_program = embedded_to_program,
    .shape_of = embedded_shape_of,
    .stored = embedded_stored,
    .may_collect = embedded_may_collect,
    .pause = embedded_pause,
    .resume = embedded_resume,
    .vm_allocate = allocate,
    .vm_collect = collect,
    .vm_attach = embedded_attach,
    .heap_verify = embedded_verify,
    .shut_down = shut_down,
    .destroy = destroy,
};

/* False if memory ran out. Destroying the VM then frees whatever was made. */
static bool add_referee(hl_vm *vm, const struct hl_vm_config *config,
                        const struct settings *settings)
{
    struct embedded *embedded = memory_zeroed(&system_allocator, sizeof *embedded);
    if (!embedded)
        return false;
    embedded->interposer = interposer;
    embedded->on_finding = config->on_finding;
    embedded->user = config->user;
    embedded->proxies.quarantine = settings_get(settings, &quarantine_setting);
    embedded->player = (struct player){vm, settings, config->seed};
    referee_start(&embedded->referee, &embedded->player, NULL);
    embedded->player.settings = NULL;
    embedded->referee.onlooker = follow_collection;
    embedded->referee.onlooker_user = embedded;
    vm_interpose(vm, &embedded->interposer);
    return spare_words_open(vm->heap, &embedded->referee.node_words) &&
           vec_extend(&system_allocator, &embedded->player.threads, 1);
}

static hl_status declare_settings(struct settings *settings)
{
    TRY(vm_declare_settings(settings));
    TRY(settings_declare(settings, referee_settings));
    return settings_declare(
        settings, (const struct hl_setting *[]){&referee_setting, &quarantine_setting, NULL});
}

hl_status hl_vm_create(const struct hl_vm_config *config, hl_vm **vm, struct hl_error *error)
{
    struct hl_vm_config given = {0};
    if (config && config->size == 0)
        return FAIL(error, HL_INVALID, "the configuration's size field is not set");
    if (config)
        copy_sized(&given, sizeof given, config, config->size);
    struct settings settings = {0};
    TRY(error_from_status(error, declare_settings(&settings)));
    TRY(settings_parse(&settings, given.settings, error));
    hl_vm *created;
    TRY(vm_create(&settings, given.seed, given.allocator ? given.allocator : &system_allocator,
                  &created, error));
    if (settings_get(&settings, &referee_setting) && !add_referee(created, &given, &settings)) {
        hl_vm_destroy(created);
        return error_from_status(error, HL_NO_MEMORY);
    }
    *vm = created;
    return HL_OK;
}
