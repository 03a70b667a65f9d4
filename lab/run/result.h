/* What a comparison found, whatever the source was. Reports read nothing else. */
#ifndef LAB_RUN_RESULT_H
#define LAB_RUN_RESULT_H

#include "base/settings.h"
#include "hosts/common/foreign.h"
#include "profapi/hub.h"
#include "profapi/judge.h"

#include <math.h>

enum verdict {
    VERDICT_UNCHECKED,
    VERDICT_EXACT,
    VERDICT_ESTIMATE,
    VERDICT_WRONG,
    VERDICT_NOT_APPLICABLE
};

struct truth {
    uint64_t objects_allocated, bytes_allocated, live_objects, live_bytes;
};

enum { MAX_TIMED_RUNS = 99 };

struct timing {
    unsigned runs;                       /* 0 if it was not timed */
    uint64_t samples_ns[MAX_TIMED_RUNS]; /* one for each round */
    uint64_t median_ns, min_ns, max_ns;
    uint64_t pause_ns; /* the median of the runs' time in collections; 0 if it is not known */
    /* To `none` in the same round. The 95% interval is NaN after a single round. */
    double ratio, ratio_low, ratio_high;
    bool did_other_job; /* as did_same_job says of any timed run */
};

/* What Cachegrind counted in one run with no referee. All zeros if it was not run. */
struct simulation {
    uint64_t instructions, first_level_misses, last_level_misses, mispredictions;
    bool did_other_job;
};

struct lookup_results {
    uint64_t asked, answered, id_sum;
    uint64_t first_wrong; /* its number, from 1; or 0 */
};

/* What one run showed of a foreign binary. */
struct foreign_report {
    struct hl_strategy strategy; /* with the answers that it claimed */
    struct foreign_notes notes;
    struct hl_error misuse;  /* clauses, with semicolons between */
    struct hl_error warning; /* the outcome's, brought back from the child */
    bool crashed;
    struct foreign_report *next;
};

/* What the runtime itself counted in one run, which needs no referee. */
struct heap_summary {
    struct truth totals; /* without the live bytes, on the toy */
    bool has_generations;
    uint64_t collections[HL_CLR_GEN2 + 1]; /* by the oldest generation that they took in */
    uint64_t peak_bytes;                   /* 0 unless it is the toy's */
    double survival;          /* the share of gen0's bytes that survived a collection, or NaN */
    double objects_per_range; /* on the toy, only the referee counts this */
};

static inline double objects_per_range(uint64_t objects, uint64_t ranges)
{
    return ranges ? (double)objects / (double)ranges : NAN;
}

/* One strategy's run. */
struct outcome {
    const struct hl_strategy *strategy;
    const char *surface; /* NULL if it could not start */
    enum verdict verdict;
    struct hl_error note; /* why it is wrong or n/a, or why it stopped; else empty */
    bool declined;        /* attaching the strategy failed, and nothing before that did */
    bool stopped;         /* it gave up part of the way, so its costs are those of that part */
    uint64_t stopped_at, stopped_tracking; /* objects allocated, and tracked, by then */
    bool answered, estimates;
    bool tags_when_asked; /* as in the profiler */
    bool totals;          /* its answer adds up to the live objects and bytes */
    struct hl_live live;
    struct hl_costs costs;
    struct truth truth; /* of this run */
    struct heap_summary heap;
    uint64_t collections, checks;
    uint64_t expectations; /* of a scenario, that held */
    uint64_t digest;
    /* A hash of its last answer, the deaths that it reported, its lookups and its counted costs. */
    uint64_t job;
    struct lookup_results lookups;
    const char *warning;       /* about the source */
    bool needs_heap;           /* on a recording: it cannot be timed without the derived heap */
    uint64_t cpu_ns, pause_ns; /* the second is part of the first; 0 if it was not measured */
    struct timing timing;
    struct simulation simulation;
    struct accuracy *accuracy;            /* with --seeds */
    const struct foreign_report *foreign; /* NULL for any other strategy */
};

enum { MAX_COMPARED = 32 };

struct comparison {
    const char *source;
    uint64_t seed;
    const struct settings *settings;
    struct truth truth;
    const struct recording *recording; /* that the truth is derived from, or NULL */
    const char *warning;
    double survival, objects_per_range; /* as in the heap_summary of `none` */
    bool timed, simulated;
    size_t count;
    struct outcome outcomes[MAX_COMPARED];
};

const char *verdict_name(enum verdict verdict);

static inline uint64_t work_of(const struct hl_costs *costs)
{
    return costs->callbacks + costs->queries + costs->visits + costs->touched;
}

/* Whether a run with no referee, which had this `job`, did all that the refereed one did. A
 * strategy that works only when the referee asks would be measured doing nothing. */
static inline bool did_same_job(const struct outcome *refereed, uint64_t job)
{
    return refereed->job == job && !refereed->tags_when_asked;
}

/* At the end of a run: fills in the profiler's answer, costs and verdict. `judge` is NULL if
 * nothing checked it. */
void outcome_conclude(struct outcome *outcome, hl_profiler *profiler, const struct judge *judge);

/* For a run that failed to start. If the strategy declined, HL_UNSUPPORTED becomes the verdict n/a,
 * HL_LIMIT a stop before the first object, and both HL_OK. Any other failure is the whole run's. */
hl_status outcome_excuse(struct outcome *outcome, hl_status status, const struct hl_error *reason);

#endif
