/* Prices the side tables on long ranges, short ranges and churn. The tables take turns at every
 * step of the same events, so they meet the same noise. A first round, not timed, checks every id.
 */
#include "bench/tables/contestant.h"
#include "lab/workloads/lifetimes_reader.h"

#include <getopt.h>
#include <heaplab/strategies.h>

static const char usage[] =
    "usage: tables LIFETIMES.csv.zst [--live N] [--rounds N] [--case long|short|churn]\n"
    "                                [--only STRATEGY] [--scattered] [--skip-id-check]\n"
    "Types and sizes are drawn from the file. The defaults are 1000000 live objects and 5 rounds.";

/* Keeps jemalloc from giving memory back, which would charge side-hash page faults for each table
 * that it rebuilds, and charge one contestant for what another freed. */
__attribute__((visibility("default"))) const char *malloc_conf =
    "dirty_decay_ms:-1,oversize_threshold:0";

enum { SURFACE, HASH, CONTESTANTS = 5, MAX_ROUNDS = 99 };
static const char *const names[CONTESTANTS] = {"surface", "side-hash", "side-shadow", "side-sorted",
                                               "side-table"};

/* The heap grows until a full collection would leave the live objects asked for, and has one. */
static const struct scenario {
    const char *name;
    struct survival survival[MODEL_GENERATIONS];
    unsigned full_collections;
} scenarios[] = {
    {"long", {{100, 300, 0.2}, {100, 300, 0.7}, {100, 300, 0.7}}, 1},
    {"short", {{2, 3, 0.2}, {2, 3, 0.7}, {2, 3, 0.7}}, 1},
    {"churn", {{100, 300, 0.2}, {100, 300, 0.7}, {1, 37, 0.95}}, 10},
};

/* The first three are nanoseconds for each object allocated. */
enum figure {
    ALLOCATING,
    COLLECTING,
    TOTAL,
    LOOKUP,
    YOUNG_GROWTH,
    IDENTITY,
    IDENTITY_PEAK,
    ALL_BYTES,
    FIGURES
};

struct options {
    shape_list shapes;
    uint64_t live, rounds;
    const char *scenario, *only;
    bool scattered, skip_id_check;
};

struct series {
    size_t count;
    double values[MAX_ROUNDS];
};

struct round {
    const struct options *options;
    struct model_heap heap;
    size_t most_objects;
    struct contestant contestants[CONTESTANTS];
    double figures[CONTESTANTS][FIGURES];
    /* Gen0 collections, with the heap near a tenth of its size and near all of it. */
    struct series young[CONTESTANTS][2];
};

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void series_add(struct series *series, double value)
{
    if (series->count < MAX_ROUNDS)
        series->values[series->count++] = value;
}

/* Leaves the series sorted. */
static double median(struct series *series)
{
    qsort(series->values, series->count, sizeof *series->values, compare_doubles);
    size_t count = series->count;
    return count ? (series->values[(count - 1) / 2] + series->values[count / 2]) / 2 : 0;
}

static bool takes_part(const struct options *options, size_t who)
{
    return !options->only || who == SURFACE || strcmp(options->only, names[who]) == 0;
}

static void step(struct round *round, const struct scenario *scenario, unsigned oldest)
{
    double fullness = (double)model_objects(&round->heap) / (double)round->options->live;
    model_allocate(&round->heap);
    round->most_objects = max_u64(round->most_objects, model_objects(&round->heap));
    model_collect(&round->heap, oldest, scenario->survival);
    for (size_t turn = 0; turn < CONTESTANTS; turn++) {
        size_t who = (turn + round->heap.allocated) % CONTESTANTS;
        if (!takes_part(round->options, who))
            continue;
        round->figures[who][ALLOCATING] +=
            contestant_allocate(&round->contestants[who], &round->heap);
        double spent = contestant_collect(&round->contestants[who], &round->heap);
        round->figures[who][COLLECTING] += spent;
        if (oldest == 0 &&
            ((fullness > 0.06 && fullness < 0.12) || (fullness > 0.6 && fullness < 1.2)))
            series_add(&round->young[who][fullness > 0.5], spent);
    }
}

