/* The baseline: loaded, subscribed to nothing, answering nothing. */
#include <heaplab/clr.h>
#include <heaplab/jvmti.h>

static const struct hl_clr_callbacks no_clr_callbacks = {.size = sizeof no_clr_callbacks};
static const struct hl_jvmti_callbacks no_jvmti_callbacks = {.size = sizeof no_jvmti_callbacks};

const struct hl_strategy none_strategy = {
    .size = sizeof none_strategy,
    .name = "none",
    .summary = "no profiler: the baseline",
    .clr = &no_clr_callbacks,
    .jvmti = &no_jvmti_callbacks,
};
