/* What the agent knows of a managed object's memory. The runtime promises none of it. */
#ifndef ADAPTERS_CLR_LAYOUT_H
#define ADAPTERS_CLR_LAYOUT_H

#include "base/memory.h"

#include <heaplab/strategy.h>

enum { SMALLEST_OBJECT = 24 };

static inline uint32_t *word_at(uint64_t address)
{
    return (uint32_t *)address; // NOLINT(performance-no-int-to-ptr): the runtime's ids are pointers
}

/* An object starts with its class. */
static inline hl_class_id class_from_layout(hl_address object)
{
    hl_class_id type;
    memcpy(&type, word_at(object), sizeof type);
    return type;
}

/* A class starts with its flags and its base size. If the top flag is set, the low 16 bits are an
 * element's size, and the object has a length after its class. */
static inline bool has_length(hl_class_id type)
{
    return *word_at(type) >> 31;
}

/* The collector fills a gap with an object that has one-byte elements, but is not an array. */
static inline bool is_gap(hl_class_id type)
{
    enum { CATEGORY = 0xC0000, ARRAY = 0x80000 };
    uint32_t flags = *word_at(type);
    return has_length(type) && (flags & 0xFFFF) == 1 && (flags & CATEGORY) != ARRAY;
}

/* What GetObjectSize2 would say. */
static inline uint64_t size_from_layout(hl_address object, hl_class_id type)
{
    uint64_t base_bytes = *word_at(type + 4), element_bytes = *word_at(type) & 0xFFFF;
    if (!has_length(type))
        return base_bytes;
    return max_u64(base_bytes + *word_at(object + 8) * element_bytes, SMALLEST_OBJECT);
}

/* Of an offset in an array. The base size counts the header, which lies before the object. */
static inline uint64_t offset_in_element(hl_class_id type, uint64_t offset)
{
    uint64_t first = *word_at(type + 4) - 8;
    return (offset - first) % (*word_at(type) & 0xFFFF);
}

static inline hl_address reference_at(uint64_t slot)
{
    hl_address target;
    memcpy(&target, word_at(slot), sizeof target);
    return target;
}

/* An object's header is the eight bytes before it, and the runtime uses only the last four. */
static inline uint32_t *tag_word(hl_address object)
{
    return word_at(object - 8);
}

#endif
