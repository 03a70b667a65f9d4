/* What `why` makes of a heap graph that no recorder would write, under good checksums. */
#include "lab/heap/why.h"
#include "lab/run/trial.h"
#include "tests/support/support.h"
#include "trace/blocks.h"
#include "trace/recorder.h"
#include "trace/sink.h"

#include <heaplab/strategies.h>
#include <stdlib.h>
#include <unistd.h>

/* The numbers of one item. A step is the distance from the key of the item before. */
#define OBJECT(step, class, bytes) GRAPH_OBJECT, fold(step), class, bytes
#define REFERENCE(step, distance) GRAPH_REFERENCE, fold(step), fold(distance)
#define HELD(step, kind) (uint64_t)(kind) << 2 | GRAPH_ROOT, fold(step), 0

#define ASK(answer, ...)                         \
    ask(answer, (const uint64_t[]){__VA_ARGS__}, \
        sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

enum { MOST_NUMBERS = 32 };

/* The workload's first class. */
static const char *const first_class = "App.Visit[]";

struct answer {
    hl_status status;
    struct hl_error error;
    struct why why;
};

static void copy_with_graph(const char *from, int to, const uint64_t *numbers, size_t count)
{
    uint8_t run[MOST_NUMBERS * MAX_NUMBER_BYTES], *end = run;
    assert_true(count <= MOST_NUMBERS);
    for (size_t i = 0; i < count; i++)
        end = put_number(end, numbers[i]);

    struct blocks blocks;
    struct sink sink;
    assert_ok(blocks_open(&blocks, from, &system_allocator, NULL));
    sink_open(&sink, to, &system_allocator);
    for (struct cursor records; blocks_next(&blocks, &records, NULL) == HL_OK;) {
        while (records.at < records.end) {
            enum record_kind kind = (enum record_kind)take_number(&records);
            struct cursor fields = take_bytes(&records);
            if (kind == RECORD_GRAPH_END) {
                sink_bytes(&sink, run, (size_t)(end - run));
                sink_record(&sink, RECORD_GRAPH);
            }
            if (kind == RECORD_GRAPH)
                continue;
            for (; fields.at < fields.end; fields.at++)
                assert_true(vec_push(&system_allocator, &sink.fields, *fields.at));
            sink_record(&sink, kind);
        }
    }
    sink_close(&sink);
    blocks_close(&blocks);
}

/* Records a small run, puts the numbers in place of each of its graphs, and asks why. */
static void ask(struct answer *answer, const uint64_t *numbers, size_t count)
{
    char sound[] = "/tmp/heaplab-test-XXXXXX.hlt", forged[] = "/tmp/heaplab-test-XXXXXX.hlt";
    struct experiment experiment = {.seed = 1};
    assert_ok(experiment_declare_settings(&experiment.settings));
    assert_ok(settings_declare(&experiment.settings,
                               (const struct hl_setting *const[]){&record_graph_setting, NULL}));
    assert_ok(settings_parse(&experiment.settings, "record.graph=1 leak.pages=10", NULL));
    assert_ok(source_find("leak", &experiment.source, NULL));
    const struct record_request request = {hl_strategy_named("side-table"), .with_objects = true};
    int file = mkstemps(sound, 4);
    assert_ok(record_toy_run(&experiment, &request, file, NULL, NULL));
    close(file);
    copy_with_graph(sound, mkstemps(forged, 4), numbers, count);

    assert_ok(source_find(forged, &experiment.source, NULL));
    assert_ok(source_load(&experiment, true, NULL));
    answer->status = why_find(&experiment, first_class, 0, &answer->why, &answer->error);
    source_unload(&experiment);
    unlink(sound);
    unlink(forged);
}

static void expect_refusal(struct answer *answer)
{
    assert_status(answer->status, HL_INVALID);
    assert_contains(answer->error.message, ".hlt: its heap graph is malformed");
    why_free(&answer->why);
}

static void expect_held(struct answer *answer, uint64_t objects, uint64_t bytes)
{
    assert_ok(answer->status);
    assert_int_equal(answer->why.objects - answer->why.unheld, objects);
    assert_int_equal(answer->why.retained, bytes);
    why_free(&answer->why);
}

TEST(a_malformed_item_is_refused)
{
    struct answer answer;
    ASK(&answer, OBJECT(8, 0, 16), GRAPH_OBJECT, fold(16));
    expect_refusal(&answer);
    ASK(&answer, OBJECT(8, 1000, 16));
    expect_refusal(&answer);
    ASK(&answer, OBJECT(8, 0, UINT64_MAX));
    expect_refusal(&answer);
    /* These are a field that has no name in the file, and two statics that have none at all. */
    ASK(&answer, OBJECT(8, 0, 16), 1000 << 3 | REFERENCE(0, 0));
    expect_refusal(&answer);
    ASK(&answer, OBJECT(8, 0, 16), 1 << 2 | REFERENCE(0, 0));
    expect_refusal(&answer);
    ASK(&answer, OBJECT(8, 0, 16), HELD(0, GRAPH_ROOT_STATIC));
    expect_refusal(&answer);
}

TEST(a_root_or_reference_without_its_object_holds_nothing)
{
    struct answer answer;
    ASK(&answer, OBJECT(100, 0, 16), HELD(0, GRAPH_ROOT_HANDLE), REFERENCE(0, 5000),
        OBJECT(100, 0, 32), HELD(100, GRAPH_ROOT_HANDLE), REFERENCE(0, -(uint64_t)100));
    assert_int_equal(answer.why.unheld, 1);
    expect_held(&answer, 1, 16);
}

TEST(a_root_of_an_unknown_kind_still_holds)
{
    struct answer answer;
    ASK(&answer, OBJECT(100, 0, 16), HELD(0, 999), REFERENCE(0, 100), OBJECT(100, 0, 32));
    assert_ok(answer.status);
    assert_int_equal(answer.why.steps.items[0].root, GRAPH_ROOT_OTHER);
    expect_held(&answer, 2, 48);
}

TEST(a_root_holds_one_of_two_objects_with_its_key)
{
    struct answer answer;
    ASK(&answer, OBJECT(100, 0, 16), OBJECT(0, 0, 16), HELD(0, GRAPH_ROOT_HANDLE), REFERENCE(0, 0));
    expect_held(&answer, 1, 16);
    ASK(&answer, OBJECT(0, 0, 16), OBJECT(0, 0, 16), HELD(0, GRAPH_ROOT_HANDLE), REFERENCE(0, 0));
    expect_held(&answer, 1, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_item_is_refused),
        cmocka_unit_test(a_root_or_reference_without_its_object_holds_nothing),
        cmocka_unit_test(a_root_of_an_unknown_kind_still_holds),
        cmocka_unit_test(a_root_holds_one_of_two_objects_with_its_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
