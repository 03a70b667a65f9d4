/* Random programs. Each leaves out some kinds of operation altogether, so that the others meet in
 * ways that an even mix would rarely give. Most of their work is on numbered roots of one thread,
 * since a failure made of those reads best. */
#include "referee/case.h"

enum { PLAIN_TYPES = 3, TYPES = PLAIN_TYPES + 2, METHODS = 2, LOCALS = 2, LARGE = 85000 };

/* Bounds what a sampler's interval can make a run cost. */
enum { FEWEST_INTERVALS = 20, MOST_SCALED_BYTES = 32 * MIB, LEAST_SCALED_BYTES = MIB };

struct author {
    struct random *random;
    uint32_t roots, threads;
    uint64_t interval, scaled_bytes_left;
    size_t steps_left;
    uint32_t types; /* how many of the definitions it uses */
    bool uses_locals, uses_pinned_heap, uses_frozen_heap, may_compact;
};

static uint32_t roll(struct author *author, uint64_t bound)
{
    return (uint32_t)random_below(author->random, bound);
}

static struct place any_root(struct author *author)
{
    return ROOT(roll(author, author->roots));
}

static struct place any_place(struct author *author)
{
    return author->uses_locals && roll(author, 4) == 0 ? LOCAL(roll(author, LOCALS))
                                                       : any_root(author);
}

/* From an eighth of the interval to four times it, or 0. An object that large may never be young,
 * so some stay just under the large object heap instead. */
static uint64_t size_for_sampler(struct author *author)
{
    uint64_t usual = min_u64(author->interval, MOST_SCALED_BYTES / 4);
    uint64_t expected_need = usual * author->steps_left / 2;
    if (!usual || roll(author, 5) == 0 ||
        random_below(author->random, expected_need + 1) > author->scaled_bytes_left)
        return 0;
    uint64_t bytes = (usual << roll(author, 6)) / 8;
    if (bytes >= LARGE && roll(author, 2))
        bytes = LARGE - 1 - roll(author, 5000);
    author->scaled_bytes_left -= min_u64(bytes, author->scaled_bytes_left);
    return bytes;
}

static void draw_new(struct author *author, struct op *op)
{
    op->kind = OP_NEW;
    op->to = roll(author, 3) == 0 ? NOWHERE : any_place(author);
    op->subject = roll(author, author->types);
    op->slots = roll(author, 3);
    uint64_t least = VM_HEADER_SIZE + VM_SLOT_SIZE * (op->slots + UINT64_C(1));
    uint32_t rarity = roll(author, 20 + author->steps_left / 4);
    uint64_t bytes = rarity == 0 ? LARGE - 16 : rarity == 1 ? roll(author, 5000) : least;
    bytes += roll(author, 48);
    op->bytes = max_u64(max_u64(bytes, least), size_for_sampler(author));
    if (!(author->uses_pinned_heap || author->uses_frozen_heap) || roll(author, 8) != 0)
        return;
    if (author->uses_frozen_heap && op->slots == 0 && op->subject < PLAIN_TYPES && op->bytes < KIB)
        op->mode = HL_FROZEN;
    else if (author->uses_pinned_heap)
        op->mode = HL_POH;
}

static void draw_drop(struct author *author, struct op *op)
{
    *op = (struct op){OP_HOLD, op->thread, any_root(author), .mode = ROOT_UNUSED};
}

static void draw_access(struct author *author, struct op *op)
{
    op->kind = roll(author, 4) ? OP_STORE : OP_LOAD;
    op->to = any_place(author);
    op->from = any_place(author);
    op->slots = roll(author, 2);
}

static void draw_pin(struct author *author, struct op *op)
{
    struct place root = any_root(author);
    *op = (struct op){OP_HOLD, op->thread, root, root, .mode = ROOT_PINNED};
}

static void draw_hold(struct author *author, struct op *op)
{
    static const enum root_kind kinds[] = {ROOT_STATIC, ROOT_WEAK, ROOT_WEAK_LONG, ROOT_DEPENDENT};
    op->kind = OP_HOLD;
    op->mode = kinds[roll(author, COUNT_OF(kinds))];
    op->to = any_root(author);
    op->from = any_place(author);
    if (op->mode == ROOT_DEPENDENT)
        op->value = any_place(author);
}

static void draw_collection(struct author *author, struct op *op)
{
    static const uint32_t flags[] = {0,
                                     0,
                                     HL_COLLECT_COMPACT,
                                     HL_COLLECT_NOT_FORCED,
                                     HL_COLLECT_NOT_FORCED,
                                     HL_COLLECT_COMPACT | HL_COLLECT_COMPACT_LARGE};
    static const uint32_t generations[] = {HL_GEN0, HL_GEN0, HL_GEN1, HL_GEN2};
    op->kind = OP_COLLECT;
    op->subject = generations[roll(author, COUNT_OF(generations))];
    op->mode = flags[roll(author, COUNT_OF(flags))];
    if (!author->may_compact)
        op->mode &= HL_COLLECT_NOT_FORCED;
}

/* Starts a background collection, or takes one further. Allocations do that too, but a failure that
 * is made of these steps is the shorter. */
