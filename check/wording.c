#include "check/wording.h"

#include <ctype.h>
#include <inttypes.h>

struct shown count_with_noun(uint64_t count, const char *noun)
{
    return formatted("%s %s%s", with_commas(count).text, noun, count == 1 ? "" : "s");
}

void print_sentence(FILE *out, const char *clause)
{
    if (*clause)
        print_wrapped(out, (size_t)fprintf(out, "  "), "%c%s.", toupper((unsigned char)*clause),
                      clause + 1);
}

void print_labelled(FILE *out, const char *label, const char *text)
{
    print_wrapped(out, (size_t)fprintf(out, "  %-14s ", label), "%s", text);
}

void print_verdict(const char *profiler, enum check_verdict verdict, FILE *out)
{
    print_harmless(out, profiler, strlen(profiler));
    fputs(": ", out);
    for (const char *at = check_verdict_name(verdict); *at; at++)
        fputc(verdict == CHECK_PASSED ? *at : toupper((unsigned char)*at), out);
}

static void print_story(const struct story *story, FILE *out)
{
    const struct story_line *line;
    for (size_t i = 0; (line = story_at(story, i)); i++) {
        if (i == STORY_OPENING && story_gap(story))
            fprintf(out, "        (%s lines left out)\n", with_commas(story_gap(story)).text);
        struct shown step = line->step ? formatted("%" PRIu64 ".", line->step) : (struct shown){""};
        int depth = (line->heading ? 0 : 2) + (int)strspn(line->text, " ");
        int column = fprintf(out, "  %c %3s %*s", line->marked ? '>' : ' ', step.text, depth, "");
        print_wrapped(out, (size_t)column, "%s", line->text + strspn(line->text, " "));
    }
}

/* After shrinking, each setting that is left is one that the failure needs. */
static void print_settings(const struct check_case *test, FILE *out)
{
    const char *label = "settings";
    for (size_t i = 0; i < test->settings.count; i++) {
        const struct setting_value *each = &test->settings.values[i];
        if (!each->assigned)
            continue;
        struct shown text =
            formatted("%s=%s (%s)", each->setting->key,
                      setting_format(each->setting, each->value).text, each->setting->help);
        print_labelled(out, label, text.text);
        label = "";
    }
    if (*label)
        print_labelled(out, label, "the defaults");
}

void print_finding(const struct attempt *attempt, bool repeats, FILE *out)
{
    const struct finding *finding = &attempt->finding;
    if (attempt->story.told) {
        print_story(&attempt->story, out);
        print_wrapped(out, (size_t)fprintf(out, "  !     "), "%s", finding->text.message);
    } else {
        print_sentence(out, finding->text.message);
    }
    fputc('\n', out);
    if (finding->follows_gap)
        print_sentence(
            out, "a function that the host lacks may be the cause, so the profiler is not blamed");
    if (!repeats)
        print_sentence(out, "the failure did not happen again, so it may depend on timing, or on "
                            "memory that was never set");
}

void print_case(const struct check_case *test, size_t steps_at_first, FILE *out)
{
    size_t steps = case_steps(test);
    if (steps < steps_at_first)
        print_labelled(out, "shrunk",
                       formatted("from %s operations to %s", with_commas(steps_at_first).text,
                                 with_commas(steps).text)
                           .text);
    print_settings(test, out);
}

void print_runs(const struct evidence *evidence, FILE *out)
{
    struct hl_error text;
    uint64_t schedules = 0;
    for (size_t i = 0; plan_schedule(i); i++)
        schedules += evidence->accepted_under[i] > 0;
    error_set(&text, "%s", with_commas(evidence->runs).text);
    if (schedules > 1)
        error_append(&text, " under %" PRIu64 " schedules", schedules);
    if (evidence->on_clr || evidence->on_jvmti)
        error_append(&text, ", on %s",
                     !evidence->on_jvmti ? "the CLR surface"
                     : !evidence->on_clr ? "JVMTI"
                                         : "both surfaces");
    error_append(&text, ": %s, %s", count_with_noun(evidence->objects, "object").text,
                 count_with_noun(evidence->collections, "collection").text);
    if (evidence->interval)
        error_append(&text, "; sizes scaled to its sampling interval of %s",
                     human_bytes((double)evidence->interval).text);
    if (evidence->cut_short)
        error_append(&text, "%s", "; the rest were left out, after too many hangs or findings");
    print_labelled(out, "runs", text.message);
    error_set(&text, "%s: %s", count_with_noun(evidence->refused, "run").text,
              evidence->refusal.message);
    if (evidence->refused && evidence->refused < evidence->runs)
        print_labelled(out, "it refused", text.message);
}

void print_answers(const struct evidence *evidence, enum check_verdict verdict, FILE *out)
{
    static const struct {
        uint32_t bit;
        const char *words;
    } claims[] = {{HL_ANSWERS_EXACT, "counts"}, {HL_ANSWERS_ESTIMATE, "weights"},
                  {HL_ANSWERS_IDENTITY, "ids"}, {HL_ANSWERS_DEATHS, "deaths"},
                  {HL_ANSWERS_AGES, "ages"},    {HL_ANSWERS_SITES, "sites"}};
    struct hl_error text;
    error_set(&text, "%s checked and right: types, sizes", with_commas(evidence->checks).text);
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        if (evidence->answers & claims[i].bit)
            error_append(&text, ", %s", claims[i].words);
    print_labelled(
        out, "answers",
        evidence->checks ? text.message
        : evidence->answers || evidence->judged || verdict != CHECK_PASSED
            ? "none checked"
            : "NOT checked, as it gives none: only crashes, hangs, misuse and leaks could be seen");
}

/* A name and its count stay on one line. */
void print_events(const struct evidence *evidence, FILE *out)
{
    const int margin = fprintf(out, "  %-14s ", "events");
    int column = margin;
    const struct callback_counts *callbacks = &evidence->callbacks;
    for (size_t i = 0; i < callbacks->count; i++) {
        char item[96];
        int width = snprintf(item, sizeof item, "%s %s",
                             with_commas(callbacks->items[i].times).text, callbacks->items[i].name);
        if (column > margin && column + width + 3 > TEXT_WIDTH)
            column = fprintf(out, ",\n%*s", margin, "") - 2;
        else if (column > margin)
            column += fprintf(out, ", ");
        column += fprintf(out, "%s", item);
    }
    fputs(column > margin ? "\n" : "none\n", out);
}

void print_way_to_answer(FILE *out)
{
    print_labelled(out, "to be judged",
                   "give its strategy `answers` and a `list` function, as <heaplab/strategy.h> "
                   "describes");
}
