/* The heap graph at a census, with background collections left on. The roots come from the heap
 * dump that the runtime sends at a forced collection, and the references from the agent's own walk.
 *
 * Naming a field may load a class, which cannot be done in a pause. So the graph gives each field a
 * number, and the thread that forced the collection names the new numbers afterwards. */
#ifndef ADAPTERS_CLR_GRAPH_H
#define ADAPTERS_CLR_GRAPH_H

#include "adapters/clr/names.h"
#include "trace/graph.h"

struct clr_agent;

/* An offset in the objects of a class, or the slot of a static. The recorder knows it by the
 * address of `stand_in`, which is what a reader shows until it has a name. */
struct graph_field {
    hl_class_id type; /* 0 for a static */
    uint64_t place;   /* the offset, which in an array is from the element; or the slot's address */
    char stand_in[sizeof "(unnamed)"];
};

typedef VEC(struct graph_field *) graph_fields;

/* All zeros is a new one. It is used in a census's pause, and under the census plan's lock. */
struct clr_graph {
    atomic_bool expected;         /* A thread is forcing a collection, and will name the fields. */
    VEC(struct graph_item) roots; /* of this collection, with its dependent handles */
    graph_fields fields;
    size_t settled;            /* So many of the fields have a name, or will get none. */
    struct map by_place;       /* to an index in `fields` */
    atomic_bool ids_are_stale; /* A module has been unloaded since the classes here were met. */
};

/* graph.c */
/* Keeps the roots of one of the heap dump's events, and passes over any other event. */
void graph_see_event(struct clr_agent *agent, uint32_t id, const uint8_t *payload, size_t size);
/* As a census's collection finishes, if it has sent roots. */
void graph_write(struct clr_agent *agent, struct hub_thread *thread);
/* Once the program has resumed. */
void graph_name_fields(struct clr_agent *agent);
void graph_free(struct clr_graph *graph);

/* fields.c */
struct loaded_module {
    uint64_t id, assembly;
    uint32_t flags;
    struct com *metadata;
};

/* Names fields, on a thread that has forced a collection, while no module can be unloaded. */
struct field_namer {
    struct clr_names *names;
    VEC(struct loaded_module) modules;
};

void field_namer_open(struct field_namer *namer, struct clr_names *names);
void field_namer_close(struct field_namer *namer);

/* Such as "entries", or "pair.value" inside a struct. Empty if the class has no field there. */
struct hl_error field_path(struct field_namer *namer, hl_class_id type, uint64_t offset);

/* `address` is that of the static's slot, or of the struct that the slot has boxed. */
typedef void static_visitor(void *user, uint64_t address, struct com *metadata, uint32_t field);
/* The statics of every class that is initialised. The runtime gives no address for those of a
 * generic class. */
void visit_statics(struct field_namer *namer, static_visitor *visit, void *user);

#endif
