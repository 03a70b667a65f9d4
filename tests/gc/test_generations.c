#include "tests/support/world.h"

TEST(a_survivor_slides_down_and_ages)
{
    struct world world = world_new("");
    hl_address first = hl_address_of(world.vm, hl_pop(world.thread, new_node(&world, 0)));
    make_garbage(&world, 9);
    hl_ref *node = new_node(&world, 42);
    hl_ref memory = *node;
    assert_int_equal(hl_address_of(world.vm, *node), first + 10 * NODE_SIZE);

    collect(&world, HL_GEN0);
    assert_ptr_not_equal(*node, memory);
    assert_int_equal(hl_address_of(world.vm, *node), first);
    assert_int_equal(hl_generation_of(world.vm, *node), HL_GEN1);
    struct hl_vm_stats stats = stats_of(&world);
    assert_true(stats.compacted);
    assert_int_equal(stats.survived_bytes[HL_GEN0], NODE_SIZE);
    assert_int_equal(stats.allocated_bytes, 11 * NODE_SIZE);

    collect(&world, HL_GEN0);
    assert_int_equal(hl_generation_of(world.vm, *node), HL_GEN1);
    collect(&world, HL_GEN1);
    assert_int_equal(hl_generation_of(world.vm, *node), HL_GEN2);
    assert_int_equal(*number_in(&world, *node), 42);
    world_end(&world);
}

TEST(an_old_parent_keeps_a_young_child_alive)
{
    struct world world = world_new("");
    hl_ref *parent = new_node(&world, 1);
    collect(&world, HL_GEN1);
    collect(&world, HL_GEN1);
    hl_ref child = hl_pop(world.thread, new_node(&world, 2));
    hl_store(world.thread, *parent, 1, child); /* only the write barrier knows about it now */

    collect(&world, HL_GEN0);
    assert_int_equal(hl_generation_of(world.vm, hl_load(*parent, 1)), HL_GEN1);
    collect(&world, HL_GEN1); /* the card must have stayed dirty */
    assert_int_equal(*number_in(&world, hl_load(*parent, 1)), 2);
    world_end(&world);
}

TEST(a_card_deep_inside_a_large_array_is_found)
{
    struct world world = world_new("");
    hl_ref *array = new_sized(&world, 8 + 8 * 1000000, 1000000);
    hl_ref child = hl_pop(world.thread, new_node(&world, 7));
    hl_store(world.thread, *array, 999999, child);
    collect(&world, HL_GEN0);
    assert_int_equal(*number_in(&world, hl_load(*array, 999999)), 7);
    world_end(&world);
}

TEST(a_full_region_is_swept_because_compaction_would_gain_little)
{
    struct world world = world_new("gc.region=128k");
    hl_ref *last = NULL;
    for (int i = 0; i < 4000; i++) {
        make_garbage(&world, i == 100);
        last = new_node(&world, 0);
    }
    hl_ref memory = *last;
    collect(&world, HL_GEN0);
    assert_false(stats_of(&world).compacted);
    assert_ptr_equal(*last, memory);
    assert_int_equal(hl_generation_of(world.vm, *last), HL_GEN1);
    assert_int_equal(stats_of(&world).gap_bytes_after[HL_GEN1], NODE_SIZE);

    assert_ok(hl_collect(world.thread, HL_GEN1, HL_COLLECT_COMPACT));
    assert_ptr_equal(*last, (char *)memory - NODE_SIZE);
    world_end(&world);
}

TEST(large_objects_start_at_85000_bytes_and_move_only_on_request)
{
    struct world world = world_new("");
    assert_int_equal(hl_generation_of(world.vm, *new_sized(&world, 84999, 0)), HL_GEN0);
    hl_ref *first = new_sized(&world, 85000, 0), *second = new_sized(&world, 85000, 0);
    assert_int_equal(hl_generation_of(world.vm, *first), HL_LOH);
    hl_ref first_memory = *first, second_memory = *second;

    *first = NULL;
    assert_ok(hl_collect(world.thread, HL_GEN2, HL_COLLECT_COMPACT));
    assert_ptr_equal(*second, second_memory);
    assert_ptr_equal(hl_pop(world.thread, new_sized(&world, 85000, 0)), first_memory);

    assert_ok(hl_collect(world.thread, HL_GEN2, HL_COLLECT_COMPACT_LARGE));
    assert_ptr_equal(*second, first_memory);
    world_end(&world);
}

