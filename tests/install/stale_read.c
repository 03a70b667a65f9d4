/* Reads through a stale reference in the way that its argument names. Each such line ends with a
 * comment that has the name. With any other argument it makes no mistake. */
#include <heaplab/vm.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    struct hl_vm_config config = {.size = sizeof config, .settings = "vm.referee=1 gc.gen0=16k"};
    struct hl_type_spec spec = {sizeof spec, "Node", .slots = 1, .payload = sizeof(long)};
    hl_vm *vm;
    hl_type *node;
    hl_thread *thread;
    hl_ref dead, moved, fresh;
    if (argc != 2 || hl_vm_create(&config, &vm, NULL) || hl_define_type(vm, &spec, &node) ||
        hl_thread_start(vm, &thread) || hl_new(thread, node, &dead) || hl_new(thread, node, &moved))
        return 2;
    hl_ref *local = hl_push(thread, moved);
    long *payload = hl_payload(vm, moved), seen = *payload = 7;

    /* By the end, other objects have had the places of those two many times over. */
    for (int i = 0; i < 5000; i++)
        if (hl_new(thread, node, &fresh))
            return 2;

    if (strcmp(argv[1], "freed") == 0)
        seen = *(long *)hl_payload(vm, dead); /* freed */
    else if (strcmp(argv[1], "vacated") == 0)
        seen = *payload; /* vacated */
    else if (strcmp(argv[1], "slot") == 0)
        seen = hl_load(moved, 0) != NULL; /* slot */
    printf("%ld %ld\n", seen, *(long *)hl_payload(vm, *local));
    hl_vm_destroy(vm);
    return 0;
}
