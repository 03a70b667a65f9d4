/* Reads a recording a record at a time. A record that it gives out is well formed: its classes are
 * known, its texts are clean, and no address plus length overflows. Whether the events make sense
 * together is for contract.h. Names, shapes and frames are kept here, and not given out. */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include "trace/blocks.h"
#include "trace/recording.h"
#include "trace/stacks.h"

struct named {
    uint64_t id;
    const char *name;
};

struct name_table {
    VEC(struct named) entries; /* by number */
    struct map numbers;        /* by id */
};

/* NULL if the id has no name. */
const char *name_table_find(const struct name_table *table, uint64_t id);

struct allocation {
    hl_address address;
    uint64_t bytes;
    uint32_t class_number;
    bool frozen;
    uint32_t stack; /* in the reader's `stacks` */
};

/* The start or finish of a collection. On the JVMTI surface it has only a time. */
struct collection_edge {
    bool collected[HL_CLR_GENERATIONS], induced;
    size_t bound_count;
    const struct hl_clr_bound *bounds;
};

struct fate {
    uint64_t sample;
    hl_address address; /* 0 if it died */
};

struct census_object {
    hl_id id;
    const char *type;
    uint64_t bytes;
};

struct trigger {
    uint64_t reason;
    bool own; /* heaplab or a profiler asked, and not the program */
    size_t depth;
    const char *const *frames; /* innermost first */
};

/* Arrays are lent until the next record is read. Texts last as long as the reader's `texts`. */
struct record {
    enum record_kind kind;
    uint64_t thread; /* the number of its hub_thread */
    uint64_t time_ns;
    size_t count; /* of allocations, ranges, fates or a census's objects */
    union {
        const struct allocation *allocations;
        const struct hl_clr_moved_range *ranges; /* a surviving range moves to where it was */
        const struct fate *fates;
        const struct census_object *census_objects;
        struct {
            struct allocation object;
            uint64_t number, interval;
            hl_function_id site;
        } sample;
        uint64_t freed; /* a sample's number */
        struct collection_edge edge;
        struct hl_clr_heap_stats stats;
        struct signal signal;
        struct trigger trigger;
        struct cursor calls; /* whole events, whose names have been given out */
        struct {
            const char *text;
            bool full, induced;
        } cause;
        const char *text;
        struct gc_step step;
        struct {
            uint64_t kind;      /* enum delay_kind, or one from a later release */
            uint64_t length_ns; /* It ended at `time_ns`. */
        } delay;
        struct census_row row;
        struct census census; /* without its rows or its count of collections */
        struct verification verification;
        struct cursor graph_run; /* for graph_read, which checks it */
        bool graph_is_whole;
    };
};

struct shape {
    uint32_t class_number, bytes, stack;
};

struct thread_position {
    hl_address expected;
    bool frozen;
};

struct reader {
    const struct hl_allocator *allocator;
    struct blocks blocks;
    struct cursor block;
    struct recording_header header;
    uint64_t records; /* given out so far */
    struct names texts;
    uint64_t text_bytes;
    struct name_table classes, functions;
    text_list fields; /* by number, less 1 */
    VEC(struct shape) shapes;
    struct stack_table stacks; /* its frames alone */
    VEC(struct thread_position) threads;
    uint64_t call_names;
    uint64_t samples, last_freed;
    bool may_repeat;      /* version 1 may hold some of the coming objects twice */
    struct map announced; /* those of them that have been given out */
    bool has_gc_log;
    struct map collection_numbers; /* by the id in a JVM's log, plus 1 */

    VEC(struct allocation) allocations;
    VEC(struct hl_clr_bound) bounds;
    VEC(struct hl_clr_moved_range) ranges;
    VEC(struct fate) fates;
    VEC(struct census_object) census_objects;
    const char *trigger_frames[MAX_TRIGGER_FRAMES];
};

/* Reads up to the header. Close it whatever the status. Messages do not name the file. */
hl_status reader_open(struct reader *reader, const char *path, const struct hl_allocator *allocator,
                      struct hl_error *error);
void reader_close(struct reader *reader);

/* The last record of a whole file is RECORD_END. HL_CORRUPT, with a sentence that says where and
 * why, if the file is cut short or damaged here. */
hl_status reader_next(struct reader *reader, struct record *record, struct hl_error *error);

/* Adds a record's row to those of its census, up to one for each class. False when memory runs out.
 */
bool reader_keep_row(const struct reader *reader, const struct record *record, census_rows *rows);

/* For reader.c: decodes one record's fields. HL_CORRUPT if they are malformed. */
hl_status reader_decode(struct reader *reader, struct cursor *fields, struct record *record);

#endif
