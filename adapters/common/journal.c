#include "adapters/common/journal.h"

#include "adapters/common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define NAME "heaplab-journal"

/* `ulimit -f` holds for a file in memory too, and a write past it would raise SIGXFSZ. */
static bool may_grow_to(off_t bytes)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)bytes <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

int journal_create(void)
{
    /* One runtime says that it has loaded, which file it writes, and perhaps a warning. */
    if (!may_grow_to(3 * sizeof(struct journal_entry)))
        return -1;
    int journal = memfd_create(NAME, MFD_CLOEXEC);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), journal);
    if (journal < 0 || setenv(JOURNAL_VARIABLE, path, true) == 0)
        return journal;
    close(journal);
    return -1;
}

bool journal_expected(void)
{
    return getenv(JOURNAL_VARIABLE) != NULL;
}

void journal_await_launcher(void)
{
    enum { POLLS = 2000, POLL_MICROSECONDS = 1000 };
    const char *path = getenv(JOURNAL_VARIABLE);
    if (!path || strncmp(path, "/proc/", strlen("/proc/")) != 0)
        return;
    pid_t launcher = (pid_t)strtol(path + strlen("/proc/"), NULL, 10);
    for (int polls = 0; polls < POLLS && process_status(launcher).state == 'R'; polls++)
        usleep(POLL_MICROSECONDS);
}

int journal_open(void)
{
    /* Once the launcher has ended, its process id may be somebody else's. */
    static const char expected[] = "/memfd:" NAME;
    char target[sizeof expected] = "";
    const char *path = getenv(JOURNAL_VARIABLE);
    if (!path || readlink(path, target, sizeof target - 1) < 0 || strcmp(target, expected) != 0)
        return -1;
    int journal = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    while (journal >= 0 && flock(journal, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return journal;
}

bool journal_append(int journal, enum journal_kind kind, const char *text)
{
    struct journal_entry entry = {.kind = kind, .process = getpid()};
    snprintf(entry.text, sizeof entry.text, "%s", text);
    return may_grow_to(lseek(journal, 0, SEEK_END) + (off_t)sizeof entry) &&
           write(journal, &entry, sizeof entry) == sizeof entry;
}

bool journal_read(int journal, size_t index, struct journal_entry *entry)
{
    if (pread(journal, entry, sizeof *entry, (off_t)(index * sizeof *entry)) != sizeof *entry)
        return false;
    entry->text[sizeof entry->text - 1] = '\0';
    return true;
}

bool journal_has(int journal, enum journal_kind kind)
{
    struct journal_entry entry;
    for (size_t i = 0; journal_read(journal, i, &entry); i++)
        if (entry.kind == kind)
            return true;
    return false;
}

void journal_tell(enum journal_kind kind, const char *text)
{
    int journal = journal_open();
    bool told = journal >= 0 && journal_append(journal, kind, text);
    if (journal >= 0)
        close(journal);
    if (!told && (kind == JOURNAL_REFUSED || kind == JOURNAL_WARNING))
        dprintf(STDERR_FILENO, "heaplab: %s\n", text);
}
