/* Where survivors wait when they land in no order, as a copying collector's do. Each tile that they
 * land in has a draft, which is sorted and packed once all have arrived. */
#ifndef PROFILERS_SIDE_TABLE_LANDING_H
#define PROFILERS_SIDE_TABLE_LANDING_H

#include "base/map.h"
#include "profilers/side_table/table.h"

enum { RECENT_TILES = 256 };

/* All zeros is an empty one. */
struct landing {
    struct map draft_of_tile; /* a tile's last byte -> an index in `drafts` */
    VEC(struct draft) drafts;
    size_t recent[RECENT_TILES]; /* guesses at that index, by the low bits of the tile's number */
};

/* Takes survivors that are still at their old places, and moves each by its piece's shift. None may
 * lie before `piece`. False if memory ran out. */
bool landing_add(struct landing *landing, const struct hl_allocator *allocator,
                 const struct draft *survivors, const struct piece *piece);

/* Packs each draft into a loose block, and frees the landing. False if memory ran out. */
bool landing_close(struct landing *landing, struct id_table *table, block_list *loose,
                   struct table_report *report);

#endif
