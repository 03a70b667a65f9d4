/* Adds up stretches of time that may overlap, as the stalls of several threads do. */
#include "lab/run/gc_history.h"

void gc_delays_add(struct gc_delays *delays, uint64_t start_ns, uint64_t end_ns)
{
    delays->count++;
    delays->longest_ns = max_u64(delays->longest_ns, end_ns - start_ns);
    size_t count = delays->stretch_count;
    for (; count > 0 && delays->stretches[count - 1].end_ns >= start_ns; count--) {
        uint64_t other_start = delays->stretches[count - 1].start_ns;
        uint64_t other_end = delays->stretches[count - 1].end_ns;
        delays->total_ns -= other_end - other_start;
        start_ns = min_u64(start_ns, other_start);
        end_ns = max_u64(end_ns, other_end);
    }
    if (count == MAX_REMEMBERED_STRETCHES) {
        count /= 2;
        memcpy(delays->stretches, delays->stretches + count, count * sizeof *delays->stretches);
    }
    delays->stretches[count].start_ns = start_ns;
    delays->stretches[count].end_ns = end_ns;
    delays->stretch_count = count + 1;
    delays->total_ns += end_ns - start_ns;
}
