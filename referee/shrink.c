/* Any part of a valid list of operations is valid too, so shrinking only has to try. */
#include "base/map.h"
#include "referee/case.h"

/* The budget is counted in operations played. Starting a run and waiting out a hang cost extra. */
enum { BUDGET = 12000000, COST_OF_A_RUN = 4000, COST_OF_A_HANG = 300000 };

/* A case longer than SHORT is tried with other seeds. Then fresh programs are tried under its
 * settings, in case a short one fails alike. */
enum {
    SHORT = 5,
    OTHER_SEEDS = 4,
    FEW_OPERATIONS = 40,
    FRESH_PROGRAMS = 120,
    FRESH_STEPS = 12,
    PLAIN_BYTES = 24,
    SPARE_ROOT = 10000
};

struct shrinker {
    case_runner *runner;
    void *user;
    const struct settings *fixed;
    struct check_case *best, candidate;
    uint64_t interval; /* of the best case */
    int64_t budget;
    uint64_t gains;
    hl_status status;
    struct hl_error *error;
};

static bool can_go_on(const struct shrinker *shrinker)
{
    return shrinker->status == HL_OK && shrinker->budget > 0;
}

/* A copy of the best case, to be changed and then offered. */
static struct check_case *draft(struct shrinker *shrinker)
{
    if (shrinker->status == HL_OK)
        shrinker->status =
            error_from_status(shrinker->error, case_copy(&shrinker->candidate, shrinker->best));
    return &shrinker->candidate;
}

/* If the candidate fails alike it becomes the best, less whatever came after the failure. */
static bool offer(struct shrinker *shrinker)
{
    struct check_case *candidate = &shrinker->candidate, beaten;
    struct case_run run = {0};
    if (!can_go_on(shrinker))
        return false;
    shrinker->status = shrinker->runner(shrinker->user, candidate, &run, shrinker->error);
    shrinker->budget -= (int64_t)run.played + (run.hung ? COST_OF_A_HANG : COST_OF_A_RUN);
    if (shrinker->status != HL_OK || !run.fails_alike)
        return false;
    candidate->ops.count = min_u64(candidate->ops.count, run.played);
    beaten = *shrinker->best;
    *shrinker->best = *candidate;
    *candidate = beaten;
    shrinker->interval = run.interval;
    shrinker->gains++;
    return true;
}

/* Steps are counted from 0, without the definitions. */
static void cut_steps(struct check_case *test, size_t first, size_t count)
{
    size_t kept = 0, step = 0;
    for (size_t i = 0; i < test->ops.count; i++)
        if (is_definition(&test->ops.items[i]) || step++ - first >= count)
            test->ops.items[kept++] = test->ops.items[i];
    test->ops.count = kept;
}

static void drop_runs_of(struct shrinker *shrinker, size_t length, uint64_t seeds)
{
    for (size_t end = case_steps(shrinker->best); end > 0 && can_go_on(shrinker);) {
        size_t first = end - min_u64(end, length);
        bool dropped = false;
        for (uint64_t seed = 0; seed <= seeds && !dropped; seed++) {
            cut_steps(draft(shrinker), first, end - first);
            if (seed)
                shrinker->candidate.seed = seed + (seed >= shrinker->best->seed);
            dropped = offer(shrinker);
        }
        end = min_u64(first, case_steps(shrinker->best));
    }
}

static void drop_steps(struct shrinker *shrinker)
{
    for (size_t length = case_steps(shrinker->best); length > 0;
         length = length > 3 ? length / 2 : length - 1)
        drop_runs_of(shrinker, length, 0);
}

/* Many allocations may be there only to fill a budget, which one large one does as well. */
static void merge_allocations(struct shrinker *shrinker)
{
    size_t later = 0; /* the next allocation, or 0 */
    for (size_t i = shrinker->best->ops.count; i-- > 0 && can_go_on(shrinker);) {
        struct check_case *test = draft(shrinker);
        struct op *ops = test->ops.items;
        if (i >= test->ops.count || ops[i].kind != OP_NEW)
            continue;
        if (later > i && later < test->ops.count && ops[i].mode != HL_FROZEN) {
            ops[i].bytes = round_up(ops[i].bytes, VM_SLOT_SIZE) + ops[later].bytes;
            memmove(&ops[later], &ops[later + 1], (--test->ops.count - later) * sizeof *ops);
            offer(shrinker);
        }
        later = i;
    }
}

