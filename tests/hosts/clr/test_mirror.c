#include "hosts/clr/mirror.h"
#include "tests/support/support.h"

/* Memory is never unmapped, so each test has an address of its own. */
#define HEAP(number) (UINT64_C(0x7A0000000000) + (number)*64 * GIB)

static uint64_t *word(hl_address address)
{
    return (uint64_t *)object_id(address); // NOLINT(performance-no-int-to-ptr)
}

static void put(struct mirror *mirror, hl_address object, uint64_t bytes, struct head head)
{
    assert_ok(mirror_map(mirror, object, bytes));
    mirror_describe(object, bytes, head.type, head.length);
    *word(object - 8) = head.header;
    assert_ok(mirror_follow(mirror, object));
}

static void assert_head(hl_address object, struct head head)
{
    assert_int_equal(*word(object - 8), head.header);
    assert_int_equal(*word(object), head.type);
    assert_int_equal(*word(object + 8), head.length);
}

TEST(ranges_may_swap_places_and_the_dead_are_erased)
{
    struct mirror mirror = {0};
    hl_address a = HEAP(1), b = a + 32, dead = a + 64;
    put(&mirror, a, 32, (struct head){11, 12, 13});
    put(&mirror, b, 32, (struct head){21, 22, 23});
    put(&mirror, dead, 32, (struct head){31, 32, 33});

    assert_ok(mirror_lift(&mirror, (struct hl_clr_moved_range){a, b, 32}));
    assert_ok(mirror_lift(&mirror, (struct hl_clr_moved_range){b, a, 32}));
    mirror_erase(&mirror, a, 96);
    assert_ok(mirror_land(&mirror));

    assert_head(b, (struct head){11, 12, 13});
    assert_head(a, (struct head){21, 22, 23});
    assert_head(dead, (struct head){0});
    assert_false(mirror_follows(&mirror, dead));
    mirror_free(&mirror);
}

TEST(the_smallest_object_leaves_its_neighbours_header_behind)
{
    struct mirror mirror = {0};
    hl_address small = HEAP(2), next = small + 16, away = small + 5 * MIB;
    put(&mirror, next, 24, (struct head){21, 22, 23});
    put(&mirror, small, 16, (struct head){11, 12, 0});

    assert_ok(mirror_lift(&mirror, (struct hl_clr_moved_range){small, away, 16}));
    assert_ok(mirror_land(&mirror));

    assert_head(away, (struct head){11, 12, 0});
    assert_head(next, (struct head){21, 22, 23});
    mirror_free(&mirror);
}

TEST(a_range_of_gigabytes_maps_only_what_is_there)
{
    struct mirror mirror = {0};
    hl_address object = HEAP(3) + 5 * GIB;
    put(&mirror, object, 24, (struct head){1, 2, 3});

    assert_ok(mirror_lift(&mirror, (struct hl_clr_moved_range){HEAP(3), HEAP(4), 5 * GIB + 24}));
    assert_ok(mirror_land(&mirror));

    assert_head(HEAP(4) + 5 * GIB, (struct head){1, 2, 3});
    assert_int_equal(mirror.chunks.count, 4);
    mirror_free(&mirror);
}

TEST(two_addresses_may_not_share_an_id)
{
    struct mirror mirror = {0};
    hl_address low = object_id(HEAP(5));
    assert_int_equal(mirror_address(&mirror, low), HEAP(5));
    assert_ok(mirror_map(&mirror, low, 24));
    assert_int_equal(mirror_address(&mirror, low), low);
    assert_status(mirror_map(&mirror, HEAP(5), 24), HL_UNSUPPORTED);
    assert_contains(mirror.failure.message, "the same ObjectID");
    mirror_free(&mirror);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_may_swap_places_and_the_dead_are_erased),
        cmocka_unit_test(the_smallest_object_leaves_its_neighbours_header_behind),
        cmocka_unit_test(a_range_of_gigabytes_maps_only_what_is_there),
        cmocka_unit_test(two_addresses_may_not_share_an_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
