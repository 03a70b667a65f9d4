/* The referee must be able to fail: each test damages the collector's state just before the second
 * collection, and reads the finding. tools/mutants.txt has faults in the collector's code. */
#include "gc/bits.h"
#include "gc/region.h"
#include "tests/referee/refereed.h"
#include "toyvm/vm.h"

static struct settings settings;
static struct refereed run;

enum { PLAIN, FINALIZABLE };
enum { PARENT, PIN, WEAK, SCRATCH };

/* An old parent with a young child, a young pinned object after some garbage, and a weak handle to
 * young garbage that has a finalizer. */
static void set_the_scene_for(const struct hl_strategy *strategy, const char *text)
{
    struct player *player = &run.player;
    settings = settings_from(text);
    refereed_open(&run, &settings, 1, strategy);
    play_type(player, "Plain");
    play_finalized_type(player, "Finalizable", FINALIZED, NOWHERE);
    play_new(player, 0, ROOT(PARENT), PLAIN, 32, 1);
    play(player, &(struct op){OP_COLLECT, .subject = HL_GEN0});
    play_new(player, 0, ROOT(SCRATCH), FINALIZABLE, 32, 0);
    play_hold(player, 0, ROOT(WEAK), ROOT_WEAK, ROOT(SCRATCH));
    play_new(player, 0, ROOT(SCRATCH), PLAIN, 32, 0);
    play_store(player, 0, ROOT(PARENT), 0, ROOT(SCRATCH));
    play_new(player, 0, ROOT(SCRATCH), PLAIN, 32, 0);
    play_hold(player, 0, ROOT(PIN), ROOT_PINNED, ROOT(SCRATCH));
    play_copy(player, 0, ROOT(SCRATCH), NOWHERE);
    assert_ok(player->status);
}

static void set_the_scene(const char *text)
{
    set_the_scene_for(NULL, text);
}

static void expect_finding(const char *finding)
{
    assert_status(run.player.status, HL_CORRUPT);
    assert_contains(run.player.error.message, "the collector is wrong");
    assert_contains(run.player.error.message, finding);
    assert_false(run.referee.judge.wrong);
    refereed_close(&run);
}

static void expect_collector_fault(enum hl_generation generation, const char *finding)
{
    play(&run.player, &(struct op){OP_COLLECT, .subject = generation});
    assert_contains(run.player.error.message, "at collection 2");
    expect_finding(finding);
}

static hl_ref parent(void)
{
    return player_peek(&run.player, 0, ROOT(PARENT));
}

TEST(the_scene_itself_is_sound_and_old_garbage_is_told_from_the_reachable)
{
    set_the_scene("referee.full=1");
    play_copy(&run.player, 0, ROOT(PARENT), NOWHERE);
    play(&run.player, &(struct op){OP_COLLECT, .subject = HL_GEN0});
    assert_ok(run.player.status);
    assert_int_equal(run.referee.reachable, 2);   /* the pinned and the finalizable */
    assert_int_equal(run.referee.uncollected, 2); /* the parent, and the child that it holds */
    play_ending(&run.player);
    assert_int_equal(run.referee.model.objects, 1);
    assert_int_equal(run.referee.uncollected, 0);
    refereed_close(&run);
}

TEST(a_forgotten_card_loses_an_object)
{
    set_the_scene("gc.holdback=0.0001"); /* so that staying in gen0 does not give it away */
    region_of(run.vm->heap, parent())->has_dirty_cards = false;
    expect_collector_fault(HL_GEN0, "gen0 holds 1 objects, but references lead to 2");

    set_the_scene(""); /* with no pin, its region is given up */
    play_hold(&run.player, 0, ROOT(PIN), ROOT_UNUSED, NOWHERE);
    region_of(run.vm->heap, parent())->has_dirty_cards = false;
    expect_collector_fault(HL_GEN0, "object 3, reached through a slot, was lost or corrupted");
}

TEST(one_changed_bit_of_payload_is_seen)
{
    set_the_scene("");
    ((char *)hl_load(parent(), 0))[31] ^= 1;
    expect_collector_fault(HL_GEN0, "object 3");
}

