#include "lab/check/report.h"
#include "lab/run/report_parts.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *text_or_null(const char *text)
{
    return text && *text ? json_text(text) : json_null();
}

static json_t *story_json(const struct story *story)
{
    json_t *lines = json_array();
    const struct story_line *line;
    for (size_t i = 0; (line = story_at(story, i)); i++)
        json_array_append_new(lines,
                              json_pack("{s:o, s:b, s:b, s:o}", "step",
                                        line->step ? json_count(line->step) : json_null(),
                                        "heading", line->heading, "marked", line->marked, "text",
                                        text_or_null(line->text + strspn(line->text, " "))));
    return lines;
}

static json_t *failure_json(const struct failure *failure)
{
    const struct attempt *attempt = &failure->attempt;
    const struct finding *finding = &attempt->finding;
    const struct check_case *test = &failure->test;
    json_t *settings = json_object();
    for (const struct setting_value *each = test->settings.values;
         each < test->settings.values + test->settings.count; each++)
        if (each->assigned)
            json_object_set_new(settings, each->setting->key,
                                json_setting(each->setting, each->value));
    json_t *code = attempt->crash.binary[0]
                       ? json_pack("{s:o, s:o}", "binary", text_or_null(attempt->crash.binary),
                                   "offset", json_count(attempt->crash.offset))
                       : json_null();
    json_t *what = json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "kind", finding->name, "about",
        text_or_null(finding->about), "message", text_or_null(finding->text.message), "object",
        finding->object ? json_count(finding->object) : json_null(), "story",
        story_json(&attempt->story), "code", code, "output", text_or_null(attempt->output));
    return json_merged(
        what,
        json_pack("{s:s, s:o, s:o, s:o, s:o, s:b, s:o, s:o}", "schedule",
                  plan_schedule(failure->schedule)->name, "operations_at_first",
                  failure->source ? json_null() : json_count(failure->steps_at_first), "operations",
                  failure->source ? json_null() : json_count(case_steps(test)), "settings",
                  settings, "seed", json_count(test->seed), "repeats", failure->repeats, "file",
                  text_or_null(failure->file), "command", text_or_null(failure->command)));
}

static json_t *checkup_json(const struct checkup *checkup)
{
    json_t *events = json_object(), *schedules = json_object(), *unimplemented = json_array(),
           *surfaces = json_array();
    for (int event = 0; event < EVENT_COUNT; event++)
        if (checkup->events[event])
            json_object_set_new(events, checkup_event_name(checkup, event),
                                json_count(checkup->events[event]));
    for (size_t i = 0; plan_schedule(i); i++)
        json_object_set_new(schedules, plan_schedule(i)->name,
                            json_count(checkup->runs_under[i] - checkup->refused_under[i]));
    for (size_t i = 0; i < checkup->unimplemented.count; i++)
        json_array_append_new(unimplemented, text_or_null(checkup->unimplemented.misuses[i].call));
    if (checkup->on_clr)
        json_array_append_new(surfaces, json_string("clr"));
    if (checkup->on_jvmti)
        json_array_append_new(surfaces, json_string("jvmti"));
    json_t *verdict =
        json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o}", "name",
                  text_or_null(checkup->strategy->name), "verdict",
                  check_verdict_name(checkup->verdict), "note", text_or_null(checkup->note.message),
                  "surfaces", surfaces, "runs", json_count(checkup->runs), "refused",
                  json_count(checkup->refused), "refusal", text_or_null(checkup->refusal.message));
    return json_merged(
        verdict,
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "schedules", schedules, "objects",
                  json_count(checkup->objects), "collections", json_count(checkup->collections),
                  "sample_interval", json_count(checkup->interval), "answers_checked",
                  json_count(checkup->checks), "events", events, "unimplemented", unimplemented,
                  "failure", checkup->failure ? failure_json(checkup->failure) : json_null()));
}

json_t *check_json(const struct check_report *report)
{
    const struct experiment *experiment = report->options->experiment;
    json_t *profilers = json_array();
    for (size_t i = 0; i < report->count; i++)
        json_array_append_new(profilers, checkup_json(&report->checkups[i]));
    return json_merged(json_result(experiment->source.kind ? experiment->source.name : "",
                                   experiment->seed, &experiment->settings),
                       json_pack("{s:o, s:o}", "effort", json_count(report->options->effort),
                                 "profilers", profilers));
}

/* XML 1.0 has no way to write most control characters, nor U+FFFE and U+FFFF. */
static void print_xml(FILE *out, const char *before, const char *text)
{
    json_t *valid = text_or_null(text);
    fputs(before, out);
    for (const char *each = json_string_value(valid); each && *each; each++) {
        bool excluded =
            strncmp(each, "\xEF\xBF\xBE", 3) == 0 || strncmp(each, "\xEF\xBF\xBF", 3) == 0;
        if (strchr("<>&\"", *each))
            fprintf(out, "&#%d;", *each);
        else
            fputc(excluded || ((unsigned char)*each < ' ' && *each != '\n') ? '?' : *each, out);
        each += excluded ? 2 : 0;
    }
    json_decref(valid);
}

static hl_status print_as_xml(FILE *out, const char *before, const struct checkup *checkup,
                              void (*print)(const struct checkup *checkup, FILE *out))
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return HL_NO_MEMORY;
    print(checkup, stream);
    hl_status status = fclose(stream) == 0 ? HL_OK : HL_NO_MEMORY;
    print_xml(out, before, text);
    free(text);
    return status;
}

/* A check ends at its first failure, so a profiler is one test case. */
static hl_status print_test_case(const struct checkup *checkup, FILE *out)
{
    const char *element = checkup->verdict == CHECK_FAILED ? "failure" : "error";
    const struct finding *finding = checkup->failure ? &checkup->failure->attempt.finding : NULL;
    print_xml(out, "    <testcase classname=\"heaplab.check\" name=\"", checkup->strategy->name);
    fputs("\">\n", out);
    if (checkup->verdict != CHECK_PASSED) {
        fprintf(out, "      <%s type=\"%s\"", element, finding ? finding->name : "inconclusive");
        print_xml(out, " message=\"", finding ? finding->text.message : checkup->note.message);
        fputs("\">", out);
        if (finding)
            TRY(print_as_xml(out, "\n", checkup, print_failure));
        fprintf(out, "</%s>\n", element);
    }
    TRY(print_as_xml(out, "      <system-out>\n", checkup, print_evidence));
    fputs("</system-out>\n    </testcase>\n", out);
    return HL_OK;
}

hl_status print_check_junit(const struct check_report *report, FILE *out)
{
    size_t failures = 0, errors = 0;
    for (size_t i = 0; i < report->count; i++) {
        failures += report->checkups[i].verdict == CHECK_FAILED;
        errors += report->checkups[i].verdict == CHECK_INCONCLUSIVE;
    }
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"heaplab check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"0\">\n",
            report->count, failures, errors);
    for (size_t i = 0; i < report->count; i++)
        TRY(print_test_case(&report->checkups[i], out));
    fputs("  </testsuite>\n</testsuites>\n", out);
    return HL_OK;
}
