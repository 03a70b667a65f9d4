/* vm.referee=1: the referee for a program that calls the public API itself. For this folder alone.
 *
 * Each allocation, store and request for a collection is given to the referee as it happens. Locals
 * change without a call, so they are read into the model as each pause begins, and handles with
 * them. From there on the referee does what it does for any source.
 *
 * The program holds proxies (proxies.h) and never a pointer into the heap. So the heap, and all
 * that profilers are shown of it, is the same as it would be without the referee. */
#ifndef REFEREE_EMBEDDED_EMBEDDED_H
#define REFEREE_EMBEDDED_EMBEDDED_H

#include "referee/embedded/proxies.h"
#include "referee/referee.h"
#include "toyvm/vm.h"

/* One for each profiler that the program has attached. */
struct watched_profiler {
    const hl_profiler *profiler;
    char name[64]; /* a leak is found when the profiler is already gone */
    struct conduct conduct;
    struct judge judge; /* all zeros if it gives no answers */
    struct watched_profiler *next;
};

struct embedded {
    struct interposer interposer;
    struct referee referee;
    struct proxies proxies;
    struct watched_profiler *profilers;

    /* It plays nothing. It holds the threads and handles by the numbers that the model gives them,
     * which is where the referee looks for them. Thread 0 is the `caller`, if there is one. */
    struct player player;
    struct op op;      /* what the program is asking for */
    hl_thread *caller; /* and who is asking, or NULL */
    unsigned pauses;   /* that have begun and not ended */

    /* The first finding. The status is HL_OK until there is one. */
    hl_status status;
    struct hl_error finding;
    hl_finding_handler *on_finding;
    void *user;
    bool program_is_wrong;
};

static inline struct embedded *embedded_of(const hl_vm *vm)
{
    return (struct embedded *)vm->interposer;
}

/* False once the model no longer says where the objects are. */
static inline bool knows_the_heap(const struct embedded *embedded)
{
    return referee_status(&embedded->referee, NULL) == HL_OK &&
           !*vm_corruption(embedded->referee.vm);
}

/* findings.c */

/* Keeps this finding, unless an earlier one is waiting in the referee or beside a profiler. */
void report_mistake(struct embedded *embedded, const struct hl_error *mistake);
/* Looks for a finding in those places. Returns HL_OK if the program may go on allocating and
 * collecting, as it may after a fault of a profiler. */
hl_status gather_findings(struct embedded *embedded);
void gather_misuse(struct embedded *embedded);

hl_status embedded_attach(hl_vm *vm, const struct hl_strategy *strategy,
                          const struct settings *settings, hl_profiler **profiler,
                          struct hl_error *error);
hl_status embedded_verify(hl_vm *vm, struct hl_error *error);

/* references.c: the interposer's functions of these names. The last checks every local and slot. */
hl_status embedded_to_heap(const hl_vm *vm, hl_ref *value, const char *call);
hl_ref embedded_to_program(const hl_vm *vm, hl_ref value);
struct object_shape embedded_shape_of(const hl_vm *vm, hl_ref object, const char *call);
hl_ref *embedded_stored(hl_thread *thread, hl_ref *slot);
hl_status embedded_may_collect(hl_vm *vm);

/* roots.c */
hl_status embedded_pause(hl_vm *vm);
hl_status embedded_resume(hl_vm *vm);

#endif
