/* vm.referee=1 must be able to fail: each test makes one mistake in a program, a profiler or the
 * collector's state, and reads the finding. */
#include "referee/embedded/poison.h"
#include "tests/support/world.h"
#include "toyvm/vm.h"

#include <heaplab/clr.h>
#include <heaplab/verdict.h>

static struct world world;
static hl_ref *holder; /* a Node that Shop.Open allocated */

static hl_ref *new_in_method(const char *name)
{
    hl_method *method;
    assert_ok(hl_define_method(world.vm, name, &method));
    assert_ok(hl_enter(world.thread, method, 0, NULL));
    return new_node(&world, 1);
}

static void start(const char *settings)
{
    char text[100];
    snprintf(text, sizeof text, "vm.referee=1 gc.verify=0 %s", settings);
    world = world_new(text);
    holder = new_in_method("Shop.Open");
}

/* To object 2, which Shop.Order allocated and collection 1 freed. */
static hl_ref forget_a_root(void)
{
    hl_ref forgotten = hl_pop(world.thread, new_in_method("Shop.Order"));
    collect(&world, HL_GEN0);
    assert_ok(hl_verify(world.vm, NULL));
    return forgotten;
}

#define HOLDER "object 1 (Node, allocated by Shop.Open)"
#define FORGOTTEN "object 2 (Node, allocated by Shop.Order), which collection 1 freed"

static void expect_finding(const char *expected)
{
    struct hl_error finding = {""};
    assert_status(hl_verify(world.vm, &finding), HL_CORRUPT);
    assert_contains(finding.message, expected);
    hl_vm_destroy(world.vm);
}

static void expect_mistake(const char *expected)
{
    hl_ref object;
    assert_status(hl_new(world.thread, world.node, &object), HL_CORRUPT);
    assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
    expect_finding(expected);
}

TEST(a_stale_value_is_found_as_it_is_stored_even_if_it_is_then_overwritten)
{
    start("");
    hl_ref stale = forget_a_root();
    hl_store(world.thread, *holder, 1, stale);
    hl_store(world.thread, *holder, 1, NULL);
    expect_mistake("hl_store, called in Shop.Order, wrote to slot 1 of " HOLDER
                   ". The value was a stale reference to " FORGOTTEN);
}

TEST(a_stale_reference_is_found_although_a_new_object_has_its_place_in_the_heap)
{
    start("");
    hl_ref stale = *holder;
    hl_address address = hl_address_of(world.vm, stale);
    *holder = NULL;
    collect(&world, HL_GEN0);
    hl_ref *successor = new_node(&world, 2);
    assert_int_equal(hl_address_of(world.vm, *successor), address);
    hl_store(world.thread, *successor, 0, stale);
    expect_mistake("a stale reference to " HOLDER ", which collection 1 freed");
}

TEST(a_store_into_a_moved_object_is_found)
{
    start("");
    hl_ref stale = *holder;
    collect(&world, HL_GEN0);
    unpoison(stale, NODE_SIZE); /* or a sanitizer would find it first */
    hl_store(world.thread, stale, 1, NULL);
    expect_mistake("through a stale reference to slot 1 of " HOLDER ", which collection 1 moved");
}

TEST(with_gc_every_one_allocation_makes_even_an_old_objects_reference_stale)
{
    start("gc.every=1");
    make_garbage(&world, 16);
    hl_ref stale = *holder;
    assert_int_equal(hl_generation_of(world.vm, stale), HL_GEN2);
    make_garbage(&world, 1);
    assert_int_equal(stats_of(&world).generation, HL_GEN0);
    hl_size_of(world.vm, stale);
    expect_mistake("a stale reference to " HOLDER);
}

TEST(a_store_past_the_last_slot_is_found)
{
    start("");
    hl_store(world.thread, *holder, 2, NULL);
    expect_mistake("slot 2 of " HOLDER ", whose count of slots is 2");
}

