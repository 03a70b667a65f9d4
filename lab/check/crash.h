/* Notes where a child was when a fatal signal came. The signal then takes its course. */
#ifndef LAB_CHECK_CRASH_H
#define LAB_CHECK_CRASH_H

#include "lab/check/attempt.h"

/* In the parent, so that no child has to load the unwinder. */
void crash_prepare(void);

/* In the child. */
void crash_watch(struct attempt *attempt);

#endif
