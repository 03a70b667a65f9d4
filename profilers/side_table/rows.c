#include "profilers/side_table/rows.h"

enum { ROW_BYTES = sizeof(uint64_t) + sizeof(uint32_t) + sizeof(uint16_t) };

void draft_free(struct draft *draft, const struct hl_allocator *allocator)
{
    memory_free(allocator, draft->ids, draft->capacity * ROW_BYTES);
    *draft = (struct draft){0};
}

/* Its `ids` are NULL if memory ran out. */
static struct draft empty_draft(uint64_t tile, const struct hl_allocator *allocator,
                                size_t capacity)
{
    uint64_t *ids = memory_take(allocator, capacity * ROW_BYTES);
    if (!ids)
        return (struct draft){0};
    uint32_t *kinds = (void *)(ids + capacity);
    return (struct draft){tile, ids, kinds, (void *)(kinds + capacity), 0, capacity};
}

static void append(struct draft *draft, const uint64_t *ids, const uint32_t *kinds,
                   const uint16_t *places, size_t count)
{
    memcpy(draft->ids + draft->count, ids, count * sizeof *ids);
    memcpy(draft->kinds + draft->count, kinds, count * sizeof *kinds);
    memcpy(draft->places + draft->count, places, count * sizeof *places);
    draft->count += count;
}

bool draft_reserve(struct draft *draft, const struct hl_allocator *allocator, size_t more)
{
    size_t wanted = draft->count + more + WINDOW;
    if (wanted <= draft->capacity)
        return true;
    struct draft grown = empty_draft(draft->tile, allocator, wanted + wanted / 2);
    if (!grown.ids)
        return false;
    if (draft->count > 0)
        append(&grown, draft->ids, draft->kinds, draft->places, draft->count);
    draft_free(draft, allocator);
    *draft = grown;
    return true;
}

bool draft_append(struct draft *draft, const struct hl_allocator *allocator,
                  const struct batch *batch)
{
    if (!draft_reserve(draft, allocator, batch->count))
        return false;
    append(draft, batch->ids, batch->kinds, batch->places, batch->count);
    return true;
}

/* A tile has few places, so the rows are dealt out to them and picked up in order. */
bool draft_sort(struct draft *draft, const struct hl_allocator *allocator)
{
    struct draft old = *draft, sorted = empty_draft(old.tile, allocator, old.capacity);
    if (!sorted.ids)
        return false;
    uint64_t taken[TILE_PLACES / 64] = {0};
    uint16_t row_at[TILE_PLACES];
    for (size_t row = 0; row < old.count; row++) {
        taken[old.places[row] / 64] |= UINT64_C(1) << old.places[row] % 64;
        row_at[old.places[row]] = (uint16_t)row;
    }
    for (size_t word = 0; word < TILE_PLACES / 64; word++)
        for (uint64_t bits = taken[word]; bits; bits &= bits - 1, sorted.count++) {
            size_t place = 64 * word + (size_t)__builtin_ctzll(bits);
            sorted.ids[sorted.count] = old.ids[row_at[place]];
            sorted.kinds[sorted.count] = old.kinds[row_at[place]];
            sorted.places[sorted.count] = (uint16_t)place;
        }
    draft_free(draft, allocator);
    *draft = sorted;
    return true;
}
