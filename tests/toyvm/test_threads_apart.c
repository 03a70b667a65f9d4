/* Separate VMs share nothing, and a profiler survives ranges from real threads. */
#include "tests/support/support.h"

#include <heaplab/heaplab.h>
#include <pthread.h>

enum { LINKS = 20000, KEPT_ONE_IN = 7 };

struct run {
    const char *settings, *strategy;
    hl_status status;
    double live_objects;
};

static hl_status build_chain(hl_vm *vm, struct run *run)
{
    hl_profiler *profiler;
    hl_thread *thread;
    hl_type *link;
    TRY(hl_vm_attach(vm, hl_strategy_named(run->strategy), NULL, &profiler, NULL));
    TRY(hl_thread_start(vm, &thread));
    TRY(hl_define_type(vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Link", 1}, &link));
    hl_ref *chain = hl_push(thread, NULL), made;
    for (int i = 1; i <= LINKS; i++) {
        TRY(hl_new(thread, link, &made));
        hl_store(thread, made, 0, *chain);
        if (i % KEPT_ONE_IN == 0)
            *chain = made;
    }
    TRY(hl_collect(thread, HL_GEN2, 0));
    hl_vm_shut_down(vm);
    struct hl_live live = {.size = sizeof live};
    TRY(hl_profiler_live(profiler, &live));
    run->live_objects = live.objects;
    return HL_OK;
}

static void *run_a_vm(void *user)
{
    struct run *run = user;
    hl_vm *vm = NULL;
    run->status =
        hl_vm_create(&(struct hl_vm_config){sizeof(struct hl_vm_config), run->settings}, &vm, NULL);
    if (run->status == HL_OK)
        run->status = build_chain(vm, run);
    hl_vm_destroy(vm);
    return NULL;
}

TEST(two_vms_run_at_once_under_every_exact_strategy)
{
    const struct hl_strategy *strategy;
    for (size_t i = 0; (strategy = hl_strategy_at(i)); i++) {
        struct run runs[] = {
            {"gc.gen0=32k gc.limit=64m", strategy->name},
            {"gc.gen0=32k gc.limit=64m ranges.threads=4 ranges.parallel=1 ranges.batch=8",
             strategy->name}};
        pthread_t threads[COUNT_OF(runs)];
        if (!(strategy->answers & HL_ANSWERS_EXACT))
            continue;
        for (size_t each = 0; each < COUNT_OF(runs); each++)
            assert_int_equal(pthread_create(&threads[each], NULL, run_a_vm, &runs[each]), 0);
        for (size_t each = 0; each < COUNT_OF(runs); each++) {
            assert_int_equal(pthread_join(threads[each], NULL), 0);
            assert_ok(runs[each].status);
            assert_int_equal((int)runs[each].live_objects, LINKS / KEPT_ONE_IN);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_vms_run_at_once_under_every_exact_strategy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
