/* The names and stacks that a result refers to by number. Unlike a runtime's ids, these outlast the
 * run, and classes or methods of one name are one. */
#ifndef LAB_RUN_GLOSSARY_H
#define LAB_RUN_GLOSSARY_H

#include "base/names.h"
#include "trace/stacks.h"

#define UNKNOWN_NAME "(unknown)"

/* All zeros is an empty one. Once memory has run out, the numbers that it gives mean nothing. */
struct glossary {
    struct names names;
    struct stack_table stacks; /* each frame's function is the number of a name */
    struct map by_address;
    bool out_of_memory;
};

/* Quick for a pointer that it has seen, so the text there must stay as it is until
 * glossary_end_run. */
uint32_t glossary_number(struct glossary *glossary, const char *name);
void glossary_end_run(struct glossary *glossary);

static inline const char *glossary_name(const struct glossary *glossary, uint64_t number)
{
    return glossary->names.texts.items[number];
}

/* The name of a stack's innermost method. */
uint32_t glossary_site(struct glossary *glossary, uint32_t stack);

void glossary_free(struct glossary *glossary);

/* Numbers keys from 0 in the order they are first met, for rows kept in an array. Any key but
 * UINT64_MAX will do. False when memory runs out. */
bool row_for(struct map *rows, uint64_t key, size_t *row);

#endif
