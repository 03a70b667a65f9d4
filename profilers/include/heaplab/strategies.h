/* The strategies that come with heaplab. docs/guides/tag-or-table.md says how to choose. */
#ifndef HEAPLAB_STRATEGIES_H
#define HEAPLAB_STRATEGIES_H

#include <heaplab/strategy.h>

/* NULL if there is no such strategy. */
HL_API const struct hl_strategy *hl_strategy_named(const char *name);

/* Counts from 0; NULL past the last. */
HL_API const struct hl_strategy *hl_strategy_at(size_t index);

#endif
