/* Every side table against hostile but legal events, and the compact one's counted costs. */
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profilers/baselines/baseline.h"
#include "profilers/side_table/table.h"
#include "tests/profilers/test_side_tables_runtime.h"

static const char *const tables[] = {"side-table", "side-sorted", "side-hash", "side-shadow"};

/* An unoptimised build plays fewer of the random programs. */
#ifdef __OPTIMIZE__
enum { THINNING = 1 };
#else
enum { THINNING = 4 };
#endif

static void play(struct runtime *runtime, unsigned collections, size_t births)
{
    for (unsigned i = 0; i < collections && !runtime->profiler->stopped; i++) {
        if (!random_one_in(&runtime->random, 8))
            runtime_allocate(runtime, births);
        if (random_one_in(&runtime->random, 4))
            runtime_check(runtime);
        runtime_collect(runtime, (int)random_below(&runtime->random, 3));
        runtime_check(runtime);
    }
}

static void play_on_every_table(const char *settings, bool real_threads, unsigned programs)
{
    uint64_t seed = test_seed();
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        struct random seeds = random_stream(seed, settings);
        uint64_t deaths = 0, moves = 0;
        for (unsigned program = 0; program < programs / THINNING; program++) {
            struct runtime runtime = {{random_next(&seeds)}, real_threads};
            assert_ok(runtime_start(&runtime, tables[table], settings, &system_allocator));
            play(&runtime, 15, program % 2 ? 2000 : 100);
            assert_ok(runtime.profiler->stopped);
            deaths += runtime.deaths;
            moves += runtime.moves;
            runtime_destroy(&runtime);
        }
        assert_true(deaths > 100 && moves > 100);
    }
}

TEST(every_table_follows_hostile_range_events)
{
    play_on_every_table("side.ranges=events", false, 16);
}

TEST(every_table_follows_hostile_callbacks_from_real_threads)
{
    play_on_every_table("side.ranges=callbacks", true, 8);
}

TEST(every_table_follows_a_small_share)
{
    play_on_every_table("track.fraction=0.05", false, 8);
}

static void digest_object(void *digest, const struct hl_tracked *object)
{
    *(uint64_t *)digest = mix64(*(uint64_t *)digest + object->id);
}

/* Every answer is checked on the way. */
static struct hl_costs play_with(const struct kernels *kernels, uint64_t seed, uint64_t *digest)
{
    struct runtime runtime = {{seed}};
    assert_ok(runtime_start(&runtime, "side-table", NULL, &system_allocator));
    ((struct id_table *)runtime.profiler->state)->kernels = kernels;
    play(&runtime, 12, 2000);
    struct hl_costs costs = {.size = sizeof costs};
    hl_profiler_costs(runtime.profiler, &costs);
    assert_ok(hl_profiler_list(runtime.profiler, digest_object, digest));
    runtime_destroy(&runtime);
    return costs;
}

TEST(portable_and_vector_kernels_give_the_same_ids_memory_and_work)
{
    if (best_kernels() == &portable_kernels)
        print_message("# this processor can run only the portable kernels\n");
    for (uint64_t seed = test_seed(), end = seed + 8 / THINNING; seed != end; seed++) {
        uint64_t digests[2] = {0};
        struct hl_costs portable = play_with(&portable_kernels, seed, &digests[0]);
        struct hl_costs best = play_with(best_kernels(), seed, &digests[1]);
        assert_memory_equal(&portable, &best, sizeof best);
        assert_int_equal(digests[0], digests[1]);
    }
}

TEST(every_table_stops_cleanly_at_whichever_allocation_fails)
{
    uint64_t seed = test_seed();
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        struct rationed_allocator rationed;
        uint64_t allowance = 0;
        do {
            rationed_init(&rationed, allowance++);
            struct runtime runtime = {{seed}};
            hl_status status = runtime_start(&runtime, tables[table], NULL, &rationed.allocator);
            if (status == HL_OK) {
                play(&runtime, 5, 200);
                status = runtime.profiler->stopped;
            }
            assert_status(status, rationed.refusals ? HL_NO_MEMORY : HL_OK);
            runtime_destroy(&runtime);
            assert_int_equal(rationed.held_bytes, 0);
        } while (rationed.refusals > 0);
        assert_true(allowance > 20);
    }
}

