/* Recordings in memory, and a runtime that says whatever a test tells it to. */
#ifndef TESTS_TRACE_FIXTURES_H
#define TESTS_TRACE_FIXTURES_H

#include "profapi/clr_events.h"
#include "tests/support/support.h"
#include "trace/recorder.h"
#include "trace/replay.h"

/* A file with no name but the one that its descriptor has. */
struct scratch {
    int file;
    char path[32];
};

struct scratch scratch_new(void);
/* A descriptor for the recorder or a sink, which close it. Empties the file. */
int scratch_writer(const struct scratch *scratch);
size_t scratch_size(const struct scratch *scratch);

/* Answers for the object that the calling thread last announced, and with the bounds last set. */
struct stage {
    struct hub hub;
    struct hl_clr_bound bounds[4];
    uint32_t bound_count;
};

/* Frozen objects are the ones from here up. */
#define STAGE_FROZEN UINT64_C(0x7F0000000000)

void stage_open(struct stage *stage, const struct hl_allocator *allocator);
void stage_allocate(struct hub_thread *thread, hl_address address, hl_class_id type,
                    uint64_t bytes);

struct recorder *record_into(const struct scratch *scratch, struct hub *hub,
                             struct hl_profiler *subject, enum recorded_runtime runtime);

/* One strategy's judged replay of a whole file. */
struct replayed {
    hl_status status;
    struct hl_error error, warning;
    struct hl_error breach, finding; /* the contract's and the judge's; empty if there is none */
    uint64_t checks, collections;
    struct object_totals born, present;
    struct hl_live live;
    struct hl_costs costs;
};

/* `settings` are assignments, or NULL. */
struct replayed replay_file(const char *path, const struct hl_strategy *strategy,
                            const char *settings, const struct hl_allocator *allocator);

#endif
