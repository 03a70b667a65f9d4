/* live, diff and why say what the referee's model says, on random programs under every hard
 * schedule, both on the toy and on its recordings. */
#include "lab/heap/diff.h"
#include "lab/heap/live.h"
#include "lab/heap/why.h"
#include "lab/run/trial.h"
#include "tests/lab/heap/truth.h"
#include "tests/support/support.h"
#include "trace/recorder.h"

#include <heaplab/strategies.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_OBJECTS = 4000 };

static unsigned long rounds = 1;

struct subject {
    const char *schedule;
    struct experiment experiment;
    const struct hl_strategy *strategy;
    struct history history;
    struct hl_error error;
};

struct amount {
    uint64_t objects, bytes;
};

static void add(struct amount *sum, const struct true_object *object, bool counts)
{
    sum->objects += counts && !object->is_newborn;
    sum->bytes += counts && !object->is_newborn ? object->bytes : 0;
}

#define SUCCEED(subject, call) \
    ((call) == HL_OK ? (void)0 : fail_with((subject), (subject)->error.message))

static void fail_with(const struct subject *subject, const char *what)
{
    fail_msg("%s, %s, seed %llu, %s: %s", subject->schedule, subject->strategy->name,
             (unsigned long long)subject->experiment.seed, subject->experiment.source.name, what);
}

static void expect_amount(const struct subject *subject, const char *what, const struct tally *said,
                          struct amount truth)
{
    struct hl_error text;
    error_set(&text, "%s: %.0f objects, not %llu", what, said->objects,
              (unsigned long long)truth.objects);
    if (said->objects != (double)truth.objects || said->bytes != (double)truth.bytes)
        fail_with(subject, text.message);
}

static bool belongs(const struct true_object *object, const struct live_row *row, enum live_by by,
                    uint64_t at)
{
    if (by == LIVE_BY_AGE || by == LIVE_BY_GENERATION)
        return row->key == (by == LIVE_BY_AGE ? at - object->birth : object->generation);
    return strcmp(row->name, by == LIVE_BY_TYPE ? object->type : object->site) == 0;
}

static void check_rows(const struct subject *subject, const struct live_set *set, enum live_by by,
                       uint64_t at)
{
    const struct true_heap *heap = &subject->history.heaps.items[at - 1];
    struct amount all = {0};
    struct tally listed = {0};
    for (size_t row = 0; row < set->rows[by].list.count; row++) {
        const struct live_row *said = &set->rows[by].list.items[row];
        struct amount truth = {0};
        for (size_t i = 0; i < heap->objects.count; i++)
            add(&truth, &heap->objects.items[i], belongs(&heap->objects.items[i], said, by, at));
        expect_amount(subject, said->name ? said->name : "an age", &said->live, truth);
        tally_merge(&listed, &said->live);
    }
    for (size_t i = 0; i < heap->objects.count; i++)
        add(&all, &heap->objects.items[i], true);
    expect_amount(subject, "all rows", &listed, all);
}

static void check_live(struct subject *subject, enum live_by by, uint64_t at)
{
    struct live_set set;
    SUCCEED(subject,
            live_find(&subject->experiment, &(struct live_question){subject->strategy, by, at},
                      &set, &subject->error));
    check_rows(subject, &set, by, at);
    check_rows(subject, &set, LIVE_BY_TYPE, at);
    live_free(&set);
}

static bool holds(const struct true_heap *heap, uint64_t serial)
{
    for (size_t i = 0; i < heap->objects.count; i++)
        if (heap->objects.items[i].serial == serial)
            return !heap->objects.items[i].is_newborn;
    return false;
}

/* The row's objects in one heap that are, or are not, in the other too. */
static struct amount part_of(const struct diff_row *row, const struct true_heap *heap,
                             const struct true_heap *other, bool shared)
{
    struct amount sum = {0};
    for (size_t i = 0; i < heap->objects.count; i++) {
        const struct true_object *object = &heap->objects.items[i];
        if (!row->type || (!strcmp(row->type, object->type) && !strcmp(row->site, object->site)))
            add(&sum, object, holds(other, object->serial) == shared);
    }
    return sum;
}

