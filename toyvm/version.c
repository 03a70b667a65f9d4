/* This is with the VM so that libheaplab-record, which has a copy of base/, gets libheaplab's. */
#include <heaplab/status.h>

const char *hl_version(void)
{
    return HEAPLAB_VERSION;
}
