#include "lab/check/profile_study.h"

#include "lab/check/check.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* A profiler that takes no samples from the runtime first gets traps for the usual interval. */
enum { USUAL_INTERVAL = 64 * KIB, LONGEST_INTERVAL = 8 * MIB, MOST_RUNS = 100 };

struct trapper {
    struct checkup *checkup;
    struct profile_study *study;
    struct bench bench;
    struct set_aside aside;
    struct random random;
    struct trap_program program;
    struct failure *next;  /* has the run that is under way, and is added to the list if it fails */
    struct failure **tail; /* of that list */
};

/* The last run becomes a failure. One that is about the profile is told as it stands. */
static void keep_failure(struct trapper *trapper, bool is_about_profile)
{
    struct failure *failure = trapper->next;
    failure->in_traps = is_about_profile;
    failure->repeats = true;
    if (is_about_profile) /* the report shows only those that the user chose */
        failure->test.settings = trapper->checkup->options->profile.settings;
    *trapper->tail = failure;
    trapper->tail = &failure->next;
    trapper->next = NULL;
}

static hl_status give_up(struct trapper *trapper, const struct hl_error *reason)
{
    struct finding finding = {FOUND_TROUBLE, "no-verdict", .text = *reason};
    error_prefix(&finding.text, "%s", "its profile could not be judged: ");
    trapper->next->run.attempt.finding = finding;
    keep_failure(trapper, true);
    return HL_OK;
}

/* The plan's first case shows what the profiler samples. If it fails, so will a later run. */
static hl_status find_interval(struct trapper *trapper, uint64_t *interval, struct hl_error *error)
{
    const struct profile_request *request = &trapper->checkup->options->profile;
    struct plan plan = {trapper->bench.strategy, &request->settings, request->seed, 1,
                        foreign_behind(trapper->bench.strategy)};
    struct failure *probe = trapper->next;
    TRY(plan_case(&plan, 0, &probe->test, &probe->schedule, error));
    probe->test.settings = request->settings;
    TRY(child_attempt_run(&trapper->bench, &probe->test, NULL, &probe->run, error));
    *interval = probe->run.attempt.interval;
    return HL_OK;
}

static hl_status run_traps(struct trapper *trapper, struct hl_error *error)
{
    if (!trapper->next && !(trapper->next = calloc(1, sizeof *trapper->next)))
        return error_from_status(error, HL_NO_MEMORY);
    struct failure *next = trapper->next;
    struct settings *settings = &next->test.settings;
    const struct settings *given = &trapper->checkup->options->profile.settings;
    const struct profile_terms *terms = &trapper->study->terms;
    *settings = *given;
    next->test.seed = random_next(&trapper->random) >> 32;
    TRY(settings_parse(settings, "gc.sparse=1 gc.limit=8g", error));
    settings_restore_assigned(settings, given);
    TRY(error_from_status(
        error, terms->traps
                   ? traps_draw(&trapper->program, &trapper->random, &next->test, &next->names)
                   : traps_draw_crowd(trapper->program.interval, measures_live(terms->measure),
                                      &next->test, &next->names)));
    do
        TRY(child_attempt_run(&trapper->bench, &next->test, NULL, &next->run, error));
    while (next->run.profile.replaced_older);
    checkup_add_run(trapper->checkup, &next->run, 0);
    trapper->study->terms.surface = next->run.attempt.surface;
    trapper->study->trap_runs++;
    return HL_OK;
}

/* Runs the traps until their profile has been read, or cannot be. With --keep-going, a finding that
 * is not about the profile is set aside for that. `*is_sound` says whether the study goes on. */
