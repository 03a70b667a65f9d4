#include "lab/check/check.h"
#include "lab/run/report_parts.h"

#include <stdlib.h>

static struct value text_or_null(const char *text)
{
    return AS_TEXT(text && *text ? text : NULL);
}

static void describe_story(struct rows rows, const struct story *story)
{
    const struct story_line *line;
    for (size_t i = 0; (line = story_at(story, i)); i++) {
        struct row row = next_row(rows);
        COLUMN(row, "step", AS_COUNT(line->step), .unknown = !line->step);
        COLUMN(row, "heading", AS_FLAG(line->heading));
        COLUMN(row, "marked", AS_FLAG(line->marked));
        COLUMN(row, "text", text_or_null(line->text + strspn(line->text, " ")));
    }
}

static void describe_failure(struct row row, const struct failure *failure)
{
    const struct attempt *attempt = &failure->attempt;
    const struct finding *finding = &attempt->finding;
    const struct check_case *test = &failure->test;
    COLUMN(row, "kind", AS_TEXT(finding->name));
    COLUMN(row, "about", text_or_null(finding->about));
    COLUMN(row, "message", text_or_null(finding->text.message));
    COLUMN(row, "object", AS_COUNT(finding->object), .unknown = !finding->object);
    describe_story(nested_rows(row, "story"), &attempt->story);
    json_t *code = json_pack("{s:o, s:o}", "binary", json_text(attempt->crash.binary), "offset",
                             json_count(attempt->crash.offset));
    COLUMN(row, "code", AS_JSON(code), .unknown = !attempt->crash.binary[0]);
    COLUMN(row, "output", text_or_null(attempt->output));
    COLUMN(row, "schedule", AS_TEXT(plan_schedule(failure->schedule)->name));
    COLUMN(row, "operations_at_first", AS_COUNT(failure->steps_at_first),
           .unknown = failure->source);
    COLUMN(row, "operations", AS_COUNT(case_steps(test)), .unknown = failure->source);
    struct row settings = nested_row(row, "settings");
    for (size_t i = 0; i < test->settings.count; i++) {
        const struct setting_value *each = &test->settings.values[i];
        if (each->assigned)
            COLUMN(settings, each->setting->key, AS_JSON(json_setting(each->setting, each->value)));
    }
    COLUMN(row, "seed", AS_JSON(json_count(test->seed)));
    COLUMN(row, "repeats", AS_FLAG(failure->repeats));
    COLUMN(row, "file", text_or_null(failure->file));
    COLUMN(row, "command", text_or_null(failure->command));
}

static void describe_checkup(struct row row, const struct checkup *checkup)
{
    static const char *const verdicts[] = {"passed", "failed", "inconclusive"};
    COLUMN(row, "name", text_or_null(checkup->strategy->name));
    COLUMN(row, "verdict", AS_TEXT(verdicts[checkup->verdict]));
    COLUMN(row, "note", text_or_null(checkup->note.message));
    COLUMN(row, "surfaces",
           AS_JSON(json_pack("[s*, s*]", checkup->on_clr ? "clr" : NULL,
                             checkup->on_jvmti ? "jvmti" : NULL)));
    COLUMN(row, "runs", AS_COUNT(checkup->runs));
    COLUMN(row, "refused", AS_COUNT(checkup->refused));
    COLUMN(row, "refusal", text_or_null(checkup->refusal.message));
    struct row schedules = nested_row(row, "schedules");
    for (size_t i = 0; plan_schedule(i); i++)
        COLUMN(schedules, plan_schedule(i)->name, AS_COUNT(checkup->accepted_under[i]));
    COLUMN(row, "objects", AS_COUNT(checkup->objects));
    COLUMN(row, "collections", AS_COUNT(checkup->collections));
    COLUMN(row, "sample_interval", AS_COUNT(checkup->interval));
    COLUMN(row, "answers_checked", AS_COUNT(checkup->checks));
    struct row events = nested_row(row, "events");
    for (int event = 0; event < EVENT_COUNT; event++)
        if (checkup->events[event])
            COLUMN(events, checkup_event_name(checkup, event), AS_COUNT(checkup->events[event]));
    json_t *calls = json_array();
    for (size_t i = 0; i < checkup->unimplemented.count; i++)
        calls = json_appended(calls, json_text(checkup->unimplemented.misuses[i].call));
    COLUMN(row, "unimplemented", AS_JSON(calls));
    if (checkup->failure)
        describe_failure(nested_row(row, "failure"), checkup->failure);
    else
        COLUMN(row, "failure", AS_JSON(json_null()));
}

hl_status print_check_json(const struct check_report *report, FILE *out)
{
    const struct experiment *experiment = report->options->experiment;
    struct writer writer;
    struct row result = begin_json(&writer, out);
    add_members(result, json_result(experiment->source.kind ? experiment->source.name : "",
                                    experiment->seed, &experiment->settings));
    COLUMN(result, "effort", AS_COUNT(report->options->effort));
    struct rows profilers = nested_rows(result, "profilers");
    for (size_t i = 0; i < report->count; i++)
        describe_checkup(next_row(profilers), &report->checkups[i]);
    return finish_writing(&writer);
}

/* XML 1.0 has no way to write most control characters, nor U+FFFE and U+FFFF. */
static void print_xml(FILE *out, const char *before, const char *text)
{
    json_t *valid = json_text(text ? text : "");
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
