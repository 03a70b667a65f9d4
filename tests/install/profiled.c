/* A correct program with side-table attached, in which Valgrind must find nothing. Its argument is
 * the VM's settings. Few objects survive, so the table's blocks are short and end in padding. One
 * is older than the profiler, so the referee's search for it runs on into that padding. */
#include <heaplab/strategies.h>
#include <heaplab/vm.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    struct hl_vm_config config = {.size = sizeof config, .settings = argc == 2 ? argv[1] : NULL};
    struct hl_type_spec spec = {sizeof spec, "Node", .payload = 200};
    hl_vm *vm;
    hl_profiler *profiler;
    hl_type *node;
    hl_thread *thread;
    if (hl_vm_create(&config, &vm, NULL) || hl_define_type(vm, &spec, &node) ||
        hl_thread_start(vm, &thread))
        return 2;
    hl_ref *first = hl_push(thread, NULL), *older = hl_push(thread, NULL);
    hl_ref *last = hl_push(thread, NULL), garbage;
    if (hl_new(thread, node, older) ||
        hl_vm_attach(vm, hl_strategy_named("side-table"), NULL, &profiler, NULL) ||
        hl_new(thread, node, first) || hl_new(thread, node, last))
        return 2;
    for (int i = 0; i < 500; i++)
        if (hl_new(thread, node, &garbage))
            return 2;
    struct hl_live live = {.size = sizeof live};
    if (hl_collect(thread, HL_GEN2, 0) || hl_verify(vm, NULL) || hl_profiler_live(profiler, &live))
        return 2;
    printf("%.0f\n", (double)live.objects);
    hl_vm_destroy(vm);
    return 0;
}
