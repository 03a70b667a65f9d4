#include "bench/tables/model_heap.h"

#include "base/sort.h"

enum { REGION_SHIFT = 22, REGION_BYTES = 1 << REGION_SHIFT, YOUNG_REGIONS = 2, LONGEST_BURST = 64 };
enum { CONTEXTS = YOUNG_REGIONS * REGION_BYTES / CONTEXT_BYTES };

static hl_address new_region(struct model_heap *heap)
{
    return ((1 << 24) + ++heap->regions_made) << REGION_SHIFT;
}

static hl_address take_room(struct model_heap *heap, unsigned age, uint64_t bytes)
{
    struct model_generation *generation = &heap->generations[age];
    size_t used = generation->regions_used;
    if (used == 0 || generation->regions.items[used - 1].length + bytes > REGION_BYTES) {
        if (used == generation->regions.count)
            APPEND(&generation->regions,
                   ((struct hl_clr_bound){(int32_t)age, new_region(heap), 0, REGION_BYTES}));
        generation->regions.items[generation->regions_used++].length = 0;
    }
    struct hl_clr_bound *region = &generation->regions.items[generation->regions_used - 1];
    region->length += bytes;
    return region->start + region->length - bytes;
}

static size_t context_of(const struct model_heap *heap, hl_address address)
{
    size_t region = 0;
    while (address - heap->generations[0].regions.items[region].start >= REGION_BYTES)
        region++;
    return (region * REGION_BYTES + address % REGION_BYTES) / CONTEXT_BYTES;
}

/* Contexts are handed out by address, so putting them one after another sorts gen0. */
static void order_births(struct model_heap *heap, const size_t objects_in[CONTEXTS])
{
    struct model_generation *young = &heap->generations[0];
    size_t next[CONTEXTS] = {0};
    for (size_t context = 1; context < CONTEXTS; context++)
        next[context] = next[context - 1] + objects_in[context - 1];
    must(vec_reserve(&system_allocator, &young->objects, heap->step.births.count), "out of memory");
    young->objects.count = heap->step.births.count;
    for (size_t i = 0; i < heap->step.births.count; i++)
        young->objects.items[next[context_of(heap, heap->step.births.items[i].address)]++] =
            heap->step.births.items[i];
}

/* A burst takes consecutive rows of the file, so types come in the clusters that programs make. */
static void allocate(struct model_heap *heap)
{
    hl_address next[MODEL_THREADS] = {0}, limit[MODEL_THREADS] = {0};
    size_t objects_in[CONTEXTS] = {0};
    heap->step.births.count = heap->step.bursts.count = 0;
    for (size_t contexts = CONTEXTS; contexts > 0;) {
        struct burst burst = {(uint32_t)random_below(&heap->random, MODEL_THREADS), 0};
        size_t row = random_below(&heap->random, heap->forms->count);
        size_t end =
            min_u64(row + random_between(&heap->random, 1, LONGEST_BURST), heap->forms->count);
        for (; row < end && contexts > 0; row++, burst.count++) {
            struct form form = heap->forms->items[row];
            uint64_t bytes = round_up(form.bytes, 8);
            if (next[burst.thread] + bytes > limit[burst.thread]) {
                next[burst.thread] = take_room(heap, 0, CONTEXT_BYTES);
                limit[burst.thread] = next[burst.thread] + CONTEXT_BYTES;
                contexts--;
            }
            APPEND(&heap->step.births,
                   ((struct object){next[burst.thread], heap->allocated++, form}));
            objects_in[context_of(heap, next[burst.thread])]++;
            next[burst.thread] += bytes;
        }
        APPEND(&heap->step.bursts, burst);
    }
    order_births(heap, objects_in);
}

static void list_bounds(const struct model_heap *heap, step_bounds *bounds)
{
    bounds->count = 0;
    for (size_t age = MODEL_GENERATIONS; age-- > 0;)
        for (size_t i = 0; i < heap->generations[age].regions_used; i++)
            APPEND(bounds, heap->generations[age].regions.items[i]);
}

static void keep(struct model_heap *heap, struct object object, unsigned age)
{
    uint64_t bytes = round_up(object.form.bytes, 8);
    hl_address to = take_room(heap, age, bytes);
    struct hl_clr_moved_range *last =
        heap->step.ranges.count ? &heap->step.ranges.items[heap->step.ranges.count - 1] : NULL;
    if (heap->step.ranges.count > 0 && last->old_start + last->length == object.address &&
        last->new_start + last->length == to && to % REGION_BYTES && object.address % REGION_BYTES)
        last->length += bytes;
    else
        APPEND(&heap->step.ranges, ((struct hl_clr_moved_range){object.address, to, bytes}));
    object.address = to;
    APPEND(&heap->generations[age].objects, object);
}

