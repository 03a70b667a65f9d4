/* The stand-in runtime's random choices: where objects are born, which survive, where they land. */
#include "tests/profilers/test_side_tables_runtime.h"

#include "base/sort.h"

struct extent {
    hl_address start, end;
};

typedef VEC(struct extent) extent_list;

static struct extent extent_of(struct object object)
{
    return (struct extent){object.address, object.address + round_up(object.bytes, 8)};
}

/* Frees `taken`. The last gap is the rest of the last region. */
static extent_list gaps_between(const struct runtime *runtime, extent_list *taken, bool frozen_too)
{
    assert_true(vec_sort(&system_allocator, taken));
    extent_list gaps = {0};
    size_t next = 0;
    for (const struct region *region = runtime->regions; region < runtime->regions + REGIONS;
         region++)
        for (hl_address start = region->start; start < region->end;) {
            bool bounded = next < taken->count && taken->items[next].start < region->end;
            struct extent gap = {start, bounded ? taken->items[next].start : region->end};
            if (gap.end - gap.start >= 16 && (frozen_too || region->generation != FROZEN))
                PUSH(&gaps, gap);
            start = bounded ? taken->items[next++].end : region->end;
        }
    vec_free(&system_allocator, taken);
    assert_non_null(gaps.items);
    return gaps;
}

static struct object random_object(struct random *random)
{
    struct object object = {.type = random_between(random, 1, 20)};
    if (random_one_in(random, 200))
        object.type |= UINT64_C(1) << random_between(random, 46, 63);
    object.bytes = random_between(random, 16, 80);
    if (random_one_in(random, 100))
        object.bytes = random_between(random, 2030, 2060);
    if (random_one_in(random, 300))
        object.bytes = random_between(random, 65533, 65537);
    if (random_one_in(random, 1000))
        object.bytes = 4 * GIB + random_below(random, 100);
    return object;
}

void runtime_allocate(struct runtime *runtime, size_t count)
{
    struct random *random = &runtime->random;
    extent_list taken = {0};
    for (size_t i = 0; i < runtime->objects.count; i++)
        PUSH(&taken, extent_of(runtime->objects.items[i]));
    extent_list gaps = gaps_between(runtime, &taken, true);
    while (runtime->births.count < count) {
        struct extent *gap =
            &gaps.items[random_one_in(random, 20) ? gaps.count - 1
                                                  : random_below(random, gaps.count)];
        unsigned thread = (unsigned)random_below(random, THREADS);
        for (size_t left = random_between(random, 1, random_one_in(random, 2) ? 3 : count / 2);
             left > 0; left--) {
            struct object object = random_object(random);
            object.address = gap->start;
            object.thread = thread;
            if (extent_of(object).end <= gap->end) {
                gap->start = extent_of(object).end;
                PUSH(&runtime->births, object);
            } else if (object.bytes < KIB) {
                break;
            }
        }
    }
    vec_free(&system_allocator, &gaps);
    runtime_announce(runtime);
}

/* Leaves every range unmoved, and the uncollected objects in `taken`. Ranges may touch. */
static void choose_survivors(struct runtime *runtime, int oldest, extent_list *taken)
{
    struct random *random = &runtime->random;
    uint64_t plug = UINT64_C(1) << random_below(random, 13);
    uint64_t gap = UINT64_C(1) << random_below(random, 8);
    bool living = random_one_in(random, 2);
    for (size_t i = 0; i < runtime->objects.count; i++) {
        struct extent extent = extent_of(runtime->objects.items[i]);
        const struct region *region = region_of(runtime, extent.start);
        struct hl_clr_moved_range *last =
            runtime->ranges.count ? &runtime->ranges.items[runtime->ranges.count - 1] : NULL;
        living ^= random_one_in(random, living ? plug : gap);
        if (!is_collected_by(oldest, region->generation))
            PUSH(taken, extent);
        else if (living && runtime->ranges.count > 0 &&
                 last->old_start + last->length == extent.start && extent.start != region->start &&
                 !random_one_in(random, 2 * plug))
            last->length += extent.end - extent.start;
        else if (living)
            PUSH(&runtime->ranges, ((struct hl_clr_moved_range){extent.start, extent.start,
                                                                extent.end - extent.start}));
    }
}

/* Some ranges stay. The others slide into one gap after another, now and then jumping elsewhere. */
static void choose_destinations(struct runtime *runtime, extent_list *taken)
{
    static const uint64_t odds[] = {1, 3, 50, UINT64_MAX};
    struct random *random = &runtime->random;
    uint64_t stay = odds[random_below(random, COUNT_OF(odds))];
    uint64_t jump = odds[random_below(random, COUNT_OF(odds))];
    struct hl_clr_moved_range *ranges = runtime->ranges.items;
    for (size_t i = 0; i < runtime->ranges.count; i++) {
        if (random_one_in(random, stay))
            PUSH(taken,
                 ((struct extent){ranges[i].old_start, ranges[i].old_start + ranges[i].length}));
        else
            ranges[i].new_start = 0;
    }
    extent_list gaps = gaps_between(runtime, taken, false);
    for (size_t i = 0, at = 0; i < runtime->ranges.count; i++) {
        if (ranges[i].new_start)
            continue;
        if (random_one_in(random, jump))
            at = random_below(random, gaps.count);
        while (gaps.items[at].end - gaps.items[at].start < ranges[i].length)
            at = (at + 1) % gaps.count;
        ranges[i].new_start = gaps.items[at].start;
        gaps.items[at].start += ranges[i].length;
    }
    vec_free(&system_allocator, &gaps);
}

void runtime_collect(struct runtime *runtime, int oldest)
{
    extent_list taken = {0};
    choose_survivors(runtime, oldest, &taken);
    choose_destinations(runtime, &taken);
    struct hl_clr_moved_range *ranges = runtime->ranges.items;
    uint64_t disorder = UINT64_C(1) << 3 * random_below(&runtime->random, 6);
    for (size_t i = 1; i < runtime->ranges.count; i++)
        if (random_one_in(&runtime->random, disorder)) {
            size_t other = random_below(&runtime->random, i);
            struct hl_clr_moved_range range = ranges[i];
            ranges[i] = ranges[other];
            ranges[other] = range;
        }
    runtime_deliver(runtime, oldest);
}
