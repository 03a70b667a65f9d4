/* Plain facts from inside the collector. inspect.c is the only file here that looks there. */
#ifndef LAB_EXPLAIN_INSPECT_H
#define LAB_EXPLAIN_INSPECT_H

#include "profapi/hub.h"
#include "toyvm/host.h"

/* All are needed. During the last three, hl_vm_get_stats describes the collection so far. */
struct inspector {
    /* Profilers are about to hear of the object. The allocator's fast path skips this. */
    void (*announcing)(struct inspector *inspector, hl_ref object, profiler_set sampled_by);
    void (*starting)(struct inspector *inspector);
    /* The dead are known and their weak handles cleared, but nothing has moved. */
    void (*planned)(struct inspector *inspector);
    void (*finished)(struct inspector *inspector);
};

/* Takes the place of a referee. */
void inspect(hl_vm *vm, struct inspector *inspector);

struct budget {
    uint64_t received, limit;
};

/* As the current or last collection began. */
struct budget inspect_budget(const hl_vm *vm, enum hl_generation generation);
uint64_t inspect_newly_finalizable(const hl_vm *vm);
bool inspect_compacts_large(const hl_vm *vm);
uint64_t inspect_tag_bytes(const hl_vm *vm);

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

/* The program's roots that are not null. `value` is that of a dependent one. */
typedef void seen_root_visitor(void *user, enum seen_root_kind kind, hl_ref object, hl_ref value);
void inspect_roots(const hl_vm *vm, seen_root_visitor *visit, void *user);

/* A region, a dirty card or a plug. */
struct stretch {
    hl_address start;
    uint64_t length; /* of a region, the part that is used */
    enum hl_generation generation;
    uint64_t size; /* of a region */
    hl_address to; /* of a plug */
    bool pinned;
};

typedef void stretch_visitor(void *user, const struct stretch *stretch);
void inspect_regions(const hl_vm *vm, stretch_visitor *visit, void *user);
/* Those that the current collection reads: in generations that it leaves out. */
void inspect_cards(const hl_vm *vm, stretch_visitor *visit, void *user);
/* From `planned` only. */
void inspect_plugs(const hl_vm *vm, stretch_visitor *visit, void *user);

#endif
