/* A word whose low bit is set comes through everything unchanged, and keeps nothing alive. */
#include "tests/support/world.h"

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>

static const char *const collectors[] = {"", "gc.compact=never", "vm.background=1",
                                         "gc.collector=copying", "vm.referee=1"};

/* The likeliest to be followed: it is one bit away from a reference. */
static hl_ref next_to(hl_ref object)
{
    return hl_immediate((intptr_t)((uintptr_t)object >> 1));
}

static void collect_in_every_way(struct world *world)
{
    for (enum hl_generation generation = HL_GEN0; generation <= HL_GEN2; generation++) {
        make_garbage(world, 10);
        collect(world, generation);
    }
    assert_ok(hl_collect(world->thread, HL_GEN2, HL_COLLECT_NOT_FORCED));
    make_garbage(world, 100);
}

TEST(numbers_come_back_from_immediates)
{
    const intptr_t numbers[] = {0, 1, -1, 42, HL_IMMEDIATE_MAX, HL_IMMEDIATE_MIN};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        hl_ref value = hl_immediate(numbers[i]);
        assert_true(hl_is_immediate(value) && !hl_is_object(value));
        assert_int_equal(hl_immediate_value(value), numbers[i]);
    }
    assert_false(hl_is_immediate(NULL) || hl_is_object(NULL));
}

TEST(slots_locals_handles_and_statics_keep_every_bit)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        struct world world = world_new(collectors[i]);
        hl_ref *old = new_node(&world, 1);
        collect(&world, HL_GEN2);
        hl_ref *young = new_node(&world, 2), *garbage = new_node(&world, 3);
        hl_handle watch = handle_to(&world, HL_HANDLE_WEAK, *garbage);
        hl_ref word = *garbage = next_to(*garbage);
        hl_store(world.thread, *old, 0, word);
        hl_store(world.thread, *young, 1, word);
        hl_handle handles[HL_HANDLE_WEAK_LONG + 2];
        for (enum hl_handle_kind kind = HL_HANDLE_STRONG; kind <= HL_HANDLE_WEAK_LONG; kind++)
            handles[kind + 1] = handle_to(&world, kind, word);
        assert_ok(hl_static(world.vm, "number", &handles[0]));
        hl_handle_set(world.vm, handles[0], word);

        collect_in_every_way(&world);
        assert_null(hl_handle_get(world.vm, watch));
        assert_ptr_equal(*garbage, word);
        assert_ptr_equal(hl_load(*old, 0), word);
        assert_ptr_equal(hl_load(*young, 1), word);
        for (size_t each = 0; each < COUNT_OF(handles); each++) {
            assert_ptr_equal(hl_handle_get(world.vm, handles[each]), word);
            assert_status(hl_handle_free(world.vm, handles[each]), each ? HL_OK : HL_INVALID);
            assert_status(hl_handle_free(world.vm, handles[each]), HL_INVALID);
        }
        world_end(&world);
    }
}

TEST(a_key_that_is_an_immediate_never_dies_and_a_value_goes_with_its_key)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        struct world world = world_new(collectors[i]);
        hl_handle by_number, to_number;
        make_garbage(&world, 10);
        hl_ref *key = new_node(&world, 1), *value = new_node(&world, 2);
        assert_ok(hl_handle_new_dependent(world.vm, hl_immediate(7), *value, &by_number));
        assert_ok(hl_handle_new_dependent(world.vm, *key, hl_immediate(8), &to_number));
        hl_handle watch = handle_to(&world, HL_HANDLE_WEAK, hl_pop(world.thread, value));

        collect_in_every_way(&world);
        assert_ptr_equal(hl_handle_get(world.vm, by_number), hl_immediate(7));
        assert_int_equal(*number_in(&world, hl_handle_value(world.vm, by_number)), 2);
        assert_ptr_equal(hl_handle_value(world.vm, to_number), hl_immediate(8));

        *key = NULL;
        assert_ok(hl_handle_free(world.vm, by_number));
        collect_in_every_way(&world);
        assert_null(hl_handle_value(world.vm, to_number));
        assert_null(hl_handle_get(world.vm, watch));
        world_end(&world);
    }
}

