/* An embedded program's recording. This library has its own copy of the hub's code, which works on
 * the hub that libheaplab made, so the two must be of one release. Two copies are safe because that
 * code has no mutable globals. It reaches the VM only through public functions. */
#include "adapters/common/destination.h"
#include "trace/client.h"
#include "trace/recorder.h"
#include "trace/toy_recording.h"

#include <errno.h>
#include <heaplab/record.h>
#include <heaplab/strategies.h>
#include <unistd.h>

/* The state of a profiler that hears nothing, and is there to be destroyed with the VM. */
struct hl_recorder {
    struct client client;
    hl_vm *vm;
    struct recorder *recorder;
    struct destination destination; /* its `file` is -1 once that is closed */
};

static hl_status adopt(struct hl_env *env)
{
    client_adopt(env);
    return HL_OK;
}

static void close_destination(struct destination *destination)
{
    destination_discard(destination);
    if (destination->file >= 0)
        close(destination->file);
    destination->file = -1;
}

static void destroy(struct hl_env *env)
{
    hl_recorder *self = env->profiler;
    close_destination(&self->destination);
    memory_free(hub_env_of(env)->profiler->hub->allocator, self, sizeof *self);
}

static hl_status create_in_hub(const hl_profiler *subject, hl_recorder **created,
                               struct hl_error *error)
{
    static const struct hl_clr_callbacks callbacks = {sizeof callbacks, .Initialize = adopt};
    struct hub *hub = subject->hub;
    hl_recorder *self = *created = memory_zeroed(hub->allocator, sizeof *self);
    if (!self)
        return error_from_status(error, HL_NO_MEMORY);
    self->destination.file = -1;
    const struct hl_strategy owner = {sizeof owner, "recorder",
                                      .settings = self->client.no_settings, .clr = &callbacks,
                                      .destroy = destroy};
    hl_status status = hub_attach(hub, &owner, &subject->settings, 0, NULL, error);
    if (status != HL_OK)
        memory_free(hub->allocator, self, sizeof *self);
    return status;
}

static hl_status check_vm(const hl_vm *vm, struct hl_error *error)
{
    if (strcmp(hl_version(), HEAPLAB_VERSION) != 0)
        return FAIL(
            error, HL_UNSUPPORTED,
            "libheaplab-record is of release %s, but libheaplab of %s; link both from one release",
            HEAPLAB_VERSION, hl_version());
    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(vm, &stats);
    if (stats.allocated_bytes || stats.collections[HL_GEN0])
        return FAIL(error, HL_FORBIDDEN,
                    "a recording must hold the program from its start, so call hl_record_start "
                    "before the first allocation or collection");
    return HL_OK;
}

/* The recorder reads what to keep from its subject's settings. */
static hl_status attach_subject(hl_vm *vm, const struct hl_record_options *options,
                                hl_profiler **subject, struct hl_error *error)
{
    TRY(hl_vm_attach(vm, options->strategy ? options->strategy : hl_strategy_named("side-table"),
                     options->settings, subject, error));
    struct settings *settings = &(*subject)->settings;
    const struct hl_setting *const kept[] = {&record_stacks_setting, &record_graph_setting, NULL};
    TRY(error_from_status(error, settings_declare(settings, kept)));
    settings_set(settings, &record_stacks_setting, !options->without_stacks);
    settings_set(settings, &record_graph_setting, !options->without_graph);
    return HL_OK;
}

hl_status hl_record_start(hl_vm *vm, const char *path, const struct hl_record_options *options,
                          hl_recorder **recorder, struct hl_error *error)
{
    struct hl_record_options given = {0};
    char resolved[PATH_MAX];
    if (!path)
        return FAIL(error, HL_INVALID, "no file was given to record to");
    if (options && options->size == 0)
        return FAIL(error, HL_INVALID, "the size field of the options is not set");
    if (options)
        copy_sized(&given, sizeof given, options, options->size);
    TRY(check_vm(vm, error));
    TRY(destination_resolve(path, resolved, error));

    hl_recorder *self;
    struct recorder_options wanted = {.program = given.program ? given.program
                                                               : program_invocation_short_name,
                                      .timed = given.timed};
    TRY(attach_subject(vm, &given, &wanted.subject, error));
    TRY(toy_recording_check(wanted.subject->hub, error));
    TRY(create_in_hub(wanted.subject, &self, error));
    self->vm = vm;
    memcpy(self->destination.wanted, resolved, sizeof resolved);
    TRY(destination_create(&self->destination, &wanted.file, error));
    TRY(toy_recording_start(wanted, &self->recorder, error));
    *recorder = self;
    return HL_OK;
}

/* The collection is heaplab's own, so it is in none of `gcstats`' figures about the program. It
 * runs on a thread of its own, since the program may have none left. */
static hl_status collect_everything(hl_vm *vm, struct hub *hub)
{
    hl_thread *thread;
    TRY(hl_thread_start(vm, &thread));
    hub->ending = true;
    hl_status status = hl_collect(thread, HL_GEN2, 0);
    hub->ending = false;
    hl_thread_end(thread);
    return status;
}

/* Without the last collection a census would count garbage, so none is taken. */
static hl_status end_recording(hl_recorder *self, struct hl_error *error)
{
    hl_status collected = collect_everything(self->vm, recorder_profiler(self->recorder)->hub);
    if (collected == HL_OK)
        return toy_recording_finish(self->recorder, error);
    struct hl_error note;
    error_set(&note, "the last collection could not be made: %s", hl_status_text(collected));
    recorder_note(self->recorder, note.message);
    TRY(recorder_finish(self->recorder, error));
    return FAIL(error, collected, "%s", note.message);
}

hl_status hl_record_finish(hl_recorder *recorder, struct hl_error *error)
{
    if (!recorder || recorder->destination.file < 0)
        return FAIL(error, HL_INVALID, "no recording is under way");
    hl_status status =
        destination_keep(&recorder->destination, end_recording(recorder, error), error);
    close_destination(&recorder->destination);
    return status;
}
