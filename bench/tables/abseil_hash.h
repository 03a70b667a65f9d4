/* The yardstick for side-hash: the same design on Abseil's flat hash map. */
#ifndef BENCH_TABLES_ABSEIL_HASH_H
#define BENCH_TABLES_ABSEIL_HASH_H

#include <heaplab/strategy.h>

#ifdef ABSEIL_VERSION
extern const struct hl_strategy abseil_hash_strategy;
#define ABSEIL_HASH (&abseil_hash_strategy)
#else
#define ABSEIL_HASH NULL
#define ABSEIL_VERSION "not in this build"
#endif

#endif
