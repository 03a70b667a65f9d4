#include "trace/graph.h"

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
