/* Checks each reference that the program gives to the library, and says what is wrong with a bad
 * one. None of this reads a stale proxy's poisoned part. The heap never gets a bad reference. */
#include "referee/embedded/embedded.h"

#include <inttypes.h>

static void add_object(const hl_vm *vm, const struct proxy *proxy, struct hl_error *text)
{
    error_append(text, "object %" PRIu64 " (%s, allocated %s%s)", proxy->serial,
                 hl_type_name(proxy->type), proxy->site ? "by " : "outside any method",
                 proxy->site ? hl_method_name(vm->methods.items[proxy->site - 1]) : "");
}

static void add_slot(const hl_vm *vm, const struct proxy *holder, size_t slot,
                     struct hl_error *text)
{
    error_append(text, "slot %zu ", slot);
    if (slot < holder->type->slot_names.count)
        error_append(text, "(%s) ", holder->type->slot_names.items[slot]);
    error_append(text, "of ");
    add_object(vm, holder, text);
}

static void add_fate(const struct proxy *stale, struct hl_error *text)
{
    error_append(text, ", which collection %" PRIu64 " %s", stale->stale_since,
                 stale->freed ? "freed" : "moved");
}

/* Ends the text with what the value is, which is anything but a good reference. */
static void report_value(const hl_vm *vm, hl_ref value, struct hl_error *text)
{
    const struct proxy *proxy = proxy_at(&embedded_of(vm)->proxies, value);
    if (proxy) {
        error_append(text, "a stale reference to ");
        add_object(vm, proxy, text);
        add_fate(proxy, text);
    } else if (is_reference(value)) {
        error_append(text, "a pointer that is stale, or never led to an object of this VM");
    } else {
        error_append(text, "%s in place of an object", value ? "an immediate" : "NULL");
    }
    report_mistake(embedded_of(vm), text);
}

static void report_argument(const hl_vm *vm, hl_ref value, const char *call)
{
    struct hl_error text;
    error_set(&text, "%s was given ", call);
    report_value(vm, value, &text);
}

static const struct proxy *live_proxy_at(const struct embedded *embedded, hl_ref value)
{
    const struct proxy *proxy = is_reference(value) ? proxy_at(&embedded->proxies, value) : NULL;
    return proxy && !proxy->stale_since ? proxy : NULL;
}

static hl_ref object_of(const struct embedded *embedded, const struct proxy *proxy)
{
    return node_at(&embedded->referee.model, proxy->node)->at;
}

/* The library calls its own public functions too, with the heap's references. */
static bool is_the_heaps_own(const hl_vm *vm, hl_ref value)
{
    struct span region;
    return is_reference(value) && !proxy_at(&embedded_of(vm)->proxies, value) &&
           ((embedded_of(vm)->pauses && !*vm_corruption(vm)) ||
            heap_locate(vm->heap, value, &region));
}

hl_status embedded_to_heap(const hl_vm *vm, hl_ref *value, const char *call)
{
    const struct embedded *embedded = embedded_of(vm);
    const struct proxy *proxy = live_proxy_at(embedded, *value);
    if (!proxy && (!is_reference(*value) || is_the_heaps_own(vm, *value)))
        return HL_OK;
    if (!proxy)
        report_argument(vm, *value, call);
    *value = proxy && knows_the_heap(embedded) ? object_of(embedded, proxy) : NULL;
    return *value ? HL_OK : HL_CORRUPT;
}

hl_ref embedded_to_program(const hl_vm *vm, hl_ref value)
{
    const struct embedded *embedded = embedded_of(vm);
    if (!is_reference(value) || embedded->pauses)
        return value;
    node_id id = referee_node_of(&embedded->referee, value);
    const struct proxy *proxy =
        id < embedded->proxies.by_node.count ? embedded->proxies.by_node.items[id] : NULL;
    return proxy ? proxy_reference(proxy) : NULL;
}

/* A stale proxy still gives its shape, so that hl_payload leads to its poisoned payload. */
struct object_shape embedded_shape_of(const hl_vm *vm, hl_ref object, const char *call)
{
    const struct embedded *embedded = embedded_of(vm);
    const struct proxy *proxy = proxy_at(&embedded->proxies, object);
    if (!proxy && is_the_heaps_own(vm, object))
        return (struct object_shape){object, vm->types.items[object_type(object)],
                                     heap_size_of(vm->heap, object),
                                     heap_slots_of(vm->heap, object)};
    if (!proxy || proxy->stale_since)
        report_argument(vm, object, call);
    if (!proxy)
        return (struct object_shape){0};
    bool is_in_heap = !proxy->stale_since && knows_the_heap(embedded);
    return (struct object_shape){is_in_heap ? object_of(embedded, proxy) : NULL, proxy->type,
                                 proxy->size, proxy->slots};
}

