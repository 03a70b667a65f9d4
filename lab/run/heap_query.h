/* Asks a strategy what is on the heap. The source is run from its start, and stops after chosen
 * collections so that an analysis can list what the strategy tracks there. Collections are numbered
 * from 1. */
#ifndef LAB_RUN_HEAP_QUERY_H
#define LAB_RUN_HEAP_QUERY_H

#include "lab/run/origin_log.h"
#include "lab/run/source.h"
#include "trace/reader.h"

/* The strategy that answers a query, and what its answers are good for. */
struct answerer {
    const struct hl_strategy *strategy; /* NULL if it is a recording's own, and not built in */
    const char *name;
    uint32_t answers; /* enum hl_answers */
    bool is_own;      /* a recording's censuses are its answers */
    bool by_count;    /* it follows a share of the objects, chosen whatever their size */

    /* These are known only once it has answered. */
    bool estimates;
    bool counted;        /* totals by type are the runtime's own count, and exact */
    const char *warning; /* about the source, or NULL */
};

/* False if its samples have no weights. */
static inline bool answerer_gives_totals(const struct answerer *answerer)
{
    return gives_totals(&(struct hl_strategy){.answers = answerer->answers});
}

/* For parts of its total. A share has none, since nothing says which part holds the large objects
 * that it passed over. */
static inline bool answerer_has_intervals(const struct answerer *answerer)
{
    return answerer->estimates && answerer_gives_totals(answerer) && !answerer->by_count;
}

/* Whether the source is a recording whose own strategy knows no sites, but whose samples do. */
static inline bool has_samples_beside_censuses(const struct experiment *experiment)
{
    const struct source_traits *traits = &experiment->traits;
    return (traits->answers & HL_ANSWERS_CENSUS) && traits->lacks_objects && !traits->lacks_sites;
}

/* With no strategy, it is a recording's own, or else `side-table`. */
hl_status answerer_choose(const struct experiment *experiment, const struct hl_strategy *strategy,
                          struct answerer *answerer, struct hl_error *error);

/* The start of the program, when the heap was empty. */
static inline bool is_start(struct landmark landmark)
{
    return landmark.kind == LANDMARK_NONE && landmark.collections == 0;
}

/* A census knows only types and counts, unless the recording has CAPTURED_CENSUS_OBJECTS. */
enum census_use { CENSUS_NEVER, CENSUS_IF_NO_REPLAY, CENSUS_FIRST };

struct timeline_point {
    enum landmark_kind kind; /* LANDMARK_NONE if it is not known to be a full collection */
    bool never_finished;
    uint64_t end; /* gives the order in which they ended, where that can differ; otherwise 0 */
};

/* A source's collections, in the order of their numbers. */
struct timeline {
    VEC(struct timeline_point) points;
    /* The collection that a question means, if that is not the last full one; and the same for a
     * question that needs a full one. Each is 0 if there is none. */
    uint64_t preferred, preferred_full;
    bool only_censuses; /* No other collection counts as a full one. */
};

static inline bool timeline_is_full(const struct timeline *line, uint64_t number)
{
    return line->points.items[number - 1].kind != LANDMARK_NONE;
}

static inline void timeline_free(struct timeline *line)
{
    vec_free(&system_allocator, &line->points);
}

typedef VEC(struct census_object) census_object_list;

/* Fill in the first fields and leave the rest zero. */
struct heap_query {
    const struct experiment *experiment;
    struct answerer *answerer; /* NULL runs a toy source under no strategy */
    struct origin_log log;
    enum census_use census_use;
    bool may_use_histograms; /* The question is about the heap, and not about a strategy. */
    bool wants_ids; /* A census is to give its objects one by one, if the recording has them. */
    /* It stops at these two, and at every full collection between. With a `from` of 0 it stops only
     * at `to`, unless `from_start` is set. A `to` of 0 is the source's default collection. */
    uint64_t from, to;
    bool from_start;
    hl_status (*arrive)(void *user, struct heap_query *query, struct hl_error *error); /* or NULL */
    /* Called before a toy source runs, to attach more listeners. May be NULL. */
    hl_status (*prepare)(void *user, struct hub *hub, struct hl_error *error);
    void *user;

    struct landmark at;
    struct timeline passed;                   /* the collections so far; free it */
    const struct census *census;              /* if this stop's answer is one */
    const census_object_list *census_objects; /* if that census gives them */
    const census_rows *histogram;             /* if this stop has one that is to be used */
};

hl_status heap_query_run(struct heap_query *query, struct hl_error *error);

/* From `arrive`: visits what the answerer holds alive, and adds it up. */
hl_status heap_query_list(struct heap_query *query, heap_entry_visitor *visit, void *user,
                          struct hl_live *total, struct hl_error *error);

/* Every collection of the source. For the toy that takes a run. Free it whatever the status. */
hl_status timeline_find(const struct experiment *experiment, struct answerer *answerer,
                        struct timeline *found, struct hl_error *error);

/* Fails unless the timeline has that collection, and with `full`, unless it is a full one. */
hl_status timeline_check(const struct timeline *line, uint64_t collection, bool full,
                         struct hl_error *error);

/* Adds to a message the few full collections on either side of that one. */
void timeline_name_full(const struct timeline *line, uint64_t near, struct hl_error *error);

/* For the drivers. */
__typeof__(source_read_graph) toy_read_graph, recording_read_graph;
__typeof__(timeline_find) toy_list_collections, recording_list_collections;
__typeof__(heap_query_run) toy_stop_at_collections, recording_stop_at_collections;
bool query_stops_at(const struct heap_query *query, struct landmark landmark);
hl_status query_attach_origin_log(struct heap_query *query, hl_profiler *profiler,
                                  struct hl_error *error);

/* calibration.c */
/* Visits what origin_log_list would, scaled, and then what is left of each row of the histogram. */
hl_status list_calibrated(struct origin_log *log, const census_rows *histogram,
                          heap_entry_visitor *visit, void *user);

#endif
