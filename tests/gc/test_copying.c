#include "tests/support/world.h"
#include "toyvm/vm.h"

static struct world copying_world(const char *settings)
{
    char text[128];
    snprintf(text, sizeof text, "gc.collector=copying %s", settings);
    return world_new(text);
}

static enum hl_generation generation_of(const struct world *world, hl_ref object)
{
    return hl_generation_of(world->vm, object);
}

static unsigned last_threshold(const struct world *world)
{
    return heap_collection(world->vm->heap)->tenuring_threshold;
}

/* A tree of seven nodes, each numbered by its place in breadth-first order, but born last first. */
static hl_ref *new_tree(struct world *world)
{
    hl_ref *nodes[7];
    for (size_t i = 7; i-- > 0;) {
        nodes[i] = new_node(world, i);
        for (size_t side = 0; i < 3 && side < 2; side++)
            hl_store(world->thread, *nodes[i], side, *nodes[2 * i + 1 + side]);
    }
    hl_ref root = *nodes[0];
    hl_pop(world->thread, nodes[6]);
    return hl_push(world->thread, root);
}

static uint64_t number_at(const struct world *world, hl_ref first, ptrdiff_t place)
{
    return *number_in(world, (hl_ref)((char *)first + place * NODE_SIZE));
}

TEST(survivors_are_copied_breadth_first)
{
    struct world world = copying_world("");
    hl_ref *tree = new_tree(&world);
    collect(&world, HL_GEN0);
    for (int place = 0; place < 7; place++)
        assert_int_equal(number_at(&world, *tree, place), place);
    assert_int_equal(stats_of(&world).generation, HL_GEN1);
    assert_int_equal(stats_of(&world).moved_bytes, 7 * NODE_SIZE);
    world_end(&world);
}

TEST(or_in_allocation_order_if_that_is_asked_for)
{
    struct world world = copying_world("");
    assert_true(vm_keep_allocation_order(world.vm));
    hl_ref *tree = new_tree(&world);
    collect(&world, HL_GEN0);
    for (int place = 0; place < 7; place++)
        assert_int_equal(number_at(&world, *tree, -place), place);
    assert_int_equal(*number_in(&world, hl_load(hl_load(*tree, 1), 0)), 5);
    world_end(&world);
}

TEST(an_object_is_tenured_at_the_threshold)
{
    struct world world = copying_world("gc.tenuring=3");
    hl_ref *node = new_node(&world, 42);
    for (int survived = 0; survived < 3; survived++) {
        hl_ref before = *node;
        collect(&world, HL_GEN0);
        assert_ptr_not_equal(*node, before);
        assert_int_equal(generation_of(&world, *node), HL_GEN1);
    }
    collect(&world, HL_GEN0);
    assert_int_equal(generation_of(&world, *node), HL_GEN2);
    assert_int_equal(*number_in(&world, *node), 42);
    world_end(&world);
}

TEST(what_overflows_is_tenured_and_the_threshold_falls_until_there_is_room)
{
    struct world world = copying_world("gc.gen1=1k");
    for (int i = 0; i < 40; i++)
        new_node(&world, 0);
    collect(&world, HL_GEN0);
    assert_int_equal(last_threshold(&world), 15);
    assert_int_equal(stats_of(&world).objects_after[HL_GEN1], 1024 / NODE_SIZE);
    assert_int_equal(stats_of(&world).objects_after[HL_GEN2], 40 - 1024 / NODE_SIZE);

    collect(&world, HL_GEN0);
    assert_int_equal(last_threshold(&world), 1);
    assert_int_equal(stats_of(&world).objects_after[HL_GEN2], 40);
    collect(&world, HL_GEN0);
    assert_int_equal(last_threshold(&world), 15);
    world_end(&world);
}

TEST(a_full_old_generation_is_compacted_with_everything_in_it)
{
    struct world world = copying_world("gc.gen0=64k gc.gen2=100k gc.tenuring=0");
    while (stats_of(&world).collections[HL_GEN2] == 0)
        new_node(&world, 0);
    struct hl_vm_stats stats = stats_of(&world);
    assert_int_equal(stats.collections[HL_GEN0], 3);
    assert_true(stats.compacted);
    assert_int_equal(stats.bytes_after[HL_GEN2], 3 * 64 * 1024);
    world_end(&world);
}

TEST(eden_doubles_up_to_eight_times_its_size_while_much_survives)
{
    struct world world = copying_world("gc.gen0=2k gc.doubling=1k");
    static const uint64_t kibibytes[] = {2, 4, 8, 16, 16};
    for (size_t i = 0; i < COUNT_OF(kibibytes); i++) {
        while (stats_of(&world).collections[HL_GEN0] == i)
            new_node(&world, 0);
        assert_int_equal(stats_of(&world).survived_bytes[HL_GEN0], kibibytes[i] * 1024);
    }
    world_end(&world);
}

