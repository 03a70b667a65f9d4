/* A UTF-8 file read a line at a time, through zstd if asked, in constant memory. Lines may end in
 * LF, CRLF or CR. Failures go to the player, with the file and line. */
#ifndef WORKLOADS_TEXT_FILE_H
#define WORKLOADS_TEXT_FILE_H

#include "referee/player.h"

#include <inttypes.h>
#include <zstd.h>

enum { MAX_LINE = 64 * 1024 };

struct text_file {
    struct player *player;
    const char *path;
    uint64_t line; /* the number of the last one read */

    FILE *stream;
    size_t (*read)(struct text_file *file, char *to, size_t room);
    ZSTD_DStream *zstd;
    size_t (*free_zstd)(ZSTD_DStream *zstd);
    ZSTD_inBuffer compressed;
    bool mid_frame, at_end;
    char *buffer, *next, *end;
};

/* Close it whether or not this succeeds. */
void text_file_open(struct text_file *file, struct player *player, const char *path);
/* Before the first line. A program that never calls this links without zstd, as the playground
 * must. */
void text_file_decompress(struct text_file *file);
void text_file_close(struct text_file *file);

/* The next line, NUL-terminated and lent until the next call. NULL at the end, or on failure. */
char *text_file_next(struct text_file *file, size_t *length);

/* Fails the run with "PATH:LINE: " before the message. */
#define text_file_fail(file, line, format, ...)                                      \
    player_fail((file)->player, HL_INVALID, "%s:%" PRIu64 ": " format, (file)->path, \
                (uint64_t)(line), __VA_ARGS__)

/* Puts "PATH:LINE: " before the message of an operation that has just failed. */
void text_file_blame(struct player *player, const char *path, uint64_t line);

/* Reads decimal digits, at least one. Returns what follows them, or NULL if there are none or the
 * number is past 2^63 - 1. */
const char *parse_digits(const char *text, uint64_t *value);

/* Fails the run unless the VM can hold an object of this shape. */
bool text_file_check_shape(const struct text_file *file, uint64_t bytes, uint64_t slots);

#endif
