/* What each thread ran. The events stay packed as they were recorded, at about three bytes each,
 * and are unpacked by every walk. A walk is balanced whatever the events were: each STEP_ENTER is
 * matched by one of the three steps that end a call, innermost first. */
#ifndef LAB_CALLS_CALLS_H
#define LAB_CALLS_CALLS_H

#include "lab/output/json.h"
#include "lab/run/source.h"

struct call_thread {
    uint64_t first_time;
    size_t slot, start, end; /* where its events are */
};

typedef VEC(uint8_t) packed_calls;

struct call_name {
    char *text;
    bool kept; /* by the filter */
};

struct call_log {
    bool timed;          /* if not, time counts events */
    const char *warning; /* or NULL */
    const char *filter;
    VEC(struct call_name) names; /* by number; the first is the namespaces that were recorded */
    VEC(packed_calls) slots;
    uint64_t bytes;
    VEC(struct call_thread) threads; /* in the order of their first events */
};

/* `filter` may be NULL. Free the log whatever the status. */
hl_status call_log_read(const struct experiment *experiment, const char *filter,
                        struct call_log *log, struct hl_error *error);
void call_log_free(struct call_log *log);

enum step_kind {
    STEP_ENTER,
    STEP_LEAVE,
    STEP_UNWOUND,    /* by an exception */
    STEP_UNFINISHED, /* when the thread or the recording ended */
    STEP_LOAD,
    STEP_JIT, /* at its end */
    STEP_THROW,
    STEP_CATCH
};

struct call_step {
    enum step_kind kind;
    size_t thread; /* from 1, counting only those that have a step */
    size_t depth;  /* of the calls around it */
    size_t name;
    uint64_t time;
    uint64_t duration; /* of a call or a compilation that ends here */
    uint64_t inside;   /* the part of it that went to other calls and compilations */
};

static inline bool ends_call(enum step_kind kind)
{
    return kind == STEP_LEAVE || kind == STEP_UNWOUND || kind == STEP_UNFINISHED;
}

typedef void call_visitor(void *user, const struct call_step *step);

/* One thread after another. HL_LIMIT if calls nest deeper than any stack could. */
hl_status call_log_walk(const struct call_log *log, call_visitor *visit, void *user);

/* For one name, or one thread. */
struct call_tally {
    size_t subject; /* the name's number, or the thread's */
    uint64_t calls, unwound, compilations, loads, throws;
    uint64_t total, self; /* times; a recursive call is in `total` once */
    uint64_t threads;

    size_t running, last_thread;
};

struct call_counts {
    VEC(struct call_tally) names; /* the most called first */
    VEC(struct call_tally) threads;
    bool out_of_memory;
};

/* Free the counts whatever the status. */
hl_status call_log_count(const struct call_log *log, struct call_counts *counts);
void call_counts_free(struct call_counts *counts);

/* report.c */
enum call_view { VIEW_LOG, VIEW_COUNTS, VIEW_TRACE };

/* A trace is JSON, whatever the format. */
hl_status print_calls(const struct experiment *experiment, const struct call_log *log,
                      enum call_view view, enum format format, FILE *out);

#endif
