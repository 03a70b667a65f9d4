/* <heaplab/table.h> as its users see it. test_side_tables.c holds the same table to hostile events.
 */
#include "tests/support/support.h"

#include <heaplab/table.h>
#include <pthread.h>

enum { SIZE = 48, YOUNG = 0x100000, OLD = 0x900000, THREADS = 3, EACH = 5000 };

struct tally {
    uint64_t count, id_sum;
};

static void tally_deaths(void *user, const uint64_t *ids, size_t count)
{
    struct tally *tally = user;
    tally->count += count;
    for (size_t i = 0; i < count; i++)
        tally->id_sum += ids[i];
}

static void tally_object(void *user, const struct hl_table_object *object)
{
    tally_deaths(user, &object->id, 1);
}

/* 0 if there is no object. */
static uint64_t id_at(const hl_table *table, uint64_t address)
{
    struct hl_table_object found = {.size = sizeof found};
    hl_status status = hl_table_find(table, address, &found);
    assert_status(status, found.id ? HL_OK : HL_NOT_FOUND);
    return found.id;
}

static hl_status move(hl_table *table, uint64_t from, uint64_t to, uint64_t length)
{
    return hl_table_moved(table, 1, &from, &to, &length);
}

static hl_table *table_with_writer(hl_table_writer **writer)
{
    hl_table *table;
    assert_ok(hl_table_create(NULL, &table));
    assert_ok(hl_table_add_writer(table, writer));
    return table;
}

struct worker {
    hl_table *table;
    uint64_t number, ids[EACH];
    bool failed;
};

/* The workers' objects alternate, and each worker makes its own from the top down in stretches. */
static uint64_t offset_of(uint64_t worker, uint64_t object)
{
    uint64_t position = EACH - 100 - object / 100 * 100 + object % 100;
    return (position * THREADS + worker) * SIZE;
}

static void *add_own(void *user)
{
    struct worker *worker = user;
    hl_table_writer *writer;
    worker->failed = hl_table_add_writer(worker->table, &writer) != HL_OK;
    for (uint64_t i = 0; i < EACH && !worker->failed; i++)
        worker->failed = hl_table_add(writer, YOUNG + offset_of(worker->number, i), 1, SIZE,
                                      &worker->ids[i]) != HL_OK;
    return NULL;
}

static void *move_own_odd_objects(void *user)
{
    struct worker *worker = user;
    for (uint64_t i = 1; i < EACH && !worker->failed; i += 2) {
        uint64_t offset = offset_of(worker->number, i);
        worker->failed = move(worker->table, YOUNG + offset, OLD + offset, SIZE) != HL_OK;
    }
    return NULL;
}

static void run_workers(struct worker workers[THREADS], void *(*work)(void *))
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_false(workers[i].failed);
    }
}

TEST(threads_add_objects_and_report_ranges_at_once)
{
    hl_table *table;
    assert_ok(hl_table_create(NULL, &table));
    struct worker workers[THREADS] = {{table, 0}, {table, 1}, {table, 2}};
    run_workers(workers, add_own);
    hl_table_begin_collection(table);
    assert_ok(hl_table_collected(table, YOUNG, THREADS * EACH * SIZE));
    run_workers(workers, move_own_odd_objects);
    struct tally wanted[2] = {0}, dead = {0}, living = {0};
    for (size_t worker = 0; worker < THREADS; worker++)
        for (size_t i = 0; i < EACH; i++) {
            assert_int_equal(id_at(table, YOUNG + offset_of(worker, i)), workers[worker].ids[i]);
            tally_deaths(&wanted[i % 2], &workers[worker].ids[i], 1);
        }
    assert_ok(hl_table_finish_collection(table, tally_deaths, &dead));
    for (size_t worker = 0; worker < THREADS; worker++)
        for (size_t i = 0; i < EACH; i++)
            assert_int_equal(id_at(table, OLD + offset_of(worker, i)),
                             i % 2 ? workers[worker].ids[i] : 0);
    assert_ok(hl_table_each(table, tally_object, &living));
    assert_memory_equal(&dead, &wanted[0], sizeof dead);
    assert_memory_equal(&living, &wanted[1], sizeof living);
    hl_table_destroy(table);
}

TEST(any_type_and_size_go_from_one_end_of_the_address_space_to_the_other)
{
    const uint64_t values[] = {0, 32767, 32768, 65535, (UINT64_C(1) << 48) - 1, UINT64_MAX};
    const uint64_t top = UINT64_MAX - 15;
    for (size_t i = 0; i < COUNT_OF(values) * COUNT_OF(values); i++) {
        uint64_t type = values[i / COUNT_OF(values)], bytes = values[i % COUNT_OF(values)], id;
        hl_table_writer *writer;
        hl_table *table = table_with_writer(&writer);
        assert_ok(hl_table_add(writer, 0, type, bytes, &id));
        for (uint64_t from = 0, trip = 0; trip < 2; from = top - from, trip++) {
            hl_table_begin_collection(table);
            assert_ok(hl_table_collected(table, 0, UINT64_MAX));
            assert_ok(move(table, from, top - from, 8));
            assert_ok(hl_table_finish_collection(table, NULL, NULL));
            struct hl_table_object found = {.size = sizeof found};
            assert_ok(hl_table_find(table, top - from, &found));
            assert_true(found.id == id && found.type == type && found.bytes == bytes);
            assert_int_equal(id_at(table, from), 0);
        }
        hl_table_destroy(table);
    }
}

