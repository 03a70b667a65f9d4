/* Adds to a strategy's answer what few strategies keep: where and when each object was allocated,
 * and its generation. The ledger is one more profiler, which hears of each new object just after
 * the strategy and asks it for the id. Which object is which stays the strategy's word. */
#ifndef LAB_RUN_LEDGER_H
#define LAB_RUN_LEDGER_H

#include "lab/run/glossary.h"
#include "profapi/answers.h"
#include "trace/client.h"

enum ledger_need {
    NEEDS_BIRTHS = 1 << 0,
    NEEDS_STACKS = 1 << 1,
    NEEDS_GENERATIONS = 1 << 2,
    NEEDS_ALLOCATED = 1 << 3,
    NEEDS_CLOCKS = 1 << 4
};

enum { GENERATION_FROZEN = HL_CLR_GENERATIONS };

/* One tracked object, or with no id, a sum of several. What was not needed is 0. */
struct sighting {
    hl_id id;
    uint32_t type, stack; /* in the glossary */
    uint64_t birth;       /* how many collections had finished by then */
    unsigned generation;
    struct tally tally;
    uint64_t clock; /* the ledger's, at its birth */
};

typedef void sighting_visitor(void *user, const struct sighting *sighting);

struct allocated {
    uint32_t type, stack;
    struct tally tally;
};

/* Set `needs` and `glossary`, and leave the rest zero. It must not move while the hub stands. */
struct ledger {
    struct client client;
    unsigned needs;
    struct glossary *glossary;

    struct hl_profiler *subject;
    struct hl_env *env; /* its own, on the control thread */
    uint64_t collections;
    bool amid_birth;    /* the subject may have an object that the ledger is yet to hear of */
    struct map origins; /* id -> birth << 32 | stack */
    uint64_t clock;     /* the bytes allocated so far; an estimate under a sampler */
    struct map clocks;  /* by id */
    struct stack_table stacks; /* of the runtime's function ids */
    VEC(uint32_t) named; /* for each of those, the glossary's stack, or 0 until it is needed */
    VEC(struct allocated) allocated;
    struct map allocated_rows;
    VEC(hl_clr_handle) samples; /* a sampler's objects cannot be found by walking a recording */
    size_t samples_kept;
    bool out_of_memory;
};

/* Straight after the subject, with the seed that it got. */
hl_status ledger_attach(struct ledger *ledger, struct hl_profiler *subject, uint64_t seed,
                        struct hl_error *error);

/* Call after each collection. */
void ledger_count_collection(struct ledger *ledger);

/* Visits all that the subject tracks. Call it only when the subject may be asked. */
hl_status ledger_list(struct ledger *ledger, sighting_visitor *visit, void *user);

/* With NEEDS_ALLOCATED: visits all that has been allocated so far, summed by type and stack. */
void ledger_list_allocated(struct ledger *ledger, sighting_visitor *visit, void *user);

/* With NEEDS_BIRTHS: whether the subject once tracked the id, and has not said that it died. */
static inline bool ledger_awaits_death(const struct ledger *ledger, hl_id id)
{
    return map_find(&ledger->origins, id) != NULL;
}

/* After the hub is destroyed. */
void ledger_free(struct ledger *ledger);

/* For ledger_list.c. */
uint32_t ledger_type(struct ledger *ledger, hl_class_id type);

static inline void tally_merge(struct tally *sum, const struct tally *more)
{
    sum->tracked += more->tracked;
    sum->objects += more->objects;
    sum->bytes += more->bytes;
    sum->variance += more->variance;
}

#endif
