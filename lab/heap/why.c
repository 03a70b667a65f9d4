#include "lab/heap/why.h"

#include "lab/output/long_names.h"

#include <stdlib.h>

/* How well a type's name fits what the user wrote. */
enum fit { FIT_NONE, FIT_ALIKE, FIT_SHORT, FIT_EXACT };

enum { MOST_NAMED = 8 };

static enum fit fit_of(const char *name, const char *wanted)
{
    size_t length = strlen(name), tail = strlen(wanted);
    if (strcmp(name, wanted) == 0)
        return FIT_EXACT;
    if (strncmp(name, "class ", strlen("class ")) == 0 && !strchr(wanted, ' '))
        return FIT_NONE;
    char *plain = without_namespaces(name, 1);
    bool is_short = (plain && strcmp(plain, wanted) == 0) ||
                    (length > tail && strchr(".$", name[length - tail - 1]) &&
                     strcmp(name + length - tail, wanted) == 0);
    free(plain);
    return is_short ? FIT_SHORT : strcasestr(name, wanted) ? FIT_ALIKE : FIT_NONE;
}

/* `fits` is zero for each name, and is left as each type's fit. */
static enum fit fit_types(const struct heap_graph *graph, const struct why *why, uint32_t fits[])
{
    enum fit best = FIT_NONE;
    for (size_t node = 1; node < graph->nodes.count; node++)
        fits[graph->nodes.items[node].type] = 1;
    for (size_t type = 0; type < why->symbols.names.texts.count; type++) {
        fits[type] = fits[type] ? fit_of(symbol_name(&why->symbols, type), why->type) : FIT_NONE;
        best = fits[type] > best ? (enum fit)fits[type] : best;
    }
    return best;
}

static hl_status choose_type(const struct heap_graph *graph, struct why *why,
                             struct hl_error *error)
{
    number_list fits = {0};
    if (!numbers_fill(&fits, why->symbols.names.texts.count + 1, 0))
        return error_from_status(error, HL_NO_MEMORY);
    enum fit best = fit_types(graph, why, fits.items);
    size_t count = 0;
    why->type_number = NO_NODE;
    for (uint32_t type = 0; best != FIT_NONE && type < fits.count; type++) {
        if (fits.items[type] != best)
            continue;
        if (count++ < MOST_NAMED)
            error_append(&why->alike, "%s%.200s", count > 1 ? "; " : "",
                         symbol_name(&why->symbols, type));
        why->type_number = best > FIT_ALIKE ? type : NO_NODE;
    }
    vec_free(&system_allocator, &fits);
    if (best == FIT_SHORT && count > 1)
        return FAIL(error, HL_INVALID, "%zu types are called %.200s; name one in full: %s", count,
                    why->type, why->alike.message);
    if (why->type_number != NO_NODE)
        why->type = symbol_name(&why->symbols, why->type_number);
    return HL_OK;
}

static hl_status explain(const struct heap_graph *graph, struct why *why, struct hl_error *error)
{
    TRY(choose_type(graph, why, error));
    for (size_t node = 1; node < graph->nodes.count; node++) {
        bool asked = graph->nodes.items[node].type == why->type_number;
        why->heap_objects++;
        why->heap_bytes += graph->nodes.items[node].bytes;
        why->objects += asked;
        why->bytes += asked ? graph->nodes.items[node].bytes : 0;
    }
    TRY(error_from_status(error, why_find_paths(graph, why)));
    return error_from_status(error, why_find_holders(graph, why));
}

struct taking {
    struct heap_graph *graph;
    struct symbols *symbols;
};

static void drop_graph(void *user)
{
    heap_graph_free(((struct taking *)user)->graph);
}

static hl_status add_item(void *user, const struct graph_item *item, const char *name)
{
    struct taking *taking = user;
    return heap_graph_add(taking->graph, taking->symbols, item, name);
}

hl_status why_take_graph(const struct experiment *experiment, uint64_t at, struct heap_graph *graph,
                         struct why *why, struct hl_error *error)
{
    struct taking taking = {graph, &why->symbols};
    struct graph_request request = {at, drop_graph, add_item, &taking};
    hl_status status = source_read_graph(experiment, &request, error);
    symbols_end_run(&why->symbols);
    TRY(status);
    why->as_of = request.as_of;
    why->warning = request.warning;
    return error_from_status(error, heap_graph_link(graph));
}

hl_status why_find(const struct experiment *experiment, const char *type, uint64_t at,
                   struct why *why, struct hl_error *error)
{
    struct heap_graph graph = {0};
    *why = (struct why){.type = type};
    hl_status status = why_take_graph(experiment, at, &graph, why, error);
    if (status == HL_OK)
        status = explain(&graph, why, error);
    heap_graph_free(&graph);
    return status;
}

void why_free(struct why *why)
{
    vec_free(&system_allocator, &why->steps);
    vec_free(&system_allocator, &why->paths);
    vec_free(&system_allocator, &why->holders);
    symbols_free(&why->symbols);
}
