#include "referee/player.h"

#include "base/bulk.h"

#include <inttypes.h>
#include <stdarg.h>

void player_fail(struct player *player, hl_status status, const char *format, ...)
{
    if (!player_ok(player))
        return;
    player->status = status;
    player->direct_number = 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(player->error.message, sizeof player->error.message, format, arguments);
    va_end(arguments);
}

void player_say(struct player *player, const char *format, ...)
{
    if (!player->transcript || !player_ok(player))
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(player->transcript, format, arguments);
    va_end(arguments);
}

static void explain_failure(struct player *player, const struct op *op, hl_status status)
{
    if (status == HL_CORRUPT)
        player_fail(player, status, "the heap verifier failed: %s", vm_corruption(player->vm));
    else if (status == HL_HEAP_FULL)
        player_fail(player, status,
                    "the heap is full: no room for %" PRIu64 " bytes after %" PRIu64
                    " objects (see gc.limit)",
                    op->bytes, player->objects_allocated);
    else if (status == HL_NO_MEMORY)
        player_fail(player, status,
                    "out of memory after %" PRIu64 " objects; under `ulimit -v` the heap gets an "
                    "eighth of that limit, unless gc.limit is set",
                    player->objects_allocated);
    else if (status == HL_LIMIT && op->kind == OP_ENTER)
        player_fail(player, status, "a thread's stack is full (see vm.stack)");
    else
        player_fail(player, status, "the VM refused an operation: %s", hl_status_text(status));
}

hl_ref player_peek(const struct player *player, uint32_t thread, struct place place)
{
    static const struct played_thread unstarted;
    return thread_peek(player,
                       thread < player->threads.count ? &player->threads.items[thread] : &unstarted,
                       place);
}

hl_ref player_peek_root(const struct player *player, struct place place)
{
    if (place.index >= player->roots.count || player->roots.items[place.index].kind == ROOT_UNUSED)
        return NULL;
    hl_handle handle = player->roots.items[place.index].handle;
    return place.kind == PLACE_ROOT ? hl_handle_get(player->vm, handle)
                                    : hl_handle_value(player->vm, handle);
}

static hl_ref as_held_by(enum root_kind kind, hl_ref object)
{
    return kind == ROOT_DEPENDENT && !is_reference(object) ? NULL : object;
}

static hl_status hold(struct player *player, uint32_t number, enum root_kind kind, hl_ref object,
                      hl_ref value)
{
    static const enum hl_handle_kind kinds[] = {[ROOT_STRONG] = HL_HANDLE_STRONG,
                                                [ROOT_PINNED] = HL_HANDLE_PINNED,
                                                [ROOT_WEAK] = HL_HANDLE_WEAK,
                                                [ROOT_WEAK_LONG] = HL_HANDLE_WEAK_LONG};
    if (!vec_extend(&bulk_allocator, &player->roots, (size_t)number + 1))
        return HL_NO_MEMORY;
    struct played_root *root = &player->roots.items[number];
    if (root->kind == ROOT_STATIC)
        hl_handle_set(player->vm, root->handle, NULL);
    else if (root->kind != ROOT_UNUSED)
        hl_handle_free(player->vm, root->handle);
    root->kind = kind;
    switch (kind) {
    case ROOT_UNUSED:
        return HL_OK;
    case ROOT_DEPENDENT:
        return hl_handle_new_dependent(player->vm, as_held_by(kind, object), value, &root->handle);
    default:
        return hl_handle_new(player->vm, kinds[kind], object, &root->handle);
    }
}

static hl_status hold_in_static(struct player *player, uint32_t number, const char *name,
                                hl_ref object)
{
    char numbered[32];
    snprintf(numbered, sizeof numbered, "(root %" PRIu64 ")", number + UINT64_C(1));
    TRY(hold(player, number, ROOT_UNUSED, NULL, NULL));
    struct played_root *root = &player->roots.items[number];
    TRY(hl_static(player->vm, name ? name : numbered, &root->handle));
    root->kind = ROOT_STATIC;
    hl_handle_set(player->vm, root->handle, object);
    return HL_OK;
}

static hl_status hold_unseen(struct player *player, uint32_t number, hl_ref object)
{
    TRY(hold(player, number, ROOT_UNUSED, NULL, NULL));
    player->roots.items[number].kind = ROOT_WEAK_LONG;
    return vm_handle_new_unseen(player->vm, object, &player->roots.items[number].handle);
}

void player_put_root(struct player *player, uint32_t number, hl_ref object)
{
    hl_status status = HL_OK;
    if (number < player->roots.count && player->roots.items[number].kind != ROOT_UNUSED)
        hl_handle_set(player->vm, player->roots.items[number].handle,
                      as_held_by(player->roots.items[number].kind, object));
    else
        status = hold(player, number, ROOT_STRONG, object, NULL);
    if (status != HL_OK)
        explain_failure(player, &(struct op){OP_HOLD}, status);
}