TEST(a_call_that_is_refused_changes_nothing)
{
    hl_table_writer *writer;
    hl_table *table = table_with_writer(&writer);
    uint64_t id;
    assert_ok(hl_table_add(writer, YOUNG, 1, SIZE, &id));
    assert_status(hl_table_add(writer, YOUNG + SIZE + 4, 1, SIZE, NULL), HL_INVALID);
    assert_status(hl_table_collected(table, YOUNG, SIZE), HL_FORBIDDEN);
    assert_status(move(table, YOUNG, OLD, SIZE), HL_FORBIDDEN);
    assert_status(hl_table_finish_collection(table, NULL, NULL), HL_FORBIDDEN);
    assert_status(hl_table_find(table, YOUNG, &(struct hl_table_object){0}), HL_INVALID);

    hl_table_begin_collection(table);
    assert_ok(hl_table_collected(table, YOUNG, SIZE));
    hl_table_begin_collection(table);
    assert_status(hl_table_collected(table, YOUNG, UINT64_MAX), HL_INVALID);
    assert_status(hl_table_moved(table, 2, (uint64_t[]){YOUNG, OLD}, (uint64_t[]){OLD, YOUNG + 4},
                                 (uint64_t[]){SIZE, SIZE}),
                  HL_INVALID);
    assert_ok(hl_table_finish_collection(table, NULL, NULL));
    assert_int_equal(id_at(table, YOUNG), id);
    hl_table_destroy(table);
}

/* No collector does this, but a profiler with a fault may say so. */
TEST(ranges_that_land_on_each_other_leave_one_object_at_each_address)
{
    enum { WORDS = 8192, HEAPS = 10 };
    hl_table_writer *writer;
    hl_table *table = table_with_writer(&writer);
    for (uint64_t i = 0; i < HEAPS * WORDS; i++)
        assert_ok(hl_table_add(writer, YOUNG + 8 * i, 1, 8, NULL));
    hl_table_begin_collection(table);
    for (uint64_t i = 0; i < HEAPS; i++)
        assert_ok(move(table, YOUNG + 8 * WORDS * i, OLD, 8 * WORDS));
    assert_ok(hl_table_finish_collection(table, NULL, NULL));
    struct tally living = {0};
    assert_ok(hl_table_each(table, tally_object, &living));
    assert_int_equal(living.count, WORDS);
    hl_table_destroy(table);
}

static hl_status fill_and_collect(hl_table *table)
{
    hl_table_writer *writer;
    TRY(hl_table_add_writer(table, &writer));
    for (uint64_t i = 0, last = 0; i < 2000; i++) {
        hl_status status = hl_table_add(writer, YOUNG + i * SIZE, i % 50, SIZE, &last);
        if (status != HL_OK) {
            assert_int_equal(id_at(table, YOUNG + (i - 1) * SIZE), last);
            return status;
        }
    }
    hl_table_begin_collection(table);
    assert_ok(hl_table_collected(table, YOUNG, 2000 * SIZE));
    assert_ok(move(table, YOUNG + SIZE, OLD, 1500 * SIZE));
    hl_status status = hl_table_finish_collection(table, NULL, NULL);
    assert_status(hl_table_each(table, tally_object, &(struct tally){0}), status);
    if (status != HL_OK)
        assert_status(hl_table_add(writer, YOUNG + 2000 * SIZE, 1, SIZE, NULL), status);
    return status;
}

TEST(a_lack_of_memory_is_reported_and_nothing_leaks)
{
    struct rationed_allocator rationed;
    uint64_t allowance = 0;
    do {
        rationed_init(&rationed, allowance++);
        hl_table *table;
        hl_status status = hl_table_create(&rationed.allocator, &table);
        if (status == HL_OK)
            status = fill_and_collect(table);
        assert_status(status, rationed.refusals ? HL_NO_MEMORY : HL_OK);
        hl_table_destroy(table);
        assert_int_equal(rationed.held_bytes, 0);
    } while (rationed.refusals > 0);
    assert_true(allowance > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_add_objects_and_report_ranges_at_once),
        cmocka_unit_test(any_type_and_size_go_from_one_end_of_the_address_space_to_the_other),
        cmocka_unit_test(a_call_that_is_refused_changes_nothing),
        cmocka_unit_test(ranges_that_land_on_each_other_leave_one_object_at_each_address),
        cmocka_unit_test(a_lack_of_memory_is_reported_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
