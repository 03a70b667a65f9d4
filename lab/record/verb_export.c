/* `export`: a source as a lifetimes file. A death is dated to the collection that found it, on the
 * toy as on a real runtime: a toy source is recorded first, and then takes the same path.
 *
 * Rows come in order of birth, but each needs its death. So one pass dates the deaths, in four
 * bytes an object, and a second writes the rows. */
#include "lab/output/table.h"
#include "lab/run/recorded.h"
#include "toyvm/host.h"

#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/output/compressed.h"
#include <errno.h>
#include <heaplab/strategies.h>
#include <inttypes.h>

static const struct hl_setting limit_setting = HL_SETTING(
    COUNT, "export.objects", "the most objects that `export` writes; each needs 4 bytes of memory",
    .initial = 250000000, .min = 1, .max = UINT32_MAX);

static const struct hl_setting *const export_settings[] = {&limit_setting, NULL};

struct deaths {
    const struct contract *contract;
    VEC(uint32_t) at; /* by serial; 0 for an object that is alive at the end */
};

/* The object was unreachable when the latest collection started. */
static void date_death(void *user, struct derived_object *object)
{
    struct deaths *deaths = user;
    if (object->serial < deaths->at.count)
        deaths->at.items[object->serial] =
            (uint32_t)max_u64(deaths->contract->born_at_start, object->serial);
}

static hl_status date_deaths(const struct experiment *experiment, struct deaths *deaths,
                             struct hl_error *error)
{
    struct rerun rerun;
    hl_status status = rerun_open(&rerun, experiment, NULL, false, error);
    deaths->contract = &rerun.replay.contract;
    rerun.replay.died = date_death;
    rerun.replay.died_user = deaths;
    if (status == HL_OK)
        status = rerun_play(&rerun, error);
    deaths->contract = NULL;
    rerun_close(&rerun);
    return status;
}

/* The toy takes no name that is blank or longer than VM_MAX_NAME. */
static void write_type(const char *name, FILE *out)
{
    char cut[VM_MAX_NAME];
    size_t length = strnlen(name, sizeof cut - 1);
    if (name[length]) {
        while ((name[length] & 0xC0) == 0x80)
            length--;
        snprintf(cut, length + 1, "%s", name);
        name = cut;
    }
    name += strspn(name, " ");
    print_csv_field(out, *name ? name : "(unnamed)");
}

static void write_row(const struct reader *reader, const struct allocation *object,
                      uint32_t dies_at, FILE *out)
{
    write_type(reader->classes.entries.items[object->class_number].name, out);
    if (dies_at)
        fprintf(out, ",%" PRIu64 ",%" PRIu32 "\n", object->bytes, dies_at);
    else
        fprintf(out, ",%" PRIu64 ",\n", object->bytes);
}

static hl_status write_rows(struct reader *reader, const struct recording *recording,
                            const struct deaths *deaths, FILE *out, struct hl_error *error)
{
    size_t serial = 1;
    fputs("type,size,dies_at\n", out);
    while (reader->records < recording->whole_records && !ferror(out)) {
        struct record record;
        TRY(reader_next(reader, &record, error));
        bool sample = record.kind == RECORD_SAMPLE;
        size_t count = sample ? 1 : record.kind == RECORD_ALLOCATIONS ? record.count : 0;
        for (size_t i = 0; i < count && serial < deaths->at.count; i++)
            write_row(reader, sample ? &record.sample.object : &record.allocations[i],
                      deaths->at.items[serial++], out);
    }
    return HL_OK;
}

static hl_status check_exportable(const struct experiment *experiment, uint64_t objects,
                                  struct hl_error *error)
{
    const struct recording *recording = experiment->traits.recording;
    const char *path = experiment->source.name;
    if (experiment->traits.lacks_objects)
        return FAIL(
            error, HL_UNSUPPORTED,
            "%s: it holds %s, and a lifetimes file needs every object; record with %s", path,
            recording->header.captured & CAPTURED_SAMPLES ? "only samples" : "no objects",
            recording->header.runtime == RECORDED_JVM ? "--strategy sampled --set sample.interval=0"
                                                      : "--strategy side-table");
    if (objects > settings_get(&experiment->settings, &limit_setting))
        return FAIL(error, HL_LIMIT, "the source has %" PRIu64 " objects; to export them, raise %s",
                    objects, limit_setting.key);
    return HL_OK;
}

static hl_status export_recording(const struct experiment *experiment, FILE *out,
                                  struct hl_error *error)
{
    const struct recording *recording = experiment->traits.recording;
    uint64_t objects = recording->allocations + recording->samples;
    TRY(check_exportable(experiment, objects, error));
    struct deaths deaths = {0};
    if (!vec_extend(&system_allocator, &deaths.at, objects + 1))
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = date_deaths(experiment, &deaths, error);
    if (status == HL_OK) {
        struct reader reader;
        status = reader_open(&reader, experiment->source.name, &system_allocator, error);
        if (status == HL_OK)
            status = write_rows(&reader, recording, &deaths, out, error);
        reader_close(&reader);
    }
    vec_free(&system_allocator, &deaths.at);
    return status;
}

static hl_status export_file(const struct experiment *original, const char *path, FILE *out,
                             struct hl_error *error)
{
    if (original->traits.recording)
        return export_recording(original, out, error);
    struct experiment replayed = *original;
    replayed.source = (struct source){path, &recording_file};
    replayed.progress.report = NULL;
    hl_status status = source_load(&replayed, true, error);
    if (status == HL_OK)
        status = export_recording(&replayed, out, error);
    source_unload(&replayed);
    return status;
}

/* Writes nothing unless the whole source could be played. */
static hl_status export_lifetimes(const struct experiment *experiment, FILE *out,
                                  struct hl_error *error)
{
    const struct record_request request = {hl_strategy_named("side-table"), .with_objects = true};
    struct record_file file;
    hl_status status = source_record(experiment, &request, &file, error);
    if (status == HL_OK)
        status = export_file(experiment, file.path, out, error);
    record_file_close(&file);
    return status;
}

static hl_status export_compressed(const struct command *command, FILE *out, struct hl_error *error)
{
    FILE *stream = open_compressed(out);
    if (!stream)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = export_lifetimes(&command->experiment, stream, error);
    bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && status == HL_OK)
        return FAIL(error, HL_IO, "cannot write %s: %s", command->output, strerror(errno));
    return status;
}

static hl_status run_export(struct command *command, struct hl_error *error)
{
    struct output output;
    if (command->output && ends_with(command->output, ".hlt"))
        return FAIL(error, HL_INVALID,
                    "%s would be taken for a recording; export writes .csv or .csv.zst",
                    command->output);
    TRY(command_find_source(command, NULL, error));
    TRY(output_open(&output, command->output, error));
    hl_status status = command->output && ends_with(command->output, ".zst")
                           ? export_compressed(command, output.stream, error)
                           : export_lifetimes(&command->experiment, output.stream, error);
    return output_close(&output, status, error);
}

const struct verb export_verb = {
    .name = "export",
    .operands = "SOURCE",
    .summary = "write each object's type, size and death to -o FILE.csv or FILE.csv.zst",
    .run = run_export,
    .options = {&seed_option, &set_option, &output_option},
    .settings = export_settings,
};
