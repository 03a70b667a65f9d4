/* Runs a JVMTI agent that was built for HotSpot, as a client of our JVMTI surface. */
#ifndef HOSTS_JVM_HOST_H
#define HOSTS_JVM_HOST_H

#include "hosts/common/foreign.h"

/* Attach `binary->strategy` afterwards, in a child process. `options` may be NULL. HL_UNSUPPORTED
 * if heaplab was built without a JDK's headers. */
hl_status jvm_host_open(struct foreign *binary, const char *path, const char *options,
                        struct hl_error *error);

extern const struct hl_setting jvm_dump_setting, jvm_pace_setting;
extern const struct hl_setting *const jvm_host_settings[];

#endif
