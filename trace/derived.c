#include "trace/derived.h"

#include "base/sort.h"
#include "trace/format.h"

#include <inttypes.h>

enum { PAGE_BITS = 16 };

/* Never 0. */
static uint64_t key_of(hl_address address)
{
    return (address >> PAGE_BITS) + 1;
}

static hl_address end_of(const struct derived_heap *heap, const struct derived_object *object)
{
    return object->address + footprint(object->bytes, heap->tag_bytes);
}

static struct derived_page *page_at(const struct derived_heap *heap, uint64_t key)
{
    const uint64_t *place = map_find(&heap->places, key);
    return place ? heap->pages.items[*place].page : NULL;
}

static void page_free(struct derived_heap *heap, struct derived_page *page)
{
    vec_free(heap->allocator, &page->objects);
    memory_free(heap->allocator, page, sizeof *page);
}

static struct derived_page *take_page(struct derived_heap *heap)
{
    struct derived_page *page = heap->spare;
    if (!page)
        return memory_zeroed(heap->allocator, sizeof *page);
    heap->spare = page->next_spare;
    return page;
}

/* A nursery empties and fills again, so an empty page keeps its array. */
static void spare_page(struct derived_heap *heap, struct derived_page *page)
{
    *page = (struct derived_page){.objects = page->objects, .next_spare = heap->spare};
    heap->spare = page;
}

static __attribute__((noinline)) bool turn_to_page(struct derived_heap *heap, uint64_t key)
{
    struct derived_page_entry entry = {key, page_at(heap, key)};
    if (!entry.page) {
        if (!vec_reserve(heap->allocator, &heap->pages, heap->pages.count + 1))
            return false;
        if (!(entry.page = take_page(heap)))
            return false;
        heap->pages.items[heap->pages.count++] = entry;
        if (!map_put(heap->allocator, &heap->places, key, heap->pages.count - 1))
            return false;
    }
    entry.page->touched = true;
    heap->latest = entry;
    return true;
}

struct derived_object *derived_add(struct derived_heap *heap, const struct derived_object *object)
{
    uint64_t key = key_of(object->address);
    if (key != heap->latest.key && !turn_to_page(heap, key))
        return NULL;
    struct derived_page *page = heap->latest.page;
    if (!vec_push(heap->allocator, &page->objects, *object))
        return NULL;
    page->unsorted |= object->address < page->end;
    page->end = end_of(heap, object);
    return &page->objects.items[page->objects.count - 1];
}

static hl_status overlap(hl_address address, struct hl_error *error)
{
    return FAIL(error, HL_CORRUPT, "the object at 0x%" PRIx64 " overlaps another", address);
}

static hl_status sort_page(struct derived_heap *heap, struct derived_page *page,
                           struct hl_error *error)
{
    if (!vec_sort(heap->allocator, &page->objects))
        return error_from_status(error, HL_NO_MEMORY);
    page->end = 0;
    for (size_t i = 0; i < page->objects.count; i++) {
        if (page->objects.items[i].address < page->end)
            return overlap(page->objects.items[i].address, error);
        page->end = end_of(heap, &page->objects.items[i]);
    }
    page->unsorted = false;
    return HL_OK;
}

/* A few survivors must not hold on to a nursery's array. */
static void trim_page(struct derived_heap *heap, struct derived_page *page)
{
    size_t size = vec_item_size(&page->objects), count = page->objects.count;
    if (page->objects.capacity <= 2 * count + 16)
        return;
    void *items = heap->allocator->resize(heap->allocator->user, page->objects.items,
                                          page->objects.capacity * size, count * size);
    if (items) {
        page->objects.items = items;
        page->objects.capacity = count;
    }
}

/* Sets the empty pages aside, and sorts the rest. */
static bool order_pages(struct derived_heap *heap)
{
    size_t kept = 0;
    for (size_t i = 0; i < heap->pages.count; i++) {
        struct derived_page_entry entry = heap->pages.items[i];
        if (entry.page->objects.count)
            heap->pages.items[kept++] = entry;
        else
            spare_page(heap, entry.page);
    }
    heap->pages.count = kept;
    heap->latest.key = 0;
    bool sorted = vec_sort(heap->allocator, &heap->pages);
    map_clear(&heap->places);
    for (size_t i = 0; i < kept; i++)
        map_put(heap->allocator, &heap->places, heap->pages.items[i].key, i);
    return sorted;
}

hl_status derived_settle(struct derived_heap *heap, struct hl_error *error)
{
    if (!order_pages(heap))
        return error_from_status(error, HL_NO_MEMORY);
    hl_address end = 0;
    for (size_t i = 0; i < heap->pages.count; i++) {
        struct derived_page *page = heap->pages.items[i].page;
        trim_page(heap, page);
        if (page->unsorted)
            TRY(sort_page(heap, page, error));
        if (page->objects.items[0].address < end)
            return overlap(page->objects.items[0].address, error);
        end = page->end;
    }
    return HL_OK;
}

const struct derived_bound *derived_bound_at(const struct derived_collection *collection,
                                             hl_address address)
{
    size_t before = vec_count_up_to(&collection->bounds, address);
    const struct derived_bound *bound = before ? &collection->bounds.items[before - 1] : NULL;
    return bound && address < bound->end ? bound : NULL;
}

