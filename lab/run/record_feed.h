/* Any source as the records of a recording. A toy source is recorded into memory first, so what
 * reads the records takes one path, and knows only what the surfaces showed. */
#ifndef LAB_RUN_RECORD_FEED_H
#define LAB_RUN_RECORD_FEED_H

#include "lab/run/recorded.h"

struct record_feed {
    /* For a toy source. */
    const struct hl_strategy *strategy; /* runs beside the recorder; may be NULL */
    bool timed;

    /* The record is lent for the call. A failure ends the reading, and has set `error`. */
    hl_status (*see)(void *user, const struct reader *reader, const struct record *record,
                     struct hl_error *error);
    void *user;

    /* Set by reading. */
    uint32_t captured;
    const char *warning; /* or NULL */
};

/* A recording that is cut short or damaged is read up to that point. */
hl_status record_feed_read(const struct experiment *experiment, struct record_feed *feed,
                           struct hl_error *error);

#endif
