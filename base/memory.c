#include "base/memory.h"

#include <stdlib.h>

static void *system_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

const struct hl_allocator system_allocator = {sizeof system_allocator, system_resize, NULL};