static void check_diff(struct subject *subject, uint64_t from, uint64_t to)
{
    const struct true_heap *before = &subject->history.heaps.items[from - 1];
    const struct true_heap *after = &subject->history.heaps.items[to - 1];
    struct diff diff;
    SUCCEED(subject,
            diff_find(&subject->experiment, &(struct diff_question){subject->strategy, from, to},
                      &diff, &subject->error));
    for (size_t i = 0; i <= diff.groups.count; i++) {
        const struct diff_row *row = i < diff.groups.count ? &diff.groups.items[i] : &diff.total;
        expect_amount(subject, "new", &row->parts[PART_NEW], part_of(row, after, before, false));
        expect_amount(subject, "survived", &row->parts[PART_SURVIVED],
                      part_of(row, after, before, true));
        expect_amount(subject, "died", &row->parts[PART_DIED], part_of(row, before, after, false));
    }
    assert_true(diff.total.parts[PART_NEW].objects > 0);
    diff_free(&diff);
}

/* By the definition: takes away each object of the type in turn, and sees what is lost. Counts the
 * objects of `counted` among those. */
static struct amount dominated_by(const struct true_heap *heap, const char *type,
                                  const char *counted)
{
    uint32_t distances[MOST_OBJECTS];
    bool lost[MOST_OBJECTS] = {0};
    struct amount sum = {0};
    for (size_t gone = 0; gone < heap->objects.count; gone++) {
        if (strcmp(heap->objects.items[gone].type, type) != 0)
            continue;
        true_distances(heap, gone, distances);
        for (size_t i = 0; i < heap->objects.count; i++)
            lost[i] |= !distances[i];
    }
    for (size_t i = 0; i < heap->objects.count; i++) {
        sum.objects += lost[i] && strcmp(heap->objects.items[i].type, counted) == 0;
        sum.bytes += lost[i] ? heap->objects.items[i].bytes : 0;
    }
    return sum;
}

static void check_paths(const struct true_heap *heap, const struct why *why)
{
    uint32_t distances[MOST_OBJECTS];
    uint64_t objects = 0, nearest = UINT32_MAX, farthest = 0, shortest = UINT32_MAX, longest = 0;
    true_distances(heap, SIZE_MAX, distances);
    for (size_t i = 0; i < heap->objects.count; i++) {
        if (strcmp(heap->objects.items[i].type, why->type) != 0)
            continue;
        objects++;
        nearest = min_u64(nearest, distances[i]);
        farthest = max_u64(farthest, distances[i]);
    }
    assert_int_equal(why->objects, objects);
    for (size_t i = 0; i < why->paths.count; i++) {
        const struct path_step *end = &why->steps.items[why->paths.items[i]];
        objects -= end->objects;
        shortest = min_u64(shortest, end->shortest);
        longest = max_u64(longest, end->longest);
    }
    assert_int_equal(objects, 0);
    assert_int_equal(shortest, nearest);
    assert_int_equal(longest, farthest);
}

static void check_why(struct subject *subject, uint64_t at)
{
    const struct true_heap *heap = &subject->history.heaps.items[at - 1];
    assert_true(heap->objects.count > 0 && heap->objects.count <= MOST_OBJECTS);
    const char *type = heap->objects.items[heap->objects.count / 2].type;
    struct why why;
    SUCCEED(subject, why_find(&subject->experiment, type, at, &why, &subject->error));
    assert_int_equal(why.heap_objects, heap->objects.count);
    assert_int_equal(why.retained, dominated_by(heap, type, type).bytes);
    check_paths(heap, &why);
    for (size_t i = 0; i < why.holders.count; i++)
        assert_int_equal(why.holders.items[i].held,
                         dominated_by(heap, why.holders.items[i].type, type).objects);
    why_free(&why);
}

