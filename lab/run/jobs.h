/* Independent runs on several cores. VMs share nothing, so results do not depend on how many. */
#ifndef LAB_RUN_JOBS_H
#define LAB_RUN_JOBS_H

#include <heaplab/status.h>
#include <stddef.h>

enum { MAX_JOBS = 256 };

typedef hl_status job(void *user, size_t index, struct hl_error *error);

/* Runs job 0 to count - 1, at most `width` at a time. After a failure no more are started, and the
 * result is that of the lowest index that failed. */
hl_status run_jobs(size_t count, unsigned width, job *run, void *user, struct hl_error *error);

/* The cores that this process may use, but at most four: each run has a heap of its own. */
unsigned default_jobs(void);

#endif
