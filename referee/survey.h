/* Finding the survivors of a collection. For lab/referee/ alone. */
#ifndef REFEREE_SURVEY_H
#define REFEREE_SURVEY_H

#include "referee/referee.h"

#include <inttypes.h>

static inline bool referee_ok(const struct referee *referee)
{
    return !referee->collector_fault.message[0] && !referee->model.out_of_memory;
}

#define BLAME_COLLECTOR(referee, ...) \
    (referee_ok(referee) ? error_set(&(referee)->collector_fault, __VA_ARGS__) : (void)0)

/* Decides which nodes up to age `scope` should have survived a collection up to age `collected`,
 * sets `found` and `at` in each, and checks the heap against them. */
void survey(struct referee *referee, unsigned collected, unsigned scope);

/* The payload of every object carries a pattern that tells it from all others. Signing also checks
 * that a new object is zeroed. */
void sign_object(struct referee *referee, node_id id);
bool is_signed(const struct referee *referee, node_id id);
/* The node that an object with at least eight bytes of payload claims to be, or 0. */
node_id signer_of(const struct referee *referee, hl_ref object);

/* Before a collection: which of the objects that it takes in do profilers hold? */
void note_held_objects(struct referee *referee, unsigned age);

#endif
