/* Follows every object through the range callbacks, checks each against the memory at its new
 * address, and answers heaplab's questions. MODE=old has only ICorProfilerCallback2, with its
 * 32-bit lengths, and MODE=repeats takes each batch in both forms. */
#include "stranger.h"

#include <heaplab/query.h>
#include <inttypes.h>
#include <pthread.h>

struct object {
    ID address, class_id;
    uint64_t id, bytes;
    uint32_t length;
};
struct range {
    ID from, to, length;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct object *objects;
static struct range *ranges;
static BOUND bounds[4096];
static size_t object_count, sorted_count, range_count;
static uint32_t bound_count;
static uint64_t next_id = 1, old_batches, new_batches, checked, address_sum;

int newest_callback(void)
{
    return mode_is("old") ? 2 : 4;
}

static void *grown(void *items, size_t count, size_t size)
{
    void *moved = count & (count - 1) ? items : realloc(items, (2 * count + 1) * size);
    if (!moved)
        abort();
    return moved;
}

static int by_address(const void *a, const void *b)
{
    return (*(const ID *)a > *(const ID *)b) - (*(const ID *)a < *(const ID *)b);
}

static int holding(const void *address, const void *range)
{
    const struct range *each = range;
    return *(const ID *)address - each->from < each->length ? 0 : by_address(address, range);
}

/* An array of 16 bytes has no length: that word is the next object's header. */
static uint32_t length_of(const struct object *object)
{
    return object->bytes > 16 && INFO(11, object->class_id) == 0
               ? *(uint32_t *)memory_at(object->address + 8)
               : 0;
}

static HRESULT allocated(UNKNOWN *self, ID address, ID class_id)
{
    (void)self;
    struct object object = {address, class_id};
    INFO(80, address, P(&object.bytes));
    object.length = length_of(&object);
    pthread_mutex_lock(&lock);
    object.id = next_id++;
    *(uint32_t *)memory_at(address - 8) = (uint32_t)object.id;
    objects = grown(objects, object_count, sizeof object);
    objects[object_count++] = object;
    address_sum = address_sum * 31 + address + class_id;
    pthread_mutex_unlock(&lock);
    return 0;
}

static HRESULT started(UNKNOWN *self, int32_t generations, const int32_t collected[])
{
    (void)self, (void)generations;
    if (INFO(54, 4096, P(&bound_count), P(bounds)) < 0 || bound_count > 4096)
        abort();
    for (uint32_t i = 0; i < bound_count; i++)
        if (!collected[bounds[i].generation])
            bounds[i].length = 0;
    return 0;
}

static void add_range(struct range range)
{
    pthread_mutex_lock(&lock);
    ranges = grown(ranges, range_count, sizeof range);
    ranges[range_count++] = range;
    pthread_mutex_unlock(&lock);
}

static HRESULT moved(UNKNOWN *self, uint32_t count, const ID from[], const ID to[],
                     const uint32_t lengths[])
{
    (void)self;
    __atomic_add_fetch(&old_batches, 1, __ATOMIC_RELAXED);
    for (uint32_t i = 0; i < count; i++)
        add_range((struct range){from[i], to[i], lengths[i]});
    return 0;
}

static HRESULT moved_2(UNKNOWN *self, uint32_t count, const ID from[], const ID to[],
                       const uint64_t lengths[])
{
    (void)self;
    __atomic_add_fetch(&new_batches, 1, __ATOMIC_RELAXED);
    for (uint32_t i = 0; i < count; i++)
        add_range((struct range){from[i], to[i], lengths[i]});
    return mode_is("repeats") ? 0 : FAILED;
}

static HRESULT surviving(UNKNOWN *self, uint32_t count, const ID starts[], const uint32_t lengths[])
{
    return moved(self, count, starts, starts, lengths);
}

static HRESULT surviving_2(UNKNOWN *self, uint32_t count, const ID starts[],
                           const uint64_t lengths[])
{
    return moved_2(self, count, starts, starts, lengths);
}

static bool survives(struct object *object)
{
    const struct range *range =
        range_count ? bsearch(&object->address, ranges, range_count, sizeof *ranges, holding)
                    : NULL;
    if (range) {
        object->address += range->to - range->from;
        return true;
    }
    for (uint32_t i = 0; i < bound_count; i++)
        if (object->address - bounds[i].start < bounds[i].length)
            return false;
    return true;
}

static void check_memory(const struct object *object)
{
    checked++;
    if (*(ID *)memory_at(object->address) != object->class_id ||
        length_of(object) != object->length ||
        *(uint32_t *)memory_at(object->address - 8) != (uint32_t)object->id) {
        fprintf(stderr, "object %" PRIu64 " is not at 0x%" PRIx64 "\n", object->id,
                object->address);
        abort();
    }
}

static HRESULT finished(void)
{
    size_t kept = 0;
    if (range_count)
        qsort(ranges, range_count, sizeof *ranges, by_address);
    for (size_t i = 0; i < object_count; i++)
        if (survives(&objects[i]))
            check_memory(memmove(&objects[kept++], &objects[i], sizeof *objects));
    if (kept)
        qsort(objects, kept, sizeof *objects, by_address);
    sorted_count = object_count = kept;
    range_count = bound_count = 0;
    return 0;
}

/* It has no use for the walk, so what it reads was moved, and not put there afresh. */
static HRESULT skip_walk(void)
{
    return FAILED;
}

static HRESULT shut_down(void)
{
    printf("tracker: %" PRIu64 " old and %" PRIu64 " new batches, %" PRIu64
           " checks, addresses %" PRIx64 "\n",
           old_batches, new_batches, checked, address_sum);
    return 0;
}

HRESULT start(void)
{
    ON(4, shut_down), ON(49, moved), ON(50, allocated), ON(52, skip_walk), ON(73, started);
    ON(74, surviving), ON(75, finished);
    if (newest_callback() >= 4)
        ON(87, moved_2), ON(88, surviving_2);
    return INFO(16, GC | ALLOCATIONS);
}

static void answer(const struct hl_query *query, const struct object *object)
{
    if (object)
        query->visit(query->user, &(struct hl_tracked){sizeof(struct hl_tracked), object->id,
                                                       .bytes = object->bytes, .weight = 1});
}

static const struct object *find(ID address)
{
    if (object_count && objects[object_count - 1].address == address)
        return &objects[object_count - 1];
    return sorted_count ? bsearch(&address, objects, sorted_count, sizeof *objects, by_address)
                        : NULL;
}

hl_status heaplab_query(struct hl_query *query)
{
    query->answers = HL_ANSWERS_EXACT;
    if (query->question == HL_QUERY_FIND)
        answer(query, find(query->address));
    for (size_t i = 0; query->question == HL_QUERY_LIST && i < object_count; i++)
        answer(query, &objects[i]);
    return HL_OK;
}