/* Inside a background collection, a strategy cannot yet know of all that has been freed. */
static uint64_t first_alone_from(const struct history *history, uint64_t number)
{
    while (history->heaps.items[number - 1].overlapped)
        number++;
    return number;
}

static void check_all(struct subject *subject, bool on_clr)
{
    const struct history *history = &subject->history;
    uint64_t early = first_alone_from(history, history->heaps.count / 4);
    uint64_t middle = first_alone_from(history, history->heaps.count / 2);
    uint64_t full = max_u64(history->heaps.count / 2, early + 1);
    while (!history->heaps.items[full - 1].full)
        full++;
    check_live(subject, LIVE_BY_SITE, full);
    check_live(subject, LIVE_BY_AGE, middle);
    check_diff(subject, early, full);
    if (!on_clr)
        return;
    check_live(subject, LIVE_BY_GENERATION, middle);
    if (!history->has_background) /* which a graph would turn off */
        check_why(subject, full);
}

static void check_its_recording(struct subject *subject)
{
    char path[] = "/tmp/heaplab-test-XXXXXX.hlt";
    struct experiment *experiment = &subject->experiment;
    const struct hl_setting *const captures[] = {&record_stacks_setting, &record_graph_setting,
                                                 NULL};
    assert_ok(settings_declare(&experiment->settings, captures));
    assert_ok(settings_parse(&experiment->settings, "record.stacks=1", NULL));
    settings_set(&experiment->settings, &record_graph_setting, !subject->history.has_background);
    int file = mkstemps(path, 4);
    SUCCEED(subject, record_toy_run(experiment, &(struct record_request){subject->strategy, true},
                                    file, NULL, &subject->error));
    close(file);
    assert_ok(source_find(path, &experiment->source, NULL));
    SUCCEED(subject, source_load(experiment, true, &subject->error));
    check_all(subject, true);
    source_unload(experiment);
    unlink(path);
}

static void check(const char *schedule, const char *strategy, const char *surface, bool recorded)
{
    for (uint64_t round = 0; round < rounds; round++) {
        static uint64_t next_seed;
        next_seed = next_seed ? next_seed + 1 : test_seed();
        struct subject subject = {schedule, {.seed = next_seed}, hl_strategy_named(strategy)};
        struct settings *settings = &subject.experiment.settings;
        assert_ok(experiment_declare_settings(settings));
        assert_ok(settings_parse(
            settings, "random.steps=2k random.roots=20 gc.every=43 sample.interval=0", NULL));
        assert_ok(settings_parse(settings, schedule, NULL));
        assert_ok(settings_parse(settings, surface, NULL));
        assert_ok(source_find("random-graph", &subject.experiment.source, NULL));
        history_take(&subject.experiment, subject.strategy, &subject.history);
        check_all(&subject, strstr(surface, "clr"));
        if (recorded)
            check_its_recording(&subject);
        history_free(&subject.history);
    }
}

TEST(every_exact_strategy_gives_the_truth)
{
    static const char *const names[] = {"side-table", "side-hash", "weak-handle", "sampled"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check("", names[i], "profiler.surface=clr", true);
    check("", "weak-handle", "profiler.surface=jvmti", false);
}

/* A strategy that attaches late is not held to what came before it. */
TEST(no_hard_schedule_changes_that)
{
    for (const struct hard_schedule *each = hard_schedules; each->name; each++) {
        if (strcmp(each->name, "attach") == 0)
            continue;
        if (each->for_clr)
            check(each->settings, "side-table", "profiler.surface=clr", true);
        if (each->for_jvmti)
            check(each->settings, "jvmti-tag", "profiler.surface=jvmti", false);
    }
    check("vm.preset=dotnet-regions", "sampled", "profiler.surface=clr", false);
}

int main(int argc, char **argv)
{
    rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : rounds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_exact_strategy_gives_the_truth),
        cmocka_unit_test(no_hard_schedule_changes_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
