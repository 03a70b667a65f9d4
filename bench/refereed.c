/* One run of gcperfsim, with the referee or without: what `compare` and `compare --time` each do
 * for one strategy. Prints the objects left at the end, and the verdict. */
#include "lab/run/trial.h"

#include <heaplab/strategies.h>
#include <inttypes.h>

static hl_status run(const struct hl_strategy *strategy, bool refereed, const char *settings,
                     struct hl_error *error)
{
    struct experiment experiment = {.seed = 1};
    struct trial trial;
    TRY(experiment_declare_settings(&experiment.settings));
    TRY(settings_parse(&experiment.settings, settings, error));
    TRY(source_find("gcperfsim", &experiment.source, error));
    hl_status status = trial_open(&trial, &experiment, strategy, refereed, error);
    if (status == HL_OK && (status = trial_play(&trial, error)) == HL_OK) {
        struct hl_vm_stats stats = {.size = sizeof stats};
        hl_vm_get_stats(trial.vm, &stats);
        printf("%" PRIu64 " %s\n", stats.objects_after[HL_GEN2] + stats.objects_after[HL_LOH],
               verdict_name(trial.outcome.verdict));
    }
    trial_close(&trial);
    return status;
}

int main(int argc, char **argv)
{
    struct hl_error error = {"usage: refereed STRATEGY refereed|alone SETTINGS"};
    const struct hl_strategy *strategy = argc == 4 ? hl_strategy_named(argv[1]) : NULL;
    if (strategy && run(strategy, strcmp(argv[2], "refereed") == 0, argv[3], &error) == HL_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 2;
}
