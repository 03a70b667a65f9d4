/* Has HotSpot load the agent, through its attach listener. A JVM opens that socket when it gets
 * SIGQUIT and finds a trigger file. In any other state the same signal makes it print every
 * thread's stack, or kills it. So the signal is sent only to a JVM that has been seen to be ready
 * for it, and only while the trigger file is there. */
#include "lab/record/attach.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 20000, START_UP_POLLS = 100, LISTENER_POLLS = 1000 };

#define OPEN_IT_YOURSELF "`jcmd %d VM.version` opens the listener, if that JVM allows attaching"

struct jvm_path {
    char text[64];
};

/* HotSpot keeps both its files in /tmp, as it sees that, whatever TMPDIR says. */
static struct jvm_path path_of(pid_t process, const char *name)
{
    struct jvm_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/root/tmp/%s%d", process, name, process);
    return path;
}

static bool has_socket(pid_t process)
{
    return access(path_of(process, ".java_pid").text, F_OK) == 0;
}

/* ---- What a JVM publishes about itself, in the file that `jstat` reads ---- */

struct counters_head {
    uint32_t magic;
    uint8_t byte_order, major, minor, accessible; /* The last is set late in start-up. */
    uint32_t used, overflow, modified[2], first_entry, entries;
};

struct counter_entry {
    uint32_t length, name_offset, elements;
    uint8_t type, flags, units, variability;
    uint32_t data_offset;
};

