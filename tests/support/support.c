#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t test_seed(void)
{
    const char *text = getenv("HEAPLAB_TEST_SEED");
    uint64_t seed = text ? strtoull(text, NULL, 10) : 1;
    printf("# HEAPLAB_TEST_SEED=%" PRIu64 "\n", seed);
    fflush(stdout);
    return seed;
}

static void *rationed_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct rationed_allocator *rationed = user;
    if (new_size > old_size) {
        if (rationed->allowance == 0) {
            rationed->refusals++;
            rationed->allowance = rationed->relents ? UINT64_MAX : 0;
            return NULL;
        }
        rationed->allowance--;
    }
    rationed->held_bytes += (uint64_t)new_size - old_size;
    return system_allocator.resize(NULL, block, old_size, new_size);
}

void rationed_init(struct rationed_allocator *rationed, uint64_t allowance)
{
    *rationed = (struct rationed_allocator){
        .allocator = {sizeof rationed->allocator, rationed_resize, rationed},
        .allowance = allowance,
    };
}
