/* `gcstats` and `calls` against the truth, on random programs under every hard schedule. */
#include "lab/calls/calls.h"
#include "lab/pauses/gcstats.h"
#include "lab/run/trial.h"
#include "tests/support/support.h"
#include "toyvm/vm.h"

static void for_each_schedule(void (*check)(const struct experiment *, const char *schedule))
{
    uint64_t seed = test_seed();
    for (const struct hard_schedule *schedule = hard_schedules;; schedule++) {
        struct experiment experiment = {.seed = seed++};
        assert_ok(experiment_declare_settings(&experiment.settings));
        assert_ok(settings_parse(&experiment.settings, "random.steps=4k gc.every=43", NULL));
        assert_ok(
            settings_parse(&experiment.settings, schedule->name ? schedule->settings : "", NULL));
        assert_ok(source_find("random-graph", &experiment.source, NULL));
        check(&experiment, schedule->name ? schedule->name : "plain");
        if (!schedule->name)
            return;
    }
}

struct true_collection {
    struct hl_vm_stats stats;
    bool background, own;
    uint64_t live_objects, live_bytes; /* the referee's; 0 if it does not apply */
    size_t depth;                      /* of the stack that asked */
    char asker[64];
};

struct watcher {
    struct trial trial;
    VEC(struct true_collection) collections;
};

static void note_asker(const struct trial *trial, struct true_collection *truth)
{
    const struct op *op = trial->referee.playing;
    const hl_thread *thread = op ? trial->player.threads.items[op->thread].thread : NULL;
    truth->depth = thread ? hl_depth(thread) : 0;
    if (truth->depth)
        snprintf(truth->asker, sizeof truth->asker, "%s\n",
                 hl_method_name(thread->frames.items[truth->depth - 1].method));
}

static void note_collection(void *user, bool finished)
{
    struct watcher *watcher = user;
    const struct referee *referee = &watcher->trial.referee;
    const hl_vm *vm = watcher->trial.vm;
    if (!finished || vm->hub.muted)
        return;
    struct true_collection truth = {.stats.size = sizeof truth.stats,
                                    .background = heap_collection(vm->heap)->background};
    hl_vm_get_stats(vm, &truth.stats);
    if (truth.stats.generation == HL_GEN2 && !referee->has_frozen) {
        truth.live_objects = referee->model.objects;
        truth.live_bytes = referee->model.bytes;
    }
    note_asker(&watcher->trial, &truth);
    assert_true(vec_push(&system_allocator, &watcher->collections, truth));
}

static void assert_same_heap(const struct gc_event *event, const struct true_collection *truth)
{
    assert_int_equal(event->generation, truth->stats.generation);
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        assert_int_equal(event->stats.bytes_before[generation],
                         truth->stats.bytes_before[generation]);
        assert_int_equal(event->stats.generation_bytes[generation],
                         truth->stats.bytes_after[generation]);
        assert_int_equal(event->stats.free_bytes[generation],
                         truth->stats.gap_bytes_after[generation]);
        assert_int_equal(event->stats.promoted_bytes[generation],
                         truth->stats.survived_bytes[generation]);
    }
    /* An object takes its size, rounded up to 8. */
    if (truth->live_objects)
        assert_in_range(all_generations(event->stats.promoted_bytes), truth->live_bytes,
                        truth->live_bytes + 7 * truth->live_objects);
}

static void assert_same_cause(const struct gcstats *stats, const struct gc_event *event,
                              const struct true_collection *truth)
{
    enum hl_reason reason = truth->stats.reason;
    enum asker asker = reason == HL_REASON_INDUCED              ? ASKED_FORCED
                       : reason == HL_REASON_INDUCED_NOT_FORCED ? ASKED_NOT_FORCED
                                                                : ASKED_BY_NOBODY;
    assert_int_equal(event->asker, truth->own ? ASKED_BY_HEAPLAB : asker);
    if (!is_induced(event) || truth->background) /* which ends long after it was asked for */
        return;
    const char *stack = gc_stack(stats, event->stack);
    assert_int_equal(strncmp(stack, truth->asker, strlen(truth->asker)), 0);
    size_t depth = 0;
    while (next_frame(&stack).length)
        depth++;
    assert_int_equal(depth, truth->depth);
}

/* The truth is in the order of ending, and gcstats in that of starting. They differ only in where
 * the background collections stand. */
static void assert_same_collections(const struct gcstats *stats, const struct watcher *watcher)
{
    size_t next[2] = {0};
    assert_int_equal(stats->history.events.count, watcher->collections.count);
    for (size_t i = 0; i < stats->history.events.count; i++) {
        const struct gc_event *event = &stats->history.events.items[i];
        bool background = event->kind == KIND_BACKGROUND;
        const struct true_collection *truth;
        do {
            assert_true(next[background] < watcher->collections.count);
            truth = &watcher->collections.items[next[background]++];
        } while (truth->background != background);
        assert_same_heap(event, truth);
        assert_same_cause(stats, event, truth);
        assert_int_equal(event->index, stats->history.events.items->index + i);
    }
}

static size_t induced_with_stacks;

