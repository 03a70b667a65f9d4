/* A plug-in with the one flaw that a FLAW_ macro names. FLAW_OLD is none: it is a plug-in from a
 * release whose strategy ended after its callbacks. */
#include <heaplab/plugin.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef FLAW_ABI
#undef HL_PLUGIN_ABI
#define HL_PLUGIN_ABI 77
#endif

#pragma GCC diagnostic ignored "-Woverride-init"

static __attribute__((unused)) hl_status list(struct hl_env *env, hl_tracked_visitor *visit,
                                              void *user)
{
    (void)env;
    (void)visit;
    (void)user;
    __builtin_trap();
}

__attribute__((constructor)) static void construct(void)
{
#if defined(FLAW_ABORT)
    abort();
#elif defined(FLAW_PAUSE)
    pause();
#endif
}

static const struct hl_clr_callbacks callbacks = {.size = sizeof callbacks};

static const struct hl_setting setting =
#if defined(FLAW_SETTING)
    HL_SETTING(CHOICE, "flawed.mode", "has no choices", .initial = 0);
#elif defined(FLAW_CLASH)
    HL_SETTING(SWITCH, "gc.gen0", "is something else already", .initial = 0);
#else
    HL_SETTING(COUNT, "flawed.count", "is fine", .initial = 0);
#endif

static __attribute__((unused)) const struct hl_strategy strategy = {
    .size = sizeof strategy,
    .name = "flawed",
    .settings = (const struct hl_setting *const[]){&setting, NULL},
    .clr = &callbacks,
#if defined(FLAW_SIZE)
    .size = 0,
#elif defined(FLAW_NAME)
    .name = "a/b \033[31m",
#elif defined(FLAW_TAKEN)
    .name = "sampled",
#elif defined(FLAW_LIST)
        .answers = HL_ANSWERS_EXACT,
#elif defined(FLAW_FIND)
        .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY,
        .list = list,
#elif defined(FLAW_OLD)
        .size = offsetof(struct hl_strategy, destroy),
        .list = list,
#endif
};

#ifndef FLAW_ENTRY
HL_PLUGIN(strategy);
#endif
