/* Prints a line for each of many refereed runs, with the digest of its events and the strategy's
 * answer. Every machine must print the same. The program does not build for 32 bits, so this uses
 * only the library and the built-in workloads. */
#include "base/settings.h"
#include "lab/run/digest.h"
#include "profilers/registry.h"
#include "referee/case.h"
#include "referee/referee.h"
#include "workloads/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char small_workloads[] =
    "gc.gen0=128k gc.gen1=128k gc.region=128k sample.interval=4k server.requests=400 "
    "server.cache=100 leak.pages=500 trees.depth=7 gcbench.depth=6 random.steps=10000 "
    "gcperfsim.tagb=1m gcperfsim.tlgb=256k periodic.live=100k mixed.live=100k steady.arrays=300 "
    "induced.photos=50 survival.live=128k survival.objects=5000";

static struct hl_error error;

static void require(hl_status status)
{
    if (status != HL_OK) {
        fprintf(stderr, "%s: %s\n", hl_status_text(status), error.message);
        exit(1);
    }
}

static struct settings all_settings(const char *text)
{
    struct settings settings = {0};
    require(vm_declare_settings(&settings));
    require(settings_declare(&settings, referee_settings));
    require(strategies_declare_settings(&settings));
    for (const struct source_kind *const *workload = workloads; *workload; workload++)
        require(settings_declare(&settings, (*workload)->settings));
    require(settings_parse(&settings, text, &error));
    return settings;
}

/* Plays the workload, or else the case's operations. */
static void play_refereed(hl_vm *vm, hl_profiler *profiler, const struct check_case *test,
                          const struct source_kind *workload)
{
    struct player player = {vm, &test->settings, test->seed};
    struct referee referee;
    referee_start(&referee, &player, profiler);
    if (workload)
        workload->play(&player, workload->name);
    for (size_t i = 0; i < test->ops.count && player_ok(&player); i++)
        play(&player, &test->ops.items[i]);
    play_ending(&player);
    hl_vm_shut_down(vm);
    error = player.error;
    require(player.status);
    require(referee_finish(&referee, &error));
    struct hl_live live = {sizeof live};
    hl_profiler_live(profiler, &live);
    printf(" %s %a", referee.judge.wrong ? "wrong" : "right", live.bytes);
    referee_destroy(&referee);
    player_destroy(&player);
}

static void print_runs(const char *name, const struct check_case *test,
                       const struct source_kind *workload)
{
    for (size_t i = 0; hl_strategy_at(i); i++) {
        hl_vm *vm;
        hl_profiler *profiler;
        require(vm_create(&test->settings, test->seed, &system_allocator, &vm, &error));
        struct digest *digest = digest_start(vm_hub(vm));
        require(digest ? HL_OK : HL_NO_MEMORY);
        printf("%s %s:", name, hl_strategy_at(i)->name);
        if (vm_attach(vm, hl_strategy_at(i), &test->settings, &profiler, &error) == HL_OK)
            play_refereed(vm, profiler, test, workload);
        printf(" %016" PRIx64 "\n", digest_value(digest));
        hl_vm_destroy(vm);
        digest_free(digest);
    }
}

int main(void)
{
    static const char *const collectors[] = {"", "vm.background=1", "vm.preset=hotspot"};
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        struct check_case test = {all_settings(small_workloads), .seed = 1 + i};
        require(settings_parse(&test.settings, collectors[i], &error));
        for (const struct source_kind *const *workload = workloads; *workload; workload++)
            print_runs((*workload)->name, &test, *workload);
    }
    struct random random = random_stream(1, "cases");
    for (const struct hard_schedule *each = hard_schedules; each->name; each++) {
        struct check_case test = {all_settings(each->settings), random_next(&random) >> 32};
        require(case_draw_program(&test, &random, 500, 0));
        print_runs(each->name, &test, NULL);
        case_free(&test);
    }
    return 0;
}