static void check_collections(const struct experiment *experiment, const char *schedule)
{
    struct watcher watcher = {0};
    assert_ok(trial_open(&watcher.trial, experiment, NULL, true, NULL));
    watcher.trial.referee.onlooker = note_collection;
    watcher.trial.referee.onlooker_user = &watcher;
    assert_ok(trial_play(&watcher.trial, NULL));
    assert_true(watcher.collections.count > 10);
    for (size_t last = 1; last <= 2; last++)
        watcher.collections.items[watcher.collections.count - last].own = true;

    struct gcstats stats;
    print_message("# %s\n", schedule);
    assert_ok(gcstats_find(experiment, NULL, false, &stats, NULL));
    assert_same_collections(&stats, &watcher);
    assert_int_equal(stats.all.allocated + stats.own.allocated,
                     watcher.trial.player.bytes_allocated);
    assert_int_equal(stats.own.count, 2);
    induced_with_stacks += stats.history.stacks.texts.count;
    gcstats_free(&stats);
    trial_close(&watcher.trial);
    vec_free(&system_allocator, &watcher.collections);
}

TEST(every_collection_is_as_the_referee_saw_it)
{
    for_each_schedule(check_collections);
    assert_true(induced_with_stacks > 10);
}

/* For each kind of step, the sum of a hash of each one's method and depth. */
struct call_sums {
    uint64_t by_kind[STEP_CATCH + 1];
};

static void add_call(struct call_sums *sums, enum step_kind kind, const char *name, size_t depth)
{
    sums->by_kind[kind] += random_stream(depth, name).state;
}

struct shadow {
    struct trial trial;
    struct call_sums sums;
    VEC(const char *) before; /* the acting thread's stack */
};

static const hl_thread *acting_thread(const struct shadow *shadow, const struct op *op)
{
    const struct player *player = &shadow->trial.player;
    return op->thread < player->threads.count ? player->threads.items[op->thread].thread : NULL;
}

static void before_op(void *user, const struct op *op)
{
    struct shadow *shadow = user;
    const hl_thread *thread = acting_thread(shadow, op);
    shadow->before.count = 0;
    for (size_t i = 0; thread && i < hl_depth(thread); i++)
        assert_true(vec_push(&system_allocator, &shadow->before,
                             hl_method_name(thread->frames.items[i].method)));
}

static hl_status after_op(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    (void)created, (void)error;
    struct shadow *shadow = user;
    const hl_thread *thread = acting_thread(shadow, op);
    size_t depth = thread ? hl_depth(thread) : 0;
    if (op->kind == OP_ENTER && depth > shadow->before.count)
        add_call(&shadow->sums, STEP_ENTER, hl_method_name(thread->frames.items[depth - 1].method),
                 depth - 1);
    for (; (op->kind == OP_LEAVE || op->kind == OP_THROW) && depth < shadow->before.count; depth++)
        add_call(&shadow->sums, op->kind == OP_LEAVE ? STEP_LEAVE : STEP_UNWOUND,
                 shadow->before.items[depth], depth);
    return HL_OK;
}

static void ignore_finalizer(void *user, hl_ref object)
{
    (void)user, (void)object;
}

struct balance {
    const struct call_log *log;
    struct call_sums sums;
    size_t thread;
    VEC(size_t) open;
};

static void check_step(void *user, const struct call_step *step)
{
    struct balance *balance = user;
    if (step->thread != balance->thread) {
        assert_int_equal(balance->open.count, 0);
        assert_int_equal(step->thread, ++balance->thread);
    }
    if (ends_call(step->kind)) {
        assert_true(balance->open.count > 0);
        assert_int_equal(step->name, balance->open.items[--balance->open.count]);
    }
    assert_int_equal(step->depth, balance->open.count);
    if (step->kind == STEP_ENTER)
        assert_true(vec_push(&system_allocator, &balance->open, step->name));
    add_call(&balance->sums, step->kind, balance->log->names.items[step->name].text, step->depth);
}

static void check_calls(const struct experiment *experiment, const char *schedule)
{
    struct shadow shadow = {0};
    assert_ok(trial_open(&shadow.trial, experiment, NULL, false, NULL));
    shadow.trial.player.observer =
        (struct op_observer){before_op, after_op, ignore_finalizer, &shadow};
    assert_ok(trial_play(&shadow.trial, NULL));

    struct call_log log;
    struct balance balance = {&log};
    print_message("# %s\n", schedule);
    assert_ok(call_log_read(experiment, NULL, &log, NULL));
    assert_ok(call_log_walk(&log, check_step, &balance));
    assert_int_equal(balance.open.count, 0);
    assert_true(balance.sums.by_kind[STEP_UNWOUND] != 0);

    /* A late profiler misses the first calls, and a thread that takes over enters them again. */
    struct settings in_force = vm_settings_in_force(&experiment->settings);
    bool whole = !settings_find(&in_force, "vm.attach")->value;
    for (enum step_kind kind = STEP_ENTER; whole && kind <= STEP_UNWOUND; kind++)
        if (kind != STEP_ENTER || !settings_find(&in_force, "vm.handover")->value)
            assert_int_equal(balance.sums.by_kind[kind], shadow.sums.by_kind[kind]);
    call_log_free(&log);
    trial_close(&shadow.trial);
    vec_free(&system_allocator, &shadow.before);
    vec_free(&system_allocator, &balance.open);
}

TEST(the_log_is_balanced_and_has_every_call)
{
    for_each_schedule(check_calls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_collection_is_as_the_referee_saw_it),
        cmocka_unit_test(the_log_is_balanced_and_has_every_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
