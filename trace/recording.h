/* What a recording says about itself, apart from its events. Texts come from the file: they hold no
 * control characters, and are never NULL. */
#ifndef TRACE_RECORDING_H
#define TRACE_RECORDING_H

#include "base/names.h"
#include "profapi/hub.h"
#include "trace/background.h"

/* The one cause of a JVM's pause that is not heaplab's own doing. */
#define PROGRAM_CAUSE "System.gc()"

/* A program that runs on for longer than this after a signal was not stopped by it. */
#define LONGEST_SHUTDOWN_NS UINT64_C(120000000000)

/* The numbers of these two are part of the format. */
enum recorded_runtime { RECORDED_TOY, RECORDED_CLR, RECORDED_JVM };

enum captured {
    CAPTURED_ALLOCATIONS = 1 << 0, /* ObjectAllocated for every object, with its size */
    CAPTURED_RANGES = 1 << 1,      /* moved and surviving ranges, and generation bounds */
    CAPTURED_SAMPLES = 1 << 2,     /* the runtime's samples, and what became of each */
    CAPTURED_COLLECTIONS = 1 << 3,
    CAPTURED_TIMES = 1 << 4, /* on the toy only if asked for, so that its recordings repeat */
    CAPTURED_SITES = 1 << 5, /* the innermost frame of each sample */
    CAPTURED_THREADS = 1 << 6,
    CAPTURED_CLASS_LOADS = 1 << 7,
    CAPTURED_JIT = 1 << 8,
    CAPTURED_EXCEPTIONS = 1 << 9,
    CAPTURED_TRIGGERS = 1 << 10, /* who asked for each induced collection */
    CAPTURED_CALLS = 1 << 11,
    CAPTURED_CENSUS_OBJECTS = 1 << 12, /* the id, class and size of each object at each census */

    CAPTURED_STACKS = 1 << 16, /* of every allocation or sample */
    CAPTURED_GRAPH = 1 << 17,
    CAPTURED_ATTACHED = 1 << 18 /* it starts in a running program, whose heap was not empty */
};

/* Which of threads, class loads, JIT and exceptions the low half of a CLR event mask asks for. */
uint32_t captured_by_mask(uint32_t low);

struct recording_header {
    uint32_t version; /* of the file's format */
    enum recorded_runtime runtime;
    enum surface surface;
    uint32_t captured;        /* enum captured */
    uint64_t sample_interval; /* the one asked of the runtime, with CAPTURED_SAMPLES */
    uint64_t tag_bytes;       /* what a tag word added to each object in the recorded heap */
    uint64_t seed;
    uint32_t answers; /* the strategy's: enum hl_answers */
    const char *runtime_name, *program, *strategy;
    const char *settings; /* those that were assigned, as KEY=VALUE, separated by spaces */
};

struct census_row {
    const char *type;
    double objects, bytes;
    double deviation; /* the standard one, of `bytes`; negative if the file does not say */
};

typedef VEC(struct census_row) census_rows;

struct census {
    uint64_t collections; /* how many had finished by then */
    uint64_t time_ns;     /* since the recording began */
    bool answered;        /* false if the strategy gives no answers */
    struct hl_live live;
    struct hl_costs costs;
    census_rows rows;      /* one for each class, so two may share a name */
    census_rows histogram; /* the runtime's own count of its heap, or empty */
};

/* The address of each cost, in the order that a file has them. */
#define CENSUS_COSTS(costs)                                                               \
    &(costs)->tag_bytes, &(costs)->runtime_bytes, &(costs)->profiler_bytes,               \
        &(costs)->identity_bytes, &(costs)->tag_peak_bytes, &(costs)->runtime_peak_bytes, \
        &(costs)->profiler_peak_bytes, &(costs)->peak_bytes, &(costs)->callbacks,         \
        &(costs)->queries, &(costs)->visits, &(costs)->touched

/* Replaces the figures of `total` with the histogram's, unless that is empty. */
void histogram_total(const census_rows *histogram, struct hl_live *total);

/* How much garbage a JVM's collection has found among the objects that an agent follows. One that
 * was cancelled finds none. Nor do most of generational ZGC's, which holds on to every tagged
 * object until it is old. The numbers are part of the format. */
enum garbage_found { GARBAGE_NONE, GARBAGE_SOME, GARBAGE_ALL };

