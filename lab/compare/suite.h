/* `run DIR`: every scenario in a folder and below it, as a regression suite. */
#ifndef LAB_COMPARE_SUITE_H
#define LAB_COMPARE_SUITE_H

#include "lab/command/command.h"

bool is_folder(const char *path);

/* The command's operand is the folder. One scenario's failure does not stop the others; the exit
 * code is that of the worst. `strategy` may be NULL. */
hl_status run_suite(struct command *command, const struct hl_strategy *strategy,
                    struct hl_error *error);

#endif
