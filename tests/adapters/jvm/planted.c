/* Linked into a copy of the agent. PLANTED in the environment says what takes the place of the
 * strategy: `sampled` with a fault, or the probe. RATION makes memory run out after that many
 * requests. */
#include "base/error.h"
#include "profilers/registry.h"

#include <heaplab/jvmti.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The linker's --wrap gives these their names. */
hl_status real_lookup(const char *name, const struct hl_strategy **strategy,
                      struct hl_error *error) __asm__("__real_strategy_lookup");
hl_status planted_lookup(const char *name, const struct hl_strategy **strategy,
                         struct hl_error *error) __asm__("__wrap_strategy_lookup");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *rationed_realloc(void *block, size_t size) __asm__("__wrap_realloc");

extern const struct hl_strategy probe_strategy;

static const struct hl_strategy *honest;
static atomic_ulong events;

static void miss_a_death(struct hl_env *env, uint64_t tag)
{
    if (++events != 100)
        honest->jvmti->ObjectFree(env, tag);
}

static void invent_a_death(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const char *name = "";
    honest->jvmti->SampledObjectAlloc(env, sample);
    env->jvmti->GetClassName(env, sample->type, &name);
    struct hl_tracked found;
    if (strcmp(name, "shop.Order") == 0 && ++events == 100 &&
        honest->find_handle(env, sample->object, &found) == HL_OK)
        events = found.id << 32;
    else if (events >> 32)
        env->host->died(env, &(hl_id){atomic_exchange(&events, 100) >> 32}, 1);
}

/* The object is right at its birth, and takes a later one's tag afterwards. */
static void mix_up_tags(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const char *name = "";
    honest->jvmti->SampledObjectAlloc(env, sample);
    env->jvmti->GetClassName(env, sample->type, &name);
    if (strcmp(name, "shop.Order") != 0)
        return;
    uint64_t tag;
    if (!env->slot)
        env->jvmti->NewWeakGlobalRef(env, sample->object, (hl_jobject *)&env->slot);
    else if (env->jvmti->GetTag(env, sample->object, &tag) == HL_OK)
        env->jvmti->SetTag(env, env->slot, tag);
}

hl_status planted_lookup(const char *name, const struct hl_strategy **strategy,
                         struct hl_error *error)
{
    static struct hl_strategy faulty;
    static struct hl_jvmti_callbacks callbacks;
    const char *planted = getenv("PLANTED");
    TRY(real_lookup(name, strategy, error));
    if (!planted)
        return HL_OK;
    honest = *strategy;
    faulty = *honest;
    callbacks = *honest->jvmti;
    faulty.jvmti = &callbacks;
    if (strcmp(planted, "missed death") == 0)
        callbacks.ObjectFree = miss_a_death;
    if (strcmp(planted, "invented death") == 0)
        callbacks.SampledObjectAlloc = invent_a_death;
    if (strcmp(planted, "mixed-up tags") == 0)
        callbacks.SampledObjectAlloc = mix_up_tags;
    *strategy = strcmp(planted, "probe") == 0 ? &probe_strategy : &faulty;
    return HL_OK;
}

void *rationed_realloc(void *block, size_t size)
{
    static atomic_ulong requests;
    const char *ration = getenv("RATION");
    return ration && ++requests > strtoul(ration, NULL, 10) ? NULL : real_realloc(block, size);
}
