#include "adapters/common/recycler.h"
#include "base/random.h"
#include "tests/support/support.h"

TEST(a_freed_block_serves_the_next_request_without_the_source)
{
    struct rationed_allocator source;
    struct recycler recycler;
    rationed_init(&source, 1);
    recycler_init(&recycler, &source.allocator, MIB);
    void *first = memory_take(&recycler.allocator, 4090);
    memory_free(&recycler.allocator, first, 4090);

    assert_ptr_equal(memory_take(&recycler.allocator, 4096), first);
    assert_null(memory_take(&recycler.allocator, 4096));
    memory_free(&recycler.allocator, first, 4096);
    recycler_destroy(&recycler);
    assert_int_equal(source.held_bytes, 0);
}

TEST(blocks_that_are_grown_and_freed_do_not_pile_up)
{
    struct rationed_allocator source;
    struct recycler recycler;
    rationed_init(&source, UINT64_MAX);
    recycler_init(&recycler, &source.allocator, MIB);
    for (int i = 0; i < 100; i++) {
        void *block = memory_take(&recycler.allocator, 100);
        memory_free(&recycler.allocator, recycler.allocator.resize(&recycler, block, 100, 4096),
                    4096);
    }
    assert_int_equal(source.held_bytes, 4096);
    recycler_destroy(&recycler);
}

TEST(blocks_keep_their_contents_and_no_more_than_the_limit_is_kept)
{
    struct rationed_allocator source;
    struct recycler recycler;
    struct {
        uint8_t *bytes;
        size_t size;
    } blocks[64] = {0};
    struct random random = random_stream(test_seed(), "recycler");
    rationed_init(&source, UINT64_MAX);
    recycler_init(&recycler, &source.allocator, 100 * KIB);
    for (int step = 0; step < 20000; step++) {
        size_t i = random_below(&random, COUNT_OF(blocks));
        size_t size = random_one_in(&random, 2) ? 0 : random_below(&random, 20000);
        uint8_t *bytes =
            recycler.allocator.resize(&recycler, blocks[i].bytes, blocks[i].size, size);
        size_t kept = min_u64(size, blocks[i].size);
        assert_true(kept == 0 || (bytes[0] == i && bytes[kept - 1] == i));
        blocks[i].bytes = size ? memset(bytes, (int)i, size) : NULL;
        blocks[i].size = size;
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        memory_free(&recycler.allocator, blocks[i].bytes, blocks[i].size);
    assert_in_range(source.held_bytes, 1, 100 * KIB);
    recycler_destroy(&recycler);
    assert_int_equal(source.held_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_freed_block_serves_the_next_request_without_the_source),
        cmocka_unit_test(blocks_that_are_grown_and_freed_do_not_pile_up),
        cmocka_unit_test(blocks_keep_their_contents_and_no_more_than_the_limit_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
