#include "trace/graph.h"

const char *graph_root_name(enum graph_root root)
{
    static const char *const names[GRAPH_ROOT_KINDS] = {
        [GRAPH_ROOT_OTHER] = "other",
        [GRAPH_ROOT_STACK] = "stack",
        [GRAPH_ROOT_FINALIZER] = "finalizer queue",
        [GRAPH_ROOT_HANDLE] = "static or strong handle",
        [GRAPH_ROOT_PINNED] = "pinned handle",
        [GRAPH_ROOT_FROZEN] = "frozen object",
        [GRAPH_ROOT_JNI_GLOBAL] = "JNI global",
        [GRAPH_ROOT_JNI_LOCAL] = "JNI local",
        [GRAPH_ROOT_SYSTEM_CLASS] = "system class",
        [GRAPH_ROOT_MONITOR] = "monitor",
        [GRAPH_ROOT_THREAD] = "thread",
        [GRAPH_ROOT_STATIC] = "static",
    };
    return names[root];
}

hl_status graph_walker_attach(struct graph_walker *walker, struct hub *hub, enum surface surface,
                              struct hl_error *error)
{
    const struct hl_strategy strategy = {
        .size = sizeof strategy,
        .name = "the graph walker",
        .settings = walker->client.no_settings,
        .clr = surface == SURFACE_CLR ? &graph_clr_callbacks : NULL,
        .jvmti = surface == SURFACE_JVMTI ? &graph_jvmti_callbacks : NULL,
    };
    return hub_attach(hub, &strategy, &(struct settings){0}, 0, &walker->self, error);
}
