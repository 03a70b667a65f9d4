/* The operations that every source is made of. They name locals, roots, types and methods by number
 * and hold no pointer into the heap, so a list of them can be saved and run again.
 *
 * Any part of a valid list is valid too, as long as the definitions stay. Reading a place that does
 * not exist gives null, and writing to one does nothing. So does a store into null. A slot number
 * wraps around the object's slot count. A thread starts when it is first named.
 *
 * An immediate acts as null does in every operation, and is stored as null if it would be the key
 * of a dependent root. So no profiler can tell it from null, and a story may call it that. */
#ifndef REFEREE_OP_H
#define REFEREE_OP_H

#include "base/random.h"

#include <heaplab/vm.h>

enum place_kind {
    PLACE_NULL,  /* reads as an immediate if its index is not 0 */
    PLACE_LOCAL, /* of the thread's running method */
    PLACE_ROOT,  /* writing to a root that is not held makes it a strong one */
    PLACE_VALUE, /* of a dependent root; cannot be written */
};

struct place {
    enum place_kind kind;
    uint32_t index;
};

#define NOWHERE ((struct place){PLACE_NULL, 0})
#define IMMEDIATE(index) ((struct place){PLACE_NULL, (uint32_t)(index)})
#define LOCAL(index) ((struct place){PLACE_LOCAL, (uint32_t)(index)})
#define ROOT(index) ((struct place){PLACE_ROOT, (uint32_t)(index)})
#define VALUE_OF(index) ((struct place){PLACE_VALUE, (uint32_t)(index)})

/* What a PLACE_NULL reads as. An immediate uses every bit of the word. */
static inline hl_ref constant_at(struct place place)
{
    return place.index ? hl_immediate((intptr_t)mix64(place.index)) : NULL;
}

enum root_kind {
    ROOT_UNUSED,
    ROOT_STRONG,
    ROOT_STATIC,
    ROOT_PINNED,
    ROOT_WEAK,
    ROOT_WEAK_LONG,
    ROOT_DEPENDENT
};

/* As the `subject` of an OP_HOLD of ROOT_WEAK_LONG: no profiler is shown the root. */
enum { HOLD_UNSEEN = 1 };

/* An object of a finalizable type needs eight bytes of payload. */
enum finalization { NOT_FINALIZED, FINALIZED, RESURRECTED };

enum op_kind {
    OP_TYPE,   /* the next type is `name`, with finalization `mode`; RESURRECTED stores into `to` */
    OP_METHOD, /* the next method is `name` */

    OP_NEW,   /* to = a new `subject` with `bytes` and `slots`; `mode` is 0, HL_POH or HL_FROZEN */
    OP_COPY,  /* to = from */
    OP_LOAD,  /* to = from[slots] */
    OP_STORE, /* to[slots] = from */
    OP_HOLD,  /* root `to` becomes a root of kind `mode` holding `from`, and `value` if dependent */

    OP_ENTER, /* call method `subject`, with `slots` locals */
    OP_LEAVE,
    OP_CATCH, /* the running method catches type `subject` - 1, or any if 0, into local `to` */
    OP_THROW, /* from */
    OP_END_THREAD,

    OP_COLLECT, /* generation `subject`, with hl_collect's flags in `mode` */
    OP_FINALIZE,
    OP_ADD_PRESSURE,    /* bytes */
    OP_REMOVE_PRESSURE, /* bytes */
    OP_POSTPONE,        /* while `mode` is 1, spent budgets start no collection */
    OP_ADVANCE,         /* takes a background collection `slots` steps further */
};

/* As the `slots` of an OP_ADVANCE: to the end of the present phase, and to the very end. */
#define ADVANCE_PHASE 0
#define ADVANCE_ALL UINT32_MAX

struct op {
    enum op_kind kind;
    uint32_t thread;
    struct place to, from, value;
    uint32_t subject, slots, mode;
    uint64_t bytes;
    const char *name; /* also of a static, in an OP_HOLD; no two roots may have the same */
};

#endif
