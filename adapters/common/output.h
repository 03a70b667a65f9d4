/* Which file a process records to. Each writes to a name of its own, such as app.1234.hlt. The
 * first of a run whose program starts renames that to app.hlt, and the others keep theirs. So no
 * child overwrites its parent's recording, and a run that fails to start destroys nothing. */
#ifndef ADAPTERS_COMMON_OUTPUT_H
#define ADAPTERS_COMMON_OUTPUT_H

#include <heaplab/status.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

struct output {
    char wanted[PATH_MAX], own[PATH_MAX]; /* absolute; `own` is empty until the file exists */
    bool is_child;                        /* an ancestor records to `wanted` */
    atomic_bool settled;
};

/* The absolute path, through any symbolic link, of a file that a recording may replace. */
hl_status output_resolve(const char *path, char resolved[PATH_MAX], struct hl_error *error);

/* Works out the names, and marks the environment so that children know what they are. */
hl_status output_prepare(struct output *output, const char *path, struct hl_error *error);

/* The caller owns `file`. While it is open, no other process replaces the recording. */
hl_status output_create(struct output *output, int *file, struct hl_error *error);

/* Only the first call of these three has any effect. */

/* The program has started: takes the wanted name, unless it belongs to another process. */
void output_claim(struct output *output);
/* The runtime ends without having run a program: keeps the file only if it replaces nothing. */
void output_keep_if_harmless(struct output *output);
void output_discard(struct output *output);

#endif