static void finalize(hl_thread *thread, hl_ref *object, void *user)
{
    (void)thread;
    struct player *player = user;
    const struct played_type *type =
        &player->types.items[hl_type_id(hl_type_of(player->vm, *object)) - 1];
    if (player->observer.finalizing)
        player->observer.finalizing(player->observer.user, *object);
    if (type->finalization == RESURRECTED && type->resurrect_into.kind == PLACE_ROOT)
        player_put_root(player, type->resurrect_into.index, *object);
}

static hl_status define_type(struct player *player, const struct op *op)
{
    struct played_type played = {.finalization = (enum finalization)op->mode,
                                 .resurrect_into = op->to};
    struct hl_type_spec spec = {sizeof spec, op->name,
                                .finalizer = op->mode == NOT_FINALIZED ? NULL : finalize,
                                .user = player};
    TRY(hl_define_type(player->vm, &spec, &played.type));
    return vec_push(&system_allocator, &player->types, played) ? HL_OK : HL_NO_MEMORY;
}

static hl_status define_method(struct player *player, const struct op *op)
{
    hl_method *method;
    TRY(hl_define_method(player->vm, op->name, &method));
    return vec_push(&system_allocator, &player->methods, method) ? HL_OK : HL_NO_MEMORY;
}

static hl_status start_thread(struct player *player, uint32_t number)
{
    if (number >= VM_MAX_THREADS)
        return HL_LIMIT;
    if (!vec_extend(&system_allocator, &player->threads, (size_t)number + 1))
        return HL_NO_MEMORY;
    return hl_thread_start(player->vm, &player->threads.items[number].thread);
}

/* Follows the VM after a call, a return, a throw or the thread's end. */
static void resume_at_depth(struct played_thread *played, size_t depth)
{
    played->frames.count = depth;
    played->running = depth ? played->frames.items[depth - 1] : (struct played_frame){0};
}

static hl_status enter(struct player *player, struct played_thread *played, const struct op *op)
{
    struct played_frame frame = {.count = op->slots};
    if (op->subject >= player->methods.count)
        return HL_INVALID;
    TRY(hl_enter(played->thread, player->methods.items[op->subject], op->slots, &frame.locals));
    if (!vec_push(&system_allocator, &played->frames, frame))
        return HL_NO_MEMORY;
    resume_at_depth(played, played->frames.count);
    return HL_OK;
}

static hl_status allocate(struct player *player, struct played_thread *played, const struct op *op,
                          hl_ref *created)
{
    if (op->subject >= player->types.count)
        return HL_INVALID;
    const struct played_type *type = &player->types.items[op->subject];
    if (type->finalization != NOT_FINALIZED &&
        op->bytes < VM_HEADER_SIZE + VM_SLOT_SIZE * (op->slots + UINT64_C(1)))
        return HL_INVALID;
    TRY(op->mode ? hl_new_in(played->thread, (enum hl_generation)op->mode, type->type, op->bytes,
                             op->slots, created)
                 : hl_new_sized(played->thread, type->type, op->bytes, op->slots, created));
    thread_receive(player, played, op->to, *created, op->bytes);
    return HL_OK;
}

void player_report_progress(const struct player *player)
{
    if (player->progress.report)
        player->progress.report(player->progress.user, player->progress.label,
                                player->objects_allocated);
}

static hl_status hold_root(struct player *player, const struct played_thread *played,
                           const struct op *op)
{
    if (op->to.kind != PLACE_ROOT || op->mode > ROOT_DEPENDENT)
        return HL_INVALID;
    hl_ref object = thread_peek(player, played, op->from);
    if (op->mode == ROOT_STATIC)
        return hold_in_static(player, op->to.index, op->name, object);
    if (op->mode == ROOT_WEAK_LONG && op->subject == HOLD_UNSEEN)
        return hold_unseen(player, op->to.index, object);
    return hold(player, op->to.index, (enum root_kind)op->mode, object,
                thread_peek(player, played, op->value));
}

static hl_status catch_into(struct player *player, const struct played_thread *played,
                            const struct op *op)
{
    hl_ref *local = thread_has_local(played, op->to) ? &played->running.locals[op->to.index] : NULL;
    if (op->subject > player->types.count)
        return HL_INVALID;
    return local ? hl_catch(played->thread,
                            op->subject ? player->types.items[op->subject - 1].type : NULL, local)
                 : HL_OK;
}

/* NULL if the place holds an immediate. */
static inline hl_ref object_at(const struct player *player, const struct played_thread *played,
                               struct place place)
{
    hl_ref value = thread_peek(player, played, place);
    return hl_is_immediate(value) ? NULL : value;
}

