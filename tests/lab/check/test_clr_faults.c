/* Faults that .NET has had, each as the small input that would show it. */
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "tests/support/world.h"
#include "toyvm/host.h"

enum { MOST = 1024 };

/* What one CLR profiler has been told since the last collection started. */
static struct heard {
    uint32_t low, high;
    uint64_t interval;
    size_t allocations, allocations_at_first_root, roots, walked, references, ranges;
    size_t in_gen0, samples, refusals, sampled_bytes;
    hl_address objects[MOST], referenced[MOST];
    struct {
        hl_address from, to;
        uint64_t length;
        bool moved;
    } range[MOST];
} heard;

static hl_status initialize(struct hl_env *env)
{
    assert_ok(env->clr->SetEventMask2(env, heard.low, heard.high));
    return heard.interval ? env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_ALLOCATION_SAMPLING,
                                                            heard.interval)
                          : HL_OK;
}

static void allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    (void)type;
    struct hl_clr_bound own, bounds[32];
    uint32_t count, holding = 0;
    heard.allocations++;
    if (env->clr->GetObjectGeneration(env, object, &own) != HL_OK)
        return;
    assert_ok(env->clr->GetGenerationBounds(env, COUNT_OF(bounds), &count, bounds));
    assert_true(count <= COUNT_OF(bounds));
    for (uint32_t i = 0; i < count; i++) {
        holding += object - bounds[i].start < bounds[i].length;
        for (uint32_t other = 0; other < count; other++)
            assert_true(other == i || bounds[other].start - bounds[i].start >= bounds[i].length);
    }
    heard.in_gen0 += own.generation == HL_CLR_GEN0 && holding == 1;
}

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)env;
    (void)collected;
    (void)induced;
    heard.walked = heard.references = heard.ranges = 0;
}

static void moved(struct hl_env *env, uint32_t count, const hl_address from[],
                  const hl_address to[], const uint64_t lengths[])
{
    (void)env;
    for (uint32_t i = 0; i < count && heard.ranges < MOST; i++)
        heard.range[heard.ranges++] =
            (__typeof__(heard.range[0])){from[i], to[i], lengths[i], from != to};
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, starts, lengths);
}

static void roots(struct hl_env *env, uint32_t count, const hl_address objects[],
                  const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    (void)env;
    (void)kinds;
    (void)flags;
    (void)root_ids;
    for (uint32_t i = 0; i < count; i++)
        if (objects[i] && heard.roots++ == 0)
            heard.allocations_at_first_root = heard.allocations;
}

static bool walked(struct hl_env *env, hl_address object, hl_class_id type, uint32_t count,
                   const hl_address references[])
{
    (void)env;
    (void)type;
    assert_true(heard.walked < MOST && heard.references + count <= MOST);
    heard.objects[heard.walked++] = object;
    for (uint32_t i = 0; i < count; i++)
        heard.referenced[heard.references++] = references[i];
    return true;
}

static void sampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    hl_class_id type;
    uint64_t bytes;
    heard.samples++;
    heard.sampled_bytes += sample->bytes;
    heard.refusals += env->clr->GetClassFromObject(env, sample->object, &type) == HL_FORBIDDEN &&
                      env->clr->GetObjectSize2(env, sample->object, &bytes) == HL_FORBIDDEN;
}

enum {
    EVERYTHING =
        HL_CLR_MONITOR_GC | HL_CLR_MONITOR_OBJECT_ALLOCATED | HL_CLR_ENABLE_OBJECT_ALLOCATED
};

static hl_profiler *listen_for(struct world *world, uint32_t low, uint32_t high, uint64_t interval)
{
    static const struct hl_clr_callbacks callbacks = {.size = sizeof callbacks,
                                                      .Initialize = initialize,
                                                      .ObjectAllocated = allocated,
                                                      .GarbageCollectionStarted = started,
                                                      .MovedReferences2 = moved,
                                                      .SurvivingReferences2 = surviving,
                                                      .RootReferences2 = roots,
                                                      .ObjectReferences = walked,
                                                      .AllocationSampled = sampled};
    static const struct hl_strategy listener = {sizeof listener, "listener", .clr = &callbacks};
    heard = (struct heard){low, high, interval};
    return attach(world, &listener, NULL);
}

