/* `list`: the sources, strategies and settings that there are, with each setting's default. */
#include "adapters/common/options.h"
#include "lab/command/command.h"
#include "lab/command/output.h"

#include "lab/run/report_parts.h"
#include "lab/run/source.h"

#include <heaplab/strategies.h>

/* Where the entries of one kind go. In CSV all kinds share a table, so each row names its kind. */
struct section {
    struct rows rows;
    const char *csv_kind;
};

/* `in_text` may say more than the summary does. */
static struct row add_entry(struct section section, const char *name, const char *summary,
                            const char *in_text)
{
    struct row row = next_row(section.rows);
    if (section.csv_kind)
        COLUMN(row, "kind", AS_TEXT(section.csv_kind));
    COLUMN(row, "name", AS_TEXT(name), .shown = formatted("  %s", name).text);
    if (section.csv_kind)
        COLUMN(row, "default", AS_JSON(json_null()));
    COLUMN(row, "summary", AS_TEXT(summary), "", .shown = in_text, .align = 'w');
    return row;
}

static void add_sources(struct section section, const struct source_kind *const *kinds)
{
    for (; *kinds; kinds++)
        add_entry(section, (*kinds)->name, (*kinds)->summary, NULL);
}

static void add_settings(struct section section, const struct settings *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        const struct hl_setting *setting = settings->values[i].setting;
        struct hl_error help;
        error_set(&help, "%s", setting->help);
        for (size_t choice = 0; setting->choices && setting->choices[choice]; choice++)
            error_append(&help, "%s%s%s", choice ? ", " : " (", setting->choices[choice],
                         setting->choices[choice + 1] ? "" : ")");
        struct row row = add_entry(section, setting->key, setting->help, help.message);
        COLUMN(row, "default", AS_JSON(json_setting(setting, setting->initial)), .align = 'l',
               .shown = setting_format(setting, setting->initial).text);
    }
}

static hl_status print_text(const struct settings *settings, FILE *out)
{
    const struct view views[] = {{"name=Workloads|summary"},
                                 {"name=Files|summary", "\n"},
                                 {"name=Strategies|summary", "\n"},
                                 answers_view,
                                 {"name=Settings|default|summary", "\n"}};
    struct writer writers[COUNT_OF(views)];
    add_sources((struct section){begin_text(&writers[0], views[0], out)}, workloads);
    add_sources((struct section){begin_text(&writers[1], views[1], out)}, file_kinds);
    struct section strategies = {begin_text(&writers[2], views[2], out)};
    struct rows answers = begin_text(&writers[3], views[3], out);
    const struct hl_strategy *strategy;
    for (size_t i = 0; (strategy = hl_strategy_at(i)); i++) {
        add_entry(strategies, strategy->name, strategy->summary, NULL);
        if (strategy->answers)
            describe_answers(next_row(answers), strategy);
    }
    add_settings((struct section){begin_text(&writers[4], views[4], out)}, settings);
    return finish_all(writers, COUNT_OF(writers));
}

static hl_status print_catalogue(const struct settings *settings, enum format format, FILE *out)
{
    static const char *const kinds[] = {"workloads", "files", "strategies", "settings"};
    if (format == FORMAT_TEXT)
        return print_text(settings, out);
    struct writer writer;
    struct section sections[COUNT_OF(kinds)];
    if (format == FORMAT_CSV) {
        struct rows rows = begin_csv(&writer, out);
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            sections[i] = (struct section){rows, kinds[i]};
    } else {
        struct row result = begin_json(&writer, out);
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            sections[i] = (struct section){nested_rows(result, kinds[i])};
    }
    add_sources(sections[0], workloads);
    add_sources(sections[1], file_kinds);
    const struct hl_strategy *strategy;
    for (size_t i = 0; (strategy = hl_strategy_at(i)); i++) {
        struct row row = add_entry(sections[2], strategy->name, strategy->summary, NULL);
        describe_answers(nested_row(row, "answers"), strategy);
    }
    add_settings(sections[3], settings);
    return finish_writing(&writer);
}

static hl_status run_list(struct command *command, struct hl_error *error)
{
    if (command->operand_count > 0)
        return FAIL(error, HL_INVALID, "list takes no source");
    TRY(error_from_status(error, agent_declare_settings(&command->experiment.settings)));
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status =
        print_catalogue(&command->experiment.settings, command->format, output.stream);
    return output_finish(&output, status, error);
}

const struct verb list_verb = {
    .name = "list",
    .operands = "",
    .summary = "list the workloads, kinds of file, strategies and settings",
    .run = run_list,
    .options = {&plugin_option, &format_option, &output_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};
