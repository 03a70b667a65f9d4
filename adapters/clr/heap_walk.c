/* Visits the heap's objects by reading its memory. The runtime's own walk needs MONITOR_GC, which
 * turns background collections off. tests/adapters/clr/heap_dump.c compares this walk with the
 * runtime's own heap dump, object by object. */
#include "adapters/clr/allocations.h"
#include "base/error.h"

/* With no allocation callbacks, a walk is the first chance to check the layout. */
static hl_status check_layout(struct clr_agent *agent, hl_address object, hl_class_id type)
{
    uint64_t bytes;
    TRY(status_of(COM_CALL(GetObjectSize2, agent->info, object, &bytes)));
    compare_size(agent, object, type, bytes);
    return agent->sizes_to_compare < 0 ? HL_UNSUPPORTED : HL_OK;
}

static hl_status walk_stretch(struct clr_agent *agent, hl_address start, uint64_t length,
                              heap_visitor *visit, void *user)
{
    for (hl_address at = start; at < start + length;) {
        hl_class_id type = class_from_layout(at);
        if (!type)
            return HL_UNSUPPORTED;
        if (agent->sizes_to_compare > 0 && !is_gap(type))
            TRY(check_layout(agent, at, type));
        if (!is_gap(type))
            visit(user, at);
        at += round_up(size_from_layout(at, type), 8);
    }
    return HL_OK;
}

static hl_status walk_generations(struct clr_agent *agent, heap_visitor *visit, void *user)
{
    const struct hl_allocator *allocator = agent->common.hub.allocator;
    VEC(struct hl_clr_bound) bounds = {0};
    uint32_t count = 0;
    TRY(status_of(COM_CALL(GetGenerationBounds, agent->info, 0, &count, NULL)));
    if (!vec_extend(allocator, &bounds, count))
        return HL_NO_MEMORY;
    hl_status status =
        status_of(COM_CALL(GetGenerationBounds, agent->info, count, &count, bounds.items));
    for (size_t i = 0; status == HL_OK && i < bounds.count; i++)
        status = walk_stretch(agent, bounds.items[i].start, bounds.items[i].length, visit, user);
    vec_free(allocator, &bounds);
    return status;
}

static hl_status walk_frozen(struct clr_agent *agent, heap_visitor *visit, void *user)
{
    const struct hl_allocator *allocator = agent->common.hub.allocator;
    VEC(struct com_frozen_range) ranges = {0};
    uint32_t count = 0;
    TRY(status_of(COM_CALL(GetNonGCHeapBounds, agent->info, 0, &count, NULL)));
    if (!vec_extend(allocator, &ranges, count))
        return HL_NO_MEMORY;
    hl_status status =
        status_of(COM_CALL(GetNonGCHeapBounds, agent->info, count, &count, ranges.items));
    for (size_t i = 0; status == HL_OK && i < ranges.count; i++)
        status = walk_stretch(agent, ranges.items[i].start, ranges.items[i].length, visit, user);
    vec_free(allocator, &ranges);
    return status;
}

hl_status heap_walk(struct clr_agent *agent, heap_visitor *visit, void *user)
{
    if (agent->sizes_to_compare < 0)
        return HL_UNSUPPORTED;
    TRY(walk_generations(agent, visit, user));
    return walk_frozen(agent, visit, user);
}
