/* One collection of a recording, as a scene that has no VM. Its objects are those of the replay's
 * derived heap, which are all of them, or only the samples, or none. For this folder alone. */
#ifndef LAB_EXPLAIN_RECORDED_SCENE_H
#define LAB_EXPLAIN_RECORDED_SCENE_H

#include "lab/explain/scene.h"
#include "lab/run/gc_history.h"
#include "lab/run/recorded.h"

struct recorded_scene {
    struct scene scene; /* first, so that its `find` can reach the rest */
    struct rerun rerun;
    const struct recording *recording;
    struct gc_history history;
    const struct gc_event *event; /* the collection that is explained */
    struct derived_collection bounds_before,
        bounds_after;         /* of these, only the bounds are filled */
    struct hl_error left_out; /* the usual strategies that the file cannot drive, as "a, b" */
};

static inline bool has_captured(const struct recorded_scene *recorded, uint32_t captured)
{
    return recorded->recording->header.captured & captured;
}

/* Only the CLR surface shows generations and addresses. */
static inline bool has_bounds(const struct recorded_scene *recorded)
{
    return recorded->recording->header.surface == SURFACE_CLR;
}

/* Null if the file does not tell it. */
static inline json_t *json_count_if(bool is_known, uint64_t count)
{
    return is_known ? json_count(count) : json_null();
}

/* recorded_heap.c */
/* Once the collection is over, and each subject has its fate. */
void describe_recorded_heap(struct recorded_scene *recorded);

/* recorded_graph.c */
/* After describe_recorded_heap. Messages do not name the file. */
hl_status describe_recorded_graph(struct recorded_scene *recorded, struct hl_error *error);

/* recorded_steps.c */
/* Last of all: adds the collection's `why`, the `steps`, and `cannot_tell`. */
void describe_recorded_steps(const struct recorded_scene *recorded);

#endif