TEST(budgets_decide_the_generation_and_the_reason)
{
    struct world world = world_new("gc.gen0=64k gc.gen1=100k gc.loh=200k gc.compact=always");
    for (int i = 0; i <= 2 * 2048; i++)
        new_node(&world, 0);
    assert_int_equal(stats_of(&world).collections[HL_GEN0], 2);
    assert_int_equal(stats_of(&world).collections[HL_GEN1], 0);
    assert_int_equal(stats_of(&world).reason, HL_REASON_ALLOC_SMALL);
    make_garbage(&world, 2048);
    assert_int_equal(stats_of(&world).generation, HL_GEN1);

    new_sized(&world, 150000, 0);
    assert_int_equal(stats_of(&world).collections[HL_GEN2], 0);
    new_sized(&world, 150000, 0);
    assert_int_equal(stats_of(&world).generation, HL_GEN2);
    assert_int_equal(stats_of(&world).reason, HL_REASON_ALLOC_LARGE);

    collect(&world, HL_GEN0);
    assert_int_equal(stats_of(&world).reason, HL_REASON_INDUCED);
    assert_ok(hl_collect(world.thread, HL_GEN0, HL_COLLECT_NOT_FORCED));
    assert_int_equal(stats_of(&world).reason, HL_REASON_INDUCED_NOT_FORCED);
    world_end(&world);
}

/* Allocates garbage until one more collection has happened, and returns how much that took. */
static uint64_t bytes_until_collection(struct world *world)
{
    struct hl_vm_stats before = stats_of(world);
    while (stats_of(world).collections[HL_GEN0] == before.collections[HL_GEN0])
        make_garbage(world, 1);
    return stats_of(world).allocated_bytes - before.allocated_bytes - NODE_SIZE;
}

TEST(gen0_has_a_double_budget_while_much_of_it_survives)
{
    const struct {
        const char *settings;
        int survivors;
        uint64_t budget;
    } cases[] = {
        {"gc.gen0=64k gc.doubling=32k", 1023, 64 * 1024},
        {"gc.gen0=64k gc.doubling=32k", 1024, 128 * 1024},
        {"gc.gen0=64k gc.doubling=0", 1024, 64 * 1024},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct world world = world_new(cases[i].settings);
        for (int n = 0; n < cases[i].survivors; n++)
            new_node(&world, 0);
        collect(&world, HL_GEN0);
        assert_int_equal(bytes_until_collection(&world), cases[i].budget);
        collect(&world, HL_GEN0);
        assert_int_equal(bytes_until_collection(&world), 64 * 1024);
        world_end(&world);
    }
}

TEST(memory_pressure_collects_even_if_it_is_removed_again)
{
    struct world world = world_new("");
    for (int i = 0; i < 8; i++) {
        assert_ok(hl_add_memory_pressure(world.thread, MIB));
        hl_remove_memory_pressure(world.vm, MIB);
    }
    assert_int_equal(stats_of(&world).collections[HL_GEN2], 2);
    assert_int_equal(stats_of(&world).reason, HL_REASON_INDUCED_NOT_FORCED);
    world_end(&world);
}

TEST(a_setting_collects_after_every_n_allocations)
{
    struct world world = world_new("gc.every=10");
    make_garbage(&world, 161);
    struct hl_vm_stats stats = stats_of(&world);
    assert_int_equal(stats.collections[HL_GEN0], 16);
    assert_int_equal(stats.collections[HL_GEN2], 1);
    assert_int_equal(stats.reason, HL_REASON_STRESS);
    world_end(&world);
}

static hl_status prepend(struct world *world, hl_ref *list)
{
    hl_ref node;
    TRY(hl_new(world->thread, world->node, &node));
    hl_store(world->thread, node, 0, *list);
    *list = node;
    return HL_OK;
}

static uint64_t length_of(hl_ref list)
{
    uint64_t length = 0;
    for (; list; list = hl_load(list, 0))
        length++;
    return length;
}

TEST(a_full_heap_is_a_status_and_the_vm_goes_on)
{
    struct world world = world_new("gc.region=128k gc.limit=1m");
    hl_ref *list = hl_push(world.thread, NULL), large = NULL;
    uint64_t length = 0;
    hl_status status;
    while ((status = prepend(&world, list)) == HL_OK)
        length++;
    assert_status(status, HL_HEAP_FULL);
    assert_int_equal(stats_of(&world).reason, HL_REASON_OUT_OF_SPACE_SMALL);
    assert_int_equal(length, MIB / NODE_SIZE);
    assert_int_equal(length_of(*list), length);
    assert_status(hl_new_sized(world.thread, world.node, 200000, 0, &large), HL_HEAP_FULL);
    assert_null(large);

    *list = NULL;
    assert_ok(hl_new_sized(world.thread, world.node, 200000, 0, &large));
    assert_ok(prepend(&world, list));
    assert_int_equal(stats_of(&world).peak_region_bytes, MIB);
    world_end(&world);
}