static hl_status get_reading(struct trapper *trapper, bool *is_sound, struct hl_error *error)
{
    for (struct set_aside *aside = &trapper->aside;;) {
        TRY(run_traps(trapper, error));
        const struct attempt *attempt = &trapper->next->run.attempt;
        const struct profile_result *result = &trapper->next->run.profile;
        if (result->was_judged)
            trapper->study->terms.standard = result->reading.standard;
        *is_sound = result->reading.is_sound && !attempt->finding.kind;
        if (attempt->finding.kind == FOUND_REFUSAL)
            return give_up(trapper, &attempt->finding.text);
        if (!attempt->finding.kind && !result->was_judged)
            return give_up(trapper,
                           &(struct hl_error){"no run finished without vm.attach or jvm.dump_at, "
                                              "and profiles are not judged under either"});
        if (!attempt->finding.kind)
            return HL_OK;
        keep_failure(trapper, result->has_finding);
        if (result->has_finding || !finding_is_fault(&attempt->finding) ||
            !trapper->checkup->options->keeps_going || aside->reported_count == MAX_REPORTED)
            return HL_OK;
        aside->reported[aside->reported_count++] = &attempt->finding;
    }
}

static void charge_bias(struct trapper *trapper, int tally)
{
    const struct profile_study *study = trapper->study;
    struct bias bias = tally_bias(&study->tallies, tally);
    struct finding finding = {FOUND_WRONG_ANSWER, profile_fault_name(PROFILE_BIASED)};
    struct hl_error *text = &finding.text;
    error_set(text, "its figures are %.1f%% too %s for ", 100 * fabs(bias.share),
              bias.share > 0 ? "high" : "low");
    append_tally(text, study, tally);
    error_append(text,
                 ", over %s sites, where chance explains %.1f%% at most. The other errors are",
                 with_commas(study->tallies.of[tally].copies).text, 100 * bias.margin);
    const char *separator = "";
    for (int other = 0; other < TALLIES; other++) {
        if (other == tally)
            continue;
        error_append(text, "%s %+.0f%% for ", separator,
                     100 * tally_bias(&study->tallies, other).share);
        append_tally(text, study, other);
        separator = ";";
    }
    size_t waiver = waiver_of(&trapper->aside, finding.name);
    if (waiver < trapper->aside.waived_count) {
        struct waiver_use *use = &trapper->checkup->waived[waiver];
        use->runs = study->trap_runs;
        snprintf(use->first, sizeof use->first, "%.*s", (int)sizeof use->first - 1, text->message);
    } else {
        trapper->next->run.attempt.finding = finding;
        keep_failure(trapper, true);
    }
}

/* Returns whether more runs are wanted, and leaves in the program the traps that need them. */
static bool weigh_tallies(struct trapper *trapper, bool is_last)
{
    const struct tallies *tallies = &trapper->study->tallies;
    int worst = -1, widest = 0;
    unsigned open = 0;
    for (int tally = 0; tally < TALLIES; tally++) {
        struct bias bias = tally_bias(tallies, tally);
        if (bias.is_proven &&
            (worst < 0 || fabs(bias.share) > fabs(tally_bias(tallies, worst).share)))
            worst = tally;
        if (bias.margin > tally_bias(tallies, widest).margin)
            widest = tally;
        open |= (unsigned)!bias.is_settled << tally;
    }
    unsigned open_traps = open & ((1U << TALLY_EARLY) - 1);
    trapper->program.traps = open_traps ? open_traps : ALL_TRAPS;
    if (worst < 0 && open && !is_last)
        return true;
    if (worst >= 0) {
        charge_bias(trapper, worst);
    } else if (tally_bias(tallies, widest).margin > WIDEST_MARGIN) {
        struct hl_error reason;
        error_set(&reason,
                  "after %s runs, its figures still vary too much to rule out a bias of "
                  "%.0f%% for ",
                  with_commas(trapper->study->trap_runs).text, 100 * WIDEST_MARGIN);
        append_tally(&reason, trapper->study, widest);
        error_append(&reason, "%s", ". Let it keep more samples, or raise --effort");
        give_up(trapper, &reason);
    } else {
        trapper->study->is_fair = true;
    }
    return false;
}

