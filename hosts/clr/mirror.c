#include "hosts/clr/mirror.h"

#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>

enum { WORD = 8, LENGTH_OFFSET = 8, SMALLEST_WITH_LENGTH = 17 };
enum { CHUNK_BYTES = 1 << 20, BITMAP_BYTES = CHUNK_BYTES / WORD / 8 };

static void *memory_at(uint64_t id)
{
    return (void *)id; // NOLINT(performance-no-int-to-ptr): an ObjectID is a pointer
}

hl_status map_fixed(uint64_t start, uint64_t bytes, int protection, struct hl_error *error)
{
    void *mapped = mmap(memory_at(start), bytes, protection,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped == memory_at(start))
        return HL_OK;
    return FAIL(error, HL_LIMIT, "the host cannot map memory at 0x%" PRIx64 ": %s", start,
                strerror(errno));
}

static struct chunk *chunk_holding(const struct mirror *mirror, uint64_t id)
{
    const uint64_t *place = map_find(&mirror->places, id / CHUNK_BYTES + 1);
    return place && mirror->chunks.items ? &mirror->chunks.items[*place] : NULL;
}

hl_address mirror_address(const struct mirror *mirror, uint64_t id)
{
    const struct chunk *chunk = chunk_holding(mirror, id);
    if (chunk)
        return chunk->origin + id % CHUNK_BYTES;
    return object_id(id + MIRROR_SHIFT) == id && id < MIRROR_SHIFT ? id + MIRROR_SHIFT : id;
}

static hl_status out_of_memory(struct mirror *mirror)
{
    return error_from_status(&mirror->failure, HL_NO_MEMORY);
}

static hl_status map_chunk(struct mirror *mirror, hl_address origin)
{
    uint64_t id = object_id(origin);
    const struct chunk *known = chunk_holding(mirror, id);
    if (known && known->origin == origin)
        return HL_OK;
    if (known)
        return FAIL(&mirror->failure, HL_UNSUPPORTED,
                    "0x%" PRIx64 " and 0x%" PRIx64 " would be the same ObjectID; try another seed",
                    known->origin, origin);
    TRY(map_fixed(id, CHUNK_BYTES, PROT_READ | PROT_WRITE, &mirror->failure));
    if (!vec_push(&system_allocator, &mirror->chunks, ((struct chunk){origin, NULL})) ||
        !map_put(&system_allocator, &mirror->places, id / CHUNK_BYTES + 1,
                 mirror->chunks.count - 1))
        return out_of_memory(mirror);
    return HL_OK;
}

hl_status mirror_map(struct mirror *mirror, hl_address object, uint64_t bytes)
{
    hl_address end = object + round_up(bytes, WORD) + WORD;
    for (hl_address at = (object - WORD) / CHUNK_BYTES * CHUNK_BYTES; at < end; at += CHUNK_BYTES)
        TRY(map_chunk(mirror, at));
    return HL_OK;
}

static uint64_t *word_at(hl_address address)
{
    return memory_at(object_id(address));
}

void mirror_clear_header(hl_address object)
{
    *word_at(object - WORD) = 0;
}

bool mirror_has_header(hl_address object)
{
    return *word_at(object - WORD) != 0;
}

void mirror_describe(hl_address object, uint64_t bytes, uint64_t type, uint32_t length)
{
    *word_at(object) = type;
    if (bytes >= SMALLEST_WITH_LENGTH)
        *word_at(object + LENGTH_OFFSET) = length;
}

static uint64_t bit_of(hl_address address)
{
    return UINT64_C(1) << address / WORD % 64;
}

static uint64_t *bits_around(const struct chunk *chunk, hl_address address)
{
    return &chunk->followed[address % CHUNK_BYTES / WORD / 64];
}

