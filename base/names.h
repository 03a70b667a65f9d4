/* A set of strings, numbered from 0 in the order they were first added. All zeros is an empty one.
 * A string never moves once it is in. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/map.h"
#include "base/vec.h"

struct names {
    VEC(char *) texts;
    struct map by_hash;
};

/* Finds or adds the text, which must hold no NUL. False when memory runs out. */
bool names_intern(const struct hl_allocator *allocator, struct names *names, const char *text,
                  size_t length, uint32_t *index);
void names_free(const struct hl_allocator *allocator, struct names *names);

#endif
