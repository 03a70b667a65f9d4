/* What a verb runs: a built-in workload, or a file of one of the known kinds. */
#ifndef WORKLOADS_SOURCE_H
#define WORKLOADS_SOURCE_H

#include "referee/player.h"

struct source_kind {
    const char *name; /* a workload's name, or a file's ending */
    const char *summary;
    const struct hl_setting *const *settings;
    /* Plays the whole source, and leaves any failure in the player. */
    void (*play)(struct player *player, const char *path);
};

struct source {
    const char *name; /* as the user wrote it */
    const struct source_kind *kind;
};

/* Both end with NULL. */
extern const struct source_kind *const workloads[];
extern const struct source_kind *const file_kinds[];

/* It is replayed, not played on the toy, so it has no `play`. */
extern const struct source_kind recording_file;

/* In either letter case. */
bool ends_with(const char *text, const char *ending);

/* An unknown name's message lists the workloads and file endings. */
hl_status source_find(const char *name, struct source *source, struct hl_error *error);

hl_status sources_declare_settings(struct settings *settings);

#endif