/* The settings that a preset stands for can then be dropped one by one. */
static void spell_out_preset(struct shrinker *shrinker)
{
    struct settings *settings = &draft(shrinker)->settings;
    const struct setting_value *preset = settings_find(settings, "vm.preset");
    size_t index = (size_t)(preset - settings->values);
    if (!preset->assigned || shrinker->fixed->values[index].assigned)
        return;
    *settings = vm_settings_in_force(settings);
    settings->values[index] = shrinker->fixed->values[index];
    offer(shrinker);
}

/* A chance that has become a certainty no longer depends on the order of the draws. */
static void simplify_settings(struct shrinker *shrinker)
{
    for (size_t i = 0; i < shrinker->fixed->count; i++) {
        const struct setting_value now = shrinker->best->settings.values[i];
        if (!now.assigned || shrinker->fixed->values[i].assigned)
            continue;
        draft(shrinker)->settings.values[i] = shrinker->fixed->values[i];
        if (offer(shrinker))
            continue;
        uint64_t plainer = now.setting->kind == HL_SETTING_FRACTION ? HL_FRACTION_ONE
                           : now.setting->kind == HL_SETTING_COUNT && now.value > now.setting->min
                               ? max_u64(now.value / 2, now.setting->min)
                               : now.value;
        draft(shrinker)->settings.values[i].value = plainer;
        if (plainer != now.value)
            offer(shrinker);
    }
}

/* Makes the operation plainer in one way, and returns whether that changed it. The last way holds
 * an object by a root of its own, in case only its finalizer kept it. */
static bool simplify(struct op *op, size_t place, unsigned way)
{
    struct op was = *op;
    bool allocates = op->kind == OP_NEW, collects = op->kind == OP_COLLECT;
    if (way == 0)
        op->thread = 0;
    else if (way == 1 && allocates)
        op->to = NOWHERE;
    else if (way == 2 && (allocates || collects))
        op->mode = 0;
    else if (way == 3 && (allocates || collects || op->kind == OP_ENTER))
        op->subject = 0;
    else if (way == 4 && op->kind != OP_ENTER)
        op->slots = 0;
    else if (way == 5 && allocates)
        op->bytes = max_u64(PLAIN_BYTES, VM_HEADER_SIZE + VM_SLOT_SIZE * (uint64_t)op->slots);
    else if (way == 7 && allocates && op->subject && op->to.kind == PLACE_NULL)
        *op = (struct op){
            OP_NEW,           op->thread,        ROOT(SPARE_ROOT + place), .slots = op->slots,
            .mode = op->mode, .bytes = op->bytes};
    else if (way == 6 && allocates && op->bytes > 2 * PLAIN_BYTES)
        op->bytes = UINT64_C(1) << (63 - __builtin_clzll(op->bytes));
    return op->thread != was.thread || op->to.kind != was.to.kind || op->mode != was.mode ||
           op->subject != was.subject || op->slots != was.slots || op->bytes != was.bytes;
}

/* Each way is tried on all the operations at once, which mostly works, and else on each. */
static void simplify_operations(struct shrinker *shrinker)
{
    enum { WAYS = 8 };
    for (unsigned way = 0; way < WAYS; way++) {
        struct check_case *all = draft(shrinker);
        size_t changed = 0;
        for (size_t i = 0; i < all->ops.count; i++)
            changed += simplify(&all->ops.items[i], i, way);
        if (!changed || offer(shrinker) || changed == 1 ||
            case_steps(shrinker->best) > FEW_OPERATIONS)
            continue;
        for (size_t i = 0; i < shrinker->best->ops.count && can_go_on(shrinker); i++)
            if (i < draft(shrinker)->ops.count &&
                simplify(&shrinker->candidate.ops.items[i], i, way))
                offer(shrinker);
    }
}

/* The number of the type or method that the operation names, if it is of that sort. */
static uint32_t *subject_of(struct op *op, enum op_kind definition)
{
    return op->kind == (definition == OP_TYPE ? OP_NEW : OP_ENTER) ? &op->subject : NULL;
}

