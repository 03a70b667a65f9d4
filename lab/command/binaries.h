/* --agentpath, --clr-profiler and --clr-guid: binaries that were built for a real runtime. */
#ifndef LAB_COMMAND_BINARIES_H
#define LAB_COMMAND_BINARIES_H

#include "hosts/common/foreign.h"

enum { MAX_BINARIES = 8 };

struct binaries {
    size_t count;
    struct named_binary {
        bool for_clr;
        const char *path, *options;
        struct foreign opened; /* by binaries_open */
    } items[MAX_BINARIES];
    const char *early_guid; /* one that came before its profiler */
};

/* After the last option. */
hl_status binaries_open(struct binaries *binaries, struct hl_error *error);
void binaries_free(struct binaries *binaries);

#endif
