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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_survives_every_hard_schedule),
        cmocka_unit_test(the_check_finds_each_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
