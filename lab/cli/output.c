#include "lab/cli/output.h"

#include "base/error.h"
#include "lab/cli/progress.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The outputs that have a draft. Global because a signal handler is given nothing else. */
static struct output *_Atomic drafts;

static void remove_drafts_and_end(int signal_number)
{
    for (const struct output *each = drafts; each; each = each->next)
        if (each->writer == getpid()) /* a forked child leaves its parent's alone */
            unlink(each->draft);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored, as under nohup, stays ignored. */
static void watch_draft(struct output *output)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ};
    output->writer = getpid();
    output->next = drafts;
    drafts = output;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction old;
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(endings[i], &(struct sigaction){.sa_handler = remove_drafts_and_end}, NULL);
    }
}

static void forget_draft(struct output *output)
{
    struct output *_Atomic *link = &drafts;
    while (*link && *link != output)
        link = &(*link)->next;
    if (*link)
        *link = output->next;
    free(output->target);
    free(output->draft);
}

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
    watch_draft(output);
    FILE *stream = fopen(output->draft, "wx");
    if (stream && existing)
        fchmod(fileno(stream), existing->st_mode & 0777);
    return stream;
}

hl_status output_open(struct output *output, const char *path, struct hl_error *error)
{
    progress_clear();
    /* A reader that has gone ends the program at once and quietly, whatever was inherited. */
    signal(SIGPIPE, SIG_DFL);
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
    forget_draft(output);
    return status;
}

hl_status output_close(struct output *output, hl_status written, struct hl_error *error)
{
    bool whole = fflush(output->stream) == 0 && !ferror(output->stream);
    if (whole && written == HL_OK && output->draft)
        whole = fsync(fileno(output->stream)) == 0;
    if (output->path)
        whole &= fclose(output->stream) == 0;
    if (whole && written == HL_OK && output->draft)
        whole = rename(output->draft, output->target) == 0;
    if (!whole && written == HL_OK)
        written = cannot_write(output->path, error);
    if (written != HL_OK && output->draft)
        unlink(output->draft);
    forget_draft(output);
    return written;
}

hl_status output_finish(struct output *output, hl_status printed, struct hl_error *error)
{
    if (printed == HL_IO)
        return output_close(output, cannot_write(output->path, error), error);
    return output_close(output, error_from_status(error, printed), error);
}
