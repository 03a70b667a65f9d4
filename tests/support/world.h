/* A VM with one thread and one type, for tests that tell an object's story. */
#ifndef TESTS_SUPPORT_WORLD_H
#define TESTS_SUPPORT_WORLD_H

#include "tests/support/support.h"

#include <heaplab/strategies.h>
#include <heaplab/vm.h>
#include <stdio.h>

enum { NODE_SIZE = 32 }; /* two slots and a number */

struct world {
    hl_vm *vm;
    hl_thread *thread;
    hl_type *node;
};

/* The heap verifier is on unless the settings turn it off. */
static inline struct world world_new(const char *settings)
{
    struct world world = {0};
    char text[256];
    snprintf(text, sizeof text, "gc.verify=1 %s", settings);
    struct hl_vm_config config = {.size = sizeof config, .settings = text, .seed = 1};
    struct hl_type_spec spec = {sizeof spec, "Node", .slots = 2, .payload = 8};
    assert_ok(hl_vm_create(&config, &world.vm, NULL));
    assert_ok(hl_define_type(world.vm, &spec, &world.node));
    assert_ok(hl_thread_start(world.vm, &world.thread));
    return world;
}

static inline void world_end(struct world *world)
{
    assert_ok(hl_verify(world->vm, NULL));
    hl_vm_destroy(world->vm);
}

static inline uint64_t *number_in(const struct world *world, hl_ref object)
{
    return hl_payload(world->vm, object);
}

/* Returns the local that holds it. */
static inline hl_ref *new_object(struct world *world, hl_type *type, uint64_t number)
{
    hl_ref *local = hl_push(world->thread, NULL);
    assert_non_null(local);
    assert_ok(hl_new(world->thread, type, local));
    *number_in(world, *local) = number;
    return local;
}

static inline hl_ref *new_node(struct world *world, uint64_t number)
{
    return new_object(world, world->node, number);
}

static inline hl_ref *new_sized(struct world *world, uint64_t size, uint32_t slots)
{
    hl_ref *local = hl_push(world->thread, NULL);
    assert_non_null(local);
    assert_ok(hl_new_sized(world->thread, world->node, size, slots, local));
    return local;
}

static inline void make_garbage(struct world *world, uint64_t nodes)
{
    for (hl_ref ignored; nodes > 0; nodes--)
        assert_ok(hl_new(world->thread, world->node, &ignored));
}

static inline void collect(struct world *world, enum hl_generation generation)
{
    assert_ok(hl_collect(world->thread, generation, 0));
}

static inline hl_handle handle_to(struct world *world, enum hl_handle_kind kind, hl_ref object)
{
    hl_handle handle = {0};
    assert_ok(hl_handle_new(world->vm, kind, object, &handle));
    return handle;
}

static inline struct hl_vm_stats stats_of(const struct world *world)
{
    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(world->vm, &stats);
    return stats;
}

static inline hl_profiler *attach(struct world *world, const struct hl_strategy *strategy,
                                  const char *settings)
{
    hl_profiler *profiler = NULL;
    assert_ok(hl_vm_attach(world->vm, strategy, settings, &profiler, NULL));
    return profiler;
}

static inline struct hl_costs costs_of(const hl_profiler *profiler)
{
    struct hl_costs costs = {.size = sizeof costs};
    hl_profiler_costs(profiler, &costs);
    return costs;
}

static inline struct hl_live live_of(hl_profiler *profiler)
{
    struct hl_live live = {.size = sizeof live};
    assert_ok(hl_profiler_live(profiler, &live));
    return live;
}

#endif
