/* The strategy's list, joined with the ledger's entries. Names are asked for while the strategy is
 * listing, which neither the toy nor replay minds. */
#include "lab/run/ledger.h"

struct listing {
    struct ledger *ledger;
    sighting_visitor *visit;
    void *user;
    struct hl_clr_bound bound; /* of the latest object */
};

uint32_t ledger_type(struct ledger *ledger, hl_class_id type)
{
    struct hl_env *env = ledger->env;
    const char *name;
    hl_status status =
        (env->clr ? env->clr->GetClassName : env->jvmti->GetClassName)(env, type, &name);
    return glossary_number(ledger->glossary, status == HL_OK ? name : UNKNOWN_NAME);
}

static uint32_t name_stack(struct ledger *ledger, uint32_t stack)
{
    struct hl_env *env = ledger->env;
    uint64_t frames[MAX_STACK_DEPTH];
    if (!vec_extend(&system_allocator, &ledger->named, (size_t)stack + 1)) {
        ledger->out_of_memory = true;
        return 0;
    }
    uint32_t *named = &ledger->named.items[stack];
    if (*named || !stack)
        return *named;
    uint32_t depth = stack_read(&ledger->stacks, stack, MAX_STACK_DEPTH, frames);
    for (uint32_t i = 0; i < depth; i++) {
        const char *name;
        hl_status status = (env->clr ? env->clr->GetFunctionName
                                     : env->jvmti->GetMethodName)(env, frames[i], &name);
        frames[i] = glossary_number(ledger->glossary, status == HL_OK ? name : UNKNOWN_NAME);
    }
    if (depth == MAX_STACK_DEPTH)
        frames[depth - 1] = glossary_number(ledger->glossary, OMITTED_FRAMES);
    ledger->out_of_memory |=
        !stack_intern(&system_allocator, &ledger->glossary->stacks, frames, depth, named);
    return *named;
}

static void list_object(void *user, const struct hl_tracked *object)
{
    const struct listing *listing = user;
    struct ledger *ledger = listing->ledger;
    const uint64_t *origin = map_find(&ledger->origins, object->id);
    if (!origin && ledger->amid_birth)
        return;
    struct sighting sighting = {object->id, ledger_type(ledger, object->type),
                                origin ? name_stack(ledger, (uint32_t)*origin) : 0,
                                origin ? *origin >> 32 : 0, (unsigned)listing->bound.generation};
    const uint64_t *clock = map_find(&ledger->clocks, object->id);
    sighting.clock = clock ? *clock : 0;
    tally_add(&sighting.tally, object);
    listing->visit(listing->user, &sighting);
}

/* A strategy with no identity has no record to find, but counts whatever the walk shows. */
static bool list_address(void *user, hl_address address)
{
    struct listing *listing = user;
    struct hl_profiler *subject = listing->ledger->subject;
    struct hl_env *env = listing->ledger->env;
    struct hl_tracked found = {.weight = 1};
    if (address - listing->bound.start >= listing->bound.length &&
        env->clr->GetObjectGeneration(env, address, &listing->bound) != HL_OK)
        listing->bound = (struct hl_clr_bound){GENERATION_FROZEN};
    bool tracked =
        subject->strategy.answers & HL_ANSWERS_IDENTITY
            ? profiler_find(subject, subject->hub->control, address, NULL, &found) == HL_OK
            : env->clr->GetClassFromObject(env, address, &found.type) == HL_OK &&
                  env->clr->GetObjectSize2(env, address, &found.bytes) == HL_OK;
    if (tracked)
        list_object(listing, &found);
    return true;
}

static hl_status list_by_address(struct listing *listing)
{
    const struct ledger *ledger = listing->ledger;
    struct hl_env *env = ledger->env;
    TRY(ledger->subject->stopped);
    if (!(ledger->subject->keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING))
        return env->clr->EnumerateGCHeapObjects(env, list_address, listing);
    for (size_t i = 0; i < ledger->samples.count; i++) {
        hl_address address;
        TRY(env->clr->GetObjectIDFromHandle(env, ledger->samples.items[i], &address));
        if (address)
            list_address(listing, address);
    }
    return HL_OK;
}

hl_status ledger_list(struct ledger *ledger, sighting_visitor *visit, void *user)
{
    struct listing listing = {ledger, visit, user};
    TRY(ledger->needs & NEEDS_GENERATIONS
            ? list_by_address(&listing)
            : hl_profiler_list(ledger->subject, list_object, &listing));
    return ledger->out_of_memory || ledger->glossary->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

void ledger_list_allocated(struct ledger *ledger, sighting_visitor *visit, void *user)
{
    for (size_t i = 0; i < ledger->allocated.count; i++) {
        const struct allocated *sum = &ledger->allocated.items[i];
        visit(user, &(struct sighting){.type = sum->type,
                                       .stack = name_stack(ledger, sum->stack),
                                       .tally = sum->tally});
    }
}
