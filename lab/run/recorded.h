/* A recording as a source, and the recording of a toy run. */
#ifndef LAB_RUN_RECORDED_H
#define LAB_RUN_RECORDED_H

#include "lab/run/trial.h"
#include "trace/replay.h"

/* What the runs of one recording share. */
struct recorded {
    struct recording recording;
    struct hl_error warning; /* all that a reader of the results should know; may be empty */
    bool breach_noted;
    pthread_mutex_t lock; /* guards those two while runs go at once */
};

/* Reads the experiment's source and points the experiment at it. Strategy settings that the user
 * left alone become the recorded ones. Free `recorded->recording` whatever the status. */
hl_status recorded_open(struct recorded *recorded, struct experiment *experiment,
                        struct hl_error *error);

/* One replay, under at most one strategy: what a `struct trial` is on the toy. */
struct rerun {
    const struct experiment *experiment;
    struct replay replay;
    struct progress progress;
    hl_profiler *profiler;
    struct judge judge;
    struct digest *digest;
    struct outcome outcome;
};

/* These four behave like their namesakes in trial.h. A checked rerun takes its answers
 * and its truth at the recording's last landmark, if it can go on from there, and its costs at the
 * end. */
hl_status rerun_open(struct rerun *rerun, const struct experiment *experiment,
                     const struct hl_strategy *strategy, bool checked, struct hl_error *error);
hl_status rerun_play(struct rerun *rerun, struct hl_error *error);
void rerun_close(struct rerun *rerun);
hl_status rerun_run(const struct experiment *experiment, const struct hl_strategy *strategy,
                    bool checked, struct outcome *outcome, struct hl_error *error);

/* For a caller that drives the replay itself: adds what it found amiss to the recording's warning.
 */
void rerun_take_warning(struct rerun *rerun);

/* Where a checked rerun takes its answers: LANDMARK_NONE for the end of the file. */
struct landmark answering_point(const struct recording *recording);

/* Plays a toy source under the strategy, and records it with a last census. Closes `file`. */
hl_status record_toy_run(const struct experiment *experiment, const struct hl_strategy *strategy,
                         int file, struct hl_error *error);

#endif
