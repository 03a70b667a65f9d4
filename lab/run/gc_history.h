/* Every collection of a source, as its records tell of it: why it came, who asked for it, how long
 * it paused, and the heap's size around it. */
#ifndef LAB_RUN_GC_HISTORY_H
#define LAB_RUN_GC_HISTORY_H

#include "base/memory.h"
#include "lab/run/source.h"

/* gc_delays.c */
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

    /* Its place in the file, in counts of records, or 0: the latest `started` record as it began,
     * and on the CLR surface its GCEnd. */
    uint64_t start_record, end_record;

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

/* All zeros is an empty one. */
struct gc_history {
    enum pause_measure measure;
    bool knows_sizes, knows_allocation, knows_stacks;
    bool on_dotnet, has_gc_log;
    const char *warning; /* or NULL */
    VEC(struct gc_event) events;
    struct names stacks; /* method names, innermost first, with a newline after each */
    struct names texts;  /* the names and causes */
    struct gc_delays delays[DELAY_KINDS];
    uint64_t end_ns;
};

/* Fills an empty history; free it whatever the status. `request` says how a toy source is run. */
hl_status gc_history_read(const struct experiment *experiment, struct record_request request,
                          struct gc_history *history, struct hl_error *error);
void gc_history_free(struct gc_history *history);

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

static inline bool knows_after(const struct gc_event *event)
{
    return event->has_stats || (event->name && event->has_before);
}

/* gc_logged.c */
/* Starts an event from a collection's first step. `history` keeps its texts. */
hl_status gc_logged_begin(struct gc_history *history, const struct gc_step *step, uint64_t at_ns,
                          struct gc_event *event);

/* For every step, the first included. */
void gc_logged_add(struct gc_event *event, const struct gc_step *step, uint64_t at_ns);

/* gc_requests.c */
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
