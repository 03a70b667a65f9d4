/* One line on standard error that shows a long run is moving. Only on a terminal. */
#ifndef LAB_CLI_PROGRESS_H
#define LAB_CLI_PROGRESS_H

#include "lab/workloads/player.h"

struct progress progress_on_terminal(void);

/* Call before printing anything else. */
void progress_clear(void);

#endif