/* Ranges are reported by their old address, as the toy's are. */
static void copy_in_random_order(struct model_heap *heap, unsigned age)
{
    object_list *waiting = &heap->to_copy;
    size_t first_range = heap->step.ranges.count;
    while (waiting->count > 0) {
        struct object *drawn = &waiting->items[random_below(&heap->random, waiting->count)];
        keep(heap, *drawn, age);
        *drawn = waiting->items[--waiting->count];
    }
    must(sort_by_key(&system_allocator, heap->step.ranges.items + first_range,
                     heap->step.ranges.count - first_range, sizeof *heap->step.ranges.items),
         "out of memory");
}

/* The oldest generation slides onto itself: it is rewritten no faster than it is read. */
static void collect_generation(struct model_heap *heap, unsigned age, struct survival survival)
{
    struct model_generation *generation = &heap->generations[age];
    size_t count = generation->objects.count;
    generation->objects.count = generation->regions_used = 0;
    double mean_plug = (survival.shortest + survival.longest) / 2.0;
    double mean_gap = mean_plug * (1 - survival.share) / survival.share;
    bool is_young = age + 1 < MODEL_GENERATIONS;
    for (size_t at = 0; at < count;) {
        size_t plug = random_between(&heap->random, survival.shortest, survival.longest);
        for (; plug > 0 && at < count; plug--, at++) {
            if (heap->copies && is_young)
                APPEND(&heap->to_copy, generation->objects.items[at]);
            else
                keep(heap, generation->objects.items[at], age + is_young);
        }
        size_t gap = (size_t)(1.5 + random_unit(&heap->random) * 2 * (mean_gap - 1));
        for (; gap > 0 && at < count; gap--)
            APPEND(&heap->dead_serials, generation->objects.items[at++].serial);
    }
    copy_in_random_order(heap, age + is_young);
}

void model_step(struct model_heap *heap, unsigned oldest)
{
    allocate(heap);
    for (unsigned age = 0; age < HL_CLR_GENERATIONS; age++)
        heap->step.collected[age] = age <= oldest || oldest == HL_CLR_GEN2;
    heap->step.ranges.count = heap->dead_serials.count = 0;
    list_bounds(heap, &heap->step.before);
    for (unsigned age = oldest + 1; age-- > 0;)
        collect_generation(heap, age, heap->survival[age]);
    list_bounds(heap, &heap->step.after);
}

bool model_gen1_is_full(const struct model_heap *heap)
{
    return heap->generations[1].regions_used > YOUNG_REGIONS;
}

size_t model_objects(const struct model_heap *heap)
{
    size_t objects = 0;
    for (size_t age = 0; age < MODEL_GENERATIONS; age++)
        objects += heap->generations[age].objects.count;
    return objects;
}

void model_destroy(struct model_heap *heap)
{
    for (size_t age = 0; age < MODEL_GENERATIONS; age++) {
        vec_free(&system_allocator, &heap->generations[age].objects);
        vec_free(&system_allocator, &heap->generations[age].regions);
    }
    step_free(&heap->step);
    vec_free(&system_allocator, &heap->to_copy);
    vec_free(&system_allocator, &heap->dead_serials);
}

/* Each of these steps permutes the 2^25 regions, so none is given twice. */
hl_address scattered_address(hl_address address)
{
    uint64_t region = (address >> REGION_SHIFT) * 0x9E3779B1 % (1 << 25);
    region = (region ^ region >> 12) * 0x85EBCA6B % (1 << 25);
    return region << REGION_SHIFT | address % REGION_BYTES;
}

static void scatter_bounds(const step_bounds *bounds, step_bounds *scattered)
{
    scattered->count = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        APPEND(scattered, bounds->items[i]);
        scattered->items[i].start = scattered_address(bounds->items[i].start);
    }
}

void scatter_step(const struct step *step, struct step *scattered)
{
    scattered->births.count = scattered->bursts.count = scattered->ranges.count = 0;
    for (size_t i = 0; i < step->births.count; i++) {
        APPEND(&scattered->births, step->births.items[i]);
        scattered->births.items[i].address = scattered_address(step->births.items[i].address);
    }
    for (size_t i = 0; i < step->bursts.count; i++)
        APPEND(&scattered->bursts, step->bursts.items[i]);
    for (size_t i = 0; i < step->ranges.count; i++) {
        struct hl_clr_moved_range range = step->ranges.items[i];
        APPEND(&scattered->ranges,
               ((struct hl_clr_moved_range){scattered_address(range.old_start),
                                            scattered_address(range.new_start), range.length}));
    }
    memcpy(scattered->collected, step->collected, sizeof step->collected);
    scatter_bounds(&step->before, &scattered->before);
    scatter_bounds(&step->after, &scattered->after);
}
