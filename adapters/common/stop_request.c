#include "adapters/common/agent.h"
#include "adapters/common/journal.h"
#include "base/clock.h"

#include <stdlib.h>
#include <unistd.h>

void stop_requests_listen(struct agent *agent)
{
    struct stop_requests *self = &agent->stop_requests;
    struct journal_entry entry;
    int journal = journal_open();
    if (journal < 0)
        return;
    while (journal_read(journal, self->next_entry, &entry))
        self->next_entry++;
    self->listening = journal_append(journal, JOURNAL_LISTENING, "");
    close(journal);
}

void stop_requests_serve(struct agent *agent, bool may_take_census)
{
    struct stop_requests *self = &agent->stop_requests;
    struct journal_entry entry;
    bool wanted = false;
    int journal = self->listening ? journal_open() : -1;
    if (journal < 0)
        return;
    for (; journal_read(journal, self->next_entry, &entry); self->next_entry++) {
        /* Once the signal has been passed on, it is too late. */
        if (entry.kind == JOURNAL_CENSUS_WANTED || entry.kind == JOURNAL_SIGNALLED)
            wanted = entry.kind == JOURNAL_CENSUS_WANTED;
        if (entry.kind == JOURNAL_SIGNALLED)
            recorder_stop_requested(agent->recorder, strtoull(entry.text, NULL, 10));
    }
    close(journal);
    if (!wanted || !may_take_census)
        return;
    uint64_t before = agent->censuses;
    agent_program_started(agent);
    agent->take_census(agent->hub.runtime);
    if (agent->censuses > before)
        self->census_ns = monotonic_ns();
    journal_tell(JOURNAL_CENSUS_TRIED, "");
}

bool stop_requests_took_census(const struct agent *agent)
{
    uint64_t taken = agent->stop_requests.census_ns;
    return taken && monotonic_ns() - taken < LONGEST_SHUTDOWN_NS;
}
