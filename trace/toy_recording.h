/* How a recording of the toy VM starts and ends, for a source and for an embedded program alike. */
#ifndef TRACE_TOY_RECORDING_H
#define TRACE_TOY_RECORDING_H

#include "trace/recorder.h"

/* Fails if a recording of this VM's objects would lack the first ones. */
hl_status toy_recording_check(const struct hub *hub, struct hl_error *error);

/* recorder_attach, on the subject's hub. The options' runtime and seed are filled in here. */
hl_status toy_recording_start(struct recorder_options options, struct recorder **recorder,
                              struct hl_error *error);

/* After a full collection: takes the last census, and then does as recorder_finish does. */
hl_status toy_recording_finish(struct recorder *recorder, struct hl_error *error);

#endif
