/* A word for each object that moves with it but takes no room in the heap, like the unused bytes in
 * a .NET header. The words lie in a mapping parallel to the heap, one for each MIN_OBJECT_SIZE
 * bytes, so no two objects share one and moving them needs no memory. */
#ifndef GC_SPARE_H
#define GC_SPARE_H

#include "gc/object.h"

struct heap;

/* All zeros is a closed one. It must not move while it is open. */
struct spare_words {
    uint64_t *words;
    struct spare_words *next;
};

/* False if there is no address space for it. */
bool spare_words_open(struct heap *heap, struct spare_words *spare);
/* Accepts one that is closed. */
void spare_words_close(struct heap *heap, struct spare_words *spare);

/* A new object's word holds whatever was there before, so its owner must set it. */
uint64_t *spare_word_of(const struct heap *heap, const struct spare_words *spare,
                        const struct hl_object *object);

/* For the collector: the objects that lay at `from` now lie at `to`, and fill `length` bytes. */
void spare_words_move(const struct heap *heap, const char *from, const char *to, uint64_t length);

#endif