/* How many ranges hold the old address; `to` is where the last of them takes it. */
static size_t ranges_holding(hl_address address, hl_address *to)
{
    size_t count = 0;
    for (size_t i = 0; i < heard.ranges; i++) {
        if (address - heard.range[i].from < heard.range[i].length) {
            *to = address - heard.range[i].from + heard.range[i].to;
            count++;
        }
    }
    return count;
}

static size_t times_walked(hl_address address)
{
    size_t count = 0;
    for (size_t i = 0; i < heard.walked; i++)
        count += heard.objects[i] == address;
    return count;
}

static const char *const trackers[] = {"header-tag", "side-table",  "side-sorted",
                                       "side-hash",  "side-shadow", "weak-handle"};

static hl_id id_of(struct world *world, hl_profiler *profiler, hl_ref object)
{
    struct hl_tracked found;
    assert_ok(profiler_find(profiler, vm_hub(world->vm)->control, hl_address_of(world->vm, object),
                            NULL, &found));
    return found.id;
}

static hl_ref new_frozen(struct world *world)
{
    hl_ref object = NULL;
    assert_ok(hl_new_in(world->thread, HL_FROZEN, world->node, NODE_SIZE, 0, &object));
    return object;
}

/* dotnet/runtime issue 106543 */
TEST(frozen_objects_are_in_no_range_and_live_on)
{
    for (size_t each = 0; each < COUNT_OF(trackers); each++) {
        struct world world = world_new("");
        hl_profiler *tracker = attach(&world, hl_strategy_named(trackers[each]), NULL);
        hl_ref *holders[10];
        hl_id ids[10][2];
        hl_address to;
        listen_for(&world, HL_CLR_MONITOR_GC, 0, 0);
        for (size_t i = 0; i < 10; i++) {
            holders[i] = new_node(&world, i);
            hl_ref frozen = new_frozen(&world);
            hl_store(world.thread, *holders[i], 0, frozen);
            ids[i][0] = id_of(&world, tracker, *holders[i]);
            ids[i][1] = id_of(&world, tracker, frozen);
        }
        for (int round = 0; round < 2; round++) {
            collect(&world, HL_GEN2);
            assert_int_equal(live_of(tracker).tracked, 20);
            assert_int_equal(heard.references, 10);
            for (size_t i = 0; i < 10; i++) {
                assert_int_equal(id_of(&world, tracker, *holders[i]), ids[i][0]);
                assert_int_equal(id_of(&world, tracker, hl_load(*holders[i], 0)), ids[i][1]);
                assert_int_equal(ranges_holding(heard.referenced[i], &to), 0);
                assert_int_equal(times_walked(heard.referenced[i]), 1);
            }
        }
        world_end(&world);
    }
}

/* dotnet/runtime pull request 79563, both parts */
TEST(a_frozen_object_is_announced_before_it_is_a_root)
{
    struct world world = world_new("");
    listen_for(&world, EVERYTHING, 0, 0);
    assert_non_null(hl_push(world.thread, new_frozen(&world)));
    collect(&world, HL_GEN2);
    assert_int_equal(heard.roots, 1);
    assert_int_equal(heard.allocations_at_first_root, 1);
    assert_int_equal(heard.allocations, 1);
    world_end(&world);
}

/* A hundred objects in each generation, the oldest first. */
static void fill_generations(struct world *world, hl_ref *objects[300])
{
    for (size_t i = 0; i < 300; i++) {
        objects[i] = new_node(world, i);
        if (i == 99 || i == 199)
            collect(world, HL_GEN1);
    }
    for (size_t i = 0; i < 300; i++)
        assert_int_equal(hl_generation_of(world->vm, *objects[i]), HL_GEN2 - i / 100);
}

