/* Drives a profiler built for CoreCLR from the CLR surface. docs/reference/hosts.md outlines what
 * the profiler sees, and slots.h lists every function that is implemented. */
#ifndef HOSTS_CLR_HOST_H
#define HOSTS_CLR_HOST_H

#include "hosts/common/foreign.h"

/* `guid` is the class id, with or without braces, or NULL for a binary that takes any. */
hl_status clr_host_open(struct foreign *binary, const char *path, const char *guid,
                        struct hl_error *error);

#endif
