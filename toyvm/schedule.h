/* Hard but legal things that real runtimes do to a profiler, each off unless a setting asks for it
 * and each drawn from the seed. schedule.c says what each means. Those that change where objects go
 * are the collector's own (gc/config.c). */
#ifndef TOYVM_SCHEDULE_H
#define TOYVM_SCHEDULE_H

#include "base/random.h"
#include "base/settings.h"
#include "gc/gc.h"

enum { MAX_RANGE_THREADS = 16 };

enum range_order { RANGES_PLANNED, RANGES_SHUFFLED, RANGES_REVERSED };
enum free_timing { FREES_SOON, FREES_TRICKLE, FREES_LAST };
enum slice_timing { SLICES_SEEDED, SLICES_MANUAL };

struct schedule {
    /* The settings. */
    enum range_order range_order;
    uint64_t range_batch, range_threads;
    bool ranges_in_parallel, background, unload;
    enum free_timing frees;
    enum slice_timing slices;
    uint64_t attach;
    uint64_t range_cut, pinned, frozen, resurrect, handover, interrupt; /* fractions */
    bool watches_allocations; /* one of them needs every allocation to take the slow path */

    /* What happens to the program must not depend on who listens, so it has streams of its own. */
    struct random homes, handovers, delivery;
    struct random timing; /* of collections; `delivery` is drawn only if somebody listens */
    uint64_t allocations;
    bool resurrects_newborn, unloading_due;
    unsigned calls_until_collection; /* in this allocation's callbacks; 0 is never */
    struct hub_thread *range_helpers[MAX_RANGE_THREADS];
};

extern const struct hl_setting *const schedule_settings[];
extern const struct hl_setting preset_setting;

struct schedule schedule_read(const struct settings *settings, uint64_t seed);

#endif
