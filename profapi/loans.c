#include "profapi/loans.h"

#include "base/memory.h"
#include "profapi/hub.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define ROOM (256 * MIB)

/* A loan costs a page fault and a system call, and a profiler that keeps an array shows it early.
 * So only the first few calls of each callback get copies. */
enum { POISONED_CALLS = 24 };

static size_t in_pages(size_t size)
{
    return round_up(size, (uint64_t)sysconf(_SC_PAGESIZE));
}

static struct loans *loans_of(struct hl_env *env)
{
    return conduct_of(env) ? conduct_of(env)->loans : NULL;
}

struct loans *loans_open(void)
{
    struct loans *loans = calloc(1, sizeof *loans);
    if (!loans)
        return NULL;
    loans->start = mmap(NULL, ROOM, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (loans->start != MAP_FAILED)
        return loans;
    free(loans);
    return NULL;
}

void loans_close(struct loans *loans)
{
    if (loans)
        munmap(loans->start, ROOM);
    free(loans);
}

const void *loan_lend(struct hl_env *env, const char *what, const void *array, size_t size)
{
    struct loans *loans = loans_of(env);
    if (!loans || size == 0)
        return array;
    size_t room = in_pages(size);
    size_t index = atomic_fetch_add_explicit(&loans->count, 1, memory_order_relaxed);
    size_t offset = atomic_fetch_add_explicit(&loans->used, room, memory_order_relaxed);
    if (index >= MAX_LOANS || offset + room > ROOM)
        return array;
    char *copy = loans->start + offset;
    loans->items[index] = (struct loan){what, copy, copy + room};
    return memcpy(copy, array, size);
}

void loan_recall(struct hl_env *env, const void *lent, size_t size)
{
    const struct loans *loans = loans_of(env);
    size_t offset = loans ? (uintptr_t)lent - (uintptr_t)loans->start : ROOM;
    if (offset < ROOM)
        mprotect(loans->start + offset, in_pages(size), PROT_NONE);
}

static bool is_worth_poisoning(struct hl_env *env, const struct event_call *call)
{
    size_t bytes = 0;
    for (const struct event_argument *each = call->arguments; each->name; each++)
        bytes += each->bytes;
    _Atomic uint64_t *calls = &loans_of(env)->calls[call->event];
    return bytes && profiler_has_callback(hub_env_of(env)->profiler, call->event) &&
           atomic_fetch_add_explicit(calls, 1, memory_order_relaxed) < POISONED_CALLS;
}

bool loans_pass_on(struct hl_env *env, const struct event_call *call)
{
    if (!is_worth_poisoning(env, call))
        return event_pass_on(env, call);
    struct event_argument lent[MOST_ARGUMENTS + 1] = {0};
    for (size_t i = 0; call->arguments[i].name; i++) {
        lent[i] = call->arguments[i];
        if (lent[i].is_array)
            lent[i].array = loan_lend(env, lent[i].name, lent[i].array, lent[i].bytes);
    }
    bool walks_on = event_pass_on(env, &(struct event_call){call->event, lent});
    for (const struct event_argument *each = lent; each->name; each++)
        if (each->is_array)
            loan_recall(env, each->array, each->bytes);
    return walks_on;
}

const char *loans_find(const struct loans *loans, const void *address)
{
    for (size_t i = 0; i < min_u64(loans->count, MAX_LOANS); i++) {
        const struct loan *loan = &loans->items[i];
        if ((uintptr_t)address >= (uintptr_t)loan->start &&
            (uintptr_t)address < (uintptr_t)loan->end)
            return loan->what;
    }
    return NULL;
}
