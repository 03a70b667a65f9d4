#include "tests/trace/fixtures.h"

#include "profilers/registry.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

struct scratch scratch_new(void)
{
    struct scratch scratch = {.file = memfd_create("recording", MFD_CLOEXEC)};
    assert_true(scratch.file >= 0);
    snprintf(scratch.path, sizeof scratch.path, "/proc/self/fd/%d", scratch.file);
    return scratch;
}

int scratch_writer(const struct scratch *scratch)
{
    int file = open(scratch->path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    assert_true(file >= 0);
    return file;
}

size_t scratch_size(const struct scratch *scratch)
{
    return (size_t)lseek(scratch->file, 0, SEEK_END);
}

static _Thread_local uint64_t announced_bytes;

void stage_allocate(struct hub_thread *thread, hl_address address, hl_class_id type, uint64_t bytes)
{
    announced_bytes = bytes;
    clr_object_allocated(thread, address, type, false);
}

static hl_status get_size(struct hl_env *env, hl_address object, uint64_t *bytes)
{
    (void)env;
    (void)object;
    *bytes = announced_bytes;
    return HL_OK;
}

static hl_status is_frozen(struct hl_env *env, hl_address object, bool *frozen)
{
    (void)env;
    *frozen = object >= STAGE_FROZEN;
    return HL_OK;
}

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    const struct stage *stage = hub_runtime_of(env);
    *count = stage->bound_count;
    memcpy(bounds, stage->bounds, min_u64(capacity, *count) * sizeof *bounds);
    return HL_OK;
}

static hl_status get_name(struct hl_env *env, hl_class_id type, const char **name)
{
    (void)env;
    *name = type % 2 ? "Odd" : "Even";
    return HL_OK;
}

void stage_open(struct stage *stage, const struct hl_allocator *allocator)
{
    static const struct hl_clr_info info = {.size = sizeof info,
                                            .GetObjectSize2 = get_size,
                                            .IsFrozenObject = is_frozen,
                                            .GetGenerationBounds = get_bounds,
                                            .GetClassName = get_name};
    static const struct hub_backend backend = {.clr = &info};
    stage->bound_count = 0;
    assert_ok(hub_init(&stage->hub, &backend, stage, allocator));
}

struct recorder *record_into(const struct scratch *scratch, struct hub *hub,
                             struct hl_profiler *subject, enum recorded_runtime runtime)
{
    struct recorder *recorder = NULL;
    struct recorder_options options = {
        .file = scratch_writer(scratch), .runtime = runtime, .seed = 1, .subject = subject};
    assert_ok(recorder_attach(hub, &options, &recorder, NULL));
    return recorder;
}

static hl_status run_judged(struct replay *replay, const struct hl_strategy *strategy,
                            const struct settings *settings, struct replayed *result)
{
    struct hl_profiler *profiler;
    TRY(replay_attach(replay, strategy, settings, 1, &profiler, &result->error));
    struct judge judge;
    judge_init(&judge, profiler, replay->hub.allocator);
    replay->judge = strategy->list ? &judge : NULL;
    hl_status status = replay_to_end(replay, &result->error);
    hl_profiler_live(profiler, &result->live);
    hl_profiler_costs(profiler, &result->costs);
    result->finding = judge.finding;
    result->checks = judge.checks;
    replay->judge = NULL;
    judge_destroy(&judge);
    return status;
}

struct replayed replay_file(const char *path, const struct hl_strategy *strategy,
                            const char *assignments, const struct hl_allocator *allocator)
{
    struct replayed result = {.live.size = sizeof result.live, .costs.size = sizeof result.costs};
    struct settings settings = {0};
    assert_ok(strategies_declare_settings(&settings));
    assert_ok(settings_declare(&settings, replay_settings));
    assert_ok(settings_parse(&settings, assignments, NULL));

    struct recording recording;
    result.status = recording_read(path, allocator, &recording, &result.error);
    result.warning = recording.warning;
    result.collections = recording.collections;
    if (result.status == HL_OK) {
        struct replay replay;
        result.status = replay_open(&replay, path, &recording, &settings, &result.error);
        if (result.status == HL_OK)
            result.status = run_judged(&replay, strategy, &settings, &result);
        result.breach = replay.contract.first_breach;
        result.born = replay.contract.born;
        result.present = replay.contract.present;
        replay_close(&replay);
    }
    recording_free(&recording);
    return result;
}
