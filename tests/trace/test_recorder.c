/* The recorder under many threads, and when the disk or memory gives out. */
#include "profilers/registry.h"
#include "tests/trace/fixtures.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { THREADS = 4, OBJECTS = 100000 };

static struct scratch scratch;

static hl_status ask_for_allocations(struct hl_env *env)
{
    return env->clr->SetEventMask2(env, HL_CLR_ENABLE_OBJECT_ALLOCATED, 0);
}

/* A subject that needs no memory. */
static struct hl_profiler *attach_idler(struct stage *stage)
{
    static const struct hl_clr_callbacks callbacks = {sizeof callbacks, ask_for_allocations};
    static const struct hl_strategy idler = {sizeof idler, "idler", .clr = &callbacks};
    struct hl_profiler *profiler = NULL;
    assert_ok(hub_attach(&stage->hub, &idler, &(struct settings){0}, 1, &profiler, NULL));
    return profiler;
}

static struct replayed replay(void)
{
    return replay_file(scratch.path, hl_strategy_named("side-table"), "", &system_allocator);
}

struct worker {
    pthread_t id;
    struct hub_thread *thread;
    hl_address next;
    uint64_t objects, bytes;
};

static void *allocate_many(void *user)
{
    struct worker *worker = user;
    for (uint64_t i = 0; i < worker->objects; i++) {
        uint64_t bytes = 16 + i * 7919 % 1100;
        stage_allocate(worker->thread, worker->next, 1 + i % 5, bytes);
        worker->next += round_up(bytes, 8) + (i % 100 ? 0 : 64);
        worker->bytes += bytes;
    }
    return NULL;
}

TEST(threads_allocate_while_another_drains_them)
{
    struct stage stage;
    stage_open(&stage, &system_allocator);
    struct recorder *recorder =
        record_into(&scratch, &stage.hub, attach_idler(&stage), RECORDED_CLR);
    struct worker workers[THREADS];
    for (uint64_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.thread = hub_thread_acquire(&stage.hub, NULL),
                                     .next = (i + 1) << 32,
                                     .objects = OBJECTS};
        assert_int_equal(pthread_create(&workers[i].id, NULL, allocate_many, &workers[i]), 0);
    }
    for (int i = 0; i < 2000; i++)
        recorder_flush(recorder);
    uint64_t bytes = 0;
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].id, NULL);
        bytes += workers[i].bytes;
    }
    assert_ok(recorder_finish(recorder, NULL));
    allocate_many(&workers[0]); /* too late, and ignored */
    hub_destroy(&stage.hub);

    struct replayed replayed = replay();
    assert_ok(replayed.status);
    assert_string_equal(replayed.warning.message, "");
    assert_int_equal(replayed.born.objects, THREADS * OBJECTS);
    assert_int_equal(replayed.born.bytes, bytes);
}

TEST(what_was_flushed_can_be_read_while_the_program_runs)
{
    struct stage stage;
    stage_open(&stage, &system_allocator);
    struct recorder *recorder =
        record_into(&scratch, &stage.hub, attach_idler(&stage), RECORDED_CLR);
    stage_allocate(stage.hub.control, 0x1000, 1, 24);
    recorder_note(recorder, "caf\xC3\xA9 \x1B[2J \xC2\x9B \xFF");
    recorder_verification(recorder, &(struct verification){7, 2, true, "lost"});
    stage_allocate(stage.hub.control, 0x1018, 1, 24);

    struct recording recording;
    assert_ok(recording_read(scratch.path, &system_allocator, &recording, NULL));
    assert_contains(recording.warning.message, "killed or is still running");
    assert_int_equal(recording.allocations, 1);
    assert_int_equal(recording.notes.count, 1);
    assert_string_equal(recording.notes.items[0], "caf\xC3\xA9 ?[2J ?? ?");
    assert_true(recording.verification.agreed == 7 && recording.verification.wrong);
    assert_string_equal(recording.verification.finding, "lost");
    recording_free(&recording);
    hub_destroy(&stage.hub);
}

TEST(at_the_file_size_limit_the_program_carries_on_and_the_file_says_so)
{
    struct rlimit before;
    struct stage stage;
    struct hl_error error;
    stage_open(&stage, &system_allocator);
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){6000, before.rlim_max});
    struct recorder *recorder =
        record_into(&scratch, &stage.hub, attach_idler(&stage), RECORDED_CLR);
    struct worker worker = {.thread = stage.hub.control, .next = 0x1000, .objects = 500};
    for (int round = 0; round < 400; round++) {
        allocate_many(&worker);
        recorder_flush(recorder);
    }
    setrlimit(RLIMIT_FSIZE, &before);
    assert_status(recorder_profiler(recorder)->stopped, HL_IO);
    assert_status(recorder_finish(recorder, &error), HL_IO);
    assert_contains(error.message, "because the file reached its size limit");
    hub_destroy(&stage.hub);

    struct replayed replayed = replay();
    assert_contains(replayed.warning.message, "because the file reached its size limit");
    assert_in_range(replayed.born.objects, 500, 399 * 500);
}

TEST(a_disk_that_is_full_from_the_start_is_an_error)
{
    struct stage stage;
    struct recorder *recorder;
    struct hl_error error;
    stage_open(&stage, &system_allocator);
    struct recorder_options options = {.file = open("/dev/full", O_WRONLY | O_CLOEXEC),
                                       .subject = attach_idler(&stage)};
    assert_status(recorder_attach(&stage.hub, &options, &recorder, &error), HL_IO);
    assert_contains(error.message, "the disk was full");
    hub_destroy(&stage.hub);
}

TEST(whichever_allocation_fails_the_file_says_so_and_nothing_leaks)
{
    for (uint64_t allowance = 0;; allowance++) {
        struct rationed_allocator rationed;
        struct stage stage;
        rationed_init(&rationed, UINT64_MAX);
        stage_open(&stage, &rationed.allocator);
        struct recorder *recorder =
            record_into(&scratch, &stage.hub, attach_idler(&stage), RECORDED_CLR);
        rationed.allowance = allowance;
        allocate_many(&(struct worker){.thread = stage.hub.control, .next = 8, .objects = 5000});
        clr_garbage_collection_finished(stage.hub.control);
        recorder_census(recorder, stage.hub.control);
        hub_destroy(&stage.hub);
        assert_int_equal(rationed.held_bytes, 0);

        struct replayed replayed = replay();
        assert_ok(replayed.status);
        if (rationed.refusals == 0) {
            assert_true(allowance > 10 && replayed.born.objects == 5000);
            break;
        }
        assert_contains(replayed.warning.message, "because it ran out of memory");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_allocate_while_another_drains_them),
        cmocka_unit_test(what_was_flushed_can_be_read_while_the_program_runs),
        cmocka_unit_test(at_the_file_size_limit_the_program_carries_on_and_the_file_says_so),
        cmocka_unit_test(a_disk_that_is_full_from_the_start_is_an_error),
        cmocka_unit_test(whichever_allocation_fails_the_file_says_so_and_nothing_leaks),
    };
    scratch = scratch_new();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
