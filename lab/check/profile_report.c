/* What a verdict on a profile rests on, for people and for programs. */
#include "lab/check/profile_study.h"

#include "base/text.h"

#include <math.h>

void append_tally(struct hl_error *text, const struct profile_study *study, int tally)
{
    if (tally < TALLY_EARLY)
        append_trap(text, (enum trap)tally, study->trap_interval);
    else
        error_append(text, "%s",
                     tally == TALLY_EARLY  ? "the first half of a run"
                     : tally == TALLY_LATE ? "the second half of a run"
                                           : "all objects together");
}

static double widest_margin(const struct profile_study *study)
{
    double widest = 0;
    for (int tally = 0; tally < TALLIES; tally++)
        widest = fmax(widest, tally_bias(&study->tallies, tally).margin);
    return widest;
}

static bool is_exact(const struct profile_study *study)
{
    return study->terms.standard.rule == RULE_EXACT;
}

static void append_detail(struct hl_error *text, const struct profile_detail *detail)
{
    error_append(text, " by %s%s%s",
                 detail->depth > 1 ? "stack"
                 : detail->depth   ? "site"
                                   : "",
                 detail->depth && detail->has_types ? " and " : "",
                 detail->has_types ? "type" : "");
    if (!detail->depth || !detail->has_types)
        error_append(text, " (it has no %s)", detail->depth ? "types" : "stacks");
    if (detail->is_cut && detail->depth > 1)
        error_append(text, ", cut at %zu frames", detail->depth);
}

void word_profile_study(const struct profile_study *study, struct hl_error *text)
{
    const struct profile_standard *standard = &study->terms.standard;
    error_set(text, "%s", measure_names[study->terms.measure]);
    if (!study->profiles) {
        error_append(text, "%s", ": no profile was confirmed to be right");
        return;
    }
    append_detail(text, &standard->detail);
    error_append(text, ": %s figures from %s run%s ", with_commas(study->figures).text,
                 with_commas(study->profiles).text, study->profiles == 1 ? "" : "s");
    if (is_exact(study)) {
        error_append(text, "%s",
                     !standard->uses_samples ? "equal the truth"
                     : measures_bytes(study->terms.measure)
                         ? "are what its samples stand for, to within 1%"
                         : "equal the samples that it was sent");
        if (study->exact_profiles < study->profiles)
            error_append(text,
                         "; in %s of the runs it had thinned its samples, so only the sites count",
                         with_commas(study->profiles - study->exact_profiles).text);
    } else if (study->is_fair) {
        error_append(text,
                     "are at true sites. They are estimates, and %s runs of a test program showed "
                     "no bias, with a margin of %.0f%% for each kind of object and %.0f%% for all "
                     "together, and one false alarm in %s at most",
                     with_commas(study->trap_runs).text, 100 * widest_margin(study),
                     100 * tally_bias(&study->tallies, TALLY_ALL).margin,
                     with_commas(FALSE_ALARM_ODDS).text);
    } else {
        error_append(text, "%s", "are at true sites, but their values were NOT confirmed");
    }
}

void describe_profile_study(struct row row, const struct profile_study *study)
{
    const struct profile_detail *detail = &study->terms.standard.detail;
    COLUMN(row, "measure", AS_TEXT(measure_names[study->terms.measure]));
    COLUMN(row, "test", AS_TEXT(is_exact(study) ? "exact" : "statistical"),
           .unknown = !is_exact(study) && !study->tallies.of[TALLY_ALL].copies);
    COLUMN(row, "has_types", AS_FLAG(detail->has_types));
    COLUMN(row, "depth", AS_COUNT(detail->depth));
    COLUMN(row, "profiles", AS_COUNT(study->profiles));
    COLUMN(row, "figures", AS_COUNT(study->figures));
    COLUMN(row, "trap_runs", AS_COUNT(study->trap_runs));
    struct rows errors = nested_rows(row, "errors");
    for (int tally = 0; tally < TALLIES && study->tallies.of[tally].copies; tally++) {
        struct bias bias = tally_bias(&study->tallies, tally);
        struct hl_error objects = {""};
        append_tally(&objects, study, tally);
        struct row each = next_row(errors);
        COLUMN(each, "of", AS_TEXT(objects.message));
        COLUMN(each, "error", AS_SHARE(bias.share));
        COLUMN(each, "margin", AS_SHARE(bias.margin), .unknown = isinf(bias.margin));
    }
}
