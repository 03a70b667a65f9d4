#include "profilers/side_table/landing.h"

/* The index of the tile's draft, or SIZE_MAX if memory ran out. */
static size_t find_draft(struct landing *landing, const struct hl_allocator *allocator,
                         uint64_t tile)
{
    uint64_t key = tile + TILE_BYTES - 1;
    const uint64_t *known = map_find(&landing->draft_of_tile, key);
    if (known)
        return *known;
    size_t index = landing->drafts.count;
    return vec_push(allocator, &landing->drafts, ((struct draft){tile})) &&
                   map_put(allocator, &landing->draft_of_tile, key, index)
               ? index
               : SIZE_MAX;
}

/* Only ranges that land on each other can overfill a tile, and sorting drops the excess. */
static bool make_room(struct draft *draft, const struct hl_allocator *allocator)
{
    return (draft->count <= TILE_PLACES || draft_sort(draft, allocator)) &&
           draft_reserve(draft, allocator, 1 + draft->count / 2);
}

bool landing_add(struct landing *landing, const struct hl_allocator *allocator,
                 const struct draft *survivors, const struct piece *piece)
{
    const struct draft from = *survivors;
    for (size_t row = 0; row < from.count; row++) {
        while (piece_last(*piece) < from.places[row])
            piece++;
        uint64_t address = address_at(from.tile, from.places[row]) + piece->shift;
        size_t *recent = &landing->recent[address / TILE_BYTES % RECENT_TILES];
        if (*recent >= landing->drafts.count ||
            landing->drafts.items[*recent].tile != tile_of(address))
            *recent = find_draft(landing, allocator, tile_of(address));
        if (*recent == SIZE_MAX)
            return false;
        struct draft *to = &landing->drafts.items[*recent];
        if (to->count + WINDOW >= to->capacity && !make_room(to, allocator))
            return false;
        size_t at = to->count++;
        to->ids[at] = from.ids[row];
        to->kinds[at] = from.kinds[row];
        to->places[at] = place_of(address);
    }
    return true;
}

bool landing_close(struct landing *landing, struct id_table *table, block_list *loose,
                   struct table_report *report)
{
    const struct hl_allocator *allocator = table->memory.identity;
    bool ok = true;
    for (size_t i = 0; i < landing->drafts.count; i++) {
        struct draft *draft = &landing->drafts.items[i];
        ok = ok && (draft->count == 0 ||
                    (draft_sort(draft, allocator) && pack_loose(table, draft, loose, report)));
        draft_free(draft, allocator);
    }
    vec_free(allocator, &landing->drafts);
    map_free(allocator, &landing->draft_of_tile);
    return ok;
}
