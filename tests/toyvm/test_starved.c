/* Fails each allocation in turn, under every strategy: that one alone, and then all from it on. */
#include "tests/support/world.h"

struct trial {
    const struct hl_strategy *strategy;
    const char *profiler_settings, *vm_settings;
};

struct program {
    struct rationed_allocator rationed;
    hl_vm *vm;
    hl_profiler *profiler;
    hl_thread *thread;
    hl_type *type;
    hl_ref *locals;
};

/* A call that fails for lack of memory must have changed nothing, so it can be made again. */
#define INSIST(call)                                   \
    do {                                               \
        hl_status first_ = (call);                     \
        TRY(first_ == HL_NO_MEMORY ? (call) : first_); \
    } while (0)

static void do_nothing(hl_thread *thread, hl_ref *object, void *user)
{
    (void)thread;
    (void)object;
    (void)user;
}

static hl_status start(struct program *program, const struct trial *trial)
{
    char settings[256];
    snprintf(settings, sizeof settings, "%s gc.gen0=32k gc.region=128k gc.limit=16m vm.stack=64",
             trial->vm_settings);
    struct hl_vm_config config = {sizeof config, settings,
                                  .allocator = &program->rationed.allocator};
    struct hl_type_spec spec = {sizeof spec, "T", 1, .finalizer = do_nothing};
    hl_method *method;
    hl_handle handle;
    INSIST(hl_vm_create(&config, &program->vm, NULL));
    hl_vm *vm = program->vm;
    assert_non_null(vm);
    INSIST(hl_vm_attach(vm, trial->strategy, trial->profiler_settings, &program->profiler, NULL));
    INSIST(hl_thread_start(vm, &program->thread));
    INSIST(hl_define_type(vm, &spec, &program->type));
    INSIST(hl_define_method(vm, "M", &method));
    INSIST(hl_enter(program->thread, method, 2, &program->locals));
    INSIST(hl_static(vm, "S", &handle));
    assert_non_null(program->profiler);
    return HL_OK;
}

/* Keeps every third object, and through a dependent handle the one after every thirtieth. */
static hl_status step(struct program *program, uint64_t i)
{
    hl_thread *thread = program->thread;
    hl_ref *locals = program->locals;
    hl_handle handle;
    locals[1] = locals[0];
    if (i % 200 == 7)
        INSIST(hl_new_in(thread, HL_POH, program->type, 64, 1, locals));
    else
        INSIST(hl_new_sized(thread, program->type, i % 500 ? 100 + i % 7 : 90000, 1, locals));
    enum hl_handle_kind kind = i % 90 ? HL_HANDLE_STRONG : HL_HANDLE_PINNED;
    if (i % 3 == 0)
        INSIST(hl_handle_new(program->vm, kind, locals[0], &handle));
    if (i % 30 == 1)
        INSIST(hl_handle_new_dependent(program->vm, locals[1], locals[0], &handle));
    if (i % 30 == 2)
        INSIST(hl_handle_new(program->vm, HL_HANDLE_WEAK, locals[0], &handle));
    if (i % 300 == 0)
        INSIST(hl_run_finalizers(thread));
    return HL_OK;
}

enum { STEPS = 1200, KEPT = STEPS / 3 + STEPS / 30 };

static hl_status play(struct program *program, const struct trial *trial)
{
    TRY(start(program, trial));
    for (uint64_t i = 0; i < STEPS; i++)
        TRY(step(program, i));
    INSIST(hl_leave(program->thread));
    for (int round = 0; round < 3; round++) {
        INSIST(hl_collect(program->thread, HL_GEN2, HL_COLLECT_COMPACT_LARGE));
        INSIST(hl_run_finalizers(program->thread));
    }
    return HL_OK;
}

/* It may give up, and say so. It may not go on with a wrong count. */
static void check_answer(struct program *program, const struct trial *trial)
{
    struct hl_live live = {sizeof live};
    hl_status status = hl_profiler_live(program->profiler, &live);
    if (status == HL_NO_MEMORY)
        assert_true(program->rationed.refusals > 0);
    else if (!trial->strategy->list)
        assert_status(status, HL_UNSUPPORTED);
    else
        assert_ok(status);
    if (status == HL_OK && trial->strategy->answers & HL_ANSWERS_EXACT)
        assert_int_equal(live.tracked, KEPT);
}

static void fail_each_allocation(const struct trial *trial, bool only_once)
{
    struct program program = {.rationed.refusals = 1};
    for (uint64_t allowance = 0; program.rationed.refusals > 0; allowance++) {
        program = (struct program){0};
        rationed_init(&program.rationed, allowance);
        program.rationed.relents = only_once;
        hl_status status = play(&program, trial);
        assert_status(status, only_once || status == HL_OK ? HL_OK : HL_NO_MEMORY);
        assert_true(!program.vm || hl_verify(program.vm, NULL) == HL_OK);
        if (status == HL_OK)
            check_answer(&program, trial);
        hl_vm_destroy(program.vm);
        assert_int_equal(program.rationed.held_bytes, 0);
    }
}

static void starve(const struct hl_strategy *strategy, const char *profiler_settings,
                   const char *vm_settings)
{
    struct trial trial = {strategy, profiler_settings, vm_settings};
    printf("# %s %s %s\n", strategy->name, profiler_settings, vm_settings);
    fail_each_allocation(&trial, true);
    fail_each_allocation(&trial, false);
}

TEST(every_strategy_gives_up_or_stays_right)
{
    for (size_t i = 0; hl_strategy_at(i); i++)
        starve(hl_strategy_at(i), "", "");
    starve(hl_strategy_named("weak-handle"), "profiler.surface=jvmti", "");
    starve(hl_strategy_named("side-table"), "side.ranges=callbacks", "");
    starve(hl_strategy_named("priority"), "sample.interval=0 sample.queue=20", "");
    starve(hl_strategy_named("sampled"), "sample.interval=0", "");
    starve(hl_strategy_named("sampled"), "sample.interval=0 profiler.surface=clr", "");
}

TEST(so_does_the_vm_under_hard_schedules)
{
    starve(hl_strategy_named("side-table"), "",
           "gc.heaps=2 gc.compact=mixed gc.holdback=0.3 ranges.order=shuffled ranges.threads=3 "
           "ranges.cut=0.3 vm.unload=1 vm.handover=0.002");
    starve(hl_strategy_named("weak-handle"), "", "vm.background=1 gc.addresses=scattered");
    starve(hl_strategy_named("jvmti-tag"), "", "vm.frees=trickle vm.interrupt=0.005");
    starve(hl_strategy_named("side-table"), "", "gc.collector=copying gc.gen1=8k gc.gen2=32k");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_gives_up_or_stays_right),
        cmocka_unit_test(so_does_the_vm_under_hard_schedules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
