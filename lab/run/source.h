/* The one way to run a source: a program for the toy, or a recording. A feature calls the functions
 * here and reads the source's traits, and need not know which kind it has. */
#ifndef LAB_RUN_SOURCE_H
#define LAB_RUN_SOURCE_H

#include "lab/run/result.h"
#include "trace/graph.h"
#include "trace/reader.h"
#include "workloads/source.h"

/* What a source can and cannot tell. All zeros is a program for the toy, which can tell it all. */
struct source_traits {
    enum recorded_runtime runtime;
    /* Its collections have happened already. No setting, seed or strategy changes them, and its
     * collector cannot be looked into. */
    bool is_fixed;
    bool lacks_objects; /* it has only samples of them, or none */
    bool lacks_start;   /* it was attached to a running program */
    bool lacks_sites, lacks_calls, lacks_times;
    bool has_unsound_shares; /* its censuses' intervals for `track.fraction` cannot be trusted */
    const char *strategy;    /* the one that it ran under, or NULL */
    uint32_t answers;        /* that strategy's: enum hl_answers */
    const struct recording *recording; /* for a report to say where it came from, or NULL */
};

/* What all the runs of one command share. */
struct experiment {
    struct source source;
    struct source_traits traits;
    struct recorded *recorded; /* the driver's own */
    struct settings settings;
    uint64_t seed;
    unsigned jobs; /* how many runs may go at once */
    struct progress progress;
    const char *calls;          /* the namespaces whose calls are recorded, or NULL */
    bool lean;                  /* a replay leaves out the derived heap */
    struct conduct *conduct;    /* if set, takes down how the strategy of one run behaves */
    uint64_t callback_limit_ms; /* a binary or a plug-in has hung after this in one callback */
};

struct strategy_list {
    size_t count;
    const struct hl_strategy *items[MAX_COMPARED];
};

extern const struct hl_setting timed_runs_setting;
extern const struct hl_setting *const timing_settings[];

/* Declares the settings of the toy, the strategies, the sources, the hosts and the referee. */
hl_status experiment_declare_settings(struct settings *settings);
hl_status sources_declare_settings(struct settings *settings);

/* Ends with NULL. */
extern const struct source_kind *const file_kinds[];

/* An unknown name's message lists the workloads and file endings. */
hl_status source_find(const char *name, struct source *source, struct hl_error *error);

/* After source_find: reads what the source says about itself. Its own settings and seed stand where
 * the user gave none. Unload it whatever the status. */
hl_status source_load(struct experiment *experiment, bool seed_given, struct hl_error *error);
void source_unload(struct experiment *experiment);

/* What has been found amiss in the source's file so far, or NULL. */
const char *source_warning(const struct experiment *experiment);

/* One run, from start to end. */
struct run_request {
    const struct hl_strategy *strategy; /* may be NULL */
    bool checked;                       /* the strategy is held to the truth */
    bool times_pauses;     /* measures the time in collections; the referee must be off */
    bool must_attach;      /* a strategy that cannot run on this source is a failure, not n/a */
    bool may_lose_objects; /* as in player.h: a scenario may show a fault on purpose */
    FILE *transcript;      /* for what a scenario prints, or NULL */
    struct question_list *questions; /* if set, takes those that a lesson asks */
};

hl_status source_run(const struct experiment *experiment, const struct run_request *request,
                     struct outcome *outcome, struct hl_error *error);

/* The source as a recording, so that what reads records takes one path, and knows only what the
 * surfaces showed. */
struct record_request {
    /* A source that has to be run for it is run under this strategy, which may be NULL. */
    const struct hl_strategy *strategy;
    bool with_objects; /* those that the strategy hears of; or else only collections and calls */
    bool timed;
};

struct record_file {
    const char *path;
    const char *warning; /* about the source, or NULL */
    int scratch;         /* the file in memory that `path` names, or -1 */
    char scratch_path[32];
};

/* Close the file whatever the status. */
hl_status source_record(const struct experiment *experiment, const struct record_request *request,
                        struct record_file *file, struct hl_error *error);
void record_file_close(struct record_file *file);

/* The record is lent for the call. A failure ends the reading, and has set `error`. */
typedef hl_status record_visitor(void *user, const struct reader *reader,
                                 const struct record *record, struct hl_error *error);

/* Both of those, and a visit to each record. A file that is cut short or damaged is read up to that
 * point. */
hl_status source_visit_records(const struct experiment *experiment,
                               const struct record_request *request, record_visitor *visit,
                               void *user, const char **warning, struct hl_error *error);

/* The heap graph after one full collection. */
struct graph_request {
    uint64_t at; /* 0 for the source's default */
    /* Any full collection may turn out to be the last, so the graph so far may be dropped. */
    void (*restart)(void *user);
    graph_visitor *visit;
    void *user;

    /* Set by reading. */
    struct landmark as_of;
    const char *warning; /* or NULL */
};

hl_status source_read_graph(const struct experiment *experiment, struct graph_request *request,
                            struct hl_error *error);

/* What a kind of source implements. The last two are those of heap_query.h. */
struct heap_query;
struct timeline;
struct answerer;
struct source_driver {
    __typeof__(source_load) *load;
    __typeof__(source_unload) *unload;   /* may be NULL */
    __typeof__(source_warning) *warning; /* may be NULL */
    __typeof__(source_run) *run;
    __typeof__(source_record) *record;
    __typeof__(source_read_graph) *read_graph;
    hl_status (*list_collections)(const struct experiment *experiment, struct answerer *answerer,
                                  struct timeline *found, struct hl_error *error);
    hl_status (*stop_at_collections)(struct heap_query *query, struct hl_error *error);
};

extern const struct source_driver toy_driver, recording_driver;

const struct source_driver *source_driver(const struct experiment *experiment);

#endif
