/* Every operation there is, drawn from the seed. It never looks at the heap, so every strategy gets
 * the same list. */
#include "workloads/source.h"

static const struct hl_setting steps_setting = HL_SETTING(
    COUNT, "random.steps", "random-graph: how many operations to draw", .initial = 1000000);
static const struct hl_setting roots_setting =
    HL_SETTING(COUNT, "random.roots", "random-graph: how many handles and statics it uses",
               .initial = 2000, .min = 1, .max = 100000000);

enum { THREADS = 4, LOCALS = 6, PLAIN_TYPES = 6, TYPES = PLAIN_TYPES + 2, METHODS = 5 };

struct dice {
    struct player *player;
    struct random random;
    uint32_t roots;
    uint32_t constants; /* every other one is an immediate, and the rest are null */
};

static uint32_t roll(struct dice *dice, uint64_t bound)
{
    return (uint32_t)random_below(&dice->random, bound);
}

static struct place any_place(struct dice *dice)
{
    uint32_t kind = roll(dice, 20);
    if (kind < 12)
        return LOCAL(roll(dice, LOCALS));
    if (kind < 18)
        return ROOT(roll(dice, dice->roots));
    if (kind == 18)
        return VALUE_OF(roll(dice, dice->roots));
    return ++dice->constants % 2 ? IMMEDIATE(dice->constants) : NOWHERE;
}

/* Mostly small, with odd sizes; now and then either side of the large threshold, or all slots. */
static void choose_shape(struct dice *dice, struct op *op)
{
    uint32_t rarity = roll(dice, 4000);
    op->subject = roll(dice, rarity % 8 == 7 ? TYPES : PLAIN_TYPES);
    op->slots = roll(dice, rarity == 0 ? 30000 : rarity < 40 ? 300 : 5);
    uint64_t payload = roll(dice, rarity == 1 ? 300000 : rarity >= 3950 ? 6000 : 64);
    if (rarity == 2)
        payload = 84900 + payload * 2;
    if (op->subject >= PLAIN_TYPES)
        payload += 8;
    op->bytes =
        max_u64(VM_MIN_OBJECT_SIZE, VM_HEADER_SIZE + VM_SLOT_SIZE * (uint64_t)op->slots + payload);
}

static void choose_rare(struct dice *dice, struct op *op)
{
    static const enum op_kind kinds[] = {OP_COLLECT,         OP_COLLECT,    OP_COLLECT,
                                         OP_FINALIZE,        OP_FINALIZE,   OP_ADD_PRESSURE,
                                         OP_REMOVE_PRESSURE, OP_END_THREAD, OP_POSTPONE};
    op->kind = kinds[roll(dice, COUNT_OF(kinds))];
    op->subject = roll(dice, 2) ? HL_GEN0 : roll(dice, HL_GEN2 + 1);
    op->mode = op->kind == OP_POSTPONE ? roll(dice, 4) == 0 : roll(dice, 2 * HL_COLLECT_NOT_FORCED);
    op->bytes = roll(dice, 3 * MIB);
}

/* Calls outnumber returns, and it is throws and thread ends that keep the stacks shallow. */
static void choose_call(struct dice *dice, struct op *op)
{
    uint32_t choice = roll(dice, 10);
    if (choice < 5) {
        op->kind = OP_ENTER;
        op->subject = roll(dice, METHODS);
        op->slots = LOCALS;
    } else if (choice < 7) {
        op->kind = OP_LEAVE;
    } else if (choice < 9) {
        op->kind = OP_CATCH;
        op->subject = roll(dice, 3);
    } else {
        op->kind = OP_THROW;
    }
}

static void step(struct dice *dice)
{
    struct op op = {.thread = roll(dice, THREADS)};
    op.to = any_place(dice);
    op.from = any_place(dice);
    op.slots = roll(dice, 30000);
    uint32_t choice = roll(dice, 1000);
    if (choice < 380) {
        op.kind = OP_NEW;
        choose_shape(dice, &op);
    } else if (choice < 900) {
        op.kind = choice < 720 ? OP_STORE : choice < 820 ? OP_LOAD : OP_COPY;
    } else if (choice < 940) {
        op.kind = OP_HOLD;
        op.to = ROOT(roll(dice, dice->roots));
        op.value = any_place(dice);
        op.mode = roll(dice, ROOT_DEPENDENT + 1);
    } else if (choice < 999) {
        choose_call(dice, &op);
    } else {
        choose_rare(dice, &op);
    }
    play(dice->player, &op);
}

static void play_random_graph(struct player *player, const char *path)
{
    (void)path;
    struct dice dice = {.player = player,
                        .random = random_stream(player->seed, "random-graph"),
                        .roots = (uint32_t)settings_get(player->settings, &roots_setting)};
    char name[32];
    for (int i = 0; i < PLAIN_TYPES; i++) {
        snprintf(name, sizeof name, "Graph.Node%d", i);
        play_type(player, name);
    }
    play_finalized_type(player, "Graph.Finalized", FINALIZED, NOWHERE);
    play_finalized_type(player, "Graph.Resurrected", RESURRECTED, ROOT(0));
    for (int i = 0; i < METHODS; i++) {
        snprintf(name, sizeof name, "Graph.Method%d", i);
        play_method(player, name);
    }
    for (uint64_t left = settings_get(player->settings, &steps_setting);
         left > 0 && player_ok(player); left--)
        step(&dice);
}

const struct source_kind random_graph_workload = {
    "random-graph",
    "every feature of the VM, drawn from the seed",
    (const struct hl_setting *const[]){&steps_setting, &roots_setting, NULL},
    play_random_graph,
};
