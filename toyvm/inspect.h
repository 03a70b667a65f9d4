/* How the referee and `explain` watch a VM, without acting as profilers. */
#ifndef TOYVM_INSPECT_H
#define TOYVM_INSPECT_H

#include "gc/gc.h"
#include "profapi/hub.h"
#include "toyvm/host.h"

/* Every function is optional. */
struct vm_observer {
    /* The object exists, and profilers are about to hear of it. The fast path skips both.
     * `sampled_by` includes those who get it as a context refill. */
    void (*announcing)(void *user, hl_ref object, profiler_set sampled_by);
    /* Unless `frees_pending`, every ObjectFree of earlier collections has been delivered. */
    void (*collecting)(void *user, const struct collection *collection);
    /* Profilers are about to get this range, in a callback or in an event. With ranges.parallel,
     * several threads call this at once. */
    void (*range)(void *user, struct shown_range range, bool as_event);
    /* The dead are known and their weak handles cleared, but nothing has moved, and no profiler has
     * heard of that. This is the moment for heap_each_range. */
    void (*planned)(void *user, const struct collection *collection);
    /* The profilers have heard all of the collection. */
    void (*collected)(void *user, const struct collection *collection);
    /* An object leaves the finalization queue, if vm.resurrect chose it or the VM has an
     * interposer. Otherwise a source's own finalizer tells of it. */
    void (*finalizing)(void *user, hl_ref object);
    void *user;
    void (*background)(void *user, enum background_moment moment);
};

/* A VM has one observer at a time. */
void vm_observe(hl_vm *vm, struct vm_observer observer);

const struct heap *vm_heap(const hl_vm *vm);
/* The number of the background collection under way, or else of the last. */
uint64_t vm_background_number(const hl_vm *vm);
/* The room for tags in every object. */
uint64_t vm_tag_bytes(const hl_vm *vm);

/* Asks a profiler about one object, on whichever surface it has. */
hl_status vm_ask(hl_vm *vm, hl_profiler *profiler, hl_ref object, struct hl_tracked *found);

/* The share of gen0's bytes that survived the collections which nobody induced. NaN before one. */
double vm_survival(const hl_vm *vm);

/* The order in which the collector takes them, but for the weak ones. */
enum seen_root_kind {
    SEEN_LOCAL,
    SEEN_FINALIZER,
    SEEN_STRONG,
    SEEN_STATIC,
    SEEN_PINNED,
    SEEN_DEPENDENT,
    SEEN_WEAK,
    SEEN_WEAK_LONG,
    SEEN_ROOT_KINDS
};

/* The program's roots that hold objects. `value` is that of a dependent one, or NULL if that is no
 * object. The value under a key that is an immediate is shown as a strong root. */
typedef void seen_root_visitor(void *user, enum seen_root_kind kind, hl_ref object, hl_ref value);
void vm_each_root(const hl_vm *vm, seen_root_visitor *visit, void *user);

#endif
