#include "adapters/clr/agent.h"
#include "adapters/clr/layout.h"
#include "base/error.h"

#include <stdio.h>

/* ---- The roots ---- */

struct __attribute__((packed)) root_edge {
    hl_address object;
    uint8_t kind;
    uint32_t flags;
    uint64_t id;
};

struct dependent_edge {
    hl_address key, value;
    uint64_t handle;
};

/* The key is 0 if the edge holds nothing alive. */
static struct graph_item root_of(const uint8_t *bytes)
{
    enum { STACK, FINALIZER, HANDLE };
    struct root_edge edge;
    memcpy(&edge, bytes, sizeof edge);
    struct graph_item root = {GRAPH_ROOT, edge.flags & HL_CLR_ROOT_WEAK ? 0 : edge.object};
    if (edge.kind == STACK) {
        root.root = GRAPH_ROOT_STACK;
        root.method = edge.id;
    } else if (edge.kind == FINALIZER) {
        root.root = GRAPH_ROOT_FINALIZER;
    } else if (edge.kind == HANDLE) {
        root.root = edge.flags & HL_CLR_ROOT_PINNING ? GRAPH_ROOT_PINNED : GRAPH_ROOT_HANDLE;
    }
    return root;
}

static struct graph_item dependence_of(const uint8_t *bytes)
{
    struct dependent_edge edge;
    memcpy(&edge, bytes, sizeof edge);
    return (struct graph_item){GRAPH_DEPENDENCE, edge.value ? edge.key : 0, .target = edge.value};
}

void graph_see_event(struct clr_agent *agent, uint32_t id, const uint8_t *payload, size_t size)
{
    enum { HEAD_BYTES = 10 }; /* an index, a count and the runtime instance */
    struct clr_graph *graph = &agent->graph;
    if ((id != GC_BULK_ROOT_EDGE && id != GC_BULK_DEPENDENT_EDGE) || !graph->expected)
        return;
    size_t step =
        id == GC_BULK_ROOT_EDGE ? sizeof(struct root_edge) : sizeof(struct dependent_edge);
    for (size_t at = HEAD_BYTES; at + step <= size; at += step) {
        struct graph_item item = (id == GC_BULK_ROOT_EDGE ? root_of : dependence_of)(payload + at);
        if (item.key && !vec_push(&system_allocator, &graph->roots, item))
            agent_give_up(&agent->common, "the agent ran out of memory during a heap walk");
    }
}

/* ---- The walk ---- */

struct walk {
    struct clr_agent *agent;
    struct hub_thread *thread;
    struct map static_tables;
    hl_class_id type; /* of the object being walked */
    bool holds_statics;
    hl_status status;
};

static void add(struct walk *walk, struct graph_item item)
{
    recorder_add_to_graph(walk->agent->common.recorder, walk->thread, &item);
}

/* An id is an address, whose top 16 bits are free to hold the offset. */
static const char *stand_in_for(struct walk *walk, hl_class_id type, uint64_t place)
{
    struct clr_graph *graph = &walk->agent->graph;
    uint64_t key = type ? type | place << 48 : place;
    if (type && place > UINT16_MAX)
        return NULL;
    const uint64_t *known = map_find(&graph->by_place, key);
    if (known)
        return graph->fields.items[*known]->stand_in;
    struct graph_field *field = memory_take(&system_allocator, sizeof *field);
    if (!field || !vec_push(&system_allocator, &graph->fields, field)) {
        memory_free(&system_allocator, field, sizeof *field);
        walk->status = HL_NO_MEMORY;
        return NULL;
    }
    *field = (struct graph_field){type, place};
    snprintf(field->stand_in, sizeof field->stand_in, "%s", type ? "" : "(unnamed)");
    if (!map_put(&system_allocator, &graph->by_place, key, graph->fields.count - 1))
        walk->status = HL_NO_MEMORY;
    return field->stand_in;
}

static com_bool add_reference(hl_address object, hl_address *slot, void *user)
{
    struct walk *walk = user;
    uint64_t offset = (uintptr_t)slot - object;
    if (walk->holds_statics) {
        const char *field = stand_in_for(walk, 0, (uintptr_t)slot);
        if (field)
            add(walk,
                (struct graph_item){GRAPH_ROOT, *slot, .root = GRAPH_ROOT_STATIC, .field = field});
        return true;
    }
    if (has_length(walk->type))
        offset = offset_in_element(walk->type, offset);
    add(walk, (struct graph_item){GRAPH_REFERENCE, object, .target = *slot,
                                  .field = stand_in_for(walk, walk->type, offset)});
    return true;
}