static void take_figures(struct round *round, size_t who)
{
    struct contestant *contestant = &round->contestants[who];
    double *figures = round->figures[who], live = (double)model_objects(&round->heap);
    figures[ALLOCATING] /= (double)round->heap.allocated;
    figures[COLLECTING] /= (double)round->heap.allocated;
    figures[TOTAL] = figures[ALLOCATING] + figures[COLLECTING];
    figures[LOOKUP] = contestant_look_up(contestant, &round->heap);
    double early = median(&round->young[who][0]);
    figures[YOUNG_GROWTH] = early > 0 ? median(&round->young[who][1]) / early : 0;
    figures[IDENTITY] = (double)contestant->profiler->identity.bytes / live;
    figures[IDENTITY_PEAK] =
        (double)contestant->profiler->identity.peak / (double)round->most_objects;
    figures[ALL_BYTES] = (double)contestant->profiler->own.bytes / live;
}

static void play_round(struct round *round, const struct options *options,
                       const struct scenario *scenario, bool checks_ids)
{
    *round = (struct round){
        .options = options,
        .heap = {.shapes = &options->shapes, .scattered = options->scattered, .random = {1}}};
    for (size_t who = 0; who < CONTESTANTS; who++)
        contestant_start(&round->contestants[who],
                         who == SURFACE ? &surface_only : hl_strategy_named(names[who]),
                         checks_ids);
    double enough = (double)options->live / scenario->survival[HL_CLR_GEN2].share;
    for (unsigned full = 0; full < scenario->full_collections; full++) {
        while ((double)model_objects(&round->heap) < enough)
            step(round, scenario, model_gen1_is_full(&round->heap));
        step(round, scenario, HL_CLR_GEN2);
    }
    for (size_t who = 0; who < CONTESTANTS; who++) {
        if (takes_part(options, who)) {
            take_figures(round, who);
            contestant_check(&round->contestants[who], &round->heap);
        }
        contestant_destroy(&round->contestants[who]);
    }
    model_destroy(&round->heap);
}

struct results {
    struct series figures[FIGURES];
    struct series whole_speed, own_speed, lookup_cost; /* against side-hash in the same round */
};

static void add_results(struct results *results, const struct round *round, size_t who)
{
    const double *own = round->figures[who], *hash = round->figures[HASH];
    double surface = round->figures[SURFACE][TOTAL];
    for (size_t figure = 0; figure < FIGURES; figure++)
        series_add(&results->figures[figure], own[figure]);
    if (who == SURFACE || !takes_part(round->options, HASH))
        return;
    series_add(&results->whole_speed, hash[TOTAL] / own[TOTAL]);
    series_add(&results->own_speed, (hash[TOTAL] - surface) / (own[TOTAL] - surface));
    series_add(&results->lookup_cost, own[LOOKUP] / hash[LOOKUP]);
}

static void print_median(struct series *series, int width, int decimals)
{
    double value = median(series);
    if (value > 0)
        printf(" %*.*f", width, decimals, value);
    else
        printf(" %*s", width, "-");
}

static void print_row(const char *name, struct results *results)
{
    struct series *figures = results->figures, *total = &figures[TOTAL];
    printf("%-11s", name);
    for (size_t figure = ALLOCATING; figure <= TOTAL; figure++)
        print_median(&figures[figure], 6, 1);
    printf(" %5.0f%%", 100 * (total->values[total->count - 1] - total->values[0]) / median(total));
    if (strcmp(name, names[SURFACE]) != 0) {
        print_median(&results->whole_speed, 6, 1);
        print_median(&results->own_speed, 6, 1);
        print_median(&figures[LOOKUP], 6, 0);
        print_median(&results->lookup_cost, 6, 2);
        for (size_t figure = YOUNG_GROWTH; figure < FIGURES; figure++)
            print_median(&figures[figure], 7, 2);
    }
    putchar('\n');
}

