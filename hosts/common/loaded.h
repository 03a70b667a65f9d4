/* What the hosts do to a 64-bit ELF library that glibc has loaded. `library` is dlopen's handle. */
#ifndef HOSTS_COMMON_LOADED_H
#define HOSTS_COMMON_LOADED_H

#include <stdbool.h>
#include <stdint.h>

typedef void any_function(void);

/* Points each import at its replacement, if that is not NULL: in the library, in those that it
 * brought in, and in the C++ library, which works on its behalf. False if some could not be. */
bool loaded_rebind(void *library, any_function *(*replacement_for)(const char *symbol));

uint64_t loaded_writable_bytes(void *library);

/* dlclose would not do: it leaves most C++ libraries loaded, and unmaps code that a thread is in.
 */
void loaded_run_destructors(void *library);

#endif
