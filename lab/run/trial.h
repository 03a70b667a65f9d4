/* One run of one source on a fresh VM, under at most one strategy. Between opening and playing, a
 * caller may attach more profilers to `vm`; between playing and closing, it may question them. */
#ifndef LAB_RUN_TRIAL_H
#define LAB_RUN_TRIAL_H

#include "base/watched_allocator.h"
#include "lab/run/lookups.h"
#include "lab/run/source.h"
#include "referee/referee.h"

struct trial {
    const struct experiment *experiment;
    struct watched_allocator memory; /* the VM's */
    hl_vm *vm;
    hl_profiler *profiler;
    struct player player;
    bool refereed;
    struct referee referee;
    struct digest *digest;
    struct lookups lookups;
    uint64_t pause_started_ns;
    unsigned open_pauses;
    struct outcome outcome;
};

/* `strategy` may be NULL. HL_UNSUPPORTED if it cannot run here. The trial must not move, and must
 * be closed whether or not this succeeds. */
hl_status trial_open(struct trial *trial, const struct experiment *experiment,
                     const struct hl_strategy *strategy, bool refereed, struct hl_error *error);

/* For an open trial with no referee: adds up the time in collections, as the outcome's `pause_ns`.
 */
void trial_time_pauses(struct trial *trial);

/* Plays the source and the ending, shuts the VM down, and fills in the outcome. */
hl_status trial_play(struct trial *trial, struct hl_error *error);

void trial_close(struct trial *trial);

/* Plays the source under the request's strategy, and records it with a last census. `warning` may
 * be NULL. */
hl_status record_toy_run(const struct experiment *experiment, const struct record_request *request,
                         int file, const char **warning, struct hl_error *error);

#endif