static const char *pass_to_library(int choice, hl_ref value)
{
    hl_handle handle = handle_to(&world, HL_HANDLE_STRONG, NULL);
#define CALL(number, function, ...)  \
    case number:                     \
        (void)function(__VA_ARGS__); \
        return #function
    switch (choice) {
        CALL(0, hl_type_of, world.vm, value);
        CALL(1, hl_size_of, world.vm, value);
        CALL(2, hl_slot_count, world.vm, value);
        CALL(3, hl_payload, world.vm, value);
        CALL(4, hl_array_length, world.vm, value);
        CALL(5, hl_generation_of, world.vm, value);
        CALL(6, hl_address_of, world.vm, value);
        CALL(7, hl_throw, world.thread, value);
        CALL(8, hl_handle_set, world.vm, handle, value);
        CALL(9, hl_handle_new, world.vm, HL_HANDLE_WEAK, value, &handle);
        CALL(10, hl_handle_new_dependent, world.vm, value, NULL, &handle);
    default:
        hl_handle_new_dependent(world.vm, *holder, value, &handle);
        return "hl_handle_new_dependent";
    }
}

TEST(every_function_that_takes_a_reference_finds_a_stale_one)
{
    for (int choice = 0; choice <= 11; choice++) {
        struct hl_error expected;
        start("");
        error_set(&expected, "%s was given a stale reference to " FORGOTTEN,
                  pass_to_library(choice, forget_a_root()));
        expect_mistake(expected.message);
    }
}

TEST(what_was_never_an_object_is_found_too)
{
    uint64_t outside[4] = {0};
    start("");
    hl_store(world.thread, *holder, 0, (hl_ref)outside);
    expect_mistake("never led to an object");
    start("");
    hl_size_of(world.vm, hl_immediate(3));
    expect_mistake("hl_size_of was given an immediate in place of an object");
}

TEST(a_stale_local_prevents_the_next_collection)
{
    start("");
    hl_push(world.thread, forget_a_root());
    assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
    assert_int_equal(stats_of(&world).collections[HL_GEN0], 1);
    expect_mistake("local 0 of Shop.Order holds a stale reference to " FORGOTTEN);
}

/* A card shows neither the store into a young object, nor the one beside a proper store. */
TEST(a_store_around_the_barrier_is_found_whatever_the_holders_age)
{
    for (int collections = 0; collections <= 2; collections++) {
        start("");
        assert_ok(hl_name_slot(world.vm, world.node, "left"));
        for (int i = 0; i < collections; i++)
            collect(&world, HL_GEN1);
        hl_ref child = *new_node(&world, 2);
        hl_store(world.thread, *holder, 1, child);
        *slot_at(*holder, 0) = child;
        assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
        expect_mistake("slot 0 (left) of " HOLDER " was written without hl_store");
    }
}

TEST(a_reference_stays_good_if_its_object_could_not_move)
{
    start("");
    collect(&world, HL_GEN2);
    collect(&world, HL_GEN2);
    hl_ref *pinned_heap = hl_push(world.thread, NULL);
    assert_ok(hl_new_in(world.thread, HL_POH, world.node, NODE_SIZE, 2, pinned_heap));
    const hl_ref kept[] = {*holder, *pinned_heap, *new_sized(&world, 100000, 2),
                           *new_node(&world, 2)};
    handle_to(&world, HL_HANDLE_PINNED, kept[3]);
    assert_ok(hl_collect(world.thread, HL_GEN1, HL_COLLECT_COMPACT));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        hl_store(world.thread, kept[i], 0, kept[i]);
    world_end(&world);
}

TEST(a_collector_that_loses_an_object_is_blamed)
{
    start("gc.compact=always");
    hl_handle weak = handle_to(&world, HL_HANDLE_STRONG, hl_pop(world.thread, new_node(&world, 2)));
    world.vm->tables[HL_HANDLE_STRONG].kind = HANDLE_WEAK;
    assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
    assert_null(hl_handle_get(world.vm, weak));
    expect_mistake("the collector is wrong at collection 1: object 2, reached through a strong");

    start("gc.barrier=0");
    collect(&world, HL_GEN2);
    hl_ref *child = new_node(&world, 2);
    hl_store(world.thread, *holder, 0, hl_pop(world.thread, child));
    assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
    expect_mistake("an object was lost");
}

