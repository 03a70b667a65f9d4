#include "lab/run/glossary.h"

uint32_t glossary_number(struct glossary *glossary, const char *name)
{
    const uint64_t *known = map_find(&glossary->by_address, (uintptr_t)name);
    uint32_t number = known ? (uint32_t)*known : 0;
    if (!known)
        glossary->out_of_memory |=
            !names_intern(&system_allocator, &glossary->names, name, strlen(name), &number) ||
            !map_put(&system_allocator, &glossary->by_address, (uintptr_t)name, number);
    return number;
}

void glossary_end_run(struct glossary *glossary)
{
    map_free(&system_allocator, &glossary->by_address);
}

uint32_t glossary_site(struct glossary *glossary, uint32_t stack)
{
    return stack ? (uint32_t)stack_top(&glossary->stacks, stack)->function
                 : glossary_number(glossary, UNKNOWN_NAME);
}

void glossary_free(struct glossary *glossary)
{
    glossary_end_run(glossary);
    names_free(&system_allocator, &glossary->names);
    stack_table_free(&system_allocator, &glossary->stacks);
}

bool row_for(struct map *rows, uint64_t key, size_t *row)
{
    const uint64_t *known = map_find(rows, key + 1);
    *row = known ? *known : rows->count;
    return known || map_put(&system_allocator, rows, key + 1, *row);
}
