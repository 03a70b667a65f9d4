/* Makes a sampler's answer agree with the runtime's own count of each type.
 *
 * A sample stands for itself, which is certain, and for others like it, which is an estimate. For
 * each type, the estimated part of every sample is scaled by one factor, so that the bytes add up
 * to the count. It is scaled up no further than chance could explain. Whatever the samples then
 * leave over is visited as one more entry of that type, which has no id, stack or birth. */
#include "lab/run/heap_query.h"

#include <math.h>

struct type_sums {
    struct tally left; /* of the runtime's count */
    struct tally sampled;
    double certain_bytes; /* those of the samples themselves */
    double bytes_factor, objects_factor;
};

struct calibration {
    VEC(struct type_sums) types; /* by the number of the name */
    heap_entry_visitor *visit;
    void *user;
    bool out_of_memory;
};

static struct type_sums *sums_of(struct calibration *calibration, uint32_t type)
{
    calibration->out_of_memory |=
        !vec_extend(&system_allocator, &calibration->types, (size_t)type + 1);
    return calibration->out_of_memory ? NULL : &calibration->types.items[type];
}

static double own_bytes(const struct tally *sample)
{
    return sample->objects > 0 ? sample->bytes / sample->objects : 0;
}

static void add_sample(void *user, const struct heap_entry *sample)
{
    struct type_sums *sums = sums_of(user, sample->type);
    if (!sums)
        return;
    tally_merge(&sums->sampled, &sample->tally);
    sums->certain_bytes += own_bytes(&sample->tally);
}

/* What the part of `estimate` above `certain` must be multiplied by for the whole to be `wanted`.
 */
static double factor_for(double wanted, double estimate, double certain)
{
    return estimate > certain ? fmax(wanted - certain, 0) / (estimate - certain) : 1;
}

static void choose_factors(struct type_sums *sums)
{
    const struct tally *sampled = &sums->sampled;
    double plausible = sampled->bytes + 3 * sqrt(sampled->variance);
    sums->bytes_factor =
        factor_for(fmin(sums->left.bytes, plausible), sampled->bytes, sums->certain_bytes);
    sums->objects_factor = fmin(sums->bytes_factor, factor_for(sums->left.objects, sampled->objects,
                                                               (double)sampled->tracked));
}

static void visit_scaled(void *user, const struct heap_entry *sample)
{
    struct calibration *calibration = user;
    struct type_sums *sums = sums_of(calibration, sample->type);
    if (!sums)
        return;
    struct heap_entry scaled = *sample;
    double certain = own_bytes(&sample->tally);
    scaled.tally.objects = 1 + (sample->tally.objects - 1) * sums->objects_factor;
    scaled.tally.bytes = certain + (sample->tally.bytes - certain) * sums->bytes_factor;
    scaled.tally.variance *= sums->bytes_factor * sums->bytes_factor;
    sums->left.objects -= scaled.tally.objects;
    sums->left.bytes -= scaled.tally.bytes;
    calibration->visit(calibration->user, &scaled);
}

static hl_status calibrate(struct calibration *calibration, struct origin_log *log,
                           const census_rows *histogram)
{
    for (size_t i = 0; i < histogram->count; i++) {
        const struct census_row *row = &histogram->items[i];
        struct type_sums *sums = sums_of(calibration, symbol_number(log->symbols, row->type));
        if (sums)
            tally_merge(&sums->left, &(struct tally){0, row->objects, row->bytes});
    }
    TRY(origin_log_list(log, add_sample, calibration));
    for (size_t type = 0; type < calibration->types.count; type++)
        choose_factors(&calibration->types.items[type]);
    TRY(origin_log_list(log, visit_scaled, calibration));
    for (uint32_t type = 0; type < calibration->types.count; type++) {
        struct tally left = calibration->types.items[type].left;
        left = (struct tally){0, fmax(left.objects, 0), fmax(left.bytes, 0)};
        if (left.objects >= 0.25 || left.bytes >= 0.25) /* Less is a rounding error. */
            calibration->visit(calibration->user,
                               &(struct heap_entry){.type = type, .tally = left});
    }
    return calibration->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

hl_status list_calibrated(struct origin_log *log, const census_rows *histogram,
                          heap_entry_visitor *visit, void *user)
{
    struct calibration calibration = {.visit = visit, .user = user};
    hl_status status = calibrate(&calibration, log, histogram);
    vec_free(&system_allocator, &calibration.types);
    return status;
}
