#include "lab/check/profile_judge.h"

#include "base/text.h"

#include <math.h>

/* What six printed digits can lose, and what the usual ways to work out a weight differ by. */
static const double PRINTING = 1e-5, ARITHMETIC = 1e-4;

struct profile_judge {
    struct profile_figures figures;
    const struct profile_run *run;
    struct profile_standard *standard;
    enum profile_measure measure;
    struct finding *finding;
};

/* One way to come by a profile's values. */
struct formula {
    enum sum sum, padded_sum;
    bool of_live;
};

static struct formula fair_formula(enum profile_measure measure, bool uses_samples)
{
    bool of_live = measures_live(measure);
    if (measures_bytes(measure))
        return uses_samples ? (struct formula){SUM_ESTIMATE, SUM_PADDED_ESTIMATE, of_live}
                            : (struct formula){SUM_BYTES, SUM_PADDED_BYTES, of_live};
    enum sum sum = uses_samples ? SUM_SAMPLES : SUM_OBJECTS;
    return (struct formula){sum, sum, of_live};
}

static struct formula fair(const struct profile_judge *judge)
{
    return fair_formula(judge->measure, judge->standard->uses_samples);
}

static const double *sums_for(const struct profile_figure *figure, struct formula formula)
{
    return formula.of_live ? figure->sums.live : figure->sums.allocated;
}

/* How far the figure lies above or below what the formula gives, or 0 if rounding explains it. A
 * weight may be off by a further `share`. */
static double error_of(const struct profile_figure *figure, struct formula formula, double share)
{
    const double *sums = sums_for(figure, formula);
    double low = sums[formula.sum], high = sums[formula.padded_sum];
    bool is_weighted = formula.sum >= SUM_ESTIMATE;
    double slack = !is_weighted                           ? high * PRINTING
                   : formula.sum == SUM_ESTIMATED_OBJECTS ? high * share + 1
                                                          : high * share + sums[SUM_SAMPLES];
    return figure->written > high + slack  ? figure->written - high
           : figure->written < low - slack ? figure->written - low
                                           : 0;
}

/* The first figure that is too high if `sign` is 1, too low if it is -1, or either if it is 0. */
static const struct profile_figure *first_error(const struct profile_judge *judge,
                                                struct formula formula, double share, int sign)
{
    for (size_t i = 0; i < judge->figures.list.count; i++) {
        double error = error_of(&judge->figures.list.items[i], formula, share);
        if (error != 0 && error * sign >= 0)
            return &judge->figures.list.items[i];
    }
    return NULL;
}

static bool fits(const struct profile_judge *judge, struct formula formula)
{
    return !first_error(judge, formula, TOLERANCE, 0);
}

static double total(const struct profile_judge *judge, enum sum sum, bool of_live)
{
    double all = 0;
    for (size_t i = 0; i < judge->figures.list.count; i++)
        all += sums_for(&judge->figures.list.items[i], (struct formula){.of_live = of_live})[sum];
    return all;
}

/* ---- Findings ---- */

static struct hl_error *charge(const struct profile_judge *judge, enum profile_fault fault)
{
    *judge->finding = (struct finding){FOUND_WRONG_ANSWER, profile_fault_name(fault)};
    return &judge->finding->text;
}

static struct figure whole(double amount)
{
    return with_commas((uint64_t)fmin(amount + 0.5, 0x1p63));
}

/* Starts with the figure's place and what it says, and marks an object of its site in the story. */
static struct hl_error *charge_figure(const struct profile_judge *judge, enum profile_fault fault,
                                      const struct profile_figure *figure)
{
    const struct profile_truth *truth = judge->figures.truth;
    const struct profile_file *file = judge->figures.file;
    struct hl_error *text = charge(judge, fault);
    for (size_t i = truth->site_of.count; i-- > 0;)
        if (&truth->sites.items[truth->site_of.items[i]] == figure->site &&
            (!judge->standard->uses_samples || map_find(&truth->interval_of, i + 1)))
            judge->finding->object = i + 1;
    if (figure->entry) {
        error_set(text, "the profile has %s %s%s for ", whole(figure->written).text,
                  measures_live(judge->measure) ? "live " : "",
                  measures_bytes(judge->measure) ? "bytes"
                  : figure->written == 1         ? "sample"
                                                 : "samples");
        profile_file_blame(file, figure->entry, text);
    } else {
        error_set(text, "the profiler wrote nothing to %.500s for ", file->name);
    }
    append_site(text, &judge->figures, figure->site);
    return text;
}

