/* One legal stream, and a plant for each rule. Every plant is shown to the watch as it happens, and
 * then to replay from the recording of it. */
#include "profilers/registry.h"
#include "tests/trace/fixtures.h"
#include "tests/trace/watch.h"

#include <unistd.h>

enum action {
    NOTHING,
    ALLOCATE, /* address, size */
    BOUND,    /* place << 8 | generation, start, length */
    SUSPEND,
    TRIGGER,
    STARTED,  /* bits of generations */
    GC_START, /* number, generation */
    QUEUE,    /* address */
    MOVE,     /* from, to, length */
    ROOT,     /* address */
    WALK,     /* address, type, a reference or 0 */
    FINISHED,
    GC_END, /* number */
    RESUME
};

struct step {
    enum action action;
    uint64_t a, b, c;
};

enum { OLD = 0x10000, YOUNG = 0x30000, TYPE = 7 };

/* Three young objects, of which the first dies. The third lands on the second's source. An old one
 * and a frozen one are not collected. */
static const struct step legal[] = {
    [0] = {ALLOCATE, OLD, 24},
    [1] = {ALLOCATE, STAGE_FROZEN, 22},
    [2] = {ALLOCATE, YOUNG, 32},
    [3] = {ALLOCATE, YOUNG + 32, 30},
    [4] = {ALLOCATE, YOUNG + 64, 32},
    [5] = {BOUND, HL_CLR_GEN2, OLD, 24},
    [6] = {BOUND, 1 << 8 | HL_CLR_GEN0, YOUNG, 96},
    [7] = {SUSPEND},
    [8] = {TRIGGER},
    [10] = {STARTED, 1},
    [11] = {GC_START, 1, 0},
    [12] = {QUEUE, YOUNG + 32},
    [13] = {MOVE, YOUNG + 64, YOUNG + 32, 32},
    [14] = {MOVE, YOUNG + 32, YOUNG, 32},
    [16] = {ROOT, YOUNG},
    [17] = {WALK, OLD, TYPE, YOUNG},
    [18] = {WALK, YOUNG, TYPE},
    [19] = {WALK, YOUNG + 32, TYPE},
    [20] = {WALK, STAGE_FROZEN, TYPE},
    [22] = {BOUND, 1 << 8 | HL_CLR_GEN1, YOUNG, 64},
    [23] = {FINISHED},
    [24] = {GC_END, 1},
    [25] = {RESUME},
    [26] = {NOTHING},
};

/* Puts one step in another's place. */
static const struct plant {
    size_t at;
    struct step step;
    const char *finding;
    bool needs_walk; /* so a recording cannot show it */
    bool unreadable; /* no strategy could be given it, so the reader stops there */
} plants[] = {
    {2, {ALLOCATE, YOUNG, 40}, "the object at 0x30020 overlaps another"},
    {0, {ALLOCATE, YOUNG - 8, 24}, "the object at 0x30000 overlaps another"},
    {26, {ALLOCATE, YOUNG + 68, 24}, "an object is not aligned", .unreadable = true},
    {26, {ALLOCATE, YOUNG + 64, 8}, "an object is smaller than 16 bytes"},
    {8, {ALLOCATE, OLD + 24, 24}, "allocated while the program is suspended"},
    {15, {ALLOCATE, YOUNG + 96, 24}, "allocated during a collection"},
    {5, {BOUND, HL_CLR_GEN2, OLD, YOUNG}, "two generation bounds overlap at 0x30000"},
    {5, {BOUND, 9, OLD, 24}, "a bound has generation 9"},
    {5, {BOUND, HL_CLR_GEN2, OLD + 24, 24}, "0x10000 is in no generation, and not frozen"},
    {7, {NOTHING}, "a collection starts while the program runs"},
    {8, {NOTHING}, "a collection starts with no GCTriggered"},
    {9, {SUSPEND}, "the program is suspended twice"},
    {9, {GC_START, 1, 0}, "GCStart comes before GarbageCollectionStarted"},
    {9, {MOVE, YOUNG, YOUNG, 32}, "ranges come outside a collection"},
    {10, {STARTED, 1 | 1 << HL_CLR_LOH}, "the collected generations are not"},
    {11, {GC_START, 1, 1}, "name different generations"},
    {15, {GC_START, 3, 0}, "collections are not numbered in order"},
    {15, {GC_START, 2, 0}, "GCStart comes before the last collection's GCEnd"},
    {15, {STARTED, 1}, "a collection starts inside another"},
    {13, {MOVE, YOUNG + 64, YOUNG + 32, 0}, "the range at 0x30040 is empty"},
    {13, {MOVE, YOUNG + 56, YOUNG + 24, 40}, "two ranges overlap at 0x30038"},
    {13, {MOVE, YOUNG + 64, YOUNG + 32, 24}, "has 24 bytes, but its whole objects have 32"},
    {14, {MOVE, YOUNG + 24, YOUNG - 8, 40}, "has 40 bytes, but its whole objects have 0"},
    {13, {MOVE, YOUNG + 64, YOUNG + 8, 32}, "the object at 0x30008 overlaps another"},
    {13, {MOVE, YOUNG + 64, OLD, 32}, "the object at 0x10000 overlaps another"},
    {15, {MOVE, OLD, OLD, 24}, "the range at 0x10000 is outside what was collected"},
    {22, {BOUND, 1 << 8 | HL_CLR_GEN1, YOUNG, 32}, "survivors at 0x30020 end up in no generation"},
    {21, {GC_END, 1}, "GCEnd comes before GarbageCollectionFinished"},
    {21, {RESUME}, "the program resumes during a blocking collection"},
    {24, {GC_END, 2}, "GCEnd names collection 2, which is not running"},
    {26, {FINISHED}, "a collection finishes that never started"},
    {26, {RESUME}, "the program resumes, but was not suspended"},
    {12, {QUEUE, YOUNG + 8}, "the finalizer queue names 0x30008", true},
    {15, {QUEUE, YOUNG}, "callbacks come out of order", true},
    {21, {MOVE, YOUNG, YOUNG + 64, 32}, "callbacks come out of order", true},
    {16, {ROOT, YOUNG + 64}, "a root names 0x30040", true},
    {17, {WALK, OLD, TYPE, YOUNG + 64}, "a reference names 0x30040", true},
    {19, {WALK, YOUNG + 64, TYPE}, "the walk names 0x30040", true},
    {19, {WALK, YOUNG + 32, TYPE + 1}, "0x30020 has changed its type", true},
    {20, {NOTHING}, "the walk shows 3 objects of 4", true},
};

