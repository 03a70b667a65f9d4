/* Gives a .NET recording's collections the runtime's own numbers, which are those of GCStart and of
 * GC.GetGCMemoryInfo. They count starts, so a background collection has a lower number than the
 * young ones that finish inside it. A no-GC region can use up a number with no collection at all.
 */
#ifndef TRACE_DOTNET_MARKS_H
#define TRACE_DOTNET_MARKS_H

#include "trace/reader.h"

/* All zeros is a new one. */
struct dotnet_marks {
    struct background_survey spans;
    uint64_t blocking, background; /* the numbers of the collections under way, or 0 */
    uint64_t latest_ns, stop_ns;   /* of the latest signal record, and the latest stop request */
};

/* Show it every record, with the count so far. False when memory runs out. */
bool dotnet_marks_see(struct dotnet_marks *marks, struct recording *recording,
                      const struct record *record, uint64_t place);

/* For a `finished` record: the number of its collection, or 0 if no GCStart gave it one. */
uint64_t dotnet_marks_finish(struct dotnet_marks *marks, struct recording *recording,
                             uint64_t place);

/* At the end of the file. Drops the collections that cannot be replayed to their end, and tells
 * those before a request to stop from those after. It frees what `marks` holds. */
void dotnet_marks_close(struct dotnet_marks *marks, struct recording *recording);

#endif
