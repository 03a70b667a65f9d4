#include "adapters/jvm/gc_log_line.h"
#include "tests/support/support.h"

#include <stdio.h>

static struct gc_log_line parse(struct gc_log_parser *parser, const char *text)
{
    static char line[GC_LOG_LINE_BYTES];
    snprintf(line, sizeof line, "[12345ns] %s", text);
    return gc_log_parse(parser, line);
}

static void expect_start(struct gc_log_parser *parser, const char *text, const char *name,
                         const char *cause, unsigned generation)
{
    struct gc_log_line line = parse(parser, text);
    assert_int_equal(line.kind, GC_LOG_STEP);
    assert_int_equal(line.time_ns, 12345);
    assert_string_equal(line.step.name, name);
    assert_string_equal(line.step.cause, cause);
    assert_int_equal(line.step.generation, generation);
}

static void a_first_line_gives_the_kind_and_cause(void **state)
{
    (void)state;
    struct gc_log_parser parser = {0};
    expect_start(&parser, "GC(0) Pause Full (System.gc())", "Pause Full", "System.gc()", 2);
    expect_start(&parser, "GC(1) Pause Young (Concurrent Start) (Metadata GC Threshold)",
                 "Pause Young (Concurrent Start)", "Metadata GC Threshold", 0);
    expect_start(&parser, "GC(2) Concurrent Mark Cycle", "Concurrent Mark Cycle",
                 "Metadata GC Threshold", 2);
    expect_start(&parser, "GC(3) Pause Young (Prepare Mixed) (G1 Evacuation Pause)",
                 "Pause Young (Prepare Mixed)", "G1 Evacuation Pause", 0);
    expect_start(&parser, "GC(4) Pause Young (Mixed) (G1 Evacuation Pause)", "Pause Young (Mixed)",
                 "G1 Evacuation Pause", 1);
    expect_start(&parser, "GC(5) Minor Collection (High Usage)", "Minor Collection", "High Usage",
                 0);
}

static void shenandoah_gives_the_cause_beforehand(void **state)
{
    (void)state;
    struct gc_log_parser parser = {0};
    parse(&parser, "Trigger: Explicit GC request (System.gc())");
    expect_start(&parser, "GC(0) Concurrent reset", "Concurrent Cycle", "System.gc()", 2);
    assert_int_equal(parse(&parser, "GC(0) Pause Init Mark (unload classes)").kind, GC_LOG_NOTHING);
    parse(&parser, "Trigger (Young): Free (6159K) is below minimum threshold (6553K)");
    expect_start(&parser, "GC(1) Concurrent reset (Young)", "Concurrent Cycle",
                 "Free is below minimum threshold", 0);
}

static void later_lines_give_pauses_and_sizes(void **state)
{
    (void)state;
    struct gc_log_parser parser = {0};
    struct gc_step step =
        parse(&parser, "GC(9) Pause Full (Ergonomics) 48M->29M(61M) 10,316ms").step;
    assert_true(step.id == 9 && step.pause_ns == 10316000 && step.garbage == GARBAGE_ALL);
    assert_true(step.before_bytes == 48 * MIB && step.after_bytes == 29 * MIB);
    step = parse(&parser, "GC(1) Minor Collection (Warmup) 8M(12%)->20M(31%) 0.009s").step;
    assert_true(step.pause_ns == 0 && step.after_bytes == 20 * MIB && step.garbage == GARBAGE_NONE);
    static const char major[] = "GC(2) Major Collection (Warmup) 8M(12%)->2M(3%) 0.009s";
    assert_int_equal(parse(&parser, major).step.garbage, GARBAGE_NONE);
    parse(&parser, "GC(2) Y: Young Generation (Promote All)");
    assert_int_equal(parse(&parser, major).step.garbage, GARBAGE_ALL);
    assert_int_equal(parse(&parser, "GC(1) O: Pause Mark End 0.009ms").step.pause_ns, 9000);
    assert_int_equal(parse(&parser, "GC(1) Concurrent marking 1.335ms").step.pause_ns, 0);
}

static void stalls_are_counted_once(void **state)
{
    (void)state;
    struct gc_log_parser parser = {0};
    assert_int_equal(parse(&parser, "Allocation Stall (pool (a) 1) 10.894ms").stall_ns, 10894000);
    assert_int_equal(parse(&parser, "      2 of    26 ms (  8.6%): main").stall_ns, 2000000);
    static const char *const others[] = {"      2 of    26 ms (  8.6%): <total>",
                                         "      2 of    26 ms (  8.6%): <average non-zero>",
                                         "  Critical: Allocation Stall  0.000 / 0.000  ms",
                                         "GC(3) Phase 1: Mark live objects 3.078ms",
                                         "GC(",
                                         ""};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(parse(&parser, others[i]).kind, GC_LOG_NOTHING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_line_gives_the_kind_and_cause),
        cmocka_unit_test(shenandoah_gives_the_cause_beforehand),
        cmocka_unit_test(later_lines_give_pauses_and_sizes),
        cmocka_unit_test(stalls_are_counted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
