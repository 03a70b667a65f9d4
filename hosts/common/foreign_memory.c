/* Counts a foreign binary's own memory: its writable segments, and the bytes that it asks of malloc
 * and operator new, directly or through a library that it brought in. Its imports of those are
 * rebound to functions that count and pass on. One binary to a process. */
#include "hosts/common/foreign.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

/* malloc takes no context, so this has to be global. */
static struct {
    pthread_mutex_t lock; /* guards the rest */
    struct meter *meter;
    bool *unknown;
    uint64_t bytes;
    struct map sizes; /* of the blocks that are counted */
} counted = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool counting;

bool foreign_memory_count(bool on)
{
    bool before = counting;
    counting = on;
    return before;
}

/* Gives the size that was counted, or 0. */
static size_t strike_out(void *block)
{
    pthread_mutex_lock(&counted.lock);
    const uint64_t *known =
        block && counted.meter ? map_find(&counted.sizes, (uintptr_t)block) : NULL;
    size_t size = known ? *known : 0;
    if (known) {
        meter_subtract(counted.meter, size);
        counted.bytes -= size;
        map_remove(&counted.sizes, (uintptr_t)block);
    }
    pthread_mutex_unlock(&counted.lock);
    return size;
}

/* False past profiler.limit. */
static bool charge(uint64_t bytes)
{
    bool admitted = meter_add(counted.meter, bytes);
    counted.bytes += admitted ? bytes : 0;
    return admitted;
}

static void *enter(void *block, size_t size)
{
    if (!block || !counting)
        return block;
    strike_out(block); /* libc may have freed an earlier block at this address */
    pthread_mutex_lock(&counted.lock);
    if (counted.meter && charge(size) &&
        !map_put(&system_allocator, &counted.sizes, (uintptr_t)block, size))
        *counted.unknown = true;
    pthread_mutex_unlock(&counted.lock);
    return block;
}

void *foreign_malloc(size_t size)
{
    return enter(malloc(size), size);
}

void foreign_free(void *block)
{
    strike_out(block);
    free(block);
}

static void *counted_calloc(size_t count, size_t size)
{
    return enter(calloc(count, size), count * size);
}

static void *counted_realloc(void *block, size_t size)
{
    size_t before = strike_out(block);
    void *resized = realloc(block, size);
    if (!resized && size)
        enter(block, before);
    return enter(resized, size);
}

static void *counted_aligned_alloc(size_t alignment, size_t size)
{
    return enter(aligned_alloc(alignment, size), size);
}

static int counted_posix_memalign(void **block, size_t alignment, size_t size)
{
    int failure = posix_memalign(block, alignment, size);
    if (!failure)
        enter(*block, size);
    return failure;
}

static char *counted_strdup(const char *text)
{
    return enter(strdup(text), strlen(text) + 1);
}

/* C cannot throw, and one that is not caught would abort too. */
static void *counted_new(size_t size)
{
    void *block = foreign_malloc(size);
    if (!block)
        abort();
    return block;
}

static void *counted_aligned_new(size_t size, size_t alignment)
{
    void *block;
    if (counted_posix_memalign(&block, max_u64(alignment, sizeof block), size) != 0)
        abort();
    return block;
}

/* How much of a mapping is ever used cannot be told. */
static void *noted_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset)
{
    pthread_mutex_lock(&counted.lock);
    if (counted.meter && (protection & PROT_WRITE || flags & MAP_ANONYMOUS))
        *counted.unknown = true;
    pthread_mutex_unlock(&counted.lock);
    return mmap(at, size, protection, flags, file, offset);
}

/* By what follows the pointer in its mangled name. A placement delete frees nothing. */
static bool is_library_delete(const char *rest)
{
    rest += *rest == 'm';
    return !*rest || strcmp(rest, "St11align_val_t") == 0;
}

/* The forms of new and delete that take more arguments ignore them. */
static any_function *replacement_for(const char *symbol)
{
    static const struct {
        const char *symbol;
        any_function *function;
    } replacements[] = {
        {"malloc", (any_function *)foreign_malloc},
        {"free", (any_function *)foreign_free},
        {"calloc", (any_function *)counted_calloc},
        {"realloc", (any_function *)counted_realloc},
        {"aligned_alloc", (any_function *)counted_aligned_alloc},
        {"memalign", (any_function *)counted_aligned_alloc},
        {"posix_memalign", (any_function *)counted_posix_memalign},
        {"strdup", (any_function *)counted_strdup},
        {"mmap", (any_function *)noted_mmap},
        {"mmap64", (any_function *)noted_mmap},
        {"_Znwm", (any_function *)counted_new},
        {"_Znam", (any_function *)counted_new},
        {"_ZnwmRKSt9nothrow_t", (any_function *)foreign_malloc},
        {"_ZnamRKSt9nothrow_t", (any_function *)foreign_malloc},
        {"_ZnwmSt11align_val_t", (any_function *)counted_aligned_new},
        {"_ZnamSt11align_val_t", (any_function *)counted_aligned_new},
    };
    if (strncmp(symbol, "_ZdlPv", strlen("_ZdlPv")) == 0 ||
        strncmp(symbol, "_ZdaPv", strlen("_ZdaPv")) == 0)
        return is_library_delete(symbol + strlen("_ZdlPv")) ? (any_function *)foreign_free : NULL;
    for (size_t i = 0; i < COUNT_OF(replacements); i++)
        if (strcmp(symbol, replacements[i].symbol) == 0)
            return replacements[i].function;
    return NULL;
}

void foreign_memory_watch(void *library, struct meter *meter, bool *unknown)
{
    counted.meter = meter;
    counted.unknown = unknown;
    counting = true;
    charge(loaded_writable_bytes(library));
    *unknown |= !loaded_rebind(library, replacement_for);
}

void foreign_memory_forget(void)
{
    pthread_mutex_lock(&counted.lock);
    meter_subtract(counted.meter, counted.bytes); /* what it holds at exit is no leak */
    counted.meter = NULL;
    map_free(&system_allocator, &counted.sizes);
    pthread_mutex_unlock(&counted.lock);
}
