/* Makes a sampler's answer agree with the runtime's own count of each type.
 *
 * A sample stands for itself, which is certain, and for others like it, which is an estimate. For
 * each type, the estimated part of every sample is scaled by one factor, so that the bytes add up
 * to the count. It is scaled up no further than chance could explain. Whatever the samples then
 * leave over is visited as one more entry of that type, which has no id, stack or birth. */
#ifndef LAB_RUN_CALIBRATION_H
#define LAB_RUN_CALIBRATION_H

#include "lab/run/origin_log.h"
#include "trace/recording.h"

/* Visits what origin_log_list would, scaled, and then what is left of each row of the histogram. */
hl_status list_calibrated(struct origin_log *log, const census_rows *histogram,
                          heap_entry_visitor *visit, void *user);

#endif
