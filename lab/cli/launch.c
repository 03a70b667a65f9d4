#include "lab/cli/launch.h"

#include "adapters/common/journal.h"
#include "adapters/common/process.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct launched {
    pid_t child;
    bool ended;
    int ending, journal;
    sigset_t awaited, received;
};

/* A process id in the journal may have passed to a stranger. */
static bool is_descendant(pid_t process)
{
    while (process > 0 && process != getpid())
        process = process_status(process).parent;
    return process > 0;
}

/* A shell passes no signal on to the program that it waits for, so the runtimes behind a script
 * are sent their own, as a terminal would. Returns how many there are; signal 0 only counts. */
static int signal_runtimes(const struct launched *launched, int number)
{
    struct journal_entry entry;
    int count = 0;
    for (size_t i = 0; journal_read(launched->journal, i, &entry); i++)
        if (entry.kind == JOURNAL_LOADED && entry.process != launched->child &&
            is_descendant(entry.process))
            count += kill(entry.process, number) == 0;
    return count;
}

static void reap(struct launched *launched)
{
    int ending;
    for (pid_t ended; (ended = waitpid(-1, &ending, WNOHANG)) > 0;) {
        if (ended == launched->child) {
            launched->ended = true;
            launched->ending = ending;
        }
    }
}

/* When a signal has killed a script, the runtime behind it is still closing its recording. */
static bool is_over(const struct launched *launched)
{
    if (!launched->ended)
        return false;
    bool interrupted = WIFSIGNALED(launched->ending) &&
                       sigismember(&launched->received, WTERMSIG(launched->ending));
    return !interrupted || signal_runtimes(launched, 0) == 0;
}

static void pass_on_signal(struct launched *launched, const siginfo_t *info)
{
    sigaddset(&launched->received, info->si_signo);
    /* The terminal signals the whole group, but tells only a session's leader of a hang-up. */
    if (info->si_code == SI_KERNEL && !(info->si_signo == SIGHUP && getsid(0) == getpid()))
        return;
    signal_runtimes(launched, info->si_signo);
    if (!launched->ended)
        kill(launched->child, info->si_signo);
}

static void supervise(struct launched *launched)
{
    /* A runtime whose parent outlives the script ends without a SIGCHLD for us. */
    static const struct timespec poll = {.tv_nsec = 100000000};
    while (!is_over(launched)) {
        siginfo_t info;
        int number = sigtimedwait(&launched->awaited, &info, launched->ended ? &poll : NULL);
        if (number > 0 && number != SIGCHLD)
            pass_on_signal(launched, &info);
        reap(launched);
    }
}

/* Gives 0 or an errno. Unlike posix_spawnp, execvp also runs a script that has no #! line. */
static int spawn(char *const command[], const sigset_t *mask, pid_t *child)
{
    int failure = 0, channel[2];
    if (pipe2(channel, O_CLOEXEC) != 0)
        return errno;
    *child = fork();
    if (*child == 0) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(command[0], command);
        failure = errno;
        _exit(write(channel[1], &failure, sizeof failure) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (*child < 0)
        failure = errno;
    close(channel[1]);
    if (*child > 0 && read(channel[0], &failure, sizeof failure) > 0)
        waitpid(*child, NULL, 0);
    close(channel[0]);
    return failure;
}

hl_status launch(char *const command[], int journal, int *ending, struct hl_error *error)
{
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    struct launched launched = {.journal = journal};
    sigset_t inherited;
    sigemptyset(&launched.received);
    sigemptyset(&launched.awaited);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&launched.awaited, awaited[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &launched.awaited, &inherited);
    /* A runtime stays our descendant when its script dies. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    int failure = spawn(command, &inherited, &launched.child);
    if (failure)
        return FAIL(error, HL_IO, "cannot run %.1000s: %s", command[0], strerror(failure));
    supervise(&launched);
    *ending = launched.ending;
    return HL_OK;
}

int launch_pass_on(int ending)
{
    if (WIFEXITED(ending))
        return WEXITSTATUS(ending);
    int number = WTERMSIG(ending);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, number);
    prctl(PR_SET_DUMPABLE, 0); /* our core would replace the program's */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(number);
    return 128 + number;
}