TEST(damage_to_an_old_object_is_seen_at_once_with_referee_full)
{
    set_the_scene("referee.full=1");
    ((char *)parent())[31] ^= 1;
    expect_collector_fault(HL_GEN0, "object 1");
}

TEST(a_pinned_object_that_moves_is_seen)
{
    set_the_scene("");
    run.vm->tables[HL_HANDLE_PINNED].kind = HANDLE_STRONG;
    expect_collector_fault(HL_GEN0, "object 4 moved although it is pinned");
}

TEST(a_weak_handle_that_clears_too_late_is_seen)
{
    set_the_scene("");
    run.vm->tables[HL_HANDLE_WEAK].kind = HANDLE_WEAK_LONG;
    expect_collector_fault(HL_GEN0, "a weak handle should be null");
}

TEST(a_missed_finalization_is_seen)
{
    set_the_scene("");
    handle_remove(&run.vm->heap->finalizable, 0);
    expect_collector_fault(HL_GEN0, "1 objects should await finalization");
}

TEST(garbage_that_outlives_a_full_collection_is_seen)
{
    set_the_scene("");
    hl_handle secret;
    assert_ok(hl_handle_new(run.vm, HL_HANDLE_STRONG, parent(), &secret));
    play_copy(&run.player, 0, ROOT(PARENT), NOWHERE);
    expect_collector_fault(HL_GEN2, "the heap holds 4 objects, but 2 should have survived");
}

/* The collector carries out this request in place of every other. */
static struct collection_request substitute;

static hl_status replace_request(void *user, struct collection_request *request)
{
    (void)user;
    *request = substitute;
    return HL_OK;
}

static void set_the_scene_to_run(struct collection_request request, const char *text)
{
    set_the_scene(text);
    substitute = request;
    run.vm->heap->listener.requested = replace_request;
}

TEST(an_ending_that_leaves_old_garbage_is_seen)
{
    set_the_scene_to_run((struct collection_request){GEN1, GC_INDUCED}, "referee.full=1");
    play_ending(&run.player);
    expect_finding("the program asked to collect gen2");
}

