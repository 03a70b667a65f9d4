/* What the judge's two files share. */
#ifndef PROFAPI_JUDGING_H
#define PROFAPI_JUDGING_H

#include "base/error.h"
#include "profapi/judge.h"

#include <inttypes.h>

/* The low bits of an entry in `tracked`. LISTED is set only during judge_list. */
enum { FREED = 1, REPORTED = 2, LISTED = 4, STATE_BITS = 7 };

#define CONVICT(judge, charge_, serial, id, ...)                     \
    ((judge)->wrong = true, (judge)->charge = CHARGE_##charge_,      \
     (judge)->suspect_serial = (serial), (judge)->suspect_id = (id), \
     error_set(&(judge)->finding, __VA_ARGS__))

static inline bool is_judging(const struct judge *judge)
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

/* All of an answer that must stay the same for life. */
static inline uint64_t answer_fingerprint(const struct judge *judge,
                                          const struct hl_tracked *answer)
{
    uint64_t site = claims(judge, HL_ANSWERS_SITES) ? answer->site : 0;
    uint64_t birth = claims(judge, HL_ANSWERS_AGES) ? answer->birth : 0;
    return fingerprint(answer->type ^ mix64(mix64(site) + birth), answer->bytes);
}

static inline bool is_unchanged(const struct judge *judge, uint64_t entry,
                                const struct hl_tracked *answer)
{
    return (entry & ~(uint64_t)STATE_BITS) == answer_fingerprint(judge, answer);
}

/* False after a conviction. */
bool judge_weight(struct judge *judge, const struct hl_tracked *answer);

/* The lowest id whose state, under the mask, is as given, or UINT64_MAX. */
hl_id judge_first_with(const struct judge *judge, uint64_t mask, uint64_t state);

#endif
