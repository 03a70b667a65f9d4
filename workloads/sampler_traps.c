/* Three plain patterns, each of which shows up one way for a sampler to go wrong. What they keep
 * goes on one list. */
#include "workloads/source.h"

#define KEPT ROOT(0)

/* A type, and the one method that allocates it. */
struct site {
    uint32_t type, method;
    uint64_t size;
};

static struct site define_site(struct player *player, const char *type, const char *method,
                               uint64_t size)
{
    struct site site = {.type = play_type(player, type), .size = size};
    site.method = play_method(player, method);
    return site;
}

static void allocate(struct player *player, const struct site *site, bool keep)
{
    play_enter(player, 0, site->method, 1);
    play_new(player, 0, LOCAL(0), site->type, site->size, 1);
    if (keep) {
        play_store(player, 0, LOCAL(0), 0, KEPT);
        play_copy(player, 0, KEPT, LOCAL(0));
    }
    play_leave(player, 0);
}

static const struct hl_setting periodic_setting =
    HL_SETTING(BYTES, "periodic.live", "periodic: how many bytes stay alive", .initial = 20 * MIB);

/* The cycle is 1 KiB long, so a stride of any multiple of that meets the same object every time. */
static void play_periodic(struct player *player, const char *path)
{
    (void)path;
    struct site kept = define_site(player, "Periodic.Result", "Periodic.Compute", 384);
    struct site dropped = define_site(player, "Periodic.Scratch", "Periodic.Prepare", 640);
    for (uint64_t left = settings_get(player->settings, &periodic_setting) / kept.size;
         left > 0 && player_ok(player); left--) {
        allocate(player, &kept, true);
        allocate(player, &dropped, false);
    }
}

static const struct hl_setting mixed_setting =
    HL_SETTING(BYTES, "mixed.live", "mixed: about how many bytes stay alive", .initial = 20 * MIB);

/* Five sizes with equal bytes, half of each kept. Two are the size of a common interval, where a
 * wrong weight is at its worst. */
static void play_mixed(struct player *player, const char *path)
{
    (void)path;
    static const struct {
        const char *type, *method;
        uint64_t size;
    } sizes[] = {{"Mixed.Tiny", "Mixed.MakeTiny", 32},
                 {"Mixed.Small", "Mixed.MakeSmall", KIB},
                 {"Mixed.Medium", "Mixed.MakeMedium", 32 * KIB},
                 {"Mixed.Large", "Mixed.MakeLarge", 512 * KIB},
                 {"Mixed.Huge", "Mixed.MakeHuge", 2 * MIB}};
    struct site sites[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sites[i] = define_site(player, sizes[i].type, sizes[i].method, sizes[i].size);
    uint64_t each = 2 * settings_get(player->settings, &mixed_setting) / COUNT_OF(sizes);
    for (uint64_t done = sites[0].size; done <= each && player_ok(player); done += sites[0].size)
        for (size_t i = 0; i < COUNT_OF(sites) && done % sites[i].size == 0; i++)
            allocate(player, &sites[i], done / sites[i].size % 2);
}

static const struct hl_setting arrays_setting = HL_SETTING(
    COUNT, "steady.arrays", "steady: how many arrays of 1 KiB it allocates", .initial = 200000);
static const struct hl_setting kept_setting =
    HL_SETTING(FRACTION, "steady.kept", "steady: the share of the arrays that leak",
               .initial = HL_FRACTION_ONE);

/* A leak at an even rate, over which a bounded sampler should spread its samples evenly. */
static void play_steady(struct player *player, const char *path)
{
    (void)path;
    struct site leaked = define_site(player, "Steady.Leaked[]", "Steady.Leak", KIB);
    struct site dropped = define_site(player, "Steady.Dropped[]", "Steady.Work", KIB);
    struct random random = random_stream(player->seed, "steady");
    uint64_t share = settings_get(player->settings, &kept_setting);

    for (uint64_t left = settings_get(player->settings, &arrays_setting);
         left > 0 && player_ok(player); left--) {
        bool keep = random_below(&random, HL_FRACTION_ONE) < share;
        allocate(player, keep ? &leaked : &dropped, keep);
    }
}

const struct source_kind periodic_workload = {
    "periodic", "a short cycle of sizes, which exposes the bias of sample.gaps=fixed",
    (const struct hl_setting *const[]){&periodic_setting, NULL}, play_periodic};

const struct source_kind mixed_workload = {
    "mixed", "objects from 32 bytes to 2 MiB, which expose the bias of sample.weight=max",
    (const struct hl_setting *const[]){&mixed_setting, NULL}, play_mixed};

const struct source_kind steady_workload = {
    "steady", "a leak at an even rate, which exposes the bias of old-object.rule=old",
    (const struct hl_setting *const[]){&arrays_setting, &kept_setting, NULL}, play_steady};
