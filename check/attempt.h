/* What one run of one case showed of a profiler. Its finding is the first that has not been set
 * aside. It is plain data, kept up to date as the run goes, so a parent process can read it after a
 * crash. */
#ifndef CHECK_ATTEMPT_H
#define CHECK_ATTEMPT_H

#include "check/finding.h"
#include "check/story.h"

enum { WAIVED_TEXT_SIZE = 320 };

struct attempt {
    struct conduct conduct; /* first, so that a callback can find the attempt from its profiler */
    struct finding finding;
    const struct set_aside *aside;             /* or NULL */
    char waived[MAX_WAIVED][WAIVED_TEXT_SIZE]; /* the first finding under each waiver, or empty */
    bool started;
    bool corrupt;          /* the referee or the heap verifier found a fault in the toy */
    bool answered_wrongly; /* whether or not that was set aside */
    enum surface surface;
    uint32_t answers;  /* what it claims */
    uint64_t interval; /* of its samples, or 0 */
    size_t played;     /* operations begun, the ending's included */
    uint64_t objects, collections, checks;
    struct story story;
    struct check_session *session; /* good only during the run */
};

/* Returns whether this became the run's finding. */
bool attempt_note(struct attempt *attempt, struct finding finding);

/* Notes each misuse in the conduct, except one whose text is `last_words`, which may be NULL. A
 * host gives those as it ends the process, and they are taken up with that ending. */
void attempt_note_misuses(struct attempt *attempt, const char *last_words);

/* Whether the run has a finding by now, counting misuses that have not been noted yet. */
bool attempt_has_finding(const struct attempt *attempt);

/* Whether its finding ends the check. A refusal does not. */
static inline bool attempt_has_failed(const struct attempt *attempt)
{
    return attempt->finding.kind != FOUND_NOTHING && attempt->finding.kind != FOUND_REFUSAL;
}

#endif
