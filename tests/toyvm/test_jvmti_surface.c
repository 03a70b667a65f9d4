#include "tests/support/world.h"

#include <heaplab/jvmti.h>
#include <math.h>

/* A profiler that tags every sample with its number. */
static struct {
    int32_t interval;
    void (*on_sample)(struct hl_env *env, const struct hl_jvmti_sample *sample);
    uint64_t samples, frees, freed_tags, frees_at_finish, frees_at_death, inits;
    const struct hl_env *sampling_env, *freeing_env;
    hl_status call_in_finish, call_in_free, force_at_death;
    hl_jobject weak;
    uint64_t iterated, tag_sum;
} spy;

static hl_status OnLoad(struct hl_env *env)
{
    static const enum hl_jvmti_event events[] = {
        HL_JVMTI_VM_INIT, HL_JVMTI_VM_DEATH, HL_JVMTI_SAMPLED_OBJECT_ALLOC, HL_JVMTI_OBJECT_FREE,
        HL_JVMTI_GARBAGE_COLLECTION_FINISH};
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    assert_null(env->clr);
    assert_status(jvmti->SetEventNotificationMode(env, true, HL_JVMTI_OBJECT_FREE), HL_NOT_ENABLED);
    assert_ok(
        jvmti->AddCapabilities(env, 2 * HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS - 1));
    assert_status(jvmti->ForceGarbageCollection(env), HL_FORBIDDEN);
    assert_status(jvmti->SetHeapSamplingInterval(env, -1), HL_INVALID);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_ok(jvmti->SetEventNotificationMode(env, true, events[i]));
    return jvmti->SetHeapSamplingInterval(env, spy.interval);
}

static void VMInit(struct hl_env *env)
{
    (void)env;
    spy.inits++;
}

static void VMDeath(struct hl_env *env)
{
    spy.frees_at_death = spy.frees;
    spy.force_at_death = env->jvmti->ForceGarbageCollection(env);
}

static void SampledObjectAlloc(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    spy.sampling_env = env;
    assert_ok(env->jvmti->SetTag(env, sample->object, ++spy.samples));
    if (spy.on_sample)
        spy.on_sample(env, sample);
}

static void GarbageCollectionFinish(struct hl_env *env)
{
    uint32_t frames;
    spy.frees_at_finish = spy.frees;
    spy.call_in_finish = env->jvmti->GetStackTrace(env, 0, &frames, NULL);
}

static void ObjectFree(struct hl_env *env, uint64_t tag)
{
    spy.frees++;
    spy.freed_tags += tag;
    spy.freeing_env = env;
    spy.call_in_free = env->jvmti->ForceGarbageCollection(env);
}

static const struct hl_jvmti_callbacks callbacks = {
    .size = sizeof callbacks,
    .OnLoad = OnLoad,
    .VMInit = VMInit,
    .VMDeath = VMDeath,
    .SampledObjectAlloc = SampledObjectAlloc,
    .GarbageCollectionFinish = GarbageCollectionFinish,
    .ObjectFree = ObjectFree,
};

static hl_profiler *attach_spy(struct world *world, int32_t interval)
{
    memset(&spy, 0, sizeof spy);
    spy.interval = interval;
    return attach(
        world, &(struct hl_strategy){sizeof(struct hl_strategy), "spy", .jvmti = &callbacks}, NULL);
}

TEST(frees_come_late_on_another_thread_and_before_the_vm_dies)
{
    struct world world = world_new("");
    hl_profiler *profiler = attach_spy(&world, 0);
    make_garbage(&world, 10);
    for (int i = 0; i < 5; i++)
        new_node(&world, 0);
    collect(&world, HL_GEN2);
    assert_int_equal(spy.inits, 1);
    assert_int_equal(spy.frees, 0);
    assert_int_equal(costs_of(profiler).visits, 15);
    assert_true(costs_of(profiler).runtime_bytes >= 15 * 16);

    world_end(&world);
    assert_int_equal(spy.frees_at_death, 10);
    assert_int_equal(spy.freed_tags, 55);
    assert_ptr_not_equal(spy.freeing_env, spy.sampling_env);
    assert_status(spy.call_in_finish, HL_FORBIDDEN);
    assert_status(spy.call_in_free, HL_FORBIDDEN);
    assert_status(spy.force_at_death, HL_FORBIDDEN);
}

static void collect_and_flush(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    uint64_t tag = 0, bytes = 0;
    assert_ok(env->jvmti->ForceGarbageCollection(env));
    assert_int_equal(spy.frees, 0);
    assert_ok(env->jvmti->SetEventNotificationMode(env, false, HL_JVMTI_OBJECT_FREE));
    assert_int_equal(spy.frees, 3);
    assert_ok(env->jvmti->GetTag(env, sample->object, &tag));
    assert_ok(env->jvmti->GetObjectSize(env, sample->object, &bytes));
    assert_int_equal(tag, 4);
    assert_int_equal(bytes, NODE_SIZE);
}

