/* Fits a sampler's diff to the exact counts by type that a JVM gives at a census. Between two such
 * counts, each type's survivors and dead add up to the first, and its survivors and new objects to
 * the second. */
#include "lab/heap/diff.h"

/* If only the later heap was counted, the error of the earlier estimate would show as growth. So
 * that heap is rebuilt from the samples that survived, as they are now scaled, and those that died.
 * What no sample stands for is taken to have been there all along. */
static void rebuild_earlier_heap(const struct diff *diff)
{
    for (size_t i = 0; i < diff->groups.count; i++) {
        struct tally *parts = diff->groups.items[i].parts, *before = &parts[PART_BEFORE];
        *before = parts[PART_SURVIVED];
        tally_merge(before, &parts[PART_DIED]);
    }
}

/* What is left of one type's two counts, once the samples have been taken from them. */
struct unsampled {
    struct tally before, after;
};

static void add_estimate(struct tally *sum, double objects, double bytes, double unit)
{
    if (objects >= 0.25 || bytes >= 0.25) /* Less is a rounding error. */
        tally_merge(sum,
                    &(struct tally){0, fmax(objects, 0), fmax(bytes, 0), fmax(bytes, 0) * unit});
}

static void add_difference(struct tally *sum, const struct tally *parts, enum diff_part whole,
                           enum diff_part other)
{
    sum->objects += parts[whole].objects - parts[PART_SURVIVED].objects - parts[other].objects;
    sum->bytes += parts[whole].bytes - parts[PART_SURVIVED].bytes - parts[other].bytes;
}

/* Of one type: those that its survivors' weights had taken in, and those that were sampled. */
struct new_objects {
    struct tally excess, sampled;
};

static void scale(struct tally *tally, double objects, double bytes)
{
    tally->objects *= objects;
    tally->bytes *= bytes;
    tally->variance *= bytes * bytes;
}

/* Takes from the row's survivors whatever they have beyond those that were there to survive. */
static void take_excess(struct diff_row *row, struct tally *excess)
{
    struct tally *parts = row->parts, *survived = &parts[PART_SURVIVED], left = {0};
    add_difference(&left, parts, PART_BEFORE, PART_DIED);
    double objects = fmax(-left.objects, 0), bytes = fmax(-left.bytes, 0);
    survived->objects -= objects;
    survived->bytes -= bytes;
    parts[PART_AFTER].objects -= objects;
    parts[PART_AFTER].bytes -= bytes;
    excess->objects += objects;
    excess->bytes += bytes;
}

/* Each census scales a type's samples to its count, so a sample that survived weighs more once its
 * type has grown. Survivors cannot multiply, so that excess is new objects. The type's new samples
 * are scaled up to stand for it, and without any it has no site. False when memory runs out. */
static bool credit_growth_to_new_objects(struct diff *diff, struct map *rows, uint64_t interval)
{
    VEC(struct new_objects) types = {0};
    bool ready = vec_extend(&system_allocator, &types, diff->symbols.names.texts.count + 1);
    for (size_t i = 0; ready && i < diff->groups.count; i++) {
        struct diff_row *row = &diff->groups.items[i];
        size_t type = symbol_number(&diff->symbols, row->type);
        take_excess(row, &types.items[type].excess);
        tally_merge(&types.items[type].sampled, &row->parts[PART_NEW]);
    }
    for (size_t i = 0; ready && i < diff->groups.count; i++) {
        struct diff_row *row = &diff->groups.items[i];
        size_t type = symbol_number(&diff->symbols, row->type);
        struct tally excess = types.items[type].excess, sampled = types.items[type].sampled;
        if (sampled.bytes <= 0)
            continue;
        double objects = excess.objects / sampled.objects, bytes = excess.bytes / sampled.bytes;
        row->parts[PART_AFTER].objects += objects * row->parts[PART_NEW].objects;
        row->parts[PART_AFTER].bytes += bytes * row->parts[PART_NEW].bytes;
        scale(&row->parts[PART_NEW], 1 + objects, 1 + bytes);
    }
    for (uint32_t type = 0; ready && type < types.count; type++) {
        struct tally excess = types.items[type].excess;
        if (types.items[type].sampled.bytes > 0 || fmax(excess.objects, excess.bytes) <= 0)
            continue;
        struct diff_row *row = diff_row_of(diff, rows, &(struct heap_entry){.type = type});
        if (!(ready = row != NULL))
            break;
        tally_merge(&row->parts[PART_AFTER], &excess);
        add_estimate(&row->parts[PART_NEW], excess.objects, excess.bytes, (double)interval);
    }
    vec_free(&system_allocator, &types);
    return ready;
}

/* Between two exact counts, a type may have too few samples to stand for all its objects. Of the
 * rest, as many as can have survived are taken to have done so, and the others are new or dead.
 * They are given the uncertainty of samples of that size. False when memory runs out. */
static bool share_out_unsampled(struct diff *diff, struct map *rows, uint64_t interval)
{
    VEC(struct unsampled) types = {0};
    bool ready = vec_extend(&system_allocator, &types, diff->symbols.names.texts.count + 1);
    for (size_t i = 0; ready && i < diff->groups.count; i++) {
        const struct diff_row *row = &diff->groups.items[i];
        struct unsampled *left = &types.items[symbol_number(&diff->symbols, row->type)];
        add_difference(&left->before, row->parts, PART_BEFORE, PART_DIED);
        add_difference(&left->after, row->parts, PART_AFTER, PART_NEW);
    }
    for (uint32_t type = 0; ready && type < types.count; type++) {
        struct tally before = types.items[type].before, after = types.items[type].after;
        if (fmax(before.objects, after.objects) < 0.25)
            continue;
        struct diff_row *row = diff_row_of(diff, rows, &(struct heap_entry){.type = type});
        if (!(ready = row != NULL))
            break;
        double objects = fmax(fmin(before.objects, after.objects), 0);
        double bytes = fmax(fmin(before.bytes, after.bytes), 0), unit = (double)interval;
        add_estimate(&row->parts[PART_SURVIVED], objects, bytes, unit);
        add_estimate(&row->parts[PART_NEW], after.objects - objects, after.bytes - bytes, unit);
        add_estimate(&row->parts[PART_DIED], before.objects - objects, before.bytes - bytes, unit);
    }
    vec_free(&system_allocator, &types);
    return ready;
}

bool diff_fit_to_counts(struct diff *diff, struct map *rows, uint64_t interval)
{
    if (diff->from.kind != LANDMARK_CENSUS) {
        rebuild_earlier_heap(diff);
        return true;
    }
    return !answerer_has_intervals(&diff->answerer) ||
           (credit_growth_to_new_objects(diff, rows, interval) &&
            share_out_unsampled(diff, rows, interval));
}
