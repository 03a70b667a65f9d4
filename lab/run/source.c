#include "lab/run/source.h"

#include "hosts/jvm/host.h"
#include "lab/run/lookups.h"
#include "lab/run/recorded.h"
#include "profilers/registry.h"
#include "referee/referee.h"
#include "workloads/scenario.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

const struct hl_setting timed_runs_setting =
    HL_SETTING(COUNT, "time.runs",
               "how many rounds --time runs; if not set, a comparison runs 3 to 15, until its "
               "ranking is clear",
               .initial = 5, .min = 1, .max = MAX_TIMED_RUNS);

const struct hl_setting *const timing_settings[] = {&timed_runs_setting, &lookup_rate_setting,
                                                    NULL};

const struct source_kind *const file_kinds[] = {
    &lifetimes_file, &compressed_lifetimes_file,
    &garcosim_file,  &scenario_file,
    &recording_file, NULL,
};

const struct source_driver *source_driver(const struct experiment *experiment)
{
    return experiment->source.kind == &recording_file ? &recording_driver : &toy_driver;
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

hl_status experiment_declare_settings(struct settings *settings)
{
    TRY(vm_declare_settings(settings));
    TRY(strategies_declare_settings(settings));
    TRY(sources_declare_settings(settings));
    TRY(settings_declare(settings, jvm_host_settings));
    return settings_declare(settings, referee_settings);
}

hl_status source_load(struct experiment *experiment, bool seed_given, struct hl_error *error)
{
    return source_driver(experiment)->load(experiment, seed_given, error);
}

void source_unload(struct experiment *experiment)
{
    if (source_driver(experiment)->unload)
        source_driver(experiment)->unload(experiment);
    experiment->traits = (struct source_traits){0};
}

const char *source_warning(const struct experiment *experiment)
{
    const struct source_driver *driver = source_driver(experiment);
    return driver->warning ? driver->warning(experiment) : NULL;
}

hl_status source_run(const struct experiment *experiment, const struct run_request *request,
                     struct outcome *outcome, struct hl_error *error)
{
    hl_status status = source_driver(experiment)->run(experiment, request, outcome, error);
    return request->must_attach ? status : outcome_excuse(outcome, status, error);
}

hl_status source_read_graph(const struct experiment *experiment, struct graph_request *request,
                            struct hl_error *error)
{
    return source_driver(experiment)->read_graph(experiment, request, error);
}

hl_status source_record(const struct experiment *experiment, const struct record_request *request,
                        struct record_file *file, struct hl_error *error)
{
    *file = (struct record_file){.scratch = -1};
    return source_driver(experiment)->record(experiment, request, file, error);
}

void record_file_close(struct record_file *file)
{
    if (file->scratch >= 0)
        close(file->scratch);
}

static hl_status visit_all(struct reader *reader, record_visitor *visit, void *user,
                           struct hl_error *error)
{
    for (struct record record = {0}; record.kind != RECORD_END;) {
        hl_status status = reader_next(reader, &record, error);
        if (status != HL_OK)
            return status == HL_CORRUPT ? HL_OK : status;
        TRY(visit(user, reader, &record, error));
    }
    return HL_OK;
}

hl_status source_visit_records(const struct experiment *experiment,
                               const struct record_request *request, record_visitor *visit,
                               void *user, const char **warning, struct hl_error *error)
{
    struct record_file file;
    hl_status status = source_record(experiment, request, &file, error);
    *warning = file.warning;
    if (status == HL_OK) {
        struct reader reader;
        status = reader_open(&reader, file.path, &system_allocator, error);
        if (status == HL_OK)
            status = visit_all(&reader, visit, user, error);
        reader_close(&reader);
        if (status != HL_OK)
            error_prefix(error, "%s: ", experiment->source.name);
    }
    record_file_close(&file);
    return status;
}
