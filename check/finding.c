#include "check/finding.h"

#include "profapi/conduct.h"

#include <stdio.h>
#include <string.h>

static const char *const wrong_answers[] = {[CHARGE_ID] = "wrong-id",
                                            [CHARGE_LIVENESS] = "wrong-liveness",
                                            [CHARGE_WEIGHT] = "wrong-weight",
                                            [CHARGE_DESCRIPTION] = "wrong-description",
                                            [CHARGE_NO_ANSWER] = "no-answer"};

const char *wrong_answer_name(enum charge charge)
{
    return wrong_answers[charge];
}

const char *profile_fault_name(enum profile_fault fault)
{
    static const char *const names[] = {"no-profile", "bad-profile", "wrong-stack", "lost-samples",
                                        "biased"};
    return fault == PROFILE_WRONG_WEIGHT     ? wrong_answers[CHARGE_WEIGHT]
           : fault == PROFILE_WRONG_LIVENESS ? wrong_answers[CHARGE_LIVENESS]
                                             : names[fault];
}

const char *fault_name_at(size_t index)
{
    static const char *const others[] = {"gave-up", "crash", "hang"};
    if (index < COUNT_OF(wrong_answers))
        return wrong_answers[index];
    index -= COUNT_OF(wrong_answers);
    if (index <= MISUSE_OTHER)
        return misuse_name((enum misuse_kind)index);
    index -= MISUSE_OTHER + 1;
    if (index <= PROFILE_BIASED)
        return profile_fault_name((enum profile_fault)index);
    index -= PROFILE_BIASED + 1;
    return index < COUNT_OF(others) ? others[index] : NULL;
}

struct finding finding_of(enum finding_kind kind, const char *name, const char *about,
                          const char *text)
{
    struct finding finding = {kind, name};
    snprintf(finding.about, sizeof finding.about, "%s", about ? about : "");
    error_set(&finding.text, "%s", text);
    return finding;
}

bool finding_is_fault(const struct finding *finding)
{
    return finding->kind != FOUND_NOTHING && finding->kind != FOUND_REFUSAL &&
           finding->kind != FOUND_TROUBLE && !finding->follows_gap;
}

/* One mistake in following objects shows as either of these, as the objects happen to lie. */
static const char *family_of(const struct finding *finding)
{
    return finding->name == wrong_answers[CHARGE_ID] ? wrong_answers[CHARGE_LIVENESS]
                                                     : finding->name;
}

bool finding_stands_for(const struct finding *one, const struct finding *other)
{
    return one->kind == other->kind && strcmp(family_of(one), family_of(other)) == 0 &&
           strcmp(one->about, other->about) == 0 && (other->follows_gap || !one->follows_gap);
}

size_t waiver_of(const struct set_aside *aside, const char *name)
{
    size_t index = 0;
    while (index < aside->waived_count && strcmp(aside->waived[index], name) != 0)
        index++;
    return index;
}

bool is_reported(const struct set_aside *aside, const struct finding *finding)
{
    for (size_t i = 0; i < aside->reported_count; i++)
        if (finding_stands_for(aside->reported[i], finding))
            return true;
    return false;
}
