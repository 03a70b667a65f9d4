/* What a command runs: a built-in workload, or a file of one of the known kinds. */
#ifndef WORKLOADS_SOURCE_H
#define WORKLOADS_SOURCE_H

#include "referee/player.h"

struct source_kind {
    const char *name; /* a workload's name, or a file's ending */
    const char *summary;
    const struct hl_setting *const *settings;
    /* Plays the whole source, and leaves any failure in the player. */
    void (*play)(struct player *player, const char *path);
    /* Optional. `keep` reads a file once for all the runs of a command, and `play` finds what it
     * returned in player->kept. If that is NULL, each run reads the file itself. */
    void *(*keep)(const char *path);
    void (*forget)(void *kept);
};

struct source {
    const char *name; /* as the user wrote it */
    const struct source_kind *kind;
    void *kept; /* what the kind's `keep` returned, or NULL */
};

/* Ends with NULL. */
extern const struct source_kind *const workloads[];
extern const struct source_kind lifetimes_file, compressed_lifetimes_file, garcosim_file;

/* In either letter case. */
bool ends_with(const char *text, const char *ending);

#endif
