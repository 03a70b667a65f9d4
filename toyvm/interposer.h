/* How something outside toyvm/ stands between a program and the VM, as vm.referee=1 does. The
 * program then holds references of the interposer's making, in its locals too. Handles and slots in
 * the heap still hold the heap's own. Every allocation takes the slow path.
 *
 * `call` is the name of the public function, for findings. */
#ifndef TOYVM_INTERPOSER_H
#define TOYVM_INTERPOSER_H

#include "base/settings.h"
#include "gc/gc.h"

#include <heaplab/vm.h>

/* `object` is the heap's own reference. It is NULL if the program's led to no object. */
struct object_shape {
    hl_ref object;
    hl_type *type;
    uint64_t size;
    uint32_t slots;
};

/* It is the first member of its owner's state, which the functions find through the VM. */
struct interposer {
    /* Turns the program's value into the heap's. On failure the value becomes NULL. */
    hl_status (*to_heap)(const hl_vm *vm, hl_ref *value, const char *call);
    hl_ref (*to_program)(const hl_vm *vm, hl_ref value);
    struct object_shape (*shape_of)(const hl_vm *vm, hl_ref object, const char *call);
    /* hl_store has written the program's slot. Returns the heap's if that needs the barrier. */
    hl_ref *(*stored)(hl_thread *thread, hl_ref *slot);

    /* Any other status than HL_OK prevents the collection. */
    hl_status (*may_collect)(hl_vm *vm);
    /* From the first of these to the second, locals hold the heap's own references. They nest.
     * A pause cannot fail if it comes straight after one in which both gave HL_OK. */
    hl_status (*pause)(hl_vm *vm);
    hl_status (*resume)(hl_vm *vm);

    /* Each of these is called in place of the function that it names, and calls that itself. */
    hl_status (*vm_allocate)(hl_thread *thread, enum generation home, hl_type *type, uint64_t size,
                             uint32_t slots, hl_ref *object);
    hl_status (*vm_collect)(hl_thread *thread, struct collection_request request, unsigned flags);
    hl_status (*vm_attach)(hl_vm *vm, const struct hl_strategy *strategy,
                           const struct settings *settings, hl_profiler **profiler,
                           struct hl_error *error);
    hl_status (*heap_verify)(hl_vm *vm, struct hl_error *error);

    /* The VM has shut down. */
    void (*shut_down)(hl_vm *vm);
    /* Takes the interposer away, and then calls hl_vm_destroy again. */
    void (*destroy)(hl_vm *vm);
};

#endif
