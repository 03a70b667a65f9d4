/* A small virtual machine with a moving, generational collector. examples/embed.c shows it in use.
 *
 * One rule matters: any call that takes a thread and returns a status may collect, and a collection
 * moves objects. So may starting or ending a thread, and attaching or asking a profiler.
 * Afterwards an hl_ref in a C variable is stale. Keep references in locals, statics
 * or handles, which the collector updates, and read them again from there. The setting vm.referee=1
 * finds the places where you have not; docs/guides/embedding.md shows how.
 *
 * Threads are virtual: you decide which one acts by passing it. One operating-system thread may use
 * a VM at a time. Separate VMs share nothing. */
#ifndef HEAPLAB_VM_H
#define HEAPLAB_VM_H

#include <heaplab/profiler.h>

typedef struct hl_vm hl_vm;
typedef struct hl_thread hl_thread;
typedef struct hl_type hl_type;
typedef struct hl_method hl_method;
typedef struct hl_object *hl_ref;

/* ---- Values ----
 *
 * An hl_ref is NULL, a reference to an object, or an immediate: any word whose low bit is set. A
 * slot, local or handle may hold an immediate. The library never follows or changes one, and shows
 * it to profilers as it shows NULL. It never dies, so a weak handle keeps it, and as the key of a
 * dependent handle it keeps the value alive. The other bits are yours, so they may hold tags of
 * your own. */

static inline bool hl_is_immediate(hl_ref value)
{
    return (uintptr_t)value & 1;
}

static inline bool hl_is_object(hl_ref value)
{
    return value && !hl_is_immediate(value);
}

/* An immediate has room for one bit less than a pointer. A number outside this range wraps. */
#define HL_IMMEDIATE_MAX (INTPTR_MAX / 2)
#define HL_IMMEDIATE_MIN (INTPTR_MIN / 2)

static inline hl_ref hl_immediate(intptr_t number)
{
    return (hl_ref)((uintptr_t)number << 1 | 1); /* NOLINT(performance-no-int-to-ptr) */
}

static inline intptr_t hl_immediate_value(hl_ref immediate)
{
    return (intptr_t)immediate >> 1;
}

/* ---- The VM ---- */

/* Receives the text of a mistake that the referee has found. It runs inside the library call that
 * found the mistake, so it must not call the library. Print the text, or abort to see the C
 * stack. */
typedef void hl_finding_handler(void *user, const char *finding);

struct hl_vm_config {
    size_t size; /* sizeof (struct hl_vm_config) */
    /* Such as "gc.gen0=1MiB gc.verify=1", or NULL. `heaplab list` shows the gc. and vm. keys,
     * except for vm.referee and referee.quarantine, which only hl_vm_create takes. The second is
     * how many bytes of stale objects the referee keeps from being reused, 64 MiB by default. */
    const char *settings;
    uint64_t seed;                        /* decides samples, and what hl_address_of gives */
    const struct hl_allocator *allocator; /* NULL for malloc; must outlive the VM */
    hl_finding_handler *on_finding;       /* gets the referee's first finding; or NULL */
    void *user;
};

/* `config` may be NULL. */
HL_API hl_status hl_vm_create(const struct hl_vm_config *config, hl_vm **vm,
                              struct hl_error *error);

/* Starts a profiler, with settings such as "sample.interval=64k" or NULL. It hears of objects
 * allocated from now on. One that tags headers must come before the first allocation. */
HL_API hl_status hl_vm_attach(hl_vm *vm, const struct hl_strategy *strategy, const char *settings,
                              hl_profiler **profiler, struct hl_error *error);

/* Delivers pending ObjectFree events, then Shutdown and VMDeath. Profilers can still be asked for
 * their answers afterwards, but nothing more may be allocated or collected. */
HL_API void hl_vm_shut_down(hl_vm *vm);

/* Shuts down if need be, and frees the VM with its threads, types and profilers. Runs no
 * finalizers. Accepts NULL. */
HL_API void hl_vm_destroy(hl_vm *vm);

/* ---- Types and methods ---- */

/* `object` is a local that holds the object. Storing it somewhere reachable resurrects it; it is
 * not finalized a second time. */
typedef void hl_finalizer(hl_thread *thread, hl_ref *object, void *user);

