#include "tests/support/world.h"

TEST(arrays_know_their_length)
{
    struct world world = world_new("");
    hl_type *bytes, *objects;
    assert_ok(hl_define_type(
        world.vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Byte[]", .element_size = 1},
        &bytes));
    assert_ok(hl_define_type(
        world.vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Object[]"}, &objects));
    hl_ref *text = hl_push(world.thread, NULL), *empty = hl_push(world.thread, NULL);
    assert_ok(hl_new_array(world.thread, bytes, 3, text));
    assert_ok(hl_new_array(world.thread, objects, 0, empty));
    memcpy(hl_array_elements(*text), "hi", 3);
    collect(&world, HL_GEN2);

    assert_int_equal(hl_array_length(world.vm, *text), 3);
    assert_int_equal(hl_size_of(world.vm, *text), 19);
    assert_string_equal(hl_array_elements(*text), "hi");
    assert_string_equal(hl_type_name(hl_type_of(world.vm, *text)), "Byte[]");
    assert_int_equal(hl_array_length(world.vm, *empty), 0);
    assert_int_equal(hl_size_of(world.vm, *empty), 16);
    assert_status(hl_new_array(world.thread, bytes, UINT64_MAX, text), HL_LIMIT);
    assert_status(hl_new_sized(world.thread, bytes, 24, 3, text), HL_INVALID);
    assert_status(hl_new_sized(world.thread, bytes, UINT64_MAX, 0, text), HL_LIMIT);
    world_end(&world);
}

TEST(an_exception_unwinds_to_the_method_that_catches_its_type)
{
    struct world world = world_new("");
    hl_type *other;
    hl_method *method;
    hl_ref *outer, *middle, *inner;
    assert_ok(hl_define_type(world.vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Other"},
                             &other));
    assert_ok(hl_define_method(world.vm, "Method", &method));
    assert_ok(hl_enter(world.thread, method, 1, &outer));
    assert_ok(hl_catch(world.thread, world.node, outer));
    assert_ok(hl_enter(world.thread, method, 1, &middle));
    assert_ok(hl_catch(world.thread, other, middle));
    assert_ok(hl_new(world.thread, other, middle));
    assert_ok(hl_enter(world.thread, method, 1, &inner));
    assert_status(hl_catch(world.thread, NULL, outer), HL_INVALID);

    assert_ok(hl_throw(world.thread, *new_node(&world, 7)));
    assert_int_equal(hl_depth(world.thread), 1);
    collect(&world, HL_GEN0);
    assert_int_equal(*number_in(&world, *outer), 7);
    assert_int_equal(stats_of(&world).survived_objects[HL_GEN0], 1);

    assert_status(hl_throw(world.thread, *outer), HL_UNHANDLED);
    assert_int_equal(hl_depth(world.thread), 0);
    assert_status(hl_leave(world.thread), HL_INVALID);
    world_end(&world);
}

TEST(each_thread_has_its_own_context_and_roots)
{
    struct world world = world_new(""), second = world;
    assert_ok(hl_thread_start(world.vm, &second.thread));
    hl_ref a = *new_node(&world, 1), b = *new_node(&second, 2), c = *new_node(&world, 3);
    assert_int_equal((char *)c - (char *)a, NODE_SIZE);
    assert_int_equal((char *)b - (char *)a, 8 * KIB);
    hl_thread_end(second.thread);
    collect(&world, HL_GEN0);
    assert_int_equal(stats_of(&world).survived_objects[HL_GEN0], 2);
    assert_int_equal(stats_of(&world).allocated_bytes, 3 * NODE_SIZE);
    world_end(&world);
}

TEST(a_full_stack_is_a_status)
{
    struct world world = world_new("vm.stack=64");
    hl_method *method;
    assert_ok(hl_define_method(world.vm, "Method", &method));
    assert_status(hl_enter(world.thread, method, 65, NULL), HL_LIMIT);
    assert_ok(hl_enter(world.thread, method, 64, NULL));
    assert_null(hl_push(world.thread, NULL));
    world_end(&world);
}

TEST(a_static_is_found_by_name)
{
    struct world world = world_new("");
    hl_handle first, other, again;
    assert_ok(hl_static(world.vm, "A.field", &first));
    hl_handle_set(world.vm, first, hl_pop(world.thread, new_node(&world, 5)));
    assert_ok(hl_static(world.vm, "B.field", &other));
    assert_ok(hl_static(world.vm, "A.field", &again));
    collect(&world, HL_GEN2);
    assert_int_equal(*number_in(&world, hl_handle_get(world.vm, again)), 5);
    assert_null(hl_handle_get(world.vm, other));
    assert_status(hl_handle_free(world.vm, first), HL_INVALID);
    world_end(&world);
}

TEST(a_bad_setting_is_named)
{
    static const char *const cases[][2] = {{"gc.gen9=1", "gc.gen0"},
                                           {"gc.region=200k", "power of two"},
                                           {"gc.limit=1m", "two regions"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        hl_vm *vm;
        struct hl_error error;
        struct hl_vm_config config = {sizeof config, cases[i][0]};
        assert_status(hl_vm_create(&config, &vm, &error), HL_INVALID);
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(a_shorter_struct_from_an_older_program_is_not_overrun)
{
    struct world world = world_new("");
    make_garbage(&world, 1);
    struct hl_vm_stats stats = {.size = offsetof(struct hl_vm_stats, region_bytes),
                                .region_bytes = 77};
    hl_vm_get_stats(world.vm, &stats);
    assert_int_equal(stats.allocated_bytes, NODE_SIZE);
    assert_int_equal(stats.region_bytes, 77);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_know_their_length),
        cmocka_unit_test(an_exception_unwinds_to_the_method_that_catches_its_type),
        cmocka_unit_test(each_thread_has_its_own_context_and_roots),
        cmocka_unit_test(a_full_stack_is_a_status),
        cmocka_unit_test(a_static_is_found_by_name),
        cmocka_unit_test(a_bad_setting_is_named),
        cmocka_unit_test(a_shorter_struct_from_an_older_program_is_not_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
