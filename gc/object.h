/* An object is [header][reference slots][payload][padding to 8][one tag word per tagging profiler].
 * With tag.bytes=0 the tag words lie elsewhere (spare.h).
 * Its size runs from the header to the end of the payload; its extent covers all of it.
 *
 * A slot is an 8-byte word on every machine, so that sizes and addresses are the same everywhere.
 * A 4-byte pointer fills the first half of its slot, and the second half stays NULL.
 *
 * The header is one word:
 *
 *     63      40 39       25 24       8 7    0
 *     |  type   |   slots   |   size   | flags |    a small object
 *     |  type   |  index of its shape  | flags |    a large one
 *     |             extent             | flags |    a gap
 */
#ifndef GC_OBJECT_H
#define GC_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hl_object {
    uint64_t header;
    uint64_t words[]; /* the slots come first */
};

enum {
    HEADER_OLD = 1, /* not in gen0, so a store into it needs the barrier */
    HEADER_LARGE = 2,
    HEADER_GAP = 4,
    HEADER_PINNED = 8, /* only during a collection */
    /* The other four bits count the collections that an object in a survivor space has lived
     * through, which HotSpot calls its age. */
    ONE_SURVIVAL = 16,
    MOST_SURVIVALS = 15,

    WORD = 8,
    MIN_OBJECT_SIZE = 16,
    LARGE_OBJECT_SIZE = 85000,
    MAX_TYPES = 1 << 24,
};

/* The slots of an object can be read as one array of pointers, which is this many times as long. */
enum { POINTERS_PER_SLOT = WORD / sizeof(struct hl_object *) };

/* Whether a slot, local or handle leads to an object. It may also hold NULL, or an immediate: a
 * word whose low bit is set, which the collector must leave alone. */
static inline bool is_reference(const struct hl_object *value)
{
    return value && !((uintptr_t)value & 1);
}

static inline struct hl_object **slot_at(const struct hl_object *object, size_t slot)
{
    return (struct hl_object **)object->words + slot * POINTERS_PER_SLOT;
}

/* The object that a slot leads to, or NULL if it leads to none. */
static inline struct hl_object *slot_target(const struct hl_object *object, size_t slot)
{
    struct hl_object *value = *slot_at(object, slot);
    return is_reference(value) ? value : NULL;
}

static inline uint64_t small_header(uint32_t type, uint64_t size, uint32_t slots)
{
    return (uint64_t)type << 40 | (uint64_t)slots << 25 | size << 8;
}

static inline uint64_t large_header(uint32_t type, uint32_t shape)
{
    return (uint64_t)type << 40 | (uint64_t)shape << 8 | HEADER_LARGE | HEADER_OLD;
}

static inline uint32_t header_type(uint64_t header)
{
    return (uint32_t)(header >> 40);
}

static inline uint32_t object_type(const struct hl_object *object)
{
    return header_type(object->header);
}

static inline uint64_t small_object_size(const struct hl_object *object)
{
    return object->header >> 8 & 0x1FFFF;
}

static inline uint32_t small_object_slots(const struct hl_object *object)
{
    return object->header >> 25 & 0x7FFF;
}

static inline unsigned survivals_of(const struct hl_object *object)
{
    return object->header / ONE_SURVIVAL & MOST_SURVIVALS;
}

static inline bool is_large(const struct hl_object *object)
{
    return __builtin_expect((object->header & HEADER_LARGE) != 0, 0);
}

static inline uint32_t large_shape_index(const struct hl_object *object)
{
    return (uint32_t)(object->header >> 8);
}

/* Free space is tiled with gaps, so that a region can always be walked. */
struct gap {
    uint64_t header;
    struct gap *next; /* only in a gap that is on a list */
};

static inline uint64_t gap_extent(const void *gap)
{
    return *(const uint64_t *)gap >> 8;
}

static inline void fill_with_gap(char *start, const char *end)
{
    if (start < end)
        *(uint64_t *)start = (uint64_t)(end - start) << 8 | HEADER_GAP;
}

#endif
