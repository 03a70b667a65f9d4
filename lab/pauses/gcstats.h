/* Every collection of a source, with what it cost and who asked for it. A collection that heaplab
 * or a profiler forced is listed, since the runtime counts it, but is in no figure about the
 * program. */
#ifndef LAB_PAUSES_GCSTATS_H
#define LAB_PAUSES_GCSTATS_H

#include "base/memory.h"
#include "lab/run/source.h"

/* delays.c */
enum { MAX_REMEMBERED_STRETCHES = 256 };

/* All zeros is an empty one. */
struct gc_delays {
    uint64_t count, longest_ns;
    uint64_t total_ns; /* A moment counts once, however many threads were delayed in it. */

    /* The latest stretches in which some thread was delayed. They are in order, and apart. */
    struct {
        uint64_t start_ns, end_ns;
    } stretches[MAX_REMEMBERED_STRETCHES];
    size_t stretch_count;
};

/* Delays come in the order of their ends, or nearly so. */
void gc_delays_add(struct gc_delays *delays, uint64_t start_ns, uint64_t end_ns);

enum { MAX_COLLECTIONS = 2000000, MAX_STACK_MIB = 256 };

/* 0 to 2 are the generations themselves. JVMTI alone does not tell them. */
enum { GENERATION_UNKNOWN = 3 };

enum gc_kind { KIND_UNKNOWN, KIND_BLOCKING, KIND_BACKGROUND, KIND_FOREGROUND };
enum asker { ASKED_BY_NOBODY, ASKED_FORCED, ASKED_NOT_FORCED, ASKED_BY_HEAPLAB };

/* What a pause is measured in. Without times, a pause's work is the bytes that survived it, since a
 * tracing collector visits those. A background collection pauses for no work. The program's own
 * work is the bytes that it allocates. */
enum pause_measure { MEASURE_NONE, MEASURE_WORK, MEASURE_TIME };

struct gc_event {
    uint64_t index;
    unsigned generation;
    enum gc_kind kind;
    const char *reason; /* NULL if unknown */
    enum asker asker;
    uint32_t stack; /* of whoever asked: its number in `stacks` + 1, or 0 */

    /* The pause is the sum of all that it took, and includes the wait for threads to stop. */
    uint64_t start_ns, suspend_ns, pause_ns, end_ns;

    bool has_stats, has_before;
    struct hl_clr_heap_stats stats; /* `bytes_before` may come from the bounds, with no history */
    uint64_t allocated;             /* since the collection before; needs the history */
    bool knows_tenured;
    uint64_t tenured; /* the bytes of the objects that it added to gen2 */

    /* From a JVM's GC log, in its own words; `name` is NULL for any other source. The log gives
     * only the whole heap's size, which `stats` holds as that of generation 0. */
    const char *name, *cause;
    uint64_t log_id;
};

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
    enum pause_measure measure;
    bool knows_sizes, knows_allocation, knows_stacks;
    bool on_dotnet, has_gc_log;
    const char *warning; /* or NULL */
    VEC(struct gc_event) events;
    struct names stacks; /* method names, innermost first, with a newline after each */
    struct names texts;  /* the names and causes */
    struct gc_delays delays[DELAY_KINDS];
    uint64_t end_ns;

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

/* For gcstats.c: fills in what comes before `span`. `request` says how a toy source is run. */
hl_status gc_events_read(const struct experiment *experiment, struct record_request request,
                         struct gcstats *stats, struct hl_error *error);

static inline uint64_t all_generations(const uint64_t bytes[HL_CLR_GENERATIONS])
{
    uint64_t sum = 0;
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        sum += bytes[generation];
    return sum;
}

static inline bool is_induced(const struct gc_event *event)
{
    return event->asker == ASKED_FORCED || event->asker == ASKED_NOT_FORCED;
}

static inline double ratio_of(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static inline bool knows_after(const struct gc_event *event)
{
    return event->has_stats || (event->name && event->has_before);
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

/* logged.c */
/* Starts an event from a collection's first step. `stats` keeps its texts. */
hl_status gc_logged_begin(struct gcstats *stats, const struct gc_step *step, uint64_t at_ns,
                          struct gc_event *event);

/* For every step, the first included. */
void gc_logged_add(struct gc_event *event, const struct gc_step *step, uint64_t at_ns);

/* requests.c */
struct gc_request {
    uint64_t thread, reason;
    uint32_t stack; /* as in a gc_event */
    bool own, served;
};

/* All zeros is an empty one. */
struct gc_requests {
    VEC(struct gc_request) waiting; /* the oldest first */
    VEC(char) text;
    uint64_t stack_bytes;
};

/* From a RECORD_TRIGGER, whose stack goes into `stacks`. HL_LIMIT past MAX_STACK_MIB. */
hl_status gc_requests_add(struct gc_requests *requests, const struct record *record,
                          struct names *stacks);
void gc_requests_drop(struct gc_requests *requests, uint64_t thread);

/* The one that the next collection answers, or NULL. They are served in turn, and one may take
 * several collections or pauses. */
const struct gc_request *gc_requests_serve(struct gc_requests *requests);

void gc_requests_free(struct gc_requests *requests);

#endif
