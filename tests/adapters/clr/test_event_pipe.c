/* Payloads that a real runtime never sends, and batches larger than the agent's buffer. */
#include "adapters/clr/collections.h"
#include "tests/support/support.h"

enum { MOST_RANGES = 2677, RANGES_HEADER = 10 };

struct heard {
    struct hub hub;
    struct collections collections;
    struct census_plan census;
    uint64_t events, ranges;
    struct hl_clr_sample sample;
};

static void hear_moved(struct hl_env *env, uint32_t count, const struct hl_clr_moved_range ranges[])
{
    struct heard *heard = hub_runtime_of(env);
    heard->events++;
    for (uint32_t i = 0; i < count; i++, heard->ranges++) {
        assert_int_equal(ranges[i].old_start, 3 * heard->ranges);
        assert_int_equal(ranges[i].length, 3 * heard->ranges + 2);
    }
}

static void hear_sample(struct hl_env *env, const struct hl_clr_sample *sample)
{
    struct heard *heard = hub_runtime_of(env);
    heard->events++;
    heard->sample = *sample;
}

static hl_status subscribe(struct hl_env *env)
{
    TRY(env->clr->SetEventMask2(env, 0, HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, UINT64_MAX, 0);
}

static int set_up(void **state)
{
    static const struct hl_clr_callbacks callbacks = {.size = sizeof callbacks,
                                                      .Initialize = subscribe,
                                                      .GCBulkMovedObjectRanges = hear_moved,
                                                      .AllocationSampled = hear_sample};
    static const struct hl_strategy listener = {sizeof listener, "listener", .clr = &callbacks};
    static const struct hl_clr_info no_queries = {sizeof no_queries};
    static const struct hub_backend backend = {.clr = &no_queries};
    struct heard *heard = *state = test_calloc(1, sizeof *heard);
    assert_ok(hub_init(&heard->hub, &backend, heard, &system_allocator));
    assert_ok(hub_attach(&heard->hub, &listener, &(struct settings){0}, 1, NULL, NULL));
    return 0;
}

static int tear_down(void **state)
{
    struct heard *heard = *state;
    hub_destroy(&heard->hub);
    test_free(heard);
    return 0;
}

/* From a block of just that size, so that the sanitizer sees a read past it. */
static bool deliver(struct heard *heard, enum runtime_event id, const uint8_t *payload, size_t size)
{
    uint8_t *copy = memory_take(&system_allocator, size + 1);
    assert_non_null(copy);
    memcpy(copy + 1, payload, size);
    bool whole = event_pipe_raise(&heard->collections, &heard->census, heard->hub.control, id,
                                  copy + 1, size);
    memory_free(&system_allocator, copy, size + 1);
    return whole;
}

static void write_ranges(uint8_t payload[], uint32_t count)
{
    memcpy(payload + 4, &count, sizeof count);
    for (uint64_t word = 0; word < 3 * (uint64_t)count; word++)
        memcpy(payload + RANGES_HEADER + 8 * word, &word, sizeof word);
}

TEST(the_largest_batch_arrives_whole_and_in_order)
{
    struct heard *heard = *state;
    static uint8_t payload[RANGES_HEADER + 24 * MOST_RANGES];
    write_ranges(payload, MOST_RANGES);
    assert_true(deliver(heard, GC_BULK_MOVED_OBJECT_RANGES, payload, sizeof payload));
    assert_int_equal(heard->ranges, MOST_RANGES);
}

TEST(a_batch_that_claims_too_many_ranges_gives_none)
{
    struct heard *heard = *state;
    static uint8_t payload[RANGES_HEADER + 24 * 1000];
    write_ranges(payload, 1000);
    assert_false(deliver(heard, GC_BULK_MOVED_OBJECT_RANGES, payload, sizeof payload - 1));
    assert_int_equal(heard->events, 0);
}

TEST(a_sample_is_raised_only_when_all_its_fields_are_there)
{
    struct heard *heard = *state;
    /* Heap, instance, class, the name "AB", address and size. */
    const uint8_t payload[36] = {[6] = 7, [14] = 'A', [16] = 'B', [20] = 0x40, [28] = 24};
    for (size_t size = 0; size < sizeof payload; size++)
        assert_false(deliver(heard, ALLOCATION_SAMPLED, payload, size));
    assert_int_equal(heard->events, 0);

    assert_true(deliver(heard, ALLOCATION_SAMPLED, payload, sizeof payload));
    assert_int_equal(heard->sample.type, 7);
    assert_int_equal(heard->sample.object, 0x40);
    assert_int_equal(heard->sample.bytes, 24);
    assert_int_equal(heard->sample.interval, 102400);
}

#define WITH_HUB(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_HUB(the_largest_batch_arrives_whole_and_in_order),
        WITH_HUB(a_batch_that_claims_too_many_ranges_gives_none),
        WITH_HUB(a_sample_is_raised_only_when_all_its_fields_are_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