static unsigned flipped_bit;

/* A profiler is the one thing that runs in the middle of a collection. */
static void flip_bit(struct hl_env *env)
{
    (void)env;
    *(uintptr_t *)slot_at(*holder, 0) ^= (uintptr_t)1 << flipped_bit;
}

static hl_status monitor_gc(struct hl_env *env)
{
    return env->clr->SetEventMask2(env, HL_CLR_MONITOR_GC, 0);
}

TEST(every_bit_of_an_immediate_is_checked)
{
    static const struct hl_clr_callbacks clr = {sizeof clr, .Initialize = monitor_gc,
                                                .GarbageCollectionFinished = flip_bit};
    for (flipped_bit = 0; flipped_bit < 8 * sizeof(hl_ref); flipped_bit++) {
        start("");
        attach(&world, &(struct hl_strategy){sizeof(struct hl_strategy), "rogue", .clr = &clr},
               NULL);
        hl_store(world.thread, *holder, 0, hl_immediate(42));
        assert_status(hl_collect(world.thread, HL_GEN0, 0), HL_CORRUPT);
        expect_mistake("the immediate in a slot was changed");
    }
}

/* ---- Profilers ---- */

static struct hl_judgement judgement_of(hl_profiler *profiler)
{
    struct hl_judgement judgement = {.size = sizeof judgement};
    assert_ok(hl_profiler_verdict(profiler, &judgement));
    return judgement;
}

static hl_status list_one_more(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    visit(user, &(struct hl_tracked){sizeof(struct hl_tracked), 999999, 1, NODE_SIZE, 1});
    return hl_strategy_named("side-table")->list(env, visit, user);
}

TEST(each_profiler_has_its_own_verdict_and_the_program_runs_on)
{
    struct hl_strategy inventor = *hl_strategy_named("side-table");
    inventor.name = "inventor";
    inventor.list = list_one_more;
    world = world_new("vm.referee=1");
    hl_profiler *right = attach(&world, hl_strategy_named("header-tag"), NULL);
    hl_profiler *wrong = attach(&world, &inventor, NULL);
    hl_profiler *sampler = attach(&world, hl_strategy_named("sampled"), "sample.interval=64");
    hl_profiler *silent = attach(&world, hl_strategy_named("none"), NULL);
    assert_int_equal(judgement_of(right).verdict, HL_VERDICT_UNCHECKED);
    for (uint64_t i = 0; i < 100; i++)
        new_node(&world, i);
    collect(&world, HL_GEN0);
    assert_int_equal(judgement_of(right).verdict, HL_VERDICT_EXACT);
    assert_true(judgement_of(right).answers_checked >= 200);
    assert_int_equal(judgement_of(sampler).verdict, HL_VERDICT_ESTIMATE);
    assert_int_equal(judgement_of(silent).verdict, HL_VERDICT_UNCHECKED);
    assert_int_equal(judgement_of(wrong).verdict, HL_VERDICT_WRONG);
    assert_contains(judgement_of(wrong).reason, "lists id 999999, which is not in the heap");
    expect_finding("the profiler inventor is wrong");
}

TEST(a_profiler_that_comes_late_is_judged_after_each_collection)
{
    struct hl_strategy deaf = *hl_strategy_named("side-table");
    struct hl_clr_callbacks callbacks = *deaf.clr;
    callbacks.MovedReferences2 = NULL;
    callbacks.GCBulkMovedObjectRanges = NULL;
    deaf.clr = &callbacks;
    start("");
    hl_profiler *right = attach(&world, hl_strategy_named("side-table"), NULL);
    hl_profiler *wrong = attach(&world, &deaf, NULL);
    make_garbage(&world, 3);
    new_node(&world, 2);
    assert_int_equal(judgement_of(wrong).verdict, HL_VERDICT_EXACT);
    collect(&world, HL_GEN0);
    assert_int_equal(judgement_of(right).verdict, HL_VERDICT_EXACT);
    assert_int_equal(judgement_of(wrong).verdict, HL_VERDICT_WRONG);
    expect_finding("the profiler side-table is wrong, with 1 collections so far");
}

