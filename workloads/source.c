#include "workloads/source.h"

#include "trace/replay.h"
#include "workloads/scenario.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

extern const struct source_kind server_workload, leak_workload, binary_trees_workload,
    gcbench_workload, gcperfsim_workload, random_graph_workload, periodic_workload, mixed_workload,
    steady_workload, induced_workload;
extern const struct source_kind lifetimes_file, compressed_lifetimes_file, garcosim_file;

const struct source_kind recording_file = {".hlt", "a recording, from `heaplab record`",
                                           replay_settings, NULL};

const struct source_kind *const workloads[] = {
    &server_workload,
    &leak_workload,
    &binary_trees_workload,
    &gcbench_workload,
    &gcperfsim_workload,
    &random_graph_workload,
    &periodic_workload,
    &mixed_workload,
    &steady_workload,
    &induced_workload,
    NULL,
};

const struct source_kind *const file_kinds[] = {
    &lifetimes_file, &compressed_lifetimes_file,
    &garcosim_file,  &scenario_file,
    &recording_file, NULL,
};

bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), wanted = strlen(ending);
    return length >= wanted && strcasecmp(text + length - wanted, ending) == 0;
}

static hl_status check_file(const char *path, struct hl_error *error)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return FAIL(error, HL_IO, "%s: %s", path, strerror(errno));
    if (!S_ISREG(info.st_mode))
        return FAIL(error, HL_INVALID,
                    "%s: not a regular file; a source is read once for each strategy", path);
    return HL_OK;
}

static void list_kinds(const struct source_kind *const *kinds, struct hl_error *error)
{
    for (size_t i = 0; kinds[i]; i++)
        error_append(error, "%s %s", i ? "," : "", kinds[i]->name);
}

hl_status source_find(const char *name, struct source *source, struct hl_error *error)
{
    source->name = name;
    for (size_t i = 0; (source->kind = workloads[i]); i++)
        if (strcmp(name, source->kind->name) == 0)
            return HL_OK;
    for (size_t i = 0; (source->kind = file_kinds[i]); i++)
        if (ends_with(name, source->kind->name))
            return check_file(name, error);
    error_set(error, "unknown source '%.1000s'; the workloads are", name);
    list_kinds(workloads, error);
    error_append(error, "; a file must end in");
    list_kinds(file_kinds, error);
    return HL_INVALID;
}

hl_status sources_declare_settings(struct settings *settings)
{
    for (size_t i = 0; workloads[i]; i++)
        TRY(settings_declare(settings, workloads[i]->settings));
    for (size_t i = 0; file_kinds[i]; i++)
        TRY(settings_declare(settings, file_kinds[i]->settings));
    return HL_OK;
}
