/* The Lisp's tests. Each runs under the referee, with a profiler attached, so that it also fails on
 * a forgotten root, a store around the barrier, or a wrong answer from the profiler. */
#include "lisp.h"

#include <heaplab/strategies.h>
#include <heaplab/verdict.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct lisp lisp;
static hl_profiler *profiler;

/* A collection before every allocation makes every forgotten root stale. */
static int start(void **settings)
{
    struct hl_vm_config config = {.size = sizeof config,
                                  .settings = *settings ? *settings : "vm.referee=1 gc.every=1"};
    hl_vm *vm;
    assert_int_equal(hl_vm_create(&config, &vm, NULL), HL_OK);
    assert_int_equal(hl_vm_attach(vm, hl_strategy_named("side-table"), NULL, &profiler, NULL),
                     HL_OK);
    assert_true(lisp_open(&lisp, vm));
    return 0;
}

static int destroy(void **state)
{
    (void)state;
    hl_vm_destroy(lisp.vm);
    return 0;
}

/* The printed value, or the error. */
static const char *run(const char *source)
{
    static char printed[256];
    FILE *out = fmemopen(printed, sizeof printed, "w");
    bool succeeded = lisp_run(&lisp, source, out);
    fclose(out);
    return succeeded ? printed : lisp.error;
}

static void expect(const char *source, const char *expected)
{
    const char *result = run(source);
    struct hl_error finding;
    if (hl_verify(lisp.vm, &finding) != HL_OK)
        fail_msg("%s", finding.message);
    assert_string_equal(result, expected);
}

static void it_reads_and_prints(void **state)
{
    (void)state;
    expect("'(a (1 -2) () 'b) ; a comment", "(a (1 -2) () (quote b))");
    expect("(cons 1 (cons 2 3))", "(1 2 . 3)");
    expect("car", "<Primitive>");
}

static void functions_recurse(void **state)
{
    (void)state;
    expect("(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))", "fib");
    expect("(fib 8)", "21");
}

static void a_closure_keeps_its_variables(void **state)
{
    (void)state;
    expect("(define (stack items) (lambda (item) (set! items (cons item items))))"
           "(define push (stack ()))"
           "(push 'a) (collect) (push 'b) (push 'c)",
           "(c b a)");
}

static void an_error_leaves_the_lisp_usable(void **state)
{
    (void)state;
    expect("(define (f x) (car x)) (f 1)", "expected a pair");
    expect("(f)", "f was given the wrong number of arguments");
    expect("(g)", "g is not defined");
    expect("(f '(1", "the text ends too soon");
    expect("(define (forever) (forever)) (forever)", "the stack is full");
    expect("(f '(1))", "1");
}

static double live_objects(void)
{
    struct hl_live live = {.size = sizeof live};
    expect("(collect)", "()");
    assert_int_equal(hl_profiler_live(profiler, &live), HL_OK);
    return live.objects;
}

static void a_list_of_numbers_costs_only_its_pairs(void **state)
{
    (void)state;
    expect("(define kept ()) (define n 0)", "n");
    double before = live_objects();
    expect("(while (< n 5000) (set! kept (cons n kept)) (set! n (+ n 1))) (car kept)", "4999");
    assert_true(live_objects() == before + 5000);
    expect("(set! kept ())", "()");
    assert_true(live_objects() == before);

    struct hl_judgement judgement = {.size = sizeof judgement};
    hl_vm_shut_down(lisp.vm);
    assert_int_equal(hl_profiler_verdict(profiler, &judgement), HL_OK);
    assert_int_equal(judgement.verdict, HL_VERDICT_EXACT);
    assert_int_equal(judgement.misuses, 0);
}

/* (wrap x) should give (x), but `item` is a C variable, and is stale after hl_new. */
static hl_ref careless_wrap(struct lisp *caller, hl_ref *arguments)
{
    hl_ref item = lisp_car(caller, *arguments), pair = NULL;
    lisp_check(caller, hl_new(caller->thread, caller->pair, &pair));
    hl_store(caller->thread, pair, CAR, item);
    return pair;
}

static void the_referee_finds_a_forgotten_root(void **state)
{
    (void)state;
    struct hl_error finding;
    assert_true(lisp_add_primitive(&lisp, "wrap", careless_wrap));
    run("(define (make) (cons 1 2)) (define (use) (wrap (make))) (use) 0");
    assert_int_equal(hl_verify(lisp.vm, &finding), HL_CORRUPT);
    assert_non_null(strstr(finding.message, "slot 0 (car) of object"));
    assert_non_null(strstr(finding.message, "(Pair, allocated by use)"));
    assert_non_null(strstr(finding.message, "(Pair, allocated by make), which collection"));
}

#define TEST(name, settings) \
    cmocka_unit_test_prestate_setup_teardown(name, start, destroy, settings)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_reads_and_prints, NULL),
        TEST(functions_recurse, NULL),
        TEST(a_closure_keeps_its_variables, NULL),
        TEST(an_error_leaves_the_lisp_usable, "vm.referee=1 gc.every=1 vm.stack=256"),
        TEST(a_list_of_numbers_costs_only_its_pairs, "vm.referee=1 gc.gen0=32k"),
        TEST(the_referee_finds_a_forgotten_root, NULL),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
