/* What replay keeps for each profiler, and the queries that both surfaces share. */
#include "trace/replay_surfaces.h"

#include <inttypes.h>

static uint64_t bit_of(size_t index)
{
    return UINT64_C(1) << index % 64;
}

bool weak_add(struct hl_profiler *owner, struct weak_table *table, uint64_t target, size_t *index)
{
    const struct hl_allocator *allocator = &owner->runtime.allocator;
    *index = table->first_free ? table->first_free - 1 : table->targets.count;
    if (table->first_free)
        table->first_free = table->targets.items[*index];
    else if (!vec_extend(allocator, &table->marks, *index / 64 + 1) ||
             !vec_extend(allocator, &table->targets, *index + 1))
        return false;
    table->targets.items[*index] = target;
    table->marks.items[*index / 64].in_use |= bit_of(*index);
    table->marks.items[*index / 64].cleared &= ~bit_of(*index);
    table->in_use++;
    return true;
}

bool weak_exists(const struct weak_table *table, size_t index)
{
    return index < table->targets.count && (table->marks.items[index / 64].in_use & bit_of(index));
}

void weak_remove(struct weak_table *table, size_t index)
{
    table->marks.items[index / 64].in_use &= ~bit_of(index);
    table->targets.items[index] = table->first_free;
    table->first_free = index + 1;
    table->in_use--;
}

void weak_clear(struct weak_table *table, size_t index)
{
    table->targets.items[index] = 0;
    table->marks.items[index / 64].cleared |= bit_of(index);
}

size_t weak_next(const struct weak_table *table, size_t index)
{
    for (; index < table->targets.count; index = (index | 63) + 1) {
        const struct weak_marks *marks = &table->marks.items[index / 64];
        uint64_t ahead = (marks->in_use & ~marks->cleared) >> index % 64;
        if (ahead)
            return index + (size_t)__builtin_ctzll(ahead);
    }
    return table->targets.count;
}

static void weak_free(struct hl_profiler *owner, struct weak_table *table)
{
    vec_free(&owner->runtime.allocator, &table->targets);
    vec_free(&owner->runtime.allocator, &table->marks);
}

hl_status guest_attach(struct hl_profiler *profiler, struct hl_error *error)
{
    struct guest *guest = memory_zeroed(profiler->hub->allocator, sizeof *guest);
    if (!guest)
        return error_from_status(error, HL_NO_MEMORY);
    guest->gaps = random_stream(profiler->host.seed, "sample gaps");
    profiler->runtime_data = guest;
    return HL_OK;
}

void guest_detach(struct hl_profiler *profiler)
{
    struct replay *replay = profiler->hub->runtime;
    struct guest *guest = profiler->runtime_data;
    replay->samplers &= ~profiler_bit(profiler);
    if (replay->tagger == profiler)
        replay->tagger = NULL;
    weak_free(profiler, &guest->handles);
    weak_free(profiler, &guest->tagged);
    vec_free(&profiler->runtime.allocator, &guest->tags);
    map_free(&profiler->runtime.allocator, &guest->tag_places);
    memory_free(profiler->hub->allocator, guest, sizeof *guest);
}

void guest_resubscribed(struct hl_profiler *profiler)
{
    struct replay *replay = profiler->hub->runtime;
    struct guest *guest = profiler->runtime_data;
    guest->until_sample = 0;
    replay->samplers = hub_listeners(&replay->hub, EVENT_AllocationSampled) |
                       hub_listeners(&replay->hub, EVENT_SampledObjectAlloc);
    if (profiler->mask_high & HL_CLR_HIGH_OBJECT_TAG)
        replay->tagger = profiler;
}

hl_status replay_class_name(struct hl_env *env, hl_class_id type, const char **name)
{
    *name = name_table_find(&replay_of(env)->reader.classes, type);
    return *name ? HL_OK : HL_INVALID;
}

hl_status replay_function_name(struct hl_env *env, hl_function_id function, const char **name)
{
    *name = name_table_find(&replay_of(env)->reader.functions, function);
    return *name ? HL_OK : HL_INVALID;
}

hl_status replay_stack(struct hl_env *env, uint32_t capacity, uint32_t *count,
                       hl_function_id frames[])
{
    const struct replay *replay = replay_of(env);
    *count = 0;
    if (!(replay->recording->header.captured & (CAPTURED_SITES | CAPTURED_STACKS)))
        return HL_UNSUPPORTED; /* no reason is kept: strategies get by without a site */
    if (replay->stack)
        *count = stack_read(&replay->reader.stacks, replay->stack, capacity, frames);
    else if (capacity > 0 && replay->site)
        frames[(*count)++] = replay->site;
    return HL_OK;
}

hl_status replay_refuse_collection(struct hl_env *env)
{
    return REFUSE(env, "a recording cannot be made to collect");
}

hl_status replay_check_interval(struct hl_env *env, uint64_t interval)
{
    const struct recording *recording = replay_of(env)->recording;
    if (replay_sees_everything(recording))
        return HL_OK;
    if (!(recording->header.captured & CAPTURED_SAMPLES))
        return REFUSE(env, "the recording holds no allocations");
    if (interval < recording->interval_in_force)
        return REFUSE(env, "the recording holds only samples, taken every %" PRIu64 " bytes",
                      recording->interval_in_force);
    return HL_OK;
}

hl_status replay_check_captured(struct hl_env *env, uint32_t wanted)
{
    static const struct {
        uint32_t flag;
        const char *lack;
    } lacks[] = {
        {CAPTURED_ALLOCATIONS, "does not hold every allocation"},
        {CAPTURED_RANGES, "holds no ranges"},
        {CAPTURED_THREADS, "holds no thread events"},
        {CAPTURED_CLASS_LOADS, "holds no class loads"},
        {CAPTURED_JIT, "holds no JIT events"},
        {CAPTURED_EXCEPTIONS, "holds no exceptions"},
    };
    uint32_t missing = wanted & ~replay_of(env)->recording->header.captured;
    if ((missing & (CAPTURED_ALLOCATIONS | CAPTURED_RANGES)) &&
        (replay_of(env)->recording->header.captured & CAPTURED_CENSUS_OBJECTS))
        return REFUSE(
            env, "the recording holds the live objects at each census, but not the allocations and "
                 "ranges that a replay needs; `record --strategy side-table` keeps those");
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (missing & lacks[i].flag)
            return REFUSE(env, "the recording %s", lacks[i].lack);
    return HL_OK;
}