TEST(a_pin_stays_in_eden_or_is_tenured_where_it_lies)
{
    struct world world = copying_world("");
    hl_ref *older = new_node(&world, 1);
    collect(&world, HL_GEN0);
    hl_ref *young = new_node(&world, 2), places[] = {*older, *young};
    hl_store(world.thread, *young, 0, hl_pop(world.thread, new_node(&world, 3)));
    hl_store(world.thread, *older, 0, hl_load(*young, 0));
    handle_to(&world, HL_HANDLE_PINNED, *older);
    handle_to(&world, HL_HANDLE_PINNED, *young);
    for (int round = 0; round < 2; round++) {
        collect(&world, HL_GEN0);
        assert_ptr_equal(*older, places[0]);
        assert_ptr_equal(*young, places[1]);
        assert_int_equal(generation_of(&world, *older), HL_GEN2);
        assert_int_equal(generation_of(&world, *young), HL_GEN0);
        assert_ptr_equal(hl_load(*older, 0), hl_load(*young, 0));
        assert_int_equal(generation_of(&world, hl_load(*older, 0)), HL_GEN1);
    }
    world_end(&world);
}

/* Eden takes both regions that the heap may have, so there is nowhere to copy to. */
TEST(without_room_survivors_stay_and_a_full_collection_follows)
{
    struct world world = copying_world("gc.region=128k gc.limit=256k gc.gen0=200k");
    hl_ref *tree = new_tree(&world), before = *tree;
    while (stats_of(&world).collections[HL_GEN0] == 0)
        new_sized(&world, 1000, 0);
    assert_ptr_equal(*tree, before);
    assert_int_equal(generation_of(&world, *tree), HL_GEN0);

    hl_pop(world.thread, tree + 1);
    while (stats_of(&world).collections[HL_GEN0] == 1)
        make_garbage(&world, 1);
    assert_int_equal(stats_of(&world).generation, HL_GEN2);
    assert_int_equal(*number_in(&world, hl_load(hl_load(*tree, 1), 1)), 6);

    hl_status status = HL_OK;
    while (status == HL_OK)
        status = hl_new_sized(world.thread, world.node, 1000, 0, hl_push(world.thread, NULL));
    assert_status(status, HL_HEAP_FULL);
    world_end(&world);
}

/* Nothing can be copied and the mark stack cannot grow, so the array is scanned again. */
TEST(nothing_is_lost_when_the_collector_gets_no_memory_at_all)
{
    enum { ELEMENTS = 5000 };
    struct rationed_allocator rationed;
    rationed_init(&rationed, UINT64_MAX);
    struct world world = {0};
    struct hl_vm_config config = {sizeof config, "gc.collector=copying gc.verify=1",
                                  .allocator = &rationed.allocator};
    struct hl_type_spec spec = {sizeof spec, "Node", .slots = 2, .payload = 8};
    assert_ok(hl_vm_create(&config, &world.vm, NULL));
    assert_ok(hl_define_type(world.vm, &spec, &world.node));
    assert_ok(hl_thread_start(world.vm, &world.thread));
    hl_ref *array = new_sized(&world, 8 + 8 * ELEMENTS, ELEMENTS);
    for (size_t i = 0; i < ELEMENTS; i++)
        hl_store(world.thread, *array, i, hl_pop(world.thread, new_node(&world, i)));

    rationed.allowance = 0;
    collect(&world, HL_GEN0);
    assert_int_equal(stats_of(&world).objects_after[HL_GEN0], 1 + ELEMENTS);
    for (size_t i = 0; i < ELEMENTS; i++)
        assert_int_equal(*number_in(&world, hl_load(*array, i)), i);
    world_end(&world);
}

struct range_log {
    const struct heap *heap;
    uint64_t lengths; /* a decimal digit for each range: how many nodes it has */
};

static void log_range(void *context, const struct plug *range)
{
    struct range_log *log = context;
    log->lengths = 10 * log->lengths + range->length / NODE_SIZE;
}

static void log_ranges(void *user, const struct collection *collection)
{
    (void)collection;
    heap_each_range(((struct range_log *)user)->heap, GEN0, log_range, user);
}

TEST(only_neighbours_that_stay_neighbours_share_a_range)
{
    struct world world = copying_world("");
    struct range_log log = {world.vm->heap};
    vm_observe(world.vm, (struct vm_observer){.planned = log_ranges, .user = &log});
    hl_ref *first = new_node(&world, 0);
    for (int i = 1; i < 7; i++) {
        make_garbage(&world, i == 6);
        new_node(&world, 0);
    }
    hl_ref fourth = first[3];
    first[3] = first[4];
    first[4] = fourth;
    collect(&world, HL_GEN0);
    assert_int_equal(log.lengths, 31111);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survivors_are_copied_breadth_first),
        cmocka_unit_test(or_in_allocation_order_if_that_is_asked_for),
        cmocka_unit_test(an_object_is_tenured_at_the_threshold),
        cmocka_unit_test(what_overflows_is_tenured_and_the_threshold_falls_until_there_is_room),
        cmocka_unit_test(a_full_old_generation_is_compacted_with_everything_in_it),
        cmocka_unit_test(eden_doubles_up_to_eight_times_its_size_while_much_survives),
        cmocka_unit_test(a_pin_stays_in_eden_or_is_tenured_where_it_lies),
        cmocka_unit_test(without_room_survivors_stay_and_a_full_collection_follows),
        cmocka_unit_test(nothing_is_lost_when_the_collector_gets_no_memory_at_all),
        cmocka_unit_test(only_neighbours_that_stay_neighbours_share_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