TEST(a_collection_must_use_the_means_that_were_asked_for)
{
    static const struct {
        uint32_t flags;
        struct collection_request done;
    } cases[] = {
        {HL_COLLECT_COMPACT, {OLDEST, GC_INDUCED, .sweep = true}},
        {HL_COLLECT_SWEEP, {OLDEST, GC_INDUCED, .compact = true}},
        {HL_COLLECT_COMPACT_LARGE, {OLDEST, GC_INDUCED}},
        {0, {OLDEST, GC_INDUCED, .compact_large = true}},
        {HL_COLLECT_NOT_FORCED, {OLDEST, GC_INDUCED}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_the_scene_to_run(cases[i].done, "");
        play(&run.player, &(struct op){OP_COLLECT, .subject = HL_GEN2, .mode = cases[i].flags});
        expect_finding("the program asked to collect gen2");
    }
}

TEST(memory_pressure_must_start_a_full_collection)
{
    const struct collection_request young = {GEN1, GC_INDUCED_NOT_FORCED};
    const struct op pressure = {OP_ADD_PRESSURE, .bytes = GIB};
    set_the_scene_to_run(young, "");
    play(&run.player, &pressure);
    expect_finding("calls for a full collection, but it stopped at gen1");
}

/* Calls the VM's own listener for a plan, once `damage` has changed the plan. */
static void (*damage)(struct heap *heap);

static void planned_wrongly(void *vm, const struct collection *collection)
{
    damage(run.vm->heap);
    vm_heap_listener(vm).planned(vm, collection);
}

static void damage_plans(void (*with)(struct heap *heap))
{
    damage = with;
    run.vm->heap->listener.planned = planned_wrongly;
}

static void skip_gen1(struct heap *heap)
{
    region_destine(heap, heap->generations[GEN0].first, GEN2);
}

static void stay_in_gen0(struct heap *heap)
{
    region_destine(heap, heap->generations[GEN0].first, GEN0);
}

TEST(survivors_must_age_as_the_policy_says)
{
    set_the_scene("gc.compact=never");
    damage_plans(skip_gen1);
    expect_collector_fault(HL_GEN0, "went from gen0 to gen2, against the collector's policy");
    set_the_scene("gc.compact=never");
    damage_plans(stay_in_gen0);
    expect_collector_fault(HL_GEN0, "object 3 went from gen0 to gen0");
}

static void deny_compacting(struct heap *heap)
{
    heap->collection.compacts = false;
}

TEST(a_sweep_must_move_nothing)
{
    set_the_scene("gc.compact=always");
    damage_plans(deny_compacting);
    expect_collector_fault(HL_GEN0, "moved although its generation was not compacted");
}

static void hide_last_plug(void *vm, const struct collection *collection)
{
    run.vm->heap->plugs.count--;
    vm_heap_listener(vm).planned(vm, collection);
    run.vm->heap->plugs.count++;
}

TEST(a_missing_range_is_not_blamed_on_the_strategy)
{
    set_the_scene_for(hl_strategy_named("side-table"), "gc.compact=always");
    run.vm->heap->listener.planned = hide_last_plug;
    expect_collector_fault(HL_GEN0, "the ranges that profilers were given are not what happened");
}

TEST(overlapping_addresses_are_not_blamed_on_the_strategy)
{
    set_the_scene_for(hl_strategy_named("side-table"), "");
    assert_ok(region_acquire(run.vm->heap, LOH, MIB));
    run.vm->heap->generations[LOH].first->shown = region_of(run.vm->heap, parent())->shown;
    play_new(&run.player, 0, NOWHERE, PLAIN, LARGE_OBJECT_SIZE, 0);
    expect_finding("overlaps another");
}

TEST(an_object_must_be_born_in_the_heap_for_its_size)
{
    set_the_scene("");
    region_of(run.vm->heap, player_peek(&run.player, 0, ROOT(PIN)))->generation = GEN1;
    bit_set(run.vm->heap->starts,
            word_of(run.vm->heap, run.player.threads.items[0].thread->fast.cursor));
    play_new(&run.player, 0, NOWHERE, PLAIN, 32, 0);
    expect_finding("object 5 was born in gen1");
}

TEST(garbage_that_a_young_collection_promotes_is_seen)
{
    set_the_scene("");
    hl_handle secret;
    assert_ok(hl_handle_new(run.vm, HL_HANDLE_STRONG, hl_load(parent(), 0), &secret));
    play_store(&run.player, 0, ROOT(PARENT), 0, NOWHERE);
    expect_collector_fault(HL_GEN0, "it counts 4 objects, but 3 should be left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_itself_is_sound_and_old_garbage_is_told_from_the_reachable),
        cmocka_unit_test(a_forgotten_card_loses_an_object),
        cmocka_unit_test(one_changed_bit_of_payload_is_seen),
        cmocka_unit_test(damage_to_an_old_object_is_seen_at_once_with_referee_full),
        cmocka_unit_test(a_pinned_object_that_moves_is_seen),
        cmocka_unit_test(a_weak_handle_that_clears_too_late_is_seen),
        cmocka_unit_test(a_missed_finalization_is_seen),
        cmocka_unit_test(garbage_that_outlives_a_full_collection_is_seen),
        cmocka_unit_test(an_ending_that_leaves_old_garbage_is_seen),
        cmocka_unit_test(a_collection_must_use_the_means_that_were_asked_for),
        cmocka_unit_test(memory_pressure_must_start_a_full_collection),
        cmocka_unit_test(survivors_must_age_as_the_policy_says),
        cmocka_unit_test(a_sweep_must_move_nothing),
        cmocka_unit_test(a_missing_range_is_not_blamed_on_the_strategy),
        cmocka_unit_test(overlapping_addresses_are_not_blamed_on_the_strategy),
        cmocka_unit_test(an_object_must_be_born_in_the_heap_for_its_size),
        cmocka_unit_test(garbage_that_a_young_collection_promotes_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
