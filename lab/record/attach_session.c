/* One attached session, as heaplab sees it. heaplab makes the file, and gives it its name only once
 * the first census is in it, so a failure to attach leaves an older recording alone. The agent ends
 * the session when heaplab's end of the socket closes, whether heaplab meant that or was killed. */
#include "adapters/common/control.h"
#include "adapters/common/destination.h"
#include "adapters/common/journal.h"
#include "base/clock.h"
#include "lab/command/output.h"
#include "lab/record/attach.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, POLL_MS = 20, NS_IN_MS = 1000000 };

/* The runtime answers a request to load the agent only after the agent has talked to heaplab. */
struct loader {
    const struct attach_method *method;
    pid_t process;
    char agent_path[PATH_MAX];
    struct control_name invitation;
    hl_status status;
    struct hl_error error;
    atomic_bool done;
};

static void *load(void *user)
{
    struct loader *loader = user;
    loader->status = loader->method->load(loader->process, loader->agent_path,
                                          loader->invitation.text, &loader->error);
    loader->done = true;
    return NULL;
}

static uint64_t now_ms(void)
{
    return monotonic_ns() / NS_IN_MS;
}

static hl_status await_agent(const struct loader *loader, int listener, int *session,
                             struct hl_error *error)
{
    for (uint64_t began = now_ms(); now_ms() - began < PATIENCE_SECONDS * UINT64_C(1000);) {
        bool was_done = loader->done;
        pid_t peer;
        poll(&(struct pollfd){listener, POLLIN}, 1, POLL_MS);
        *session = control_accept(listener, &peer);
        if (*session >= 0 && peer == loader->process)
            return HL_OK;
        if (*session >= 0)
            close(*session);
        else if (was_done && loader->status != HL_OK)
            return FAIL(error, loader->status, "%s", loader->error.message);
        else if (was_done)
            return FAIL(error, HL_IO,
                        "it loaded the agent, but the agent could not connect to heaplab");
    }
    return FAIL(error, HL_IO, "it did not answer within %d s", PATIENCE_SECONDS);
}

static hl_status invite(pid_t process, int *session, struct hl_error *error)
{
    /* Its thread is never joined, since a runtime that hangs would keep heaplab waiting. */
    static struct loader loader;
    pthread_t thread;
    sigset_t all, before;
    loader.process = process;
    loader.invitation = control_new_invitation();
    TRY(attach_choose(process, &loader.method, loader.agent_path, error));
    int listener = control_listen(loader.invitation.text);
    if (listener < 0)
        return FAIL(error, HL_IO, "cannot make a socket for the agent: %s", strerror(errno));
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, load, &loader) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    hl_status status = started ? await_agent(&loader, listener, session, error)
                               : error_from_status(error, HL_NO_MEMORY);
    close(listener);
    return status;
}

/* A hang-up is left alone under nohup. */
static int watch_signals(void)
{
    struct sigaction on_hang_up;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (sigaction(SIGHUP, NULL, &on_hang_up) == 0 && on_hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

struct session {
    pid_t process;
    int socket, signals;
    struct destination destination;
    uint64_t duration_ms, end_ms; /* the end is 0 while none is due */
    bool began, ending;
};

static void begin(struct session *session)
{
    session->began = true;
    destination_claim(&session->destination);
    if (session->duration_ms)
        session->end_ms = now_ms() + session->duration_ms;
    say("attached to process %d and took a census; %s takes a last census and detaches",
        session->process, session->duration_ms ? "the end of --for, or Ctrl-C," : "Ctrl-C");
}

static void ask_to_end(struct session *session)
{
    session->ending = true;
    session->end_ms = 0;
    shutdown(session->socket, SHUT_WR);
}

/* Until the agent closes its end. */
static hl_status follow(struct session *session, struct hl_error *error)
{
    enum { AGENT, SIGNALS, LONGEST_POLL_MS = 60000 };
    struct pollfd sources[] = {
        [AGENT] = {session->socket, POLLIN}, [SIGNALS] = {session->signals, POLLIN}};
    struct control_message message;
    struct signalfd_siginfo signal;
    for (unsigned signals = 0;;) {
        uint64_t left = session->end_ms - min_u64(session->end_ms, now_ms());
        if (session->end_ms && !left)
            ask_to_end(session);
        if (poll(sources, COUNT_OF(sources),
                 session->end_ms ? (int)min_u64(left, LONGEST_POLL_MS) : -1) <= 0)
            continue;
        if (sources[SIGNALS].revents && read(session->signals, &signal, sizeof signal) > 0) {
            /* `timeout` sends its signal twice, so only a second Ctrl-C means impatience. */
            if (signals++ && signal.ssi_signo == SIGINT)
                return FAIL(error, HL_IO, "interrupted again; the agent will detach by itself");
            ask_to_end(session);
        }
        if (!sources[AGENT].revents)
            continue;
        if (!control_receive(session->socket, &message, NULL))
            return session->began ? HL_OK : FAIL(error, HL_IO, "it ended before the first census");
        if (message.kind == CONTROL_REFUSED)
            return FAIL(error, HL_UNSUPPORTED, "%.1000s", message.text);
        if (message.kind == CONTROL_CENSUS)
            begin(session);
        else
            say("%.1000s", message.text);
    }
}

static hl_status run_session(struct session *session, const struct agent_options *options, int file,
                             struct hl_error *error)
{
    struct control_message start = {0};
    FILE *text = fmemopen(start.text, sizeof start.text - 1, "w");
    if (!text)
        return error_from_status(error, HL_NO_MEMORY);
    agent_options_print(options, text);
    fclose(text);
    TRY(invite(session->process, &session->socket, error));
    session->signals = watch_signals();
    /* An agent that has refused already will not read this, and `follow` finds its reason. */
    control_send(session->socket, CONTROL_START, start.text, file);
    hl_status status = follow(session, error);
    close(session->signals);
    close(session->socket);
    return status;
}

hl_status attach_and_record(pid_t process, const struct agent_options *options,
                            uint64_t duration_ms, char written[PATH_MAX], struct hl_error *error)
{
    struct session session = {process, .duration_ms = duration_ms};
    struct destination *destination = &session.destination;
    int file;
    /* heaplab itself may be running under another `record`, whose run this is no part of. */
    unsetenv(JOURNAL_VARIABLE);
    snprintf(destination->wanted, sizeof destination->wanted, "%s", options->output);
    TRY(destination_create(destination, &file, error));
    hl_status status = run_session(&session, options, file, error);
    destination_discard(destination);
    close(file);
    close(destination->file);
    if (status != HL_OK && !session.began)
        error_prefix(error, "cannot attach to process %d: ", process);
    TRY(status);
    if (!session.ending)
        say("the recording ended before heaplab asked it to");
    bool has_own_name = destination->own[0] && access(destination->own, F_OK) == 0;
    snprintf(written, PATH_MAX, "%s", has_own_name ? destination->own : destination->wanted);
    return HL_OK;
}
