/* A workload with the parameters of .NET's GCPerfSim, under the same names. Each thread first fills
 * an array with its share of the live bytes. After that every Nth object survives, in the place of
 * a random older one, so the live size holds steady while old objects die singly.
 *
 * An object meant for the pinned heap is an ordinary one here, which is pinned for life.
 * GCPerfSim's flags for requests, histograms and running time are not modelled. */
#include "workloads/source.h"

#define GCPERFSIM(kind, name, help, ...) \
    HL_SETTING(kind, "gcperfsim." name, "gcperfsim: " help, __VA_ARGS__)
#define SIZE(name, help, bytes) \
    GCPERFSIM(BYTES, name, help, .initial = (bytes), .min = 24, .max = GIB)

static const char *const item_kinds[] = {"reference", "simple", NULL};

enum parameter {
    TC,
    TAGB,
    TLGB,
    LOHAR,
    POHAR,
    AT,
    SOH,
    LOH = SOH + 5,
    POH = LOH + 5,
    PARAMETERS = POH + 4
};
/* Offsets from SOH, LOH and POH. The last has no pinning interval. */
enum { SMALLEST, LARGEST, SURVIVAL, FINALIZABLE, PINNING };

static const struct hl_setting parameters[PARAMETERS] = {
    GCPERFSIM(COUNT, "tc", "threads", .initial = 4, .min = 1, .max = VM_MAX_THREADS),
    GCPERFSIM(BYTES, "tagb", "bytes to allocate once the live set is built", .initial = 512 * MIB),
    GCPERFSIM(BYTES, "tlgb", "bytes that stay alive", .initial = 32 * MIB, .max = 64 * GIB),
    GCPERFSIM(COUNT, "lohar", "large objects' share of the bytes, per thousand", .max = 1000),
    GCPERFSIM(COUNT, "pohar",
              "the share of the bytes in objects that are pinned for life, per thousand",
              .max = 1000),
    GCPERFSIM(CHOICE, "at",
              "whether each array is held by a small item object (reference) or not (simple)",
              .choices = item_kinds),
    SIZE("sohsr.min", "the smallest small object", 100),
    SIZE("sohsr.max", "the largest small object", 4000),
    GCPERFSIM(COUNT, "sohsi", "every Nth small object survives; 0 is none", .initial = 30),
    GCPERFSIM(COUNT, "sohfi", "every Nth small survivor is finalizable", .initial = 0),
    GCPERFSIM(COUNT, "sohpi", "every Nth small survivor is pinned", .initial = 100),
    SIZE("lohsr.min", "the smallest large object", 102400),
    SIZE("lohsr.max", "the largest large object", 204800),
    GCPERFSIM(COUNT, "lohsi", "every Nth large object survives; 0 is none", .initial = 5),
    GCPERFSIM(COUNT, "lohfi", "every Nth large survivor is finalizable", .initial = 0),
    GCPERFSIM(COUNT, "lohpi", "every Nth large survivor is pinned", .initial = 100),
    SIZE("pohsr.min", "the smallest object that is pinned for life", 100),
    SIZE("pohsr.max", "the largest object that is pinned for life", 204800),
    GCPERFSIM(COUNT, "pohsi", "every Nth pinned-heap object survives; 0 is none", .initial = 0),
    GCPERFSIM(COUNT, "pohfi", "every Nth pinned-heap survivor is finalizable", .initial = 0),
};

enum { BUCKETS = 3, ITEM_SIZE = 40, TURN = 64 * 1024 };
enum type { BYTES, ITEM, ITEMS, FINALIZABLE_ITEM };
enum local { OLD_ARRAY, PAYLOAD, HOLDER, LOCALS };

struct bucket {
    const uint64_t *parameter;
    uint64_t per_thousand, bytes, objects, survivors;
};

struct simulation {
    struct player *player;
    uint64_t value[PARAMETERS];
    struct bucket buckets[BUCKETS];
    uint64_t state; /* of GCPerfSim's own generator, which seed 1 starts at 0 */
    uint64_t allocated;
    uint32_t old_slots; /* in each thread's array; slot s of thread t has root t * old_slots + s */
};

static uint64_t draw(struct simulation *simulation, uint64_t range)
{
    simulation->state = (314159269 * simulation->state + 278281) & 0x7FFFFFFF;
    return simulation->state * range >> 31;
}

static bool is_nth(uint64_t count, uint64_t interval)
{
    return interval && count % interval == 0;
}

/* Whichever is furthest behind its share of the bytes. */
static struct bucket *next_bucket(struct simulation *simulation)
{
    struct bucket *behind = NULL;
    for (struct bucket *each = simulation->buckets; each < simulation->buckets + BUCKETS; each++)
        if (each->per_thousand &&
            (!behind || each->bytes * behind->per_thousand < behind->bytes * each->per_thousand))
            behind = each;
    return behind ? behind : simulation->buckets;
}

