#include "tests/support/world.h"
#include "toyvm/vm.h"

static hl_handle only_held_by(struct world *world, enum hl_handle_kind kind, uint64_t number)
{
    return handle_to(world, kind, hl_pop(world->thread, new_node(world, number)));
}

TEST(a_strong_handle_keeps_and_a_weak_one_follows)
{
    struct world world = world_new("");
    make_garbage(&world, 5);
    hl_handle strong = only_held_by(&world, HL_HANDLE_STRONG, 1);
    hl_handle weak = handle_to(&world, HL_HANDLE_WEAK, hl_handle_get(world.vm, strong));
    collect(&world, HL_GEN0);
    assert_int_equal(*number_in(&world, hl_handle_get(world.vm, weak)), 1);

    assert_ok(hl_handle_free(world.vm, strong));
    assert_status(hl_handle_free(world.vm, strong), HL_INVALID);
    collect(&world, HL_GEN0);
    assert_non_null(hl_handle_get(world.vm, weak)); /* dead, but gen1 was not collected */
    collect(&world, HL_GEN1);
    assert_null(hl_handle_get(world.vm, weak));
    world_end(&world);
}

TEST(a_young_collection_visits_only_young_handles)
{
    struct world world = world_new("");
    for (int i = 0; i < 1000; i++)
        only_held_by(&world, HL_HANDLE_STRONG, 0);
    collect(&world, HL_GEN0);
    for (int i = 0; i < 3; i++)
        only_held_by(&world, HL_HANDLE_STRONG, 0);
    collect(&world, HL_GEN0);
    assert_int_equal(world.vm->tables[HL_HANDLE_STRONG].visited, 3);
    collect(&world, HL_GEN1);
    assert_int_equal(world.vm->tables[HL_HANDLE_STRONG].visited, 1003);
    world_end(&world);
}

TEST(a_pin_stays_put_and_allocation_fills_the_gap_before_it)
{
    struct world world = world_new("");
    make_garbage(&world, 100);
    hl_handle pin = only_held_by(&world, HL_HANDLE_PINNED, 1);
    hl_ref memory = hl_handle_get(world.vm, pin);
    collect(&world, HL_GEN2);
    assert_ptr_equal(hl_handle_get(world.vm, pin), memory);
    assert_int_equal(hl_generation_of(world.vm, memory), HL_GEN0);
    assert_int_equal(stats_of(&world).pinned_objects, 1);
    assert_int_equal(stats_of(&world).gap_bytes_after[HL_GEN0], 100 * NODE_SIZE);
    assert_ptr_equal(*new_node(&world, 2), (char *)memory - 100 * NODE_SIZE);
    world_end(&world);
}

TEST(survivors_fill_the_gap_before_an_old_pin)
{
    struct world world = world_new("");
    new_node(&world, 0);
    make_garbage(&world, 100);
    hl_ref pinned = hl_handle_get(world.vm, only_held_by(&world, HL_HANDLE_PINNED, 1));
    collect(&world, HL_GEN0);
    assert_int_equal(hl_generation_of(world.vm, pinned), HL_GEN1);

    hl_ref *later = new_node(&world, 2);
    collect(&world, HL_GEN0);
    assert_ptr_equal(*later, (char *)pinned - 100 * NODE_SIZE);
    world_end(&world);
}

TEST(a_dependent_value_lives_as_long_as_its_key_and_does_not_hold_it)
{
    struct world world = world_new("");
    hl_ref *key = new_node(&world, 1), *middle = new_node(&world, 2), *last = new_node(&world, 3);
    hl_store(world.thread, *last, 0, *key);
    hl_handle second, first; /* in this order, one pass over the table is not enough */
    assert_ok(hl_handle_new_dependent(world.vm, *middle, *last, &second));
    assert_ok(hl_handle_new_dependent(world.vm, *key, *middle, &first));
    hl_pop(world.thread, middle);
    collect(&world, HL_GEN2);
    assert_int_equal(*number_in(&world, hl_handle_value(world.vm, second)), 3);

    *key = NULL;
    collect(&world, HL_GEN2);
    assert_null(hl_handle_get(world.vm, first));
    assert_null(hl_handle_value(world.vm, second));
    assert_int_equal(stats_of(&world).objects_after[HL_GEN2], 0);
    world_end(&world);
}

enum { LINKS = 300 };

/* Each key has two values: a leaf, and a node whose slot holds the next key. The handles are made
 * from the far end, so a pass over them in order finds one link. Returns the first key's local. */
