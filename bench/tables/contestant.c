#include "bench/tables/contestant.h"

#include "base/clock.h"
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profilers/range_source.h"

enum { RANGES_PER_EVENT = 2677, LOOKUPS = 200000 };

static void ask_size(struct hl_env *env, hl_address object, hl_class_id type)
{
    (void)type;
    uint64_t bytes;
    size_if_followed(env, object, &bytes);
}

static const struct hl_clr_callbacks surface_callbacks = {.size = sizeof surface_callbacks,
                                                          .Initialize = subscribe_to_ranges,
                                                          .ObjectAllocated = ask_size};

const struct hl_strategy surface_only = {
    .size = sizeof surface_only, .name = "surface", .clr = &surface_callbacks};

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    const model_bounds *known = ((const struct contestant *)hub_runtime_of(env))->bounds;
    *count = (uint32_t)known->count;
    memcpy(bounds, known->items, min_u64(capacity, *count) * sizeof *bounds);
    return HL_OK;
}

static const struct hl_clr_info info = {.size = sizeof info, .GetGenerationBounds = get_bounds};
static const struct hub_backend backend = {.clr = &info};

static void count_deaths(void *user, const hl_id *ids, size_t count)
{
    struct contestant *contestant = user;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += ids[i];
    contestant->deaths += count;
    contestant->dead_id_sum += sum;
}

static bool answers(const struct contestant *contestant)
{
    return contestant->profiler->strategy.find_address != NULL;
}

void contestant_start(struct contestant *contestant, const struct hl_strategy *strategy,
                      bool checks_ids)
{
    *contestant = (struct contestant){.checks_ids = checks_ids && strategy->find_address};
    struct hl_error error = {"out of memory"};
    must(hub_init(&contestant->hub, &backend, contestant, &system_allocator) == HL_OK &&
             hub_attach(&contestant->hub, strategy, &(struct settings){0}, 1, &contestant->profiler,
                        &error) == HL_OK,
         error.message);
    contestant->profiler->died = count_deaths;
    contestant->profiler->died_user = contestant;
    for (size_t i = 0; i < MODEL_THREADS; i++) {
        contestant->threads[i] = hub_thread_acquire(&contestant->hub, NULL);
        must(contestant->threads[i], "out of memory");
    }
}

void contestant_destroy(struct contestant *contestant)
{
    hub_destroy(&contestant->hub);
    vec_free(&system_allocator, &contestant->ids);
}

/* Goes straight to the strategy, so that a timed lookup is its own work alone. */
static hl_id find(struct contestant *contestant, struct hub_thread *thread,
                  const struct model_object *object)
{
    struct hl_tracked found = {.size = sizeof found};
    hl_status status = contestant->profiler->strategy.find_address(&thread->envs[0].public,
                                                                   object->address, &found);
    must(status == HL_OK && found.type == class_of(object->shape) &&
             found.bytes == object->shape.bytes,
         "a table lost an object, or its type or size");
    return found.id;
}

double contestant_allocate(struct contestant *contestant, const struct model_heap *heap)
{
    uint64_t start = thread_cpu_ns();
    const struct model_object *object = heap->births.items;
    for (size_t i = 0; i < heap->bursts.count; i++) {
        struct hub_thread *thread = contestant->threads[heap->bursts.items[i].thread];
        for (const struct model_object *end = object + heap->bursts.items[i].count; object < end;
             object++) {
            thread->newborn = object->address; /* as the .NET agent does it */
            thread->newborn_bytes = object->shape.bytes;
            clr_announce(thread, hub_listeners(thread->hub, EVENT_ObjectAllocated), object->address,
                         class_of(object->shape));
            if (contestant->checks_ids)
                APPEND(&contestant->ids, find(contestant, thread, object));
        }
    }
    return (double)(thread_cpu_ns() - start);
}

static void check_deaths(const struct contestant *contestant, const struct model_heap *heap)
{
    must(contestant->profiler->stopped == HL_OK, contestant->profiler->stop_reason.message);
    must(!answers(contestant) || contestant->deaths == heap->dead_serials.count,
         "a table reported the wrong number of deaths");
    uint64_t sum = 0;
    for (size_t i = 0; contestant->checks_ids && i < heap->dead_serials.count; i++)
        sum += contestant->ids.items[heap->dead_serials.items[i]];
    must(!contestant->checks_ids || sum == contestant->dead_id_sum,
         "a table reported the wrong deaths");
}

double contestant_collect(struct contestant *contestant, const struct model_heap *heap)
{
    struct hub_thread *thread = contestant->threads[0];
    bool full = heap->oldest_collected == HL_CLR_GEN2;
    const bool collected[HL_CLR_GENERATIONS] = {true, heap->oldest_collected > 0, full, full, full};
    contestant->deaths = contestant->dead_id_sum = 0;
    uint64_t start = thread_cpu_ns();
    contestant->bounds = &heap->before;
    clr_garbage_collection_started(thread, collected, false);
    for (size_t at = 0; at < heap->ranges.count; at += RANGES_PER_EVENT)
        clr_gc_bulk_moved_object_ranges(
            thread, (uint32_t)min_u64(heap->ranges.count - at, RANGES_PER_EVENT),
            heap->ranges.items + at);
    contestant->bounds = &heap->after;
    clr_garbage_collection_finished(thread);
    uint64_t spent = thread_cpu_ns() - start;
    check_deaths(contestant, heap);
    return (double)spent;
}

double contestant_look_up(struct contestant *contestant, const struct model_heap *heap)
{
    if (!answers(contestant))
        return 0;
    const object_list *old = &heap->generations[HL_CLR_GEN2].objects;
    object_list wanted = {0};
    struct random random = {1};
    for (size_t i = 0; i < LOOKUPS; i++)
        APPEND(&wanted, old->items[random_below(&random, old->count)]);
    uint64_t start = thread_cpu_ns();
    for (size_t i = 0; i < LOOKUPS; i++)
        find(contestant, contestant->hub.control, &wanted.items[i]);
    uint64_t spent = thread_cpu_ns() - start;
    vec_free(&system_allocator, &wanted);
    return (double)spent / LOOKUPS;
}

void contestant_check(struct contestant *contestant, const struct model_heap *heap)
{
    if (!contestant->checks_ids)
        return;
    for (size_t age = 0; age < MODEL_GENERATIONS; age++)
        for (size_t i = 0; i < heap->generations[age].objects.count; i++) {
            const struct model_object *object = &heap->generations[age].objects.items[i];
            must(find(contestant, contestant->hub.control, object) ==
                     contestant->ids.items[object->serial],
                 "a table changed an object's id");
        }
    struct hl_live live = {.size = sizeof live};
    must(hl_profiler_live(contestant->profiler, &live) == HL_OK &&
             live.tracked == model_objects(heap),
         "a table lists the wrong number of objects");
}
