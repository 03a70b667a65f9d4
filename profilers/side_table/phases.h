/* The two halves of a collection. Ranges land on each other's sources, so all survivors are lifted
 * out before any is put back. Both return false if memory ran out, and leave every block either in
 * the directory or in `loose`. */
#ifndef PROFILERS_SIDE_TABLE_PHASES_H
#define PROFILERS_SIDE_TABLE_PHASES_H

#include "profilers/side_table/table.h"

/* Empties the collected tiles, reads the nurseries if asked to, reports the dead, and packs the
 * others into loose blocks at their new addresses. */
bool sift_survivors(struct id_table *table, bool with_nurseries, block_list *loose,
                    struct table_report *report);

/* Moves the loose blocks into the directory, merging those that share a tile. */
bool settle_blocks(struct id_table *table, block_list *loose, struct table_report *report);

#endif