static void force_in_a_collection(struct hl_env *env)
{
    assert_status(env->clr->ForceGC(env), HL_FORBIDDEN);
}

TEST(a_forbidden_call_can_be_read_and_fails_the_verification)
{
    static const struct hl_clr_callbacks clr = {sizeof clr, .Initialize = monitor_gc,
                                                .GarbageCollectionFinished = force_in_a_collection};
    struct hl_misuse misuse = {.size = sizeof misuse};
    start("");
    hl_profiler *profiler = attach(
        &world, &(struct hl_strategy){sizeof(struct hl_strategy), "eager", .clr = &clr}, NULL);
    collect(&world, HL_GEN0);
    collect(&world, HL_GEN0);
    assert_int_equal(judgement_of(profiler).misuses, 1);
    assert_ok(hl_profiler_misuse(profiler, 0, &misuse));
    assert_string_equal(misuse.kind, "forbidden-call");
    assert_string_equal(misuse.call, "ForceGC");
    assert_int_equal(misuse.times, 2);
    assert_status(hl_profiler_misuse(profiler, 1, &misuse), HL_NOT_FOUND);
    expect_finding("the profiler eager misuses its surface");
}

TEST(without_the_referee_there_is_no_verdict)
{
    struct hl_judgement judgement = {.size = sizeof judgement};
    world = world_new("");
    assert_status(
        hl_profiler_verdict(attach(&world, hl_strategy_named("side-table"), NULL), &judgement),
        HL_NOT_ENABLED);
    world_end(&world);
}

static void keep_finding(void *user, const char *finding)
{
    error_append(user, "%s", finding);
}

static void *leaked;

static hl_status leak(struct hl_env *env)
{
    leaked = memory_take(env->host->memory, 24);
    return HL_OK;
}

TEST(the_handler_hears_of_a_leak_when_the_vm_is_destroyed)
{
    static const struct hl_clr_callbacks clr = {sizeof clr, .Initialize = leak};
    struct hl_error heard = {""};
    struct hl_vm_config config = {sizeof config, "vm.referee=1", .on_finding = keep_finding,
                                  .user = &heard};
    assert_ok(hl_vm_create(&config, &world.vm, NULL));
    attach(&world, &(struct hl_strategy){sizeof(struct hl_strategy), "leaky", .clr = &clr}, NULL);
    world_end(&world);
    memory_free(&system_allocator, leaked, 24);
    assert_string_equal(heard.message, "the profiler leaky misuses its surface: 24 bytes from the "
                                       "host's allocators were still held after `destroy`");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_value_is_found_as_it_is_stored_even_if_it_is_then_overwritten),
        cmocka_unit_test(
            a_stale_reference_is_found_although_a_new_object_has_its_place_in_the_heap),
        cmocka_unit_test(a_store_into_a_moved_object_is_found),
        cmocka_unit_test(with_gc_every_one_allocation_makes_even_an_old_objects_reference_stale),
        cmocka_unit_test(a_store_past_the_last_slot_is_found),
        cmocka_unit_test(every_function_that_takes_a_reference_finds_a_stale_one),
        cmocka_unit_test(what_was_never_an_object_is_found_too),
        cmocka_unit_test(a_stale_local_prevents_the_next_collection),
        cmocka_unit_test(a_store_around_the_barrier_is_found_whatever_the_holders_age),
        cmocka_unit_test(a_reference_stays_good_if_its_object_could_not_move),
        cmocka_unit_test(a_collector_that_loses_an_object_is_blamed),
        cmocka_unit_test(every_bit_of_an_immediate_is_checked),
        cmocka_unit_test(each_profiler_has_its_own_verdict_and_the_program_runs_on),
        cmocka_unit_test(a_profiler_that_comes_late_is_judged_after_each_collection),
        cmocka_unit_test(a_forbidden_call_can_be_read_and_fails_the_verification),
        cmocka_unit_test(without_the_referee_there_is_no_verdict),
        cmocka_unit_test(the_handler_hears_of_a_leak_when_the_vm_is_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