TEST(pins_in_every_generation_leave_each_survivor_in_one_range)
{
    struct world world = world_new("gc.compact=always");
    hl_ref *objects[300];
    hl_address before[300], to = 0;
    listen_for(&world, HL_CLR_MONITOR_GC, 0, 0);
    fill_generations(&world, objects);
    for (size_t i = 0; i < 300; i++) {
        before[i] = hl_address_of(world.vm, *objects[i]);
        if (i % 100 == 50)
            handle_to(&world, HL_HANDLE_PINNED, *objects[i]);
        else if (i % 2)
            *objects[i] = NULL;
    }
    collect(&world, HL_GEN2);
    for (size_t i = 0; i < 300; i++) {
        assert_int_equal(ranges_holding(before[i], &to), *objects[i] != NULL);
        assert_true(!*objects[i] || to == hl_address_of(world.vm, *objects[i]));
        assert_true(i % 100 != 50 || to == before[i]);
    }
    world_end(&world);
}

/* dotnet/runtime pull request 53995 */
TEST(the_walk_reaches_every_generation)
{
    struct world world = world_new("");
    hl_ref *objects[300];
    listen_for(&world, HL_CLR_MONITOR_GC, 0, 0);
    fill_generations(&world, objects);
    for (enum hl_generation generation = HL_GEN0; generation <= HL_GEN2; generation++) {
        collect(&world, generation);
        assert_int_equal(heard.walked, 300);
        for (size_t i = 0; i < 300; i++)
            assert_int_equal(times_walked(hl_address_of(world.vm, *objects[i])), 1);
    }
    world_end(&world);
}

/* Two regions of a hundred, of which 95 and 10 survive. Returns whether the draws swept the first
 * and compacted the second. */
static bool collect_two_regions(const char *name, uint64_t seed)
{
    struct world world = {0};
    struct hl_vm_config config = {
        .size = sizeof config, .settings = "gc.compact=mixed gc.heaps=2 gc.verify=1", .seed = seed};
    hl_thread *threads[2];
    hl_ref *objects[200];
    hl_address before[200], to;
    hl_id ids[200];
    assert_ok(hl_vm_create(&config, &world.vm, NULL));
    assert_ok(hl_define_type(
        world.vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Node", .payload = 8},
        &world.node));
    hl_profiler *tracker = attach(&world, hl_strategy_named(name), NULL);
    listen_for(&world, HL_CLR_MONITOR_GC, 0, 0);
    for (size_t i = 0; i < 200; i++) {
        if (i % 100 == 0)
            assert_ok(hl_thread_start(world.vm, &threads[i / 100]));
        world.thread = threads[i / 100];
        objects[i] = new_node(&world, i);
        before[i] = hl_address_of(world.vm, *objects[i]);
        ids[i] = id_of(&world, tracker, *objects[i]);
        if (i < 100 ? i % 20 == 0 : i % 10 != 9)
            *objects[i] = NULL;
    }
    collect(&world, HL_GEN0);
    bool as_wanted = true;
    for (size_t i = 0; i < heard.ranges; i++)
        as_wanted &=
            heard.range[i].moved == (heard.range[i].from - before[0] > before[99] - before[0]);
    for (size_t i = 0; i < 200; i++) {
        assert_int_equal(ranges_holding(before[i], &to), *objects[i] != NULL);
        assert_true(!*objects[i] || id_of(&world, tracker, *objects[i]) == ids[i]);
    }
    assert_int_equal(live_of(tracker).tracked, 105);
    world_end(&world);
    return as_wanted;
}

/* dotnet/runtime pull request 67940 */
TEST(one_collection_sweeps_one_region_and_compacts_another)
{
    for (size_t each = 0; each < COUNT_OF(trackers); each++)
        for (uint64_t seed = 1; !collect_two_regions(trackers[each], seed); seed++)
            assert_true(seed < 50);
}

