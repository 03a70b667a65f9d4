/* FollowReferences. Weak handles are not followed. A dependent handle's value and an object that
 * awaits finalization, which Java would show in its own ways, are roots of the kind OTHER. */
#include "toyvm/surfaces.h"

struct traversal {
    struct hl_env *env;
    hl_vm *vm;
    hl_jvmti_reference_visitor *visit;
    void *user;
    struct map followed;
    VEC(hl_ref) unscanned;
    bool over;
    hl_status status;
};

static void require(struct traversal *traversal, bool had_memory)
{
    if (!had_memory) {
        traversal->status = HL_NO_MEMORY;
        traversal->over = true;
    }
}

static void follow(struct traversal *traversal, hl_ref object)
{
    const struct hl_allocator *allocator = traversal->vm->allocator;
    if (!map_find(&traversal->followed, (uintptr_t)object))
        require(traversal, map_put(allocator, &traversal->followed, (uintptr_t)object, 0) &&
                               vec_push(allocator, &traversal->unscanned, object));
}

/* `reference` has its kind, index, method and field. `referrer` is NULL for a root. */
static void show(struct traversal *traversal, struct hl_jvmti_reference reference, hl_ref referrer,
                 hl_ref object)
{
    if (!is_reference(object) || traversal->over)
        return;
    const struct heap *heap = traversal->vm->heap;
    struct tag_table *tags = &attachment_of(traversal->env)->tags;
    uint64_t tag = tag_get(tags, object), referrer_tag = referrer ? tag_get(tags, referrer) : 0;
    reference.size = sizeof reference;
    reference.type = class_of(object);
    reference.bytes = heap_size_of(heap, object);
    reference.tag = &tag;
    if (referrer) {
        reference.referrer_type = class_of(referrer);
        reference.referrer_tag = referrer == object ? &tag : &referrer_tag;
    }
    hub_env_of(traversal->env)->visits++;
    enum hl_jvmti_visit wish = traversal->visit(traversal->user, &reference);
    traversal->over = wish == HL_JVMTI_ABORT;
    require(traversal, tag_set(heap, tags, object, tag) &&
                           (!referrer || tag_set(heap, tags, referrer, *reference.referrer_tag)));
    if (wish == HL_JVMTI_FOLLOW)
        follow(traversal, object);
}

static void show_root(struct traversal *traversal, uint32_t kind, hl_ref object)
{
    show(traversal, (struct hl_jvmti_reference){.kind = kind}, NULL, object);
}

static void show_stack(struct traversal *traversal, const hl_thread *thread)
{
    size_t entered = 0;
    for (hl_ref *local = thread->stack; local < thread->fast.top; local++) {
        while (entered < thread->frames.count && thread->frames.items[entered].locals <= local)
            entered++;
        const struct frame *frame = entered ? &thread->frames.items[entered - 1] : NULL;
        hl_ref value = *local;
        vm_to_heap(traversal->vm, &value, "a profiler's walk of the locals");
        if (frame)
            show(traversal,
                 (struct hl_jvmti_reference){.kind = HL_JVMTI_REFERENCE_STACK_LOCAL,
                                             .index = (uint32_t)(local - frame->locals),
                                             .method = frame->method->id},
                 NULL, value);
        else
            show_root(traversal, HL_JVMTI_REFERENCE_JNI_LOCAL, value);
    }
    show_root(traversal, HL_JVMTI_REFERENCE_JNI_LOCAL, thread->newborn);
}

static void show_handles(struct traversal *traversal, const struct handle_table *table)
{
    bool dependent = table->kind == HANDLE_DEPENDENT;
    if (!dependent && table->kind != HANDLE_STRONG && table->kind != HANDLE_PINNED)
        return;
    const hl_vm *vm = traversal->vm;
    bool statics = table == &vm->tables[TABLE_STATICS];
    struct hl_jvmti_reference root = {.kind = dependent || statics ? HL_JVMTI_REFERENCE_OTHER
                                                                   : HL_JVMTI_REFERENCE_JNI_GLOBAL};
    for (size_t i = 0; (i = handle_next(table, i, OLDEST)) < table->entries; i++) {
        root.field = statics ? vm->static_names.texts.items[i] : NULL;
        show(traversal, root, NULL, handle_cells(table, i)[dependent].object);
    }
}

static void show_roots(struct traversal *traversal)
{
    const struct heap *heap = traversal->vm->heap;
    for (const hl_thread *thread = traversal->vm->threads; thread; thread = thread->next)
        show_stack(traversal, thread);
    for (const struct handle_table *table = heap_handle_tables(heap); table; table = table->next)
        show_handles(traversal, table);
    for (size_t i = 0; heap_queued(heap, i); i++)
        show_root(traversal, HL_JVMTI_REFERENCE_OTHER, heap_queued(heap, i));
}

static void show_slots(struct traversal *traversal, hl_ref object)
{
    const char *bracket = strrchr(hl_type_name(hl_type_of(traversal->vm, object)), '[');
    struct hl_jvmti_reference reference = {.kind = bracket && strcmp(bracket, "[]") == 0
                                                       ? HL_JVMTI_REFERENCE_ARRAY_ELEMENT
                                                       : HL_JVMTI_REFERENCE_FIELD};
    for (; reference.index < hl_slot_count(traversal->vm, object); reference.index++) {
        reference.field = vm_slot_name(traversal->vm, object, reference.index);
        show(traversal, reference, object, slot_target(object, reference.index));
    }
}

hl_status toy_follow_references(struct hl_env *env, hl_ref from, hl_jvmti_reference_visitor *visit,
                                void *user)
{
    struct traversal traversal = {env, hub_runtime_of(env), visit, user};
    if (from)
        follow(&traversal, from);
    else
        show_roots(&traversal);
    while (traversal.unscanned.count > 0 && !traversal.over)
        show_slots(&traversal, traversal.unscanned.items[--traversal.unscanned.count]);
    map_free(traversal.vm->allocator, &traversal.followed);
    vec_free(traversal.vm->allocator, &traversal.unscanned);
    return traversal.status;
}
