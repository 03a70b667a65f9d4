#include "lab/compare/sweep_report.h"

#include "lab/compare/comparison.h"
#include "lab/compare/crossover.h"
#include "lab/compare/foreign_report.h"
#include "lab/compare/winners.h"
#include "lab/output/table.h"
#include "lab/run/json_result.h"

#include <inttypes.h>

enum { POINTS_IN_A_TABLE = 6 };

static void add_figure(struct table *table, const struct comparison *comparison, size_t index,
                       enum measure measure)
{
    const struct outcome *outcome = &comparison->outcomes[index];
    if (outcome->stopped || outcome->verdict == VERDICT_WRONG ||
        outcome->verdict == VERDICT_NOT_APPLICABLE) {
        table_cell(table, "%s", outcome->stopped ? "stopped" : verdict_name(outcome->verdict));
    } else if (measure == MEASURE_CPU) {
        table_cell(table, "%.2fx", outcome->timing.ratio);
    } else {
        double cost = (double)cost_in(outcome, measure);
        table_cell(table, "%s%s", (measure == MEASURE_WORK ? human_count : human_bytes)(cost).text,
                   (measure == MEASURE_WORK ? work_suffix : memory_suffix)(outcome));
    }
}

/* Points go across, a few at a time, under one heading row for each axis. */
static hl_status print_slice(const struct sweep *sweep, size_t first, size_t end,
                             enum measure measure, FILE *out)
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
            add_figure(&table, &sweep->points[i].comparison, index, measure);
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
        print_unknown_price(out);
}

hl_status print_sweep_text(const struct sweep *sweep, FILE *out)
{
    static const char *const titles[] = {"Peak memory", "Work", "Median CPU, as a ratio to none"};
    const struct experiment *experiment = sweep->experiment;
    print_wrapped(out, 0, "%s, seed %" PRIu64 "%s", experiment->source.name, experiment->seed,
                  describe_assigned(&experiment->settings, ", ").message);
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->points[i].comparison.warning) {
            print_wrapped(out, 0, "Warning: %s.", sweep->points[i].comparison.warning);
            break;
        }
    }
    for (enum measure measure = MEASURE_MEMORY;
         measure <= (sweep->timed ? MEASURE_CPU : MEASURE_WORK); measure++) {
        for (size_t first = 0; first < sweep->count; first += POINTS_IN_A_TABLE) {
            fprintf(out, "\n%s%s\n", titles[measure], first ? ", continued" : "");
            TRY(print_slice(sweep, first, min_u64(first + POINTS_IN_A_TABLE, sweep->count), measure,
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

static json_t *values_json(const struct grid *grid, size_t point)
{
    json_t *values = json_object();
    for (size_t axis = 0; axis < grid->count; axis++) {
        const struct hl_setting *setting = grid->axes[axis].setting;
        json_object_set_new(values, setting->key,
                            json_setting(setting, grid_value(grid, point, axis)));
    }
    return values;
}

static json_t *winners_json(const struct sweep *sweep, const struct comparison *comparison,
                            uint32_t answers)
{
    static const char *const keys[] = {"memory", "work", "cpu"};
    json_t *object = json_object();
    for (enum measure measure = MEASURE_MEMORY;
         measure <= (sweep->timed ? MEASURE_CPU : MEASURE_WORK); measure++) {
        json_t *names = json_array();
        for (outcome_set set = winners(comparison, contenders(comparison, answers), measure); set;
             set &= set - 1)
            json_array_append_new(
                names, json_string(comparison->outcomes[__builtin_ctz(set)].strategy->name));
        json_object_set_new(object, keys[measure], names);
    }
    return object;
}

static void add_sentence(void *array, const char *sentence)
{
    json_array_append_new(array, json_string(sentence));
}

json_t *sweep_json(const struct sweep *sweep)
{
    json_t *axes = json_object(), *points = json_array(), *sentences = json_array();
    for (const struct axis *axis = sweep->grid->axes; axis < sweep->grid->axes + sweep->grid->count;
         axis++) {
        json_t *values = json_array();
        for (size_t i = 0; i < axis->count; i++)
            json_array_append_new(values, json_setting(axis->setting, axis->values[i]));
        json_object_set_new(axes, axis->setting->key, values);
    }
    for (const struct sweep_point *point = sweep->points; point < sweep->points + sweep->count;
         point++) {
        json_t *place =
            json_pack("{s:o, s:o, s:o, s:o}", "point", json_count(point->number), "values",
                      values_json(sweep->grid, point->number), "winners",
                      winners_json(sweep, &point->comparison, UINT32_MAX), "exact_winners",
                      winners_json(sweep, &point->comparison, HL_ANSWERS_EXACT));
        json_array_append_new(points, json_merged(place, comparison_findings(&point->comparison)));
    }
    find_crossovers(sweep, add_sentence, sentences);
    const struct experiment *experiment = sweep->experiment;
    return json_merged(
        json_result(experiment->source.name, experiment->seed, &experiment->settings),
        json_pack("{s:o, s:[o, o], s:o, s:o}", "vary", axes, "shard",
                  json_count(sweep->shard.index + 1), json_count(sweep->shard.count), "points",
                  points, "crossovers", sentences));
}

json_t *sweep_rows(const struct sweep *sweep)
{
    json_t *rows = json_array();
    for (const struct sweep_point *point = sweep->points; point < sweep->points + sweep->count;
         point++) {
        json_t *own = comparison_rows(&point->comparison);
        for (size_t i = 0; i < json_array_size(own); i++) {
            json_t *place = json_merged(json_pack("{s:o}", "point", json_count(point->number)),
                                        values_json(sweep->grid, point->number));
            json_array_append_new(rows, json_merged(place, json_incref(json_array_get(own, i))));
        }
        json_decref(own);
    }
    return rows;
}
