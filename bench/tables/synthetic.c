/* Prices side-table against the other side tables on long ranges, short ranges, churn and copying,
 * and says which of its targets are met. docs/internals/performance.md has the method. Exits 1 on a
 * wrong answer. */
#include "bench/tables/abseil_hash.h"
#include "bench/tables/race.h"
#include "bench/tables/report.h"
#include "profilers/side_table/kernels.h"
#include "workloads/lifetimes_reader.h"

#include <getopt.h>
#include <heaplab/strategies.h>

static const char usage[] =
    "usage: synthetic LIFETIMES.csv[.zst] [--full] [--live N] [--rounds N] [--vast N]\n"
    "                 [--case long|short|churn|copied] [--also side-shadow|side-sorted]\n"
    "Types and sizes are drawn from the file. The defaults are 2000000 live objects and 3 rounds.\n"
    "--vast also times side-table alone on N live objects (N/4 if copied) and on a tenth of that.\n"
    "--full stands for --live 10000000 --vast 100000000, with Abseil in the first round only.";

enum { TIMED_STRIDE = 1024, LEAST_LIVE = 200000, YOUNG_PAIRS = 5 };

/* Scattering should cost nothing; this allows for noise. */
#define NO_DEARER AT_MOST(1.05)

/* The heap grows until a full collection would leave the live objects asked for, and has one. */
static const struct scenario {
    const char *name;
    struct survival survival[MODEL_GENERATIONS];
    unsigned full_collections;
    bool copies; /* so that each young range is one object */
} scenarios[] = {
    {"long", {{100, 300, 0.2}, {100, 300, 0.7}, {100, 300, 0.7}}, 1},
    {"short", {{2, 3, 0.2}, {2, 3, 0.7}, {2, 3, 0.7}}, 1},
    {"churn", {{100, 300, 0.2}, {100, 300, 0.7}, {1, 37, 0.95}}, 10},
    {"copied", {{2, 3, 0.2}, {2, 3, 0.7}, {1, 1, 0.5}}, 1, true},
};

struct options {
    form_list forms;
    uint64_t live, rounds, abseil_rounds, vast;
    const char *scenario;
    const struct hl_strategy *also;
};

struct field {
    struct contestant *table, *surface, *hash, *scattered;
    struct contestant *abseil, *also; /* either may be NULL */
};

/* side-table is the first runner. */
static struct contestant *start_race(struct race *race, const struct options *options,
                                     const struct scenario *scenario, uint64_t stride)
{
    *race = (struct race){.heap = {&options->forms, scenario->survival, {1}, scenario->copies},
                          .stride = stride};
    return race_enter(race, hl_strategy_named("side-table"), false);
}

static struct field start_field(struct race *race, const struct options *options,
                                const struct scenario *scenario, uint64_t stride, bool with_abseil)
{
    struct field field = {.table = start_race(race, options, scenario, stride)};
    field.surface = race_enter(race, &surface_only, false);
    field.hash = race_enter(race, hl_strategy_named("side-hash"), false);
    field.scattered = race_enter(race, hl_strategy_named("side-table"), true);
    const struct hl_strategy *abseil = with_abseil ? ABSEIL_HASH : NULL;
    field.abseil = abseil ? race_enter(race, abseil, false) : NULL;
    field.also = options->also ? race_enter(race, options->also, false) : NULL;
    return field;
}

static void run_race(struct race *race, const struct scenario *scenario, uint64_t live)
{
    /* Growing by doubling would leave gigabytes behind, since nothing is given back. */
    double enough = (double)live / scenario->survival[HL_CLR_GEN2].share;
    must(vec_reserve(&system_allocator, &race->heap.generations[HL_CLR_GEN2].objects,
                     (size_t)enough + LEAST_LIVE),
         "out of memory");
    for (unsigned full = 0; full < scenario->full_collections; full++) {
        race_grow(race, enough);
        race_step(race, HL_CLR_GEN2);
    }
    race_check(race);
}

static double ratio(uint64_t part, uint64_t whole)
{
    return (double)part / (double)whole;
}

static double net_ratio(const struct contestant *one, const struct contestant *other,
                        const struct contestant *surface)
{
    return (contestant_ns(one) - contestant_ns(surface)) /
           (contestant_ns(other) - contestant_ns(surface));
}

