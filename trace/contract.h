/* What a legal event stream is; docs/internals/fidelity.md lists the rules. The checker is shown
 * each event in order, keeps the heap that they imply, and measures the collections on the way.
 * Replay runs it over every recording, and watch.h over a live surface.
 *
 * A stream that leaves the heap undefined, such as two objects in one place, ends the checking with
 * HL_CORRUPT. Any other breach is noted, and the checking goes on. */
#ifndef TRACE_CONTRACT_H
#define TRACE_CONTRACT_H

#include "trace/derived.h"
#include "trace/reader.h"

struct object_totals {
    uint64_t objects, bytes;
};

/* The figures by which docs/internals/fidelity.md compares runtimes. */
struct collection_figures {
    /* By the oldest generation collected. */
    uint64_t collections[HL_CLR_GEN2 + 1], ranges[HL_CLR_GEN2 + 1], survivors[HL_CLR_GEN2 + 1];
    uint64_t moved, overlapping; /* ranges that moved; those that landed on another's source */
    uint64_t examined_bytes[HL_CLR_GENERATIONS], surviving_bytes[HL_CLR_GENERATIONS];
    uint64_t gen0_examined, gen0_surviving; /* the same, in the collections that nobody induced */
    uint64_t uninduced_ranges, uninduced_survivors;
};

struct contract {
    const struct hl_allocator *allocator;
    enum surface surface;
    bool has_ranges;
    derived_visitor *died; /* optional */
    void *user;

    uint64_t breaches;
    struct hl_error first_breach;
    struct object_totals born, present;
    struct collection_figures figures;

    /* With ranges: the heap, and the latest collection. Without: the samples that are alive. */
    struct derived_heap heap;
    struct derived_collection collection, after;
    VEC(struct derived_object) samples;
    struct map sample_places; /* by number */
    struct map sample_at;     /* an address -> the number of the latest sample that came to it */

    uint64_t started;       /* how many collections have */
    uint64_t born_at_start; /* how many objects there had been by the latest */
    unsigned generation;    /* the oldest that it collects */
    bool collecting, induced, applied, suspended, triggered;
    uint64_t number;               /* in the latest GCStart */
    uint64_t blocking, background; /* the numbers that await their GCEnd, or 0 */
};

void contract_init(struct contract *contract, const struct recording_header *header,
                   const struct hl_allocator *allocator);
void contract_free(struct contract *contract);

/* A new object or sample, of which the caller fills in the address, type and size. `stored` is good
 * until the next event. */
hl_status contract_birth(struct contract *contract, const struct derived_object *object,
                         bool frozen, struct derived_object **stored, struct hl_error *error);

/* Any other record. */
hl_status contract_see(struct contract *contract, const struct record *record,
                       struct hl_error *error);

/* Moves and frees the objects of the collection under way, whose ranges must all have come. Its
 * finish does so too, if nobody has. */
hl_status contract_apply(struct contract *contract, struct hl_error *error);

/* NULL if the sample has died, or never was. */
struct derived_object *contract_sample(const struct contract *contract, uint64_t number);

/* NULL if no living sample is there. */
struct derived_object *contract_sample_at(const struct contract *contract, hl_address address);

/* Visits every object or sample that has not died. */
void contract_visit(const struct contract *contract, derived_visitor *visit, void *user);

/* Where the words for this breach go: NULL for all but the first. */
struct hl_error *contract_count_breach(struct contract *contract);
#define BREACH(contract, ...) error_append(contract_count_breach(contract), __VA_ARGS__)

/* For contract.c: what concerns bounds and ranges. */
hl_status contract_take_bounds(struct contract *contract, const struct collection_edge *edge,
                               struct derived_collection *into, struct hl_error *error);
hl_status contract_take_ranges(struct contract *contract, const struct record *record,
                               struct hl_error *error);
void contract_check_destinations(struct contract *contract);
void contract_bury(void *user, struct derived_object *object);

#endif
