#include "workloads/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <zstd_errors.h>

/* The buffer is text, then a NUL, then room for compressed input. */
enum { TEXT_CAPACITY = 4 * MAX_LINE, COMPRESSED_CAPACITY = 64 * 1024 };

static size_t read_bytes(struct text_file *file, char *to, size_t room)
{
    size_t got = fread(to, 1, room, file->stream);
    if (ferror(file->stream))
        player_fail(file->player, HL_IO, "%s: %s", file->path, strerror(errno));
    return got;
}

void text_file_open(struct text_file *file, struct player *player, const char *path)
{
    *file = (struct text_file){
        .player = player, .path = path, .stream = fopen(path, "rb"), .read = read_bytes};
    if (!file->stream) {
        player_fail(player, HL_IO, "%s: %s", path, strerror(errno));
        return;
    }
    file->buffer = file->next = file->end = calloc(TEXT_CAPACITY + 1 + COMPRESSED_CAPACITY, 1);
    if (!file->buffer)
        player_fail(player, HL_NO_MEMORY, "out of memory");
}

void text_file_close(struct text_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->zstd)
        file->free_zstd(file->zstd);
    free(file->buffer);
}

static size_t decompress(struct text_file *file, char *to, size_t room)
{
    ZSTD_outBuffer out = {to, room, 0};
    ZSTD_inBuffer *in = &file->compressed;
    while (out.pos == 0 && player_ok(file->player)) {
        if (in->pos == in->size) {
            char *space = file->buffer + TEXT_CAPACITY + 1;
            *in = (ZSTD_inBuffer){space, read_bytes(file, space, COMPRESSED_CAPACITY), 0};
        }
        if (in->size == 0 && !file->mid_frame)
            break;
        size_t outcome = ZSTD_decompressStream(file->zstd, &out, in);
        file->mid_frame = outcome != 0;
        if (ZSTD_getErrorCode(outcome) == ZSTD_error_frameParameter_windowTooLarge)
            text_file_fail(file, file->line + 1, "%s",
                           "the zstd window is past the limit of 128 MiB; compress it again "
                           "without --long");
        else if (ZSTD_getErrorCode(outcome) == ZSTD_error_memory_allocation)
            text_file_fail(file, file->line + 1, "%s", hl_status_text(HL_NO_MEMORY));
        else if (ZSTD_isError(outcome))
            text_file_fail(file, file->line + 1, "the zstd data is damaged: %s",
                           ZSTD_getErrorName(outcome));
        else if (in->size == 0 && out.pos == 0 && file->mid_frame)
            text_file_fail(file, file->line + 1, "%s",
                           "the file is cut off: the zstd data ends early");
    }
    return out.pos;
}

void text_file_decompress(struct text_file *file)
{
    file->read = decompress;
    file->zstd = ZSTD_createDStream();
    file->free_zstd = ZSTD_freeDStream;
    file->mid_frame = true;
    if (!file->zstd)
        player_fail(file->player, HL_NO_MEMORY, "out of memory");
}

static void refill(struct text_file *file)
{
    size_t kept = (size_t)(file->end - file->next);
    file->next = memmove(file->buffer, file->next, kept);
    size_t got = file->read(file, file->buffer + kept, TEXT_CAPACITY - kept);
    file->end = file->buffer + kept + got;
    *file->end = '\0';
    file->at_end = got == 0;
}

char *text_file_next(struct text_file *file, size_t *length)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    while (player_ok(file->player)) {
        char *line = file->next, *stop = line + strcspn(line, "\r\n");
        if (stop < file->end && *stop == '\0') {
            text_file_fail(file, file->line + 1, "%s",
                           "a NUL byte: this is binary data or UTF-16; save it as UTF-8");
        } else if (stop - line > MAX_LINE) {
            text_file_fail(file, file->line + 1, "the line is longer than %d bytes", MAX_LINE);
        } else if (file->end - stop < 2 && !file->at_end) {
            refill(file); /* the line, or its CRLF, may go on */
        } else if (line == file->end) {
            break;
        } else {
            file->next = stop + (stop < file->end) + (stop[0] == '\r' && stop[1] == '\n');
            *stop = '\0';
            if (file->line++ == 0 && strncmp(line, byte_order_mark, 3) == 0)
                line += 3;
            *length = (size_t)(stop - line);
            return line;
        }
    }
    return NULL;
}

void text_file_blame(struct player *player, const char *path, uint64_t line)
{
    error_prefix(&player->error, "%s:%" PRIu64 ": ", path, line);
}

const char *parse_digits(const char *text, uint64_t *value)
{
    const char *start = text;
    for (*value = 0; *text >= '0' && *text <= '9'; text++) {
        uint64_t digit = (uint64_t)(*text - '0');
        if (*value > (INT64_MAX - digit) / 10)
            return NULL;
        *value = *value * 10 + digit;
    }
    return text > start ? text : NULL;
}

bool text_file_check_shape(const struct text_file *file, uint64_t bytes, uint64_t slots)
{
    if (bytes < VM_MIN_OBJECT_SIZE)
        text_file_fail(file, file->line,
                       "size %" PRIu64
                       " is too small: with its header, an object has at least %d bytes",
                       bytes, VM_MIN_OBJECT_SIZE);
    else if (bytes > VM_MAX_OBJECT_SIZE)
        text_file_fail(file, file->line, "size %" PRIu64 " is past the limit of %" PRIu64 " GiB",
                       bytes, VM_MAX_OBJECT_SIZE / GIB);
    else if (slots > UINT32_MAX)
        text_file_fail(file, file->line, "%" PRIu64 " slots are past the limit of %" PRIu32, slots,
                       UINT32_MAX);
    else if (slots > (bytes - VM_HEADER_SIZE) / VM_SLOT_SIZE)
        text_file_fail(file, file->line,
                       "%" PRIu64 " slots of 8 bytes and a header do not fit in size %" PRIu64,
                       slots, bytes);
    return player_ok(file->player);
}
