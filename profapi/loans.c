#include "profapi/loans.h"

#include "base/memory.h"
#include "profapi/conduct.h"

#include <sys/mman.h>
#include <unistd.h>

#define ROOM (256 * MIB)

static size_t in_pages(size_t size)
{
    return round_up(size, (uint64_t)sysconf(_SC_PAGESIZE));
}

static struct loans *loans_of(struct hl_env *env)
{
    return conduct_of(env) ? conduct_of(env)->loans : NULL;
}

hl_status loans_open(struct loans *loans)
{
    loans->used = loans->count = 0;
    loans->start = mmap(NULL, ROOM, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return loans->start == MAP_FAILED ? HL_NO_MEMORY : HL_OK;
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
