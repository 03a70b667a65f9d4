/* What the judge's two files share. */
#ifndef PROFAPI_JUDGING_H
#define PROFAPI_JUDGING_H

#include "base/error.h"
#include "profapi/judge.h"

#include <inttypes.h>

/* The low bits of a ledger entry. LISTED is set only during judge_list. */
enum { FREED = 1, REPORTED = 2, LISTED = 4, STATE_BITS = 7 };

#define CONVICT(judge, charge_, serial, id, ...)                     \
    ((judge)->wrong = true, (judge)->charge = CHARGE_##charge_,      \
     (judge)->suspect_serial = (serial), (judge)->suspect_id = (id), \
     error_set(&(judge)->finding, __VA_ARGS__))

static inline bool in_session(const struct judge *judge)
{
    return !judge->wrong && !judge->out_of_memory && judge->profiler->stopped == HL_OK;
}

static inline bool claims(const struct judge *judge, uint32_t answers)
{
    return judge->profiler->strategy.answers & answers;
}

static inline uint64_t fingerprint(hl_class_id type, uint64_t bytes)
{
    return mix64(mix64(type) + bytes) & ~(uint64_t)STATE_BITS;
}

/* False after a conviction. */
bool judge_weight(struct judge *judge, const struct hl_tracked *answer);

/* The lowest id whose state, under the mask, is as given, or UINT64_MAX. */
hl_id judge_first_with(const struct judge *judge, uint64_t mask, uint64_t state);

#endif
