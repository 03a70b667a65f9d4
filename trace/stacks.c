#include "trace/stacks.h"

#include "base/random.h"

static bool has_top(const struct stack_table *table, uint32_t stack, struct stack_frame frame)
{
    return stack && stack_top(table, stack)->function == frame.function &&
           stack_top(table, stack)->caller == frame.caller;
}

/* 0 on failure. Frames with equal hashes take successive odd keys. */
static uint32_t find_or_add(const struct hl_allocator *allocator, struct stack_table *table,
                            struct stack_frame frame)
{
    uint64_t key = mix64(mix64(frame.function) + frame.caller) | 1;
    for (const uint64_t *found; (found = map_find(&table->numbers, key)); key += 2)
        if (has_top(table, (uint32_t)*found, frame))
            return (uint32_t)*found;
    size_t number = table->frames.count + 1;
    if (number > MAX_STACK_FRAMES || !vec_reserve(allocator, &table->frames, number) ||
        !map_put(allocator, &table->numbers, key, number))
        return 0;
    table->frames.items[table->frames.count++] = frame;
    return (uint32_t)number;
}

bool stack_intern(const struct hl_allocator *allocator, struct stack_table *table,
                  const uint64_t functions[], uint32_t depth, uint32_t *stack)
{
    *stack = 0;
    for (uint32_t level = 0; level < depth; level++) {
        struct stack_frame frame = {functions[depth - 1 - level], *stack};
        if (!has_top(table, table->latest[level], frame))
            table->latest[level] = find_or_add(allocator, table, frame);
        if (!(*stack = table->latest[level]))
            return false;
    }
    return true;
}

uint32_t stack_read(const struct stack_table *table, uint32_t stack, uint32_t capacity,
                    uint64_t functions[])
{
    uint32_t depth = 0;
    for (; stack && depth < capacity; stack = stack_top(table, stack)->caller)
        functions[depth++] = stack_top(table, stack)->function;
    return depth;
}

void stack_table_free(const struct hl_allocator *allocator, struct stack_table *table)
{
    vec_free(allocator, &table->frames);
    map_free(allocator, &table->numbers);
}
