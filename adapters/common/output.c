#include "adapters/common/output.h"

#include "adapters/common/journal.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SUFFIX_ROOM = 32, NAME_ATTEMPTS = 1000, FILE_MODE = 0666 };

static hl_status cannot_write(const char *path, const char *cause, struct hl_error *error)
{
    return FAIL(error, HL_IO, "cannot record to %.1000s: %s", path, cause);
}

static const char *folder_of(const char *path, char buffer[PATH_MAX])
{
    snprintf(buffer, PATH_MAX, "%s", path);
    return dirname(buffer);
}

hl_status output_resolve(const char *path, char resolved[PATH_MAX], struct hl_error *error)
{
    char folder[PATH_MAX];
    struct stat status;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return cannot_write(path, "it is not a regular file", error);
        if (!realpath(path, resolved) || access(resolved, W_OK) != 0)
            return cannot_write(path, strerror(errno), error);
    } else {
        if (errno != ENOENT || !*name || !realpath(folder_of(path, folder), resolved))
            return cannot_write(path, strerror(errno), error);
        size_t used = resolved[1] ? strlen(resolved) : 0;
        snprintf(resolved + used, PATH_MAX - used, "/%s", name);
    }
    if (strlen(resolved) + SUFFIX_ROOM > PATH_MAX || strlen(name) + SUFFIX_ROOM > NAME_MAX)
        return cannot_write(path, strerror(ENAMETOOLONG), error);
    if (access(folder_of(resolved, folder), W_OK) != 0)
        return cannot_write(path, strerror(errno), error);
    return HL_OK;
}

hl_status output_prepare(struct output *output, const char *path, struct hl_error *error)
{
    TRY(output_resolve(path, output->wanted, error));
    const char *parents = getenv(PARENT_VARIABLE);
    output->is_child = parents && strcmp(parents, output->wanted) == 0;
    if (setenv(PARENT_VARIABLE, output->wanted, true) != 0)
        return error_from_status(error, HL_NO_MEMORY);
    return HL_OK;
}

static bool link_to(const struct output *output, const char *path)
{
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", output->file);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Links the file to a name that nothing has, or creates it there if there is no file yet. */
static bool take_own_name(struct output *output)
{
    const char *dot = strrchr(strrchr(output->wanted, '/'), '.');
    int stem = (int)(dot ? (size_t)(dot - output->wanted) : strlen(output->wanted));
    for (int attempt = 1; attempt <= NAME_ATTEMPTS; attempt++) {
        char again[16] = "";
        if (attempt > 1)
            snprintf(again, sizeof again, "-%d", attempt);
        snprintf(output->own, sizeof output->own, "%.*s.%d%s%s", stem, output->wanted, getpid(),
                 again, dot ? dot : "");
        if (output->file >= 0
                ? link_to(output, output->own)
                : (output->file =
                       open(output->own, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE)) >= 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    output->own[0] = '\0';
    return false;
}

hl_status output_create(struct output *output, int *file, struct hl_error *error)
{
    char folder[PATH_MAX];
    output->file =
        open(folder_of(output->wanted, folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, FILE_MODE);
    /* Some file systems have no nameless files. */
    if (output->file < 0 && !take_own_name(output))
        return cannot_write(output->wanted, strerror(errno), error);
    flock(output->file, LOCK_EX | LOCK_NB);
    *file = fcntl(output->file, F_DUPFD_CLOEXEC, 0);
    return *file < 0 ? cannot_write(output->wanted, strerror(errno), error) : HL_OK;
}

static bool is_being_recorded(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return locked;
}

static bool is_secondary(const struct output *output, int journal)
{
    return output->is_child ||
           (journal >= 0 ? journal_has(journal, JOURNAL_CLAIMED) : journal_expected());
}

bool output_is_secondary(const struct output *output)
{
    int journal = journal_open();
    bool secondary = is_secondary(output, journal);
    if (journal >= 0)
        close(journal);
    return secondary;
}

void output_claim(struct output *output)
{
    if (atomic_exchange(&output->settled, true))
        return;
    if (!output->own[0] && !take_own_name(output)) {
        struct hl_error warning;
        cannot_write(output->wanted, strerror(errno), &warning);
        journal_tell(JOURNAL_WARNING, warning.message);
        return;
    }
    /* The journal's lock makes the test and the rename one step among the processes of a run. */
    int journal = journal_open();
    bool first = !is_secondary(output, journal) && !is_being_recorded(output->wanted) &&
                 rename(output->own, output->wanted) == 0;
    if (journal >= 0) {
        journal_append(journal, first ? JOURNAL_CLAIMED : JOURNAL_ELSEWHERE,
                       first ? output->wanted : output->own);
        close(journal);
    }
}

void output_keep_if_harmless(struct output *output)
{
    if (!output->settled && !output_is_secondary(output) && link_to(output, output->wanted))
        journal_tell(JOURNAL_IDLE, output->wanted);
    output_discard(output);
}

void output_discard(struct output *output)
{
    if (!atomic_exchange(&output->settled, true) && output->own[0])
        unlink(output->own);
}
