/* Files that are cut short, damaged or malformed on purpose. None may crash the reader, replay or a
 * strategy, or make them take much memory. */
#include "base/meter.h"
#include "base/random.h"
#include "profilers/registry.h"
#include "tests/trace/toy_program.h"
#include "trace/sink.h"

#include <stdlib.h>
#include <unistd.h>

static uint64_t seed;
static struct scratch scratch;

static const struct {
    const char *strategy, *settings;
} kinds[] = {
    {"side-table", ""},
    {"header-tag", ""},
    {"sampled", "sample.interval=1k"},
    {"sampled", "sample.interval=1k profiler.surface=clr"},
};

typedef VEC(uint8_t) byte_list;

/* The records of a small recording, without its blocks. */
static byte_list record_plainly(size_t kind)
{
    byte_list plain = {0};
    struct blocks blocks;
    struct cursor records;
    toy_profile(hl_strategy_named(kinds[kind].strategy), kinds[kind].settings, seed, 2500,
                &scratch);
    assert_ok(blocks_open(&blocks, scratch.path, &system_allocator, NULL));
    while (blocks_next(&blocks, &records, NULL) == HL_OK)
        for (; records.at < records.end; records.at++)
            assert_true(vec_push(&system_allocator, &plain, *records.at));
    blocks_close(&blocks);
    assert_non_null(plain.items);
    return plain;
}

/* Writes good blocks around any bytes, a block for each `per_block` records. */
static void write_blocks(const byte_list *plain, size_t per_block)
{
    struct sink sink;
    sink_open(&sink, scratch_writer(&scratch), &system_allocator);
    struct cursor cursor = {plain->items, plain->items + plain->count};
    while (cursor.at < cursor.end) {
        const uint8_t *start = cursor.at;
        for (size_t i = 0; i < per_block && cursor.at < cursor.end; i++) {
            take_number(&cursor);
            take_bytes(&cursor);
        }
        for (; start < cursor.at; start++)
            assert_true(vec_push(&system_allocator, &sink.block, *start));
        sink_flush(&sink);
    }
    sink_close(&sink);
}

static struct replayed replay(size_t kind)
{
    struct meter meter;
    meter_init(&meter, &system_allocator, NULL);
    struct replayed replayed = replay_file(scratch.path, hl_strategy_named(kinds[kind].strategy),
                                           kinds[kind].settings, &meter.allocator);
    assert_int_equal(meter.bytes, 0);
    assert_true(meter.peak < 64 * MIB);
    assert_true(replayed.status == HL_OK || replayed.error.message[0]);
    return replayed;
}

TEST(a_file_cut_anywhere_opens_up_to_its_last_whole_block)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        byte_list plain = record_plainly(kind);
        write_blocks(&plain, 7);
        uint64_t objects = replay(kind).born.objects, shorter = 0;
        size_t whole = scratch_size(&scratch), step = whole / 150;
        for (size_t size = whole - 1; size > 400; size -= step) {
            assert_int_equal(ftruncate(scratch.file, (off_t)size), 0);
            struct replayed cut = replay(kind);
            assert_ok(cut.status);
            assert_contains(cut.warning.message, "it is cut short after byte");
            assert_string_equal(cut.breach.message, "");
            assert_string_equal(cut.finding.message, "");
            assert_true(cut.born.objects <= objects);
            shorter += cut.born.objects < objects;
            objects = cut.born.objects;
        }
        assert_true(shorter > 20);
        for (off_t size = 40; size >= 0; size--) {
            assert_int_equal(ftruncate(scratch.file, size), 0);
            assert_status(replay(kind).status, HL_INVALID);
        }
        vec_free(&system_allocator, &plain);
    }
}

TEST(no_flipped_bit_goes_unnoticed)
{
    struct random random = random_stream(seed, "flips");
    byte_list plain = record_plainly(0);
    for (int round = 0; round < 300; round++) {
        write_blocks(&plain, 100);
        size_t size = scratch_size(&scratch);
        off_t at = (off_t)(round < 60 ? (uint64_t)round : random_below(&random, size));
        uint8_t byte = 0;
        assert_int_equal(pread(scratch.file, &byte, 1, at), 1);
        byte ^= (uint8_t)(1 << random_below(&random, 8));
        assert_int_equal(pwrite(scratch.file, &byte, 1, at), 1);
        struct replayed damaged = replay(0);
        /* The reason for a halt is read only from a file that has no end. */
        bool unread = (size_t)at - offsetof(struct preamble, halt) < sizeof(uint32_t);
        assert_true(unread || damaged.status != HL_OK || damaged.warning.message[0]);
    }
    vec_free(&system_allocator, &plain);
}

TEST(nonsense_under_good_checksums_is_refused_or_survived)
{
    const char *effort = getenv("HEAPLAB_TEST_ROUNDS");
    uint64_t rounds = effort ? strtoull(effort, NULL, 10) : 400;
    struct random random = random_stream(seed, "nonsense");
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        byte_list plain = record_plainly(kind);
        uint64_t noticed = 0;
        for (uint64_t round = 0; round < rounds; round++) {
            uint8_t *at = &plain.items[random_below(&random, plain.count - 8)], saved[8];
            memcpy(saved, at, sizeof saved);
            for (uint64_t i = random_one_in(&random, 4) ? sizeof saved : 1; i-- > 0;)
                at[i] = random_one_in(&random, 3) ? 0xFF : (uint8_t)random_next(&random);
            write_blocks(&plain, SIZE_MAX);
            memcpy(at, saved, sizeof saved);
            struct replayed odd = replay(kind);
            noticed += odd.status != HL_OK || odd.warning.message[0] || odd.breach.message[0];
        }
        assert_true(noticed > rounds / 4);
        vec_free(&system_allocator, &plain);
    }
}

TEST(records_of_a_later_release_are_skipped)
{
    byte_list plain = record_plainly(0);
    uint64_t objects = replay(0).present.objects;
    static const uint8_t unknown_then_longer_end[] = {99, 3, 1, 2, 3, RECORD_END, 1, 42};
    plain.count -= 2;
    for (size_t i = 0; i < sizeof unknown_then_longer_end; i++)
        assert_true(vec_push(&system_allocator, &plain, unknown_then_longer_end[i]));
    write_blocks(&plain, SIZE_MAX);
    struct replayed later = replay(0);
    assert_string_equal(later.warning.message, "");
    assert_int_equal(later.present.objects, objects);
    vec_free(&system_allocator, &plain);
}

TEST(whichever_allocation_fails_a_status_comes_back_and_nothing_leaks)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const struct hl_strategy *strategy = hl_strategy_named(kinds[kind].strategy);
        toy_profile(strategy, kinds[kind].settings, seed, 1500, &scratch);
        struct rationed_allocator rationed = {.refusals = 1};
        for (uint64_t allowance = 0; rationed.refusals; allowance++) {
            rationed_init(&rationed, allowance);
            struct replayed starved =
                replay_file(scratch.path, strategy, kinds[kind].settings, &rationed.allocator);
            assert_true(starved.status == HL_OK || starved.status == HL_NO_MEMORY);
            assert_string_equal(starved.finding.message, "");
            assert_int_equal(rationed.held_bytes, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_anywhere_opens_up_to_its_last_whole_block),
        cmocka_unit_test(no_flipped_bit_goes_unnoticed),
        cmocka_unit_test(nonsense_under_good_checksums_is_refused_or_survived),
        cmocka_unit_test(records_of_a_later_release_are_skipped),
        cmocka_unit_test(whichever_allocation_fails_a_status_comes_back_and_nothing_leaks),
    };
    seed = test_seed();
    scratch = scratch_new();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
