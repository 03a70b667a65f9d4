#include "check/session.h"

#include "check/narrator.h"
#include "profapi/loans.h"

static void find_wrong_answer(struct check_session *session)
{
    const struct judge *judge = &session->referee.judge;
    struct attempt *attempt = session->attempt;
    attempt->answered_wrongly = judge->wrong;
    if (judge->wrong &&
        attempt_note(attempt, finding_of(FOUND_WRONG_ANSWER, wrong_answer_name(judge->charge), NULL,
                                         judge->finding.message)) &&
        session->narrator)
        attempt->finding.object = narrator_suspect(session->narrator);
}

static void find_stop(struct attempt *attempt, hl_status status, const struct hl_error *reason)
{
    if (status == HL_OK)
        return;
    struct finding finding = finding_of(FOUND_REFUSAL, "refused", NULL, reason->message);
    if (status != HL_UNSUPPORTED && status != HL_LIMIT) {
        finding.kind = attempt->started ? FOUND_SURRENDER : FOUND_TROUBLE;
        finding.name = attempt->started ? "gave-up" : "no-start";
        error_prefix(&finding.text,
                     attempt->started ? "the profiler gave up: " : "the run could not start: ");
    }
    attempt_note(attempt, finding);
}

/* The process may die at any moment, and then only what is in the attempt can be read. A misuse
 * comes before whatever else went wrong in the same step, since it is the likely cause. */
static void take_stock(struct check_session *session)
{
    struct attempt *attempt = session->attempt;
    const struct hl_profiler *profiler = session->profiler;
    attempt->objects = session->player.objects_allocated;
    attempt->collections = session->referee.collections;
    attempt->checks = session->referee.judge.checks;
    if (hub_listeners(profiler->hub, EVENT_AllocationSampled) |
        hub_listeners(profiler->hub, EVENT_SampledObjectAlloc))
        attempt->interval = profiler->sample_interval;
    attempt_note_misuses(attempt, session->last_words);
    find_wrong_answer(session);
    find_stop(attempt, profiler->stopped, &profiler->stop_reason);
}

static void before(void *user, const struct op *op)
{
    struct check_session *session = user;
    session->attempt->played++;
    if (session->narrator)
        narrate_operation(session->narrator, op);
    session->referee_observer.before(session->referee_observer.user, op);
}

static hl_status after(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    struct check_session *session = user;
    TRY(session->referee_observer.after(session->referee_observer.user, op, created, error));
    if (session->hooks.played)
        session->hooks.played(session->hooks.user, op);
    if (created && session->narrator)
        narrate_birth(session->narrator, created);
    take_stock(session);
    return session->attempt->finding.kind ? HL_INVALID : HL_OK;
}

static void finalizing(void *user, hl_ref object)
{
    struct check_session *session = user;
    session->referee_observer.finalizing(session->referee_observer.user, object);
}

static void collecting(void *user, bool finished)
{
    struct check_session *session = user;
    if (session->narrator)
        narrate_collection(session->narrator, finished);
    if (session->hooks.collecting)
        session->hooks.collecting(session->hooks.user);
    take_stock(session);
}

static void background_reached(void *user, enum background_moment moment)
{
    struct check_session *session = user;
    if (session->narrator)
        narrate_background(session->narrator, moment);
    take_stock(session);
}

static bool narrate_and_lend(struct hl_env *env, const struct event_call *call)
{
    struct check_session *session = ((struct attempt *)hub_env_of(env)->profiler->conduct)->session;
    if (session->narrator)
        narrate_event(session->narrator, env, call);
    return session->hooks.deliver
               ? session->hooks.deliver(session->hooks.user, loans_pass_on, env, call)
               : loans_pass_on(env, call);
}

static hl_status start_profiler(struct check_session *session, struct hl_error *error)
{
    const struct check_case *test = session->test;
    watched_allocator_init(&session->memory);
    TRY(vm_create(&test->settings, test->seed, &session->memory.allocator, &session->vm, error));
    session->player =
        (struct player){.vm = session->vm, .settings = &test->settings, .seed = test->seed};
    vm_hub(session->vm)->allocations = &session->player.objects_allocated;
    vm_hub(session->vm)->next_conduct = &session->attempt->conduct;
    return vm_attach(session->vm, session->strategy, &test->settings, &session->profiler, error);
}

static hl_status watch(struct check_session *session)
{
    struct attempt *attempt = session->attempt;
    referee_start(&session->referee, &session->player, session->profiler);
    attempt->started = true;
    attempt->surface = session->profiler->surface;
    attempt->answers = session->referee.judging ? session->profiler->strategy.answers : 0;
    session->referee_observer = session->player.observer;
    session->player.observer = (struct op_observer){before, after, finalizing, session};
    session->referee.onlooker = collecting;
    session->referee.background_onlooker = background_reached;
    session->referee.onlooker_user = session;
    if (!(attempt->conduct.loans = loans_open()))
        return HL_NO_MEMORY;
    profiler_set_tap(session->profiler, narrate_and_lend);
    return session->telling ? narrator_start(session) : HL_OK;
}

static void find_trouble(struct attempt *attempt, struct hl_error *reason)
{
    error_prefix(reason, "the run could not finish: ");
    attempt->finding = finding_of(FOUND_TROUBLE, "no-finish", NULL, reason->message);
}

bool check_session_open(struct check_session *session)
{
    struct attempt *attempt = session->attempt;
    struct hl_error error = {""};
    attempt->session = session;
    hl_status status = start_profiler(session, &error);
    if (status != HL_OK) {
        attempt_note_misuses(attempt, session->last_words);
        /* No profiler has to be able to attach to a running program. */
        bool late = settings_find(&session->test->settings, "vm.attach")->value;
        find_stop(attempt, late ? HL_UNSUPPORTED : status, &error);
    } else if ((status = error_from_status(&error, watch(session))) != HL_OK) {
        find_trouble(attempt, &error);
    }
    return status == HL_OK;
}

static hl_status play_to_the_end(struct check_session *session, struct hl_error *error)
{
    struct player *player = &session->player;
    if (session->hooks.play_source)
        session->hooks.play_source(session->hooks.user, player);
    for (size_t i = 0; i < session->test->ops.count; i++)
        play(player, &session->test->ops.items[i]);
    vm_hub(session->vm)->ending = true;
    play_ending(player);
    hl_vm_shut_down(session->vm);
    if (!player_ok(player))
        return FAIL(error, player->status, "%s", player->error.message);
    if (session->memory.has_refused)
        return error_from_status(error, HL_NO_MEMORY);
    return referee_finish(&session->referee, error);
}

void check_session_play(struct check_session *session)
{
    struct attempt *attempt = session->attempt;
    struct hl_error error = {""};
    hl_status status = play_to_the_end(session, &error);
    take_stock(session);
    /* A profiler that was misled by a faulty collector is not to blame for its answers. */
    attempt->corrupt = status == HL_CORRUPT;
    if (attempt->corrupt || (status != HL_OK && !attempt->finding.kind))
        find_trouble(attempt, &error);
}

/* The narrator and the loans go last, since the profiler can reach them until it is destroyed. */
void check_session_close(struct check_session *session)
{
    struct attempt *attempt = session->attempt;
    if (attempt->started) {
        hl_vm_shut_down(session->vm);
        referee_destroy(&session->referee);
    }
    hl_vm_destroy(session->vm);
    player_destroy(&session->player);
    narrator_free(session->narrator);
    loans_close(attempt->conduct.loans);
    attempt->conduct.loans = NULL;
    attempt_note_misuses(attempt, session->last_words);
}