enum { SIZE = 64 };

/* Fills part of the last region with neighbours of `types` types, and returns where they start. */
static hl_address allocate_in_a_row(struct runtime *runtime, size_t count, uint64_t types)
{
    hl_address start = runtime->regions[REGIONS - 1].start + runtime->objects.count * SIZE;
    for (size_t i = 0; i < count; i++)
        PUSH(&runtime->births, ((struct object){start + i * SIZE, 1 + i % types, SIZE}));
    runtime_announce(runtime);
    return start;
}

/* A full collection in which every other object slides down. */
static void keep_every_other(struct runtime *runtime)
{
    hl_address start = runtime->objects.items[0].address;
    for (size_t i = 0; 2 * i + 1 < runtime->objects.count; i++)
        PUSH(&runtime->ranges,
             ((struct hl_clr_moved_range){start + (2 * i + 1) * SIZE, start + i * SIZE, SIZE}));
    runtime_deliver(runtime, HL_CLR_GEN2);
    assert_ok(runtime->profiler->stopped);
    runtime_check(runtime);
}

static struct runtime *start(struct runtime *runtime, const char *table)
{
    *runtime = (struct runtime){{1}};
    assert_ok(runtime_start(runtime, table, NULL, &system_allocator));
    return runtime;
}

TEST(every_table_tells_more_kinds_apart_than_16_bits_can)
{
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        struct runtime runtime;
        allocate_in_a_row(start(&runtime, tables[table]), 140000, UINT64_MAX);
        keep_every_other(&runtime);
        keep_every_other(&runtime);
        runtime_destroy(&runtime);
    }
}

TEST(neighbours_in_the_compact_table_may_be_born_ages_apart)
{
    struct runtime runtime;
    struct id_table *table = start(&runtime, "side-table")->profiler->state;
    for (unsigned bits = 38; bits < 63; bits++) {
        allocate_in_a_row(&runtime, 100, 3);
        table->ids_taken += UINT64_C(1) << bits;
        keep_every_other(&runtime);
    }
    runtime_destroy(&runtime);
}

/* A block for each survivor would take over 100 bytes each. */
TEST(the_compact_table_stays_small_while_a_collector_reorders_every_object)
{
    enum { COUNT = 20000, STRIDE = 7919 }; /* a prime, so no two land in one place */
    struct runtime runtime;
    hl_address first = allocate_in_a_row(start(&runtime, "side-table"), COUNT, 3);
    for (int collection = 0; collection < 2; collection++) {
        for (uint64_t i = 0; i < COUNT; i++)
            PUSH(&runtime.ranges, ((struct hl_clr_moved_range){
                                      first + i * SIZE, first + i * STRIDE % COUNT * SIZE, SIZE}));
        runtime_deliver(&runtime, HL_CLR_GEN2);
        assert_ok(runtime.profiler->stopped);
        runtime_check(&runtime);
    }
    assert_in_range(runtime.profiler->own.peak / COUNT, 16, 64);
    runtime_destroy(&runtime);
}

TEST(a_baseline_stops_before_its_ids_repeat)
{
    struct runtime runtime;
    struct baseline *baseline = start(&runtime, "side-hash")->profiler->state;
    baseline->serials_taken = (UINT64_C(1) << SERIAL_BITS) - 2000;
    allocate_in_a_row(&runtime, 2000, 1);
    assert_status(runtime.profiler->stopped, HL_LIMIT);
    runtime_destroy(&runtime);
}

TEST(the_compact_table_refuses_an_address_that_it_would_round)
{
    struct runtime runtime;
    hl_address first = allocate_in_a_row(start(&runtime, "side-table"), 1, 1);
    PUSH(&runtime.births, ((struct object){first + SIZE + 4, 1, SIZE}));
    runtime_announce(&runtime);
    assert_status(runtime.profiler->stopped, HL_INVALID);
    runtime_destroy(&runtime);
}

/* This runtime knows the size of no object but the one that it has named as new. */
static void announce_without_size(struct runtime *runtime, hl_address object)
{
    runtime->threads[0]->newborn = 0;
    clr_object_allocated(runtime->threads[0], object, 1, false);
}

