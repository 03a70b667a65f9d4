/* The agent's own thread. It takes every census that the program does not cause, so no two of those
 * overlap, and it ends a session that was attached. */
#include "adapters/common/agent.h"
#include "base/clock.h"
#include "base/error.h"

#include <poll.h>
#include <unistd.h>

enum { FLUSH_PERIOD_MS = 1000, NS_IN_MS = 1000000, RETRY_MICROSECONDS = 50000 };

/* A runtime that has lasted this long is running a program, whether or not its agent saw one. */
enum { SURELY_STARTED_MS = 10000 };

static uint64_t now_ms(void)
{
    return monotonic_ns() / NS_IN_MS;
}

/* The strategy or the recorder, if it has stopped; otherwise NULL. */
static const struct hl_profiler *stopped_profiler(const struct agent *agent)
{
    const struct hl_profiler *recorder = recorder_profiler(agent->recorder);
    if (agent->subject->stopped != HL_OK)
        return agent->subject;
    return recorder->stopped != HL_OK ? recorder : NULL;
}

/* Takes a census, and tells whoever is at the socket whether the file now has it. */
static bool take_census_for(struct agent *agent, int socket)
{
    uint64_t before = agent->censuses;
    if (!stopped_profiler(agent))
        agent->take_census(agent->hub.runtime);
    const struct hl_profiler *stopped = stopped_profiler(agent);
    bool taken = agent->censuses > before && !stopped && !agent->finished;
    struct hl_error reason = {""};
    if (stopped)
        error_set(&reason, "the recording has stopped: %.900s", stopped->stop_reason.message);
    else if (agent->finished)
        error_set(&reason, "the program is ending");
    else if (!taken)
        error_set(&reason, "the runtime could not be made to collect");
    control_send(socket, taken ? CONTROL_CENSUS : CONTROL_REFUSED, reason.message, -1);
    return taken;
}

static void serve_snapshot(struct agent *agent)
{
    int asker = control_accept(agent->snapshot_listener, NULL);
    /* A program that has used up its descriptors leaves the asker in the queue, and poll would then
     * never wait. */
    if (asker < 0) {
        usleep(RETRY_MICROSECONDS);
        return;
    }
    if (agent_takes_censuses(agent))
        take_census_for(agent, asker);
    else
        control_send(asker, CONTROL_REFUSED, "the recording's strategy does not say what is alive",
                     -1);
    close(asker);
}

/* Returns when the recording has finished, or an attached session should. The period runs from the
 * end of one census, so that a slow one cannot starve the program. */
static void serve(struct agent *agent)
{
    enum { SNAPSHOTS, HEAPLAB };
    struct pollfd sockets[] = {[SNAPSHOTS] = {agent->snapshot_listener, POLLIN},
                               [HEAPLAB] = {agent->attached ? agent->session : -1, POLLIN}};
    uint64_t period = settings_get(&agent->options.settings, &census_period_setting);
    uint64_t longest = agent->stop_requests.listening ? STOP_REQUEST_POLL_MS : FLUSH_PERIOD_MS;
    uint64_t began = now_ms(), flushed = began, due = period ? began + period : UINT64_MAX;
    for (;;) {
        int ready =
            poll(sockets, COUNT_OF(sockets), (int)min_u64(due - min_u64(due, now_ms()), longest));
        if (agent->finished || (ready > 0 && sockets[HEAPLAB].revents) ||
            (agent->attached && stopped_profiler(agent)))
            return;
        if (now_ms() - began >= SURELY_STARTED_MS)
            agent_program_started(agent);
        if (ready > 0 && (sockets[SNAPSHOTS].revents & POLLNVAL))
            sockets[SNAPSHOTS].fd = agent->snapshot_listener = -1;
        else if (ready > 0)
            serve_snapshot(agent);
        if (now_ms() >= due) {
            agent->take_census(agent->hub.runtime);
            due = now_ms() + period;
        }
        stop_requests_serve(agent, true);
        if (now_ms() - flushed >= FLUSH_PERIOD_MS) {
            recorder_flush(agent->recorder);
            flushed = now_ms();
        }
    }
}

static void *run_timer(void *user)
{
    struct agent *agent = user;
    pthread_setname_np(pthread_self(), "heaplab-timer");
    bool began = !agent->attached || take_census_for(agent, agent->session);
    if (began)
        serve(agent);
    if (agent->snapshot_listener >= 0)
        close(agent->snapshot_listener);
    agent->snapshot_listener = -1;
    if (!agent->attached)
        return NULL;
    agent->detaching = true;
    if (began && !agent->finished && !stopped_profiler(agent) && agent_wants_last_census(agent))
        agent->take_census(agent->hub.runtime);
    /* A runtime that is shutting down has finished the recording, and is best left alone. */
    if (!agent->finished || agent->gave_up)
        agent->detach(agent->hub.runtime);
    return NULL;
}

bool agent_start_timer(struct agent *agent, void (*take_census)(void *runtime))
{
    pthread_t timer;
    agent->take_census = take_census;
    if (pthread_create(&timer, NULL, run_timer, agent) != 0) {
        agent_note(agent, "the agent's timer thread could not start, so no periodic or requested "
                          "census was taken");
        return false;
    }
    pthread_detach(timer);
    return true;
}
