/* A nursery must give back exactly what it was given, whichever form each entry took. */
#include "base/random.h"
#include "profilers/side_table/nursery.h"
#include "tests/support/support.h"

enum { BIRTHS = 20000 };

static struct birth draw_birth(struct random *random, hl_address previous_end, uint64_t rarity)
{
    static const uint64_t edges[] = {SIZE_MASK, SIZE_MASK + 1, 5 * GIB};
    struct birth birth = {previous_end, 0, random_between(random, 1, (UINT64_C(1) << 48) - 1)};
    birth.bytes = random_between(random, 16, 200);
    if (random_one_in(random, rarity))
        birth.address = 8 * random_between(random, 1, UINT64_C(1) << 44);
    if (random_one_in(random, rarity))
        birth.type <<= 16;
    if (random_one_in(random, rarity))
        birth.bytes = edges[random_below(random, COUNT_OF(edges))];
    return birth;
}

static void fill(struct nursery *nursery, struct birth given[BIRTHS], struct random *random,
                 uint64_t rarity)
{
    _Atomic hl_id ids_taken = 0;
    hl_address end = 8;
    for (size_t i = 0; i < BIRTHS; i++) {
        struct birth birth = draw_birth(random, end, rarity);
        assert_true(nursery_add_short(nursery, birth.address, birth.type, birth.bytes) ||
                    nursery_add_long(nursery, &system_allocator, &ids_taken, birth.address,
                                     birth.type, birth.bytes));
        assert_true(nursery_newest(nursery, &given[i]));
        birth.id = given[i].id;
        assert_memory_equal(&given[i], &birth, sizeof birth);
        assert_true(birth.id > (i ? given[i - 1].id : 0));
        end = end_of(birth.address, birth.bytes);
    }
}

TEST(every_birth_is_read_back_or_skipped_in_order)
{
    static struct birth given[BIRTHS];
    struct random random = random_stream(test_seed(), "nursery");
    for (uint64_t rarity = 2; rarity < 100000; rarity *= 8) {
        struct nursery nursery = {0};
        struct birth birth;
        size_t next = 0;
        fill(&nursery, given, &random, rarity);
        for (; nursery.oldest; nursery_drop_oldest_page(&nursery, &system_allocator)) {
            struct page_reader reader = read_page(&nursery, nursery.oldest);
            while (next_birth(&reader, &birth)) {
                assert_memory_equal(&birth, &given[next++], sizeof birth);
                hl_address limit = birth.address + random_below(&random, 64 * KIB);
                hl_id id = reader.id;
                for (size_t left = skip_births_below(&reader, limit); left > 0; left--, next++)
                    assert_true(given[next].address < limit && given[next].id == id++);
            }
        }
        assert_int_equal(next, BIRTHS);
        assert_false(nursery_newest(&nursery, &birth));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_birth_is_read_back_or_skipped_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