struct hl_type_spec {
    size_t size;      /* sizeof (struct hl_type_spec) */
    const char *name; /* copied */
    /* What hl_new gives an object, after its 8-byte header. The smallest object is 16 bytes. */
    uint32_t slots;
    uint64_t payload;
    /* For hl_new_array: the bytes in one element, or 0 for an array of references. */
    uint32_t element_size;
    hl_finalizer *finalizer; /* or NULL */
    void *user;
};

/* Profilers hear of a type at its first allocation, and of a method at its first call. */
HL_API hl_status hl_define_type(hl_vm *vm, const struct hl_type_spec *spec, hl_type **type);
HL_API hl_status hl_define_method(hl_vm *vm, const char *name, hl_method **method);

/* Names the type's next slot, starting with slot 0. The name is copied, and `heaplab why` shows it
 * in its paths. A slot need not have one. */
HL_API hl_status hl_name_slot(hl_vm *vm, hl_type *type, const char *name);

HL_API const char *hl_type_name(const hl_type *type);
HL_API const char *hl_method_name(const hl_method *method);
/* The method that a profiler knows by this id, such as the `site` of a struct hl_tracked. NULL for
 * 0, which is the site of an object that was allocated outside any method, and for an unknown id.
 */
HL_API hl_method *hl_method_of_site(const hl_vm *vm, hl_function_id site);
/* The number by which profilers know the type. With vm.unload, CLR profilers may know another. */
HL_API hl_class_id hl_type_id(const hl_type *type);

/* ---- Threads, calls and exceptions ---- */

HL_API hl_status hl_thread_start(hl_vm *vm, hl_thread **thread);
/* Drops whatever is still on its stack. */
HL_API void hl_thread_end(hl_thread *thread);

/* Calls a method that has `count` locals, all NULL. They stay at `*locals` until it is left or
 * unwound. HL_LIMIT if the stack is full. */
HL_API hl_status hl_enter(hl_thread *thread, hl_method *method, size_t count, hl_ref **locals);
/* HL_INVALID if no method is running. */
HL_API hl_status hl_leave(hl_thread *thread);
/* How many methods are running. */
HL_API size_t hl_depth(const hl_thread *thread);

/* The running method will catch the next exception of this type (NULL: any) into one of its
 * locals. */
HL_API hl_status hl_catch(hl_thread *thread, const hl_type *type, hl_ref *local);
/* Unwinds to the innermost method that catches the exception; hl_depth tells which that was.
 * HL_UNHANDLED if none did, and then all are unwound. Handlers and profilers go by the type, so
 * NULL or an immediate is HL_INVALID, and unwinds nothing. */
HL_API hl_status hl_throw(hl_thread *thread, hl_ref exception);

/* ---- Objects ---- */

/* New objects are zeroed. On failure `*object` is left alone and the VM stays usable. hl_new, the
 * usual way to allocate, is at the end of this file. */
HL_API hl_status hl_new_array(hl_thread *thread, hl_type *type, uint64_t length, hl_ref *object);
/* Ignores the type's own slots and payload. `size` includes the header and the slots. */
HL_API hl_status hl_new_sized(hl_thread *thread, hl_type *type, uint64_t size, uint32_t slots,
                              hl_ref *object);

/* hl_type_of gives NULL if the value is not an object. The rest of this group need an object. */
HL_API hl_type *hl_type_of(const hl_vm *vm, hl_ref object);
HL_API uint64_t hl_size_of(const hl_vm *vm, hl_ref object);
HL_API uint32_t hl_slot_count(const hl_vm *vm, hl_ref object);
/* The bytes after the slots, aligned to 8. The pointer goes stale whenever the reference does. */
HL_API void *hl_payload(const hl_vm *vm, hl_ref object);
/* These two are for objects from hl_new_array. An array of references has slots, not elements. */
HL_API uint64_t hl_array_length(const hl_vm *vm, hl_ref array);
HL_API void *hl_array_elements(hl_ref array);

enum hl_generation { HL_GEN0, HL_GEN1, HL_GEN2, HL_LOH, HL_POH, HL_FROZEN, HL_GENERATIONS };
/* Like hl_new_sized, but allocates in the pinned heap (HL_POH), where nothing moves, or among the
 * frozen objects (HL_FROZEN), which never die. A frozen object has no slots and no finalizer, and
 * is not large. */
