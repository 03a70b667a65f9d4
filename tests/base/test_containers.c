#include "base/bulk.h"
#include "base/map.h"
#include "base/meter.h"
#include "base/names.h"
#include "base/random.h"
#include "base/sort.h"
#include "tests/support/support.h"

TEST(a_map_agrees_with_an_array)
{
    struct random random = random_stream(test_seed(), "map");
    struct map map = {0};
    uint64_t expected[5000] = {0};
    for (uint64_t step = 1; step <= 100000; step++) {
        uint64_t key = random_between(&random, 1, COUNT_OF(expected) - 1);
        const uint64_t *found = map_find(&map, key);
        assert_int_equal(found ? *found : 0, expected[key]);
        if (random_one_in(&random, 2)) {
            assert_true(map_put(&system_allocator, &map, key, step));
            expected[key] = step;
        } else {
            assert_int_equal(map_remove(&map, key), expected[key] != 0);
            expected[key] = 0;
        }
    }
    map_free(&system_allocator, &map);
}

/* As a counter gives them; above other bits; from two threads in turn; and at random. */
static uint64_t id_numbered(unsigned layout, uint64_t number)
{
    const uint64_t ids[] = {number, number << 22 | mix64(number) >> 42,
                            number % 2 << 60 | (number + 1) / 2, mix64(number)};
    return ids[layout];
}

TEST(a_map_of_ids_agrees_with_an_array_and_finds_their_counter)
{
    struct random random = random_stream(test_seed(), "ids");
    for (unsigned layout = 0; layout < 4; layout++) {
        struct map map = {0};
        uint64_t expected[3000] = {0};
        for (uint64_t step = 1; step <= 30000; step++) {
            uint64_t number = random_between(&random, 1, COUNT_OF(expected) - 1);
            uint64_t id = id_numbered(layout, number);
            const uint64_t *found = map_find(&map, id);
            assert_int_equal(found ? *found : 0, expected[number]);
            if (random_one_in(&random, 2)) {
                assert_true(map_put_id(&system_allocator, &map, id, step));
                expected[number] = step;
            } else {
                assert_int_equal(map_remove(&map, id), expected[number] != 0);
                expected[number] = 0;
            }
        }
        if (layout < 3)
            assert_int_equal(map.id_shift, layout == 1 ? 22 : 0);
        map_free(&system_allocator, &map);
    }
}

TEST(a_bulk_block_keeps_its_bytes_as_it_grows_and_shrinks)
{
    const size_t sizes[] = {100, 3 * MIB + 1, 9 * MIB, HUGE_PAGE_SIZE, HUGE_PAGE_SIZE - 1, 5 * MIB};
    uint8_t *block = NULL;
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); size = sizes[i++]) {
        block = bulk_allocator.resize(NULL, block, size, sizes[i]);
        assert_non_null(block);
        if (size > 0) {
            assert_int_equal(block[0], i);
            assert_int_equal(block[min_u64(size, sizes[i]) - 1], i);
        }
        memset(block, (int)i + 1, sizes[i]);
    }
    assert_null(bulk_allocator.resize(NULL, block, size, SIZE_MAX / 16 * 15));
    assert_int_equal(block[size - 1], COUNT_OF(sizes));
    memory_free(&bulk_allocator, block, size);
}

TEST(a_sort_is_stable_at_every_length)
{
    struct random random = random_stream(test_seed(), "sort");
    struct {
        uint64_t key, position;
    } records[200];
    for (size_t count = 0; count <= COUNT_OF(records); count++) {
        uint64_t positions = 0;
        for (size_t i = 0; i < count; i++) {
            records[i].key = random_below(&random, 20);
            positions += mix64(records[i].position = i);
        }
        assert_true(sort_by_key(&system_allocator, records, count, sizeof *records));
        for (size_t i = 0; i < count; i++) {
            positions -= mix64(records[i].position);
            assert_true(i == 0 || records[i - 1].key * 1000 + records[i - 1].position <
                                      records[i].key * 1000 + records[i].position);
            size_t rank = count_up_to(records, count, sizeof *records, records[i].key);
            assert_true(rank > i && (rank == count || records[rank].key > records[i].key));
        }
        assert_int_equal(positions, 0);
    }
}

TEST(a_vector_that_cannot_grow_keeps_its_items)
{
    struct rationed_allocator rationed;
    rationed_init(&rationed, 1);
    VEC(int) numbers = {0};
    int next = 0;
    while (vec_push(&rationed.allocator, &numbers, next))
        next++;
    assert_true(next > 0);
    assert_int_equal(numbers.count, next);
    assert_int_equal(numbers.items[next - 1], next - 1);
    vec_free(&rationed.allocator, &numbers);
    assert_int_equal(rationed.held_bytes, 0);
}

TEST(a_name_and_its_prefix_are_different_names)
{
    struct names names = {0};
    uint32_t list, prefix, again;
    assert_true(names_intern(&system_allocator, &names, "List<T>", 7, &list));
    assert_true(names_intern(&system_allocator, &names, "List<T>", 4, &prefix));
    assert_true(names_intern(&system_allocator, &names, "List", 4, &again));
    assert_int_equal(list, 0);
    assert_int_equal(prefix, 1);
    assert_int_equal(again, 1);
    assert_string_equal(names.texts.items[1], "List");
    names_free(&system_allocator, &names);
}

TEST(a_total_peaks_when_its_parts_do_together)
{
    struct meter total, first, second;
    meter_init(&total, &system_allocator, NULL);
    meter_init(&first, &system_allocator, &total);
    meter_init(&second, &system_allocator, &total);
    memory_free(&first.allocator, memory_take(&first.allocator, 100), 100);
    meter_add(&second, 70);
    meter_add(&first, 40);
    assert_int_equal(first.peak, 100);
    assert_int_equal(total.bytes, 110);
    assert_int_equal(total.peak, 110);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(a_map_of_ids_agrees_with_an_array_and_finds_their_counter),
        cmocka_unit_test(a_bulk_block_keeps_its_bytes_as_it_grows_and_shrinks),
        cmocka_unit_test(a_sort_is_stable_at_every_length),
        cmocka_unit_test(a_vector_that_cannot_grow_keeps_its_items),
        cmocka_unit_test(a_name_and_its_prefix_are_different_names),
        cmocka_unit_test(a_total_peaks_when_its_parts_do_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