static hl_ref *new_dependent_chain(struct world *world)
{
    hl_ref *key = new_node(world, 0);
    for (uint64_t link = 1; link <= LINKS; link++) {
        hl_ref *holder = new_node(world, link), *leaf = new_node(world, link);
        hl_ref *earlier = new_node(world, link);
        hl_handle handle;
        hl_store(world->thread, *holder, 0, *key);
        assert_ok(hl_handle_new_dependent(world->vm, *earlier, *holder, &handle));
        assert_ok(hl_handle_new_dependent(world->vm, *earlier, *leaf, &handle));
        *key = *earlier;
        hl_pop(world->thread, holder);
    }
    return key;
}

TEST(a_chain_of_dependent_handles_takes_a_fixed_number_of_passes)
{
    enum { HANDLES = 2 * LINKS, MOST_PASSES = 5 }; /* four to mark, and one to clear */
    struct world world = world_new("");
    hl_ref *key = new_dependent_chain(&world);
    collect(&world, HL_GEN0);
    assert_int_equal(stats_of(&world).objects_after[HL_GEN1], 3 * LINKS + 1);
    assert_in_range(world.vm->tables[TABLE_DEPENDENT].visited, HANDLES, MOST_PASSES * HANDLES);
    *key = NULL;
    collect(&world, HL_GEN2);
    assert_int_equal(stats_of(&world).objects_after[HL_GEN2], 0);
    world_end(&world);
}

TEST(such_a_chain_survives_when_the_collector_gets_no_memory)
{
    struct rationed_allocator rationed = {.refusals = 1};
    for (uint64_t allowance = 0; rationed.refusals > 0; allowance++) {
        struct world world = {0};
        rationed_init(&rationed, UINT64_MAX);
        struct hl_vm_config config = {sizeof config, .allocator = &rationed.allocator};
        struct hl_type_spec spec = {sizeof spec, "Node", .slots = 2, .payload = 8};
        assert_ok(hl_vm_create(&config, &world.vm, NULL));
        assert_ok(hl_define_type(world.vm, &spec, &world.node));
        assert_ok(hl_thread_start(world.vm, &world.thread));
        new_dependent_chain(&world);
        rationed.allowance = allowance;
        collect(&world, HL_GEN0);
        assert_int_equal(stats_of(&world).objects_after[HL_GEN1], 3 * LINKS + 1);
        world_end(&world);
        assert_int_equal(rationed.held_bytes, 0);
    }
}

struct afterlife {
    hl_vm *vm;
    hl_handle home;
    int finalizations;
};

static void resurrect(hl_thread *thread, hl_ref *object, void *user)
{
    struct afterlife *afterlife = user;
    afterlife->finalizations++;
    assert_ok(hl_collect(thread, HL_GEN2, 0));
    hl_handle_set(afterlife->vm, afterlife->home, *object);
}

TEST(a_finalizer_resurrects_its_object_once)
{
    struct world world = world_new("");
    struct afterlife afterlife = {.vm = world.vm};
    hl_type *phoenix;
    struct hl_type_spec spec = {sizeof spec,       "Phoenix", 1, 8, .finalizer = resurrect,
                                .user = &afterlife};
    assert_ok(hl_define_type(world.vm, &spec, &phoenix));
    assert_ok(hl_static(world.vm, "home", &afterlife.home));
    hl_ref *bird = new_object(&world, phoenix, 1), *egg = new_node(&world, 2);
    hl_store(world.thread, *bird, 0, *egg);
    hl_handle brief = handle_to(&world, HL_HANDLE_WEAK, *bird);
    hl_handle lasting = handle_to(&world, HL_HANDLE_WEAK_LONG, *bird);
    hl_pop(world.thread, bird);

    collect(&world, HL_GEN0);
    assert_null(hl_handle_get(world.vm, brief));
    assert_int_equal(afterlife.finalizations, 0);
    assert_ok(hl_run_finalizers(world.thread));
    assert_ptr_equal(hl_handle_get(world.vm, lasting), hl_handle_get(world.vm, afterlife.home));
    assert_int_equal(*number_in(&world, hl_load(hl_handle_get(world.vm, lasting), 0)), 2);

    hl_handle_set(world.vm, afterlife.home, NULL);
    collect(&world, HL_GEN2);
    assert_ok(hl_run_finalizers(world.thread));
    assert_null(hl_handle_get(world.vm, lasting));
    assert_int_equal(afterlife.finalizations, 1);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strong_handle_keeps_and_a_weak_one_follows),
        cmocka_unit_test(a_young_collection_visits_only_young_handles),
        cmocka_unit_test(a_pin_stays_put_and_allocation_fills_the_gap_before_it),
        cmocka_unit_test(survivors_fill_the_gap_before_an_old_pin),
        cmocka_unit_test(a_dependent_value_lives_as_long_as_its_key_and_does_not_hold_it),
        cmocka_unit_test(a_chain_of_dependent_handles_takes_a_fixed_number_of_passes),
        cmocka_unit_test(such_a_chain_survives_when_the_collector_gets_no_memory),
        cmocka_unit_test(a_finalizer_resurrects_its_object_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