TEST(a_collection_inside_the_allocation_callback_does_not_lose_the_object)
{
    struct world world = world_new("");
    attach_spy(&world, 0);
    hl_profiler *table = attach(&world, hl_strategy_named("side-table"), NULL);
    make_garbage(&world, 3);
    spy.on_sample = collect_and_flush;
    hl_ref *node = new_node(&world, 9);
    assert_int_equal(hl_generation_of(world.vm, *node), HL_GEN1);
    assert_int_equal(live_of(table).tracked, 1);
    world_end(&world);
}

static bool add_up(void *env, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    (void)type;
    assert_status(((struct hl_env *)env)->jvmti->ForceGarbageCollection(env), HL_FORBIDDEN);
    spy.iterated += bytes;
    spy.tag_sum += *tag;
    *tag = 0;
    return true;
}

static void iterate(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    (void)sample;
    assert_ok(env->jvmti->IterateThroughHeap(env, add_up, env));
}

TEST(iteration_meets_uncollected_garbage_and_can_change_tags)
{
    struct world world = world_new("");
    attach_spy(&world, 0);
    make_garbage(&world, 3);
    spy.on_sample = iterate;
    make_garbage(&world, 1);
    assert_int_equal(spy.iterated, 4 * NODE_SIZE);
    assert_int_equal(spy.tag_sum, 10);
    collect(&world, HL_GEN2);
    world_end(&world);
    assert_int_equal(spy.frees, 0);
}

static void watch_first_object(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    bool cleared = true;
    if (spy.samples == 1)
        assert_ok(jvmti->NewWeakGlobalRef(env, sample->object, &spy.weak));
    assert_ok(jvmti->IsSameObject(env, spy.weak, NULL, &cleared));
    assert_int_equal(cleared, spy.samples == 3);
    if (cleared) {
        assert_ok(jvmti->DeleteWeakGlobalRef(env, spy.weak));
        assert_status(jvmti->DeleteWeakGlobalRef(env, spy.weak), HL_INVALID);
    }
}

TEST(a_weak_reference_clears_without_notice)
{
    struct world world = world_new("");
    attach_spy(&world, 0);
    spy.on_sample = watch_first_object;
    hl_ref *first = new_node(&world, 0);
    collect(&world, HL_GEN2);
    make_garbage(&world, 1);
    *first = NULL;
    collect(&world, HL_GEN2);
    make_garbage(&world, 1);
    assert_int_equal(spy.samples, 3);
    world_end(&world);
}

/* Odd sizes, because the fast path counts padding and the sampler must not. */
TEST(an_object_is_sampled_with_the_chance_that_its_size_gives)
{
    static const uint64_t sizes[] = {17, 1001, 4096, 9000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct world world = world_new("gc.verify=0");
        attach_spy(&world, 4096);
        double chance = -expm1(-(double)sizes[i] / 4096), objects = floor(4000 / chance);
        for (uint64_t left = (uint64_t)objects; left > 0; left--)
            hl_pop(world.thread, new_sized(&world, sizes[i], 0));
        assert_true(fabs((double)spy.samples - objects * chance) <
                    4 * sqrt(objects * chance * (1 - chance)));
        world_end(&world);
    }
}

static void look_at_stack(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    hl_function_id frames[4] = {0};
    uint32_t count = 0;
    const char *name = "";
    assert_ok(env->jvmti->GetStackTrace(env, 4, &count, frames));
    assert_int_equal(count, 2);
    assert_ok(env->jvmti->GetMethodName(env, frames[0], &name));
    assert_string_equal(name, "Inner");
    assert_ok(env->jvmti->GetClassName(env, sample->type, &name));
    assert_string_equal(name, "Node");
}

TEST(a_stack_trace_starts_at_the_allocating_method)
{
    struct world world = world_new("");
    attach_spy(&world, 0);
    spy.on_sample = look_at_stack;
    hl_method *outer, *inner;
    assert_ok(hl_define_method(world.vm, "Outer", &outer));
    assert_ok(hl_define_method(world.vm, "Inner", &inner));
    assert_ok(hl_enter(world.thread, outer, 0, NULL));
    assert_ok(hl_enter(world.thread, inner, 0, NULL));
    make_garbage(&world, 1);
    assert_int_equal(spy.samples, 1);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frees_come_late_on_another_thread_and_before_the_vm_dies),
        cmocka_unit_test(a_collection_inside_the_allocation_callback_does_not_lose_the_object),
        cmocka_unit_test(iteration_meets_uncollected_garbage_and_can_change_tags),
        cmocka_unit_test(a_weak_reference_clears_without_notice),
        cmocka_unit_test(an_object_is_sampled_with_the_chance_that_its_size_gives),
        cmocka_unit_test(a_stack_trace_starts_at_the_allocating_method),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
