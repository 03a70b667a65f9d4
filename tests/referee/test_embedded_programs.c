/* Random programs that use only the public API, under vm.referee=1. The referee must raise no
 * alarm, and the program and its profilers must see just what they see without it. The first
 * argument is the number of rounds. */
#include "base/random.h"
#include "tests/support/support.h"
#include "toyvm/host.h"

#include <heaplab/strategies.h>
#include <heaplab/verdict.h>
#include <inttypes.h>
#include <stdlib.h>

enum { THREADS = 2, LOCALS = 8, HANDLES = 12, PROFILERS = 3, STEPS = 1500 };

static unsigned long rounds = 1;

struct program {
    struct random random;
    const char *settings;
    uint64_t seed;
    hl_vm *vm;
    hl_thread *threads[THREADS];
    hl_ref *locals[THREADS];
    hl_type *plain, *finalized;
    hl_method *method;
    hl_handle handles[HANDLES], resurrected;
    hl_profiler *profilers[PROFILERS];
    uint64_t digest; /* of all that it has seen */
};

static uint32_t roll(struct program *program, uint64_t bound)
{
    return (uint32_t)random_below(&program->random, bound);
}

static void note(struct program *program, uint64_t number)
{
    program->digest = mix64(program->digest + number);
}

static bool has_payload(const struct program *program, hl_ref object)
{
    return hl_size_of(program->vm, object) >= 16 + 8 * (uint64_t)hl_slot_count(program->vm, object);
}

static hl_ref seen(struct program *program, hl_ref value)
{
    note(program, hl_is_object(value) ? hl_address_of(program->vm, value) : (uintptr_t)value);
    if (hl_is_object(value) && has_payload(program, value))
        note(program, ++*(uint64_t *)hl_payload(program->vm, value));
    return value;
}

static hl_ref *any_local(struct program *program)
{
    hl_ref *locals = program->locals[roll(program, THREADS)];
    return &locals[roll(program, LOCALS)];
}

static hl_ref any_value(struct program *program)
{
    if (roll(program, 6) == 0)
        return hl_immediate((intptr_t)random_next(&program->random));
    return seen(program, *any_local(program));
}

static void finalize(hl_thread *thread, hl_ref *object, void *user)
{
    struct program *program = user;
    assert_ok(hl_new(thread, program->plain, any_local(program)));
    hl_handle_set(program->vm, program->resurrected, seen(program, *object));
}

static void allocate(struct program *program, hl_thread *thread)
{
    hl_ref *local = any_local(program);
    uint32_t choice = roll(program, 60);
    if (choice == 0)
        assert_ok(hl_new_array(thread, program->plain, roll(program, 15000), local));
    else if (choice == 1)
        assert_ok(hl_new_in(thread, HL_POH, program->plain, 40, 2, local));
    else if (choice < 10)
        assert_ok(hl_new_sized(thread, program->plain, 16 + roll(program, 2000), 0, local));
    else
        assert_ok(hl_new(thread, choice < 15 ? program->finalized : program->plain, local));
}

static void access_slot(struct program *program, hl_thread *thread)
{
    hl_ref holder = *any_local(program), value = any_value(program), *local = any_local(program);
    if (!hl_is_object(holder) || !hl_slot_count(program->vm, holder))
        return;
    uint32_t slot = roll(program, hl_slot_count(program->vm, holder));
    if (roll(program, 3))
        hl_store(thread, holder, slot, value);
    else
        *local = seen(program, hl_load(holder, slot));
}

static void use_handle(struct program *program)
{
    hl_handle *handle = &program->handles[roll(program, HANDLES)];
    hl_ref key = any_value(program), value = any_value(program), *local = any_local(program);
    uint32_t choice = roll(program, 10);
    if (choice < 6)
        hl_handle_free(program->vm, *handle);
    if (choice <= HL_HANDLE_WEAK_LONG)
        assert_ok(hl_handle_new(program->vm, (enum hl_handle_kind)choice, key, handle));
    else if (choice < 6)
        assert_ok(hl_handle_new_dependent(program->vm, key, value, handle));
    else if (choice == 6)
        hl_handle_set(program->vm, *handle, key);
    else if (choice == 7)
        *local = seen(program, hl_handle_value(program->vm, *handle));
    else
        *local =
            seen(program, hl_handle_get(program->vm, choice == 8 ? *handle : program->resurrected));
}

static void call_and_throw(struct program *program, size_t number)
{
    hl_thread *thread = program->threads[number];
    hl_ref *inner;
    assert_ok(hl_catch(thread, NULL, &program->locals[number][0]));
    assert_ok(hl_enter(thread, program->method, 1, &inner));
    assert_ok(hl_new(thread, program->plain, inner));
    assert_ok(hl_throw(thread, *inner));
}

