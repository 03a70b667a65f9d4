/* The toy VM, through its public header alone. OPTION is its settings, or `idle-profilers`. */
#ifndef BENCH_COLLECTOR_WITH_HEAPLAB_H
#define BENCH_COLLECTOR_WITH_HEAPLAB_H

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>
#include <heaplab/vm.h>
#include <stdlib.h>
#include <string.h>

typedef hl_ref ref;
typedef hl_ref *holder;

struct memory {
    hl_thread *thread;
    hl_type *node, *doubles;
};

static inline void must(hl_status status)
{
    if (status != HL_OK)
        abort();
}

/* One on each surface, with no callback enabled. */
static inline void attach_idle_profilers(hl_vm *vm)
{
    static const struct hl_clr_callbacks clr = {.size = sizeof clr};
    static const struct hl_jvmti_callbacks jvmti = {.size = sizeof jvmti};
    must(hl_vm_attach(vm, &(struct hl_strategy){sizeof(struct hl_strategy), "idle", .clr = &clr},
                      NULL, NULL, NULL));
    must(hl_vm_attach(vm,
                      &(struct hl_strategy){sizeof(struct hl_strategy), "idle", .jvmti = &jvmti},
                      NULL, NULL, NULL));
}

static inline struct memory open_memory(size_t payload, const char *option)
{
    bool idle = option && strcmp(option, "idle-profilers") == 0;
    struct hl_type_spec node = {sizeof node, "Node", .slots = 2, .payload = payload};
    struct hl_type_spec doubles = {sizeof doubles, "double[]", .element_size = sizeof(double)};
    struct memory memory;
    hl_vm *vm;
    must(hl_vm_create(&(struct hl_vm_config){sizeof(struct hl_vm_config), idle ? NULL : option},
                      &vm, NULL));
    if (idle)
        attach_idle_profilers(vm);
    must(hl_thread_start(vm, &memory.thread));
    must(hl_define_type(vm, &node, &memory.node));
    must(hl_define_type(vm, &doubles, &memory.doubles));
    return memory;
}

static inline ref new_node(struct memory *memory)
{
    ref node;
    must(hl_new(memory->thread, memory->node, &node));
    return node;
}

static inline ref new_doubles(struct memory *memory, size_t count)
{
    ref array;
    must(hl_new_array(memory->thread, memory->doubles, count, &array));
    return array;
}

#define doubles_of(array) ((double *)hl_array_elements(array))
#define child_of hl_load
#define set_child(memory, node, side, child) hl_store((memory)->thread, node, side, child)
#define hold(memory, object) hl_push((memory)->thread, object)
#define held(holder) (*(holder))
#define let_go(memory, holder) hl_pop((memory)->thread, holder)
#define drop_tree(tree) ((void)(tree))
#define drop_doubles(array) ((void)(array))

#endif
