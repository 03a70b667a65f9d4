/* What the library asks of Linux, for a browser.
 *
 * WebAssembly has no mmap, and Emscripten's stand-in clears every byte that it maps, which would
 * take longer than a lesson does. Memory that an instance has just grown by reads as zeros, and
 * costs nothing until it is touched. So a mapping is always taken from there, and is never used
 * again: an instance answers one question and is dropped. */
#include "base/memory.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 64 * 1024, MACHINE_MEMORY = 64 * MIB };

/* The heap is limited by the machine's memory, and maps twice that. Setting gc.limit would not do,
 * because a heap with a limit is collected differently. */
long sysconf(int name)
{
    return name == _SC_PAGESIZE ? PAGE : name == _SC_PHYS_PAGES ? MACHINE_MEMORY / PAGE : -1;
}

void *mmap(void *address, size_t length, int protection, int flags, int file, off_t offset)
{
    (void)address, (void)protection, (void)flags, (void)file, (void)offset;
    char *start = length < INTPTR_MAX - PAGE ? sbrk((intptr_t)length + PAGE) : MAP_FAILED;
    return start == MAP_FAILED ? MAP_FAILED : start + -(uintptr_t)start % PAGE;
}

void *mremap(void *block, size_t old_length, size_t length, int flags, ...)
{
    void *moved = mmap(NULL, length, 0, flags, -1, 0);
    return moved == MAP_FAILED ? MAP_FAILED : memcpy(moved, block, min_u64(old_length, length));
}

int munmap(void *block, size_t length)
{
    (void)block, (void)length;
    return 0;
}

/* Whoever wanted pages cleared must then clear them itself. */
int madvise(void *block, size_t length, int advice)
{
    (void)block, (void)length, (void)advice;
    errno = ENOSYS;
    return -1;
}

/* No thread can be started, so the VM delivers ranges by itself and never comes to name one. */
int pthread_setname_np(pthread_t thread, const char *name)
{
    (void)thread, (void)name;
    return ENOSYS;
}
