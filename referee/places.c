/* Checks where objects are, and what profilers are told of that: generations, shown addresses,
 * bounds and ranges. A profiler that is misled in one of these would otherwise get the blame.
 *
 * Two objects never share memory, or their signatures would break. So their shown addresses are
 * unique if no two regions overlap, and each object is shown at its offset in its region. */
#include "base/sort.h"
#include "referee/survey.h"

static bool overlaps(const struct known_region *known, hl_address shown, uint64_t size)
{
    return known->shown < shown + size && shown < known->shown + known->size;
}

static bool is_in_its_bound(const struct heap *heap, hl_ref object, const struct span *region)
{
    struct span bound = heap_bound_of(heap, object);
    return bound.generation == region->generation && bound.shown <= region->shown &&
           bound.shown + bound.used >= region->shown + region->used;
}

static void note_region(struct referee *referee, const struct node *node, const struct span *region)
{
    size_t place = vec_count_up_to(&referee->regions, region->shown);
    size_t count = referee->regions.count;
    const struct known_region *known = referee->regions.items;
    if (place > 0 && known[place - 1].memory == region->memory)
        return;
    if ((place > 0 && overlaps(&known[place - 1], region->shown, region->size)) ||
        (place < count && overlaps(&known[place], region->shown, region->size)))
        BLAME_COLLECTOR(referee, "the region shown at 0x%" PRIx64 " overlaps another",
                        region->shown);
    if (heap_object_at(referee->vm->heap, node->address) != node->at)
        BLAME_COLLECTOR(referee, "the address of object %" PRIu64 " does not lead back to it",
                        node->serial);
    if (!is_in_its_bound(referee->vm->heap, node->at, region))
        BLAME_COLLECTOR(referee, "the bound of object %" PRIu64 " does not match its region",
                        node->serial);
    if (!vec_extend(&system_allocator, &referee->regions, count + 1)) {
        referee->model.out_of_memory = true;
        return;
    }
    struct known_region *added = &referee->regions.items[place];
    memmove(added + 1, added, (count - place) * sizeof *added);
    *added = (struct known_region){region->shown, region->size, region->memory,
                                   age_of_generation(region->generation)};
}

void forget_regions(struct referee *referee, unsigned age)
{
    size_t kept = 0;
    for (size_t i = 0; i < referee->regions.count; i++)
        if (referee->regions.items[i].age > age)
            referee->regions.items[kept++] = referee->regions.items[i];
    referee->regions.count = kept;
    memset(referee->recent_regions, 0, sizeof referee->recent_regions);
}

static inline void place(struct referee *referee, struct node *node, const struct span *region)
{
    node->generation = (uint8_t)region->generation;
    node->address = region->shown + (uint64_t)((const char *)node->at - region->memory);
    if (heap_address_of(referee->vm->heap, node->at) != node->address)
        BLAME_COLLECTOR(referee, "object %" PRIu64 " is not shown at its place in its region",
                        node->serial);
    size_t hash = (uintptr_t)region->memory * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    const char **recent = &referee->recent_regions[hash % COUNT_OF(referee->recent_regions)];
    if (*recent != region->memory)
        note_region(referee, node, region);
    *recent = region->memory;
}

/* If the program names no heap, the schedule may choose the pinned or the frozen one. */
static bool may_be_born_in(const struct referee *referee, enum generation generation)
{
    const struct op *op = referee->playing;
    if (op->mode)
        return generation == op->mode;
    return generation == (op->bytes < LARGE_OBJECT_SIZE ? GEN0 : LOH) ||
           (generation == POH && referee->vm->schedule.pinned) ||
           (generation == FROZEN && referee->vm->schedule.frozen);
}

void place_newborn(struct referee *referee, struct node *node)
{
    struct span region;
    if (!heap_locate(referee->vm->heap, node->at, &region))
        BLAME_COLLECTOR(referee, "new object %" PRIu64 " is not in the heap", node->serial);
    else if (!may_be_born_in(referee, region.generation))
        BLAME_COLLECTOR(referee, "object %" PRIu64 " was born in %s", node->serial,
                        generation_name(region.generation));
    else
        place(referee, node, &region);
}