/* An exact profiler needs no more runs of the traps, but its tables and counters may be too small.
 */
static hl_status try_crowd(struct trapper *trapper, struct hl_error *error)
{
    struct failure **added = trapper->tail;
    bool is_sound;
    trapper->study->terms.traps = NULL;
    if (!trapper->study->terms.standard.uses_samples)
        trapper->program.interval = 0;
    TRY(get_reading(trapper, &is_sound, error));
    if (*added && (*added)->in_traps && finding_is_fault(&(*added)->run.attempt.finding))
        error_append(&(*added)->run.attempt.finding.text, "%s",
                     ". The profile was right in a smaller run, so a table may be full, a counter "
                     "too narrow, or the smallest objects left out");
    return HL_OK;
}

static uint64_t trap_interval(double interval)
{
    return (uint64_t)fmin(fmax(interval, LEAST_TRAP_INTERVAL), LONGEST_INTERVAL);
}

static hl_status study_traps(struct trapper *trapper, struct hl_error *error)
{
    struct profile_study *study = trapper->study;
    uint64_t interval, effort = trapper->checkup->options->effort;
    TRY(find_interval(trapper, &interval, error));
    if (interval > LONGEST_INTERVAL)
        return give_up(trapper, &(struct hl_error){"its sampling interval is over 8 MiB"});
    trapper->program = (struct trap_program){
        interval ? trap_interval((double)interval) : USUAL_INTERVAL, ALL_TRAPS};
    study->terms.standard.rule = RULE_FIRST;
    for (uint64_t runs = 1;; runs++) {
        bool is_sound;
        study->trap_interval = trapper->program.interval;
        TRY(get_reading(trapper, &is_sound, error));
        if (!is_sound)
            return HL_OK;
        const struct tallies *tallies = &trapper->next->run.profile.reading.tallies;
        if (study->terms.standard.rule == RULE_EXACT) {
            if (runs == effort)
                return try_crowd(trapper, error);
        } else if (runs == 1 && !interval) {
            /* It samples by itself, and its errors show about how often. */
            trapper->program.interval = trap_interval(tallies_interval(tallies));
        } else {
            tallies_merge(&study->tallies, tallies);
            if (!weigh_tallies(trapper, runs >= MOST_RUNS * effort))
                return HL_OK;
        }
    }
}

hl_status profile_study_run(struct checkup *checkup, struct bench *bench, struct failure **failures,
                            struct hl_error *error)
{
    const struct check_options *options = checkup->options;
    struct profile_study *study = &checkup->profile;
    struct profile_terms *terms = &study->terms;
    char path[PATH_MAX];
    *terms = (struct profile_terms){options->profile.name, options->profile.measure};
    snprintf(path, sizeof path, "%s/%s", *terms->name == '/' ? "" : bench->folder, terms->name);
    stat(path, &terms->older);
    bench->profile = terms;

    struct trapper trapper = {checkup,
                              study,
                              *bench,
                              *bench->aside,
                              random_stream(options->profile.seed, "traps"),
                              .next = calloc(1, sizeof(struct failure)),
                              .tail = failures};
    trapper.bench.aside = &trapper.aside;
    terms->traps = &trapper.program;
    hl_status status =
        trapper.next ? study_traps(&trapper, error) : error_from_status(error, HL_NO_MEMORY);
    if (trapper.next)
        failure_free(trapper.next);
    terms->traps = NULL;
    /* With a wrong stack the rule is still unknown, but the other runs may find a smaller case. */
    const struct profile_detail *detail = &terms->standard.detail;
    if (terms->standard.rule == RULE_FIRST)
        terms->standard.rule = detail->has_types || detail->depth ? RULE_SITES : RULE_NONE;
    return status;
}

void profile_study_count(struct profile_study *study, const struct profile_reading *reading)
{
    if (!reading->is_sound || !reading->figures)
        return;
    study->profiles++;
    study->exact_profiles += reading->is_exact;
    study->figures += reading->figures;
}
