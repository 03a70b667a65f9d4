/* The records of a strategy that lets the runtime follow its objects for it, by weak handle or tag.
 * A binding (bindings.h) ties each record to its object. The strategy itself is then only a rule
 * for which objects get a record, and what each one weighs.
 *
 * A record keeps its slot for life. Its ticket adds part of the id, so a ticket that outlives its
 * record, in a tag or an index, matches no later one. */
#ifndef PROFILERS_ROSTER_ROSTER_H
#define PROFILERS_ROSTER_ROSTER_H

#include "base/map.h"
#include "base/random.h"
#include "base/vec.h"
#include "profilers/common/support.h"

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>
#include <pthread.h>
#include <stdatomic.h>

struct record {
    hl_id id; /* 0 in a free slot */
    hl_class_id type;
    uint64_t bytes;
    union {
        hl_clr_handle handle;
        hl_jobject weak; /* or NULL, if a tag is enough */
        uint32_t next_free;
    };
};

struct origin {
    hl_function_id site;
    uint64_t birth;
};

/* Records whose objects have the same hash code. */
struct hash_link {
    uint32_t hash, next; /* a slot + 1, 0 at the end, or NO_SLOT if it is in no chain */
};

#define NO_SLOT UINT32_MAX

/* All but `weight` are optional, and all run under the roster's lock. */
struct roster_rule {
    double (*weight)(const struct hl_env *env, uint64_t bytes);
    /* Whether a candidate gets `slot`. To make room, it may name another's in `*evict`. */
    bool (*admit)(struct hl_env *env, uint64_t bytes, uint32_t slot, uint32_t *evict);
    void (*died)(struct hl_env *env, uint32_t slot);
    void (*destroy)(struct hl_env *env);
    bool keeps_origins;
    double (*span)(const struct hl_env *env, uint32_t slot);
};

struct roster {
    const struct roster_rule *rule;
    void *rule_state;
    uint64_t interval; /* for a strategy that is fed samples */
    _Atomic uint64_t collections;

    pthread_mutex_t lock; /* guards the rest; never held across a call into the runtime */
    VEC(struct record) records;
    VEC(struct origin) origins;
    uint32_t first_free; /* a slot + 1, or 0 */
    hl_id last_id;
    struct random random;

    /* The bindings' own. */
    struct map index; /* address -> ticket, or hash code + 1 -> first slot + 1 */
    VEC(struct hash_link) links;
    VEC(uint64_t) newest; /* the ticket of each thread's last record, which is not chained yet */
    VEC(struct record) spent; /* whose handles or references are to go when that is next safe */
    unsigned readers;         /* threads that may be using a handle or reference without the lock */
    _Atomic uint64_t swept_at;
};

/* Sets env->profiler. */
hl_status roster_create(struct hl_env *env, const struct roster_rule *rule);
void roster_destroy(struct hl_env *env);
hl_status roster_list(struct hl_env *env, hl_tracked_visitor *visit, void *user);

/* Destroys the handles of spent records, unless someone is reading. Calls the runtime. */
void roster_release_spent(struct hl_env *env);

/* The rest need the lock. */

/* Gives the record an id and a slot. NO_SLOT if the rule turns it down, or if memory ran out, which
 * stops the profiler. `evicted->id` is 0 unless another record made way. */
uint32_t roster_add(struct hl_env *env, struct record record, hl_function_id site,
                    struct record *evicted);
/* For a record whose object has died. */
struct record roster_bury(struct hl_env *env, uint32_t slot);
/* For a record that has left its slot, and whose handle cannot be destroyed yet. */
void roster_spend(struct hl_env *env, struct record record);
hl_status roster_describe(const struct hl_env *env, uint32_t slot, struct hl_tracked *tracked);

static inline uint64_t ticket_for(const struct roster *roster, uint32_t slot)
{
    return (roster->records.items[slot].id & INT32_MAX) << 32 | (slot + 1);
}

/* NO_SLOT if the record is gone. */
static inline uint32_t slot_of_ticket(const struct roster *roster, uint64_t ticket)
{
    uint32_t slot = (uint32_t)ticket - 1;
    bool current = slot < roster->records.count && roster->records.items[slot].id &&
                   ticket_for(roster, slot) == ticket;
    return current ? slot : NO_SLOT;
}

#endif
