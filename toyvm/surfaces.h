/* The toy's side of both profiler surfaces. For toyvm/ alone. */
#ifndef TOYVM_SURFACES_H
#define TOYVM_SURFACES_H

#include "base/map.h"
#include "toyvm/tag_table.h"
#include "toyvm/vm.h"

/* What the VM keeps for one profiler. Its tables are charged to the profiler's runtime meter. */
struct attachment {
    struct handle_table handles[3]; /* by enum hl_clr_handle_type, less one */
    /* The strong and pinned handles that it has destroyed since this collection marked from them.
     * Their entries stay until the collection is over, as the record of what was a root. */
    struct map destroyed_roots;
    struct tag_table tags;
    struct tag_table hash_codes; /* not charged: a real header has room for one */
    uint64_t objects_hashed;
    size_t tag_word;          /* which of an object's tag words is its own */
    struct spare_words spare; /* holds its tags instead with tag.bytes=0 */
    struct random gaps;
    size_t next_free;  /* no dead entry in `tags` comes before this one */
    uint64_t interval; /* the one that its pending gaps were drawn for */
};

/* JNI's weak and global references live in these too. */
enum { WEAK_HANDLES = HL_CLR_HANDLE_WEAK - 1, STRONG_HANDLES = HL_CLR_HANDLE_STRONG - 1 };

static inline struct attachment *attachment_at(const hl_vm *vm, unsigned profiler)
{
    return vm->hub.profilers[profiler]->runtime_data;
}

static inline struct attachment *attachment_of(struct hl_env *env)
{
    return hub_env_of(env)->profiler->runtime_data;
}

static inline struct heap *heap_of(struct hl_env *env)
{
    return ((hl_vm *)hub_runtime_of(env))->heap;
}

extern const struct hub_backend toy_backend;
extern const struct hl_clr_info toy_clr_info;
extern const struct hl_jvmti_functions toy_jvmti_functions;

/* The queries that both surfaces share. */
hl_status toy_class_name(struct hl_env *env, hl_class_id type, const char **name);
hl_status toy_function_name(struct hl_env *env, hl_function_id function, const char **name);
hl_status toy_stack(struct hl_env *env, uint32_t capacity, uint32_t *count,
                    hl_function_id frames[]);
hl_status toy_force_collection(struct hl_env *env);

/* Removes the entries of every profiler's `destroyed_roots`. */
void remove_destroyed_roots(hl_vm *vm);

bool toy_reference_has_ended(struct hl_env *env, hl_jobject handle);

/* `from` may be NULL, for the roots. */
hl_status toy_follow_references(struct hl_env *env, hl_ref from, hl_jvmti_reference_visitor *visit,
                                void *user);

/* Where a tagger's tag for the object lies. */
static inline uint64_t *tag_word_of(const hl_vm *vm, const struct attachment *attachment,
                                    hl_ref object)
{
    if (attachment->spare.words)
        return spare_word_of(vm->heap, &attachment->spare, object);
    char *tags = (char *)object + round_up(vm_size_of(vm, object), WORD);
    return (uint64_t *)tags + attachment->tag_word;
}

/* Opens or shuts the fast path, by what must happen at each allocation. */
void vm_choose_allocation_path(hl_vm *vm);

/* Charges the taggers for the objects that are in the heap now. */
void meter_tags(hl_vm *vm);

/* The CLR surface's events for the three moments of a collection. */
void raise_clr_starting(hl_vm *vm, const struct collection *collection);
void raise_clr_ranges(hl_vm *vm);
void raise_clr_finished(hl_vm *vm, const struct collection *collection);
/* The parts of those that a background collection raises at moments of its own. */
void raise_clr_background_start(hl_vm *vm);
void raise_clr_suspend(hl_vm *vm, uint32_t reason);
void raise_clr_resume(hl_vm *vm);
void raise_clr_late_ranges(hl_vm *vm);
void raise_clr_end(hl_vm *vm, const struct collection *collection);
/* Follows the ranges, for profilers that asked to hear of their tagged objects' deaths. */
void raise_clr_tag_frees(hl_vm *vm);
/* Parts of the first and the last: the walks that MONITOR_GC brings with it. */
void raise_clr_young_census(hl_vm *vm);
void raise_clr_heap_walk(hl_vm *vm);
/* Part of the last too. Tells the hub whether this collection ends in a census, and takes it. */
void raise_clr_census(hl_vm *vm, const struct collection *collection);

/* After a collection: updates the tag tables, and charges for them and for weak references. */
void sweep_profiler_tables(hl_vm *vm);
/* frees.c. The second is for moments at which vm.frees may hold some or all of them back. */
void deliver_pending_frees(hl_vm *vm);
void offer_pending_frees(hl_vm *vm);
void deliver_frees_to(struct hl_profiler *profiler);

/* interruptions.c: what the schedule makes happen between and inside allocations. */
void interrupt_before_allocation(hl_thread *thread);
/* A JVMTI call may stop here for a collection. Read no reference before it. */
void reach_safepoint(struct hl_env *env);

#endif
