/* What the two agents share: a hub with the strategy, the verifier and the recorder on it, in that
 * order, the recording's file, and the timer.
 *
 * An agent that starts with its runtime is never destroyed. A runtime keeps raising events while
 * the process exits, so agent_finish closes the recording and leaves the hub standing. An agent
 * that was attached later (control.h) also ends when heaplab does, and then frees all it has. */
#ifndef ADAPTERS_COMMON_AGENT_H
#define ADAPTERS_COMMON_AGENT_H

#include "adapters/common/control.h"
#include "adapters/common/destination.h"
#include "adapters/common/options.h"
#include "adapters/common/recycler.h"
#include "adapters/common/stop_request.h"
#include "adapters/common/verifier.h"
#include "trace/recorder.h"

#include <heaplab/query.h>

struct agent_runtime {
    enum recorded_runtime kind;
    const char *name;    /* for people, such as ".NET 10.0.12"; may be NULL */
    const char *program; /* its name, if the runtime knows better than the command line; or NULL */
    const char *default_strategy;
    /* The default for a program that is attached to or has periodic censuses; NULL if the same. */
    const char *service_strategy;
    /* Runs in place of the built-in strategy of the same name; may be NULL. */
    const struct hl_strategy *substitute;
    const struct hub_backend *backend;
    void *self; /* what hub_runtime_of gives */
    /* Attached under `record.verify`, once agent->subject and agent->verifier are ready. It feeds
     * the verifier with the runtime's own truth. */
    const struct hl_strategy *ground_truth;
    /* Ends an attached session, as the last act of the timer's thread. It switches the runtime's
     * events off, waits for those in flight, and calls agent_finish and agent_release. */
    void (*detach)(void *self);
};

struct agent {
    struct hub hub;
    struct recycler recycler;
    struct agent_options options;
    struct destination destination;
    struct hl_profiler *subject;
    struct hl_profiler *ground_truth; /* NULL unless verifying */
    struct verifier verifier;
    struct recorder *recorder;
    void (*take_census)(void *runtime);
    struct stop_requests stop_requests;
    _Atomic uint64_t censuses;
    atomic_bool finished, gave_up;
    int file; /* until the recorder has it */
    int snapshot_listener;

    bool attached;
    atomic_bool detaching; /* The next census of the timer's is the session's last. */
    int session;           /* the socket to the heaplab that attached it */
    void (*detach)(void *runtime);
};

/* For an agent that is loaded into a running program, before agent_start. False if heaplab is no
 * longer there; nothing then needs releasing. */
bool agent_accept(struct agent *agent, const char *invitation);

/* Reads the options (`text` may be NULL) and attaches the profilers. `agent` is all zeros, and must
 * not move. An attached agent gets its options from heaplab instead. A failure goes to
 * agent_refuse. */
hl_status agent_start(struct agent *agent, const struct agent_runtime *runtime, const char *text,
                      struct hl_error *error);

/* For any failure before the program starts. Tells the user why, and leaves an older recording
 * alone. Exits with status 2, unless it is attached, or this is the child of a recorded process:
 * then it returns, and the program should run with no events raised. */
void agent_refuse(struct agent *agent, const char *reason);

/* Call once the program's own code is about to run; later calls do nothing. Only now does the
 * recording replace an older one. */
void agent_program_started(struct agent *agent);

/* timer.c. Starts a plain thread that flushes the recording now and then. It calls `take_census`
 * for `record.every_ms`, for `heaplab snapshot`, and at both ends of an attached session. That
 * should force a full collection and see that agent_census is called before it returns. The thread
 * is never joined, so the call may still be running at agent_finish. If it cannot start, the result
 * is false, and an attached agent must end its session itself. */
bool agent_start_timer(struct agent *agent, void (*take_census)(void *runtime));

/* Writes the strategy's answer and the verifier's totals. Call it when a full collection's deaths
 * have all been delivered and the strategy may be asked: on .NET that is before the runtime
 * resumes, on whichever thread is there. `thread` is the caller's own. */
void agent_census(struct agent *agent, struct hub_thread *thread);

/* Whether a census would have anything to write. */
static inline bool agent_takes_censuses(const struct agent *agent)
{
    return agent->subject->strategy.list || recorder_takes_graphs(agent->recorder);
}

/* A strategy that hears and answers nothing, as `none`, would only get a pause of our own. */
static inline bool agent_wants_last_census(const struct agent *agent)
{
    return settings_get(&agent->options.settings, &exit_census_setting) &&
           (agent_takes_censuses(agent) || agent->subject->mask_low || agent->subject->mask_high);
}

/* With `record --calls`, whether the method is in its namespaces; without, true. */
bool agent_follows_calls_of(const struct agent *agent, const char *method);

/* A sentence for the user, kept in the recording. */
void agent_note(struct agent *agent, const char *text);

/* A line for the user to see now, on heaplab's stderr. */
void agent_say(struct agent *agent, const char *text);

/* Writes the verifier's totals and closes the recording. Other threads may still raise events and
 * call the functions above; it waits for none of them. Later calls do nothing. */
void agent_finish(struct agent *agent);

/* Stops every profiler, and ends the recording with a note of the reason. */
void agent_give_up(struct agent *agent, const char *reason);

/* For an attached agent, after agent_finish or agent_refuse, when no event is in flight and the
 * runtime still answers queries. Frees all but the struct, and so tells heaplab that it is over.
 * The verifier's weak handles must have been destroyed. */
void agent_release(struct agent *agent);

/* For heaplab_query, through which our hosts judge the strategy inside this agent. `agent` may be
 * NULL. */
hl_status agent_answer(struct agent *agent, struct hl_query *query);

#endif
