#include "gc/spare.h"

#include "gc/heap.h"

#include <sys/mman.h>

static size_t mapping_size(const struct heap *heap)
{
    return heap->reserved / MIN_OBJECT_SIZE * sizeof(uint64_t);
}

bool spare_words_open(struct heap *heap, struct spare_words *spare)
{
    void *words = mmap(NULL, mapping_size(heap), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (words == MAP_FAILED)
        return false;
    *spare = (struct spare_words){words, heap->spare_words};
    heap->spare_words = spare;
    return true;
}

void spare_words_close(struct heap *heap, struct spare_words *spare)
{
    if (!spare->words)
        return;
    struct spare_words **link = &heap->spare_words;
    while (*link != spare)
        link = &(*link)->next;
    *link = spare->next;
    munmap(spare->words, mapping_size(heap));
    *spare = (struct spare_words){0};
}

uint64_t *spare_word_of(const struct heap *heap, const struct spare_words *spare,
                        const struct hl_object *object)
{
    return &spare->words[offset_of(heap, object) / MIN_OBJECT_SIZE];
}

/* A run that overlaps its old place has slid down, so going upward reads each word before it is
 * overwritten. */
void spare_words_move(const struct heap *heap, const char *from, const char *to, uint64_t length)
{
    for (uint64_t done = 0; done < length;) {
        const struct hl_object *object = (const struct hl_object *)(to + done);
        size_t old_index = offset_of(heap, from + done) / MIN_OBJECT_SIZE;
        for (const struct spare_words *spare = heap->spare_words; spare; spare = spare->next)
            *spare_word_of(heap, spare, object) = spare->words[old_index];
        done += object_extent(heap, object);
    }
}