static void report_costs(report *figures, const struct race *race)
{
    for (const struct runner *runner = race->runners; runner < race->runners + race->count;
         runner++)
        if (!runner->scattered)
            report_add(figures, contestant_ns(&runner->contestant) / (double)race->heap.allocated,
                       NO_TARGET, "%s: ns for each allocation",
                       runner->contestant.profiler->strategy.name);
    for (const struct runner *runner = race->runners; runner < race->runners + race->count;
         runner++)
        if (!runner->scattered && runner->contestant.profiler->strategy.find_address)
            report_add(figures, ratio(runner->contestant.looking_up_ns, LOOKUPS), NO_TARGET,
                       "%s: ns for each lookup", runner->contestant.profiler->strategy.name);
}

static void report_memory(report *figures, const struct race *race)
{
    const struct hl_profiler *table = race->runners->contestant.profiler;
    size_t live = model_objects(&race->heap);
    bool in_order = !race->heap.copies; /* which the packing of ids relies on */
    report_add(figures, ratio(table->identity.bytes, live), in_order ? AT_MOST(3) : NO_TARGET,
               "identity bytes for each object");
    report_add(figures, ratio(table->identity.peak, race->most_objects),
               in_order ? AT_MOST(4) : NO_TARGET, "the same at its peak");
    report_add(figures, ratio(table->own.bytes, live), in_order ? AT_MOST(6) : NO_TARGET,
               "all bytes for each object");
}

static void report_headline(report *figures, struct field field, const struct scenario *scenario)
{
    const struct contestant *table = field.table, *hash = field.hash;
    report_add(figures, contestant_ns(hash) / contestant_ns(table),
               AT_LEAST(scenario->copies ? 3 : 7), "times faster than side-hash, gross");
    report_add(figures, ratio(table->looking_up_ns, hash->looking_up_ns), AT_MOST(2),
               "lookup time over side-hash's");
    report_add(figures, net_ratio(hash, table, field.surface), NO_TARGET,
               "times faster than side-hash, net");
}

static void report_controls(report *figures, struct field field)
{
    const struct contestant *table = field.table, *hash = field.hash, *scattered = field.scattered;
    report_add(figures, contestant_ns(scattered) / contestant_ns(table), NO_DEARER,
               "scattered over contiguous: time");
    report_add(figures, ratio(scattered->looking_up_ns, table->looking_up_ns), NO_DEARER,
               "scattered over contiguous: lookup time");
    report_add(figures, ratio(scattered->profiler->own.bytes, table->profiler->own.bytes),
               AT_MOST(1), "scattered over contiguous: bytes");
    if (field.abseil) {
        report_add(figures, net_ratio(hash, field.abseil, field.surface), AT_MOST(1.25),
                   "side-hash over abseil: time, net");
        report_add(figures, ratio(hash->looking_up_ns, field.abseil->looking_up_ns), AT_MOST(1.25),
                   "side-hash over abseil: lookup time");
    }
}

static uint64_t time_young_collection(struct race *race)
{
    uint64_t before = race->runners->contestant.collecting_ns;
    race_step(race, HL_CLR_GEN0);
    return race->runners->contestant.collecting_ns - before;
}

/* Leaves side-table alone in the race, and has it take turns with one on a tenth of the heap. */
static void report_young(report *figures, struct race *large, const struct options *options,
                         const struct scenario *scenario)
{
    struct race small;
    start_race(&small, options, scenario, TIMED_STRIDE);
    race_grow(&small, (double)model_objects(&large->heap) / 10);
    race_keep(large, 1);
    for (unsigned pair = 0; pair < YOUNG_PAIRS; pair++) {
        uint64_t spent = time_young_collection(large);
        report_add(figures, ratio(spent, time_young_collection(&small)), AT_MOST(1.5),
                   "a young collection, over one at a tenth of the old heap");
    }
    race_destroy(&small);
}

static void compare_tables(const struct options *options, const struct scenario *scenario)
{
    struct race race;
    start_field(&race, options, scenario, 1, true);
    run_race(&race, scenario, LEAST_LIVE);
    race_destroy(&race);

    printf("\n%s: about %" PRIu64 " live objects, %" PRIu64 " rounds\n", scenario->name,
           options->live, options->rounds);
    report figures = {0};
    for (uint64_t round = 0; round < options->rounds; round++) {
        struct field field =
            start_field(&race, options, scenario, TIMED_STRIDE, round < options->abseil_rounds);
        run_race(&race, scenario, options->live);
        race_look_up(&race);
        report_headline(&figures, field, scenario);
        report_costs(&figures, &race);
        report_memory(&figures, &race);
        report_controls(&figures, field);
        report_young(&figures, &race, options, scenario);
        race_destroy(&race);
    }
    report_print(&figures);
}

