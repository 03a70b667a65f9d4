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

struct type_sums {
    struct tally excess;  /* weight to add to its new objects; negative if they must lose some */
    struct tally sampled; /* its new samples */
    struct tally missing; /* earlier objects that neither survivors nor dead samples explain */
    struct tally before, after; /* what is left of its two counts once the samples are taken out */
};

struct fitting {
    struct diff *diff;
    struct map *rows;
    double interval;
    struct type_sums *types; /* by the number of the type's name */
    size_t type_count;
};

static struct type_sums *sums_of(const struct fitting *fitting, const struct diff_row *row)
{
    return &fitting->types[symbol_number(&fitting->diff->symbols, row->type)];
}

static struct diff_row *row_without_site(const struct fitting *fitting, uint32_t type)
{
    return diff_row_of(fitting->diff, fitting->rows, &(struct heap_entry){.type = type});
}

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

/* Cuts the row's survivors to its earlier objects less its dead, and adds the cut to `excess`. */
static void take_excess(struct tally *parts, struct tally *excess)
{
    struct tally left = {0};
    add_difference(&left, parts, PART_BEFORE, PART_DIED);
    double objects = fmax(-left.objects, 0), bytes = fmax(-left.bytes, 0);
    parts[PART_SURVIVED].objects -= objects;
    parts[PART_SURVIVED].bytes -= bytes;
    parts[PART_AFTER].objects -= objects;
    parts[PART_AFTER].bytes -= bytes;
    excess->objects += objects;
    excess->bytes += bytes;
}

/* The row's earlier objects that have no dead sample, and no place in the later heap either. */
static struct tally missing_from(const struct tally *parts)
{
    struct tally before = {0}, after = {0};
    add_difference(&before, parts, PART_BEFORE, PART_DIED);
    add_difference(&after, parts, PART_AFTER, PART_NEW);
    return (struct tally){0, fmax(before.objects - after.objects, 0),
                          fmax(before.bytes - after.bytes, 0)};
}

/* The share of what is missing that the type's new samples can give back. Each of them must still
 * stand for itself. */
static double share_to_restore(const struct type_sums *type)
{
    if (type->sampled.bytes <= 0 || type->missing.objects <= 0 || type->missing.bytes <= 0)
        return 0;
    double spare = fmax(1 - (double)type->sampled.tracked / type->sampled.objects, 0);
    return fmin(1, spare * fmin(type->sampled.objects / type->missing.objects,
                                type->sampled.bytes / type->missing.bytes));
}

/* Counts the row's missing objects as survivors, at the expense of its type's new samples. */
static void restore_missing(struct tally *parts, struct type_sums *type)
{
    struct tally missing = missing_from(parts);
    double share = share_to_restore(type);
    double objects = share * missing.objects, bytes = share * missing.bytes;
    parts[PART_AFTER].objects += objects;
    parts[PART_AFTER].bytes += bytes;
    parts[PART_SURVIVED].objects += objects;
    parts[PART_SURVIVED].bytes += bytes;
    type->excess.objects -= objects;
    type->excess.bytes -= bytes;
}

/* The row gets the same share of its type's excess as it has of the type's new samples. */
static void give_excess(struct tally *parts, const struct type_sums *type)
{
    struct tally *fresh = &parts[PART_NEW];
    double objects = type->excess.objects / type->sampled.objects;
    double bytes = type->excess.bytes / type->sampled.bytes;
    parts[PART_AFTER].objects += objects * fresh->objects;
    parts[PART_AFTER].bytes += bytes * fresh->bytes;
    fresh->objects *= 1 + objects;
    fresh->bytes *= 1 + bytes;
    fresh->variance *= (1 + bytes) * (1 + bytes);
}

/* Each census scales a type's samples to its count, so a sample that survived weighs more once its
 * type has grown. Survivors cannot multiply, so that excess is new objects. The type's new samples
 * are scaled up to stand for it, and without any it has no site. In the same way, a new sample
 * takes weight from the older objects, although nothing shows that they died, and has to give that
 * back. False when memory runs out. */
static bool credit_growth_to_new_objects(const struct fitting *fitting)
{
    const diff_rows *groups = &fitting->diff->groups;
    for (size_t i = 0; i < groups->count; i++) {
        struct type_sums *type = sums_of(fitting, &groups->items[i]);
        take_excess(groups->items[i].parts, &type->excess);
        tally_merge(&type->sampled, &groups->items[i].parts[PART_NEW]);
        struct tally missing = missing_from(groups->items[i].parts);
        tally_merge(&type->missing, &missing);
    }
    for (size_t i = 0; i < groups->count; i++)
        restore_missing(groups->items[i].parts, sums_of(fitting, &groups->items[i]));
    for (size_t i = 0; i < groups->count; i++) {
        const struct type_sums *type = sums_of(fitting, &groups->items[i]);
        if (type->sampled.bytes > 0)
            give_excess(groups->items[i].parts, type);
    }
    for (uint32_t type = 0; type < fitting->type_count; type++) {
        struct tally excess = fitting->types[type].excess;
        if (fitting->types[type].sampled.bytes > 0 || fmax(excess.objects, excess.bytes) <= 0)
            continue;
        struct diff_row *row = row_without_site(fitting, type);
        if (!row)
            return false;
        tally_merge(&row->parts[PART_AFTER], &excess);
        add_estimate(&row->parts[PART_NEW], excess.objects, excess.bytes, fitting->interval);
    }
    return true;
}

/* A type may have too few samples to stand for all its objects. Of the rest, as many as can have
 * survived are taken to have done so, and the others are new or dead. They are given the
 * uncertainty of samples of that size. False when memory runs out. */
static bool share_out_unsampled(const struct fitting *fitting)
{
    for (size_t i = 0; i < fitting->diff->groups.count; i++) {
        const struct diff_row *row = &fitting->diff->groups.items[i];
        struct type_sums *type = sums_of(fitting, row);
        add_difference(&type->before, row->parts, PART_BEFORE, PART_DIED);
        add_difference(&type->after, row->parts, PART_AFTER, PART_NEW);
    }
    for (uint32_t type = 0; type < fitting->type_count; type++) {
        struct tally before = fitting->types[type].before, after = fitting->types[type].after;
        if (fmax(before.objects, after.objects) < 0.25)
            continue;
        struct diff_row *row = row_without_site(fitting, type);
        if (!row)
            return false;
        double objects = fmax(fmin(before.objects, after.objects), 0);
        double bytes = fmax(fmin(before.bytes, after.bytes), 0), unit = fitting->interval;
        add_estimate(&row->parts[PART_SURVIVED], objects, bytes, unit);
        add_estimate(&row->parts[PART_NEW], after.objects - objects, after.bytes - bytes, unit);
        add_estimate(&row->parts[PART_DIED], before.objects - objects, before.bytes - bytes, unit);
    }
    return true;
}

bool diff_fit_to_counts(struct diff *diff, struct map *rows, uint64_t interval)
{
    if (diff->from.kind != LANDMARK_CENSUS) {
        rebuild_earlier_heap(diff);
        return true;
    }
    if (!answerer_has_intervals(&diff->answerer))
        return true;
    size_t count = diff->symbols.names.texts.count + 1, bytes = count * sizeof(struct type_sums);
    struct fitting fitting = {diff, rows, (double)interval, memory_zeroed(&system_allocator, bytes),
                              count};
    bool fitted =
        fitting.types && credit_growth_to_new_objects(&fitting) && share_out_unsampled(&fitting);
    memory_free(&system_allocator, fitting.types, bytes);
    return fitted;
}
