/* The VM's insides: for toyvm/ and for the referee, which looks at the heap beside its own model.
 */
#ifndef TOYVM_VM_H
#define TOYVM_VM_H

#include "base/names.h"
#include "base/random.h"
#include "toyvm/background.h"
#include "toyvm/inspect.h"
#include "toyvm/interposer.h"
#include "toyvm/schedule.h"

struct hl_type {
    struct hl_type_fast fast; /* its extent is UINT64_MAX while hl_new must take the slow path */
    struct hl_type_spec spec;
    VEC(const char *) slot_names;
    uint32_t index;
    hl_class_id clr_id; /* types trade these when they are unloaded */
    bool loaded, unloaded;
    bool prepared;          /* for JVMTI, which never sees it unloaded */
    uint32_t young_objects; /* scratch, for counts by class */
};

struct hl_method {
    const char *name;
    hl_function_id id;
    bool compiled;
};

struct frame {
    hl_method *method;
    hl_ref *locals;
    hl_ref *catch_into; /* NULL if it catches nothing */
    const hl_type *catch_type;
};

struct hl_thread {
    struct hl_thread_fast fast;
    hl_vm *vm;
    uint64_t id;
    struct hub_thread *hub;
    char *context_end;     /* fast.limit stops short of this when a profiler must hear first */
    uint64_t shown_offset; /* from a pointer into the context to its shown address */
    hl_ref *stack;
    VEC(struct frame) frames;
    hl_ref newborn; /* keeps an object alive while profilers are told of it */
    /* Readings of this thread's allocation clock at which the next samples fall. */
    uint64_t sample_at[HUB_MAX_PROFILERS], earliest_sample;
    hl_thread *next;
};

/* A handle's low bits say which of these holds it; the first four are enum hl_handle_kind. */
enum { TABLE_DEPENDENT = HL_HANDLE_WEAK_LONG + 1, TABLE_STATICS, TABLE_UNSEEN, VM_TABLES };

struct hl_vm {
    struct heap *heap;
    struct hub hub;
    const struct hl_allocator *allocator;
    uint64_t seed, stack_slots;
    uint64_t tag_bytes; /* in every object; fixed by the first allocation */

    VEC(hl_type *) types, types_by_clr_id;
    VEC(hl_method *) methods;
    struct names names, static_names; /* a static's index in its table is that of its name */
    struct handle_table tables[VM_TABLES];

    hl_thread *threads;
    size_t thread_count;
    uint64_t threads_started, ended_threads_bytes;
    struct hub_thread *service;   /* delivers JVMTI's collection events and ObjectFree */
    struct hub_thread *collector; /* the thread whose call may start a collection */

    struct schedule schedule;
    struct vm_background background;
    struct vm_observer observer;
    struct interposer *interposer; /* or NULL */
    profiler_set samplers, taggers;
    profiler_set spare_taggers;           /* the taggers whose tags take no room */
    const struct attachment *lone_tagger; /* NULL unless there is exactly one */
    bool fixed_stride;
    bool stressed;    /* gc.every is set */
    bool marked;      /* a collection has found its survivors, and is not over */
    bool enumerating; /* a profiler is walking the heap, and must not force a collection */
    bool every_allocation_is_slow, has_allocated, frees_pending, shut_down;
    bool only_announces;  /* allocations are slow for ObjectAllocated or tags, and nothing else */
    bool in_clr_shutdown; /* when .NET still collects for a thread of a profiler's own */
    /* How many are in the heap. Only the slow path updates this. Header tagging disables the fast
     * path, so it is exact then. */
    uint64_t objects;
    /* The object that a walk or a question last showed to a profiler, which will probably ask about
     * it. The end of a collection clears it. */
    struct shown_object {
        hl_address address;
        hl_ref object;
    } last_shown;
    uint64_t gen0_examined, gen0_survived; /* bytes, for vm_survival */
    uint64_t gen0_unused; /* the ends of the contexts dropped since the last collection */
};

/* The room that an object of this size takes up. */
static inline uint64_t vm_extent_for(const hl_vm *vm, uint64_t size)
{
    return round_up(size, WORD) + vm->tag_bytes;
}

/* heap_size_of, with no call for a small object. */
static inline uint64_t vm_size_of(const hl_vm *vm, const struct hl_object *object)
{
    return is_large(object) ? heap_size_of(vm->heap, object) : small_object_size(object);
}

/* While it is, nothing may be allocated or collected. */
static inline bool vm_heap_is_busy(const hl_vm *vm)
{
    return vm->enumerating || vm->background.is_stepping || heap_is_collecting(vm->heap);
}

/* Class and function ids count from 1. Only the CLR surface ever uses a class id again. */
static inline hl_class_id class_of(const struct hl_object *object)
{
    return (hl_class_id)object_type(object) + 1;
}

static inline hl_class_id clr_class_of(const hl_vm *vm, const struct hl_object *object)
{
    return vm->types.items[object_type(object)]->clr_id;
}

/* NULL if the slot has no name. */
static inline const char *vm_slot_name(const hl_vm *vm, const struct hl_object *object,
                                       uint32_t slot)
{
    const hl_type *type = vm->types.items[object_type(object)];
    return slot < type->slot_names.count ? type->slot_names.items[slot] : NULL;
}

/* The toy's jobject for a local reference is the address of a slot that the collector updates. */
static inline hl_jobject jobject_for(hl_ref *slot)
{
    return (hl_jobject)slot;
}

/* The object's address, for a profiler that is about to be shown it. */
static inline hl_address vm_show(hl_vm *vm, hl_ref object)
{
    vm->last_shown = (struct shown_object){heap_address_of(vm->heap, object), object};
    return vm->last_shown.address;
}

static inline bool vm_is_interposed(const hl_vm *vm)
{
    return __builtin_expect(vm->interposer != NULL, 0);
}

/* These two change nothing unless the VM has an interposer. */
static inline hl_status vm_to_heap(const hl_vm *vm, hl_ref *value, const char *call)
{
    return vm_is_interposed(vm) ? vm->interposer->to_heap(vm, value, call) : HL_OK;
}

static inline hl_ref vm_to_program(const hl_vm *vm, hl_ref value)
{
    return vm_is_interposed(vm) ? vm->interposer->to_program(vm, value) : value;
}

/* Before the first thread starts. */
void vm_interpose(hl_vm *vm, struct interposer *interposer);

/* The slow path. A `home` of GEN0 leaves the choice to the object's size and the schedule. */
hl_status vm_allocate(hl_thread *thread, enum generation home, hl_type *type, uint64_t size,
                      uint32_t slots, hl_ref *result);

static inline hl_handle vm_handle_at(unsigned table, size_t index)
{
    return (hl_handle){(index + UINT64_C(1)) << 3 | table};
}

/* Makes the heap walkable. The threads keep their allocation contexts. */
void vm_close_contexts(hl_vm *vm);

/* Brings fast.limit in line with the context, the next sample and what profilers want to hear. */
void thread_set_limit(hl_thread *thread);
/* Draws the next sample point for each of these profilers, and sets the limit. */
void thread_draw_samples(hl_thread *thread, profiler_set profilers);
void thread_drop_context(hl_thread *thread);
/* Ends the thread as profilers know it, and lets a new one carry on with its stack. */
void thread_hand_over(hl_thread *thread);
/* Frees the thread without a word to the profilers. */
void thread_free(hl_thread *thread);

/* The collector's listener, whose `user` is the VM. */
struct heap_listener vm_heap_listener(hl_vm *vm);
hl_status vm_collect(hl_vm *vm, struct hub_thread *caller, struct collection_request request);

#endif