hl_address derived_fate(const struct derived_collection *collection, hl_address address)
{
    size_t before = vec_count_up_to(&collection->ranges, address);
    const struct derived_range *range = before ? &collection->ranges.items[before - 1] : NULL;
    if (range && address < range->end)
        return range->destination + (address - range->start);
    const struct derived_bound *bound = derived_bound_at(collection, address);
    return bound && bound->collected ? 0 : address;
}

/* One pass over the heap in address order, beside the bounds and the ranges. */
struct pass {
    struct derived_heap *heap;
    struct derived_collection *collection;
    size_t bound, range; /* the first that ends after the current address */
    derived_visitor *died;
    void *user;
};

static void advance(struct pass *pass, hl_address address)
{
    const struct derived_collection *all = pass->collection;
    while (pass->bound < all->bounds.count && all->bounds.items[pass->bound].end <= address)
        pass->bound++;
    while (pass->range < all->ranges.count && all->ranges.items[pass->range].end <= address)
        pass->range++;
}

static bool is_affected(struct pass *pass, const struct derived_page *page)
{
    const struct derived_collection *all = pass->collection;
    advance(pass, page->objects.items[0].address);
    for (size_t i = pass->bound; i < all->bounds.count && all->bounds.items[i].start < page->end;
         i++)
        if (all->bounds.items[i].collected)
            return true;
    return pass->range < all->ranges.count && all->ranges.items[pass->range].start < page->end;
}

/* The rule again, with the pass's places instead of searches. It also takes the measurements. */
static hl_address decide(struct pass *pass, const struct derived_object *object)
{
    struct derived_collection *all = pass->collection;
    hl_address address = object->address;
    advance(pass, address);
    const struct derived_bound *bound =
        pass->bound < all->bounds.count && all->bounds.items[pass->bound].start <= address
            ? &all->bounds.items[pass->bound]
            : NULL;
    bool collected = bound && bound->collected;
    if (collected) {
        all->examined_bytes[bound->generation] += object->bytes;
        all->young_objects += bound->generation == HL_CLR_GEN0;
    }
    if (!bound && !map_find(&pass->heap->frozen, address))
        all->homeless = address;
    if (pass->range == all->ranges.count || all->ranges.items[pass->range].start > address)
        return collected ? 0 : address;

    struct derived_range *range = &all->ranges.items[pass->range];
    if (address == range->start + range->filled)
        range->filled = end_of(pass->heap, object) - range->start;
    all->survivors++;
    if (collected)
        all->surviving_bytes[bound->generation] += object->bytes;
    return range->destination + (address - range->start);
}

/* Objects that move wait in `moving`, since they may land on one that has not yet left. */
static bool collect_page(struct pass *pass, struct derived_page *page)
{
    struct derived_heap *heap = pass->heap;
    if (!vec_reserve(heap->allocator, &heap->moving, heap->moving.count + page->objects.count))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < page->objects.count; i++) {
        struct derived_object *object = &page->objects.items[i];
        hl_address fate = decide(pass, object);
        if (!fate) {
            pass->died(pass->user, object);
        } else if (fate == object->address) {
            page->objects.items[kept++] = *object;
        } else {
            object->address = fate;
            heap->moving.items[heap->moving.count++] = *object;
        }
    }
    page->objects.count = kept;
    page->end = kept ? end_of(heap, &page->objects.items[kept - 1]) : 0;
    return true;
}

hl_status derived_collect(struct derived_heap *heap, struct derived_collection *collection,
                          derived_visitor *died, void *user, struct hl_error *error)
{
    TRY(derived_settle(heap, error));
    struct pass pass = {heap, collection, .died = died, .user = user};
    heap->moving.count = 0;
    for (size_t i = 0; i < heap->pages.count; i++) {
        struct derived_page *page = heap->pages.items[i].page;
        bool affected = is_affected(&pass, page);
        if ((affected || page->touched) && !collect_page(&pass, page))
            return error_from_status(error, HL_NO_MEMORY);
        page->touched = affected;
    }
    for (size_t i = 0; i < heap->moving.count; i++)
        if (!derived_add(heap, &heap->moving.items[i]))
            return error_from_status(error, HL_NO_MEMORY);
    return derived_settle(heap, error);
}

struct derived_object *derived_find(const struct derived_heap *heap, hl_address address)
{
    const struct derived_page *page = page_at(heap, key_of(address));
    if (!page)
        return NULL;
    size_t count = page->unsorted ? page->objects.count : vec_count_up_to(&page->objects, address);
    for (size_t i = count; i-- > 0;) {
        if (page->objects.items[i].address == address)
            return &page->objects.items[i];
        if (!page->unsorted)
            break;
    }
    return NULL;
}

void derived_visit(const struct derived_heap *heap, bool touched_only, derived_visitor *visit,
                   void *user)
{
    for (size_t i = 0; i < heap->pages.count; i++) {
        const struct derived_page *page = heap->pages.items[i].page;
        if (touched_only && !page->touched)
            continue;
        for (size_t row = 0; row < page->objects.count; row++)
            visit(user, &page->objects.items[row]);
    }
}

void derived_free(struct derived_heap *heap)
{
    for (size_t i = 0; i < heap->pages.count; i++)
        page_free(heap, heap->pages.items[i].page);
    for (struct derived_page *page = heap->spare, *next; page; page = next) {
        next = page->next_spare;
        page_free(heap, page);
    }
    vec_free(heap->allocator, &heap->pages);
    map_free(heap->allocator, &heap->places);
    map_free(heap->allocator, &heap->frozen);
    vec_free(heap->allocator, &heap->moving);
}
