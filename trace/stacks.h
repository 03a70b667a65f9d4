/* Call stacks, stored once each as a tree. A stack is the number of its innermost frame, and 0 is
 * the empty one. A caller's number is always lower than its callee's. */
#ifndef TRACE_STACKS_H
#define TRACE_STACKS_H

#include "base/map.h"
#include "base/vec.h"

/* A deeper stack loses its outermost frames, and reports put this name in their place. */
#define OMITTED_FRAMES "(more frames)"
enum { MAX_STACK_DEPTH = 256, MAX_STACK_FRAMES = 1 << 24 };

struct stack_frame {
    uint64_t function;
    uint32_t caller;
};

/* All zeros is an empty one. */
struct stack_table {
    VEC(struct stack_frame) frames;
    struct map numbers;
    uint32_t latest[MAX_STACK_DEPTH]; /* by depth: the next stack most likely starts the same way */
};

static inline const struct stack_frame *stack_top(const struct stack_table *table, uint32_t stack)
{
    return &table->frames.items[stack - 1];
}

/* `functions` is innermost first. False when memory runs out, or the table is full. */
bool stack_intern(const struct hl_allocator *allocator, struct stack_table *table,
                  const uint64_t functions[], uint32_t depth, uint32_t *stack);

/* The reverse, for as many innermost frames as fit. Returns how many that is. */
uint32_t stack_read(const struct stack_table *table, uint32_t stack, uint32_t capacity,
                    uint64_t functions[]);

void stack_table_free(const struct hl_allocator *allocator, struct stack_table *table);

#endif
