/* A seeded program for the toy that uses what a recording must carry: threads that come and go,
 * calls, exceptions, pins, finalizers, large objects, and collections of every kind. */
#ifndef TESTS_TRACE_TOY_PROGRAM_H
#define TESTS_TRACE_TOY_PROGRAM_H

#include "tests/trace/fixtures.h"
#include "toyvm/host.h"

/* A VM with a small nursery, and the settings of the VM and of every strategy. */
hl_vm *toy_create(const char *assignments, struct settings *settings);

/* Ends with a full collection, and shuts the VM down. */
void toy_run(hl_vm *vm, uint64_t seed, unsigned steps);

struct toy_result {
    struct hl_live live;
    struct hl_costs costs;
};

/* Runs the program under the strategy. With a scratch file, it is also recorded, with a census. */
struct toy_result toy_profile(const struct hl_strategy *strategy, const char *assignments,
                              uint64_t seed, unsigned steps, const struct scratch *scratch);

#endif
