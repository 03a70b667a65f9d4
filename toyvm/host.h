/* What the lab needs of a VM beyond the public header. */
#ifndef TOYVM_HOST_H
#define TOYVM_HOST_H

#include "base/memory.h"
#include "base/settings.h"
#include "gc/object.h"

#include <heaplab/vm.h>

enum {
    VM_MAX_THREADS = 4096,
    VM_MAX_NAME = 4096, /* bytes */
    VM_MIN_OBJECT_SIZE = 16,
    VM_HEADER_SIZE = 8,
    VM_SLOT_SIZE = 8,
};
#define VM_MAX_OBJECT_SIZE (UINT64_C(64) << 30)

/* Declares the settings of the collector and the VM. */
hl_status vm_declare_settings(struct settings *settings);

/* The same settings, with vm.preset's values for those that were not assigned. */
struct settings vm_settings_in_force(const struct settings *given);

/* vm.background=1 cannot go with a collector that has no background collections. If the settings
 * have both, this resets one that `fixed` does not assign. */
void vm_settle_conflict(struct settings *settings, const struct settings *fixed);

/* Whether vm.background is in force. A profiler may still turn background collections off. */
bool vm_wants_background(const struct settings *given);

/* Something hard but legal that real runtimes do, and the settings that make the toy do it. */
struct hard_schedule {
    const char *name, *settings, *summary;
    bool for_clr, for_jvmti; /* the surfaces on which it shows */
};

/* Each on its own, then the presets. Ends with a NULL name. */
extern const struct hard_schedule hard_schedules[];

/* hl_vm_create and hl_vm_attach, for settings that are already parsed. */
hl_status vm_create(const struct settings *given, uint64_t seed,
                    const struct hl_allocator *allocator, hl_vm **created, struct hl_error *error);
hl_status vm_attach(hl_vm *vm, const struct hl_strategy *strategy, const struct settings *settings,
                    hl_profiler **profiler, struct hl_error *error);

/* For attaching a recorder or a digest, and for asking profilers. */
struct hub *vm_hub(hl_vm *vm);

/* While postponing, spent budgets start no collection. One that fell due runs when it ends. */
hl_status vm_postpone_collections(hl_thread *thread, bool postpone);

/* For a source that has no references, so that the order of its roots decides nothing. Returns
 * whether the collector would otherwise have changed the order of survivors. */
bool vm_keep_allocation_order(hl_vm *vm);

enum background_phase {
    BACKGROUND_IDLE,
    BACKGROUND_MARKING,
    BACKGROUND_SWEEPING,
    BACKGROUND_FINISHING /* all is done, but profilers have yet to be told so */
};
enum background_phase vm_background_phase(const hl_vm *vm);

/* A background collection comes to these in order. Between the second and the third, the pause that
 * ends its marking is shown as a collection. */
enum background_moment {
    BACKGROUND_BEGINNING, /* its first pause begins, and nothing has happened yet */
    BACKGROUND_BEGUN,     /* that pause is over, and so is any young collection in it */
    BACKGROUND_SWEPT,     /* the heap can be walked, and the late ranges are about to go out */
    BACKGROUND_REPORTED,  /* they have, and the heap can still be walked */
    BACKGROUND_FINISHED   /* the profilers have heard all of it */
};

/* Takes the background collection under way, if any, this many steps further. A step scans one
 * object, sweeps one region or ends a phase. With 0, it goes to the end of its present phase. */
hl_status vm_advance_background(hl_vm *vm, uint64_t steps);

/* Every object is white unless a background collection is marking. */
enum mark_color { COLOR_WHITE, COLOR_GREY, COLOR_BLACK };
enum mark_color vm_color_of(const hl_vm *vm, hl_ref object);

/* A long weak handle that no profiler is shown, for following an object without a trace. */
hl_status vm_handle_new_unseen(hl_vm *vm, hl_ref object, hl_handle *handle);

const char *vm_generation_name(enum hl_generation generation);
/* Whether the current collection, or else the last, takes in this generation. */
bool vm_takes_in(const hl_vm *vm, enum hl_generation generation);

/* How many have started. A background collection counts once its marking ends. */
uint64_t vm_collections(const hl_vm *vm);

/* What gc.verify found, once a call has returned HL_CORRUPT. */
const char *vm_corruption(const hl_vm *vm);

/* The name of every real thread that the toy starts, which tells it from a profiler's own. */
#define VM_THREAD_NAME "toy runtime"

static inline bool vm_size_holds_slots(uint64_t size, uint32_t slots)
{
    return size >= VM_MIN_OBJECT_SIZE && size >= VM_HEADER_SIZE + (uint64_t)slots * VM_SLOT_SIZE;
}

/* The fast path of hl_new_sized, for a caller that cannot afford a call. False if the object needs
 * the slow path. */
static inline bool vm_try_new(hl_thread *thread, const hl_type *type, uint64_t size, uint32_t slots,
                              hl_ref *object)
{
    struct hl_thread_fast *fast = (struct hl_thread_fast *)thread;
    const struct hl_type_fast *shape = (const struct hl_type_fast *)type;
    /* Tags turn the fast path off, so an object that takes it needs no room for one. */
    uint64_t extent = round_up(size, WORD);
    char *cursor = fast->cursor;
    if (__builtin_expect(size >= LARGE_OBJECT_SIZE || !vm_size_holds_slots(size, slots) ||
                             extent > (uint64_t)(fast->limit - cursor) ||
                             shape->extent == UINT64_MAX,
                         0))
        return false;
    fast->cursor = cursor + extent;
    fast->allocated_bytes += size;
    *object = (hl_ref)cursor;
    (*object)->header = small_header(header_type(shape->header), size, slots);
    __builtin_prefetch(cursor + 8192, 1); /* the next context, before it is zeroed */
    return true;
}

/* The next thing to try. It makes and announces an object that missed the fast path only because
 * CLR profilers hear of every object or tag it. NULL if the object needs the slow path. */
hl_ref vm_try_new_announced(hl_thread *thread, const hl_type *type, uint64_t size, uint32_t slots);

/* hl_slot_count, with no call for a small object. */
static inline uint32_t vm_slot_count(const hl_vm *vm, hl_ref object)
{
    return is_large(object) ? hl_slot_count(vm, object) : small_object_slots(object);
}

#endif