/* The runtime keeps statics in arrays of objects, in the pinned heap, each held by a handle. */
static bool is_static_table(struct clr_agent *agent, const struct graph_item *root)
{
    struct hl_clr_bound bound;
    const char *name;
    return root->kind == GRAPH_ROOT &&
           (root->root == GRAPH_ROOT_HANDLE || root->root == GRAPH_ROOT_PINNED) &&
           has_length(class_from_layout(root->key)) &&
           !com_failed(COM_CALL(GetObjectGeneration, agent->info, root->key, &bound)) &&
           bound.generation == HL_CLR_POH &&
           clr_class_name(&agent->names, class_from_layout(root->key), &name) == HL_OK &&
           strcmp(name, "System.Object[]") == 0;
}

/* Nothing frees a frozen object, so it is a root of its own. */
static void add_object(void *user, hl_address object)
{
    struct walk *walk = user;
    struct com *info = walk->agent->info;
    com_bool frozen = false;
    walk->type = class_from_layout(object);
    walk->holds_statics = has_length(walk->type) && map_find(&walk->static_tables, object);
    add(walk, (struct graph_item){GRAPH_OBJECT, object, walk->type,
                                  size_from_layout(object, walk->type)});
    if (com_failed(COM_CALL(EnumerateObjectReferences, info, object, add_reference, walk)))
        walk->status = HL_FORBIDDEN;
    COM_CALL(IsFrozenObject, info, object, &frozen);
    if (frozen)
        add(walk, (struct graph_item){GRAPH_ROOT, object, .root = GRAPH_ROOT_FROZEN});
}

void graph_write(struct clr_agent *agent, struct hub_thread *thread)
{
    struct clr_graph *graph = &agent->graph;
    struct walk walk = {agent, thread};
    if (atomic_exchange(&graph->ids_are_stale, false))
        map_clear(&graph->by_place);
    for (size_t i = 0; i < graph->roots.count; i++) {
        const struct graph_item *root = &graph->roots.items[i];
        add(&walk, *root);
        if (is_static_table(agent, root) &&
            !map_put(&system_allocator, &walk.static_tables, root->key, 1))
            walk.status = HL_NO_MEMORY;
    }
    hl_status walked = heap_walk(agent, add_object, &walk);
    recorder_end_graph(agent->common.recorder, walked == HL_OK ? walk.status : walked);
    map_free(&system_allocator, &walk.static_tables);
}

/* ---- The names ---- */

struct static_search {
    struct clr_agent *agent;
    struct map wanted; /* from either address that a static may be known by, to its field's index */
};

static void name_static(void *user, uint64_t address, struct com *metadata, uint32_t token)
{
    struct static_search *search = user;
    struct clr_agent *agent = search->agent;
    const uint64_t *index = map_find(&search->wanted, address);
    const char *name = index ? clr_field_name(&agent->names, metadata, token, true) : NULL;
    if (name)
        recorder_name_field(agent->common.recorder, agent->graph.fields.items[*index]->stand_in,
                            name);
}

void graph_name_fields(struct clr_agent *agent)
{
    struct clr_graph *graph = &agent->graph;
    struct static_search search = {agent};
    struct field_namer namer;
    if (graph->settled == graph->fields.count)
        return;
    field_namer_open(&namer, &agent->names);
    for (; graph->settled < graph->fields.count && !graph->ids_are_stale; graph->settled++) {
        const struct graph_field *field = graph->fields.items[graph->settled];
        if (field->type) {
            struct hl_error path = field_path(&namer, field->type, field->place);
            if (path.message[0])
                recorder_name_field(agent->common.recorder, field->stand_in, path.message);
            continue;
        }
        /* If the box moves or memory runs out, the static keeps its stand-in. */
        hl_address box = reference_at(field->place);
        map_put(&system_allocator, &search.wanted, field->place, graph->settled);
        map_put(&system_allocator, &search.wanted, box + sizeof(hl_class_id), graph->settled);
    }
    graph->settled = graph->fields.count;
    if (search.wanted.count)
        visit_statics(&namer, name_static, &search);
    map_free(&system_allocator, &search.wanted);
    field_namer_close(&namer);
    recorder_flush(agent->common.recorder);
}

void graph_free(struct clr_graph *graph)
{
    for (size_t i = 0; i < graph->fields.count; i++)
        memory_free(&system_allocator, graph->fields.items[i], sizeof(struct graph_field));
    vec_free(&system_allocator, &graph->fields);
    vec_free(&system_allocator, &graph->roots);
    map_free(&system_allocator, &graph->by_place);
}
