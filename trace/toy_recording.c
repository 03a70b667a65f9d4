#include "trace/toy_recording.h"

#include "profapi/jvmti_events.h"

hl_status toy_recording_check(const struct hub *hub, struct hl_error *error)
{
    if (hub->muted)
        return FAIL(error, HL_INVALID,
                    "a recording or an export must hold the program from its start, so leave out "
                    "vm.attach");
    return HL_OK;
}

hl_status toy_recording_start(struct recorder_options options, struct recorder **recorder,
                              struct hl_error *error)
{
    struct hub *hub = options.subject->hub;
    options.runtime = RECORDED_TOY;
    options.runtime_name = "the toy VM";
    options.seed = options.subject->run_seed;
    TRY(recorder_attach(hub, &options, recorder, error));
    /* The toy starts each profiler as it is attached. */
    jvmti_vm_init(hub->control, profiler_bit(recorder_profiler(*recorder)));
    return HL_OK;
}

/* A VM that has not shut down may still owe the recorder some ObjectFree events. */
hl_status toy_recording_finish(struct recorder *recorder, struct hl_error *error)
{
    hl_profiler *profiler = recorder_profiler(recorder);
    profiler->hub->backend->deliver_frees(profiler);
    recorder_census(recorder, profiler->hub->control);
    return recorder_finish(recorder, error);
}
