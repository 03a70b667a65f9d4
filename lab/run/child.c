#include "lab/run/child.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { GLANCE_MS = 20, PATIENCE = 20 };

struct shared {
    bool returned; /* as opposed to a call of exit(0) */
    max_align_t result[];
};

/* Those that would end the process: one that is ignored, as under nohup, is left alone. */
static sigset_t interruptions(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    struct sigaction action;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    return set;
}

void defer_interruptions(bool deferred)
{
    sigset_t set = interruptions();
    pthread_sigmask(deferred ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static bool is_interrupted(void)
{
    sigset_t set = interruptions(), pending;
    sigpending(&pending);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&set, number) == 1 && sigismember(&pending, number) == 1)
            return true;
    return false;
}

static _Noreturn void be_child(const struct child_task *task, pid_t parent, struct shared *shared)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) /* it died too soon for that */
        _exit(1);
    defer_interruptions(false);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (task->output) {
        dup2(task->output, STDOUT_FILENO);
        dup2(task->output, STDERR_FILENO);
    }
    task->run(task->user, shared->result);
    fflush(NULL);
    shared->returned = true;
    _exit(0);
}

static uint64_t microseconds(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* False if it must be killed. The child's end of `lifeline` closes as it dies, which spares a whole
 * glance. */
static bool await(pid_t child, int lifeline, uint64_t limit_ms, int *status)
{
    clockid_t cpu = CLOCK_MONOTONIC;
    clock_getcpuclockid(child, &cpu);
    uint64_t limit = limit_ms * 1000, born = microseconds(CLOCK_MONOTONIC);
    for (uint64_t used = 0, stirred = born;;) {
        if (poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, GLANCE_MS) > 0)
            nanosleep(&(struct timespec){0, 100000}, NULL);
        if (waitpid(child, status, limit ? WNOHANG : 0) == child)
            return true;
        if (is_interrupted())
            return false;
        uint64_t now = microseconds(CLOCK_MONOTONIC), before = used;
        used = microseconds(cpu);
        if (used != before)
            stirred = now;
        if (limit && (used > limit || now - stirred > limit || now - born > PATIENCE * limit))
            return false;
    }
}

static struct child_ending see_out(pid_t child, int lifeline, uint64_t limit_ms,
                                   const struct shared *shared)
{
    int status = 0;
    if (!await(child, lifeline, limit_ms, &status)) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        return (struct child_ending){CHILD_HUNG, 0};
    }
    if (WIFSIGNALED(status))
        return (struct child_ending){CHILD_CRASHED, WTERMSIG(status)};
    /* ThreadSanitizer changes the status of a process in which it saw a race. */
    bool clean = shared->returned && WEXITSTATUS(status) == 0;
    return (struct child_ending){clean ? CHILD_RETURNED : CHILD_EXITED, WEXITSTATUS(status)};
}

static hl_status fork_and_wait(const struct child_task *task, struct shared *shared,
                               struct child_ending *ending)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return HL_IO;
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, there would be no status to wait for */
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        be_child(task, parent, shared);
    close(lifeline[1]);
    if (child > 0)
        *ending = see_out(child, lifeline[0], task->limit_ms, shared);
    close(lifeline[0]);
    return child > 0 ? HL_OK : HL_IO;
}

hl_status run_in_child(const struct child_task *task, void *result, size_t size,
                       struct child_ending *ending, struct hl_error *error)
{
    struct shared *shared = mmap(NULL, sizeof *shared + size, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return error_from_status(error, HL_NO_MEMORY);
    memcpy(shared->result, result, size);
    hl_status status = fork_and_wait(task, shared, ending);
    if (status != HL_OK)
        error_set(error, "cannot start a child process: %s", strerror(errno));
    else if (is_interrupted())
        status = FAIL(error, HL_IO, "interrupted");
    memcpy(result, shared->result, size);
    munmap(shared, sizeof *shared + size);
    return status;
}

void child_describe(struct child_ending ending, struct hl_error *text)
{
    const char *name = ending.fate == CHILD_CRASHED ? sigabbrev_np(ending.code) : NULL;
    if (name)
        error_set(text, "crashed with SIG%s (%s)", name, sigdescr_np(ending.code));
    else if (ending.fate == CHILD_CRASHED)
        error_set(text, "crashed with signal %d", ending.code);
    else if (ending.fate == CHILD_EXITED)
        error_set(text, "ended the process with status %d", ending.code);
    else
        error_set(text, "%s", ending.fate == CHILD_HUNG ? "hung" : "finished");
}
