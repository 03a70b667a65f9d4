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

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    (void)addr, (void)prot, (void)flags, (void)fd, (void)offset;
    char *start = len < INTPTR_MAX - PAGE ? sbrk((intptr_t)len + PAGE) : MAP_FAILED;
    return start == MAP_FAILED ? MAP_FAILED : start + -(uintptr_t)start % PAGE;
}

void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...)
{
    void *moved = mmap(NULL, new_len, 0, flags, -1, 0);
    return moved == MAP_FAILED ? MAP_FAILED : memcpy(moved, addr, min_u64(old_len, new_len));
}

int munmap(void *addr, size_t len)
{
    (void)addr, (void)len;
    return 0;
}

/* Whoever wanted pages cleared must then clear them itself. */
int madvise(void *addr, size_t len, int advice)
{
    (void)addr, (void)len, (void)advice;
    errno = ENOSYS;
    return -1;
}

/* No thread can be started, so the VM delivers ranges by itself and never comes to name one. */
int pthread_setname_np(pthread_t thread, const char *name)
{
    (void)thread, (void)name;
    return ENOSYS;
}
