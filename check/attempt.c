#include "check/attempt.h"

#include <stdio.h>
#include <string.h>

static bool is_set_aside(const struct set_aside *aside, const struct finding *finding)
{
    return aside &&
           (waiver_of(aside, finding->name) < aside->waived_count || is_reported(aside, finding));
}

bool attempt_note(struct attempt *attempt, struct finding finding)
{
    const struct set_aside *aside = attempt->aside;
    if (attempt->finding.kind)
        return false;
    if (!is_set_aside(aside, &finding)) {
        attempt->finding = finding;
        return true;
    }
    size_t waiver = waiver_of(aside, finding.name);
    if (waiver < aside->waived_count && !attempt->waived[waiver][0])
        snprintf(attempt->waived[waiver], WAIVED_TEXT_SIZE, "%.*s", WAIVED_TEXT_SIZE - 1,
                 finding.text.message);
    return false;
}

static struct finding misuse_finding(const struct misuse *misuse)
{
    return finding_of(FOUND_MISUSE, misuse_name(misuse->kind), misuse->call, misuse->text);
}

bool attempt_has_finding(const struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->conduct.count; i++) {
        struct finding finding = misuse_finding(&attempt->conduct.misuses[i]);
        if (!is_set_aside(attempt->aside, &finding))
            return true;
    }
    return attempt->finding.kind != FOUND_NOTHING;
}

/* A profiler that failed to start is not held to freeing what it had taken. */
void attempt_note_misuses(struct attempt *attempt, const char *last_words)
{
    for (size_t i = 0; i < attempt->conduct.count; i++) {
        const struct misuse *misuse = &attempt->conduct.misuses[i];
        bool is_last_words = last_words && strcmp(misuse->text, last_words) == 0;
        if (!is_last_words && (attempt->started || misuse->kind != MISUSE_LEAK))
            attempt_note(attempt, misuse_finding(misuse));
    }
}
