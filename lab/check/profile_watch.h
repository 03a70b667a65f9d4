/* One run's part in --profile, in the child: it clears the last run's profile away, gathers the
 * truth, and judges what the profiler wrote. A profile counts only if this run wrote it. */
#ifndef LAB_CHECK_PROFILE_WATCH_H
#define LAB_CHECK_PROFILE_WATCH_H

#include "check/session.h"
#include "lab/check/profile_judge.h"

#include <sys/stat.h>

struct profile_terms {
    const char *name; /* as it was given; a relative one is in the profiler's own folder */
    enum profile_measure measure;
    /* A file that was there before the check. It is the user's, and is left alone, until the
     * profiler writes to it. All zeros if there was none. */
    struct stat older;
    enum surface surface; /* that the standard is for, once the traps have been run */
    struct profile_standard standard;
    const struct trap_program *traps; /* NULL for any other program */
};

static inline bool is_standard_output(const char *name)
{
    return name[0] == '-' && !name[1];
}

struct profile_result {
    bool was_judged;
    struct profile_reading reading;
    bool has_finding;    /* the run's finding is about the profile */
    bool replaced_older; /* so the profile may have some of that file in it, and was not judged */
};

struct profile_watch {
    const struct profile_terms *terms;
    bool has_older;
    int output; /* takes standard output, if that is the profile */
    bool is_judged;
    struct profile_run run;
    struct profile_truth truth;
};

/* In the profiler's folder, before it is loaded. What the watch takes goes with the process. */
hl_status profile_watch_start(struct profile_watch *watch, const struct profile_terms *terms,
                              struct hl_error *error);

/* After the session has been played, and before it is closed. */
void profile_watch_stop(struct profile_watch *watch, const struct check_session *session);

/* After the session has been closed, which is a profiler's last chance to write. The finding's kind
 * is FOUND_NOTHING if there is none. */
struct finding profile_watch_judge(struct profile_watch *watch, struct profile_result *result);

#endif
