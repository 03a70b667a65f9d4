#include "tests/support/world.h"

#include <heaplab/clr.h>

/* A profiler that writes down what it hears, and tries its luck with some calls. */
static struct {
    uint32_t low, high;
    uint64_t keywords;
    char story[2048];
    uint32_t batches[8], batch_count;
    uint64_t walked;
    bool ends_walk;
    hl_status size_in_transit, size_when_sampled, size_when_allocated, force_gc, change_fixed_flag,
        stack;
} spy;

static void hear(const char *event)
{
    size_t used = strlen(spy.story);
    snprintf(spy.story + used, sizeof spy.story - used, "%s%s", used ? " " : "", event);
}

static void hear_name(const char *event,
                      hl_status (*name_of)(struct hl_env *, uint64_t, const char **),
                      struct hl_env *env, uint64_t id)
{
    const char *name;
    char text[64];
    assert_ok(name_of(env, id, &name));
    snprintf(text, sizeof text, "%s(%s)", event, name);
    hear(text);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
#define HEARS(Name, ...)          \
    static void Name(__VA_ARGS__) \
    {                             \
        hear(#Name);              \
    }
#define HEARS_METHOD(Name)                                          \
    static void Name(struct hl_env *env, hl_function_id function)   \
    {                                                               \
        hear_name(#Name, env->clr->GetFunctionName, env, function); \
    }

/* clang-format off */
HEARS(Shutdown, struct hl_env *env)
HEARS(RuntimeSuspendStarted, struct hl_env *env, uint32_t reason)
HEARS(RuntimeSuspendFinished, struct hl_env *env)
HEARS(RuntimeResumeStarted, struct hl_env *env)
HEARS(RuntimeResumeFinished, struct hl_env *env)
HEARS(GarbageCollectionFinished, struct hl_env *env)
HEARS(ObjectsAllocatedByClass, struct hl_env *env, uint32_t n, const uint64_t *a, const uint32_t *b)
HEARS(FinalizeableObjectQueued, struct hl_env *env, hl_address object)
HEARS(SurvivingReferences2, struct hl_env *env, uint32_t n, const uint64_t *a, const uint64_t *b)
HEARS(RootReferences2, struct hl_env *env, uint32_t n, const uint64_t *a, const uint32_t *b,
      const uint32_t *c, const uint64_t *d)
HEARS(Dependents, struct hl_env *env, uint32_t n, const uint64_t *a, const uint64_t *b,
      const uint64_t *c)
HEARS(GCTriggered, struct hl_env *env, uint32_t reason)
HEARS(GCEnd, struct hl_env *env, uint32_t number, uint32_t generation)
HEARS(GCHeapStats, struct hl_env *env, const struct hl_clr_heap_stats *stats)
HEARS(BulkMoved, struct hl_env *env, uint32_t n, const struct hl_clr_moved_range *ranges)
HEARS(Thrown, struct hl_env *env, hl_address exception)
HEARS(UnwindLeave, struct hl_env *env)
HEARS(Catcher, struct hl_env *env, hl_function_id function, hl_address exception)
HEARS_METHOD(Jit)
HEARS_METHOD(Enter)
HEARS_METHOD(Leave)
HEARS_METHOD(Unwind)

static void ClassLoad(struct hl_env *env, hl_class_id type)
/* clang-format on */
{
    hear_name("ClassLoad", env->clr->GetClassName, env, type);
}

static void Started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    char text[32];
    snprintf(text, sizeof text, "Started(%d%d%d%d%d,%d)", collected[0], collected[1], collected[2],
             collected[3], collected[4], induced);
    hear(text);
}

static void GCStart(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                    uint32_t type)
{
    char text[64];
    snprintf(text, sizeof text, "GCStart(%u,%u,%u)", number, generation, reason);
    hear(text);
}

static void MovedReferences2(struct hl_env *env, uint32_t count, const hl_address from[],
                             const hl_address to[], const uint64_t lengths[])
{
    uint64_t bytes;
    hear("MovedReferences2");
    spy.batches[spy.batch_count++] = count;
    spy.size_in_transit = env->clr->GetObjectSize2(env, from[0], &bytes);
}

static bool ObjectReferences(struct hl_env *env, hl_address object, hl_class_id type,
                             uint32_t count, const hl_address references[])
{
    if (spy.walked++ == 0)
        hear("ObjectReferences");
    return !spy.ends_walk;
}
/* NOLINTEND(misc-unused-parameters) */

static void ObjectAllocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    uint64_t bytes;
    uint32_t frames;
    hl_class_id asked = 0;
    struct hl_clr_bound bound = {.generation = -1};
    hear("ObjectAllocated");
    spy.size_when_allocated = env->clr->GetObjectSize2(env, object, &bytes);
    assert_ok(env->clr->GetClassFromObject(env, object, &asked));
    assert_int_equal(asked, type);
    assert_status(env->clr->GetClassFromObject(env, object + 8, &asked), HL_INVALID);
    assert_ok(env->clr->GetObjectGeneration(env, object, &bound));
    assert_int_equal(bound.generation, bytes < 85000 ? HL_CLR_GEN0 : HL_CLR_LOH);
    assert_in_range(object + bytes, bound.start, bound.start + bound.length);
    spy.force_gc = env->clr->ForceGC(env);
    spy.stack = env->clr->DoStackSnapshot(env, 0, &frames, NULL);
    spy.change_fixed_flag =
        env->clr->SetEventMask2(env, spy.low ^ HL_CLR_ENABLE_OBJECT_ALLOCATED, spy.high);
}

static void AllocationSampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    uint64_t bytes;
    hear("AllocationSampled");
    spy.size_when_sampled = env->clr->GetObjectSize2(env, sample->object, &bytes);
}