/* One line of a JVM's GC log. A collection has several, and those of two may alternate. */
struct gc_step {
    uint64_t id;       /* the n of "GC(n)" */
    uint64_t pause_ns; /* of the pause that has just ended, or 0 */
    bool sized;
    enum garbage_found garbage;
    uint64_t before_bytes, after_bytes;

    /* These count only in a collection's first step. */
    unsigned generation; /* 0 for the young, 1 for that and part of the old, 2 for the old or all */
    bool concurrent;
    const char *name, *cause;

    uint64_t number; /* The reader numbers collections from 1, in the order that they begin. */
};

/* Time that the program lost outside the collector's pauses. The numbers are part of the format. */
enum delay_kind {
    DELAY_STALL,      /* A thread waited for the collector to free memory. */
    DELAY_BY_HEAPLAB, /* heaplab stopped the program for work of its own. */
    DELAY_KINDS
};

struct verification {
    uint64_t agreed;
    uint64_t unannounced; /* objects that the runtime never told any profiler about */
    bool wrong;
    const char *finding; /* the first disagreement; the recorder accepts NULL */
};

/* A point at which the heap held no garbage, as far as the recording can tell. */
struct landmark {
    enum landmark_kind { LANDMARK_NONE, LANDMARK_FULL_COLLECTION, LANDMARK_CENSUS } kind;
    uint64_t record, collections; /* how many of each there had been by then */
    bool out_of_memory;           /* It is the census at the program's first OutOfMemoryError. */
    /* BEFORE is only for the last collection, and the last full one, before that signal. */
    enum { NOT_STOPPING, BEFORE_STOP_REQUEST, AFTER_STOP_REQUEST } shutdown;
};

/* Where one collection lies in the file, in counts of records. */
struct collection_mark {
    struct landmark landmark; /* LANDMARK_NONE, at its finish, unless it is known to be full */
    uint64_t finish;          /* Objects announced after this are younger than it. */
    uint64_t end;             /* later than `finish` if a JVM collects concurrently */
    uint64_t before_next;     /* a JVM has shown most of its deaths by then */
    bool found_nothing;       /* by a JVM's log; see enum garbage_found */
    bool never_finished;      /* .NET used its number up, or the file ends first */
    uint64_t time_ns;         /* on .NET, when it judged the heap */
    uint64_t graph_start, graph_end; /* the end is 0 if it has no graph */
};

typedef VEC(const char *) text_list;

struct recording {
    const struct hl_allocator *allocator;
    struct recording_header header;
    uint64_t file_bytes;
    uint64_t allocations, samples, collections;
    uint64_t interval_in_force;        /* the longest that any sample was taken at */
    uint64_t longest_stretch;          /* the most objects announced with no collection between */
    uint64_t whole_records;            /* all but those of a collection that the file ends in */
    struct landmark settled;           /* the last one */
    VEC(struct collection_mark) marks; /* one for each collection */
    bool has_gc_log;                   /* Without it, each pause of a JVM counts as a collection. */
    uint64_t out_of_memory;  /* the collection of the census at the first such error, or 0 */
    uint64_t unused_numbers; /* how many of `collections` never finished */
    /* The last collection, and the last full one, before the signal that stopped the program; or 0.
     */
    uint64_t before_stop, full_before_stop;
    VEC(const char *) notes;
    text_list fields; /* those of the heap graphs, by number less 1; empty if it got no name */
    background_list backgrounds;
    uint64_t censuses;
    struct census census; /* the last, if there was one */
    bool verified;
    struct verification verification;

    /* Each is a sentence, or empty. */
    const char *refusal;     /* why the recorder could not start */
    const char *stop_reason; /* why the strategy gave up while the program ran */
    struct hl_error warning; /* why the recording ends early, and where */

    struct names texts; /* owns every text above */
};

/* Reads the whole file, which may still be growing, without replaying it. A file that was cut short
 * or is damaged after its header gives HL_OK and a warning. Free it whatever the status. */
hl_status recording_read(const char *path, const struct hl_allocator *allocator,
                         struct recording *recording, struct hl_error *error);
void recording_free(struct recording *recording);

/* The collection that a question about the heap means if it names none, or 0. */
static inline uint64_t default_collection(const struct recording *recording, bool must_be_full)
{
    uint64_t before_stop = must_be_full ? recording->full_before_stop : recording->before_stop;
    if (recording->out_of_memory)
        return recording->out_of_memory;
    return before_stop ? before_stop : recording->settled.collections;
}

static inline uint64_t finished_collections(const struct recording *recording)
{
    return recording->collections - recording->unused_numbers;
}

#endif
