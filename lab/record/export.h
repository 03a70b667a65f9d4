/* A source as a lifetimes file. A death is dated to the collection that found it, on the toy as on
 * a real runtime: a toy source is recorded first, and then takes the same path. */
#ifndef LAB_RECORD_EXPORT_H
#define LAB_RECORD_EXPORT_H

#include "lab/run/source.h"

extern const struct hl_setting *const export_settings[];

/* Writes nothing unless the whole source could be played. */
hl_status export_lifetimes(const struct experiment *experiment, FILE *out, struct hl_error *error);

#endif
