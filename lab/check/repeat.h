/* Saves the case in which a check failed, and words the command that runs it again. */
#ifndef LAB_CHECK_REPEAT_H
#define LAB_CHECK_REPEAT_H

#include "lab/check/check.h"
#include "lab/command/command.h"

/* Fills in the failure's `file` and `command`. A file that cannot be written goes into `unsaved`
 * and is no error, since the finding still has to be told. A NULL `folder` is the current one. */
hl_status make_repeatable(const struct command *command, const char *folder, uint64_t limit_ms,
                          struct checkup *checkup);

/* Whether the source is a file that make_repeatable wrote. */
bool is_saved_case(const struct source *source);

#endif
