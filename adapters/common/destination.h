/* Which file a process records to. The file has no name until the program starts. Then the first
 * process of a run takes the wanted name, app.hlt, and each other one a name like app.1234.hlt. So
 * no child overwrites its parent's recording, and a run that fails to start destroys nothing. */
#ifndef ADAPTERS_COMMON_DESTINATION_H
#define ADAPTERS_COMMON_DESTINATION_H

#include <heaplab/status.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

#define PARENT_VARIABLE "HEAPLAB_PARENT_OUTPUT"

struct destination {
    char wanted[PATH_MAX], own[PATH_MAX]; /* absolute; `own` is empty until the file has it */
    bool is_child;                        /* an ancestor records to `wanted` */
    int file;                             /* holds the lock, for as long as the process lives */
    atomic_bool settled;
};

/* The absolute path, through any symbolic link, of a file that a recording may replace. */
hl_status destination_resolve(const char *path, char resolved[PATH_MAX], struct hl_error *error);

/* Works out the names, and marks the environment so that children know what they are. */
hl_status destination_prepare(struct destination *self, const char *path, struct hl_error *error);

/* Whether the wanted name belongs to another process of this run. */
bool destination_is_secondary(const struct destination *self);

/* The caller owns `file`. */
hl_status destination_create(struct destination *self, int *file, struct hl_error *error);

/* These four need the file. Only the first call among them has any effect. */

/* The program has started: takes the wanted name, unless it belongs to another process. */
void destination_claim(struct destination *self);
/* The runtime ends without having run a program: keeps the file only if it replaces nothing. */
void destination_keep_if_harmless(struct destination *self);
void destination_discard(struct destination *self);
/* For a recording that gets its name only once it has ended, with the status `written`. If that is
 * a failure, or the wanted name is in use, the file keeps a name of its own, which the message
 * gives. */
hl_status destination_keep(struct destination *self, hl_status written, struct hl_error *error);

#endif