static void draw_background(struct author *author, struct op *op)
{
    uint32_t choice = roll(author, 6);
    if (choice < 2)
        *op =
            (struct op){OP_COLLECT, op->thread, .subject = HL_GEN2, .mode = HL_COLLECT_NOT_FORCED};
    else
        *op = (struct op){OP_ADVANCE, op->thread, .slots = choice == 2 ? 1 : ADVANCE_PHASE};
}

static void draw_finalization(struct author *author, struct op *op)
{
    (void)author;
    op->kind = OP_FINALIZE;
}

static void draw_call(struct author *author, struct op *op)
{
    static const enum op_kind kinds[] = {OP_ENTER, OP_ENTER, OP_ENTER, OP_ENTER,     OP_LEAVE,
                                         OP_LEAVE, OP_CATCH, OP_THROW, OP_END_THREAD};
    op->kind = kinds[roll(author, COUNT_OF(kinds))];
    if (op->kind == OP_ENTER) {
        op->subject = roll(author, METHODS);
        op->slots = LOCALS;
    } else if (op->kind == OP_CATCH) {
        op->to = LOCAL(0);
    } else if (op->kind == OP_THROW) {
        op->from = any_root(author);
    }
}

struct choice {
    void (*draw)(struct author *author, struct op *op);
    uint64_t weight;
};

static void draw_step(struct author *author, const struct choice *choices, uint64_t total,
                      struct op *op)
{
    op->thread = roll(author, author->threads);
    for (uint64_t left = random_below(author->random, total); left >= choices->weight; choices++)
        left -= choices->weight;
    choices->draw(author, op);
}

static const struct op definitions[TYPES + METHODS] = {
    {OP_TYPE, .name = "Node"},
    {OP_TYPE, .name = "Item"},
    {OP_TYPE, .name = "Item[]"},
    {OP_TYPE, .name = "Finalized", .mode = FINALIZED},
    {OP_TYPE, .to = {PLACE_ROOT, 0}, .name = "Resurrected", .mode = RESURRECTED},
    {OP_METHOD, .name = "Program.Work"},
    {OP_METHOD, .name = "Program.Help"},
};

/* Some settings govern what a program can also ask for by itself. Where one of those is switched
 * off, the program does not ask. */
static bool is_set_to(const struct check_case *test, const char *key, const char *text)
{
    const struct setting_value *given = settings_find(&test->settings, key);
    uint64_t value;
    return given && given->assigned && setting_parse(given->setting, text, &value, NULL) == HL_OK &&
           given->value == value;
}

hl_status case_draw_program(struct check_case *test, struct random *random, size_t steps,
                            uint64_t interval)
{
    uint64_t features = random_next(random), intervals = max_u64(FEWEST_INTERVALS, steps / 4);
    struct author author = {
        .random = random,
        .roots = (uint32_t)(3 + steps / 3),
        .threads = features & 1 ? 3 : 1,
        .interval = interval,
        .scaled_bytes_left =
            max_u64(min_u64(intervals * interval, MOST_SCALED_BYTES), LEAST_SCALED_BYTES),
        .types = !(features & 4)                        ? PLAIN_TYPES
                 : is_set_to(test, "vm.resurrect", "0") ? TYPES - 1
                                                        : TYPES,
        .uses_locals = features & 2,
        .uses_pinned_heap = (features & 8) && !is_set_to(test, "vm.pinned", "0"),
        .uses_frozen_heap = (features & 8) && !is_set_to(test, "vm.frozen", "0"),
        .may_compact = !is_set_to(test, "gc.compact", "never"),
    };
    /* A long program collects less often, so that one collection has much to tell. */
    const struct choice choices[] = {
        {draw_new, 5000},
        {draw_drop, 1000},
        {draw_collection, min_u64(1500, 60000 / (steps + 1) + 1)},
        {draw_background,
         vm_wants_background(&test->settings) ? min_u64(2000, 100000 / (steps + 1) + 1) : 0},
        {draw_access, features & 16 ? 1000 : 0},
        {draw_pin, features & 32 ? 600 : 0},
        {draw_hold, features & 64 ? 300 : 0},
        {draw_finalization, author.types > PLAIN_TYPES ? 300 : 0},
        {draw_call, author.uses_locals ? 1200 : 0},
    };
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        total += choices[i].weight;

    test->ops.count = 0;
    if (!vec_extend(&system_allocator, &test->ops, COUNT_OF(definitions) + steps))
        return HL_NO_MEMORY;
    memcpy(test->ops.items, definitions, sizeof definitions);
    for (author.steps_left = steps; author.steps_left > 0; author.steps_left--)
        draw_step(&author, choices, total, &test->ops.items[test->ops.count - author.steps_left]);
    return HL_OK;
}

size_t case_steps(const struct check_case *test)
{
    size_t steps = 0;
    for (size_t i = 0; i < test->ops.count; i++)
        steps += !is_definition(&test->ops.items[i]);
    return steps;
}

hl_status case_copy(struct check_case *to, const struct check_case *from)
{
    if (!vec_reserve(&system_allocator, &to->ops, from->ops.count))
        return HL_NO_MEMORY;
    for (size_t i = 0; i < from->ops.count; i++)
        to->ops.items[i] = from->ops.items[i];
    to->ops.count = from->ops.count;
    to->settings = from->settings;
    to->seed = from->seed;
    return HL_OK;
}

void case_free(struct check_case *test)
{
    vec_free(&system_allocator, &test->ops);
}