static void run_scenario(const struct options *options, const struct scenario *scenario)
{
    static struct round round;
    static struct results results[CONTESTANTS];
    memset(results, 0, sizeof results);
    if (!options->skip_id_check)
        play_round(&round, options, scenario, true);
    for (uint64_t i = 0; i < options->rounds; i++) {
        play_round(&round, options, scenario, false);
        for (size_t who = 0; who < CONTESTANTS; who++)
            add_results(&results[who], &round, who);
    }
    printf("\n%s: %" PRIu64 " objects allocated, about %" PRIu64 " live, %s regions\n"
           "                  CPU ns per allocation   times as fast        lookup   young     "
           "bytes per object\n"
           "             alloc     GC  total spread  whole    own     ns  ratio  growth      id    "
           "peak     all\n",
           scenario->name, round.heap.allocated, options->live,
           options->scattered ? "scattered" : "adjacent");
    for (size_t who = 0; who < CONTESTANTS; who++)
        if (takes_part(options, who))
            print_row(names[who], &results[who]);
    fflush(stdout);
}

/* Leaves out the few objects that would not fit an allocation context. */
static void read_shapes(const char *path, shape_list *shapes)
{
    struct player player = {0};
    struct lifetimes_reader reader;
    lifetimes_open(&reader, &player, path, true);
    for (struct lifetime row; lifetimes_next(&reader, &row);)
        if (row.size <= CONTEXT_BYTES)
            APPEND(shapes, ((struct shape){row.type, (uint32_t)max_u64(row.size, 16)}));
    lifetimes_close(&reader);
    must(player_ok(&player), player.error.message);
    must(shapes->count > 0, "the file has no small objects");
}

static uint64_t parse_count(const char *text, uint64_t least, uint64_t most, const char *failure)
{
    uint64_t count = 0;
    const char *end = parse_digits(text, &count);
    must(end && !*end && count >= least && count <= most, failure);
    return count;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {{"live", required_argument, NULL, 'l'},
                                          {"rounds", required_argument, NULL, 'r'},
                                          {"case", required_argument, NULL, 'c'},
                                          {"only", required_argument, NULL, 'o'},
                                          {"scattered", no_argument, NULL, 's'},
                                          {"skip-id-check", no_argument, NULL, 'k'},
                                          {0}};
    struct options options = {.live = 1000000, .rounds = 5};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        must(option != '?', usage);
        if (option == 'l')
            options.live =
                parse_count(optarg, 200000, 1000000000, "--live takes 200000 to 1000000000");
        if (option == 'r')
            options.rounds = parse_count(optarg, 1, MAX_ROUNDS, "--rounds takes 1 to 99");
        options.scenario = option == 'c' ? optarg : options.scenario;
        options.only = option == 'o' ? optarg : options.only;
        options.scattered |= option == 's';
        options.skip_id_check |= option == 'k';
    }
    size_t taking_part = 0;
    for (size_t who = 0; who < CONTESTANTS; who++)
        taking_part += takes_part(&options, who);
    must(taking_part > 1, "--only takes side-hash, side-shadow, side-sorted or side-table");
    must(optind == argc - 1, usage);
    read_shapes(argv[optind], &options.shapes);
    return options;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    bool ran = false;
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        if (!options.scenario || strcmp(options.scenario, scenarios[i].name) == 0) {
            run_scenario(&options, &scenarios[i]);
            ran = true;
        }
    must(ran, usage);
    printf("\nMedians of %" PRIu64
           " rounds; spread is the range of the total. Ratios are to side-hash.\n"
           "whole: with the surface's cost. own: with it taken from both.\n"
           "young growth: a gen0 collection's time, over its time at a tenth of the heap.\n"
           "id, all: identity bytes and all bytes after the last full collection.\n"
           "peak: the most identity bytes, over the most objects in the heap.\n",
           options.rounds);
    vec_free(&system_allocator, &options.shapes);
    return 0;
}
