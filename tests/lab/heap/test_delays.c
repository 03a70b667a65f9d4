#include "lab/run/gc_history.h"
#include "tests/support/support.h"

static void a_moment_counts_once_however_many_threads_wait(void **state)
{
    (void)state;
    struct gc_delays delays = {0};
    gc_delays_add(&delays, 10, 20);
    gc_delays_add(&delays, 30, 40);
    gc_delays_add(&delays, 35, 45);
    assert_int_equal(delays.total_ns, 25);
    gc_delays_add(&delays, 5, 50);
    assert_int_equal(delays.total_ns, 45);
    assert_int_equal(delays.longest_ns, 45);
    assert_int_equal(delays.count, 4);
}

static void stretches_that_are_forgotten_stay_in_the_total(void **state)
{
    (void)state;
    struct gc_delays delays = {0};
    for (uint64_t i = 0; i < 1000; i++) {
        gc_delays_add(&delays, 10 * i, 10 * i + 2);
        gc_delays_add(&delays, 10 * i + 1, 10 * i + 3);
    }
    assert_int_equal(delays.total_ns, 3000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moment_counts_once_however_many_threads_wait),
        cmocka_unit_test(stretches_that_are_forgotten_stay_in_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