static void act(struct stage *stage, struct step step)
{
    struct hub_thread *thread = stage->hub.control;
    const uint32_t zero = 0;
    const bool collected[HL_CLR_GENERATIONS] = {step.a & 1, step.a & 2, step.a & 4, step.a & 8};
    /* clang-format off */
    switch (step.action) {
    case NOTHING:  break;
    case ALLOCATE: stage_allocate(thread, step.a, TYPE, step.b); break;
    case BOUND:    stage->bounds[step.a >> 8] =
                       (struct hl_clr_bound){(uint8_t)step.a, step.b, step.c};
                   stage->bound_count = (uint32_t)(step.a >> 8) + 1; break;
    case SUSPEND:  clr_runtime_suspend_finished(thread); break;
    case TRIGGER:  clr_gc_triggered(thread, 0); break;
    case STARTED:  clr_garbage_collection_started(thread, collected, false); break;
    case GC_START: clr_gc_start(thread, (uint32_t)step.a, (uint32_t)step.b, 0, 0); break;
    case QUEUE:    clr_finalizeable_object_queued(thread, step.a); break;
    case MOVE:     clr_moved_references(thread, 1, &step.a, &step.b, &step.c); break;
    case ROOT:     clr_root_references(thread, 1, &step.a, &zero, &zero, &step.b); break;
    case WALK:     clr_object_references(thread, EVERY_PROFILER, step.a, step.b, !!step.c, &step.c);
                   break;
    case FINISHED: clr_garbage_collection_finished(thread); break;
    case GC_END:   clr_gc_end(thread, (uint32_t)step.a, 0); break;
    case RESUME:   clr_runtime_resume_started(thread); break;
    }
    /* clang-format on */
}

struct outcome {
    struct hl_error live;
    struct collection_figures figures;
    struct replayed replayed;
};

static struct outcome perform(struct plant plant)
{
    struct scratch scratch = scratch_new();
    struct stage stage;
    struct watch watch;
    stage_open(&stage, &system_allocator);
    assert_ok(watch_attach(&watch, &stage.hub, true, 0, NULL));
    record_into(&scratch, &stage.hub, watch.profiler, RECORDED_CLR);
    for (size_t i = 0; i < COUNT_OF(legal); i++)
        act(&stage, i == plant.at ? plant.step : legal[i]);
    hub_destroy(&stage.hub);

    struct outcome outcome = {
        watch.contract.first_breach, watch.contract.figures,
        replay_file(scratch.path, hl_strategy_named("side-table"), NULL, &system_allocator)};
    watch_free(&watch);
    close(scratch.file);
    return outcome;
}

