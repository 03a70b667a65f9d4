/* Holds the figures of one profile to the truth.
 *
 * The fair figure is the truth itself or, for a profiler that takes the runtime's samples, what the
 * samples that it was sent stand for. Chance plays no part in either, so most profilers can be held
 * to it exactly. The first run of the traps shows whether this one can. */
#ifndef LAB_CHECK_PROFILE_JUDGE_H
#define LAB_CHECK_PROFILE_JUDGE_H

#include "check/finding.h"
#include "lab/check/profile_bias.h"
#include "lab/check/profile_figures.h"

enum profile_rule {
    RULE_NONE,  /* the profile is not looked at */
    RULE_FIRST, /* this run of the traps is to find the rule */
    RULE_SITES, /* it has only true sites and, if it is of live objects, none where all are dead */
    RULE_EXACT  /* and each figure is the fair one */
};

/* What a profiler is held to. */
struct profile_standard {
    enum profile_rule rule;
    struct profile_detail detail;
    bool uses_samples;
    double capacity; /* it has been seen to hold this many samples without dropping any */
};

/* What else the judge must know of a run. */
struct profile_run {
    const struct trap_program *traps; /* NULL for any other program */
    bool heard_every_object;          /* the profiler had a callback for each allocation */
    bool holds_objects;               /* with strong handles, in the last collection */
};

/* It holds no pointers, so a child can leave it for its parent. */
struct profile_reading {
    struct profile_standard standard; /* with what this profile has added to it */
    bool is_sound;                    /* it was judged, and had no fault */
    bool is_exact;
    uint64_t figures; /* that were judged, and in which the profile has something */
    struct tallies tallies;
};

/* Set the reading's standard and leave the rest zero. `finding` is left alone if there is none.
 * Fails only if memory runs out. */
hl_status profile_judge(const struct profile_truth *truth, const struct profile_file *file,
                        const struct profile_run *run, struct profile_reading *reading,
                        struct finding *finding);

#endif
