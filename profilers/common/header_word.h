/* The answers of a strategy that keeps each object's id in its tag word, and 0 in the word of an
 * object that it does not follow. They come from the heap alone, so they need no table. */
#ifndef PROFILERS_COMMON_HEADER_WORD_H
#define PROFILERS_COMMON_HEADER_WORD_H

#include <heaplab/strategy.h>

hl_status header_word_find(struct hl_env *env, hl_address object, struct hl_tracked *found);

/* Walks the whole heap. */
hl_status header_word_list(struct hl_env *env, hl_tracked_visitor *visit, void *user);

#endif