static void step(struct program *program)
{
    static const unsigned flags[] = {0, HL_COLLECT_SWEEP, HL_COLLECT_NOT_FORCED,
                                     HL_COLLECT_COMPACT | HL_COLLECT_COMPACT_LARGE};
    size_t number = roll(program, THREADS);
    hl_thread *thread = program->threads[number];
    uint32_t choice = roll(program, 200), variant = roll(program, 12);
    if (choice < 70)
        allocate(program, thread);
    else if (choice < 160)
        access_slot(program, thread);
    else if (choice < 190)
        use_handle(program);
    else if (choice < 194)
        call_and_throw(program, number);
    else if (choice < 196)
        assert_ok(hl_run_finalizers(thread));
    else if (choice < 199)
        assert_ok(hl_collect(thread, (enum hl_generation)(variant % 3), flags[variant / 3]));
    else
        assert_ok(hl_verify(program->vm, NULL));
}

/* One that tags headers refuses to come late, and then another is drawn. */
static void attach_any(struct program *program, hl_profiler **profiler)
{
    size_t count = 0;
    while (hl_strategy_at(count + 1))
        count++;
    for (hl_status status = HL_INVALID; status != HL_OK;) {
        const struct hl_strategy *strategy = hl_strategy_at(1 + roll(program, count));
        status = hl_vm_attach(program->vm, strategy, NULL, profiler, NULL);
    }
}

/* An allocation or a collection fails once there is a finding, and this says which. */
static void report(void *user, const char *finding)
{
    const struct program *program = user;
    print_error("%s, seed %" PRIu64 ": %s\n", program->settings, program->seed, finding);
}

static void open_program(struct program *program, const char *settings, uint64_t seed)
{
    struct hl_vm_config config = {sizeof config, settings, seed, .on_finding = report,
                                  .user = program};
    /* The second has no payload for the referee to know it by. */
    struct hl_type_spec plain = {sizeof plain, "Plain", .slots = 2, .payload = 8};
    struct hl_type_spec finalized = {sizeof finalized, "Finalized", .slots = 1,
                                     .finalizer = finalize, .user = program};
    *program = (struct program){random_stream(seed, "program"), settings, seed};
    assert_ok(hl_vm_create(&config, &program->vm, NULL));
    assert_ok(hl_define_type(program->vm, &plain, &program->plain));
    assert_ok(hl_define_type(program->vm, &finalized, &program->finalized));
    assert_ok(hl_define_method(program->vm, "Work", &program->method));
    assert_ok(hl_static(program->vm, "resurrected", &program->resurrected));
    for (size_t i = 0; i < THREADS; i++) {
        assert_ok(hl_thread_start(program->vm, &program->threads[i]));
        assert_ok(hl_enter(program->threads[i], program->method, LOCALS, &program->locals[i]));
    }
}

static uint64_t answers_checked;

/* Each profiler after the first attaches later, or with the first. */
static uint64_t run(const char *settings, uint64_t seed)
{
    struct program program;
    open_program(&program, settings, seed);
    for (size_t i = 0; i < PROFILERS; i++) {
        attach_any(&program, &program.profilers[i]);
        for (size_t left = i + 1 < PROFILERS ? roll(&program, 2) * STEPS / 3 : STEPS; left; left--)
            step(&program);
    }
    hl_vm_shut_down(program.vm);
    assert_ok(hl_verify(program.vm, NULL));
    for (size_t i = 0; i < PROFILERS; i++) {
        struct hl_costs costs = {.size = sizeof costs};
        struct hl_judgement judgement = {.size = sizeof judgement};
        hl_profiler_costs(program.profilers[i], &costs);
        note(&program, costs.callbacks);
        note(&program, costs.visits);
        hl_profiler_verdict(program.profilers[i], &judgement);
        answers_checked += judgement.answers_checked;
    }
    hl_vm_destroy(program.vm);
    return program.digest;
}

TEST(the_referee_raises_no_alarm_and_changes_nothing_under_any_schedule)
{
    static const char *const extras[] = {"gc.gen0=8k gc.gen1=8k gc.gen2=16k gc.loh=200k",
                                         "gc.every=17 gc.verify=1", "gc.gen0=32k referee.full=1",
                                         "gc.gen0=4k referee.quarantine=0"};
    struct random random = random_stream(test_seed(), "embedded");
    for (unsigned long round = 0; round < rounds; round++) {
        for (const struct hard_schedule *each = hard_schedules; each->name; each++) {
            struct hl_error settings;
            uint64_t seed = random_next(&random) >> 32;
            error_set(&settings, "%s %s gc.limit=256m", each->settings,
                      extras[seed % COUNT_OF(extras)]);
            uint64_t alone = run(settings.message, seed);
            error_append(&settings, " vm.referee=1");
            if (run(settings.message, seed) != alone)
                fail_msg("%s, seed %" PRIu64 ": the run has changed", settings.message, seed);
        }
    }
    assert_true(answers_checked > rounds * STEPS);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_referee_raises_no_alarm_and_changes_nothing_under_any_schedule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
