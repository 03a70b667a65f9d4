/* One run of one source on a fresh VM, under at most one strategy. Between opening and playing, a
 * caller may attach more profilers to `vm`; between playing and closing, it may question them. */
#ifndef LAB_RUN_TRIAL_H
#define LAB_RUN_TRIAL_H

#include "lab/run/digest.h"
#include "lab/run/result.h"
#include "referee/referee.h"
#include "workloads/source.h"

/* What all the runs of one command share. */
struct experiment {
    struct source source;
    struct settings settings;
    uint64_t seed;
    unsigned jobs; /* how many runs may go at once */
    struct progress progress;
    struct recorded *recorded; /* if the source is a recording, which is rerun (recorded.h) */
    const char *calls;         /* the namespaces whose calls are recorded, or NULL */
    bool lean;                 /* its reruns leave out the derived heap */
    struct conduct *conduct;   /* if set, takes down how the strategy of one trial behaves */
};

struct strategy_list {
    size_t count;
    const struct hl_strategy *items[MAX_COMPARED];
};

/* Declares every setting there is. */
hl_status experiment_declare_settings(struct settings *settings);

struct trial {
    const struct experiment *experiment;
    struct hl_allocator allocator; /* the VM's */
    atomic_bool starved;           /* that has refused a request */
    hl_vm *vm;
    hl_profiler *profiler;
    struct player player;
    bool refereed;
    struct referee referee;
    struct digest *digest;
    struct outcome outcome;
};

/* `strategy` may be NULL. HL_UNSUPPORTED if it cannot run here. The trial must not move, and must
 * be closed whether or not this succeeds. */
hl_status trial_open(struct trial *trial, const struct experiment *experiment,
                     const struct hl_strategy *strategy, bool refereed, struct hl_error *error);

/* Plays the source and the ending, shuts the VM down, and fills in the outcome. */
hl_status trial_play(struct trial *trial, struct hl_error *error);

void trial_close(struct trial *trial);

/* All three. A strategy that cannot run here is an outcome, not a failure. */
hl_status trial_run(const struct experiment *experiment, const struct hl_strategy *strategy,
                    bool refereed, struct outcome *outcome, struct hl_error *error);

#endif
