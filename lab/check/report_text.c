#include "check/wording.h"
#include "lab/check/check.h"

/* Never wrapped, so that it can be copied. */
static void print_verbatim(FILE *out, const char *label, const char *text, size_t length)
{
    fprintf(out, "  %-14s ", label);
    print_harmless(out, text, length);
    fputc('\n', out);
}

static void print_output(const char *output, FILE *out)
{
    for (const char *label = "it printed"; *output; label = "") {
        size_t length = strcspn(output, "\n");
        print_verbatim(out, label, output, length);
        output += length + (output[length] != '\0');
    }
}

void print_failure(const struct failure *failure, FILE *out)
{
    const struct child_attempt *run = &failure->run;
    print_finding(&run->attempt, failure->repeats, out);
    if (run->crash.binary[0]) {
        struct shown code = formatted("%s+0x%jx", run->crash.binary, (uintmax_t)run->crash.offset);
        print_verbatim(out, "code", code.text, strlen(code.text));
    }
    if (run->attempt.finding.kind != FOUND_WRONG_ANSWER)
        print_output(run->output, out);
    if (run->notes.refused.message[0])
        print_labelled(out, "refused calls", run->notes.refused.message);
    bool was_shrunk = !failure->source && run->attempt.started;
    print_case(&failure->test, was_shrunk ? failure->steps_at_first : 0, out);
    if (failure->unsaved.message[0])
        print_labelled(out, "not saved", failure->unsaved.message);
    if (failure->command)
        print_verbatim(out, "repeat with", failure->command, strlen(failure->command));
}

static void print_waivers(const struct checkup *checkup, FILE *out)
{
    const struct set_aside *aside = &checkup->options->aside;
    for (size_t i = 0; i < aside->waived_count; i++) {
        const struct waiver_use *use = &checkup->waived[i];
        struct hl_error text;
        if (use->runs)
            error_set(&text, "%s, in %s; the first time, %s", aside->waived[i],
                      count_with_noun(use->runs, "run").text, use->first);
        else
            error_set(&text, "%s, which was never found", aside->waived[i]);
        print_labelled(out, i ? "" : "waived", text.message);
    }
}

static void print_if_any(FILE *out, const char *label, const struct hl_error *list)
{
    if (list->message[0])
        print_labelled(out, label, list->message);
}

void print_evidence(const struct checkup *checkup, FILE *out)
{
    print_runs(&checkup->evidence, out);
    if (checkup->options->profile.name) {
        struct hl_error text;
        word_profile_study(&checkup->profile, &text);
        print_labelled(out, "profile", text.message);
    }
    if (checkup->evidence.answers || !checkup->options->profile.name)
        print_answers(&checkup->evidence, checkup->verdict, out);
    print_events(&checkup->evidence, out);
    if (races_are_watched())
        print_labelled(out, "threads", "each is a real one, and ThreadSanitizer watched for races");
    print_waivers(checkup, out);
    print_if_any(out, "not repeatable", &checkup->notes.unrepeatable);
    print_if_any(out, "refused calls", &checkup->notes.refused);
    print_if_any(out, "unimplemented", &checkup->notes.unimplemented);
}

void print_ways_to_be_judged(const struct checkup *checkup, FILE *out)
{
    if (checkup->evidence.answered_wrongly)
        print_labelled(out, "to be judged", "fix the wrong answers, and leave out their --waive");
    else if (checkup->evidence.answers)
        print_labelled(out, "to be judged", "run it on a source in which it tracks an object");
    else if (foreign_behind(checkup->strategy))
        print_labelled(out, "to be judged",
                       "export heaplab_query, which <heaplab/query.h> declares, so that its table "
                       "of objects can be checked");
    else
        print_way_to_answer(out);
    if (!checkup->options->profile.name)
        print_labelled(out, "or else",
                       "if it writes folded stacks or pprof, name the file with --profile, and say "
                       "what its values are with --profile-of");
    print_labelled(out, "or else",
                   "--conduct-only passes a profiler that has no crash, hang, misuse or leak");
}

/* Each kind is named once. */
static void print_kinds_of_fault(const struct checkup *checkup, FILE *out)
{
    for (const struct failure *each = checkup->failure;
         each && finding_is_fault(&each->run.attempt.finding); each = each->next) {
        const struct failure *first = checkup->failure;
        while (strcmp(first->run.attempt.finding.name, each->run.attempt.finding.name) != 0)
            first = first->next;
        if (first == each)
            fprintf(out, "%s%s", each == checkup->failure ? " (" : ", ",
                    each->run.attempt.finding.name);
    }
    fputs(checkup->verdict == CHECK_FAILED ? ")\n" : "\n", out);
}

static void print_suite(const struct checkup *checkup, FILE *out)
{
    for (size_t i = 0; i < checkup->options->source_count; i++) {
        const char *name = checkup->options->sources[i].source.name;
        print_verbatim(out, check_verdict_name(checkup->source_verdicts[i]), name, strlen(name));
    }
    fputc('\n', out);
}

static void print_failures(const struct checkup *checkup, FILE *out)
{
    size_t number = 0;
    for (const struct failure *each = checkup->failure; each; each = each->next) {
        const struct finding *finding = &each->run.attempt.finding;
        const char *source =
            checkup->options->is_suite && each->origin ? each->origin->source.name : "";
        if (*source || checkup->failure->next) {
            fprintf(out, "  Finding %zu: %s%s%s", ++number, finding->name,
                    finding_is_fault(finding) ? "" : " (inconclusive)", *source ? ", in " : "");
            print_harmless(out, source, strlen(source));
            fputs("\n\n", out);
        }
        print_failure(each, out);
        fputc('\n', out);
    }
}

static void print_checkup(const struct checkup *checkup, FILE *out)
{
    print_verdict(checkup->strategy->name, checkup->verdict, out);
    print_kinds_of_fault(checkup, out);
    if (checkup->failure || checkup->options->is_suite)
        fputc('\n', out);
    if (checkup->options->is_suite)
        print_suite(checkup, out);
    print_failures(checkup, out);
    if (!checkup->failure)
        print_sentence(out, checkup->note.message);
    if (checkup->verdict == CHECK_UNJUDGED) {
        print_ways_to_be_judged(checkup, out);
        fputc('\n', out);
    }
    print_evidence(checkup, out);
}

void print_check_text(const struct check_report *report, FILE *out)
{
    size_t verdicts[CHECK_REFUSED + 1] = {0};
    for (size_t i = 0; i < report->count; i++) {
        fputs(i ? "\n" : "", out);
        print_checkup(&report->checkups[i], out);
        verdicts[report->checkups[i].verdict]++;
    }
    if (report->count > 1)
        fprintf(out, "\n%zu passed, %zu failed, %zu inconclusive, %zu unjudged\n",
                verdicts[CHECK_PASSED], verdicts[CHECK_FAILED], verdicts[CHECK_INCONCLUSIVE],
                verdicts[CHECK_UNJUDGED]);
}