static hl_status Initialize(struct hl_env *env)
{
    TRY(env->clr->SetEventMask2(env, spy.low, spy.high));
    return spy.keywords ? env->clr->EventPipeStartSession(env, spy.keywords, 0) : HL_OK;
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = Initialize,
    .Shutdown = Shutdown,
    .ClassLoadFinished = ClassLoad,
    .JITCompilationStarted = Jit,
    .FunctionEnter = Enter,
    .FunctionLeave = Leave,
    .ExceptionThrown = Thrown,
    .ExceptionUnwindFunctionEnter = Unwind,
    .ExceptionUnwindFunctionLeave = UnwindLeave,
    .ExceptionCatcherEnter = Catcher,
    .ObjectAllocated = ObjectAllocated,
    .RuntimeSuspendStarted = RuntimeSuspendStarted,
    .RuntimeSuspendFinished = RuntimeSuspendFinished,
    .RuntimeResumeStarted = RuntimeResumeStarted,
    .RuntimeResumeFinished = RuntimeResumeFinished,
    .GarbageCollectionStarted = Started,
    .GarbageCollectionFinished = GarbageCollectionFinished,
    .ObjectsAllocatedByClass = ObjectsAllocatedByClass,
    .FinalizeableObjectQueued = FinalizeableObjectQueued,
    .SurvivingReferences2 = SurvivingReferences2,
    .MovedReferences2 = MovedReferences2,
    .RootReferences2 = RootReferences2,
    .ConditionalWeakTableElementReferences = Dependents,
    .ObjectReferences = ObjectReferences,
    .GCTriggered = GCTriggered,
    .GCStart = GCStart,
    .GCEnd = GCEnd,
    .GCHeapStats = GCHeapStats,
    .GCBulkMovedObjectRanges = BulkMoved,
    .AllocationSampled = AllocationSampled,
};

static hl_profiler *attach_spy(struct world *world, uint32_t low, uint32_t high, uint64_t keywords)
{
    memset(&spy, 0, sizeof spy);
    spy.low = low;
    spy.high = high;
    spy.keywords = keywords;
    return attach(
        world, &(struct hl_strategy){sizeof(struct hl_strategy), "spy", .clr = &callbacks}, NULL);
}

static void unused_finalizer(hl_thread *thread, hl_ref *object, void *user)
{
    (void)thread;
    (void)object;
    (void)user;
}