TEST(a_list_of_ten_million_nodes_is_marked_without_recursion)
{
    struct world world = world_new("gc.verify=0 gc.gen0=1g");
    hl_ref *list = hl_push(world.thread, NULL);
    hl_status status = HL_OK;
    for (int i = 0; i < 10000000 && status == HL_OK; i++)
        status = prepend(&world, list);
    collect(&world, HL_GEN2);
    assert_int_equal(length_of(*list), 10000000);
    hl_vm_destroy(world.vm);
}

TEST(a_collection_needs_no_memory)
{
    struct rationed_allocator rationed;
    rationed_init(&rationed, UINT64_MAX);
    struct world world;
    struct hl_vm_config config = {sizeof config, "gc.verify=1", .allocator = &rationed.allocator};
    assert_ok(hl_vm_create(&config, &world.vm, NULL));
    assert_ok(hl_define_type(
        world.vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Node", 2, 8}, &world.node));
    assert_ok(hl_thread_start(world.vm, &world.thread));
    hl_ref *wide = new_sized(&world, 8 + 8 * 5000, 5000), *chain = hl_push(world.thread, NULL);
    for (size_t slot = 0; slot < 5000; slot++, *chain = NULL) {
        assert_ok(prepend(&world, chain));
        assert_ok(prepend(&world, chain));
        hl_store(world.thread, *wide, slot, *chain);
    }
    make_garbage(&world, 1000);

    rationed.allowance = 0;
    assert_ok(hl_collect(world.thread, HL_GEN2, HL_COLLECT_COMPACT));
    assert_true(rationed.refusals >= 2); /* the mark stack, and the plugs */
    assert_int_equal(stats_of(&world).survived_objects[HL_GEN0], 10001);
    world_end(&world);
}

TEST(the_verifier_finds_a_store_that_went_around_the_barrier)
{
    struct world world = world_new("");
    hl_ref *parent = new_node(&world, 1);
    collect(&world, HL_GEN0);
    hl_ref child = *new_node(&world, 2);
    *(hl_ref *)((uint64_t *)*parent + 1) = child;
    struct hl_error error;
    assert_status(hl_verify(world.vm, &error), HL_CORRUPT);
    assert_contains(error.message, "clean card");
    assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
    hl_vm_destroy(world.vm);
}

TEST(the_verifier_finds_a_stale_reference_and_an_overrun)
{
    struct world world = world_new("");
    make_garbage(&world, 3);
    hl_ref *node = new_node(&world, 1), stale = *node;
    collect(&world, HL_GEN0);
    hl_ref *local = hl_push(world.thread, stale);
    struct hl_error error;
    assert_status(hl_verify(world.vm, &error), HL_CORRUPT);
    assert_contains(error.message, "points to no object");

    hl_pop(world.thread, local);
    hl_ref *before = new_node(&world, 2);
    new_node(&world, 3);
    number_in(&world, *before)[1] = 0;
    assert_status(hl_verify(world.vm, &error), HL_CORRUPT);
    assert_contains(error.message, "too small");
    hl_vm_destroy(world.vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_survivor_slides_down_and_ages),
        cmocka_unit_test(an_old_parent_keeps_a_young_child_alive),
        cmocka_unit_test(a_card_deep_inside_a_large_array_is_found),
        cmocka_unit_test(a_full_region_is_swept_because_compaction_would_gain_little),
        cmocka_unit_test(large_objects_start_at_85000_bytes_and_move_only_on_request),
        cmocka_unit_test(budgets_decide_the_generation_and_the_reason),
        cmocka_unit_test(gen0_has_a_double_budget_while_much_of_it_survives),
        cmocka_unit_test(memory_pressure_collects_even_if_it_is_removed_again),
        cmocka_unit_test(a_setting_collects_after_every_n_allocations),
        cmocka_unit_test(a_full_heap_is_a_status_and_the_vm_goes_on),
        cmocka_unit_test(a_list_of_ten_million_nodes_is_marked_without_recursion),
        cmocka_unit_test(a_collection_needs_no_memory),
        cmocka_unit_test(the_verifier_finds_a_store_that_went_around_the_barrier),
        cmocka_unit_test(the_verifier_finds_a_stale_reference_and_an_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
