/* Builds a list in a heap that moves it, with a profiler watching. */
#include <heaplab/strategies.h>
#include <heaplab/vm.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hl_status status)
{
    if (status != HL_OK) {
        fprintf(stderr, "embed: %s\n", hl_status_text(status));
        exit(1);
    }
}

int main(void)
{
    hl_vm *vm;
    hl_profiler *profiler;
    struct hl_vm_config config = {.size = sizeof config, .settings = "gc.gen0=64k"};
    check(hl_vm_create(&config, &vm, NULL));
    check(hl_vm_attach(vm, hl_strategy_named("side-table"), NULL, &profiler, NULL));

    hl_type *node;
    hl_method *build;
    hl_thread *thread;
    struct hl_type_spec spec = {sizeof spec, "Node", .slots = 1, .payload = sizeof(long)};
    check(hl_define_type(vm, &spec, &node));
    check(hl_define_method(vm, "Example.Build", &build));
    check(hl_thread_start(vm, &thread));

    /* Any allocation may move every object. Locals are updated; C variables are not. */
    enum { LIST, FRESH, LOCALS };
    hl_ref *locals;
    check(hl_enter(thread, build, LOCALS, &locals));
    for (long number = 1; number <= 100000; number++) {
        check(hl_new(thread, node, &locals[FRESH]));
        *(long *)hl_payload(vm, locals[FRESH]) = number;
        if (number % 100 == 0) {
            hl_store(thread, locals[FRESH], 0, locals[LIST]);
            locals[LIST] = locals[FRESH];
        }
    }

    /* A static keeps the list after the method has returned. */
    hl_handle kept;
    check(hl_static(vm, "Example.kept", &kept));
    hl_handle_set(vm, kept, locals[LIST]);
    check(hl_leave(thread));
    check(hl_collect(thread, HL_GEN2, 0));

    long sum = 0;
    for (hl_ref each = hl_handle_get(vm, kept); each; each = hl_load(each, 0))
        sum += *(long *)hl_payload(vm, each);

    struct hl_live live = {.size = sizeof live};
    check(hl_profiler_live(profiler, &live));
    printf("the list sums to %ld; the profiler sees %.0f objects, %.0f bytes\n", sum, live.objects,
           live.bytes);

    hl_vm_destroy(vm);
    return 0;
}
