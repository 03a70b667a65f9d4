/* Every collection of a source, with what it cost and who asked for it. A collection that heaplab
 * or a profiler forced is listed, since the runtime counts it, but is in no figure about the
 * program. */
#ifndef LAB_PAUSES_GCSTATS_H
#define LAB_PAUSES_GCSTATS_H

#include "lab/run/gc_history.h"

struct gc_rollup {
    uint64_t count, induced, not_forced;
    uint64_t pause, longest_pause; /* in the measure */
    uint64_t peak_bytes, allocated, promoted, tenured;
    uint64_t sized;         /* how many have their statistics */
    uint64_t known_tenured; /* and for how many the tenured bytes are known */
};

/* The induced collections that have one kind and one stack. */
struct gc_caller {
    enum asker asker;
    uint32_t stack;
    uint64_t count, pause;
};

struct gcstats {
    struct gc_history history;
    uint64_t span; /* the whole run in the measure, less heaplab's own pauses and delays */
    struct gc_rollup all,
        generations[GENERATION_UNKNOWN + 1]; /* of the program's own collections */
    struct gc_rollup own, total;   /* of those that heaplab forced, and of both kinds together */
    VEC(struct gc_caller) callers; /* the costliest first */

    /* With timed toy runs: how many, and the range of their total pauses. This is the median one.
     */
    unsigned runs;
    uint64_t least_pause, most_pause;
};

/* `strategy`, which may be NULL, and `timed` are for a toy source. Free it whatever the status. */
hl_status gcstats_find(const struct experiment *experiment, const struct hl_strategy *strategy,
                       bool timed, struct gcstats *stats, struct hl_error *error);
void gcstats_free(struct gcstats *stats);

static inline double ratio_of(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

/* In the measure. */
uint64_t gc_pause(const struct gcstats *stats, const struct gc_event *event);

/* Empty if there is none. */
const char *gc_stack(const struct gcstats *stats, uint32_t stack);

/* One line of a stack. */
struct frame_name {
    const char *text;
    int length;
};

/* Takes the next from `*stack`. Its length is 0 at the end. */
struct frame_name next_frame(const char **stack);

/* The innermost method outside the runtime's own API for collecting. `api` gets the method of that
 * API which it called. Either may be empty. */
struct frame_name culprit_of(const char *stack, struct frame_name *api);

#endif