TEST(the_legal_stream_passes_and_is_measured)
{
    struct outcome outcome = perform((struct plant){.at = SIZE_MAX});
    assert_string_equal(outcome.live.message, "");
    assert_ok(outcome.replayed.status);
    assert_string_equal(outcome.replayed.breach.message, "");
    assert_string_equal(outcome.replayed.finding.message, "");
    assert_int_equal(outcome.replayed.present.objects, 4);
    assert_int_equal(outcome.replayed.present.bytes, 24 + 22 + 30 + 32);
    assert_int_equal(outcome.figures.collections[HL_CLR_GEN0], 1);
    assert_int_equal(outcome.figures.ranges[HL_CLR_GEN0], 2);
    assert_int_equal(outcome.figures.survivors[HL_CLR_GEN0], 2);
    assert_int_equal(outcome.figures.moved, 2);
    assert_int_equal(outcome.figures.overlapping, 1);
    assert_int_equal(outcome.figures.examined_bytes[HL_CLR_GEN0], 94);
    assert_int_equal(outcome.figures.surviving_bytes[HL_CLR_GEN0], 62);
    assert_int_equal(outcome.figures.examined_bytes[HL_CLR_GEN2], 0);
}

TEST(every_plant_is_caught_live_and_in_its_recording)
{
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        struct outcome outcome = perform(plants[i]);
        const struct replayed *replayed = &outcome.replayed;
        assert_contains(outcome.live.message, plants[i].finding);
        if (plants[i].unreadable)
            assert_contains(replayed->warning.message, "holds a malformed record");
        if (plants[i].needs_walk || plants[i].unreadable)
            continue;
        bool refused = replayed->status != HL_OK && !replayed->breach.message[0];
        assert_contains(refused ? replayed->error.message : replayed->breach.message,
                        plants[i].finding);
    }
}

static const struct record started = {RECORD_STARTED, .edge.collected = {true}};
static const struct record finished = {RECORD_FINISHED};

static void take_sample(struct contract *contract)
{
    struct derived_object *stored;
    assert_ok(
        contract_birth(contract, &(struct derived_object){.bytes = 16}, false, &stored, NULL));
}

TEST(a_sample_dies_once_and_only_after_a_pause)
{
    struct contract contract;
    struct hl_error error;
    contract_init(&contract, &(struct recording_header){.surface = SURFACE_JVMTI},
                  &system_allocator);
    take_sample(&contract);
    assert_ok(contract_see(&contract, &started, NULL));
    assert_ok(contract_see(&contract, &finished, NULL));
    take_sample(&contract);
    assert_ok(contract_see(&contract, &(struct record){RECORD_FREE, .freed = 1}, NULL));
    assert_int_equal(contract.breaches, 0);

    assert_status(contract_see(&contract, &(struct record){RECORD_FREE, .freed = 1}, &error),
                  HL_CORRUPT);
    assert_contains(error.message, "sample 1 moves or dies, but is not alive");
    assert_ok(contract_see(&contract, &(struct record){RECORD_FREE, .freed = 2}, NULL));
    assert_contains(contract.first_breach.message, "no collection has started since");
    contract_free(&contract);
}

#define SIGNAL(...)                              \
    {                                            \
        RECORD_SIGNAL, .signal = { __VA_ARGS__ } \
    }

/* As .NET shows it: a young collection with no start of its own, then one that nests. */
TEST(only_a_background_collection_may_unbalance_starts_and_finishes)
{
    for (uint64_t type = HL_CLR_GC_BLOCKING; type <= HL_CLR_GC_BACKGROUND; type++) {
        const struct record stream[] = {
            SIGNAL(SIGNAL_SUSPEND_FINISHED),
            SIGNAL(SIGNAL_GC_TRIGGERED),
            {RECORD_STARTED, .edge.collected = {true, true, true, true, true}},
            SIGNAL(SIGNAL_GC_START, {1, 2, 0, type}),
            SIGNAL(SIGNAL_GC_START, {2, 1, 0, HL_CLR_GC_BLOCKING}),
            finished,
            SIGNAL(SIGNAL_GC_END, {2, 1}),
            SIGNAL(SIGNAL_RESUME_STARTED),
            SIGNAL(SIGNAL_SUSPEND_FINISHED),
            SIGNAL(SIGNAL_GC_TRIGGERED),
            started,
            SIGNAL(SIGNAL_GC_START, {3, 0, 0, HL_CLR_GC_DURING_BACKGROUND}),
            finished,
            SIGNAL(SIGNAL_GC_END, {3, 0}),
            SIGNAL(SIGNAL_RESUME_STARTED),
            finished,
            SIGNAL(SIGNAL_GC_END, {1, 2}),
        };
        struct contract contract;
        contract_init(&contract, &(struct recording_header){.surface = SURFACE_CLR},
                      &system_allocator);
        for (size_t i = 0; i < COUNT_OF(stream); i++)
            assert_ok(contract_see(&contract, &stream[i], NULL));
        assert_int_equal(contract.breaches == 0, type == HL_CLR_GC_BACKGROUND);
        contract_free(&contract);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_legal_stream_passes_and_is_measured),
        cmocka_unit_test(every_plant_is_caught_live_and_in_its_recording),
        cmocka_unit_test(a_sample_dies_once_and_only_after_a_pause),
        cmocka_unit_test(only_a_background_collection_may_unbalance_starts_and_finishes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
