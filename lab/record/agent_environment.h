/* Sets this process's environment so that whichever runtime starts in it loads our agent. */
#ifndef LAB_RECORD_AGENT_ENVIRONMENT_H
#define LAB_RECORD_AGENT_ENVIRONMENT_H

#include "adapters/common/options.h"

/* `remark` gets a sentence about a runtime that cannot be recorded, or is left empty. */
hl_status agent_environment_set(const struct agent_options *options, struct hl_error *remark,
                                struct hl_error *error);

#endif
