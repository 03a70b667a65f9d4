/* Heap graphs, written as runs of items and then an end. One walk goes on at a time. */
#include "trace/recorder_state.h"

const struct hl_setting record_graph_setting =
    HL_SETTING(SWITCH, "record.graph",
               "record the heap graph at each census, as `record --graph` does", .initial = 0);

enum { MAX_ITEM_BYTES = 4 * MAX_NUMBER_BYTES };

static void write_run(struct recorder *recorder)
{
    struct graph_run *run = &recorder->graph_run;
    struct sink *sink = recorder_lock(recorder);
    sink_bytes(sink, run->bytes, run->used);
    sink_record(sink, RECORD_GRAPH);
    recorder_unlock(recorder);
    run->used = run->latest_key = 0;
}

/* The Java agent knows a class's name without asking the JVM, so that is safe inside a walk. The
 * toy's two surfaces may give one class different ids. */
static uint64_t class_number(struct hl_env *env, struct hl_env *walker_env, hl_class_id type)
{
    const char *name;
    if (env->jvmti && walker_env->clr &&
        walker_env->clr->GetClassName(walker_env, type, &name) == HL_OK)
        return recorder_class_named(env->profiler, name);
    return recorder_name_class(env, type);
}

/* Writes the name if it is new. Only the walking thread uses the table, so it needs no lock. */
static uint64_t field_number(struct recorder *recorder, const char *name)
{
    struct map *fields = &recorder->graph_run.fields;
    const uint64_t *known = name ? map_find(fields, (uintptr_t)name) : NULL;
    if (known || !name)
        return known ? *known : 0;
    struct sink *sink = recorder_lock(recorder);
    if (!map_put(recorder->allocator, fields, (uintptr_t)name, fields->count + UINT64_C(1)))
        sink_halt(sink, HALT_NO_MEMORY);
    sink_text(sink, name);
    sink_record(sink, RECORD_FIELD);
    recorder_unlock(recorder);
    return fields->count;
}

static void add_item(void *user, struct hl_env *walker_env, const struct graph_item *item)
{
    struct recorder *recorder = user;
    struct graph_run *run = &recorder->graph_run;
    struct hl_env *env = &hub_env_of(walker_env)->thread->envs[recorder->self->index].public;
    uint64_t field = field_number(recorder, item->field);
    bool is_static = item->root == GRAPH_ROOT_STATIC;
    uint64_t detail = item->kind == GRAPH_OBJECT ? item->is_class
                      : item->kind == GRAPH_ROOT ? item->root
                                                 : field << 1 | is_static;
    uint8_t *at = put_number(run->bytes + run->used, detail << 2 | item->kind);
    at = put_number(at, fold(item->key - run->latest_key));
    if (item->kind == GRAPH_OBJECT) {
        at = put_number(put_number(at, class_number(env, walker_env, item->type)), item->bytes);
    } else if (item->kind == GRAPH_ROOT) {
        recorder_name_function(env, item->method);
        at = put_number(at, is_static ? field : item->method);
    } else {
        at = put_number(at, fold(item->target - item->key));
    }
    run->latest_key = item->key;
    run->used = (size_t)(at - run->bytes);
    if (run->used > sizeof run->bytes - MAX_ITEM_BYTES)
        write_run(recorder);
}

static void end_graph(void *user, hl_status walked)
{
    struct recorder *recorder = user;
    write_run(recorder);
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, walked == HL_OK);
    sink_record(sink, RECORD_GRAPH_END);
    recorder_unlock(recorder);
    if (walked != HL_OK) {
        struct hl_error note;
        error_set(&note, "a heap graph was skipped: %s", hl_status_text(walked));
        recorder_note(recorder, note.message);
    }
}

void recorder_add_to_graph(struct recorder *recorder, struct hub_thread *thread,
                           const struct graph_item *item)
{
    add_item(recorder, &thread->envs[recorder->self->index].public, item);
}

void recorder_end_graph(struct recorder *recorder, hl_status walked)
{
    end_graph(recorder, walked);
}

void recorder_name_field(struct recorder *recorder, const char *stand_in, const char *name)
{
    uint64_t number = field_number(recorder, stand_in);
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, number);
    sink_text(sink, name);
    sink_record(sink, RECORD_FIELD_NAME);
    recorder_unlock(recorder);
}

/* The toy has both surfaces, and only the CLR's shows dependent handles. */
hl_status recorder_attach_walker(struct recorder *recorder, struct hl_error *error)
{
    struct hub *hub = recorder->self->hub;
    if (hub->backend->writes_graphs)
        return HL_OK;
    recorder->walker.sink =
        (struct graph_sink){.add = add_item, .end = end_graph, .user = recorder};
    return graph_walker_attach(&recorder->walker, hub,
                               hub->backend->clr ? SURFACE_CLR : SURFACE_JVMTI, error);
}

bool recorder_takes_graphs(const struct recorder *recorder)
{
    return recorder->captured & CAPTURED_GRAPH;
}