TEST(a_full_collection_is_told_in_the_real_order)
{
    struct world world = world_new("");
    attach_spy(&world, HL_CLR_MONITOR_GC | HL_CLR_MONITOR_SUSPENDS, HL_CLR_HIGH_MONITOR_EVENT_PIPE,
               HL_CLR_KEYWORD_GC);
    hl_type *finalizable;
    hl_handle dependent;
    struct hl_type_spec spec = {sizeof spec, "File", .payload = 8, .finalizer = unused_finalizer};
    assert_ok(hl_define_type(world.vm, &spec, &finalizable));
    hl_pop(world.thread, new_object(&world, finalizable, 0));
    assert_ok(hl_handle_new_dependent(world.vm, *new_sized(&world, 90000, 0), NULL, &dependent));
    collect(&world, HL_GEN2);
    world_end(&world);
    assert_string_equal(spy.story,
                        "GCTriggered RuntimeSuspendStarted RuntimeSuspendFinished Started(11111,1) "
                        "ObjectsAllocatedByClass GCStart(1,2,1) FinalizeableObjectQueued "
                        "SurvivingReferences2 MovedReferences2 RootReferences2 Dependents "
                        "ObjectReferences GarbageCollectionFinished GCEnd GCHeapStats "
                        "RuntimeResumeStarted RuntimeResumeFinished Shutdown");
}

TEST(ranges_come_in_batches_of_512_and_objects_are_off_limits_meanwhile)
{
    struct world world = world_new("");
    attach_spy(&world, HL_CLR_MONITOR_GC, 0, 0);
    for (int i = 0; i < 1100; i++) {
        new_node(&world, 0);
        make_garbage(&world, 1);
    }
    collect(&world, HL_GEN0);
    assert_memory_equal(spy.batches, ((uint32_t[]){512, 512, 76, 0}), 4 * sizeof(uint32_t));
    assert_status(spy.size_in_transit, HL_FORBIDDEN);
    world_end(&world);
}

TEST(the_walk_covers_old_garbage_and_is_charged_but_range_events_are_not)
{
    struct world world = world_new("");
    hl_profiler *walker = attach_spy(&world, HL_CLR_MONITOR_GC, 0, 0);
    hl_profiler *cheap = attach(&world, hl_strategy_named("side-table"), NULL);
    hl_ref *old = new_node(&world, 0);
    collect(&world, HL_GEN0);
    *old = NULL;
    make_garbage(&world, 1000);
    uint64_t visits = costs_of(walker).visits;
    spy.walked = 0;
    collect(&world, HL_GEN0);
    assert_int_equal(spy.walked, 1);
    assert_int_equal(costs_of(walker).visits - visits, 1000 + 1 + 1); /* gen0, a root, the walk */
    assert_int_equal(costs_of(cheap).visits, 0);

    new_node(&world, 0);
    spy.walked = 0;
    spy.ends_walk = true;
    collect(&world, HL_GEN0);
    assert_int_equal(spy.walked, 1);
    world_end(&world);
}

TEST(range_events_come_without_the_walk)
{
    struct world world = world_new("");
    attach_spy(&world, 0, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE,
               HL_CLR_KEYWORD_GC_RANGES);
    new_node(&world, 0);
    assert_ok(hl_collect(world.thread, HL_GEN1, HL_COLLECT_NOT_FORCED));
    assert_string_equal(spy.story, "Started(11000,0) BulkMoved GarbageCollectionFinished");
    world_end(&world);
}

TEST(an_allocation_is_sampled_before_it_can_be_asked_about)
{
    struct world world = world_new("");
    uint32_t low = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED |
                   HL_CLR_MONITOR_CLASS_LOADS;
    attach_spy(&world, low, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE,
               HL_CLR_KEYWORD_ALLOCATION_SAMPLING);
    make_garbage(&world, 2);
    assert_string_equal(
        spy.story,
        "ClassLoad(Node) AllocationSampled ObjectAllocated AllocationSampled ObjectAllocated");
    assert_status(spy.size_when_sampled, HL_FORBIDDEN);
    assert_ok(spy.size_when_allocated);
    assert_status(spy.force_gc, HL_FORBIDDEN);
    assert_status(spy.change_fixed_flag, HL_FORBIDDEN);
    assert_status(spy.stack, HL_NOT_ENABLED);
    world_end(&world);
}

TEST(small_allocations_are_silent_without_both_flags)
{
    struct world world = world_new("");
    attach_spy(&world, HL_CLR_MONITOR_OBJECT_ALLOCATED,
               HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED, 0);
    new_sized(&world, 84999, 0);
    assert_string_equal(spy.story, "");
    new_sized(&world, 85000, 0);
    assert_string_equal(spy.story, "ObjectAllocated");
    world_end(&world);
}

