/* Scenarios: heap stories in Lua 5.4, played as operations. docs/reference/scenarios.md is their
 * manual. */
#ifndef WORKLOADS_SCENARIO_H
#define WORKLOADS_SCENARIO_H

#include "workloads/source.h"

extern const struct source_kind scenario_file;

/* Runs the script up to its first use of the heap, and takes its settings and seed. A setting that
 * is already assigned stays, and so does the seed if `seed_given`. */
hl_status scenario_configure(const char *path, struct settings *settings, uint64_t *seed,
                             bool seed_given, struct hl_error *error);

/* Writes a scenario that delivers exactly the same events as these operations would. It holds the
 * settings that are assigned. `comment` may be NULL, or have several lines. Needs no Lua. */
hl_status scenario_write(FILE *out, const char *comment, const struct settings *settings,
                         uint64_t seed, const struct op *ops, size_t count);

#endif