/* Returns the nanoseconds for each allocation. */
static double time_alone(report *figures, const struct options *options,
                         const struct scenario *scenario, uint64_t live)
{
    struct race race;
    const struct contestant *table = start_race(&race, options, scenario, TIMED_STRIDE);
    run_race(&race, scenario, live);
    double ns = contestant_ns(table) / (double)race.heap.allocated;
    report_add(figures, ns, NO_TARGET, "%" PRIu64 " live: ns for each allocation", live);
    report_add(figures, ratio(table->profiler->own.peak, MIB), NO_TARGET,
               "%" PRIu64 " live: MiB at the peak", live);
    race_destroy(&race);
    return ns;
}

static void time_vast_heap(const struct options *options, const struct scenario *scenario)
{
    printf("\n%s: side-table alone, one run each\n", scenario->name);
    report figures = {0};
    /* With a range for every object, the model takes over three times its usual memory. */
    uint64_t live = scenario->copies ? options->vast / 4 : options->vast;
    double tenth = time_alone(&figures, options, scenario, live / 10);
    report_add(&figures, time_alone(&figures, options, scenario, live) / tenth, AT_MOST(1.5),
               "time for each object, over that at a tenth of the heap");
    report_print(&figures);
}

/* Leaves out the few objects that would not fit an allocation context. */
static void read_forms(const char *path, form_list *forms)
{
    struct player player = {0};
    struct lifetimes_reader reader;
    lifetimes_open(&reader, &player, path, strstr(path, ".zst") != NULL);
    for (struct lifetime row; lifetimes_next(&reader, &row);)
        if (row.size <= CONTEXT_BYTES)
            APPEND(forms, ((struct form){row.type, (uint32_t)max_u64(row.size, 16)}));
    lifetimes_close(&reader);
    must(player_ok(&player), player.error.message);
    must(forms->count > 0, "the file has no small objects");
}

static uint64_t parse_count(const char *text, uint64_t least, uint64_t most, const char *failure)
{
    uint64_t count = 0;
    const char *end = parse_digits(text, &count);
    must(end && !*end && count >= least && count <= most, failure);
    return count;
}

static void take_option(struct options *options, int option)
{
    switch (option) {
    case 'f':
        options->live = 10000000;
        options->vast = 100000000;
        options->abseil_rounds = 1;
        break;
    case 'l':
        options->live = parse_count(optarg, LEAST_LIVE, 1000000000, "--live takes 200000 to 10^9");
        break;
    case 'v':
        options->vast = parse_count(optarg, LEAST_LIVE, 1000000000, "--vast takes 200000 to 10^9");
        break;
    case 'r':
        options->rounds = parse_count(optarg, 1, 99, "--rounds takes 1 to 99");
        break;
    case 'c':
        options->scenario = optarg;
        break;
    default:
        must(option == 'a' && (!strcmp(optarg, "side-shadow") || !strcmp(optarg, "side-sorted")),
             usage);
        options->also = hl_strategy_named(optarg);
    }
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"full", no_argument, NULL, 'f'},
                                          {"live", required_argument, NULL, 'l'},
                                          {"vast", required_argument, NULL, 'v'},
                                          {"rounds", required_argument, NULL, 'r'},
                                          {"case", required_argument, NULL, 'c'},
                                          {"also", required_argument, NULL, 'a'},
                                          {0}};
    struct options options = {.live = 2000000, .rounds = 3, .abseil_rounds = UINT64_MAX};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;)
        take_option(&options, option);
    const struct scenario *first = scenarios, *end = scenarios + COUNT_OF(scenarios);
    while (options.scenario && first < end && strcmp(options.scenario, first->name) != 0)
        first++;
    must(optind == argc - 1 && first < end, usage);
    end = options.scenario ? first + 1 : end;
    read_forms(argv[optind], &options.forms);

    printf("side-table's kernels: %s. Abseil: %s.\n"
           "Gross times include the surface; net ones are less the time of `surface`.\n",
           best_kernels()->name, ABSEIL_VERSION);
    for (const struct scenario *scenario = first; scenario < end; scenario++)
        compare_tables(&options, scenario);
    for (const struct scenario *scenario = first; options.vast && scenario < end; scenario++)
        time_vast_heap(&options, scenario);
    vec_free(&system_allocator, &options.forms);
    return 0;
}
