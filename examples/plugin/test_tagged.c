/* A profiler's own test suite. It links the profiler's source and libheaplab, and needs no plug-in,
 * no heaplab program and no JVM. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <heaplab/heaplab.h>
#include <string.h>

/* HL_PLUGIN, in tagged.c, defines this entry. */
#define TAGGED (hl_plugin_entry.strategy)

static void it_survives_every_hard_schedule(void **state)
{
    (void)state;
    struct hl_check_result result = {.size = sizeof result};
    if (hl_check(TAGGED, NULL, &result) != HL_OK)
        fail_msg("%s", result.text);
}

/* ---- A scripted test: a program of our own, in a VM whose referee judges the profiler ---- */

/* Keeps one object and drops another, and collects. With an interval of 0, both are samples. */
static hl_vm *run_script(const struct hl_strategy *strategy, hl_profiler **profiler)
{
    struct hl_vm_config config = {.size = sizeof config, .settings = "vm.referee=1"};
    struct hl_type_spec spec = {.size = sizeof spec, .name = "Order", .payload = 56};
    hl_vm *vm;
    hl_thread *thread;
    hl_type *order;
    hl_ref dropped;
    assert_int_equal(hl_vm_create(&config, &vm, NULL), HL_OK);
    assert_int_equal(hl_vm_attach(vm, strategy, "tagged.interval=0", profiler, NULL), HL_OK);
    assert_int_equal(hl_thread_start(vm, &thread), HL_OK);
    assert_int_equal(hl_define_type(vm, &spec, &order), HL_OK);

    assert_int_equal(hl_new(thread, order, &dropped), HL_OK);
    assert_int_equal(hl_new(thread, order, hl_push(thread, NULL)), HL_OK);
    assert_int_equal(hl_collect(thread, HL_GEN2, 0), HL_OK);
    hl_vm_shut_down(vm); /* ObjectFree may come as late as this */
    return vm;
}

static void it_keeps_the_living_and_forgets_the_dead(void **state)
{
    (void)state;
    hl_profiler *profiler;
    hl_vm *vm = run_script(TAGGED, &profiler);
    struct hl_judgement judgement = {.size = sizeof judgement};
    struct hl_live live = {.size = sizeof live};

    assert_int_equal(hl_profiler_verdict(profiler, &judgement), HL_OK);
    assert_string_equal(judgement.reason, "");
    assert_int_equal(judgement.verdict, HL_VERDICT_EXACT);
    assert_int_equal(judgement.misuses, 0);
    assert_int_equal(hl_profiler_live(profiler, &live), HL_OK);
    assert_int_equal(live.tracked, 1);
    assert_int_equal(hl_verify(vm, NULL), HL_OK);
    hl_vm_destroy(vm);
}

/* ---- A test that cannot fail shows nothing, so here is the same profiler with two mistakes ----
 */

static hl_status list_an_invented_object(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct hl_tracked invented = {.size = sizeof invented, .id = 1000000, .type = 1, .bytes = 64};
    visit(user, &invented);
    return TAGGED->list(env, visit, user);
}

/* JVMTI allows almost no call from ObjectFree. */
static void ask_a_name_while_freeing(struct hl_env *env, uint64_t tag)
{
    const char *name;
    env->jvmti->GetClassName(env, 1, &name);
    TAGGED->jvmti->ObjectFree(env, tag);
}

/* The strategy points at `callbacks`, which must outlive it. */
static struct hl_strategy with_mistakes(struct hl_jvmti_callbacks *callbacks)
{
    struct hl_strategy mistaken = *TAGGED;
    *callbacks = *TAGGED->jvmti;
    callbacks->ObjectFree = ask_a_name_while_freeing;
    mistaken.jvmti = callbacks;
    mistaken.list = list_an_invented_object;
    return mistaken;
}

/* A check stops at its first finding, so the second shows once the first is mended. */
static void the_check_finds_each_mistake(void **state)
{
    (void)state;
    struct hl_jvmti_callbacks callbacks;
    struct hl_strategy mistaken = with_mistakes(&callbacks);
    struct hl_check_result result = {.size = sizeof result};

    assert_int_equal(hl_check(&mistaken, NULL, &result), HL_UNMET);
    assert_string_equal(result.finding, "wrong-liveness");
    assert_non_null(strstr(result.text, "lists id 1000000, which is not in the heap"));

    mistaken.list = TAGGED->list;
    assert_int_equal(hl_check(&mistaken, NULL, &result), HL_UNMET);
    assert_string_equal(result.finding, "forbidden-call");
}

static void the_script_finds_both_mistakes(void **state)
{
    (void)state;
    struct hl_jvmti_callbacks callbacks;
    struct hl_strategy mistaken = with_mistakes(&callbacks);
    hl_profiler *profiler;
    hl_vm *vm = run_script(&mistaken, &profiler);
    struct hl_judgement judgement = {.size = sizeof judgement};
    struct hl_misuse misuse = {.size = sizeof misuse};

    assert_int_equal(hl_profiler_verdict(profiler, &judgement), HL_OK);
    assert_int_equal(judgement.verdict, HL_VERDICT_WRONG);
    assert_non_null(strstr(judgement.reason, "lists id 1000000"));
    assert_int_equal(hl_profiler_misuse(profiler, 0, &misuse), HL_OK);
    assert_string_equal(misuse.kind, "forbidden-call");
    assert_string_equal(misuse.call, "GetClassName");
    assert_int_not_equal(hl_verify(vm, NULL), HL_OK);
    hl_vm_destroy(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_survives_every_hard_schedule),
        cmocka_unit_test(it_keeps_the_living_and_forgets_the_dead),
        cmocka_unit_test(the_check_finds_each_mistake),
        cmocka_unit_test(the_script_finds_both_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
