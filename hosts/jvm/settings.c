/* The part of the host that is built even where there is no jvmti.h. */
#include "hosts/jvm/host.h"

const struct hl_setting jvm_dump_setting =
    HL_SETTING(COUNT, "jvm.dump_at",
               "under --agentpath, send DataDumpRequest after this many allocations (samples, in a "
               "sampled recording); 0 is never",
               .initial = 0);

const struct hl_setting jvm_pace_setting =
    HL_SETTING(COUNT, "jvm.allocations_per_ms",
               "under --agentpath, how many allocations count as one millisecond in the agent's "
               "sleeps and timed waits",
               .initial = 1000, .min = 1, .max = 1000000);

const struct hl_setting *const jvm_host_settings[] = {&jvm_dump_setting, &jvm_pace_setting, NULL};

#ifdef HEAPLAB_NO_JDK
hl_status jvm_host_open(struct foreign *binary, const char *path, const char *options,
                        struct hl_error *error)
{
    TRY(foreign_open(binary, path, options, error));
    return FAIL(error, HL_UNSUPPORTED,
                "cannot run %.1000s: heaplab was built without the headers of a JDK, 11 or later",
                path);
}
#endif