/* The checksums of two neighbours that move alike add up to that of the two together. So the sum
 * over a collection's ranges equals that over its survivors, however the ranges are cut. */
static uint64_t move_checksum(hl_address from, hl_address to, uint64_t length)
{
    uint64_t start = from + (to - from) * UINT64_C(0x9E3779B97F4A7C15);
    return mix64(start + length) - mix64(start);
}

static bool may_become(const struct referee *referee, const struct node *node,
                       enum generation generation)
{
    if (node->generation > OLDEST)
        return generation == node->generation;
    struct age_limits limits = heap_survivor_ages(referee->vm->heap, node->age, node->pinned);
    return limits.least <= generation && generation <= limits.most;
}

void place_survivor(struct referee *referee, struct node *node, const struct span *region,
                    const struct collection *collection)
{
    enum generation was_in = node->generation;
    hl_address was_at = node->address;
    bool collected = age_of_generation(was_in) <= collection->age;
    if (collected ? !may_become(referee, node, region->generation) : region->generation != was_in)
        BLAME_COLLECTOR(referee,
                        "object %" PRIu64 " went from %s to %s, against the collector's policy",
                        node->serial, generation_name(was_in), generation_name(region->generation));
    place(referee, node, region);

    bool pinned = node->pinned || was_in == POH;
    bool compacted = was_in == LOH ? collection->compacts_large : collection->compacts;
    if (node->address != was_at && (pinned || !collected || !compacted))
        BLAME_COLLECTOR(referee, "object %" PRIu64 " moved although %s", node->serial,
                        pinned ? "it is pinned" : "its generation was not compacted");
    referee->uninduced.survivors += collected && is_uninduced(collection);
    if (collected && collection->copies)
        note_copy(referee, node, node->address != was_at, collection);
    if (collected && (referee->ranges[0].heard || referee->ranges[1].heard))
        referee->moves_checksum +=
            move_checksum(was_at, node->address, vm_extent_for(referee->vm, node->size));
}

void place_after_sweep(struct referee *referee, struct node *node, const struct span *region)
{
    hl_address was_at = node->address;
    enum generation was_in = node->generation;
    place(referee, node, region);
    if (node->address != was_at || node->generation != was_in)
        BLAME_COLLECTOR(referee, "the sweep changed the place of object %" PRIu64, node->serial);
    if (!node->frozen)
        referee->moves_checksum +=
            move_checksum(was_at, was_at, vm_extent_for(referee->vm, node->size));
}

/* With gc.addresses=vast, a range may begin with phantom objects, which lie in no region. */
void add_up_range(void *user, struct shown_range range, bool as_event)
{
    struct referee *referee = user;
    uint64_t phantom = 0;
    if (range.length > PHANTOM_LENGTH) {
        size_t place = vec_count_up_to(&referee->regions, range.from);
        if (place == 0 || !overlaps(&referee->regions.items[place - 1], range.from, 1))
            phantom = PHANTOM_LENGTH;
    }
    referee->ranges[as_event].checksum +=
        move_checksum(range.from + phantom, range.to + phantom, range.length - phantom);
}

void check_ranges(struct referee *referee)
{
    for (size_t i = 0; i < COUNT_OF(referee->ranges); i++) {
        if (referee->ranges[i].heard && referee->ranges[i].checksum != referee->moves_checksum)
            BLAME_COLLECTOR(referee, "the ranges that profilers were given are not what happened");
        referee->ranges[i].checksum = 0;
    }
    referee->moves_checksum = 0;
}

static void count_range(void *count, const struct plug *range)
{
    (void)range;
    ++*(uint64_t *)count;
}

void count_ranges(struct referee *referee, const struct collection *collection)
{
    for (enum generation each = GEN0; is_uninduced(collection) && each < GENERATIONS; each++)
        heap_each_range(referee->vm->heap, each, count_range, &referee->uninduced.ranges);
}