HL_API hl_status hl_new_in(hl_thread *thread, enum hl_generation heap, hl_type *type, uint64_t size,
                           uint32_t slots, hl_ref *object);
HL_API enum hl_generation hl_generation_of(const hl_vm *vm, hl_ref object);
/* The address that CLR profilers are shown for the object. It is the same on every machine, and is
 * not a pointer to the object's memory. 0 if the value is not an object. */
HL_API hl_address hl_address_of(const hl_vm *vm, hl_ref object);

/* ---- Handles and statics ---- */

typedef struct hl_handle {
    uint64_t bits; /* never 0 */
} hl_handle;

enum hl_handle_kind {
    HL_HANDLE_STRONG,
    HL_HANDLE_PINNED,   /* strong, and the object does not move */
    HL_HANDLE_WEAK,     /* clears when the object becomes unreachable */
    HL_HANDLE_WEAK_LONG /* clears only after finalization, so it sees a resurrection */
};

/* `object` may be NULL or an immediate. */
HL_API hl_status hl_handle_new(hl_vm *vm, enum hl_handle_kind kind, hl_ref object,
                               hl_handle *handle);
/* As in a ConditionalWeakTable: `value` lives as long as `key` does, and does not keep it alive.
 * When the key dies, both become NULL. */
HL_API hl_status hl_handle_new_dependent(hl_vm *vm, hl_ref key, hl_ref value, hl_handle *handle);
/* A static is a strong handle that is found by name, starts as NULL and cannot be freed. Name it
 * with its class, as in "Shop.Cache.entries", since `heaplab why` starts its paths with that. */
HL_API hl_status hl_static(hl_vm *vm, const char *name, hl_handle *handle);

/* For a dependent handle, hl_handle_get and hl_handle_set act on the key, and hl_handle_value gives
 * the value. */
HL_API hl_ref hl_handle_get(const hl_vm *vm, hl_handle handle);
HL_API void hl_handle_set(hl_vm *vm, hl_handle handle, hl_ref object);
HL_API hl_ref hl_handle_value(const hl_vm *vm, hl_handle dependent);
/* HL_INVALID for a static, or a handle that is already free. */
HL_API hl_status hl_handle_free(hl_vm *vm, hl_handle handle);

/* ---- Collections ---- */

enum hl_collect_flags {
    HL_COLLECT_COMPACT = 1 << 0,       /* never sweep small objects */
    HL_COLLECT_COMPACT_LARGE = 1 << 1, /* in a full collection, compact large objects too */
    HL_COLLECT_NOT_FORCED = 1 << 2,    /* like a non-blocking GC.Collect: may run in background */
    HL_COLLECT_SWEEP = 1 << 3          /* never compact small objects */
};

/* Collects this generation and all younger ones. HL_GEN2 and all above it mean everything. */
HL_API hl_status hl_collect(hl_thread *thread, enum hl_generation generation, unsigned flags);

/* Finalizers run here and nowhere else, until the queue is empty. */
HL_API hl_status hl_run_finalizers(hl_thread *thread);

/* Tells the collector of memory that objects hold outside the heap. Adding enough starts a full
 * collection, with the reason HL_REASON_INDUCED_NOT_FORCED. */
HL_API hl_status hl_add_memory_pressure(hl_thread *thread, uint64_t bytes);
HL_API void hl_remove_memory_pressure(hl_vm *vm, uint64_t bytes);

/* Checks the heap. Gives HL_CORRUPT, with the first finding, if the heap breaks one of its
 * invariants. A stale hl_ref leads to that, and so does writing a slot without hl_store.
 *
 * With vm.referee=1 it gives the first finding since the VM was created: a stale hl_ref, a slot
 * written without hl_store, a fault of the collector, or a profiler's wrong answer or misuse
 * (verdict.h). Unless the finding is about a profiler, every later allocation and collection gives
 * HL_CORRUPT too.
 *
 * The referee counts a reference as stale once a collection has freed its object, or was free to
 * move it. So a reference to a live object stays good if the object is pinned, or if the collection
 * did not compact its generation. A collection that gc.every starts counts as covering every
 * generation. The referee changes no collection, address or event. */
HL_API hl_status hl_verify(hl_vm *vm, struct hl_error *error);

