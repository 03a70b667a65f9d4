/* Adds to a strategy's answer what few strategies keep: where and when each object was allocated,
 * and its generation. The log is a second profiler on the same hub. It hears of each new object
 * just after the strategy does, and asks the strategy for that object's id. So it is still the
 * strategy alone that says which object is which. */
#ifndef LAB_RUN_ORIGIN_LOG_H
#define LAB_RUN_ORIGIN_LOG_H

#include "lab/run/symbols.h"
#include "profapi/answers.h"
#include "trace/client.h"

enum origin_need {
    NEEDS_BIRTHS = 1 << 0,
    NEEDS_STACKS = 1 << 1,
    NEEDS_GENERATIONS = 1 << 2,
    NEEDS_ALLOCATED = 1 << 3,
    NEEDS_CLOCKS = 1 << 4
};

enum { GENERATION_FROZEN = HL_CLR_GENERATIONS };

/* One tracked object, or with no id, a sum of several. What was not needed is 0. */
struct heap_entry {
    hl_id id;
    uint32_t type, stack; /* in the symbols */
    uint64_t birth;       /* how many collections had finished by then */
    unsigned generation;
    struct tally tally;
    uint64_t clock; /* the origin log's, at its birth */
};

typedef void heap_entry_visitor(void *user, const struct heap_entry *entry);

struct allocated {
    uint32_t type, stack;
    struct tally tally;
};

/* Set `needs` and `symbols`, and leave the rest zero. It must not move while the hub stands. */
struct origin_log {
    struct client client;
    unsigned needs;
    struct symbols *symbols;

    struct hl_profiler *subject;
    struct hl_env *env; /* its own, on the control thread */
    uint64_t collections;
    bool amid_birth;    /* the subject may have an object that the origin log is yet to hear of */
    struct map origins; /* id -> birth << 32 | stack */
    uint64_t clock;     /* the bytes allocated so far; an estimate under a sampler */
    struct map clocks;  /* by id */
    struct stack_table stacks; /* of the runtime's function ids */
    VEC(uint32_t) named;       /* for each of those, the symbols' stack, or 0 until it is needed */
    VEC(struct allocated) allocated;
    struct map allocated_rows;
    VEC(hl_clr_handle) samples; /* a sampler's objects cannot be found by walking a recording */
    size_t samples_kept, origins_kept; /* how many were left when the dead were last dropped */
    bool out_of_memory;
};

/* Straight after the subject, with the seed that it got. */
hl_status origin_log_attach(struct origin_log *log, struct hl_profiler *subject, uint64_t seed,
                            struct hl_error *error);

/* Call after each collection. */
void origin_log_count_collection(struct origin_log *log);

/* Visits all that the subject tracks. Call it only when the subject may be asked. */
hl_status origin_log_list(struct origin_log *log, heap_entry_visitor *visit, void *user);

/* With NEEDS_ALLOCATED: visits all that has been allocated so far, summed by type and stack. */
void origin_log_list_allocated(struct origin_log *log, heap_entry_visitor *visit, void *user);

/* With NEEDS_BIRTHS: whether the subject once tracked the id, and has not said that it died. */
static inline bool origin_log_awaits_death(const struct origin_log *log, hl_id id)
{
    return map_find(&log->origins, id) != NULL;
}

/* After the hub is destroyed. */
void origin_log_free(struct origin_log *log);

/* For origin_log_list.c. */
uint32_t origin_log_type(struct origin_log *log, hl_class_id type);

static inline void tally_merge(struct tally *sum, const struct tally *more)
{
    sum->tracked += more->tracked;
    sum->objects += more->objects;
    sum->bytes += more->bytes;
    sum->variance += more->variance;
}

#endif
