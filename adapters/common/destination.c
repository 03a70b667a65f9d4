#include "adapters/common/destination.h"

#include "adapters/common/journal.h"
#include "adapters/common/replacing.h"
#include "base/error.h"
#include "trace/format.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SUFFIX_ROOM = 32, NAME_ATTEMPTS = 1000 };

static hl_status cannot_write(const char *path, const char *cause, struct hl_error *error)
{
    return FAIL(error, HL_IO, "cannot record to %.1000s: %s", path, cause);
}

static const char *folder_of(const char *path, char buffer[PATH_MAX])
{
    snprintf(buffer, PATH_MAX, "%s", path);
    return dirname(buffer);
}

/* Nobody can list the files that a real program will read, so a recording replaces only a file that
 * is empty, or is a recording by its name or its first bytes. */
static bool may_replace(const char *resolved, off_t size)
{
    const char *ending = strrchr(resolved, '.');
    if (size == 0 || (ending && strcmp(ending, ".hlt") == 0))
        return true;
    struct preamble preamble;
    int file = open(resolved, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool whole = read(file, &preamble, sizeof preamble) == sizeof preamble;
    close(file);
    return whole && memcmp(preamble.magic, FORMAT_MAGIC, sizeof preamble.magic) == 0;
}

hl_status destination_resolve(const char *path, char resolved[PATH_MAX], struct hl_error *error)
{
    char folder[PATH_MAX];
    struct stat status;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return cannot_write(path, "it is not a regular file", error);
        if (!realpath(path, resolved) || access(resolved, W_OK) != 0)
            return cannot_write(path, strerror(errno), error);
        if (!may_replace(resolved, status.st_size))
            return cannot_write(path, "it exists and is not a recording", error);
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

hl_status destination_prepare(struct destination *self, const char *path, struct hl_error *error)
{
    TRY(destination_resolve(path, self->wanted, error));
    const char *parents = getenv(PARENT_VARIABLE);
    self->is_child = parents && strcmp(parents, self->wanted) == 0;
    if (setenv(PARENT_VARIABLE, self->wanted, true) != 0)
        return error_from_status(error, HL_NO_MEMORY);
    return HL_OK;
}

static bool link_to(const struct destination *self, const char *path)
{
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", self->file);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Links the file to a name that nothing has, or creates it there if there is no file yet. */
static bool take_own_name(struct destination *self)
{
    const char *dot = strrchr(strrchr(self->wanted, '/'), '.');
    int stem = (int)(dot ? (size_t)(dot - self->wanted) : strlen(self->wanted));
    for (int attempt = 1; attempt <= NAME_ATTEMPTS; attempt++) {
        char again[16] = "";
        if (attempt > 1)
            snprintf(again, sizeof again, "-%d", attempt);
        snprintf(self->own, sizeof self->own, "%.*s.%d%s%s", stem, self->wanted, getpid(), again,
                 dot ? dot : "");
        if (self->file >= 0 ? link_to(self, self->own)
                            : (self->file = open(self->own, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                                 PRIVATE_MODE)) >= 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    self->own[0] = '\0';
    return false;
}

hl_status destination_create(struct destination *self, int *file, struct hl_error *error)
{
    char folder[PATH_MAX];
    self->file =
        open(folder_of(self->wanted, folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, PRIVATE_MODE);
    /* Some file systems have no nameless files. */
    if (self->file < 0 && !take_own_name(self))
        return cannot_write(self->wanted, strerror(errno), error);
    flock(self->file, LOCK_EX | LOCK_NB);
    *file = fcntl(self->file, F_DUPFD_CLOEXEC, 0);
    return *file < 0 ? cannot_write(self->wanted, strerror(errno), error) : HL_OK;
}

static bool is_secondary(const struct destination *self, int journal)
{
    return self->is_child ||
           (journal >= 0 ? journal_has(journal, JOURNAL_CLAIMED) : journal_expected());
}

bool destination_is_secondary(const struct destination *self)
{
    int journal = journal_open();
    bool secondary = is_secondary(self, journal);
    if (journal >= 0)
        close(journal);
    return secondary;
}

static bool take_wanted_name(const struct destination *self)
{
    if (is_being_recorded(self->wanted))
        return false;
    inherit_permissions(self->file, self->wanted);
    return rename(self->own, self->wanted) == 0;
}

void destination_claim(struct destination *self)
{
    if (atomic_exchange(&self->settled, true))
        return;
    if (!self->own[0] && !take_own_name(self)) {
        struct hl_error warning;
        cannot_write(self->wanted, strerror(errno), &warning);
        journal_tell(JOURNAL_WARNING, warning.message);
        return;
    }
    /* The journal's lock makes the test and the rename one step among the processes of a run. */
    int journal = journal_open();
    bool first = !is_secondary(self, journal) && take_wanted_name(self);
    if (journal >= 0) {
        journal_append(journal, first ? JOURNAL_CLAIMED : JOURNAL_ELSEWHERE,
                       first ? self->wanted : self->own);
        close(journal);
    }
}

void destination_keep_if_harmless(struct destination *self)
{
    if (!self->settled && !destination_is_secondary(self) && link_to(self, self->wanted))
        journal_tell(JOURNAL_IDLE, self->wanted);
    destination_discard(self);
}

void destination_discard(struct destination *self)
{
    if (!atomic_exchange(&self->settled, true) && self->own[0])
        unlink(self->own);
}

hl_status destination_keep(struct destination *self, hl_status written, struct hl_error *error)
{
    self->settled = true;
    if (written == HL_OK && fsync(self->file) != 0)
        written = cannot_write(self->wanted, strerror(errno), error);
    if (!self->own[0] && !take_own_name(self))
        return written == HL_OK ? cannot_write(self->wanted, strerror(errno), error) : written;
    if (written == HL_OK && !take_wanted_name(self))
        written = cannot_write(self->wanted,
                               errno == EWOULDBLOCK ? "a program is still being recorded to it"
                                                    : strerror(errno),
                               error);
    if (written != HL_OK)
        error_append(error, "; what was recorded is in %.900s", self->own);
    return written;
}