/* False if something uses it. */
static bool cut_definition(struct check_case *test, size_t index)
{
    struct op *ops = test->ops.items;
    enum op_kind kind = ops[index].kind;
    uint32_t number = 0;
    for (size_t i = 0; i < index; i++)
        number += ops[i].kind == kind;
    for (size_t i = index + 1; i < test->ops.count; i++) {
        uint32_t *subject = subject_of(&ops[i], kind);
        if (subject && *subject == number)
            return false;
        if (subject && *subject > number)
            --*subject;
        ops[i - 1] = ops[i];
    }
    test->ops.count--;
    return true;
}

static void drop_definitions(struct shrinker *shrinker)
{
    for (size_t i = shrinker->best->ops.count; i-- > 0 && can_go_on(shrinker);)
        if (i < draft(shrinker)->ops.count && is_definition(&shrinker->candidate.ops.items[i]) &&
            cut_definition(&shrinker->candidate, i))
            offer(shrinker);
}

static void renumber_places(struct op *op, struct map *numbers)
{
    struct place *places[] = {&op->from, &op->value, &op->to};
    for (size_t each = 0; each < COUNT_OF(places); each++) {
        uint64_t key = places[each]->index + UINT64_C(1);
        if (places[each]->kind >= PLACE_ROOT &&
            (map_find(numbers, key) || map_put(&system_allocator, numbers, key, numbers->count)))
            places[each]->index = (uint32_t)*map_find(numbers, key);
    }
}

/* In the order in which they are first named. Types come last, because a saved case defines them at
 * other moments, and must still get the same numbers. */
static void renumber_roots(struct shrinker *shrinker)
{
    struct check_case *test = draft(shrinker);
    struct map numbers = {0};
    for (int types = 0; types <= 1; types++)
        for (size_t i = 0; i < test->ops.count; i++)
            if ((test->ops.items[i].kind == OP_TYPE) == types)
                renumber_places(&test->ops.items[i], &numbers);
    map_free(&system_allocator, &numbers);
    offer(shrinker);
}

/* The schedule's draws go by the order of events, so dropping a step may need another seed. */
static void descend(struct shrinker *shrinker)
{
    for (uint64_t before = UINT64_MAX; before != shrinker->gains && can_go_on(shrinker);) {
        before = shrinker->gains;
        simplify_settings(shrinker);
        drop_steps(shrinker);
        simplify_operations(shrinker);
        size_t steps = case_steps(shrinker->best);
        bool is_worth_more = steps > SHORT && steps <= FEW_OPERATIONS;
        if (before == shrinker->gains && is_worth_more)
            merge_allocations(shrinker);
        if (before == shrinker->gains && is_worth_more)
            drop_runs_of(shrinker, 1, OTHER_SEEDS);
    }
}

/* A case can be long for a reason that no small change removes. */
static void try_fresh_programs(struct shrinker *shrinker)
{
    struct random random = random_stream(shrinker->best->seed, "rivals");
    for (unsigned i = 0;
         i < FRESH_PROGRAMS && case_steps(shrinker->best) > SHORT + 1 && can_go_on(shrinker); i++) {
        size_t steps = min_u64(FRESH_STEPS, case_steps(shrinker->best) - 1);
        draft(shrinker)->seed = i + 1;
        if (case_draw_program(&shrinker->candidate, &random, steps, shrinker->interval) == HL_OK &&
            offer(shrinker))
            descend(shrinker);
    }
}

hl_status case_shrink(struct check_case *test, struct case_run first, const struct settings *fixed,
                      case_runner *runner, void *user, struct hl_error *error)
{
    struct shrinker shrinker = {
        runner, user, fixed, test, .interval = first.interval, .budget = BUDGET, .error = error};
    test->ops.count = min_u64(test->ops.count, first.played);
    spell_out_preset(&shrinker);
    descend(&shrinker);
    try_fresh_programs(&shrinker);
    shrinker.budget = BUDGET / 10;
    drop_definitions(&shrinker);
    renumber_roots(&shrinker);
    case_free(&shrinker.candidate);
    return shrinker.status;
}
