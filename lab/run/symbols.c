#include "lab/run/symbols.h"

uint32_t symbol_number(struct symbols *symbols, const char *name)
{
    const uint64_t *known = map_find(&symbols->by_address, (uintptr_t)name);
    uint32_t number = known ? (uint32_t)*known : 0;
    if (!known)
        symbols->out_of_memory |=
            !names_intern(&system_allocator, &symbols->names, name, strlen(name), &number) ||
            !map_put(&system_allocator, &symbols->by_address, (uintptr_t)name, number);
    return number;
}

void symbols_end_run(struct symbols *symbols)
{
    map_free(&system_allocator, &symbols->by_address);
}

uint32_t symbols_site(struct symbols *symbols, uint32_t stack)
{
    return stack ? (uint32_t)stack_top(&symbols->stacks, stack)->function
                 : symbol_number(symbols, UNKNOWN_NAME);
}

void symbols_free(struct symbols *symbols)
{
    symbols_end_run(symbols);
    names_free(&system_allocator, &symbols->names);
    stack_table_free(&system_allocator, &symbols->stacks);
}

bool row_for(struct map *rows, uint64_t key, size_t *row)
{
    const uint64_t *known = map_find(rows, key + 1);
    *row = known ? *known : rows->count;
    return known || map_put(&system_allocator, rows, key + 1, *row);
}
