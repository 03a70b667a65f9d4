#include "lab/check/check.h"
#include "lab/run/report_parts.h"

static struct value text_or_null(const char *text)
{
    return AS_TEXT(text && *text ? text : NULL);
}

static struct value list_of(const struct hl_error *list)
{
    json_t *items = json_array();
    const char *rest = list->message;
    size_t length;
    for (const char *item; (item = foreign_next_item(&rest, &length));)
        items = json_appended(items, json_stringn(item, length));
    return AS_JSON(items);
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
    const struct attempt *attempt = &failure->run.attempt;
    const struct finding *finding = &attempt->finding;
    const struct check_case *test = &failure->test;
    COLUMN(row, "kind", AS_TEXT(finding->name));
    COLUMN(row, "about", text_or_null(finding->about));
    COLUMN(row, "message", text_or_null(finding->text.message));
    COLUMN(row, "is_fault", AS_FLAG(finding_is_fault(finding)));
    COLUMN(row, "source", text_or_null(failure->origin ? failure->origin->source.name : NULL));
    COLUMN(row, "object", AS_COUNT(finding->object), .unknown = !finding->object);
    describe_story(nested_rows(row, "story"), &attempt->story);
    json_t *code = json_pack("{s:o, s:o}", "binary", json_text(failure->run.crash.binary), "offset",
                             json_count(failure->run.crash.offset));
    COLUMN(row, "code", AS_JSON(code), .unknown = !failure->run.crash.binary[0]);
    COLUMN(row, "output", text_or_null(failure->run.output));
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

static void describe_waivers(struct rows rows, const struct checkup *checkup)
{
    for (size_t i = 0; i < checkup->options->aside.waived_count; i++) {
        struct row row = next_row(rows);
        COLUMN(row, "kind", AS_TEXT(checkup->options->aside.waived[i]));
        COLUMN(row, "runs", AS_COUNT(checkup->waived[i].runs));
        COLUMN(row, "message", text_or_null(checkup->waived[i].first));
    }
}

static void describe_sources(struct rows rows, const struct checkup *checkup)
{
    for (size_t i = 0; i < checkup->options->source_count; i++) {
        struct row row = next_row(rows);
        COLUMN(row, "source", AS_TEXT(checkup->options->sources[i].source.name));
        COLUMN(row, "verdict", AS_TEXT(check_verdict_name(checkup->source_verdicts[i])));
    }
}

static void describe_checkup(struct row row, const struct checkup *checkup)
{
    COLUMN(row, "name", text_or_null(checkup->strategy->name));
    COLUMN(row, "verdict", AS_TEXT(check_verdict_name(checkup->verdict)));
    const struct hl_error *note =
        checkup->failure ? &checkup->failure->run.attempt.finding.text : &checkup->note;
    COLUMN(row, "note", text_or_null(note->message), .unknown = checkup->verdict == CHECK_FAILED);
    COLUMN(row, "surfaces",
           AS_JSON(json_pack("[s*, s*]", checkup->evidence.on_clr ? "clr" : NULL,
                             checkup->evidence.on_jvmti ? "jvmti" : NULL)));
    COLUMN(row, "runs", AS_COUNT(checkup->evidence.runs));
    COLUMN(row, "cut_short", AS_FLAG(checkup->evidence.cut_short));
    COLUMN(row, "refused", AS_COUNT(checkup->evidence.refused));
    COLUMN(row, "refusal", text_or_null(checkup->evidence.refusal.message));
    struct row schedules = nested_row(row, "schedules");
    for (size_t i = 0; plan_schedule(i); i++)
        COLUMN(schedules, plan_schedule(i)->name, AS_COUNT(checkup->evidence.accepted_under[i]));
    COLUMN(row, "objects", AS_COUNT(checkup->evidence.objects));
    COLUMN(row, "collections", AS_COUNT(checkup->evidence.collections));
    COLUMN(row, "sample_interval", AS_COUNT(checkup->evidence.interval));
    COLUMN(row, "answers_checked", AS_COUNT(checkup->evidence.checks));
    struct row events = nested_row(row, "events");
    const struct callback_counts *callbacks = &checkup->evidence.callbacks;
    for (size_t i = 0; i < callbacks->count; i++)
        COLUMN(events, callbacks->items[i].name, AS_COUNT(callbacks->items[i].times));
    COLUMN(row, "unimplemented", list_of(&checkup->notes.unimplemented));
    COLUMN(row, "refused_calls", list_of(&checkup->notes.refused));
    COLUMN(row, "real_threads", AS_FLAG(races_are_watched()));
    COLUMN(row, "unrepeatable", list_of(&checkup->notes.unrepeatable));
    if (checkup->options->profile.name)
        describe_profile_study(nested_row(row, "profile"), &checkup->profile);
    else
        COLUMN(row, "profile", AS_JSON(json_null()));
    describe_waivers(nested_rows(row, "waived"), checkup);
    describe_sources(nested_rows(row, "sources"), checkup);
    if (checkup->failure)
        describe_failure(nested_row(row, "failure"), checkup->failure);
    else
        COLUMN(row, "failure", AS_JSON(json_null()));
    struct rows others = nested_rows(row, "other_failures");
    for (const struct failure *each = checkup->failure; each && each->next; each = each->next)
        describe_failure(next_row(others), each->next);
}

hl_status print_check_json(const struct check_report *report, FILE *out)
{
    const struct experiment *experiment = report->options->experiment;
    struct writer writer;
    struct row result = begin_json(&writer, out);
    add_members(result, json_result(report->options->operand ? report->options->operand : "",
                                    experiment->seed, &experiment->settings));
    COLUMN(result, "effort", AS_COUNT(report->options->effort));
    COLUMN(result, "conduct_only", AS_FLAG(report->options->conduct_only));
    struct rows profilers = nested_rows(result, "profilers");
    for (size_t i = 0; i < report->count; i++)
        describe_checkup(next_row(profilers), &report->checkups[i]);
    return finish_writing(&writer);
}
