
#include "lab/compare/report.h"
#include "lab/run/report_parts.h"

enum { POINTS_IN_A_TABLE = 6 };

static void add_figure(struct table *table, const struct outcome *outcome, enum cost cost)
{
    bool failed = outcome->verdict == VERDICT_WRONG || outcome->verdict == VERDICT_NOT_APPLICABLE;
    table_cell(table, "%s",
               outcome->stopped ? "stopped"
               : failed         ? verdict_name(outcome->verdict)
                                : column_figure(cost_column(outcome, cost)).text);
}

static enum cost last_cost(const struct sweep *sweep)
{
    return sweep->timed ? COST_CPU : COST_WORK;
}

/* Points go across, a few at a time, under one heading row for each axis. */
static hl_status print_slice(const struct sweep *sweep, size_t first, size_t end, enum cost cost,
                             FILE *out)
{
    const struct grid *grid = sweep->grid;
    struct table table = {0};
    for (size_t axis = 0; axis < grid->count; axis++) {
        table_cell(&table, "%s", grid->axes[axis].setting->key);
        for (size_t i = first; i < end; i++)
            table_cell(&table, "%s",
                       setting_format(grid->axes[axis].setting,
                                      grid_value(grid, sweep->points[i].number, axis))
                           .text);
        table_end_row(&table);
    }
    for (size_t index = 0; index < sweep->strategies->count; index++) {
        if (!sweep->strategies->items[index]->answers &&
            !foreign_behind(sweep->strategies->items[index]))
            continue;
        table_cell(&table, "  %s", sweep->strategies->items[index]->name);
        for (size_t i = first; i < end; i++)
            add_figure(&table, &sweep->points[i].comparison.outcomes[index], cost);
    }
    return table_print_text(&table, "lr", out);
}

static void print_sentence(void *out, const char *sentence)
{
    print_wrapped(out, 0, "%s", sentence);
}

static void print_faults(const struct sweep *sweep, const struct sweep_point *point, FILE *out)
{
    struct hl_error where;
    describe_point(sweep->grid, point->number, MAX_AXES, &where);
    for (size_t i = 0; i < point->comparison.count; i++) {
        const struct outcome *outcome = &point->comparison.outcomes[i];
        if (outcome->stopped || outcome->verdict == VERDICT_WRONG)
            print_wrapped(out, 0, "At %s, %s", where.message, describe_trouble(outcome).message);
    }
}

static bool has_same_remarks(const struct foreign_report *a, const struct foreign_report *b)
{
    return strcmp(a->notes.unimplemented.message, b->notes.unimplemented.message) == 0 &&
           !a->misuse.message[0] == !b->misuse.message[0];
}

static void print_binaries(const struct sweep *sweep, FILE *out)
{
    bool any = false;
    for (size_t index = 0; index < sweep->strategies->count; index++) {
        const struct foreign_report *shown = NULL;
        for (size_t i = 0; i < sweep->count; i++) {
            const struct outcome *outcome = &sweep->points[i].comparison.outcomes[index];
            if (outcome->foreign && !(shown && has_same_remarks(shown, outcome->foreign)))
                print_foreign_remarks(outcome, out);
            shown = outcome->foreign;
        }
        any |= shown != NULL;
    }
    if (any)
        explain_plus_sign(out);
}

