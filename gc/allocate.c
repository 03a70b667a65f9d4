/* All space comes from a generation's list of gaps; a new region is one big gap. So the holes that
 * pins and sweeps leave are used before the heap grows. */
#include "gc/bits.h"
#include "gc/region.h"

#include <sys/mman.h>
#include <unistd.h>

enum { UNITS_IN_LARGE_REGION = 8, LEAST_SPARSE_SIZE = 128 * KIB };

static hl_status collect_as_last_resort(struct heap *heap, enum gc_reason reason)
{
    return heap_collect(heap, (struct collection_request){OLDEST, reason, true, true});
}

/* Gaps that are too small move to the back of the list, where smaller objects still find them. Only
 * a few are tried, so that a big object does not pay for thousands of holes. */
static hl_status find_young_gap(struct heap *heap, uint64_t extent)
{
    struct gap_list *gaps = &heap->generations[GEN0].gaps;
    bool at_limit = heap->held + heap->config.region_size > heap->limit;
    size_t tries = at_limit ? gaps->count : gaps->count < heap->config.heaps ? 0 : 8;
    if (heap->config.heaps > 1 && gaps->first)
        gap_rotate(gaps);
    for (; tries > 0 && gaps->first; tries--, gap_rotate(gaps))
        if (gap_extent(gaps->first) >= extent)
            return HL_OK;

    struct gap_list holes = *gaps;
    *gaps = (struct gap_list){0};
    hl_status status = region_acquire(heap, GEN0, heap->config.region_size);
    if (holes.first) {
        *(gaps->last ? &gaps->last->next : &gaps->first) = holes.first;
        gaps->last = holes.last;
        gaps->count += holes.count;
    }
    return status;
}

/* The fast paths in <heaplab/vm.h> and toyvm/host.h prefetch AHEAD bytes past each new object. A
 * prefetch from a page that was never touched costs a walk of the page tables every time, so each
 * new context first reads those pages. Past the heap's first few MiB, huge pages make that rare. */
static void touch_ahead(const struct heap *heap, const char *start, uint64_t length)
{
    enum { AHEAD = 8192, PAGE = 4096, FIRST_BYTES = 6 << 20 };
    uint64_t first = (uint64_t)(start - heap->base) + AHEAD;
    uint64_t end = min_u64(first + length + PAGE, min_u64(heap->reserved, FIRST_BYTES));
    for (uint64_t at = first; at < end; at += PAGE)
        (void)((const volatile char *)heap->base)[at];
}

hl_status heap_take_context(struct heap *heap, uint64_t extent, char **start, char **end)
{
    struct generation_space *young = &heap->generations[GEN0];
    TRY(heap_collect_if_due(heap, 0));
    hl_status status = find_young_gap(heap, extent);
    if (status == HL_HEAP_FULL) {
        TRY(collect_as_last_resort(heap, GC_OUT_OF_SPACE_SMALL));
        status = find_young_gap(heap, extent);
    }
    TRY(status);

    /* With a tiny budget, a few threads' unused contexts must not spend it. */
    uint64_t usual = min_u64(heap->config.context_size, round_up(young->budget / 8, WORD));
    uint64_t length = min_u64(max_u64(extent, usual), gap_extent(young->gaps.first));
    *start = memset(gap_carve(heap, &young->gaps, NULL, length), 0, length);
    *end = *start + length;
    touch_ahead(heap, *start, length);
    young->received += length;
    return HL_OK;
}

/* First fit. */
static hl_status find_old_gap(struct heap *heap, enum generation generation, uint64_t extent,
                              struct gap **previous)
{
    *previous = NULL;
    for (struct gap *gap = heap->generations[generation].gaps.first; gap; gap = gap->next) {
        if (gap_extent(gap) >= extent)
            return HL_OK;
        *previous = gap;
    }
    uint64_t least = round_up(extent, heap->config.region_size);
    uint64_t usual = max_u64(least, UNITS_IN_LARGE_REGION * heap->config.region_size);
    /* Near the limit, spare room here would starve the small generations. */
    bool roomy = generation == LOH && usual <= (heap->limit - heap->held) / 2;
    return region_acquire(heap, generation, roomy ? usual : least);
}

static uint32_t take_shape(struct heap *heap, uint64_t size, uint32_t slots)
{
    uint32_t index =
        heap->first_free_shape ? heap->first_free_shape - 1 : (uint32_t)heap->large_shapes.count++;
    if (heap->first_free_shape)
        heap->first_free_shape = heap->large_shapes.items[index].next_free;
    heap->large_shapes.items[index] = (struct large_shape){.size = size, .slots = slots};
    return index;
}

bool heap_is_sparse_at(const struct heap *heap, uint64_t size)
{
    return heap->config.sparse && size >= LEAST_SPARSE_SIZE;
}

/* A page that is given back to the kernel reads as zeros. */
static void *clear_old(const struct heap *heap, char *start, uint64_t extent)
{
    if (!heap_is_sparse_at(heap, extent))
        return memset(start, 0, extent);
    uint64_t page = (uint64_t)getpagesize(), head = -(uintptr_t)start % page;
    uint64_t pages = (extent - head) / page * page;
    if (madvise(start + head, pages, MADV_DONTNEED) != 0)
        memset(start + head, 0, pages);
    memset(start + head + pages, 0, extent - head - pages);
    return memset(start, 0, head);
}

/* Pinned objects count against the large heap's budget. Frozen ones count against none. */
hl_status heap_allocate_old(struct heap *heap, enum generation generation, uint32_t type,
                            uint64_t size, uint32_t slots, struct hl_object **object)
{
    uint64_t extent = extent_for(heap, size);
    bool large = size >= LARGE_OBJECT_SIZE;
    if (large && !vec_reserve(heap->allocator, &heap->large_shapes, heap->large_shapes.count + 1))
        return HL_NO_MEMORY;
    if (generation != FROZEN)
        TRY(heap_collect_if_due(heap, extent));
    struct gap *previous;
    hl_status status = find_old_gap(heap, generation, extent, &previous);
    if (status == HL_HEAP_FULL) {
        TRY(collect_as_last_resort(heap, GC_OUT_OF_SPACE_LARGE));
        status = find_old_gap(heap, generation, extent, &previous);
    }
    TRY(status);

    *object = clear_old(
        heap, gap_carve(heap, &heap->generations[generation].gaps, previous, extent), extent);
    (*object)->header = large ? large_header(type, take_shape(heap, size, slots))
                              : small_header(type, size, slots) | HEADER_OLD;
    bit_set(heap->starts, word_of(heap, *object));
    region_of(heap, *object)->objects++;
    region_of(heap, *object)->occupied += extent;
    if (generation != FROZEN)
        heap->generations[LOH].received += extent;
    return HL_OK;
}
