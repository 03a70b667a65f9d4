#include "lab/run/record_feed.h"

#include "trace/recorder.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static hl_status see_all(struct reader *reader, struct record_feed *feed, struct hl_error *error)
{
    feed->captured = reader->header.captured;
    for (struct record record = {0}; record.kind != RECORD_END;) {
        hl_status status = reader_next(reader, &record, error);
        if (status != HL_OK)
            return status == HL_CORRUPT ? HL_OK : status;
        TRY(feed->see(feed->user, reader, &record, error));
    }
    return HL_OK;
}

static hl_status read_file(const char *path, const char *name, struct record_feed *feed,
                           struct hl_error *error)
{
    struct reader reader;
    hl_status status = reader_open(&reader, path, &system_allocator, error);
    if (status == HL_OK)
        status = see_all(&reader, feed, error);
    reader_close(&reader);
    if (status != HL_OK)
        error_prefix(error, "%s: ", name);
    return status;
}

/* The recorder's subject asks for nothing, so no object is recorded. */
static hl_status record_trial(struct trial *trial, bool timed, int file, struct hl_error *error)
{
    static const struct hl_clr_callbacks deaf = {.size = sizeof deaf};
    static const struct hl_strategy subject = {sizeof subject, "none", .clr = &deaf};
    const struct experiment *experiment = trial->experiment;
    struct recorder *recorder;
    struct recorder_options options = {
        .runtime = RECORDED_TOY, .calls = experiment->calls, .timed = timed};
    TRY(vm_attach(trial->vm, &subject, &experiment->settings, &options.subject, error));
    options.file = dup(file);
    TRY(recorder_attach(vm_hub(trial->vm), &options, &recorder, error));
    TRY(trial_play(trial, error));
    return recorder_finish(recorder, error);
}

static hl_status read_toy(const struct experiment *experiment, int file, struct record_feed *feed,
                          struct hl_error *error)
{
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, feed->strategy, false, error);
    if (status == HL_OK)
        status = record_trial(&trial, feed->timed, file, error);
    feed->warning = trial.outcome.warning;
    trial_close(&trial);
    TRY(status);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return read_file(path, experiment->source.name, feed, error);
}

hl_status record_feed_read(const struct experiment *experiment, struct record_feed *feed,
                           struct hl_error *error)
{
    if (experiment->recorded) {
        const char *warning = experiment->recorded->warning.message;
        feed->warning = warning[0] ? warning : NULL;
        return read_file(experiment->source.name, experiment->source.name, feed, error);
    }
    int file = memfd_create("heaplab events", MFD_CLOEXEC);
    if (file < 0)
        return FAIL(error, HL_IO, "cannot hold the run's events: %s", strerror(errno));
    hl_status status = read_toy(experiment, file, feed, error);
    close(file);
    return status;
}
