/* A profiler's answer, added up by class. */
#ifndef TRACE_TYPE_TALLIES_H
#define TRACE_TYPE_TALLIES_H

#include "base/map.h"
#include "base/vec.h"
#include "profapi/answers.h"

/* Stands for a class of 0, which cannot be a key. */
#define UNKNOWN_CLASS UINT64_MAX

struct type_tally {
    hl_class_id type;
    struct tally tally;
};

/* Set the allocator, and leave the rest zero. */
struct type_tallies {
    const struct hl_allocator *allocator;
    struct tally total;
    VEC(struct type_tally) types; /* in the order they were first met */
    struct map places;
    bool out_of_memory;
};

/* A visitor whose `user` is the tallies. */
void type_tallies_add(void *tallies, const struct hl_tracked *object);
void type_tallies_free(struct type_tallies *tallies);

#endif
