#include "lab/check/child_attempt.h"

#include "lab/check/real_threads.h"
#include "lab/run/lookups.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* What the child adds to a session. What it takes goes with the process. */
struct child_session {
    struct check_session session;
    const struct bench *bench;
    const char *source_name; /* one that holds in any folder */
    char path[PATH_MAX];
    struct profile_watch profile_watch; /* if the bench has a profile */
    struct real_threads threads;
    struct lookups lookups;
    struct lookup_results lookup_results;
};

static void play_source(void *user, struct player *player)
{
    const struct child_session *child = user;
    if (child->bench->source)
        child->bench->source->kind->play(player, child->source_name);
}

static void played(void *user, const struct op *op)
{
    struct child_session *child = user;
    if (child->bench->profile)
        profile_truth_play(&child->profile_watch.truth, &child->session.referee.model, op);
}

static void collecting(void *user)
{
    const struct child_session *child = user;
    real_threads_note_collection(&child->threads);
}

static bool deliver(void *user, profiler_tap *pass_on, struct hl_env *env,
                    const struct event_call *call)
{
    struct child_session *child = user;
    if (child->bench->profile)
        profile_truth_hear(&child->profile_watch.truth, call);
    return real_threads_deliver(&child->threads, pass_on, env, call);
}

static hl_status enter_folder(struct child_session *child, struct hl_error *error)
{
    const struct bench *bench = child->bench;
    child->source_name = bench->source ? bench->source->name : "";
    if (bench->folder && realpath(child->source_name, child->path))
        child->source_name = child->path;
    if (bench->folder && chdir(bench->folder) != 0)
        return FAIL(error, HL_IO, "%s: %s", bench->folder, strerror(errno));
    return bench->profile ? profile_watch_start(&child->profile_watch, bench->profile, error)
                          : HL_OK;
}

/* Closing the session unloads the profiler, which is its last chance to write. A call that the host
 * lacks may be why it wrote nothing. */
static void close_and_judge_profile(struct child_session *child, struct child_attempt *run)
{
    profile_watch_stop(&child->profile_watch, &child->session);
    check_session_close(&child->session);
    struct finding finding = profile_watch_judge(&child->profile_watch, &run->profile);
    if (finding.name == profile_fault_name(PROFILE_MISSING)) {
        finding.follows_gap = run->notes.unimplemented.message[0];
        append_gaps(&finding.text, &run->notes);
    }
    run->profile.has_finding = finding.kind && attempt_note(&run->attempt, finding);
}

/* After a finding the session is left open, since a profiler that has gone wrong may crash in
 * `destroy`. */
static void run_session(void *user, void *result)
{
    struct child_session *child = user;
    struct check_session *session = &child->session;
    struct child_attempt *run = result;
    struct attempt *attempt = session->attempt = &run->attempt;
    struct foreign *binary = foreign_behind(session->strategy);
    struct hl_error error = {""};
    attempt->aside = child->bench->aside;
    session->hooks = (struct session_hooks){play_source, played, collecting, deliver, child};
    session->is_host = binary;
    session->last_words = run->notes.last_words.message;
    if (binary)
        binary->notes = &run->notes;
    crash_watch(&run->crash, &attempt->conduct);
    if (enter_folder(child, &error) != HL_OK) {
        error_prefix(&error, "the run could not start: ");
        attempt->finding = finding_of(FOUND_TROUBLE, "no-start", NULL, error.message);
        return;
    }
    if (!check_session_open(session)) {
        if (attempt->finding.kind == FOUND_TROUBLE)
            append_gaps(&attempt->finding.text, &run->notes);
        return;
    }
    lookups_init(&child->lookups, &session->test->settings, session->test->seed, session->profiler,
                 &child->lookup_results);
    lookups_watch(&child->lookups, &session->player);
    real_threads_start(&child->threads);
    check_session_play(session);
    if (attempt->finding.kind)
        return;
    real_threads_end(&child->threads);
    if (child->bench->profile)
        close_and_judge_profile(child, run);
    else
        check_session_close(session);
}

/* A sanitizer's report matters at its start, and anything else at its end. */
static void keep_output(struct child_attempt *run, int file)
{
    char text[16384];
    off_t size = lseek(file, 0, SEEK_END), most = sizeof text - 1;
    ssize_t length = pread(file, text, (size_t)most, size > most ? size - most : 0);
    text[length > 0 ? length : 0] = '\0';
    const char *start = strstr(text, "Sanitizer: ");
    if (!start)
        start = text + strlen(text) - min_u64(strlen(text), sizeof run->output - 1);
    while (start > text && start[-1] != '\n')
        start--;
    snprintf(run->output, sizeof run->output, "%.*s", (int)sizeof run->output - 1, start);
}