TEST(an_immediate_has_no_type_or_address_and_cannot_be_thrown)
{
    struct world world = world_new("");
    hl_method *method;
    hl_ref *locals;
    assert_null(hl_type_of(world.vm, hl_immediate(1)));
    assert_int_equal(hl_address_of(world.vm, hl_immediate(1)), 0);
    assert_ok(hl_define_method(world.vm, "Main", &method));
    assert_ok(hl_enter(world.thread, method, 1, &locals));
    assert_status(hl_throw(world.thread, hl_immediate(1)), HL_INVALID);
    assert_int_equal(hl_depth(world.thread), 1);
    world_end(&world);
}

/* What the two surfaces showed of the roots and the slots, leaving out nulls. */
static struct sightings {
    uint64_t roots, keys, values, references, followed;
} seen;

static void count_roots(struct hl_env *env, uint32_t count, const hl_address objects[],
                        const uint32_t kinds[], const uint32_t flags[], const uint64_t ids[])
{
    (void)env, (void)kinds, (void)flags, (void)ids;
    for (uint32_t i = 0; i < count; i++)
        seen.roots += objects[i] != 0;
}

static void count_dependents(struct hl_env *env, uint32_t count, const hl_address keys[],
                             const hl_address values[], const uint64_t ids[])
{
    (void)env, (void)keys, (void)ids;
    seen.keys += count;
    for (uint32_t i = 0; i < count; i++)
        seen.values += values[i] != 0;
}

static bool count_references(struct hl_env *env, hl_address object, hl_class_id type,
                             uint32_t count, const hl_address references[])
{
    (void)env, (void)object, (void)type, (void)references;
    seen.references += count;
    return true;
}

static hl_status monitor_gc(struct hl_env *env)
{
    return env->clr->SetEventMask2(env, HL_CLR_MONITOR_GC, 0);
}

static enum hl_jvmti_visit count_followed(void *user, const struct hl_jvmti_reference *reference)
{
    (void)user, (void)reference;
    seen.followed++;
    return HL_JVMTI_FOLLOW;
}

static hl_status follow_at_once(struct hl_env *env)
{
    TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS));
    return env->jvmti->SetEventNotificationMode(env, true, HL_JVMTI_VM_INIT);
}

static void follow(struct hl_env *env)
{
    assert_ok(env->jvmti->FollowReferences(env, NULL, count_followed, NULL));
}

TEST(profilers_are_shown_only_the_objects)
{
    static const struct hl_clr_callbacks clr = {
        sizeof clr, .Initialize = monitor_gc, .RootReferences2 = count_roots,
        .ConditionalWeakTableElementReferences = count_dependents,
        .ObjectReferences = count_references};
    static const struct hl_jvmti_callbacks jvmti = {sizeof jvmti, .OnLoad = follow_at_once,
                                                    .VMInit = follow};
    struct world world = world_new("");
    hl_handle handle;
    hl_ref *holder = new_node(&world, 1), *value = new_node(&world, 2);
    hl_store(world.thread, *holder, 0, next_to(*holder));
    handle_to(&world, HL_HANDLE_STRONG, next_to(*holder));
    assert_ok(hl_handle_new_dependent(world.vm, *holder, next_to(*value), &handle));
    assert_ok(hl_handle_new_dependent(world.vm, next_to(*holder), *value, &handle));
    *value = next_to(*value);

    attach(&world, &(struct hl_strategy){sizeof(struct hl_strategy), "clr", .clr = &clr}, NULL);
    collect(&world, HL_GEN2);
    attach(&world, &(struct hl_strategy){sizeof(struct hl_strategy), "jvmti", .jvmti = &jvmti},
           NULL);
    const struct sightings expected = {.roots = 2, .keys = 1, .followed = 2};
    assert_memory_equal(&seen, &expected, sizeof seen);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_come_back_from_immediates),
        cmocka_unit_test(slots_locals_handles_and_statics_keep_every_bit),
        cmocka_unit_test(a_key_that_is_an_immediate_never_dies_and_a_value_goes_with_its_key),
        cmocka_unit_test(an_immediate_has_no_type_or_address_and_cannot_be_thrown),
        cmocka_unit_test(profilers_are_shown_only_the_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
