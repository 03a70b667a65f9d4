/* When a census is taken. A strategy may be asked only while none of its callbacks runs, so the
 * census itself is written inside a blocking full collection's GarbageCollectionFinished.
 *
 * The agent forces that collection, unless the program uses no-GC regions: a collection inside one
 * makes GC.EndNoGCRegion throw. The runtime shows when a region starts, but not when it ends, and
 * another may start at any moment. So the census then waits for a collection of the program's.
 * One race remains: a census that is forced within microseconds of the program's first
 * GC.TryStartNoGCRegion can still land in that region. */
#include "adapters/clr/agent.h"

#include <time.h>
#include <unistd.h>

enum { MOST_TRIES = 8, POLL_MICROSECONDS = 1000 };

/* No wait is endless: a thread that cannot be suspended must not keep the process alive. */
enum { PATIENCE_SECONDS = 30 };

/* An agent that is detaching hears of no more collections. */
static bool is_awaited(const struct clr_agent *agent)
{
    return agent->census.wanted && agent == loaded_agent;
}

/* A pause that is under way may turn out to start a region. ForceGC would wait for it, and for a
 * background collection, and by then it would be too late to turn back. A busy program may start
 * background collections back to back, so only the one that is running now is waited for. */
static void wait_for_collector(const struct clr_agent *agent)
{
    const struct collections *now = &agent->collections;
    uint32_t running = now->background;
    for (int polls = 0; polls < PATIENCE_SECONDS * (1000000 / POLL_MICROSECONDS); polls++) {
        bool busy = now->pause || now->triggered || (running && now->background == running);
        if (!is_awaited(agent) || !busy)
            return;
        usleep(POLL_MICROSECONDS);
    }
}

/* Forces collections until one ends in the census, or `forbidden` is set. ForceGC is content with
 * a full collection that was already under way, so it can take more than one try. */
static void force_census(struct clr_agent *agent, const atomic_bool *forbidden)
{
    struct hub_thread *thread = clr_agent_thread(agent);
    pthread_mutex_lock(&agent->census.lock);
    bool with_graph = recorder_takes_graphs(agent->common.recorder);
    agent->graph.expected = with_graph;
    agent->census.wanted = true;
    for (int tries = 0; thread && tries < MOST_TRIES; tries++) {
        wait_for_collector(agent);
        if (!is_awaited(agent) || *forbidden)
            break;
        /* If no roots ever come, a census without a graph is better than none. */
        agent->graph.expected = with_graph && tries + 1 < MOST_TRIES;
        thread->forcing = true;
        COM_CALL(ForceGC, agent->info);
        thread->forcing = false;
        graph_name_fields(agent);
    }
    agent->graph.expected = false;
    pthread_mutex_unlock(&agent->census.lock);
}

static struct timespec end_of_patience(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    return deadline;
}

hresult census_before_unloading(struct com *self, uint64_t module)
{
    (void)self, (void)module;
    WITH_AGENT(S_OK);
    struct timespec deadline = end_of_patience();
    bool locked = agent->graph.expected &&
                  pthread_mutex_clocklock(&agent->census.lock, CLOCK_MONOTONIC, &deadline) == 0;
    agent->graph.ids_are_stale = true;
    if (locked)
        pthread_mutex_unlock(&agent->census.lock);
    return S_OK;
}

void census_take(void *user)
{
    struct clr_agent *agent = user;
    struct census_plan *plan = &agent->census;
    if (agent->common.attached && !agent->common.censuses &&
        no_gc_region_is_open(end_of_patience())) {
        agent_give_up(&agent->common,
                      "the program is in a no-GC region, which a census would break; attach once "
                      "that has ended, or start the program under `heaplab record`");
        return;
    }
    force_census(agent, &plan->uses_regions);
    if (plan->wanted && plan->uses_regions && !atomic_exchange(&plan->noted, true))
        agent_note(
            &agent->common,
            "the program uses no-GC regions, which a forced collection would break; each census "
            "waits for the program's own next full collection, and has no heap graph");
}

static void *force_last_census(void *user)
{
    struct clr_agent *agent = user;
    force_census(agent, &agent->census.in_region);
    return NULL;
}

/* The exiting thread has run managed code, so it may not force a collection itself. */
void census_take_last(struct clr_agent *agent)
{
    struct census_plan *plan = &agent->census;
    /* This thread will never return to end a region that it started. */
    if (pthread_equal(plan->asker, pthread_self()))
        plan->in_region = false;
    struct timespec deadline = end_of_patience();
    pthread_t thread;
    plan->wanted = true;
    if (pthread_create(&thread, NULL, force_last_census, agent) == 0)
        pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &deadline);
    if (!atomic_exchange(&plan->wanted, false))
        return;
    agent_note(&agent->common,
               plan->in_region
                   ? "no census was taken at exit, because a thread may be in a no-GC region"
                   : "no census was taken at exit, because .NET would not collect");
}