static hl_status print_text(const struct sweep *sweep, FILE *out)
{
    static const char *const titles[] = {"Peak memory", "Work", "CPU, as a ratio to none"};
    const struct experiment *experiment = sweep->experiment;
    print_what_ran(experiment->source.name, experiment->seed, &experiment->settings, out);
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->points[i].comparison.warning) {
            print_wrapped(out, 0, "Warning: %s.", sweep->points[i].comparison.warning);
            break;
        }
    }
    for (enum cost cost = COST_MEMORY; cost <= last_cost(sweep); cost++) {
        for (size_t first = 0; first < sweep->count; first += POINTS_IN_A_TABLE) {
            fprintf(out, "\n%s%s\n", titles[cost], first ? ", continued" : "");
            TRY(print_slice(sweep, first, min_u64(first + POINTS_IN_A_TABLE, sweep->count), cost,
                            out));
        }
    }
    fputc('\n', out);
    for (size_t i = 0; i < sweep->count; i++)
        print_faults(sweep, &sweep->points[i], out);
    print_binaries(sweep, out);
    if (sweep->shard.count > 1)
        print_wrapped(out, 0,
                      "This is shard %zu of %zu, with %zu of the %zu points, so it cannot say "
                      "where the winner changes.",
                      sweep->shard.index + 1, sweep->shard.count, sweep->count,
                      grid_points(sweep->grid));
    find_crossovers(sweep, print_sentence, out);
    return HL_OK;
}

static void describe_values(struct row row, const struct grid *grid, size_t point)
{
    for (size_t axis = 0; axis < grid->count; axis++) {
        const struct hl_setting *setting = grid->axes[axis].setting;
        COLUMN(row, setting->key, AS_JSON(json_setting(setting, grid_value(grid, point, axis))));
    }
}

static void add_sentence(void *array, const char *sentence)
{
    json_array_append_new(array, json_string(sentence));
}

static struct row describe_sweep(struct writer *writer, const struct sweep *sweep, FILE *out)
{
    const struct grid *grid = sweep->grid;
    struct row result = begin_result(writer, sweep->experiment, out);
    struct row axes = nested_row(result, "vary");
    for (const struct axis *axis = grid->axes; axis < grid->axes + grid->count; axis++) {
        json_t *values = json_array();
        for (size_t i = 0; i < axis->count; i++)
            values = json_appended(values, json_setting(axis->setting, axis->values[i]));
        COLUMN(axes, axis->setting->key, AS_JSON(values));
    }
    COLUMN(result, "shard",
           AS_JSON(json_pack("[o, o]", json_count(sweep->shard.index + 1),
                             json_count(sweep->shard.count))));
    struct rows points = nested_rows(result, "points");
    for (size_t i = 0; i < sweep->count; i++) {
        const struct comparison *comparison = &sweep->points[i].comparison;
        struct row row = next_row(points);
        COLUMN(row, "point", AS_COUNT(sweep->points[i].number));
        describe_values(nested_row(row, "values"), grid, sweep->points[i].number);
        describe_winners(nested_row(row, "exact_winners"), comparison, GROUP_ESTIMATES);
        describe_findings(row, comparison);
    }
    json_t *sentences = json_array();
    find_crossovers(sweep, add_sentence, sentences);
    COLUMN(result, "crossovers", AS_JSON(sentences));
    return result;
}

json_t *sweep_json(const struct sweep *sweep)
{
    struct writer writer;
    describe_sweep(&writer, sweep, NULL);
    return take_json(&writer);
}

/* There is a row for each point and strategy. No row depends on the shard. */
static hl_status print_csv(const struct sweep *sweep, FILE *out)
{
    struct writer writer;
    struct rows rows = begin_csv(&writer, out);
    for (const struct sweep_point *point = sweep->points; point < sweep->points + sweep->count;
         point++) {
        for (size_t i = 0; i < point->comparison.count; i++) {
            struct row row = next_row(rows);
            COLUMN(row, "point", AS_COUNT(point->number));
            describe_values(row, sweep->grid, point->number);
            describe_flat_outcome(row, &point->comparison, &point->comparison.outcomes[i]);
        }
    }
    return finish_writing(&writer);
}

hl_status print_sweep(const struct sweep *sweep, enum format format, FILE *out)
{
    if (format == FORMAT_TEXT || format == FORMAT_CSV)
        return (format == FORMAT_TEXT ? print_text : print_csv)(sweep, out);
    struct writer writer;
    struct row result = describe_sweep(&writer, sweep, out);
    if (format == FORMAT_JSON)
        return finish_writing(&writer);
    describe_outcome_tables(result);
    return finish_page(&writer, "sweep", NULL);
}
