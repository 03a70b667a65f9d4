/* Memory that the agent is given, and gives back with Deallocate. That works on any thread, at any
 * time. A block that never comes back is no finding: an agent may keep names until it exits. */
#include "hosts/common/foreign.h"
#include "hosts/jvm/state.h"

#include <pthread.h>

static struct {
    pthread_mutex_t lock;
    struct map blocks;
} given = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *give_block(size_t size)
{
    void *block = foreign_malloc(size);
    pthread_mutex_lock(&given.lock);
    bool noted = block && map_put(&system_allocator, &given.blocks, (uintptr_t)block, 0);
    pthread_mutex_unlock(&given.lock);
    if (!noted)
        foreign_free(block);
    return noted ? block : NULL;
}

static bool strike_out(void *block)
{
    pthread_mutex_lock(&given.lock);
    bool known = map_remove(&given.blocks, (uintptr_t)block);
    pthread_mutex_unlock(&given.lock);
    return known;
}

void *give_copy(const void *items, size_t size)
{
    void *copy = size ? give_block(size) : NULL;
    MUST(copy || !size);
    return copy ? memcpy(copy, items, size) : NULL;
}

void give_text(const char *text, char **copy)
{
    if (copy)
        *copy = text ? give_copy(text, strlen(text) + 1) : NULL;
}

static jvmtiError JNICALL Allocate(UNUSED jvmtiEnv *jvmti, jlong size, unsigned char **block)
{
    if (on_hosted_thread)
        host.calls++;
    REQUIRE(size >= 0, ILLEGAL_ARGUMENT);
    REQUIRE(block, NULL_POINTER);
    *block = size ? give_block((size_t)size) : NULL;
    return *block || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError JNICALL Deallocate(UNUSED jvmtiEnv *jvmti, unsigned char *block)
{
    if (on_hosted_thread)
        host.calls++;
    if (!block || strike_out(block))
        foreign_free(block);
    else
        MISUSE(BAD_HANDLE, __func__,
               "Deallocate was given memory that was deallocated already, or is not from JVMTI");
    return JVMTI_ERROR_NONE;
}

void fill_blocks(jvmti_table *table)
{
    FILL(Allocate);
    FILL(Deallocate);
}
