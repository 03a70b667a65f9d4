/* Tells AddressSanitizer and Valgrind which memory the program must not touch. It works if only the
 * program was built with the sanitizer, needs nothing of either tool to build or to run, and does
 * nothing when neither is there. */
#ifndef REFEREE_EMBEDDED_POISON_H
#define REFEREE_EMBEDDED_POISON_H

#include <stddef.h>

/* `start` is aligned to 8. */
void poison(const void *start, size_t size);
void unpoison(const void *start, size_t size);

#endif