/* `slot` is where it must survive, or -1 to leave that to the intervals. */
static void allocate(struct simulation *simulation, uint32_t thread, int64_t slot)
{
    struct player *player = simulation->player;
    struct bucket *bucket = next_bucket(simulation);
    const uint64_t *parameter = bucket->parameter;
    uint64_t size =
        parameter[SMALLEST] + draw(simulation, parameter[LARGEST] - parameter[SMALLEST]);
    bool survives = slot >= 0 || is_nth(++bucket->objects, parameter[SURVIVAL]);
    bucket->survivors += survives;
    bucket->bytes += size;
    simulation->allocated += size;

    bool finalizable = survives && is_nth(bucket->survivors, parameter[FINALIZABLE]);
    bool has_holder = finalizable || simulation->value[AT] == 0;
    play_new(player, thread, LOCAL(PAYLOAD), BYTES, size, 0);
    if (has_holder) {
        play_new(player, thread, LOCAL(HOLDER), finalizable ? FINALIZABLE_ITEM : ITEM, ITEM_SIZE,
                 1);
        play_store(player, thread, LOCAL(HOLDER), 0, LOCAL(PAYLOAD));
    }
    if (!survives)
        return;
    uint32_t place =
        (uint32_t)(slot >= 0 ? (uint64_t)slot : draw(simulation, simulation->old_slots));
    bool pinned =
        parameter == simulation->value + POH || is_nth(bucket->survivors, parameter[PINNING]);
    play_store(player, thread, LOCAL(OLD_ARRAY), place, LOCAL(has_holder ? HOLDER : PAYLOAD));
    play_hold(player, thread, ROOT(thread * simulation->old_slots + place),
              pinned ? ROOT_PINNED : ROOT_UNUSED, LOCAL(PAYLOAD));
}

static void read_parameters(struct simulation *simulation)
{
    uint64_t *value = simulation->value;
    for (size_t i = 0; i < PARAMETERS; i++)
        value[i] = settings_get(simulation->player->settings, &parameters[i]);
    if (value[LOHAR] + value[POHAR] > 1000)
        player_fail(simulation->player, HL_INVALID,
                    "gcperfsim.lohar and gcperfsim.pohar add up to more than 1000");
    const uint64_t shares[] = {1000 - value[LOHAR] - value[POHAR], value[LOHAR], value[POHAR]};
    const enum parameter firsts[] = {SOH, LOH, POH};
    uint64_t live_objects = 0;
    for (size_t i = 0; i < BUCKETS && player_ok(simulation->player); i++) {
        const uint64_t *own = value + firsts[i];
        simulation->buckets[i] = (struct bucket){.parameter = own, .per_thousand = shares[i]};
        live_objects += value[TLGB] * shares[i] / 1000 / ((own[SMALLEST] + own[LARGEST]) / 2);
        if (own[SMALLEST] > own[LARGEST])
            player_fail(simulation->player, HL_INVALID, "%s is more than %s",
                        parameters[firsts[i]].key, parameters[firsts[i] + LARGEST].key);
    }
    simulation->old_slots = (uint32_t)max_u64(live_objects / value[TC], 1);
}

static void play_gcperfsim(struct player *player, const char *path)
{
    (void)path;
    struct simulation simulation = {.player = player, .state = (player->seed - 1) & 0x7FFFFFFF};
    read_parameters(&simulation);
    uint32_t threads = (uint32_t)simulation.value[TC],
             method = play_method(player, "MemoryAlloc.RunTest");
    play_type(player, "System.Byte[]");
    player_name_slot(player, play_type(player, "GCPerfSim.Item"), "payload");
    play_type(player, "GCPerfSim.Item[]");
    play_finalized_type(player, "GCPerfSim.FinalizableItem", FINALIZED, NOWHERE);
    for (uint32_t thread = 0; thread < threads && player_ok(player); thread++) {
        play_enter(player, thread, method, LOCALS);
        play_new(player, thread, LOCAL(OLD_ARRAY), ITEMS,
                 16 + VM_SLOT_SIZE * (uint64_t)simulation.old_slots, simulation.old_slots);
        for (int64_t slot = 0; slot < simulation.old_slots && player_ok(player); slot++)
            allocate(&simulation, thread, slot);
    }

    struct random turns = random_stream(player->seed, "gcperfsim");
    for (simulation.allocated = 0;
         simulation.allocated < simulation.value[TAGB] && player_ok(player);) {
        uint32_t thread = (uint32_t)random_below(&turns, threads);
        for (uint64_t end = min_u64(simulation.allocated + TURN, simulation.value[TAGB]);
             simulation.allocated < end;)
            allocate(&simulation, thread, -1);
        play(player, &(struct op){OP_FINALIZE, thread});
    }
}

#define FIVE_FROM(first)                                                    \
    &parameters[first], &parameters[(first) + 1], &parameters[(first) + 2], \
        &parameters[(first) + 3], &parameters[(first) + 4]
_Static_assert(PARAMETERS == 20, "every parameter is listed below");

const struct source_kind gcperfsim_workload = {
    "gcperfsim",
    "the .NET team's GCPerfSim: a steady live set, with survival, pinning and size ranges",
    (const struct hl_setting *const[]){FIVE_FROM(0), FIVE_FROM(5), FIVE_FROM(10), FIVE_FROM(15),
                                       NULL},
    play_gcperfsim};
