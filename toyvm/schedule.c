#include "toyvm/schedule.h"

#define SHARE(key, summary) HL_SETTING(FRACTION, key, summary, .initial = 0, .max = HL_FRACTION_ONE)

static const char *const orders[] = {"planned", "shuffled", "reversed", NULL};
static const char *const timings[] = {"soon", "trickle", "last", NULL};
static const char *const slice_timings[] = {"seeded", "manual", NULL};

static const struct hl_setting order =
    HL_SETTING(CHOICE, "ranges.order", "the order in which a collection's ranges are delivered",
               .choices = orders);
static const struct hl_setting batch =
    HL_SETTING(COUNT, "ranges.batch", "the most ranges in one callback; 0 is as many as .NET gives",
               .initial = 0);
static const struct hl_setting cut =
    SHARE("ranges.cut", "the chance that a range is cut in two between any two of its objects");
static const struct hl_setting threads = HL_SETTING(
    COUNT, "ranges.threads", "how many threads deliver ranges, interleaved from the seed",
    .initial = 1, .min = 1, .max = MAX_RANGE_THREADS);
static const struct hl_setting parallel =
    HL_SETTING(SWITCH, "ranges.parallel",
               "make ranges.threads real threads, for ThreadSanitizer; the order of ranges is then "
               "not repeatable",
               .initial = 0);
static const struct hl_setting pinned =
    SHARE("vm.pinned", "the share of objects that go to the pinned heap");
static const struct hl_setting frozen =
    SHARE("vm.frozen", "the share of small objects without slots that are frozen, and never die");
static const struct hl_setting resurrect =
    SHARE("vm.resurrect",
          "the share of objects that are resurrected once, by way of the finalization queue");
static const struct hl_setting handover = SHARE(
    "vm.handover", "the chance, at each allocation, that the thread ends and a new one carries on");
static const struct hl_setting interrupt =
    SHARE("vm.interrupt",
          "the chance that a JVMTI call in an allocation callback stops for a collection");
static const struct hl_setting background = HL_SETTING(
    SWITCH, "vm.background",
    "full collections that are not forced run beside the program, as on .NET", .initial = 0);
static const struct hl_setting slices =
    HL_SETTING(CHOICE, "vm.slices",
               "what advances a background collection: the program's allocations (seeded), or a "
               "scenario's calls of advance (manual)",
               .choices = slice_timings);
static const struct hl_setting unload =
    HL_SETTING(SWITCH, "vm.unload",
               "a full collection unloads classes without objects, and the CLR reuses their ids",
               .initial = 0);
static const struct hl_setting attach =
    HL_SETTING(COUNT, "vm.attach",
               "profilers hear nothing until this many objects have been allocated", .initial = 0);
static const struct hl_setting frees =
    HL_SETTING(CHOICE, "vm.frees",
               "when ObjectFree events come: before the next collection (soon), a few at each "
               "allocation (trickle), or just before VMDeath (last)",
               .choices = timings);

const struct hl_setting *const schedule_settings[] = {
    &preset_setting, &order,  &batch,     &cut,      &threads,   &parallel,
    &pinned,         &frozen, &resurrect, &handover, &interrupt, &background,
    &slices,         &unload, &attach,    &frees,    NULL};

struct schedule schedule_read(const struct settings *settings, uint64_t seed)
{
    struct schedule schedule = {
        .range_order = (enum range_order)settings_get(settings, &order),
        .range_batch = settings_get(settings, &batch),
        .range_threads = settings_get(settings, &threads),
        .ranges_in_parallel = settings_get(settings, &parallel),
        .background = settings_get(settings, &background),
        .slices = (enum slice_timing)settings_get(settings, &slices),
        .unload = settings_get(settings, &unload),
        .frees = (enum free_timing)settings_get(settings, &frees),
        .attach = settings_get(settings, &attach),
        .range_cut = settings_get(settings, &cut),
        .pinned = settings_get(settings, &pinned),
        .frozen = settings_get(settings, &frozen),
        .resurrect = settings_get(settings, &resurrect),
        .handover = settings_get(settings, &handover),
        .interrupt = settings_get(settings, &interrupt),
        .homes = random_stream(seed, "homes"),
        .handovers = random_stream(seed, "handovers"),
        .delivery = random_stream(seed, "delivery"),
        .timing = random_stream(seed, "timing"),
    };
    schedule.watches_allocations = schedule.unload || schedule.frees == FREES_TRICKLE ||
                                   schedule.attach || schedule.pinned || schedule.frozen ||
                                   schedule.resurrect || schedule.handover || schedule.interrupt;
    return schedule;
}
