/* What the agent knows of a managed object's memory. The runtime promises none of it. */
#ifndef ADAPTERS_CLR_AGENT_LAYOUT_H
#define ADAPTERS_CLR_AGENT_LAYOUT_H

#include "base/memory.h"

#include <heaplab/strategy.h>

enum { SMALLEST_OBJECT = 24 };

static inline uint32_t *word_at(uint64_t address)
{
    return (uint32_t *)address; // NOLINT(performance-no-int-to-ptr): the runtime's ids are pointers
}

/* What GetObjectSize2 would say. A class starts with its flags and its base size. If the top flag
 * is set, the low 16 bits are an element's size, and the object has a length after its class. */
static inline uint64_t size_from_layout(hl_address object, hl_class_id type)
{
    uint32_t flags = *word_at(type), base_bytes = *word_at(type + 4);
    if (!(flags >> 31))
        return base_bytes;
    return max_u64(base_bytes + (uint64_t)*word_at(object + 8) * (flags & 0xFFFF), SMALLEST_OBJECT);
}

/* An object's header is the eight bytes before it, and the runtime uses only the last four. */
static inline uint32_t *tag_word(hl_address object)
{
    return word_at(object - 8);
}

#endif
