/* Memory that the agent is given, and gives back with Deallocate.
 *
 * A block that never comes back is no finding in itself, since an agent may keep a name for each
 * class, method or stack, or for each object that it tracks. It leaks if what it keeps grows while
 * nothing new happens. So each block is noted with the occasion on which it was given. */
#include "hosts/jvm/state.h"

#include <inttypes.h>
#include <stdlib.h>

struct block {
    struct occasion occasion;
    uint64_t novelties; /* at that time */
    uint64_t hash;      /* of what it held at first */
};

static struct map blocks; /* from the address to its struct block */
static struct map sites;  /* of the samples so far; the values are used only at the end */

/* How many different things there have been that an agent might keep a name for. */
static uint64_t count_novelties(void)
{
    return sites.count + host.class_by_id.count + host.threads.count;
}

static struct block *block_in(const uint64_t *value)
{
    return value ? (struct block *)(uintptr_t)*value : NULL; /* NOLINT(performance-no-int-to-ptr) */
}

static void *give_block(size_t size, uint64_t hash)
{
    void *memory = foreign_malloc(size);
    if (!memory)
        return NULL;
    struct block *block = new_zeroed(sizeof *block);
    *block = (struct block){host.thread->occasion, count_novelties(), hash};
    MUST(map_put(&system_allocator, &blocks, (uintptr_t)memory, (uintptr_t)block));
    return memory;
}

static void *give(const void *items, size_t size, uint64_t hash)
{
    void *copy = size ? give_block(size, hash) : NULL;
    MUST(copy || !size);
    return copy ? memcpy(copy, items, size) : NULL;
}

void *give_copy(const void *items, size_t size)
{
    return give(items, size, size);
}

void give_text(const char *text, char **copy)
{
    if (copy)
        *copy = text ? give(text, strlen(text) + 1, hash_text(text, strlen(text))) : NULL;
}

void take_block_back(void *memory, const char *function)
{
    struct block *block = memory ? block_in(map_find(&blocks, (uintptr_t)memory)) : NULL;
    if (block) {
        map_remove(&blocks, (uintptr_t)memory);
        foreign_free(memory);
        free(block);
    } else if (memory) {
        MISUSE(BAD_HANDLE, function,
               "%s was given memory that was deallocated already, or is not from the JVM",
               function);
    }
}

void note_site(const struct java_class *type)
{
    if (!host.binary->conduct)
        return;
    uint64_t site = mix64(mix64(hash_stack() + host.thread->number) + (uintptr_t)type) | 1;
    host.thread->occasion.site = site;
    MUST(map_put(&system_allocator, &sites, site, 0));
}

/* The occasions that left blocks behind and that no cache explains: the samples past the second at
 * one site, and any other occasions past one for each novelty. */
static uint64_t count_repeats(void)
{
    enum { FOR_A_SITE = 2 };
    struct map counted = {0};
    uint64_t repeats = 0, others = 0;
    for (size_t i = 0; i < blocks.capacity; i++) {
        const struct block *block =
            blocks.entries[i].key ? block_in(&blocks.entries[i].value) : NULL;
        if (!block || map_find(&counted, block->occasion.number))
            continue;
        MUST(map_put(&system_allocator, &counted, block->occasion.number, 0));
        if (block->occasion.site)
            repeats += ++*map_find(&sites, block->occasion.site) > FOR_A_SITE;
        else
            others++;
    }
    map_free(&system_allocator, &counted);
    return repeats + others - min_u64(others, count_novelties() + host.methods.count);
}

/* What one report left behind. */
struct leavings {
    uint64_t blocks, hash, novelties;
};

/* The number of blocks, if both reports left the very same ones with nothing new in between. */
static uint64_t count_left_by_both_reports(void)
{
    struct leavings reports[2] = {{0}};
    uint64_t first = 0;
    for (size_t i = 0; i < blocks.capacity; i++) {
        const struct block *block =
            blocks.entries[i].key ? block_in(&blocks.entries[i].value) : NULL;
        if (!block || !block->occasion.is_report)
            continue;
        first = first ? first : block->occasion.number;
        struct leavings *report = &reports[block->occasion.number != first];
        *report = (struct leavings){report->blocks + 1, report->hash + mix64(block->hash),
                                    block->novelties};
    }
    return memcmp(&reports[0], &reports[1], sizeof *reports) == 0 ? reports[0].blocks : 0;
}

/* The tables of tags and references are as large as the most objects that it has tracked at once.
 */
void report_leaked_blocks(void)
{
    enum { SPARE_REPEATS = 12 };
    uint64_t repeats = count_repeats(), repeated = count_left_by_both_reports();
    if (repeats > SPARE_REPEATS + host.tags.count + host.references.count)
        MISUSE(LEAK, "JVMTI memory",
               "its JVMTI memory kept growing: %" PRIu64
               " callbacks that brought no new type or stack left blocks that were never passed to "
               "Deallocate",
               repeats);
    else if (repeated)
        MISUSE(
            LEAK, "JVMTI memory",
            "its JVMTI memory kept growing: DataDumpRequest and VMDeath each left the same %" PRIu64
            " block%s, never passed to Deallocate",
            repeated, repeated == 1 ? "" : "s");
}

static jvmtiError JNICALL Allocate(jvmtiEnv *jvmti, jlong size, unsigned char **block)
{
    ADMIT(ANY_PHASE | CALLBACK_SAFE);
    REQUIRE(size >= 0, ILLEGAL_ARGUMENT);
    REQUIRE(block, NULL_POINTER);
    *block = size ? give_block((size_t)size, (uint64_t)size) : NULL;
    return *block || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError JNICALL Deallocate(jvmtiEnv *jvmti, unsigned char *block)
{
    ADMIT(ANY_PHASE | CALLBACK_SAFE);
    take_block_back(block, __func__);
    return JVMTI_ERROR_NONE;
}

void fill_blocks(jvmti_table *table)
{
    FILL(Allocate);
    FILL(Deallocate);
}
