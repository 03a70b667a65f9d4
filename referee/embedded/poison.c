#include "referee/embedded/poison.h"

#include <stdint.h>

/* These are NULL unless the sanitizer's runtime is in the process. */
#define IF_PRESENT extern __attribute__((weak, visibility("default")))
IF_PRESENT void asan_poison(const void *start, size_t size) __asm__("__asan_poison_memory_region");
IF_PRESENT void asan_unpoison(const void *start,
                              size_t size) __asm__("__asan_unpoison_memory_region");

/* The numbers of Memcheck's client requests, which Valgrind keeps for good. */
enum { MAKE_INACCESSIBLE = 'M' << 24 | 'C' << 16, MAKE_UNDEFINED };

/* Valgrind knows a request by four rotations that add up to nothing, and then an instruction that
 * changes nothing. One register points to the request, and another takes the answer. */
static void ask_valgrind(uintptr_t number, const void *start, size_t size)
{
    const uintptr_t request[6] = {number, (uintptr_t)start, size};
#if defined(__x86_64__)
    __asm__ volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi\n"
                     "xchg %%rbx, %%rbx" ::"a"(request)
                     : "rdx", "cc", "memory");
#elif defined(__i386__)
    __asm__ volatile("rol $3, %%edi; rol $13, %%edi; rol $29, %%edi; rol $19, %%edi\n"
                     "xchg %%ebx, %%ebx" ::"a"(request)
                     : "edx", "cc", "memory");
#elif defined(__aarch64__)
    __asm__ volatile("mov x4, %0\n"
                     "ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61\n"
                     "orr x10, x10, x10" ::"r"(request)
                     : "x3", "x4", "memory");
#else
    (void)request;
#endif
}

void poison(const void *start, size_t size)
{
    if (asan_poison)
        asan_poison(start, size);
    ask_valgrind(MAKE_INACCESSIBLE, start, size);
}

void unpoison(const void *start, size_t size)
{
    if (asan_unpoison)
        asan_unpoison(start, size);
    ask_valgrind(MAKE_UNDEFINED, start, size);
}
