#include "adapters/clr/agent/exit.h"

#include "adapters/clr/agent/subscriptions.h"
#include "profapi/clr_events.h"

#include <time.h>
#include <unistd.h>

/* No wait is endless: a thread that cannot be suspended must not keep the process alive. */
enum { PATIENCE_SECONDS = 30, POLLS_A_SECOND = 1000 };

/* This and collection_started each write one flag before they read the other's. So a collection
 * either sees the switch, or is waited for. */
void exit_forewarned(struct clr_agent *agent)
{
    struct collections *collections = &agent->collections;
    if (ranges_come_as_events(agent) && subscriptions_add_classic_ranges(agent) != HL_OK)
        return;
    collections->event_pipe_may_close = true;
    for (int polls = 0; collections->awaits_ranges && polls < PATIENCE_SECONDS * POLLS_A_SECOND;
         polls++)
        usleep(1000000 / POLLS_A_SECOND);
}

static void *run_census(void *agent)
{
    return collections_take_census(agent) ? agent : NULL;
}

/* The exiting thread has run managed code, so it may not force a collection itself. */
static bool take_last_census(struct clr_agent *agent)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_census, agent) != 0)
        return false;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    void *taken = NULL;
    pthread_clockjoin_np(thread, &taken, CLOCK_MONOTONIC, &deadline);
    return taken;
}

/* A strategy that hears and answers nothing, as `none`, would only add a pause of our own. */
static bool wants_last_census(const struct agent *common)
{
    const struct hl_profiler *subject = common->subject;
    return settings_get(&common->options.settings, &exit_census_setting) &&
           (agent_takes_censuses(common) || subject->mask_low || subject->mask_high);
}

hresult clr_agent_shutdown(struct com *self)
{
    struct clr_agent *agent = (struct clr_agent *)self;
    struct agent *common = &agent->common;
    exit_forewarned(agent);
    agent->collections.event_pipe_closed = true;
    if (!common->finished && wants_last_census(common) && !take_last_census(agent))
        agent_note(common, "no census was taken at exit, because .NET would not collect");
    struct hub_thread *thread = clr_agent_thread(agent);
    if (thread)
        clr_shutdown(thread);
    agent_finish(common);
    return S_OK;
}
