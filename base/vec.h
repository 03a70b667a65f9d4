/* A growable array of any type. All zeros is an empty one. A failed call changes nothing. */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include "base/memory.h"

#include <stdbool.h>

#define VEC(type)                \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* Returns the new array, or the old one with `capacity` unchanged if memory ran out. */
void *vec_grow(const struct hl_allocator *allocator, void *items, size_t *capacity, size_t wanted,
               size_t item_size);

#define vec_item_size(vec) sizeof(__typeof__(*(vec)->items))

/* These three give false when memory runs out. They evaluate their arguments more than once, but
 * `item` only once. */
#define vec_reserve(allocator, vec, wanted)                                                    \
    ((wanted) <= (vec)->capacity ||                                                            \
     ((vec)->items =                                                                           \
          vec_grow((allocator), (vec)->items, &(vec)->capacity, (wanted), vec_item_size(vec)), \
      (wanted) <= (vec)->capacity))

#define vec_push(allocator, vec, item)                    \
    (vec_reserve((allocator), (vec), (vec)->count + 1) && \
     ((vec)->items[(vec)->count] = (item), (vec)->count++, true))

/* Adds zeroed items until there are at least `wanted`. */
#define vec_extend(allocator, vec, wanted)                                                     \
    ((wanted) <= (vec)->count ||                                                               \
     (vec_reserve((allocator), (vec), (wanted)) &&                                             \
      (memset((vec)->items + (vec)->count, 0, ((wanted) - (vec)->count) * vec_item_size(vec)), \
       (vec)->count = (wanted), true)))

#define vec_free(allocator, vec)                                                   \
    (memory_free((allocator), (vec)->items, (vec)->capacity * vec_item_size(vec)), \
     (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

#endif
