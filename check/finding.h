/* What a run can show to be wrong, and which findings a check has set aside. */
#ifndef CHECK_FINDING_H
#define CHECK_FINDING_H

#include "profapi/judge.h"

enum finding_kind {
    FOUND_NOTHING,
    FOUND_REFUSAL, /* no fault: it said that it cannot run like this, or had reached a limit */
    FOUND_WRONG_ANSWER,
    FOUND_MISUSE,
    FOUND_CRASH,
    FOUND_HANG,
    FOUND_SURRENDER, /* it stopped for any other reason */
    FOUND_TROUBLE    /* the run could not start or finish, which says nothing of the profiler */
};

struct finding {
    enum finding_kind kind;
    const char *name; /* such as "wrong-id" or "stale-address" */
    char about[64];   /* the call or callback, if there is one */
    struct hl_error text;
    uint64_t object; /* its serial; known only when the story is told */
    /* The process ended or hung after the host had lacked something, which may be the cause. */
    bool follows_gap;
};

/* `name` is static, and `about` may be NULL. */
struct finding finding_of(enum finding_kind kind, const char *name, const char *about,
                          const char *text);

/* Whether the finding is the profiler's fault. */
bool finding_is_fault(const struct finding *finding);

/* Whether `one` shows the same mistake as `other`, and no less surely. */
bool finding_stands_for(const struct finding *one, const struct finding *other);

const char *wrong_answer_name(enum charge charge);

/* What a profile that the profiler wrote can show. */
enum profile_fault {
    PROFILE_MISSING,
    PROFILE_UNREADABLE,
    PROFILE_WRONG_STACK,
    PROFILE_LOST_SAMPLES,
    PROFILE_BIASED,
    /* These two share their names with wrong answers. */
    PROFILE_WRONG_WEIGHT,
    PROFILE_WRONG_LIVENESS
};

const char *profile_fault_name(enum profile_fault fault);

/* The name of every kind of fault, in turn. NULL past the last. */
const char *fault_name_at(size_t index);

enum { MAX_WAIVED = 24, MAX_REPORTED = 24 };

/* Findings that do not count. A run goes on past one, if its process can. */
struct set_aside {
    size_t waived_count, reported_count;
    const char *waived[MAX_WAIVED]; /* names, from --waive */
    const struct finding *reported[MAX_REPORTED];
};

/* The place of that name among the waived, or their count if it is not one. */
size_t waiver_of(const struct set_aside *aside, const char *name);

bool is_reported(const struct set_aside *aside, const struct finding *finding);

#endif
