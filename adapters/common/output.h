/* Which file a process records to. The file has no name until the program starts. Then the first
 * process of a run takes the wanted name, app.hlt, and each other one a name like app.1234.hlt. So
 * no child overwrites its parent's recording, and a run that fails to start destroys nothing. */
#ifndef ADAPTERS_COMMON_OUTPUT_H
#define ADAPTERS_COMMON_OUTPUT_H

#include <heaplab/status.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

#define PARENT_VARIABLE "HEAPLAB_PARENT_OUTPUT"

struct output {
    char wanted[PATH_MAX], own[PATH_MAX]; /* absolute; `own` is empty until the file has it */
    bool is_child;                        /* an ancestor records to `wanted` */
    int file;                             /* holds the lock, for as long as the process lives */
    atomic_bool settled;
};

/* The absolute path, through any symbolic link, of a file that a recording may replace. */
hl_status output_resolve(const char *path, char resolved[PATH_MAX], struct hl_error *error);

/* Works out the names, and marks the environment so that children know what they are. */
hl_status output_prepare(struct output *output, const char *path, struct hl_error *error);

/* Whether the wanted name belongs to another process of this run. */
bool output_is_secondary(const struct output *output);

/* The caller owns `file`. */
hl_status output_create(struct output *output, int *file, struct hl_error *error);

/* These three need the file. Only the first call among them has any effect. */

/* The program has started: takes the wanted name, unless it belongs to another process. */
void output_claim(struct output *output);
/* The runtime ends without having run a program: keeps the file only if it replaces nothing. */
void output_keep_if_harmless(struct output *output);
void output_discard(struct output *output);

#endif
