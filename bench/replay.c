/* Measures a recording, for docs/reference/formats.md and docs/internals/fidelity.md: its size, its
 * collections, the contract's verdict and, given a strategy, how fast it replays. Prints one `name
 * value` a line.
 *
 *     replay FILE.hlt [STRATEGY]
 *
 * Exits 1 if the contract was broken. */
#include "trace/replay.h"
#include "profilers/registry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 11 };

static void print_ratio(const char *name, uint64_t part, uint64_t whole)
{
    if (whole)
        printf("%s %.4f\n", name, (double)part / (double)whole);
}

static void print_figures(const struct recording *recording, const struct contract *contract)
{
    static const char *const survival[] = {"survival_gen0", "survival_gen1", "survival_gen2",
                                           "survival_loh", "survival_poh"};
    static const char *const per_range[] = {"objects_per_range_gen0", "objects_per_range_gen1",
                                            "objects_per_range_gen2"};
    const struct collection_figures *figures = &contract->figures;
    printf("objects %" PRIu64 "\nfile_bytes %" PRIu64 "\n", contract->born.objects,
           recording->file_bytes);
    print_ratio("bytes_per_object", recording->file_bytes, contract->born.objects);
    uint64_t ranges = 0, survivors = 0;
    for (int generation = HL_CLR_GEN0; generation <= HL_CLR_GEN2; generation++) {
        printf("collections_gen%d %" PRIu64 "\n", generation, figures->collections[generation]);
        print_ratio(per_range[generation], figures->survivors[generation],
                    figures->ranges[generation]);
        ranges += figures->ranges[generation];
        survivors += figures->survivors[generation];
    }
    printf("ranges %" PRIu64 "\n", ranges);
    print_ratio("objects_per_range", survivors, ranges);
    print_ratio("overlapping_share", figures->overlapping, figures->moved);
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        print_ratio(survival[generation], figures->surviving_bytes[generation],
                    figures->examined_bytes[generation]);
    printf("breaches %" PRIu64 "\n", contract->breaches);
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

struct trial {
    const char *path;
    const struct recording *recording;
    const struct hl_strategy *strategy; /* with none, the figures are printed */
    bool lean, needs_heap;
};

/* Gives events a second. */
static hl_status run(struct trial *trial, double *rate, struct hl_error *error)
{
    const struct settings settings = {0};
    struct replay replay;
    double began = cpu_seconds();
    hl_status status = replay_open(&replay, trial->path, trial->recording, &settings, error);
    replay.lean = trial->lean;
    if (status == HL_OK && trial->strategy)
        status = replay_attach(&replay, trial->strategy, &settings, 1, NULL, error);
    if (status == HL_OK)
        status = replay_to_end(&replay, error);
    *rate = (double)replay.events / (cpu_seconds() - began);
    trial->needs_heap = replay.needs_heap;
    if (status == HL_OK && !trial->strategy)
        print_figures(trial->recording, &replay.contract);
    if (status == HL_OK && replay.contract.breaches)
        status = FAIL(error, HL_CORRUPT, "%s", replay.contract.first_breach.message);
    replay_close(&replay);
    return status;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static hl_status print_rate(struct trial *trial, const char *name, struct hl_error *error)
{
    double rates[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        TRY(run(trial, &rates[round], error));
    qsort(rates, ROUNDS, sizeof *rates, ascending);
    printf("%s %.0f\n%s_slowest %.0f\n%s_fastest %.0f\n", name, rates[ROUNDS / 2], name, rates[0],
           name, rates[ROUNDS - 1]);
    return HL_OK;
}

static hl_status measure(struct trial trial, const char *strategy, struct hl_error *error)
{
    double unused;
    TRY(run(&trial, &unused, error));
    if (!strategy)
        return HL_OK;
    TRY(strategy_lookup(strategy, &trial.strategy, error));
    TRY(print_rate(&trial, "events_per_second_with_heap", error));
    trial.lean = !trial.needs_heap;
    return trial.lean ? print_rate(&trial, "events_per_second_lean", error) : HL_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fputs("usage: replay FILE.hlt [STRATEGY]\n", stderr);
        return 2;
    }
    struct recording recording;
    struct hl_error error;
    hl_status status = recording_read(argv[1], &system_allocator, &recording, &error);
    if (status == HL_OK && recording.warning.message[0])
        fprintf(stderr, "replay: warning: %s\n", recording.warning.message);
    if (status == HL_OK)
        status = measure((struct trial){argv[1], &recording}, argv[2], &error);
    recording_free(&recording);
    if (status != HL_OK)
        fprintf(stderr, "replay: %s\n", error.message);
    return status == HL_OK ? 0 : status == HL_CORRUPT ? 1 : 2;
}