/* Only a file that the process has mapped is sure to be its own. */
static int open_counters(pid_t process)
{
    char mapped[PATH_MAX], path[2 * PATH_MAX], ending[32];
    snprintf(ending, sizeof ending, "/%d", process);
    if (!process_mapping(process, "/hsperfdata_", ending, mapped))
        return -1;
    snprintf(path, sizeof path, "/proc/%d/root%s", process, mapped);
    return open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/* A JVM that is starting passes through the first three. */
enum readiness { UNPUBLISHED, STARTING, DEAF, FORBIDDING, READY };

/* The first character of this counter says whether attaching is allowed. */
static enum readiness read_capabilities(int file, const struct counters_head *head)
{
    static const char wanted[] = "sun.rt.jvmCapabilities";
    struct counter_entry entry;
    off_t at = head->first_entry;
    for (uint32_t i = 0;
         i < head->entries && pread(file, &entry, sizeof entry, at) == sizeof entry &&
         entry.length >= sizeof entry;
         i++, at += entry.length) {
        char name[sizeof wanted], allowed;
        if (pread(file, name, sizeof name, at + entry.name_offset) == sizeof name &&
            memcmp(name, wanted, sizeof name) == 0 &&
            pread(file, &allowed, 1, at + entry.data_offset) == 1)
            return allowed == '1' ? READY : FORBIDDING;
    }
    return UNPUBLISHED;
}

static enum readiness read_counters(pid_t process)
{
    struct counters_head head;
    enum readiness readiness = UNPUBLISHED;
    int file = open_counters(process);
    if (file < 0)
        return UNPUBLISHED;
    if (pread(file, &head, sizeof head, 0) == sizeof head)
        readiness = head.accessible ? read_capabilities(file, &head) : STARTING;
    close(file);
    return readiness;
}

/* ---- Opening the listener ---- */

static bool catches_quit(pid_t process)
{
    char caught[PATH_MAX];
    return process_status_line(process, "SigCgt:", caught) &&
           (strtoull(caught, NULL, 16) >> (SIGQUIT - 1) & 1);
}

/* Under -Xrs there is no signal dispatcher. */
static enum readiness readiness_of(pid_t process)
{
    enum readiness readiness = read_counters(process);
    bool is_deaf = readiness == READY &&
                   !(process_has_thread(process, "Signal Dispatch") && catches_quit(process));
    return is_deaf ? DEAF : readiness;
}

/* A program that embeds a JVM may have taken the signal for itself. The JDK's launchers, which are
 * known by their library, do not. */
static hl_status check_signal_is_harmless(pid_t process, enum readiness readiness,
                                          struct hl_error *error)
{
    char launcher[PATH_MAX];
    if (readiness == STARTING)
        return FAIL(error, HL_FORBIDDEN, "its JVM is still starting");
    if (readiness == FORBIDDING)
        return FAIL(error, HL_FORBIDDEN, "it was started with -XX:+DisableAttachMechanism");
    if (readiness == UNPUBLISHED)
        return FAIL(error, HL_FORBIDDEN,
                    "its attach listener is closed, and it has no hsperfdata file to show that "
                    "SIGQUIT would open the listener safely (the JVM may be still starting, or "
                    "have -XX:-UsePerfData); " OPEN_IT_YOURSELF,
                    process);
    if (readiness == DEAF)
        return FAIL(error, HL_FORBIDDEN,
                    "its attach socket is gone, and it does not handle the SIGQUIT that would open "
                    "another, as under -Xrs");
    if (!process_mapping(process, "/libjli.so", "", launcher))
        return FAIL(error, HL_FORBIDDEN,
                    "it embeds a JVM whose attach listener is closed, and may use SIGQUIT for "
                    "something else; " OPEN_IT_YOURSELF,
                    process);
    return HL_OK;
}

static bool await_socket(pid_t process, int polls)
{
    while (polls-- > 0 && !has_socket(process) && kill(process, 0) == 0)
        usleep(POLL_MICROSECONDS);
    return has_socket(process);
}

/* The JVM heeds the trigger only if it is its own user's. One that is there already may be another
 * tool's, whose signal is on its way; a second signal would then find the listener open. */
static hl_status signal_with_trigger(pid_t process, struct hl_error *error)
{
    struct jvm_path trigger = path_of(process, ".attach_pid");
    struct stat info;
    int file = open(trigger.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0)
        close(file);
    else if (errno != EEXIST)
        return FAIL(error, HL_IO, "cannot create %s: %s", trigger.text, strerror(errno));
    else if (await_socket(process, START_UP_POLLS))
        return HL_OK;
    if (lstat(trigger.text, &info) != 0 || !S_ISREG(info.st_mode) || info.st_uid != geteuid())
        return FAIL(
            error, HL_FORBIDDEN,
            "the attach trigger %s is in the way: it exists, and is not a regular file of yours",
            trigger.text);
    if (!has_socket(process))
        kill(process, SIGQUIT);
    /* The trigger stays if the JVM is slow, since it would print its threads if it found none. */
    if (!await_socket(process, LISTENER_POLLS))
        return FAIL(error, HL_IO, "it did not open its attach listener");
    unlink(trigger.text);
    return HL_OK;
}

static hl_status open_listener(pid_t process, struct hl_error *error)
{
    enum readiness readiness = readiness_of(process);
    for (int polls = 0; readiness < FORBIDDING && polls < START_UP_POLLS && !has_socket(process);
         polls++) {
        usleep(POLL_MICROSECONDS);
        readiness = readiness_of(process);
    }
    /* A JVM removes the socket of an earlier process with its id, but only as it starts. */
    if (readiness != STARTING && has_socket(process))
        return HL_OK;
    TRY(check_signal_is_harmless(process, readiness, error));
    return signal_with_trigger(process, error);
}

/* ---- The request ---- */

/* A request is the protocol's version, a command and three arguments, each with its terminator. The
 * reply is a status on one line, and then text. */
static hl_status ask_to_load(int connection, const char *agent_path, const char *invitation,
                             struct hl_error *error)
{
    const char *const words[] = {"1", "load", agent_path, "true", invitation};
    char request[2 * PATH_MAX], *end = request, reply[512] = "";
    for (size_t i = 0; i < COUNT_OF(words); i++)
        end = stpcpy(end, words[i]) + 1;
    if (send(connection, request, (size_t)(end - request), MSG_NOSIGNAL) < 0 ||
        recv(connection, reply, sizeof reply - 1, MSG_WAITALL) <= 0)
        return FAIL(error, HL_IO, "the JVM closed its attach socket without an answer");
    if (strcmp(reply, "0\nreturn code: 0\n") == 0)
        return HL_OK;
    char *reason = reply + strcspn(reply, "\n");
    for (char *newline; (newline = strchr(reason, '\n'));)
        *newline = newline[1] ? ' ' : '\0';
    return FAIL(error, HL_UNSUPPORTED, "the JVM would not load the agent:%s", reason);
}

static hl_status load(pid_t process, const char *agent_path, const char *invitation,
                      struct hl_error *error)
{
    TRY(open_listener(process, error));
    struct jvm_path socket = path_of(process, ".java_pid");
    int connection = process_connect(process, socket.text);
    if (connection < 0)
        return FAIL(error, HL_FORBIDDEN, "it is not listening at %s", socket.text);
    hl_status status = ask_to_load(connection, agent_path, invitation, error);
    close(connection);
    return status;
}

const struct attach_method jvm_attach = {"libjvm.so", "libheaplab-jvm.so", load};