TEST(the_compact_table_gives_no_answer_for_an_object_whose_size_it_could_not_read)
{
    struct runtime runtime;
    announce_without_size(start(&runtime, "side-table"), SIZE);
    assert_status(runtime.profiler->stopped, HL_UNSUPPORTED);
    runtime_destroy(&runtime);

    for (int lists = 0; lists < 2; lists++) {
        hl_address second = allocate_in_a_row(start(&runtime, "side-table"), 1, 1) + SIZE;
        announce_without_size(&runtime, second);
        struct hl_tracked found;
        struct hl_live live = {.size = sizeof live};
        assert_status(
            lists ? hl_profiler_live(runtime.profiler, &live)
                  : profiler_find(runtime.profiler, runtime.threads[0], second, NULL, &found),
            HL_INVALID);
        assert_non_null(strstr(runtime.profiler->stop_reason.message, "cannot read a size"));
        runtime_destroy(&runtime);
    }
}

TEST(the_compact_table_takes_under_3_bytes_an_object_and_6_with_type_and_size)
{
    struct runtime runtime;
    allocate_in_a_row(start(&runtime, "side-table"), 100000, 100);
    keep_every_other(&runtime);
    assert_in_range(runtime.profiler->identity.bytes, 1, 3 * runtime.objects.count);
    assert_in_range(runtime.profiler->own.bytes, 1, 6 * runtime.objects.count);
    runtime_deliver(&runtime, HL_CLR_GEN2);
    assert_int_equal(runtime.objects.count, 0);
    assert_in_range(runtime.profiler->identity.bytes, 0, KIB + sizeof(struct nursery));
    runtime_destroy(&runtime);
}

static uint64_t touched_by_a_young_collection(size_t old_objects)
{
    struct runtime runtime;
    allocate_in_a_row(start(&runtime, "side-table"), 2 * old_objects, 1);
    keep_every_other(&runtime);
    struct region *young = &runtime.regions[0];
    *young = (struct region){young->start, young->start + 10 * SIZE, HL_CLR_GEN0};
    for (size_t i = 1; i < REGIONS; i++)
        runtime.regions[i].generation = HL_CLR_GEN2;
    for (hl_address address = young->start; address < young->end; address += SIZE)
        PUSH(&runtime.births, ((struct object){address, 1, SIZE}));
    runtime_announce(&runtime);
    PUSH(&runtime.ranges, ((struct hl_clr_moved_range){young->start + SIZE, young->start, SIZE}));
    struct hl_costs before = {.size = sizeof before}, after = before;
    hl_profiler_costs(runtime.profiler, &before);
    runtime_deliver(&runtime, HL_CLR_GEN0);
    hl_profiler_costs(runtime.profiler, &after);
    runtime_destroy(&runtime);
    return after.touched - before.touched;
}

TEST(a_young_collection_touches_none_of_the_old_heap)
{
    uint64_t touched = touched_by_a_young_collection(3000);
    assert_in_range(touched, 10, 20);
    assert_int_equal(touched_by_a_young_collection(30000), touched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_table_follows_hostile_range_events),
        cmocka_unit_test(every_table_follows_hostile_callbacks_from_real_threads),
        cmocka_unit_test(every_table_follows_a_small_share),
        cmocka_unit_test(portable_and_vector_kernels_give_the_same_ids_memory_and_work),
        cmocka_unit_test(every_table_stops_cleanly_at_whichever_allocation_fails),
        cmocka_unit_test(every_table_tells_more_kinds_apart_than_16_bits_can),
        cmocka_unit_test(neighbours_in_the_compact_table_may_be_born_ages_apart),
        cmocka_unit_test(the_compact_table_stays_small_while_a_collector_reorders_every_object),
        cmocka_unit_test(a_baseline_stops_before_its_ids_repeat),
        cmocka_unit_test(the_compact_table_refuses_an_address_that_it_would_round),
        cmocka_unit_test(
            the_compact_table_gives_no_answer_for_an_object_whose_size_it_could_not_read),
        cmocka_unit_test(the_compact_table_takes_under_3_bytes_an_object_and_6_with_type_and_size),
        cmocka_unit_test(a_young_collection_touches_none_of_the_old_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