hl_status mirror_follow(struct mirror *mirror, hl_address object)
{
    struct chunk *chunk = chunk_holding(mirror, object_id(object));
    if (!chunk->followed && !(chunk->followed = memory_zeroed(&system_allocator, BITMAP_BYTES)))
        return out_of_memory(mirror);
    *bits_around(chunk, object) |= bit_of(object);
    return HL_OK;
}

bool mirror_follows(const struct mirror *mirror, hl_address object)
{
    const struct chunk *chunk = chunk_holding(mirror, object_id(object));
    return chunk && chunk->followed && (*bits_around(chunk, object) & bit_of(object));
}

/* The first followed object from `at` on, which is then followed no more; `end` if there is none.
 */
static hl_address take_next(struct mirror *mirror, hl_address at, hl_address end)
{
    while (at < end) {
        const struct chunk *chunk = chunk_holding(mirror, object_id(at));
        hl_address stop = min_u64(end, round_up(at + 1, CHUNK_BYTES));
        bool has_objects = chunk && chunk->followed && at - chunk->origin < CHUNK_BYTES;
        for (; has_objects && at < stop; at = round_up(at + 1, 64 * WORD)) {
            uint64_t ahead = *bits_around(chunk, at) & -bit_of(at);
            if (!ahead)
                continue;
            at = at / (64 * WORD) * (64 * WORD) + WORD * (uint64_t)__builtin_ctzll(ahead);
            if (at >= end)
                return end;
            *bits_around(chunk, at) &= ~bit_of(at);
            return at;
        }
        at = stop;
    }
    return end;
}

/* The word after the class is the next object's header if that one starts 16 bytes on. */
static struct head take_head(struct mirror *mirror, hl_address object)
{
    struct head head = {*word_at(object - WORD), *word_at(object), 0};
    *word_at(object - WORD) = *word_at(object) = 0;
    if (!mirror_follows(mirror, object + 2 * WORD)) {
        head.length = (uint32_t)*word_at(object + LENGTH_OFFSET);
        *word_at(object + LENGTH_OFFSET) = 0;
    }
    return head;
}

hl_status mirror_lift(struct mirror *mirror, struct hl_clr_moved_range range)
{
    hl_address end = range.old_start + range.length;
    size_t before = mirror->lifted.count;
    for (hl_address at = range.old_start; (at = take_next(mirror, at, end)) < end;) {
        struct lifted lifted = {at - range.old_start + range.new_start, take_head(mirror, at)};
        if (!vec_push(&system_allocator, &mirror->lifted, lifted))
            return out_of_memory(mirror);
    }
    if (mirror->lifted.count == before)
        return HL_OK;
    /* A range may start with gigabytes that are addresses only. */
    hl_address first = mirror->lifted.items[before].destination;
    return mirror_map(mirror, first, range.new_start + range.length - first);
}

void mirror_erase(struct mirror *mirror, hl_address start, uint64_t length)
{
    for (hl_address at = start; (at = take_next(mirror, at, start + length)) < start + length;)
        take_head(mirror, at);
}

hl_status mirror_land(struct mirror *mirror)
{
    for (size_t i = 0; i < mirror->lifted.count; i++) {
        const struct lifted *each = &mirror->lifted.items[i];
        *word_at(each->destination - WORD) = each->head.header;
        *word_at(each->destination) = each->head.type;
        if (each->head.length)
            *word_at(each->destination + LENGTH_OFFSET) = each->head.length;
        TRY(mirror_follow(mirror, each->destination));
    }
    mirror->lifted.count = 0;
    return HL_OK;
}

/* The memory stays, since a profiler's threads and destructors may still read it. */
void mirror_free(struct mirror *mirror)
{
    for (size_t i = 0; i < mirror->chunks.count; i++)
        memory_free(&system_allocator, mirror->chunks.items[i].followed, BITMAP_BYTES);
    map_free(&system_allocator, &mirror->places);
    vec_free(&system_allocator, &mirror->chunks);
    vec_free(&system_allocator, &mirror->lifted);
}
