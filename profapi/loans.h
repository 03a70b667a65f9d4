/* Poisons lent arrays. Each is copied to pages of its own, which become unreadable when the
 * callback returns and are never used again. A profiler that kept the pointer faults at its first
 * read, and the address says which array it was. */
#ifndef PROFAPI_LOANS_H
#define PROFAPI_LOANS_H

#include "profapi/tap.h"

#include <stdatomic.h>

enum { MAX_LOANS = 4096 };

struct loans {
    char *start;
    _Atomic size_t used, count;
    _Atomic uint64_t calls[EVENT_COUNT]; /* that brought arrays */
    struct loan {
        const char *what;
        char *start, *end;
    } items[MAX_LOANS];
};

/* NULL if there is no memory. */
struct loans *loans_open(void);
/* Accepts NULL. */
void loans_close(struct loans *loans);

/* event_pass_on, with each array lent through loan_lend. The profiler's conduct must have loans. */
bool loans_pass_on(struct hl_env *env, const struct event_call *call);

/* The copy to pass on, or `array` itself if nobody is poisoning or the room is used up. `what` is
 * static, such as "the `lengths` of MovedReferences2". */
const void *loan_lend(struct hl_env *env, const char *what, const void *array, size_t size);
/* Takes what loan_lend gave, and the same size. */
void loan_recall(struct hl_env *env, const void *lent, size_t size);

/* What was lent at this address, or NULL. Safe in a signal handler. */
const char *loans_find(const struct loans *loans, const void *address);

#endif
