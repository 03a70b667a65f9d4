#include "lab/record/launch.h"

#include "adapters/common/journal.h"
#include "adapters/common/process.h"
#include "base/clock.h"
#include "base/error.h"
#include "lab/record/group_signals.h"
#include "trace/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_HOLD_MS = 1900 }; /* which keeps the whole delay of a signal under two seconds */

struct launched {
    pid_t child;
    bool ended;
    int ending, journal;
    sigset_t awaited, received;
    struct group_signals group;
    uint64_t told_to_stop_ns; /* or 0 */
};

/* A process id in the journal may have passed to a stranger. */
static bool is_descendant(pid_t process)
{
    while (process > 0 && process != getpid())
        process = process_status(process).parent;
    return process > 0;
}

/* A signal to the group has reached every process that has not left it. */
static bool deliver(pid_t process, int number, bool group_has_it)
{
    return kill(process, group_has_it && getpgid(process) == getpgrp() ? 0 : number) == 0;
}

/* A shell passes no signal on to the program that it waits for, so the runtimes behind a script
 * are sent their own, as a terminal would. Returns how many there are; signal 0 only counts. */
static int signal_runtimes(const struct launched *launched, int number, bool group_has_it)
{
    struct journal_entry entry;
    int count = 0;
    for (size_t i = 0; journal_read(launched->journal, i, &entry); i++)
        if (entry.kind == JOURNAL_LOADED && entry.process != launched->child &&
            is_descendant(entry.process))
            count += deliver(entry.process, number, group_has_it);
    return count;
}

/* Whether an agent that is listening, and still running, has yet to answer the latest request. */
static bool awaits_census(int journal)
{
    struct journal_entry entry;
    int listening = 0, unanswered = 0;
    for (size_t i = 0; journal_read(journal, i, &entry); i++) {
        if (entry.kind == JOURNAL_CENSUS_WANTED)
            unanswered = listening;
        if ((entry.kind != JOURNAL_LISTENING && entry.kind != JOURNAL_CENSUS_TRIED) ||
            !is_descendant(entry.process) || process_status(entry.process).state == 'Z')
            continue;
        listening += entry.kind == JOURNAL_LISTENING;
        unanswered -= entry.kind == JOURNAL_CENSUS_TRIED;
    }
    return unanswered > 0;
}

static void hold_for_census(int journal, uint64_t since_ns)
{
    enum { POLL_MICROSECONDS = 5000, NS_IN_MS = 1000000 };
    journal_tell(JOURNAL_CENSUS_WANTED, "");
    while (awaits_census(journal) && (monotonic_ns() - since_ns) / NS_IN_MS < LONGEST_HOLD_MS)
        usleep(POLL_MICROSECONDS);
}

/* See stop_request.h. A program that is stopping already gets further signals at once. */
static void warn_agents(struct launched *launched, uint64_t arrival_ns, bool may_hold)
{
    if (launched->told_to_stop_ns && arrival_ns - launched->told_to_stop_ns < LONGEST_SHUTDOWN_NS)
        return;
    if (may_hold)
        hold_for_census(launched->journal, arrival_ns);
    launched->told_to_stop_ns = may_hold ? monotonic_ns() : arrival_ns;
    char time[24];
    snprintf(time, sizeof time, "%" PRIu64, launched->told_to_stop_ns);
    journal_tell(JOURNAL_SIGNALLED, time);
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
    return !interrupted || signal_runtimes(launched, 0, false) == 0;
}

static void pass_on_signal(struct launched *launched, const siginfo_t *info, uint64_t arrival_ns)
{
    int number = info->si_signo;
    sigaddset(&launched->received, number);
    /* The terminal signals the whole group, but tells only a session's leader of a hang-up. */
    bool from_terminal = info->si_code == SI_KERNEL && !(number == SIGHUP && getsid(0) == getpid());
    bool group_has_it = group_signals_got(&launched->group, number) || from_terminal;
    if (number == SIGTERM || number == SIGINT || number == SIGQUIT)
        warn_agents(launched, arrival_ns, !group_has_it);
    /* This sleeps, so it comes after the warning: an agent waits only for a launcher that is awake.
     */
    if (group_has_it)
        group_signals_forget(&launched->group, number);
    if (from_terminal)
        return;
    signal_runtimes(launched, number, group_has_it);
    if (!launched->ended)
        deliver(launched->child, number, group_has_it);
}

static void supervise(struct launched *launched)
{
    /* A runtime whose parent outlives the script ends without a SIGCHLD for us. */
    static const struct timespec poll = {.tv_nsec = 100000000};
    while (!is_over(launched)) {
        siginfo_t info;
        uint64_t waited_ns = waited_for_core_ns();
        int number = sigtimedwait(&launched->awaited, &info, launched->ended ? &poll : NULL);
        /* On a busy machine the program can hear a signal to the group, and collect what it held,
         * before this process gets a core. So the signal is dated from when it woke us. */
        uint64_t now_ns = monotonic_ns();
        if (number > 0 && number != SIGCHLD)
            pass_on_signal(launched, &info, now_ns - (waited_for_core_ns() - waited_ns));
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

    group_signals_watch(&launched.group);
    int failure = spawn(command, &inherited, &launched.child);
    if (!failure)
        supervise(&launched);
    group_signals_end(&launched.group);
    if (failure)
        return FAIL(error, HL_IO, "cannot run %.1000s: %s", command[0], strerror(failure));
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
