/* A profiler is a strategy that has been attached to a runtime. These functions ask it what is
 * alive, and what it has cost. */
#ifndef HEAPLAB_PROFILER_H
#define HEAPLAB_PROFILER_H

#include <heaplab/strategy.h>

/* Owned by the runtime that it is attached to. */
typedef struct hl_profiler hl_profiler;

/* The caller sets `size` in the next two structs; the library fills as much as fits. */

struct hl_live {
    size_t size;
    uint64_t tracked;      /* objects that the profiler holds a record of */
    double objects, bytes; /* their weighted totals */
    double low, high;      /* a 95% interval for `bytes`; equal to it when the answer is exact */
};

/* These are counts, not timings. `now` marks a present size, as against a peak or a total. */
struct hl_costs {
    size_t size;
    uint64_t tag_bytes;      /* now: tag words in the managed heap */
    uint64_t runtime_bytes;  /* now: the runtime's handle and tag tables */
    uint64_t profiler_bytes; /* now: all that the profiler has allocated */
    uint64_t identity_bytes; /* now: the part of profiler_bytes that maps objects to ids */
    uint64_t tag_peak_bytes, runtime_peak_bytes, profiler_peak_bytes;
    uint64_t peak_bytes; /* the peak of tags + runtime + profiler, which need not peak together */
    uint64_t callbacks;
    uint64_t queries; /* calls into the runtime */
    uint64_t visits;  /* objects, handles and tags that the runtime visited on its behalf */
    uint64_t touched; /* entries of its own tables, as it reports them */
};

/* The first visits each object that the profiler tracks, and the second adds them up. Both deliver
 * any pending ObjectFree events first, so they account for every collection that has ended. They
 * return HL_UNSUPPORTED if the strategy gives no answers, and the status that it gave if it has
 * stopped. Do not call them from a callback. */
HL_API hl_status hl_profiler_list(hl_profiler *profiler, hl_tracked_visitor *visit, void *user);
HL_API hl_status hl_profiler_live(hl_profiler *profiler, struct hl_live *live);

HL_API void hl_profiler_costs(const hl_profiler *profiler, struct hl_costs *costs);

#endif
