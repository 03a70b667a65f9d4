/* Stands in for the host where there is no jvmti.h to build it with. */
#include "adapters/jvm/host/host.h"
#include "base/error.h"

hl_status jvm_host_open(struct foreign *binary, const char *path, const char *options,
                        struct hl_error *error)
{
    TRY(foreign_open(binary, path, options, error));
    return FAIL(error, HL_UNSUPPORTED,
                "cannot run %.1000s: heaplab was built without the headers of a JDK, 11 or later",
                path);
}
