/* A VM under the referee, made from the library alone. */
#ifndef TESTS_REFEREE_REFEREED_H
#define TESTS_REFEREE_REFEREED_H

#include "referee/referee.h"
#include "tests/support/support.h"

#include <heaplab/strategies.h>

struct refereed {
    hl_vm *vm;
    struct player player;
    struct referee referee;
};

static inline struct settings settings_from(const char *text)
{
    struct settings settings = {0};
    assert_ok(vm_declare_settings(&settings));
    assert_ok(settings_declare(&settings, referee_settings));
    assert_ok(settings_parse(&settings, text, NULL));
    return settings;
}

/* `strategy` may be NULL. The settings must outlive the run. */
static inline void refereed_open(struct refereed *run, const struct settings *settings,
                                 uint64_t seed, const struct hl_strategy *strategy)
{
    hl_profiler *profiler = NULL;
    assert_ok(vm_create(settings, seed, &system_allocator, &run->vm, NULL));
    if (strategy)
        assert_ok(hl_vm_attach(run->vm, strategy, NULL, &profiler, NULL));
    run->player = (struct player){run->vm, settings, seed};
    referee_start(&run->referee, &run->player, profiler);
}

static inline void refereed_close(struct refereed *run)
{
    referee_destroy(&run->referee);
    hl_vm_destroy(run->vm);
    player_destroy(&run->player);
}

#endif