static void append_fair_figure(struct hl_error *text, const struct profile_judge *judge,
                               const struct profile_figure *figure)
{
    struct formula formula = fair(judge);
    const double *sums = sums_for(figure, formula);
    bool uses_samples = judge->standard->uses_samples;
    double count = sums[uses_samples ? SUM_SAMPLES : SUM_OBJECTS];
    error_append(text, ", but %s %s %s%s there",
                 uses_samples ? "the profiler was sent" : "the program allocated",
                 whole(count).text, uses_samples ? "sample" : "object", count == 1 ? "" : "s");
    if (formula.of_live)
        error_append(text, " that %s still alive", count == 1 ? "is" : "are");
    if (measures_bytes(judge->measure) && count > 0 && uses_samples)
        error_append(text, ": %s bytes, which stand for %s", whole(sums[SUM_SAMPLE_SIZES]).text,
                     whole(sums[SUM_ESTIMATE]).text);
    else if (measures_bytes(judge->measure) && count > 0)
        error_append(text, ": %s bytes", whole(sums[SUM_BYTES]).text);
}

/* What the profile has for one trap, as a share of the fair figures; NaN if those are all 0. */
static double share_for(const struct profile_judge *judge, enum trap trap)
{
    double written = 0, owed = 0;
    for (size_t i = 0; i < judge->figures.list.count; i++) {
        const struct profile_figure *figure = &judge->figures.list.items[i];
        if (trap_of_type(figure->site->type) != trap)
            continue;
        written += figure->written;
        owed += sums_for(figure, fair(judge))[fair(judge).sum];
    }
    return owed > 0 ? written / owed : NAN;
}

static void append_shares(struct hl_error *text, const struct profile_judge *judge)
{
    const char *separator = ". As a share of the correct figures, the profile has";
    for (enum trap trap = 0; trap <= TRAP_MIXED; trap++) {
        if (isnan(share_for(judge, trap)))
            continue;
        error_append(text, "%s %.1f%% for ", separator, 100 * share_for(judge, trap));
        append_trap(text, trap, judge->run->traps->interval);
        separator = ";";
    }
}

/* Outside the traps, the weights are known to be right. In them, a shortfall comes from the weights
 * if no site is missing altogether, or if it is the small objects that are. */
static enum profile_fault fault_of(const struct profile_judge *judge,
                                   const struct profile_figure *figure)
{
    struct formula formula = fair(judge), with_the_dead = {formula.sum, formula.padded_sum};
    if (error_of(figure, formula, TOLERANCE) > 0)
        return formula.of_live && error_of(figure, with_the_dead, TOLERANCE) <= 0
                   ? PROFILE_WRONG_LIVENESS
                   : PROFILE_WRONG_WEIGHT;
    if (!formula.of_live && !judge->run->traps && first_error(judge, formula, TOLERANCE, 1))
        return PROFILE_WRONG_STACK;
    if (!judge->run->traps || !measures_bytes(judge->measure))
        return PROFILE_LOST_SAMPLES;
    return (figure->entry && judge->standard->uses_samples) ||
                   share_for(judge, TRAP_TINY) < share_for(judge, TRAP_LARGE) / 4
               ? PROFILE_WRONG_WEIGHT
               : PROFILE_LOST_SAMPLES;
}

/* Tells of one wrong figure: a missing one if there is any. Once the traps have shown the weights
 * to be wrong, later profiles are not held to them. */
static void charge_error(const struct profile_judge *judge)
{
    struct formula formula = fair(judge);
    const struct profile_figure *figure = first_error(judge, formula, TOLERANCE, 0);
    size_t wrong = 0, judged = 0;
    for (size_t i = 0; i < judge->figures.list.count; i++) {
        const struct profile_figure *each = &judge->figures.list.items[i];
        bool is_wrong = error_of(each, formula, TOLERANCE) != 0;
        wrong += is_wrong;
        judged += each->entry || is_wrong;
        if (is_wrong && !each->entry && figure->entry)
            figure = each;
    }
    enum profile_fault fault = fault_of(judge, figure);
    struct hl_error *text = charge_figure(judge, fault, figure);
    append_fair_figure(text, judge, figure);
    if (fault == PROFILE_WRONG_LIVENESS)
        error_append(text, "%s", ". The rest have been collected");
    if (fault == PROFILE_WRONG_STACK)
        error_append(text, "%s", ". Another site or type has too much");
    if (!judge->run->traps)
        return;
    if (fault == PROFILE_WRONG_WEIGHT)
        judge->standard->rule = RULE_SITES;
    error_append(text, ". Of its %s figures, %s %s wrong", with_commas(judged).text,
                 with_commas(wrong).text, wrong == 1 ? "is" : "are");
    append_shares(text, judge);
}

