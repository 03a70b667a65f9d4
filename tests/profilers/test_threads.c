/* The toy's threads are virtual, so here real ones call a strategy at once, through a stand-in
 * runtime whose objects are just numbers. */
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profapi/jvmti_events.h"
#include "profilers/registry.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { THREADS = 4, EACH = 50000, OBJECTS = THREADS * EACH, SIZE = 48, TYPE = 7 };

static uint64_t tags[OBJECTS + 1];

static hl_status set_header_tag(struct hl_env *env, hl_address object, uint64_t tag)
{
    (void)env;
    tags[object] = tag;
    return HL_OK;
}

static hl_status set_jvmti_tag(struct hl_env *env, hl_jobject object, uint64_t tag)
{
    (void)env;
    *(uint64_t *)object = tag;
    return HL_OK;
}

static const struct hl_clr_info clr = {.SetObjectTag = set_header_tag};
static const struct hl_jvmti_functions jvmti = {.SetTag = set_jvmti_tag};
static const struct hub_backend backend = {.clr = &clr, .jvmti = &jvmti};

struct program {
    struct hub hub;
    struct hl_profiler *profiler;
    _Atomic uint64_t next_thread;
    pthread_t threads[THREADS];
};

/* Every other object dies at once, so frees race with samples too. */
static void *allocate(void *user)
{
    struct program *program = user;
    struct hub_thread *thread = hub_thread_acquire(&program->hub, NULL);
    uint64_t first = 1 + EACH * program->next_thread++;
    for (uint64_t object = first; object < first + EACH; object++) {
        struct hl_jvmti_sample sample = {sizeof sample, (hl_jobject)&tags[object], TYPE, SIZE, 0};
        clr_object_allocated(thread, object, TYPE, false);
        jvmti_sampled_object_alloc(thread, EVERY_PROFILER, &sample);
        if (object % 2)
            jvmti_object_free(thread, program->profiler, tags[object]);
    }
    hub_thread_release(thread);
    return NULL;
}

static void start(struct program *program, const char *strategy)
{
    struct settings settings = {0};
    assert_ok(strategies_declare_settings(&settings));
    assert_ok(settings_assign(&settings, "sample.interval=0", NULL));
    assert_ok(hub_init(&program->hub, &backend, NULL, &system_allocator));
    assert_ok(hub_attach(&program->hub, hl_strategy_named(strategy), &settings, 1,
                         &program->profiler, NULL));
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&program->threads[i], NULL, allocate, program), 0);
}

static void join(struct program *program)
{
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(program->threads[i], NULL);
}

static void assert_tags_differ(const char *strategy)
{
    struct program program = {0};
    start(&program, strategy);
    join(&program);
    bool *seen = calloc(2 * (size_t)OBJECTS, sizeof *seen);
    assert_non_null(seen);
    for (size_t object = 1; object <= OBJECTS; object++) {
        assert_in_range(tags[object], 1, 2 * OBJECTS - 1);
        assert_false(seen[tags[object]]);
        seen[tags[object]] = true;
    }
    free(seen);
    hub_destroy(&program.hub);
}

TEST(header_tags_from_many_threads_are_all_different)
{
    assert_tags_differ("header-tag");
    assert_tags_differ("header-id");
}

TEST(a_report_made_while_threads_add_samples_sees_only_whole_ones)
{
    struct program program = {0};
    start(&program, "sampled");
    for (int report = 0; report <= 50; report++) {
        if (report == 50)
            join(&program);
        struct hl_live live = {.size = sizeof live};
        assert_ok(hl_profiler_live(program.profiler, &live));
        assert_int_equal((uint64_t)live.bytes, live.tracked * SIZE);
        assert_true(report < 50 || live.tracked == OBJECTS / 2);
    }
    hub_destroy(&program.hub);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(header_tags_from_many_threads_are_all_different),
        cmocka_unit_test(a_report_made_while_threads_add_samples_sees_only_whole_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
