/* Works out what a background collection freed, by reading ahead to its late ranges.
 *
 * Take an object that is in the heap when the marking ends. It survives if the next thing to touch
 * its memory is a range, of a young collection or a late one. If a new object or a moved range is
 * put there first, or nothing ever touches it, it was swept. */
#include "base/sort.h"
#include "trace/replay_surfaces.h"

#include <stdlib.h>

enum fate_so_far { UNDECIDED, SURVIVES, SWEPT };

struct occupant {
    hl_address start, end;
    enum fate_so_far fate;
};

struct forecast {
    const struct hl_allocator *allocator;
    const struct derived_heap *heap;
    VEC(struct occupant) occupants;          /* in address order; frozen objects are left out */
    VEC(struct hl_clr_moved_range) arrivals; /* of the young collection under way */
};

static void add_occupant(void *user, struct derived_object *object)
{
    struct forecast *forecast = user;
    hl_address end = object->address + footprint(object->bytes, forecast->heap->tag_bytes);
    if (!map_find(&forecast->heap->frozen, object->address))
        forecast->occupants.items[forecast->occupants.count++] =
            (struct occupant){object->address, end, UNDECIDED};
}

static void touch(struct forecast *forecast, hl_address start, uint64_t length,
                  enum fate_so_far fate)
{
    for (size_t i = length ? vec_count_up_to(&forecast->occupants, start + length - 1) : 0;
         i > 0 && forecast->occupants.items[i - 1].end > start; i--)
        if (forecast->occupants.items[i - 1].fate == UNDECIDED)
            forecast->occupants.items[i - 1].fate = fate;
}

/* Neighbours are taken together, which saves most of the searches. */
static void see_births(struct forecast *forecast, const struct record *record)
{
    hl_address start = 0, end = 0;
    for (size_t i = 0; i < record->count; i++) {
        const struct allocation *born = &record->allocations[i];
        if (born->address != end) {
            touch(forecast, start, end - start, SWEPT);
            start = born->address;
        }
        end = born->address + footprint(born->bytes, forecast->heap->tag_bytes);
    }
    touch(forecast, start, end - start, SWEPT);
}

/* A range may land on the source of another, so none lands until the collection finishes. */
static bool see(struct forecast *forecast, const struct record *record)
{
    if (record->kind == RECORD_ALLOCATIONS)
        see_births(forecast, record);
    bool has_ranges = record->kind == RECORD_MOVED || record->kind == RECORD_SURVIVING;
    for (size_t i = 0; has_ranges && i < record->count; i++) {
        struct hl_clr_moved_range range = record->ranges[i];
        touch(forecast, range.old_start, range.length, SURVIVES);
        if (range.new_start != range.old_start &&
            !vec_push(forecast->allocator, &forecast->arrivals, range))
            return false;
    }
    while (record->kind == RECORD_FINISHED && forecast->arrivals.count > 0) {
        struct hl_clr_moved_range range = forecast->arrivals.items[--forecast->arrivals.count];
        touch(forecast, range.new_start, range.length, SWEPT);
    }
    return true;
}

static hl_status read_ahead(struct replay *replay, const struct background_span *span,
                            struct forecast *forecast, struct hl_error *error)
{
    struct reader *scout = &replay->scout;
    if (!scout->allocator)
        TRY(reader_open(scout, replay->path, forecast->allocator, error));
    while (scout->records < span->late) {
        struct record record;
        TRY(reader_next(scout, &record, error));
        if (scout->records > span->marked && !see(forecast, &record))
            return error_from_status(error, HL_NO_MEMORY);
    }
    return HL_OK;
}

static bool list_survivors(const struct forecast *forecast, struct sweep *sweep)
{
    hl_address end = 0;
    for (size_t i = 0; i < forecast->occupants.count; i++) {
        struct occupant each = forecast->occupants.items[i];
        if (each.fate != SURVIVES)
            continue;
        if ((each.start != end || sweep->survivors.count == 0) &&
            !vec_push(forecast->allocator, &sweep->survivors,
                      ((struct hl_clr_moved_range){each.start, each.start, 0})))
            return false;
        sweep->survivors.items[sweep->survivors.count - 1].length += each.end - each.start;
        end = each.end;
    }
    return true;
}

static int by_start(const void *left, const void *right)
{
    const struct hl_clr_bound *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int oldest_first(const void *left, const void *right)
{
    const struct hl_clr_bound *a = left, *b = right;
    return a->generation != b->generation ? (a->generation < b->generation ? 1 : -1)
                                          : by_start(left, right);
}

/* The runtime gives no bounds in that pause. So the latest ones are stretched over the objects that
 * have come since, and any other object gets a bound of gen0 that it shares with its neighbours. */
static bool make_bounds(const struct replay *replay, const struct forecast *forecast,
                        struct sweep *sweep)
{
    enum { NEIGHBOURHOOD = 4096 };
    for (size_t i = 0; i < replay->bounds.count; i++)
        if (replay->bounds.items[i].reserved &&
            !vec_push(forecast->allocator, &sweep->bounds, replay->bounds.items[i]))
            return false;
    size_t known = sweep->bounds.count, next = 0;
    if (known > 0)
        qsort(sweep->bounds.items, known, sizeof *sweep->bounds.items, by_start);
    for (size_t i = 0, holder = SIZE_MAX; i < forecast->occupants.count; i++) {
        struct occupant each = forecast->occupants.items[i];
        for (; next < known && sweep->bounds.items[next].start <= each.start; next++)
            holder = next;
        struct hl_clr_bound *bound = holder == SIZE_MAX ? NULL : &sweep->bounds.items[holder];
        uint64_t reach = !bound ? 0 : bound->reserved + (holder < known ? 0 : NEIGHBOURHOOD);
        if (!bound || each.start - bound->start >= reach) {
            holder = sweep->bounds.count;
            if (!vec_push(forecast->allocator, &sweep->bounds,
                          ((struct hl_clr_bound){HL_CLR_GEN0, each.start})))
                return false;
            bound = &sweep->bounds.items[holder];
        }
        bound->length = max_u64(bound->length, each.end - bound->start);
        bound->reserved = max_u64(bound->reserved, bound->length);
    }
    if (sweep->bounds.count > 0)
        qsort(sweep->bounds.items, sweep->bounds.count, sizeof *sweep->bounds.items, oldest_first);
    return true;
}

hl_status sweep_foresee(struct replay *replay, const struct background_span *span,
                        struct sweep *sweep, struct hl_error *error)
{
    struct forecast forecast = {replay->hub.allocator, &replay->contract.heap};
    TRY(derived_settle(&replay->contract.heap, error));
    if (!vec_reserve(forecast.allocator, &forecast.occupants, replay->contract.present.objects))
        return error_from_status(error, HL_NO_MEMORY);
    derived_visit(forecast.heap, false, add_occupant, &forecast);
    hl_status status = read_ahead(replay, span, &forecast, error);
    if (status == HL_OK &&
        !(list_survivors(&forecast, sweep) && make_bounds(replay, &forecast, sweep)))
        status = error_from_status(error, HL_NO_MEMORY);
    vec_free(forecast.allocator, &forecast.occupants);
    vec_free(forecast.allocator, &forecast.arrivals);
    return status;
}
