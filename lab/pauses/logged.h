/* Puts a collection together from its steps in a JVM's GC log. */
#ifndef LAB_PAUSES_LOGGED_H
#define LAB_PAUSES_LOGGED_H

#include "lab/pauses/gcstats.h"

/* Starts an event from a collection's first step. `stats` keeps its texts. */
hl_status gc_logged_begin(struct gcstats *stats, const struct gc_step *step, uint64_t at_ns,
                          struct gc_event *event);

/* For every step, the first included. */
void gc_logged_add(struct gc_event *event, const struct gc_step *step, uint64_t at_ns);

#endif
