/* A program with two independent axes: the share of new objects that survive, and the live size.
 *
 * The live objects sit in a ring, which is filled first and moved to gen2. After that, a new object
 * either takes the place of the ring's oldest or is dropped at once. So the live size never
 * changes, and a kept object survives its first collection unless the ring goes round before it. */
#include "workloads/source.h"

static const struct hl_setting share_setting =
    HL_SETTING(FRACTION, "survival.share",
               "survival: the share of new objects that survive their first collection",
               .initial = HL_FRACTION_ONE / 10);
static const struct hl_setting live_setting =
    HL_SETTING(BYTES, "survival.live", "survival: how many bytes are alive at any time",
               .initial = 16 * MIB, .min = KIB, .max = 16384 * MIB);
static const struct hl_setting objects_setting = HL_SETTING(
    COUNT, "survival.objects", "survival: how many objects to allocate once the live heap is built",
    .initial = 1000000);

enum type { KEPT, DROPPED, KEPT_ARRAY };
enum method { KEEP, DROP };
enum { OBJECT_SIZE = 64 };
#define RING ROOT(0)

static void keep_one(struct player *player, uint32_t slot)
{
    play_enter(player, 0, KEEP, 1);
    play_new(player, 0, LOCAL(0), KEPT, OBJECT_SIZE, 0);
    play_store(player, 0, RING, slot, LOCAL(0));
    play_leave(player, 0);
}

static void drop_one(struct player *player)
{
    play_enter(player, 0, DROP, 1);
    play_new(player, 0, LOCAL(0), DROPPED, OBJECT_SIZE, 0);
    play_leave(player, 0);
}

/* All of these objects survive, so only the two induced collections are allowed to see them. */
static void fill_ring(struct player *player, uint32_t slots)
{
    play(player, &(struct op){OP_POSTPONE, .mode = 1});
    play_static(player, RING, "Survival.ring", NOWHERE);
    play_new(player, 0, RING, KEPT_ARRAY, VM_HEADER_SIZE + (uint64_t)VM_SLOT_SIZE * slots, slots);
    for (uint32_t slot = 0; slot < slots && player_ok(player); slot++)
        keep_one(player, slot);
    play(player, &(struct op){OP_COLLECT, .subject = HL_GEN2});
    play(player, &(struct op){OP_COLLECT, .subject = HL_GEN2});
    play(player, &(struct op){OP_POSTPONE, .mode = 0});
}

/* Whether more is kept between two collections than the ring holds. This goes by the settings, and
 * not by the heap, so that every strategy's run gives the same answer. */
static bool overruns_ring(const struct settings *settings, uint64_t share, uint32_t slots)
{
    double room = (double)slots * OBJECT_SIZE;
    double doubling = (double)settings_find(settings, "gc.doubling")->value;
    double kept =
        (double)settings_find(settings, "gc.gen0")->value * (double)share / (double)HL_FRACTION_ONE;
    return (doubling > 0 && kept >= doubling ? 2 * kept : kept) > room;
}

static void play_survival(struct player *player, const char *path)
{
    (void)path;
    play_type(player, "Survival.Kept");
    play_type(player, "Survival.Dropped");
    play_type(player, "Survival.Kept[]");
    play_method(player, "Survival.Keep");
    play_method(player, "Survival.Drop");

    uint64_t share = settings_get(player->settings, &share_setting);
    uint64_t live = settings_get(player->settings, &live_setting);
    uint32_t slots = (uint32_t)((live - VM_HEADER_SIZE) / (OBJECT_SIZE + VM_SLOT_SIZE));
    if (overruns_ring(player->settings, share, slots))
        player->warning =
            "survival.live cannot hold all that is kept between two collections, so "
            "less than survival.share survives; raise survival.live, or lower gc.gen0";
    fill_ring(player, slots);

    struct random random = random_stream(player->seed, "survival");
    uint64_t kept = 0;
    for (uint64_t left = settings_get(player->settings, &objects_setting);
         left > 0 && player_ok(player); left--) {
        if (random_below(&random, HL_FRACTION_ONE) < share)
            keep_one(player, (uint32_t)(kept++ % slots));
        else
            drop_one(player);
    }
}

const struct source_kind survival_workload = {
    "survival",
    "a chosen share of new objects survives, in a live heap of a chosen size",
    (const struct hl_setting *const[]){&share_setting, &live_setting, &objects_setting, NULL},
    play_survival,
};
