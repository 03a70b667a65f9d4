#ifndef LAB_LIST_CATALOGUE_H
#define LAB_LIST_CATALOGUE_H

#include "lab/output/json.h"

/* The sources, strategies and settings that there are, with each setting's default. */
hl_status print_catalogue(const struct settings *settings, enum format format, FILE *out);

#endif
