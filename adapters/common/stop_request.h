/* A service that is told to stop disposes of what it holds, so a census at exit finds nothing. The
 * agent has no signal handler, but the launcher gets the signal first. It asks for a census through
 * the journal, waits a little, and passes the signal on.
 *
 * A signal to the whole process group, as from Ctrl-C, cannot be held back. The launcher then only
 * says when it came. Either way the time goes in the recording, so that a reader can tell which
 * collections came before it. */
#ifndef ADAPTERS_COMMON_STOP_REQUEST_H
#define ADAPTERS_COMMON_STOP_REQUEST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct agent;

/* How often a listening agent reads the journal. */
enum { STOP_REQUEST_POLL_MS = 100 };

/* All zeros is one that is not listening. */
struct stop_requests {
    bool listening;
    size_t next_entry;          /* in the journal, whose lock guards this */
    _Atomic uint64_t census_ns; /* when the latest census for a signal was written, or 0 */
};

/* Call it before the timer starts. It does nothing without a launcher. */
void stop_requests_listen(struct agent *agent);

/* Reads what the launcher has written since the last call, and does as it asks. Only the timer's
 * thread may take a census. */
void stop_requests_serve(struct agent *agent, bool may_take_census);

/* Whether the program is ending because of a signal for which a census has been taken. */
bool stop_requests_took_census(const struct agent *agent);

#endif
