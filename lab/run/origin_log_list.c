/* The strategy's list, joined with the origin log's entries. Names are asked for while the strategy
 * is listing, which neither the toy nor replay minds. */
#include "lab/run/origin_log.h"

struct listing {
    struct origin_log *log;
    heap_entry_visitor *visit;
    void *user;
    struct hl_clr_bound bound; /* of the latest object */
};

uint32_t origin_log_type(struct origin_log *log, hl_class_id type)
{
    struct hl_env *env = log->env;
    const char *name;
    hl_status status =
        (env->clr ? env->clr->GetClassName : env->jvmti->GetClassName)(env, type, &name);
    return symbol_number(log->symbols, status == HL_OK ? name : UNKNOWN_NAME);
}

static uint32_t name_stack(struct origin_log *log, uint32_t stack)
{
    struct hl_env *env = log->env;
    uint64_t frames[MAX_STACK_DEPTH];
    if (!vec_extend(&system_allocator, &log->named, (size_t)stack + 1)) {
        log->out_of_memory = true;
        return 0;
    }
    uint32_t *named = &log->named.items[stack];
    if (*named || !stack)
        return *named;
    uint32_t depth = stack_read(&log->stacks, stack, MAX_STACK_DEPTH, frames);
    for (uint32_t i = 0; i < depth; i++) {
        const char *name;
        hl_status status = (env->clr ? env->clr->GetFunctionName
                                     : env->jvmti->GetMethodName)(env, frames[i], &name);
        frames[i] = symbol_number(log->symbols, status == HL_OK ? name : UNKNOWN_NAME);
    }
    if (depth == MAX_STACK_DEPTH)
        frames[depth - 1] = symbol_number(log->symbols, OMITTED_FRAMES);
    log->out_of_memory |=
        !stack_intern(&system_allocator, &log->symbols->stacks, frames, depth, named);
    return *named;
}

static void list_object(void *user, const struct hl_tracked *object)
{
    const struct listing *listing = user;
    struct origin_log *log = listing->log;
    const uint64_t *origin = map_find(&log->origins, object->id);
    if (!origin && log->amid_birth)
        return;
    struct heap_entry entry = {object->id, origin_log_type(log, object->type),
                               origin ? name_stack(log, (uint32_t)*origin) : 0,
                               origin ? *origin >> 32 : 0, (unsigned)listing->bound.generation};
    const uint64_t *clock = map_find(&log->clocks, object->id);
    entry.clock = clock ? *clock : 0;
    tally_add(&entry.tally, object);
    listing->visit(listing->user, &entry);
}

/* A strategy with no identity has no record to find, but counts whatever the walk shows. */
static bool list_address(void *user, hl_address address)
{
    struct listing *listing = user;
    struct hl_profiler *subject = listing->log->subject;
    struct hl_env *env = listing->log->env;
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
    const struct origin_log *log = listing->log;
    struct hl_env *env = log->env;
    TRY(log->subject->stopped);
    if (!(log->subject->keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING))
        return env->clr->EnumerateGCHeapObjects(env, list_address, listing);
    for (size_t i = 0; i < log->samples.count; i++) {
        hl_address address;
        TRY(env->clr->GetObjectIDFromHandle(env, log->samples.items[i], &address));
        if (address)
            list_address(listing, address);
    }
    return HL_OK;
}

hl_status origin_log_list(struct origin_log *log, heap_entry_visitor *visit, void *user)
{
    struct listing listing = {log, visit, user};
    TRY(log->needs & NEEDS_GENERATIONS ? list_by_address(&listing)
                                       : hl_profiler_list(log->subject, list_object, &listing));
    return log->out_of_memory || log->symbols->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

void origin_log_list_allocated(struct origin_log *log, heap_entry_visitor *visit, void *user)
{
    for (size_t i = 0; i < log->allocated.count; i++) {
        const struct allocated *sum = &log->allocated.items[i];
        visit(user, &(struct heap_entry){.type = sum->type,
                                         .stack = name_stack(log, sum->stack),
                                         .tally = sum->tally});
    }
}