TEST(a_method_is_compiled_once_and_an_unwound_one_is_never_left)
{
    struct world world = world_new("");
    attach_spy(&world,
               HL_CLR_MONITOR_JIT_COMPILATION | HL_CLR_MONITOR_ENTERLEAVE |
                   HL_CLR_MONITOR_EXCEPTIONS,
               0, 0);
    hl_method *outer, *inner;
    hl_ref *caught;
    assert_ok(hl_define_method(world.vm, "A", &outer));
    assert_ok(hl_define_method(world.vm, "B", &inner));
    assert_ok(hl_enter(world.thread, outer, 1, &caught));
    assert_ok(hl_catch(world.thread, NULL, caught));
    assert_ok(hl_enter(world.thread, inner, 0, NULL));
    assert_ok(hl_leave(world.thread));
    assert_ok(hl_enter(world.thread, inner, 0, NULL));
    assert_ok(hl_throw(world.thread, *new_node(&world, 0)));
    assert_ok(hl_leave(world.thread));
    assert_string_equal(spy.story, "Jit(A) Enter(A) Jit(B) Enter(B) Leave(B) Enter(B) Thrown "
                                   "Unwind(B) UnwindLeave Unwind(A) Catcher Leave(A)");
    world_end(&world);
}

TEST(each_tagger_adds_a_word_and_none_may_come_late)
{
    struct world world = world_new("");
    const struct hl_strategy *header_tag = hl_strategy_named("header-tag");
    hl_profiler *first = attach(&world, header_tag, NULL),
                *second = attach(&world, header_tag, "track.fraction=0.5");
    hl_ref a = *new_sized(&world, 17, 0), b = *new_sized(&world, 17, 0);
    assert_int_equal((char *)b - (char *)a, 24 + 2 * 8);
    assert_status(hl_vm_attach(world.vm, header_tag, NULL, NULL, NULL), HL_FORBIDDEN);
    for (int i = 0; i < 998; i++)
        new_node(&world, 0);
    collect(&world, HL_GEN2);
    assert_int_equal(live_of(first).tracked, 1000);
    assert_in_range(live_of(second).tracked, 400, 600);
    assert_int_equal(costs_of(second).tag_bytes, 8000);
    world_end(&world);
}

TEST(a_spare_word_takes_no_room_starts_as_zero_and_moves_with_its_object)
{
    struct world world = world_new("gc.compact=always");
    const struct hl_strategy *header_id = hl_strategy_named("header-id");
    hl_profiler *spare = attach(&world, header_id, "tag.bytes=0"),
                *extra = attach(&world, header_id, NULL),
                *half = attach(&world, header_id, "tag.bytes=0 track.fraction=0.5");
    hl_ref a = *new_sized(&world, 17, 0), b = *new_sized(&world, 17, 0);
    assert_int_equal((char *)b - (char *)a, 24 + 8);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 100; i++) {
            hl_pop(world.thread, new_sized(&world, 24, 0));
            new_sized(&world, 16, 0);
        }
        collect(&world, HL_GEN2);
    }
    assert_int_equal(live_of(spare).tracked, 1002);
    assert_int_equal(live_of(extra).tracked, 1002);
    assert_in_range(live_of(half).tracked, 430, 570);
    assert_int_equal(costs_of(spare).tag_peak_bytes, 0);
    assert_int_equal(costs_of(extra).tag_bytes, 8 * 1002);
    world_end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_collection_is_told_in_the_real_order),
        cmocka_unit_test(ranges_come_in_batches_of_512_and_objects_are_off_limits_meanwhile),
        cmocka_unit_test(the_walk_covers_old_garbage_and_is_charged_but_range_events_are_not),
        cmocka_unit_test(range_events_come_without_the_walk),
        cmocka_unit_test(an_allocation_is_sampled_before_it_can_be_asked_about),
        cmocka_unit_test(small_allocations_are_silent_without_both_flags),
        cmocka_unit_test(a_method_is_compiled_once_and_an_unwound_one_is_never_left),
        cmocka_unit_test(each_tagger_adds_a_word_and_none_may_come_late),
        cmocka_unit_test(a_spare_word_takes_no_room_starts_as_zero_and_moves_with_its_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