static void report_store(const hl_thread *thread, const struct proxy *holder, size_t index)
{
    const hl_vm *vm = thread->vm;
    struct hl_error text;
    error_set(&text, "hl_store");
    if (thread->frames.count)
        error_append(&text, ", called in %s,",
                     hl_method_name(thread->frames.items[thread->frames.count - 1].method));
    if (!holder) {
        error_append(&text, " wrote to no slot of any object");
        report_mistake(embedded_of(vm), &text);
        return;
    }
    error_append(&text, " wrote %sto ", holder->stale_since ? "through a stale reference " : "");
    add_slot(vm, holder, index, &text);
    if (holder->stale_since) {
        add_fate(holder, &text);
        report_mistake(embedded_of(vm), &text);
    } else if (index >= holder->slots) {
        error_append(&text, ", whose count of slots is %" PRIu32, holder->slots);
        report_mistake(embedded_of(vm), &text);
    } else {
        error_append(&text, ". The value was ");
        report_value(vm, hl_load(proxy_reference(holder), index), &text);
    }
}

hl_ref *embedded_stored(hl_thread *thread, hl_ref *slot)
{
    struct embedded *embedded = embedded_of(thread->vm);
    const struct proxy *holder = proxy_with_slot(&embedded->proxies, slot);
    size_t index = holder ? ((uintptr_t)slot - (uintptr_t)proxy_reference(holder)) / WORD - 1 : 0;
    bool is_slot = holder && !holder->stale_since && index < holder->slots;
    const struct proxy *target = is_slot ? live_proxy_at(embedded, *slot) : NULL;
    if (!is_slot || (!target && is_reference(*slot))) {
        report_store(thread, holder, index);
        return NULL;
    }
    if (!knows_the_heap(embedded))
        return NULL;
    model_store(&embedded->referee.model, holder->node, (uint32_t)index,
                target ? target->node : model_immediate(*slot));
    hl_ref object = object_of(embedded, holder), *field = slot_at(object, index);
    *field = target ? object_of(embedded, target) : *slot;
    return object->header & HEADER_OLD ? field : NULL;
}

/* A local from hl_push belongs to the method that was running. */
static void report_local(const hl_thread *thread, hl_ref *local)
{
    size_t depth = thread->frames.count;
    while (depth > 0 && thread->frames.items[depth - 1].locals > local)
        depth--;
    const struct frame *frame = depth ? &thread->frames.items[depth - 1] : NULL;
    struct hl_error text;
    error_set(&text, "local %td %s%s holds ", local - (frame ? frame->locals : thread->stack),
              frame ? "of " : "outside any method", frame ? hl_method_name(frame->method) : "");
    report_value(thread->vm, *local, &text);
}

/* Only hl_store writes the heap's slot, so the two differ if anything else wrote the proxy's. */
static void check_slots(struct embedded *embedded, const struct proxy *holder)
{
    struct node *node = node_at(&embedded->referee.model, holder->node);
    for (uint32_t slot = 0; slot < holder->slots; slot++) {
        node_id target = edge_node(node, slot);
        hl_ref stored = target ? proxy_reference(embedded->proxies.by_node.items[target])
                               : hl_load(node->at, slot);
        if (hl_load(proxy_reference(holder), slot) != stored) {
            struct hl_error text = {""};
            add_slot(embedded->referee.vm, holder, slot, &text);
            error_append(&text, " was written without hl_store, so the write barrier did not run");
            report_mistake(embedded, &text);
            return;
        }
    }
}

hl_status embedded_may_collect(hl_vm *vm)
{
    struct embedded *embedded = embedded_of(vm);
    TRY(gather_findings(embedded));
    if (embedded->pauses)
        return HL_OK;
    for (const hl_thread *thread = vm->threads; thread; thread = thread->next)
        for (hl_ref *local = thread->stack; local < thread->fast.top; local++)
            if (is_reference(*local) && !live_proxy_at(embedded, *local))
                report_local(thread, local);
    for (size_t id = 0; id < embedded->proxies.by_node.count; id++)
        if (embedded->proxies.by_node.items[id])
            check_slots(embedded, embedded->proxies.by_node.items[id]);
    return gather_findings(embedded);
}
