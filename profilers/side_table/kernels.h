/* The loops that touch every row. They are written once, in kernel_loops.h, and compiled for each
 * kind of processor. All kinds give the same results. */
#ifndef PROFILERS_SIDE_TABLE_KERNELS_H
#define PROFILERS_SIDE_TABLE_KERNELS_H

#include "profilers/side_table/block.h"
#include "profilers/side_table/journal.h"
#include "profilers/side_table/nursery.h"
#include "profilers/side_table/rows.h"

/* How far the merge of a batch with its tile's pieces has got. */
struct division {
    uint64_t tile;
    const struct piece *piece;
    size_t row;
    uint64_t *dead;      /* where the next dead id goes; there is room for the batch and a window */
    uint64_t shift_mask; /* all ones, or 0 to leave the survivors at their old places */
};

/* An id of 0 if there is no such object. */
struct found_row {
    uint64_t id;
    uint32_t kind;
};

struct kernels {
    const char *name;

    /* Writes the run's places and labels, and up to a window more. False if one of those labels
     * does not fit. */
    bool (*copy_run)(const struct open_run *run, uint16_t *places, uint64_t *labels);

    /* Unpacks from this anchor on. Returns the first anchor that did not fit the batch. */
    size_t (*unpack)(const struct block *block, size_t anchor, struct batch *batch);

    /* Writes that many consecutive ids, and up to a window more. */
    void (*count_from)(uint64_t first, size_t count, uint64_t *ids);

    /* Adds the rows that are in a piece to the draft, at their new places, and the others to the
     * dead. A run's rows get no kinds. The draft must have room. Stops early, at its row and piece,
     * if a survivor lands outside the draft's tile or not above the draft's last row. */
    void (*divide)(struct division *division, const struct batch *batch, struct draft *draft);

    /* The draft must have rows, in ascending places. False if memory ran out. */
    bool (*pack)(struct draft *draft, struct table_memory memory, struct block *block);

    struct found_row (*find)(const struct block *block, unsigned place);
};

extern const struct kernels portable_kernels;

/* The fastest that this processor can run. */
const struct kernels *best_kernels(void);

#endif
