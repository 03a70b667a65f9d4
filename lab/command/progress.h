/* One line on standard error that shows a long run is moving. Only on a terminal. */
#ifndef LAB_COMMAND_PROGRESS_H
#define LAB_COMMAND_PROGRESS_H

#include "referee/player.h"

struct progress progress_on_terminal(void);

/* Call before printing anything else. */
void progress_clear(void);

#endif