/* dotnet/runtime issue 55965 */
TEST(a_region_added_between_collections_is_in_the_bounds)
{
    struct world world = world_new("gc.region=4MiB gc.gen0=16MiB");
    listen_for(&world, EVERYTHING, 0, 0);
    for (int i = 0; i < 10000; i++)
        new_sized(&world, KIB, 0);
    assert_int_equal(stats_of(&world).collections[HL_GEN0], 0);
    assert_int_equal(heard.in_gen0, 10000);
    world_end(&world);
}

static void count_deaths(void *user, const hl_id *ids, size_t count)
{
    (void)ids;
    *(size_t *)user += count;
}

/* dotnet/runtime issue 108273 */
TEST(a_second_finished_applies_nothing_twice)
{
    for (size_t each = 0; each < COUNT_OF(trackers); each++) {
        struct world world = world_new("gc.compact=always");
        hl_profiler *tracker = attach(&world, hl_strategy_named(trackers[each]), NULL);
        hl_ref *objects[30];
        hl_id ids[30];
        size_t deaths = 0;
        tracker->died = count_deaths;
        tracker->died_user = &deaths;
        for (size_t i = 0; i < 30; i++) {
            make_garbage(&world, 1);
            objects[i] = new_node(&world, i);
            ids[i] = id_of(&world, tracker, *objects[i]);
            if (i % 10 == 9)
                collect(&world, i == 19 ? HL_GEN1 : HL_GEN0);
            if (i == 19)
                clr_garbage_collection_finished(vm_hub(world.vm)->control);
        }
        assert_int_equal(deaths, 30);
        assert_int_equal(live_of(tracker).tracked, 30);
        for (size_t i = 0; i < 30; i++)
            assert_int_equal(id_of(&world, tracker, *objects[i]), ids[i]);
        world_end(&world);
    }
}

/* dotnet/runtime issue 108230 */
TEST(the_count_by_class_is_charged_to_the_mask_that_brings_it)
{
    struct world world = world_new("gc.gen0=64MiB gc.verify=0");
    hl_profiler *ranges = attach(&world, hl_strategy_named("side-table"), NULL);
    hl_profiler *classic = listen_for(&world, HL_CLR_MONITOR_GC, 0, 0);
    make_garbage(&world, 1000000);
    collect(&world, HL_GEN0);
    assert_int_equal(costs_of(classic).visits, 1000000);
    assert_int_equal(costs_of(ranges).visits, 0);
    world_end(&world);
}

/* dotnet/runtime issue 43345 */
TEST(a_sample_cannot_be_asked_about_and_carries_its_own_size)
{
    struct world world = world_new("");
    listen_for(&world, 0, HL_CLR_HIGH_MONITOR_EVENT_PIPE, 100 * KIB);
    for (int i = 0; i < 10000; i++)
        hl_pop(world.thread, new_sized(&world, KIB, 0));
    assert_in_range(heard.samples, 60, 140);
    assert_int_equal(heard.refusals, heard.samples);
    assert_int_equal(heard.sampled_bytes, heard.samples * KIB);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frozen_objects_are_in_no_range_and_live_on),
        cmocka_unit_test(a_frozen_object_is_announced_before_it_is_a_root),
        cmocka_unit_test(pins_in_every_generation_leave_each_survivor_in_one_range),
        cmocka_unit_test(the_walk_reaches_every_generation),
        cmocka_unit_test(one_collection_sweeps_one_region_and_compacts_another),
        cmocka_unit_test(a_region_added_between_collections_is_in_the_bounds),
        cmocka_unit_test(a_second_finished_applies_nothing_twice),
        cmocka_unit_test(the_count_by_class_is_charged_to_the_mask_that_brings_it),
        cmocka_unit_test(a_sample_cannot_be_asked_about_and_carries_its_own_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
