#include "workloads/source.h"

#include <strings.h>

extern const struct source_kind server_workload, leak_workload, binary_trees_workload,
    gcbench_workload, gcperfsim_workload, random_graph_workload, periodic_workload, mixed_workload,
    steady_workload, induced_workload, survival_workload;

const struct source_kind *const workloads[] = {
    &server_workload,    &leak_workload,         &binary_trees_workload, &gcbench_workload,
    &gcperfsim_workload, &random_graph_workload, &periodic_workload,     &mixed_workload,
    &steady_workload,    &induced_workload,      &survival_workload,     NULL,
};

bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), wanted = strlen(ending);
    return length >= wanted && strcasecmp(text + length - wanted, ending) == 0;
}
