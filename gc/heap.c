#include "gc/heap.h"

#include "base/bulk.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MIN_MARK_STACK = 1024, SMALL_HEAP_SIZE = 2 * HUGE_PAGE_SIZE };

/* Address space costs nothing until it is touched, so one mapping holds the heap and its tables at
 * their largest, and a pointer finds its card, mark and region by subtraction. */
static bool map_range(struct heap *heap, size_t reserved)
{
    size_t bitmap = reserved / WORD / 8, cards = reserved >> CARD_SHIFT;
    size_t bricks = cards * sizeof *heap->bricks;
    size_t units = (reserved >> heap->unit_shift) * sizeof *heap->units;
    size_t size = reserved + 2 * bitmap + cards + bricks + units;
    char *base = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        return false;
    /* Huge pages save a growing heap most of its page faults. They begin a little way in, so that a
     * small heap does not pay for whole ones. */
    if (reserved > SMALL_HEAP_SIZE)
        madvise(base + SMALL_HEAP_SIZE, reserved - SMALL_HEAP_SIZE, MADV_HUGEPAGE);
    heap->base = base;
    heap->reserved = reserved;
    heap->mapping_size = size;
    heap->marks = (uint64_t *)(base + reserved);
    heap->starts = (uint64_t *)(base + reserved + bitmap);
    heap->cards = (uint8_t *)(base + reserved + 2 * bitmap);
    heap->bricks = (uint32_t *)(heap->cards + cards);
    heap->units = (struct unit *)(heap->cards + cards + bricks);
    return true;
}

/* Under `ulimit -v`, or with 32-bit addresses, a heap that took all it could would leave nothing
 * for malloc, stacks and other heaps. Four may run at once, and together they take half. */
static uint64_t fair_reservation(void)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return min_u64(limit.rlim_cur, SIZE_MAX) / 8;
}

static hl_status init(struct heap *heap, const struct heap_config *config,
                      const struct heap_listener *listener, const struct hl_allocator *allocator)
{
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    *heap = (struct heap){
        .config = *config,
        .collector = config->collector,
        .listener = *listener,
        .allocator = allocator,
        .unit_shift = (unsigned)__builtin_ctzll(config->region_size),
        .choices = random_stream(config->seed, "collector"),
        .limit = config->limit ? min_u64(config->limit, 16 * machine) : machine,
    };
    for (int generation = GEN0; generation <= LOH; generation++)
        heap->generations[generation].budget = config->budget[generation];
    heap->collector->init(heap);
    handle_table_open(heap, &heap->finalizable, HANDLE_FINALIZER, allocator);

    /* Twice the limit leaves room for large regions among scattered small ones. Where address space
     * is rationed, the heap makes do with less. */
    uint64_t wanted = 2 * (heap->limit >> heap->unit_shift);
    uint64_t most = config->limit ? SIZE_MAX / 2 : fair_reservation();
    size_t units = min_u64(wanted, most >> heap->unit_shift);
    while (units > 0 && !map_range(heap, units << heap->unit_shift))
        units /= 2;
    heap->is_rationed = units < wanted;
    return units > 0 && vec_reserve(allocator, &heap->mark_stack, MIN_MARK_STACK) ? HL_OK
                                                                                  : HL_NO_MEMORY;
}

hl_status heap_create(const struct settings *settings, uint64_t seed,
                      const struct heap_listener *listener, const struct hl_allocator *allocator,
                      struct heap **created, struct hl_error *error)
{
    struct heap_config config;
    TRY(heap_config_read(&config, settings, seed, error));
    struct heap *heap = memory_take(allocator, sizeof *heap);
    hl_status status = heap ? init(heap, &config, listener, allocator) : HL_NO_MEMORY;
    if (status == HL_OK)
        *created = heap;
    else if (heap)
        heap_destroy(heap);
    return error_from_status(error, status);
}

void heap_destroy(struct heap *heap)
{
    for (int generation = GEN0; generation < GENERATIONS; generation++) {
        for (struct region *region = heap->generations[generation].first, *next; region;
             region = next) {
            next = region->next;
            memory_free(heap->allocator, region, sizeof *region);
        }
    }
    handle_table_close(heap, &heap->finalizable);
    vec_free(heap->allocator, &heap->finalization_queue);
    vec_free(heap->allocator, &heap->large_shapes);
    vec_free(heap->allocator, &heap->mark_stack);
    vec_free(heap->allocator, &heap->background.grey);
    vec_free(heap->allocator, &heap->plugs);
    map_free(heap->allocator, &heap->unit_shown_at);
    if (heap->base)
        munmap(heap->base, heap->mapping_size);
    memory_free(heap->allocator, heap, sizeof *heap);
}

void heap_set_tag_bytes(struct heap *heap, uint64_t bytes)
{
    heap->tag_bytes = bytes;
}

void heap_keep_allocation_order(struct heap *heap)
{
    heap->keeps_allocation_order = true;
}

const struct collector_rules *heap_rules(const struct heap *heap)
{
    return &heap->rules;
}

bool heap_is_collecting(const struct heap *heap)
{
    return heap->collecting;
}

uint64_t heap_collections_started(const struct heap *heap)
{
    return heap->started;
}

const struct collection *heap_collection(const struct heap *heap)
{
    return &heap->collection;
}

void heap_usage(const struct heap *heap, uint64_t *held, uint64_t *peak)
{
    *held = heap->held;
    *peak = heap->peak_held;
}

const char *heap_corruption(const struct heap *heap)
{
    return heap->corruption.message;
}

const struct handle_table *heap_handle_tables(const struct heap *heap)
{
    return heap->handle_tables;
}
