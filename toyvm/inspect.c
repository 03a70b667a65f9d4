#include "profapi/answers.h"
#include "toyvm/vm.h"

#include <math.h>

void vm_observe(hl_vm *vm, struct vm_observer observer)
{
    vm->observer = observer;
}

const struct heap *vm_heap(const hl_vm *vm)
{
    return vm->heap;
}

uint64_t vm_tag_bytes(const hl_vm *vm)
{
    return vm->tag_bytes;
}

hl_status vm_ask(hl_vm *vm, hl_profiler *profiler, hl_ref object, struct hl_tracked *found)
{
    return profiler_find(profiler, vm->hub.control, vm_show(vm, object), jobject_for(&object),
                         found);
}

double vm_survival(const hl_vm *vm)
{
    return vm->gen0_examined ? (double)vm->gen0_survived / (double)vm->gen0_examined : NAN;
}

const char *vm_generation_name(enum hl_generation generation)
{
    return generation_name((enum generation)generation);
}

bool vm_takes_in(const hl_vm *vm, enum hl_generation generation)
{
    return age_of_generation((enum generation)generation) <= heap_collection(vm->heap)->age;
}

void vm_each_root(const hl_vm *vm, seen_root_visitor *visit, void *user)
{
    static const size_t tables[SEEN_ROOT_KINDS] = {
        [SEEN_STRONG] = HL_HANDLE_STRONG, [SEEN_STATIC] = TABLE_STATICS,
        [SEEN_PINNED] = HL_HANDLE_PINNED, [SEEN_DEPENDENT] = TABLE_DEPENDENT,
        [SEEN_WEAK] = HL_HANDLE_WEAK,     [SEEN_WEAK_LONG] = HL_HANDLE_WEAK_LONG};
    for (const hl_thread *thread = vm->threads; thread; thread = thread->next) {
        for (hl_ref *local = thread->stack; local < thread->fast.top; local++)
            if (is_reference(*local))
                visit(user, SEEN_LOCAL, *local, NULL);
        if (thread->newborn)
            visit(user, SEEN_LOCAL, thread->newborn, NULL);
    }
    for (size_t i = 0; heap_queued(vm->heap, i); i++)
        visit(user, SEEN_FINALIZER, heap_queued(vm->heap, i), NULL);
    for (enum seen_root_kind kind = SEEN_STRONG; kind < SEEN_ROOT_KINDS; kind++) {
        const struct handle_table *table = &vm->tables[tables[kind]];
        for (size_t i = 0; (i = handle_next(table, i, OLDEST)) < table->entries; i++) {
            const union handle_cell *cells = handle_cells(table, i);
            hl_ref value =
                kind == SEEN_DEPENDENT && is_reference(cells[1].object) ? cells[1].object : NULL;
            if (is_reference(cells[0].object))
                visit(user, kind, cells[0].object, value);
            else
                visit(user, SEEN_STRONG, value, NULL);
        }
    }
}
