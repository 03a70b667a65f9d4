#ifndef LAB_COMPARE_CROSSOVER_H
#define LAB_COMPARE_CROSSOVER_H

#include "lab/compare/sweep.h"

typedef void sentence_visitor(void *user, const char *sentence);

/* Says in words where the winner changes, in memory and, if the sweep was timed, in CPU: among the
 * strategies that can follow every object, and among all. A shard has too few points to tell. */
void find_crossovers(const struct sweep *sweep, sentence_visitor *say, void *user);

#endif