static struct finding describe_ending(const struct child_attempt *run, struct child_ending ending,
                                      uint64_t limit_ms)
{
    const struct crash_site *site = &run->crash;
    const char *inside = site->on_own_thread ? "its own thread" : run->attempt.conduct.inside;
    struct finding finding = run->hung ? finding_of(FOUND_HANG, "hang", inside, "")
                                       : finding_of(FOUND_CRASH, "crash", inside, "");
    child_describe(ending, &finding.text);
    error_prefix(&finding.text, inside ? "the profiler " : "the run ");
    if (site->on_own_thread)
        crash_name_thread(site, &finding.text);
    else if (inside)
        error_append(&finding.text, " in %s", inside);
    else
        error_append(&finding.text, "%s", " outside the profiler's callbacks");
    if (run->hung)
        error_append(&finding.text, ", and was stopped after %g s", (double)limit_ms / 1000);
    else if (site->has_address)
        error_append(&finding.text, ", at the address 0x%jx", (uintmax_t)site->address);
    return finding;
}

/* A sanitizer ends the process in its own time, so its words say more than the ending does. */
static void credit_sanitizer(struct finding *finding, const char *output)
{
    const char *report = strstr(output, "Sanitizer: ");
    if (!report || finding->kind != FOUND_CRASH)
        return;
    report += strlen("Sanitizer: ");
    const char *place = strstr(report, " on "); /* an address, which differs from run to run */
    size_t length = min_u64(strcspn(report, "(\n"), place ? (size_t)(place - report) : SIZE_MAX);
    while (length > 0 && report[length - 1] == ' ')
        length--;
    error_set(&finding->text, "a sanitizer reported: %.*s", (int)length, report);
}

static void find_death(struct child_attempt *run, struct child_ending ending, uint64_t limit_ms)
{
    const char *inside = run->crash.on_own_thread ? NULL : run->attempt.conduct.inside;
    const char *last_words = run->notes.last_words.message;
    struct finding finding;
    if (run->crash.lent) {
        finding = finding_of(FOUND_MISUSE, misuse_name(MISUSE_KEPT_ARRAY), run->crash.lent, "");
        error_set(&finding.text, "%s read %s, which was valid only during that call",
                  inside ? inside : "a thread of its own", run->crash.lent);
        attempt_note(&run->attempt, finding);
        return;
    }
    finding = *last_words ? finding_of(FOUND_MISUSE, misuse_name(MISUSE_OTHER), "abort", last_words)
                          : describe_ending(run, ending, limit_ms);
    credit_sanitizer(&finding, run->output);
    if (!run->attempt.started && advise_preloading(&finding.text, run->output)) {
        finding.kind = FOUND_TROUBLE;
        finding.name = "no-start";
    }
    /* No missing function can make a race. */
    finding.follows_gap =
        run->notes.unimplemented.message[0] && !strstr(run->output, "ThreadSanitizer: data race");
    if (finding.follows_gap)
        append_gaps(&finding.text, &run->notes);
    attempt_note(&run->attempt, finding);
}

hl_status child_attempt_start(const struct bench *bench, const struct check_case *test,
                              const struct telling *telling, struct running_attempt *running,
                              struct hl_error *error)
{
    struct child_session session = {{bench->strategy, test, telling}, bench};
    struct child_task task = {run_session, &session, bench->limit_ms,
                              memfd_create("output", MFD_CLOEXEC)};
    if (task.output < 0)
        return FAIL(error, HL_IO, "cannot make a file for the profiler's output: %s",
                    strerror(errno));
    running->output = task.output;
    running->aside = bench->aside;
    crash_prepare();
    hl_status status =
        child_start(&task, NULL, sizeof(struct child_attempt), &running->child, error);
    if (status != HL_OK)
        close(task.output);
    return status;
}

hl_status child_attempt_finish(struct running_attempt *running, struct child_attempt *run,
                               struct hl_error *error)
{
    struct child_ending ending;
    hl_status status = child_finish(&running->child, run, &ending, error);
    if (status == HL_OK) {
        run->attempt.aside = running->aside;
        run->hung = ending.fate == CHILD_HUNG;
        attempt_note_misuses(&run->attempt, run->notes.last_words.message);
        if (run->attempt.finding.kind || ending.fate != CHILD_RETURNED)
            keep_output(run, running->output);
        if (ending.fate != CHILD_RETURNED)
            find_death(run, ending, running->child.limit_ms);
    }
    close(running->output);
    return status;
}

void child_attempt_abandon(struct running_attempt *running)
{
    child_kill(&running->child);
    close(running->output);
}

hl_status child_attempt_run(const struct bench *bench, const struct check_case *test,
                            const struct telling *telling, struct child_attempt *run,
                            struct hl_error *error)
{
    struct running_attempt running;
    TRY(child_attempt_start(bench, test, telling, &running, error));
    return child_attempt_finish(&running, run, error);
}