/* Says so if every figure is what a well-known mistake would give. A profile of some other measure
 * is not looked at again. */
static bool charge_known_mistake(const struct profile_judge *judge)
{
    static const struct {
        enum sum sum;
        int right_for; /* the measure of all objects that it would be, or -1 */
        const char *words;
    } mistakes[] = {
        {SUM_SAMPLES, ALLOCATED_SAMPLES, "the number of its samples"},
        {SUM_ESTIMATE, ALLOCATED_BYTES, "the bytes that its samples stand for"},
        {SUM_OBJECTS, ALLOCATED_SAMPLES, "the number of objects"},
        {SUM_BYTES, ALLOCATED_BYTES, "the objects' bytes"},
        {SUM_SAMPLE_SIZES, -1, "the sizes of its samples added up, with no weights"},
        {SUM_SIZES_OR_INTERVALS, -1, "the greater of the size and the interval, for each sample"},
        {SUM_INTERVALS, -1, "one interval for each sample, whatever its size"},
        {SUM_ESTIMATED_OBJECTS, -1, "the number of objects that its samples stand for"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(mistakes); i++) {
        struct formula formula = {mistakes[i / 2].sum, mistakes[i / 2].sum, i % 2};
        int right_for = mistakes[i / 2].right_for;
        if (!fits(judge, formula))
            continue;
        struct hl_error *text =
            charge(judge, formula.of_live == measures_live(judge->measure) ? PROFILE_WRONG_WEIGHT
                          : formula.of_live                                ? PROFILE_LOST_SAMPLES
                                            : PROFILE_WRONG_LIVENESS);
        error_set(text, "every figure in %.500s is %s, counting %s", judge->figures.file->name,
                  mistakes[i / 2].words,
                  formula.of_live ? "only live objects" : "dead objects as well as live ones");
        if (right_for >= 0) {
            judge->standard->rule = RULE_NONE;
            error_append(text, ". If that is meant, use --profile-of %s",
                         measure_names[right_for + formula.of_live]);
        } else if (measures_bytes(judge->measure)) {
            error_append(text, "%s",
                         ". A sample stands for size / (1 - exp(-size / interval)) bytes");
            append_shares(text, judge);
        }
        return true;
    }
    return false;
}

/* No estimator can put anything where there was nothing to estimate from. */
static bool charge_empty_site(const struct profile_judge *judge)
{
    bool needs_sample = judge->standard->uses_samples && !judge->run->heard_every_object;
    for (size_t i = 0; i < judge->figures.list.count; i++) {
        const struct profile_figure *figure = &judge->figures.list.items[i];
        const struct sums *sums = &figure->sums;
        if (!figure->entry)
            continue;
        if (needs_sample && sums->allocated[SUM_SAMPLES] == 0)
            error_append(
                charge_figure(judge, PROFILE_WRONG_STACK, figure), "%s",
                ", but the profiler was sent no sample from there, so this belongs elsewhere");
        else if (measures_live(judge->measure) && sums->live[SUM_OBJECTS] == 0)
            error_append(charge_figure(judge, PROFILE_WRONG_LIVENESS, figure), "%s",
                         ", but every such object has been collected");
        else
            continue;
        return true;
    }
    return false;
}

/* The model counts as live what a profiler's own handles hold, but the traps know better. */
static bool charge_kept_objects(const struct profile_judge *judge)
{
    double kept = total(judge, SUM_OBJECTS, true) - (double)judge->run->traps->survivors;
    if (!measures_live(judge->measure) || !judge->run->holds_objects || kept <= 0)
        return false;
    error_set(charge(judge, PROFILE_WRONG_LIVENESS),
              "the profiler's strong references keep %s objects alive that the program dropped",
              whole(kept).text);
    return true;
}

/* ---- Rules ---- */

/* A profiler that thins its samples changes at least the weights of the lightest. So if three
 * figures in four are fair in every trap, it means them all to be. */
static bool is_mostly_fair(const struct profile_judge *judge)
{
    struct formula formula = fair(judge);
    size_t owed[TRAPS] = {0}, right[TRAPS] = {0};
    for (size_t i = 0; i < judge->figures.list.count; i++) {
        const struct profile_figure *figure = &judge->figures.list.items[i];
        if (sums_for(figure, formula)[formula.sum] == 0)
            continue;
        owed[trap_of_type(figure->site->type)]++;
        right[trap_of_type(figure->site->type)] += error_of(figure, formula, ARITHMETIC) == 0;
    }
    for (enum trap trap = 0; trap < TRAPS; trap++)
        if (right[trap] < owed[trap] - owed[trap] / 4)
            return false;
    return true;
}

/* Figures that are never too high, and sometimes too low, cannot be right on average. */
static void find_rule(const struct profile_judge *judge)
{
    struct profile_standard *standard = judge->standard;
    standard->rule = RULE_SITES;
    standard->capacity = total(judge, SUM_SAMPLES, true);
    standard->uses_samples =
        total(judge, SUM_SAMPLES, false) > 0 && !fits(judge, fair_formula(judge->measure, false));
    if (charge_kept_objects(judge) || (!fits(judge, fair(judge)) && charge_known_mistake(judge)))
        return;
    if (!measures_bytes(judge->measure) && !fits(judge, fair(judge)) && !standard->uses_samples &&
        !judge->run->heard_every_object) {
        standard->rule = RULE_NONE;
        *judge->finding = (struct finding){FOUND_TROUBLE, "no-verdict"};
        error_set(&judge->finding->text, "%s",
                  "the profiler takes neither the runtime's samples nor every allocation, so "
                  "heaplab cannot tell how many samples it should have; judge a profile of bytes");
    } else if (!measures_bytes(judge->measure) || fits(judge, fair(judge)) ||
               is_mostly_fair(judge) || !first_error(judge, fair(judge), ARITHMETIC, 1)) {
        standard->rule = RULE_EXACT;
    }
}

/* One with room for only so many samples may start to thin them in a run that has more. */
static bool may_be_thinned(const struct profile_judge *judge)
{
    return !judge->run->traps && fair(judge).sum == SUM_ESTIMATE &&
           total(judge, SUM_SAMPLES, false) > judge->standard->capacity &&
           first_error(judge, fair(judge), ARITHMETIC, 1);
}

static void add_tallies(const struct profile_judge *judge, struct tallies *tallies)
{
    for (size_t i = 0; i < judge->figures.list.count; i++) {
        const struct profile_figure *figure = &judge->figures.list.items[i];
        uint32_t type = figure->site->type;
        tallies_add_copy(tallies, trap_of_type(type),
                         2 * copy_of_type(type) >= judge->run->traps->copies,
                         sums_for(figure, fair(judge))[fair(judge).sum], figure->written);
    }
}

static void judge_figures(const struct profile_judge *judge, struct profile_reading *reading)
{
    if (judge->standard->rule == RULE_FIRST)
        find_rule(judge);
    if (judge->standard->rule == RULE_NONE || charge_empty_site(judge) || judge->finding->kind)
        return;
    reading->is_exact = judge->standard->rule == RULE_EXACT && fits(judge, fair(judge));
    if (judge->standard->rule == RULE_EXACT && !reading->is_exact && !may_be_thinned(judge)) {
        charge_error(judge);
        return;
    }
    reading->is_sound = true;
    if (judge->run->traps)
        add_tallies(judge, &reading->tallies);
}

hl_status profile_judge(const struct profile_truth *truth, const struct profile_file *file,
                        const struct profile_run *run, struct profile_reading *reading,
                        struct finding *finding)
{
    struct profile_standard *standard = &reading->standard;
    struct profile_judge judge = {{truth, file, standard->detail, standard->rule == RULE_FIRST},
                                  run,
                                  standard,
                                  file->measure,
                                  finding};
    struct hl_error error;
    hl_status status = profile_figures_line_up(&judge.figures, &error);
    standard->detail = judge.figures.detail;
    for (size_t i = 0; i < judge.figures.list.count; i++)
        reading->figures += judge.figures.list.items[i].entry != 0;
    if (status == HL_UNMET)
        *charge(&judge, PROFILE_WRONG_STACK) = error;
    else if (status == HL_OK && standard->rule == RULE_FIRST && !reading->figures)
        error_set(charge(&judge, PROFILE_MISSING),
                  "nothing in %.500s names one of the program's methods or types, after a "
                  "run that allocated %s",
                  file->name, human_bytes(total(&judge, SUM_BYTES, false)).text);
    else if (status == HL_OK)
        judge_figures(&judge, reading);
    profile_figures_free(&judge.figures);
    return status == HL_UNMET ? HL_OK : status;
}
