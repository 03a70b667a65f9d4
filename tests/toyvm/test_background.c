/* Background collections, as a program that only calls the API meets them. The stories of single
 * objects are in tests/referee/background.lua. */
#include "base/random.h"
#include "tests/support/world.h"
#include "toyvm/vm.h"

#include <string.h>

enum { KEPT = 2000 };

static void begin(struct world *world)
{
    assert_ok(hl_collect(world->thread, HL_GEN2, HL_COLLECT_NOT_FORCED));
}

struct history {
    uint64_t began, nested[BACKGROUND_FINISHING + 1];
    uint64_t digest; /* of the phase and the newest object's address, at each allocation */
};

/* Swaps the nodes of an old array about, so that white ones keep moving behind the marker. Each
 * node's child has its number, and is replaced now and then. */
static struct history shuffle(uint64_t seed)
{
    struct world world = world_new("vm.background=1 gc.gen0=8k gc.gen1=8k gc.gen2=16k");
    world.vm->background.gaps = random_stream(seed, "slices");
    struct random random = random_stream(test_seed(), "shuffle");
    struct history history = {0};
    hl_ref *array = new_sized(&world, WORD * (KEPT + 1), KEPT);
    for (uint64_t i = 0; i < 30 * KEPT; i++) {
        enum background_phase was = vm_background_phase(world.vm);
        uint64_t collections = heap_collections_started(world.vm->heap);
        hl_ref node = hl_pop(world.thread, new_node(&world, i));
        enum background_phase phase = vm_background_phase(world.vm);
        history.began += was == BACKGROUND_IDLE && phase == BACKGROUND_MARKING;
        history.nested[phase] +=
            was == phase && collections != heap_collections_started(world.vm->heap);
        history.digest = mix64(history.digest + phase + hl_address_of(world.vm, node));
        if (i < KEPT) {
            hl_store(world.thread, *array, i, node);
            continue;
        }
        hl_ref one = hl_load(*array, random_below(&random, KEPT));
        hl_ref other = hl_load(*array, random_below(&random, KEPT));
        hl_ref child = hl_load(one, 0);
        hl_store(world.thread, one, 0, hl_load(other, 0));
        hl_store(world.thread, other, 0, i % 4 ? child : node);
    }
    world_end(&world);
    return history;
}

TEST(they_overlap_the_program_and_repeat_from_the_seed)
{
    struct history first = shuffle(1), again = shuffle(1);
    assert_true(first.began >= 3);
    assert_true(first.nested[BACKGROUND_MARKING] > 0 && first.nested[BACKGROUND_SWEEPING] > 0);
    assert_int_equal(first.digest, again.digest);
    assert_int_not_equal(first.digest, shuffle(2).digest);
}

TEST(the_fast_path_is_shut_only_while_one_runs)
{
    struct world world = world_new("vm.background=1");
    const struct hl_thread_fast *fast = &world.thread->fast;
    make_garbage(&world, 1);
    assert_true(fast->limit > fast->cursor);
    begin(&world);
    assert_true(fast->limit == fast->cursor);
    make_garbage(&world, 3 * MOST_BETWEEN_SLICES + 1);
    assert_int_equal(vm_background_phase(world.vm), BACKGROUND_IDLE);
    assert_true(fast->limit > fast->cursor);
    world_end(&world);
}

TEST(without_the_barrier_an_object_is_lost_behind_a_black_one)
{
    struct world world = world_new("vm.background=1 vm.slices=manual gc.barrier=0");
    hl_ref *grey = new_node(&world, 1), *black = new_node(&world, 2), *white = new_node(&world, 3);
    hl_store(world.thread, *grey, 0, hl_pop(world.thread, white));
    collect(&world, HL_GEN1);
    collect(&world, HL_GEN1);
    begin(&world);
    assert_ok(vm_advance_background(world.vm, 1));
    assert_int_equal(vm_color_of(world.vm, *black), COLOR_BLACK);
    hl_store(world.thread, *black, 0, hl_load(*grey, 0));
    hl_store(world.thread, *grey, 0, NULL);
    assert_int_equal(vm_advance_background(world.vm, 0), HL_CORRUPT);
    assert_non_null(strstr(vm_corruption(world.vm), "an object was lost"));
    hl_vm_destroy(world.vm);
}

TEST(they_are_on_for_the_strategies_that_have_them_on_dotnet)
{
    static const struct {
        const char *strategy, *settings;
        bool leaves_them_on;
    } cases[] = {
        {"side-table", "", true},  {"side-table", "side.ranges=callbacks", false},
        {"side-census", "", true}, {"side-hash", "", false},
        {"sampled", "", true},     {"header-tag", "", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct world world = world_new("vm.preset=dotnet-regions");
        attach(&world, hl_strategy_named(cases[i].strategy), cases[i].settings);
        begin(&world);
        assert_int_equal(vm_background_phase(world.vm) != BACKGROUND_IDLE, cases[i].leaves_them_on);
        world_end(&world);
    }
}

/* A swept object that began where a new one has its tag would never be evicted from the table. */
TEST(tags_that_lengthen_objects_turn_them_off_only_for_a_taker_of_ranges)
{
    static const struct {
        const char *settings, *other;
        bool leaves_them_on;
    } cases[] = {
        {"", "side-table", false},
        {"tag.bytes=0", "side-table", true},
        {"", "sampled", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct world world = world_new("vm.background=1");
        attach(&world, hl_strategy_named("header-id"), cases[i].settings);
        attach(&world, hl_strategy_named(cases[i].other), "");
        begin(&world);
        assert_int_equal(vm_background_phase(world.vm) != BACKGROUND_IDLE, cases[i].leaves_them_on);
        world_end(&world);
    }
}

TEST(a_profiler_that_attaches_waits_for_the_end)
{
    struct world world = world_new("vm.background=1");
    begin(&world);
    attach(&world, hl_strategy_named("side-hash"), NULL);
    assert_int_equal(vm_background_phase(world.vm), BACKGROUND_IDLE);
    world_end(&world);
}

TEST(the_copying_collector_refuses_them_and_a_preset_gives_way)
{
    hl_vm *vm;
    struct hl_error error;
    struct hl_vm_config config = {sizeof config, "vm.background=1 gc.collector=copying"};
    assert_int_equal(hl_vm_create(&config, &vm, &error), HL_INVALID);
    assert_non_null(strstr(error.message, "vm.background=1 needs gc.collector=sliding"));

    static const char *const mixed[] = {"vm.preset=dotnet-regions gc.collector=copying",
                                        "vm.preset=hotspot vm.background=1"};
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        struct world world = world_new(mixed[i]);
        begin(&world);
        assert_int_equal(vm_background_phase(world.vm) != BACKGROUND_IDLE, i);
        world_end(&world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_overlap_the_program_and_repeat_from_the_seed),
        cmocka_unit_test(the_fast_path_is_shut_only_while_one_runs),
        cmocka_unit_test(without_the_barrier_an_object_is_lost_behind_a_black_one),
        cmocka_unit_test(they_are_on_for_the_strategies_that_have_them_on_dotnet),
        cmocka_unit_test(tags_that_lengthen_objects_turn_them_off_only_for_a_taker_of_ranges),
        cmocka_unit_test(a_profiler_that_attaches_waits_for_the_end),
        cmocka_unit_test(the_copying_collector_refuses_them_and_a_preset_gives_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