enum hl_reason {
    HL_REASON_ALLOC_SMALL,
    HL_REASON_ALLOC_LARGE,
    HL_REASON_INDUCED,
    HL_REASON_INDUCED_NOT_FORCED,
    HL_REASON_OUT_OF_SPACE_SMALL, /* the last try before HL_HEAP_FULL */
    HL_REASON_OUT_OF_SPACE_LARGE,
    HL_REASON_STRESS /* the setting gc.every */
};

/* Room for generations that a later release may add; those that do not exist are 0. */
enum { HL_MAX_GENERATIONS = 8 };

/* Set `size` before you pass it. Byte counts include padding and tags, except for
 * `allocated_bytes`. */
struct hl_vm_stats {
    size_t size;
    uint64_t allocated_bytes; /* the allocation clock: the sum of all objects' sizes */
    uint64_t region_bytes, peak_region_bytes;
    uint64_t collections[HL_MAX_GENERATIONS]; /* how many have included each generation */

    /* The last collection, if there was one. */
    enum hl_generation generation;
    enum hl_reason reason;
    bool compacted;
    uint64_t pinned_objects, moved_bytes;
    uint64_t bytes_before[HL_MAX_GENERATIONS], bytes_after[HL_MAX_GENERATIONS]; /* gaps included */
    uint64_t gap_bytes_after[HL_MAX_GENERATIONS], objects_after[HL_MAX_GENERATIONS];
    /* Survivors count under the generation that they were in before the collection. */
    uint64_t survived_bytes[HL_MAX_GENERATIONS], survived_objects[HL_MAX_GENERATIONS];
};

HL_API void hl_vm_get_stats(const hl_vm *vm, struct hl_vm_stats *stats);

/* ---- The fast paths ----
 *
 * A thread and a type begin with these structs, so that the functions below can be inline. Their
 * layout is fixed, but they are not yours to touch. */

struct hl_thread_fast {
    char *cursor, *limit;
    uint64_t allocated_bytes;
    hl_ref *top, *stack_end;
};

struct hl_type_fast {
    uint64_t header, size, extent;
};

HL_API hl_status hl_new_slow(hl_thread *thread, hl_type *type, hl_ref *object);
HL_API void hl_store_slow(hl_thread *thread, hl_ref *slot);

/* Allocates a zeroed object with the type's own slots and payload. HL_HEAP_FULL if there is no
 * room, even after a full collection. */
static inline hl_status hl_new(hl_thread *thread, hl_type *type, hl_ref *object)
{
    struct hl_thread_fast *fast = (struct hl_thread_fast *)thread;
    const struct hl_type_fast *shape = (const struct hl_type_fast *)type;
    char *cursor = fast->cursor;
    if (__builtin_expect(shape->extent > (uint64_t)(fast->limit - cursor), 0))
        return hl_new_slow(thread, type, object);
    fast->cursor = cursor + shape->extent;
    fast->allocated_bytes += shape->size;
    *(uint64_t *)cursor = shape->header;
    __builtin_prefetch(cursor + 8192, 1); /* the next context, before it is zeroed */
    *object = (hl_ref)cursor;
    return HL_OK;
}

/* A slot takes 8 bytes on every machine. Neither of these checks that `slot` is below
 * hl_slot_count. */
static inline hl_ref hl_load(hl_ref object, size_t slot)
{
    return *(hl_ref *)((uint64_t *)object + 1 + slot);
}

/* The only way to write a slot, because it runs the write barrier. */
static inline void hl_store(hl_thread *thread, hl_ref object, size_t slot, hl_ref value)
{
    hl_ref *field = (hl_ref *)((uint64_t *)object + 1 + slot);
    *field = value;
    if (*(const uint64_t *)object & 1)
        hl_store_slow(thread, field);
}

/* Adds one local that holds `object`, without entering a method. NULL if the stack is full. Never
 * collects. */
static inline hl_ref *hl_push(hl_thread *thread, hl_ref object)
{
    struct hl_thread_fast *fast = (struct hl_thread_fast *)thread;
    if (fast->top == fast->stack_end)
        return NULL;
    *fast->top = object;
    return fast->top++;
}

/* Drops a local from hl_push, and all pushed after it. Returns what it held. */
static inline hl_ref hl_pop(hl_thread *thread, hl_ref *local)
{
    ((struct hl_thread_fast *)thread)->top = local;
    return *local;
}

#endif
