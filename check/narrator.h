/* Writes the story of a run: what the program did, where each object went, what the profiler was
 * told, and what it said. It falls silent once there is a finding. */
#ifndef CHECK_NARRATOR_H
#define CHECK_NARRATOR_H

#include "base/text.h"
#include "check/session.h"

/* Where an object is at one moment, and what the profiler calls it. */
struct object_place {
    uint64_t serial;
    hl_address address;
    enum hl_generation generation;
    hl_id id;
    node_id node;
};

struct narrator {
    struct check_session *session;
    struct telling telling;
    pthread_mutex_t lock;   /* guards the story: ranges may come on real threads */
    struct story_line held; /* in a brief story: the heading that a marked line would bring along */
    uint64_t steps;
    bool names_threads;

    struct map watches;              /* a scenario's unseen root + 1 -> the serial of its object */
    struct map roots;                /* its other roots + 1 -> their numbers in the story */
    uint64_t just_born;              /* by the last operation, into an unseen root */
    struct map serials;              /* the profiler's id -> the object that last had it */
    VEC(struct object_place) before; /* as the collection started, by serial */

    /* Whoever heard of the profiler's deaths before the narrator did. */
    void (*died)(void *user, const hl_id *ids, size_t count);
    void *died_user;
};

/* Sets the session's narrator. */
hl_status narrator_start(struct check_session *session);
/* Accepts NULL. */
void narrator_free(struct narrator *narrator);

void narrate_operation(struct narrator *narrator, const struct op *op);
void narrate_birth(struct narrator *narrator, hl_ref created);
void narrate_collection(struct narrator *narrator, bool finished);
void narrate_background(struct narrator *narrator, enum background_moment moment);
void narrate_event(struct narrator *narrator, struct hl_env *env, const struct event_call *call);

/* The serial of the object that the judge's finding is about, or 0. */
uint64_t narrator_suspect(const struct narrator *narrator);

/* ---- For the narrator's own files ---- */

const char *heap_name(unsigned generation);

/* `marked` if it is about the suspect. */
void narrate(struct narrator *narrator, bool marked, const char *format, ...) PRINTF_LIKE(3);
void narrate_heading(struct narrator *narrator, uint64_t step, const char *text);

static inline bool is_suspect(const struct narrator *narrator, uint64_t serial)
{
    return serial && serial == narrator->telling.object;
}

/* Takes the place of the profiler's `died`. `user` is the narrator. */
void narrate_deaths(void *user, const hl_id *ids, size_t count);

#endif
