#include "tests/trace/toy_program.h"

#include "base/random.h"
#include "profilers/registry.h"

enum { THREADS = 3, KEPT = 400 };

struct program {
    hl_vm *vm;
    struct random random;
    hl_thread *threads[THREADS];
    hl_type *node, *bytes, *mortal;
    hl_method *methods[2];
    hl_handle kept[KEPT];
};

static void finalize(hl_thread *thread, hl_ref *object, void *user)
{
    (void)thread;
    (void)object;
    (void)user;
}

static hl_type *define(hl_vm *vm, struct hl_type_spec spec)
{
    hl_type *type = NULL;
    spec.size = sizeof spec;
    assert_ok(hl_define_type(vm, &spec, &type));
    return type;
}

static void set_up(struct program *program)
{
    hl_vm *vm = program->vm;
    program->node = define(vm, (struct hl_type_spec){.name = "Node", .slots = 2});
    program->bytes = define(vm, (struct hl_type_spec){.name = "Byte[]", .element_size = 1});
    program->mortal = define(vm, (struct hl_type_spec){.name = "Mortal", .finalizer = finalize});
    assert_ok(hl_define_method(vm, "Left", &program->methods[0]));
    assert_ok(hl_define_method(vm, "Right", &program->methods[1]));
    for (size_t i = 0; i < THREADS; i++)
        assert_ok(hl_thread_start(vm, &program->threads[i]));
    for (size_t i = 0; i < KEPT; i++)
        assert_ok(hl_handle_new(vm, i % 40 ? HL_HANDLE_STRONG : HL_HANDLE_PINNED, NULL,
                                &program->kept[i]));
}

static void allocate(struct program *program, hl_thread *thread, hl_ref *local)
{
    struct random *random = &program->random;
    hl_handle keeper = program->kept[random_below(random, KEPT)];
    uint64_t kind = random_below(random, 1000);
    if (kind < 700) {
        assert_ok(hl_new(thread, program->node, local));
        hl_store(thread, *local, 0, hl_handle_get(program->vm, keeper));
    } else if (kind < 720) {
        assert_ok(hl_new(thread, program->mortal, local));
    } else {
        uint64_t length = random_below(random, kind < 998 ? 1500 : 200000);
        assert_ok(hl_new_array(thread, program->bytes, length, local));
    }
    if (random_one_in(random, 5))
        hl_handle_set(program->vm, keeper, *local);
}

static void step(struct program *program)
{
    struct random *random = &program->random;
    hl_thread **thread = &program->threads[random_below(random, THREADS)];
    hl_ref *local = NULL;
    assert_ok(hl_enter(*thread, program->methods[random_below(random, 2)], 1, &local));
    allocate(program, *thread, local);
    uint64_t event = random_below(random, 3000);
    if (event < 3) {
        unsigned flags = (unsigned)random_below(random, 4);
        assert_ok(hl_collect(*thread, (enum hl_generation)event, flags));
        assert_ok(hl_run_finalizers(*thread));
    } else if (event < 10) {
        assert_ok(hl_catch(*thread, NULL, local));
        assert_ok(hl_throw(*thread, *local));
    }
    assert_ok(hl_leave(*thread));
    if (event > 2995) {
        hl_thread_end(*thread);
        assert_ok(hl_thread_start(program->vm, thread));
    }
}

void toy_run(hl_vm *vm, uint64_t seed, unsigned steps)
{
    struct program program = {vm, random_stream(seed, "program")};
    set_up(&program);
    for (unsigned i = 0; i < steps; i++)
        step(&program);
    assert_ok(hl_collect(program.threads[0], HL_GEN2, 0));
    hl_vm_shut_down(vm);
}

hl_vm *toy_create(const char *assignments, struct settings *settings)
{
    hl_vm *vm = NULL;
    *settings = (struct settings){0};
    assert_ok(vm_declare_settings(settings));
    assert_ok(strategies_declare_settings(settings));
    assert_ok(settings_parse(settings, "gc.gen0=256k", NULL));
    assert_ok(settings_parse(settings, assignments, NULL));
    assert_ok(vm_create(settings, 1, &system_allocator, &vm, NULL));
    return vm;
}

struct toy_result toy_profile(const struct hl_strategy *strategy, const char *assignments,
                              uint64_t seed, unsigned steps, const struct scratch *scratch)
{
    struct toy_result result = {{sizeof result.live}, {sizeof result.costs}};
    struct settings settings;
    hl_vm *vm = toy_create(assignments, &settings);
    hl_profiler *profiler = NULL;
    assert_ok(vm_attach(vm, strategy, &settings, &profiler, NULL));
    struct recorder *recorder =
        scratch ? record_into(scratch, vm_hub(vm), profiler, RECORDED_TOY) : NULL;
    toy_run(vm, seed, steps);
    if (recorder)
        recorder_census(recorder, vm_hub(vm)->control);
    hl_profiler_live(profiler, &result.live);
    hl_profiler_costs(profiler, &result.costs);
    hl_vm_destroy(vm);
    return result;
}