static hl_status execute(struct player *player, const struct op *op, hl_ref *created)
{
    if (op->thread >= player->threads.count || !player->threads.items[op->thread].thread)
        TRY(start_thread(player, op->thread));
    struct played_thread *played = &player->threads.items[op->thread];
    hl_thread *thread = played->thread;
    switch (op->kind) {
    case OP_TYPE:
        return define_type(player, op);
    case OP_METHOD:
        return define_method(player, op);
    case OP_NEW:
        return allocate(player, played, op, created);
    case OP_COPY:
        thread_put(player, played, op->to, thread_peek(player, played, op->from));
        return HL_OK;
    case OP_LOAD:
        thread_load(player, played, op->to, object_at(player, played, op->from), op->slots);
        return HL_OK;
    case OP_STORE:
        thread_store(player, played, object_at(player, played, op->to), op->slots, op->from);
        return HL_OK;
    case OP_HOLD:
        return hold_root(player, played, op);
    case OP_ENTER:
        return enter(player, played, op);
    case OP_LEAVE:
        hl_leave(thread);
        resume_at_depth(played, hl_depth(thread));
        return HL_OK;
    case OP_CATCH:
        return catch_into(player, played, op);
    case OP_THROW:
        hl_throw(thread, thread_peek(player, played, op->from));
        resume_at_depth(played, hl_depth(thread));
        return HL_OK;
    case OP_END_THREAD:
        hl_thread_end(thread);
        played->thread = NULL;
        resume_at_depth(played, 0);
        return HL_OK;
    case OP_COLLECT:
        return hl_collect(thread, (enum hl_generation)op->subject, op->mode);
    case OP_FINALIZE:
        return hl_run_finalizers(thread);
    case OP_ADD_PRESSURE:
        return hl_add_memory_pressure(thread, op->bytes);
    case OP_REMOVE_PRESSURE:
        hl_remove_memory_pressure(player->vm, op->bytes);
        return HL_OK;
    case OP_POSTPONE:
        return vm_postpone_collections(thread, op->mode);
    case OP_ADVANCE:
        return vm_advance_background(player->vm, op->slots);
    }
    return HL_INVALID;
}

static void note_direct_thread(struct player *player, uint32_t thread)
{
    player->direct_number = 0;
    if (player_ok(player) && player->threads.items[thread].thread) {
        player->direct = player->threads.items[thread];
        player->direct_number = thread + UINT64_C(1);
    }
}

void play(struct player *player, const struct op *op)
{
    const struct op_observer *observer = &player->observer;
    hl_ref created = NULL;
    if (!player_ok(player))
        return;
    if (observer->before)
        observer->before(observer->user, op);
    hl_status status = execute(player, op, &created);
    if (status != HL_OK)
        explain_failure(player, op, status);
    else if (observer->after && player_ok(player))
        player->status = observer->after(observer->user, op, created, &player->error);
    if (!observer->before && !observer->after)
        note_direct_thread(player, op->thread);
}

void play_ending(struct player *player)
{
    if (*vm_corruption(player->vm))
        return;
    player->ending = true;
    play(player, &(struct op){OP_COLLECT, .subject = HL_GEN2});
    play(player, &(struct op){OP_FINALIZE});
    play(player, &(struct op){OP_COLLECT, .subject = HL_GEN2});
}

uint32_t play_finalized_type(struct player *player, const char *name,
                             enum finalization finalization, struct place resurrect_into)
{
    uint32_t number = (uint32_t)player->types.count;
    play(player, &(struct op){OP_TYPE, .to = resurrect_into, .mode = finalization, .name = name});
    return number;
}

uint32_t play_type(struct player *player, const char *name)
{
    return play_finalized_type(player, name, NOT_FINALIZED, NOWHERE);
}

void player_name_slot(struct player *player, uint32_t type, const char *name)
{
    hl_status status =
        player_ok(player) ? hl_name_slot(player->vm, player->types.items[type].type, name) : HL_OK;
    if (status != HL_OK)
        explain_failure(player, &(struct op){OP_TYPE}, status);
}

uint32_t play_method(struct player *player, const char *name)
{
    uint32_t number = (uint32_t)player->methods.count;
    play(player, &(struct op){OP_METHOD, .name = name});
    return number;
}

struct place player_take_root(struct player *player)
{
    if (player->spare_roots.count)
        return ROOT(player->spare_roots.items[--player->spare_roots.count]);
    if (player->roots_taken == UINT32_MAX - 1)
        player_fail(player, HL_LIMIT, "more than %" PRIu32 " roots are held at once",
                    player->roots_taken);
    return ROOT(player->roots_taken++);
}

void player_return_root(struct player *player, struct place root)
{
    play_hold(player, 0, root, ROOT_UNUSED, NOWHERE);
    if (!vec_push(&system_allocator, &player->spare_roots, root.index))
        player_fail(player, HL_NO_MEMORY, "out of memory");
}

void player_destroy(struct player *player)
{
    for (size_t i = 0; i < player->threads.count; i++)
        vec_free(&system_allocator, &player->threads.items[i].frames);
    vec_free(&system_allocator, &player->threads);
    vec_free(&system_allocator, &player->types);
    vec_free(&system_allocator, &player->methods);
    vec_free(&bulk_allocator, &player->roots);
    vec_free(&system_allocator, &player->spare_roots);
}
