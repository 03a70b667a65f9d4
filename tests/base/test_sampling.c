#include "base/sampling.h"
#include "tests/support/support.h"

#include <math.h>

TEST(the_chance_matches_libm)
{
    for (uint64_t size = 16; size < 100 * MIB; size += size / 7) {
        double expected = -expm1(-(double)size / (double)(512 * KIB));
        assert_true(fabs(sampling_chance(size, 512 * KIB) - expected) <= 1e-13 * expected);
    }
    assert_true(sampling_chance(16, 0) == 1);
}

TEST(gaps_are_the_exponential_quantiles_of_the_stream)
{
    struct random stream = random_stream(test_seed(), "gaps"), twin = stream;
    for (int i = 0; i < 100000; i++) {
        double exact = -log(random_unit(&twin)) * (double)GIB;
        double rounded_up_by = (double)sampling_gap(&stream, GIB) - exact;
        assert_true(rounded_up_by > -1e-4 && rounded_up_by < 1 + 1e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chance_matches_libm),
        cmocka_unit_test(gaps_are_the_exponential_quantiles_of_the_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
