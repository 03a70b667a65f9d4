#include "lab/cli/output.h"

#include "base/error.h"
#include "lab/cli/progress.h"

#include <errno.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static hl_status cannot_write(const char *path, struct hl_error *error)
{
    return FAIL(error, HL_IO, "cannot write %s: %s", path ? path : "the result", strerror(errno));
}

hl_status output_check(const char *path, struct hl_error *error)
{
    struct stat info;
    if (!path)
        return HL_OK;
    if (stat(path, &info) == 0) {
        errno = EISDIR;
        return S_ISDIR(info.st_mode) || access(path, W_OK) != 0 ? cannot_write(path, error) : HL_OK;
    }
    char *copy = strdup(path);
    hl_status status = copy && access(dirname(copy), W_OK) == 0 ? HL_OK : cannot_write(path, error);
    free(copy);
    return status;
}

/* A link is followed, and an existing file keeps its permissions. */
static FILE *open_draft(struct output *output, const struct stat *existing)
{
    output->target = existing ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target ||
        asprintf(&output->draft, "%s.%ld.part", output->target, (long)getpid()) < 0) {
        output->draft = NULL;
        return NULL;
    }
    FILE *stream = fopen(output->draft, "wx");
    if (stream && existing)
        fchmod(fileno(stream), existing->st_mode & 0777);
    return stream;
}

hl_status output_open(struct output *output, const char *path, struct hl_error *error)
{
    progress_clear();
    *output = (struct output){.stream = stdout, .path = path};
    if (!path)
        return HL_OK;
    struct stat info;
    bool exists = stat(path, &info) == 0;
    output->stream = exists && !S_ISREG(info.st_mode) ? fopen(path, "w")
                                                      : open_draft(output, exists ? &info : NULL);
    if (output->stream)
        return HL_OK;
    hl_status status = cannot_write(path, error);
    free(output->target);
    free(output->draft);
    return status;
}

hl_status output_close(struct output *output, hl_status written, struct hl_error *error)
{
    bool whole = fflush(output->stream) == 0 && !ferror(output->stream);
    if (output->path)
        whole &= fclose(output->stream) == 0;
    if (written == HL_OK &&
        (!whole || (output->draft && rename(output->draft, output->target) != 0)))
        written = cannot_write(output->path, error);
    if (written != HL_OK && output->draft)
        unlink(output->draft);
    free(output->target);
    free(output->draft);
    return written;
}
